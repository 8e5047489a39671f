from sympy import Rational, exp, log

from exactmdl import prove
from tests.asymptotics.classics import n


def test_algebra_leaves_a_polynomial_of_high_degree_unfactored():
    difference = 3 * exp(n * Rational(12724, 7)) - n * exp(n / 7) + 2**n
    assert prove(log(n * difference) >= log(n) + log(difference), n >= 1).holds_from == 1
