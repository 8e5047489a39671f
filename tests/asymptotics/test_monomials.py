import pytest
import sympy
from sympy import Rational, log, pi, sqrt

from exactmdl import Undecided, prove
from exactmdl.asymptotics import expansion
from tests.asymptotics.classics import HALF, n


@pytest.mark.parametrize(
    "one",
    [
        pi / (pi + 1) + 1 / (pi + 1),
        sqrt(3 + 2 * sqrt(2)) - sqrt(2),
        log(9) / log(3) - 1,
        log(2, 10) + log(5, 10),
    ],
    ids=str,
)
def test_a_rational_exponent_in_disguise(one):
    assert prove(n**one >= 2 * n, n >= 16).counterexample == {n: 16}
    assert prove(n**one + 100 + HALF >= 2 * n, n >= 1).counterexample == {n: 101}
    assert prove(2 * log(n) ** (one / 3) >= sympy.cbrt(log(n)), n >= 16)
    assert expansion(n**one - 2 * n + 1, n).value == -n
    with pytest.raises(Undecided, match="denominator of an exponent"):
        expansion(n ** (one / 10**101) - 2 * n ** Rational(1, 10**101), n)
