"""Exact functions, sympy expressions and mpmath functions as references, and their envelopes."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy

from exactmdl import InvalidInput, codes, verify
from exactmdl.exact import exp, log, log2
from exactmdl.verify import Float, Integer, check
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.references.helpers import X, n, x

pytestmark = pytest.mark.usefixtures("small_budgets")


def test_an_expression_with_no_exact_value_is_left_to_mpmath():
    quantity = verify.formula(sympy.erf(x), {"x": Float(-3, 3)})
    report = check(math.erf, quantity)
    assert (report.verdict, report.certified) == ("correct", False)


@pytest.mark.parametrize(
    ("reference", "words"),
    [
        (lambda x: {}["key"], "raised KeyError"),
        (lambda x: None, "returned None"),
        (lambda x: mpmath.log(-x), "returned mpc"),
        (lambda x: np.log(x), "gets each float as a Fraction"),
        (sympy.log(n), "has the symbol 'n'"),
        (x * 0.1, "Write it as a sympy.Rational"),
        ("log(x)", "Choose from"),
    ],
)
def test_a_reference_with_no_ordinary_value_is_the_users_error(reference, words):
    with pytest.raises(InvalidInput, match=words):
        check(math.log, reference, arguments=X)


def test_a_slip_that_leaves_a_reference_a_few_values_is_the_users_error():
    arguments = dict.fromkeys("nk", Integer(0, 100))
    with pytest.raises(InvalidInput, match=r"most of the ordinary inputs.*Take the \.bits"):
        check(max, lambda n, k: codes.log_binomial(n, k) + log2(n + 1), arguments=arguments)
    with pytest.raises(InvalidInput, match=r"most of the ordinary inputs.*ZeroDivisionError"):
        check(max, lambda n, k: 1 // (n + k < 2), arguments=arguments)


@pytest.mark.parametrize(
    ("function", "reference", "kind"),
    [
        (lambda p: 1 - (1 - p) ** 5, lambda p: 1 - (1 - p) ** 5, Float(0, 1)),
        (lambda x: 1 / x - 1 / (x + 1), 1 / x - 1 / (x + 1), Float(1, 1e15)),
        (lambda x: math.log(1 - math.exp(-x)), lambda x: log(1 - exp(-x)), Float(1e-20, 30)),
        (lambda n: math.log(n / (n + 1)), lambda n: log(Fraction(n, n + 1)), Integer(1, 10**18)),
        (
            lambda x: math.sqrt(x + 1) - math.sqrt(x),
            lambda x: (x + 1) ** 0.5 - mpmath.sqrt(x),
            Float(0, 1e18),
        ),
    ],
)
def test_the_same_formula_in_floats_is_inaccurate(function, reference, kind):
    report = check(function, reference, arguments={"x": kind})
    assert (report.verdict, report.cause) == ("inaccurate", "cancellation")
