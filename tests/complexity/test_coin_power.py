from fractions import Fraction
from math import comb

import pytest

from exactmdl import definitions
from exactmdl.complexity import fair_coin_power, fair_coin_size


@pytest.mark.parametrize("theta", ["0", "1/2", "3/10", "9/10", "1"])
def test_fair_coin_power_is_the_sum_over_rejected_counts(theta):
    p = Fraction(theta)
    for n in [*range(16), 101, 500]:
        rejected = [k for k in range(n + 1) if definitions.fair_coin_ratio(k, n - k) < 1]
        power = sum(comb(n, k) * p**k * (1 - p) ** (n - k) for k in rejected)
        assert float(fair_coin_power(n, theta)) == float(power)
        assert fair_coin_power(n, theta).as_fraction() == power


def test_the_size_of_the_fair_coin_test_falls_with_n():
    sizes = [f"{fair_coin_size(n):.4f}" for n in (10, 50, 100, 1000, 10_000)]
    assert sizes == ["0.1094", "0.0649", "0.0352", "0.0104", "0.0032"]


def test_a_power_next_to_one_is_rounded_down():
    assert fair_coin_power(10**8, "3/4").to_float(rounding="down") == 1 - 2**-53
