"""What counts as an answer, and what as a failure."""

import math
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest

import exactmdl
from exactmdl.verify import check
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.subjects.functions import gamma

pytestmark = pytest.mark.usefixtures("small_budgets")


@pytest.mark.parametrize(
    "convert",
    [
        lambda bits: bits,
        lambda bits: Decimal(f"{bits:.40e}"),
        lambda bits: Fraction(f"{bits:.40e}"),
        lambda bits: mpmath.mpf(bits),
        lambda bits: np.array(float(bits)),
    ],
)
def test_any_number_as_good_as_the_correctly_rounded_one_passes(convert):
    assert check(lambda c: convert(exactmdl.kt(c).bits), "kt", max_ulps=0, max_size=20)


@pytest.mark.parametrize(
    ("fault", "failure"),
    [
        (lambda: math.nan, "returned nan"),
        (lambda: math.inf, "returned inf"),
        (lambda: None, "returned None"),
        (lambda: "81", "returned '81'"),
        (lambda: 81j, "returned 81j"),
        (lambda: [81, 81], "returned 2 numbers in place of 1"),
        (lambda: 1 / 0, "raised ZeroDivisionError (division by zero)"),
        (lambda: exit(3), "raised SystemExit (3)"),
    ],
)
def test_a_failure_never_passes(fault, failure):
    def function(n):
        return fault() if n == 2**40 else gamma(n)

    report = check(function, "elias_gamma", abs_tol=1e300, where=lambda n: n in (1, 2, 2**40))
    assert (bool(report), report.worst_ulps) == (False, math.inf)
    assert (report.counterexample.arguments, report.counterexample.failure) == ((2**40,), failure)
    assert not check(function, "elias_gamma", accept="rounding", where=lambda n: n in (1, 2**40))
