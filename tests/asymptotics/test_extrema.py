"""Best constants and first terms, against published and derived values."""

import pytest
import sympy
from sympy import E, Rational, binomial, factorial, log, pi, sqrt

from exactmdl import InvalidInput, Real, Undecided, codes, symbolic
from exactmdl.asymptotics import expansion, infimum, special, supremum
from exactmdl.exact import INFINITY
from exactmdl.exact.precision import at_precision
from tests.asymptotics.classics import GOSPER, STIRLING_ERROR, WALLIS, a, n, ramanujan

NML_EXCESS = symbolic.nml_sum(n, 2) - sqrt(pi * n / 2)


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


@pytest.mark.parametrize(
    ("expression", "terms", "value"),
    [
        (log(factorial(n) / GOSPER), 1, 1 / (144 * n**2)),
        (log(ramanujan(Rational(1, 30)) / factorial(n)), 1, 11 / (11520 * n**4)),
        (STIRLING_ERROR, 3, 1 / (12 * n) - 1 / (360 * n**3) + 1 / (1260 * n**5)),
        (NML_EXCESS, 3, Rational(2, 3) + sqrt(2 * pi) / (24 * sqrt(n)) - 4 / (135 * n)),
        (binomial(2 * n, n) / 4**n, 2, 1 / sqrt(pi) / sqrt(n) * (1 - 1 / (8 * n))),
        (log(log(n + 1)), 2, log(log(n)) + 1 / (n * log(n))),
    ],
)
def test_first_terms(expression, terms, value):
    found = expansion(expression, n, terms)
    assert sympy.expand(found.value - value) == 0
    for k in found.valid_from, 1000:
        error = Real(expression.subs(n, k)) - Real(value.subs(n, k))
        assert abs(error) <= Real(found.bound.subs(n, k)) < 3 * abs(error)


def test_an_expression_with_fewer_terms_has_no_error():
    assert expansion(n**2 + n, n, 5)[:2] == (n**2 + n, 0)
    assert expansion(log(n * (n + 1)) - log(n + 1), n, 2)[:2] == (log(n), 0)
    with pytest.raises(InvalidInput, match="the only one"):
        expansion(n + a, n)


@pytest.mark.parametrize("terms", [4, 10])
def test_the_error_of_the_nml_series(terms):
    bound = Real(float(at_precision(512, special._nml_error, terms))) * Real("1.000001")
    *coefficients, _ = special._nml_coefficients(terms)
    for k in 1, 2, 7, 255, 256, 1000, 10**6:
        step = 1 / Real(k) ** Real("1/2")
        series = sum(Real(c) * step**j for j, c in enumerate(coefficients))
        assert abs(codes.nml_sum(k, 2) / k - series) <= bound * step**terms
