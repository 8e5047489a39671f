"""Inputs and results that the caller supplies."""

import pytest

from exactmdl.verify import check, check_results
from tests.verify import implementations as field
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.subjects.functions import gamma

pytestmark = pytest.mark.usefixtures("small_budgets")


def test_further_inputs():
    report = check(lambda n: gamma(n % 2**64), "elias_gamma", inputs=[(2**64 + 1,)])
    assert report.regions["given"].failed == 1


def test_results_far_from_any_vector_are_sorted_by_size():
    inputs = [[41, 43], [5, 10**13 + 1]]
    report = check_results([((c,), field.lgamma_laplace(c)) for c in inputs], "laplace")
    assert (report.verdict, list(report.regions)) == ("inaccurate", ["ordinary", "given"])


def test_a_region_that_is_no_name_is_passed_over():
    assert check_results([((1,), 1, [])], "elias_gamma").verdict == "correct"
