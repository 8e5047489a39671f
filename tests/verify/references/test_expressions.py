"""A sympy expression as a reference."""

import math
from fractions import Fraction

import pytest
import sympy

from exactmdl import symbolic
from exactmdl.exact import log, log2, log_gamma
from exactmdl.verify import Counts, Integer
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.references.helpers import at, k, n, x

pytestmark = pytest.mark.usefixtures("small_budgets")


@pytest.mark.parametrize(
    ("expression", "argument", "value"),
    [
        (sympy.loggamma(n + sympy.Rational(1, 2)), 10**15, log_gamma(10**15 + Fraction(1, 2))),
        (sympy.log(sympy.binomial(n, 2), 2), 10**12, log2(math.comb(10**12, 2))),
        (0.5 * sympy.log(n), 9, log(3)),
        (sympy.Piecewise((0, sympy.Eq(n, 0)), (n * sympy.log(n), True)), 0, 0),
        (sympy.Sum(1 / k, (k, 1, n)), 4, Fraction(25, 12)),
        (sympy.Product(k + x, (k, 1, 2), (x, 0, n)), 1, 12),
        (sympy.harmonic(n), 4, Fraction(25, 12)),
        (sympy.Symbol("n", positive=True) ** -2, 3, Fraction(1, 9)),
        (symbolic.nml([n, 0]), 2, log2(Fraction(5, 2))),
        (symbolic.entropy([n, 0]), 5, 0),
    ],
    ids=str,
)
def test_an_expression_has_its_exact_value(expression, argument, value):
    assert at(expression, argument, n=Integer(0, 30)) == value


def test_an_expression_may_index_a_list():
    c = sympy.IndexedBase("c")
    assert at(sympy.log(c[0] + 2 * c[1]), [3, 4], c=Counts()) == log(11)
    entries = sympy.Sum(c[k] ** 2, (k, 0, sympy.Symbol("len(c)") - 1))
    assert at(entries, [3, 4, 1], c=Counts()) == 26
