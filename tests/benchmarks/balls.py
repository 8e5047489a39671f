"""What the baselines on Arb share."""

from fractions import Fraction
from itertools import accumulate, repeat
from math import isqrt
from operator import mul

from flint import arb

TINY = 2.0**-74  # Counts that are less likely are left out, and their mass goes into the radius.


def rows(*counts):
    return [[Fraction(count, sum(row)) for count in row] for row in counts]


THREE = rows((3, 2, 1), (13, 11, 5), (17, 9, 5))  # Too close for a sum to end early.


def ball(x):
    return arb(x.numerator) / x.denominator


def powers(x, count):
    return list(accumulate(repeat(x, count - 1), mul, initial=x**0))


def window(n, p, spread):
    """The counts within √(spread · n) of np. By Hoeffding, the rest have mass ≤ 2e^(−2 spread)."""
    reach = isqrt(spread * n) + 1
    return range(max(int(n * p) - reach, 0), min(int(n * p) + reach, n) + 1)


def double(value):
    """The double that the whole ball rounds to."""
    assert float(value.lower()) == float(value.upper()), value
    return float(value)


def digits(value, count):
    """The digits that the whole ball rounds to."""
    low, high = (end.str(count, radius=False) for end in (value.lower(), value.upper()))
    assert low == high, value
    return low
