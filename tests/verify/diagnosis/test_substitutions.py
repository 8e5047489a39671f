"""The right answer to another input is recognised."""

import pytest

from exactmdl import recipes
from exactmdl.verify import check
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.diagnosis.helpers import of_the_corpus, quick


@quick
@pytest.mark.parametrize("floor", [0.01, 1e-10])
def test_a_clipped_parameter(floor):
    report = check(lambda counts, alpha: recipes.dirichlet(counts, max(alpha, floor)), "dirichlet")
    assert (report.verdict, report.trigger) == ("wrong", f"alpha < {floor}")
    assert f"for max(alpha, {floor}) in place of alpha" in report.explanation


def test_another_input_is_claimed_only_where_it_has_a_value():
    report = of_the_corpus("the estimator's denominator is the binary one")
    assert "in place of alphabet, where the two can be compared." in report.explanation
