"""The exact size and power of the fair-coin test (Example 3).

This computes the sum over `definitions.fair_coin_ratio` < 1; tests/complexity/test_coin_power.py
holds it to that.
"""

from bisect import bisect_left
from fractions import Fraction
from functools import partial
from math import isqrt

from flint import arb, fmpq, fmpz

from exactmdl.codes import fair_coin_test, log_binomial
from exactmdl.exact import (
    Number,
    Real,
    ball_of,
    check_fraction_bits,
    deferred,
    hypergeometric_sum,
    limits,
    read_integer,
    read_probability,
    to_fmpq,
)


def fair_coin_power(n: Number, theta: Number) -> Real:
    """The probability that `fair_coin_test` rejects, on n tosses that are 1 with probability theta.

    >>> fair_coin_power(10, "3/4").as_fraction()
    Fraction(68945, 131072)
    """
    n = read_integer(n, "n")
    p = to_fmpq(read_probability(theta, "theta"))
    limits.POWER_TOSSES.check(n)
    least = _least_accepted(n)
    if least == 0:  # Every count is accepted.
        return Real(0)
    if p in (0, 1):  # The count is 0 or n, and both are rejected.
        return Real(1)
    p = min(p, 1 - p)
    ball, exact = partial(_accepted_ball, n, least, p), partial(_accepted, n, least, p)
    return 1 - deferred(ball, exact, name="P", key=("fair coin accepted", n, p))


def fair_coin_size(n: Number) -> Real:
    """The probability that `fair_coin_test` rejects a fair coin after n tosses.

    >>> fair_coin_size(10).as_fraction(), f"{fair_coin_size(1000):.4f}"
    (Fraction(7, 64), '0.0104')
    """
    return fair_coin_power(n, Fraction(1, 2))


def _least_accepted(n: int) -> int:
    """Return the least count of ones in n tosses at which the test accepts a fair coin.

    The statistic D grows with C(n, ones), so the test accepts from that count up to n less it.
    Hoeffding's C(n, n/2 − d) ≤ 2^n exp(−2d²/n) shows that it rejects where 2d² > n ln(n + 1).
    """

    def accepts(ones: int) -> bool:
        return fair_coin_test([ones, n - ones]).accepts_null

    lower_bound = max(n // 2 - isqrt(n * n.bit_length() // 2), 0)
    return bisect_left(range(n // 2), True, lower_bound, key=accepts)


def _accepted_ball(n: int, least: int, p: fmpq, precision: int) -> arb:
    """Σ C(n, k) p^k (1 − p)^(n−k) for k from least to n − least."""
    ways = ball_of(log_binomial(n, least).nats)
    first = (ways + least * arb(p).log() + (n - least) * arb(1 - p).log()).exp()
    odds = arb(p / (1 - p))
    rest = arb(1)  # the sum over its first term, by Horner's rule
    for k in reversed(range(least, n - least)):
        rest = rest * odds * (n - k) / (k + 1) + 1
    return first * rest


def _accepted(n: int, least: int, p: fmpq) -> fmpq:
    """The same sum, exactly."""
    check_fraction_bits(n * (p.q - 1).bit_length())
    ones, zeros = p.p, p.q - p.p
    b, c = hypergeometric_sum(((n - k) * ones, (k + 1) * zeros) for k in range(least, n - least))
    return fmpq(fmpz.bin_uiui(n, least) * ones**least * zeros ** (n - least) * b // c, p.q**n)
