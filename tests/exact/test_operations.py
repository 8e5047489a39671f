import math
from fractions import Fraction

import pytest

import exactmdl as mdl
from exactmdl import Real, TooLarge
from exactmdl.exact import exp, log, log_gamma, pi, sqrt
from tests.exact.samples import UNPROVABLE_ZERO


def test_opaque_atoms_cancel():
    x, y = log(3), log(log(5)) + sqrt(3)
    assert x * y == y * x
    assert (2 * x) * y / x == 2 * y
    assert (y / y).as_fraction() == ((1 + sqrt(2)) / (1 + sqrt(2))).as_fraction() == 1
    assert log(9) / log(3) == 2
    assert mdl.laplace([0, 7]).bits * y == 3 * y
    assert sqrt(x) ** 2 == log(exp(x)) == exp(log(x)) == x
    assert exp(log(9) / 2) == 3
    assert exp(log(27) / 2) == 3 * sqrt(3)
    assert math.prod(log(n) for n in range(3, 300)) > 0


def test_a_power_of_a_ball_around_zero():
    assert float(UNPROVABLE_ZERO**2 + 1) == 1


def test_exponentials_and_logarithms_undo_each_other_term_by_term():
    c, density = mdl.log_star_constant(), mdl.codes.universal_density
    assert density(1) == 1 / c
    assert 2 * density(10**1000, signed=True) == density(10**1000)
    assert mdl.codes.kraft_sum(map(mdl.universal_length, (1, 2))) == Fraction(3, 2) / c
    assert mdl.code_length(1 / c) == mdl.universal_length(1)
    assert log(3 * (1 - log(3)) * (1 - log(5))) == log(3) + log(log(3) - 1) + log(log(5) - 1)
    assert exp(1) * exp(-1) == 1
    n = 10**9
    assert 2 ** -mdl.laplace([n + 1, n]).bits / 2 ** -mdl.laplace([n, n]).bits == Fraction(1, 2)
    assert Real(8) ** Fraction(2, 3) == 4


@pytest.mark.parametrize("x", [Real(2), sqrt(3) + 1])
def test_repeated_squaring_stays_lazy(x):
    power = x
    for _ in range(40):
        power = power * power
    assert f"{power:.10e}" == f"{exp(log(x) * 2**40):.10e}"


def test_a_power_that_builds_nothing_has_no_limit():
    assert log(log(3) ** 10**30) == 10**30 * log(log(3))


def test_a_long_integer_power_is_not_multiplied_out():
    n = 10**7
    assert (1 + Real(1) / n) ** n < exp(1) < (1 + Real(1) / n) ** (n + 1)
    assert sqrt(2 * pi * n) * (n / exp(1)) ** n < exp(log_gamma(n + 1))
    assert Real(-4) ** (10**18 + 1) == -(Real(2) ** (2 * 10**18 + 2))
    assert f"{sqrt(3) ** (10**9 + 1):.5e}" == f"{exp(log(3) * (10**9 + 1) / 2):.5e}"
    assert (Real(3) ** 10**8 / Real(3) ** (10**8 - 2)).as_fraction() == 9
    with pytest.raises(TooLarge):
        (Real(3) ** 10**18).as_fraction()


def test_a_long_product_stays_shallow_and_still_cancels():
    factors = [log(n) for n in range(2, 400)]
    assert math.prod(factors) == math.prod(reversed(factors))
    assert math.prod(factors) / math.prod(factors[:-1]) == log(399)
