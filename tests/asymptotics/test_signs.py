from sympy import Rational, exp

from exactmdl import prove
from tests.asymptotics.classics import n


def test_a_dip_between_two_ends_is_found():
    assert prove((n - 1000) ** 2 * exp(-n / 100) > Rational(1, 10**9), n <= 2000).holds_from == 1001
