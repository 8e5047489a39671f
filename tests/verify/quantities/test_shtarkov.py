"""The variants of NML and of its normalising sum get their verdicts and their names."""

import math
from functools import partial

import pytest

from exactmdl.verify import check
from tests.verify import implementations as field
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.implementations import LN2
from tests.verify.quantities.verdicts import found

pytestmark = pytest.mark.usefixtures("small_budgets")


def switching(condition):
    return lambda n, m: (field.asymptotic_nml_sum if condition(n, m) else field.nml_sum)(n, m)


@pytest.mark.parametrize(
    ("normalizer", "region"),
    [
        (partial(field.nml_sum, cut=1e-10), "long"),
        (switching(lambda n, m: n > 1000), "long"),
    ],
)
def test_shortcuts_in_the_nml_sum_are_inaccurate(normalizer, region):
    options = {"rel_tol": 1e-12, "max_size": 2000}
    assert check(field.nml_sum, "nml_sum", **options)
    report = check(normalizer, "nml_sum", **options)
    assert report.verdict == "inaccurate"
    assert report.regions[region].failed


def test_an_asymptotic_formula_where_it_does_not_hold_is_wrong():
    report = check(switching(lambda n, m: m > 100), "nml_sum", rel_tol=1e-12, max_size=2000)
    assert (report.verdict, report.trigger) == ("wrong", "m >= 101")


def test_an_nml_sum_that_overflows_is_found():
    report = check(field.nml, "nml", regions=["many symbols"], rel_tol=1e-12)
    assert (report.verdict, report.counterexample.failure) == ("inaccurate", "returned inf")


@pytest.mark.parametrize(
    ("function", "quantity", "expected"),
    [
        (lambda n, m: math.log(field.nml_sum(n, m)), "nml_sum", ("convention", "nats", None)),
        (lambda n, m: field.nml_sum(m, n), "nml_sum", ("wrong", "", "arguments swapped")),
        (lambda n, m: field.nml_sum(n, m) if n else 0, "nml_sum", ("wrong", "", "0 for n = 0")),
        (lambda c: field.nml(c) * LN2, "nml", ("convention", "nats", None)),
        (lambda c: field.nml(c) if any(c) else -math.inf, "nml", ("wrong", "", "0 for n = 0")),
        (lambda c: field.nml(c) + 0 / sum(c), "nml", ("wrong", "", None)),
        (
            lambda c: field.nml([x for x in c if x] or [0]),
            "nml",
            ("wrong", "", "unseen symbols dropped"),
        ),
        (
            lambda c: field.nml_sum(sum(c), len(c)),
            "nml",
            ("convention", "the sum and not its log", None),
        ),
    ],
)
def test_variants_of_nml(function, quantity, expected):
    assert found(function, quantity, rel_tol=1e-12, max_size=200) == expected
