import pytest
import sympy
from sympy import Rational, binomial, factorial, log, pi, sqrt

from exactmdl import InvalidInput, Real
from exactmdl.asymptotics import expansion
from tests.asymptotics.classics import GOSPER, NML_EXCESS, STIRLING_ERROR, a, n, ramanujan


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
