"""A function in mpmath as a reference."""

import math
from fractions import Fraction

import mpmath
import pytest
import sympy

from exactmdl import InvalidInput, Real, verify
from exactmdl.exact import exp, log, log_gamma
from exactmdl.verify import Integer, check
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.references.helpers import X, at, x

pytestmark = pytest.mark.usefixtures("small_budgets")


@pytest.mark.parametrize(
    ("reference", "argument", "value"),
    [
        (lambda x: mpmath.log(1 + x), 1e-300, log(1 + Fraction(1e-300))),
        (lambda x: mpmath.log(1 + mpmath.exp(-x)), 700.0, log(1 + exp(-700))),
        (lambda x: mpmath.log(mpmath.mpf(x) * 6) - mpmath.log(x * 2) - mpmath.log(3), 0.3, Real(0)),
        (lambda x: mpmath.loggamma(x + 1) - mpmath.loggamma(x), 1e15, log(10**15)),
        (lambda x: mpmath.pi, 1.0, Real(sympy.pi)),
    ],
)
def test_the_precision_of_mpmath_is_raised_until_the_digits_stand(reference, argument, value):
    before = mpmath.mp.prec
    assert f"{at(reference, argument, **X):.45e}" == f"{value:.45e}"
    assert mpmath.mp.prec == before


def test_a_report_says_that_mpmath_is_not_certified():
    def rounded(x):
        return float(log_gamma(Fraction(x)))

    report = check(rounded, mpmath.loggamma, arguments=X, max_ulps=0)
    assert (report.verdict, report.certified) == ("correct", False)
    assert "not certified" in report.explanation
    assert "not certified" not in str(check(rounded, sympy.loggamma(x), arguments=X))
    swept = verify.sweep(math.log, mpmath.log, arguments={"n": Integer(1, 50)})
    assert "not certified" in str(swept)
    assert "proves" not in str(swept)
    with pytest.raises(InvalidInput, match="gives only 50"):
        verify.vectors(mpmath.loggamma, arguments=X, digits=60)


def test_a_reference_may_set_a_high_precision_of_its_own_but_not_a_low_one():
    def at_digits(digits):
        def reference(x):
            with mpmath.workdps(digits):
                return mpmath.log(x)

        return reference

    report = check(math.log, at_digits(40), arguments=X)
    assert "own precision, of 40 digits" in report.explanation
    with pytest.raises(InvalidInput, match="precision to 53 bits"):
        check(math.log, at_digits(15), arguments=X)
