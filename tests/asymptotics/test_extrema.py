"""Best constants, against published and derived values."""

import pytest
import sympy
from sympy import E, Rational, factorial, log, pi, sqrt

from exactmdl import InvalidInput, Real, Undecided
from exactmdl.asymptotics import infimum, supremum
from exactmdl.exact import INFINITY
from tests.asymptotics.classics import NML_EXCESS, WALLIS, a, n


@pytest.mark.parametrize(
    ("best", "expression", "value", "at"),
    [
        (supremum, 1 / (pi * WALLIS**2) - n, 4 / pi - 1, 1),
        (infimum, 1 / (pi * WALLIS**2) - n, Rational(1, 4), None),
        (supremum, NML_EXCESS, 2 - sqrt(pi / 2), 1),
        (infimum, NML_EXCESS, Rational(2, 3), None),
        (infimum, factorial(n) / (sqrt(n) * (n / E) ** n), sqrt(2 * pi), None),
        (supremum, log(n) - n ** Rational(1, 100), 200 * log(10) - 100, 10**200),
        (supremum, 1000**n / factorial(n), 1000**999 / factorial(999), 999),
        (infimum, (n - 3) ** 2 * (n - 10**9) ** 2, 0, 3),
        (supremum, log(n * (n + 1)) - log(n) - log(n + 1), 0, 1),
        (infimum, 1 / n, 0, None),
        (infimum, -log(n), -sympy.oo, None),
    ],
)
def test_best_constants(best, expression, value, at):
    assert best(expression, n >= 1) == (Real(value), at and {n: at})


def test_best_constants_on_a_bounded_domain():
    assert supremum(n * (100 - n), n <= 30) == (2100, {n: 30})
    assert supremum(n, n <= 0) == (0, {n: 0})
    assert supremum(n).value == INFINITY


def test_a_best_constant_refuses_what_a_proof_does():
    for expression, message in (1 / (n - 99), "n = 99"), (n * a, "one symbol"), (n / 0.3, "float"):
        with pytest.raises(InvalidInput, match=message):
            supremum(expression)
    with pytest.raises(Undecided, match="followed to n = "):
        supremum((-1) ** n / (n + 1))
