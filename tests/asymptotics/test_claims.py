import pytest
import sympy
from sympy import factorial, log, pi, sqrt

from exactmdl import InvalidInput, prove
from tests.asymptotics.classics import a, b, n


def test_assumptions_narrow_the_domain():
    k = sympy.Symbol("k", positive=True, integer=True)
    assert prove(log(k) < k, k >= 1).holds_from == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((log(n + 1) <= 0.5 * n + 1,), r"float 0\.5.*sympy\.Rational\(1, 2\)"),
        ((n**0.4999 <= n,), r"sympy\.Rational\(4999, 10000\)"),
        ((n**2 >= n, n >= 1.5), "A condition holds the float"),
        ((sympy.Symbol("k", positive=True) > 0,), "already True"),
        ((n == n + 1,), "already False"),
        ((sympy.Eq(n, 2),), "not an inequality"),
        (("n > 0",), "not an inequality"),
        ((sympy.Lt(3, pi, evaluate=False),), "no symbol"),
        ((n > 1, n**2 > 4), "not linear"),
        ((n > 1, n > 5, n < 3), "No integer"),
        ((a < b, a >= 100, b >= 100, a + b <= 50), "No integer"),
        ((sympy.Symbol("k", even=True) ** 3 > 5,), "assumed"),
        ((sympy.Symbol("x", real=True) ** 3 >= 0,), "assumed to be real"),
        ((n**3 >= 0, n >= -1, n <= 5), "takes in negative"),
        ((a * b >= 0, 2 * b > -3), "takes in negative"),
        ((n > sympy.Symbol("n", integer=True),), "one name"),
        ((1 / (n - 1000) < 5,), "At n = 1000, "),
        ((1 / (n - 1000) > 5,), "At n = 1000, "),
        ((n + 1 / (n - 1000) > 1 / (n - 1000) - 1,), "At n = 1000, "),
        ((log(n) < n,), "At n = 0, "),
        ((sqrt(10**50 - n) >= 0,), r"At n = 10000000\.\.\.00000001 \(51 digits\)"),
        ((factorial(10**6 - n) > 0,), "At n = 1000001, "),
        ((1 / (a - 2 * b - 1000) < 2,), "At a = 1000, b = 0, "),
        ((1 / (7 * a - 3 * b - 10**6 - 1) > 2, b >= 10**5), "no finite real value"),
    ],
    ids=str,
)
def test_refusals(arguments, message):
    with pytest.raises(InvalidInput, match=message):
        prove(*arguments)


def test_a_condition_may_hold_a_negative_number_if_it_takes_in_no_negative_integer():
    assert prove(n**3 >= 0, n > -1, -2 * n >= -10).holds
    assert prove(n**3 >= 0, 2 * n >= -1).holds
    assert prove(b <= 5, a - b >= -5, a <= 0).holds
