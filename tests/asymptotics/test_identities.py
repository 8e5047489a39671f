"""Algebra proves known identities, and nothing that is close to one."""

import pytest
from sympy import exp, factorial, gamma, log, pi, sqrt

from exactmdl.asymptotics.gaps import Gap
from exactmdl.asymptotics.identities import RationalFunctions
from tests.asymptotics.classics import HALF, n
from tests.asymptotics.points import AXIS


def is_proved_equal(left, right):
    algebra = RationalFunctions(start=16)
    return algebra.is_zero(Gap.between(left, right).along(AXIS, algebra, algebra.n))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (log(n**2 - 1), log(n - 1) + log(n + 1)),
        (exp(2 * n) - 1, (exp(n) - 1) * (exp(n) + 1)),
        (factorial(n + 2), (n + 1) * (n + 2) * factorial(n)),
        (gamma(n) * gamma(n + HALF) * 4**n, 2 * sqrt(pi) * gamma(2 * n)),
    ],
    ids=str,
)
def test_identities(left, right):
    assert is_proved_equal(left, right)
    assert not is_proved_equal(left, right + 1 / n**9)


def test_a_root_of_a_square_keeps_its_sign():
    assert not is_proved_equal(sqrt((3 - n) ** 2), 3 - n)
