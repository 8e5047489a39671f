"""The error gets a formula if it follows one, and none if it does not."""

import math

import pytest
import sympy
from sympy import log

from exactmdl import recipes
from exactmdl.verify import check
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.diagnosis.helpers import assert_says, ctw, quick
from tests.verify.implementations import lgamma_laplace

n, m, exact = sympy.symbols("n m exact")
kt, log2 = recipes.kt, math.log2


@quick
@pytest.mark.parametrize(
    ("function", "name", "trigger", "residual"),
    [
        (lambda c: kt(c) + 2, "kt", None, 2),
        (lambda c: kt(c) * math.log10(2), "kt", None, exact * (log(2, 10) - 1)),
        (lambda c: math.ceil(kt(c)), "kt", None, sympy.ceiling(exact) - exact),
        (lambda c: any(c) and recipes.entropy(c), "maximum_likelihood", None, exact / n - exact),
        (
            lambda c: lgamma_laplace(c) - (log2(sum(c)) / 2 if sum(c) >= 10**5 else 0),
            "laplace",
            "n >= 100000",
            -log(n, 2) / 2,
        ),
        (lambda c: kt(c) + len(c) * (500 <= sum(c) < 7000), "kt", "n >= 500 and n <= 6999", m),
        (lambda c: kt(c) + (sum(c) >= 10**15), "kt", "n >= 1000000000000000", 1),
        (lambda t: recipes.g_statistic(t) + (len(t) >= 9), "g_statistic", "len(table) >= 9", 1),
        (lambda x, depth, a: ctw(x, depth, a) + (depth >= 9), "ctw", "depth >= 9", 1),
    ],
)
def test_the_trigger_and_the_residual(function, name, trigger, residual):
    assert_says(check(function, name, accept="rounding"), trigger, residual)


@quick
def test_noise_gets_no_formula():
    report = check(lambda counts: kt(counts) + math.sin(sum(counts) + counts[0] ** 2), "kt")
    assert (report.verdict, report.trigger, report.residual) == ("wrong", None, None)
    assert "No explanation" in report.explanation
