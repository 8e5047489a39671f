"""The exact size and power of the fair-coin test (Example 3).

This computes the sum over `definitions.fair_coin_ratio` < 1; tests/complexity/test_power.py holds
it to that.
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
    n, p = read_integer(n, "n"), to_fmpq(read_probability(theta, "theta"))
    limits.POWER_TOSSES.check(n)
    # D grows with C(n, ones), so the null stands from some count `least` up to n − least.
    # Hoeffding's C(n, n/2 − d) ≤ 2^n exp(−2d²/n) shows that it falls where 2d² > n ln(n + 1).
    far = max(n // 2 - isqrt(n * n.bit_length() // 2), 0)
    least = bisect_left(
        range(n // 2), True, far, key=lambda k: fair_coin_test([k, n - k]).accepts_null
    )
    if p in (0, 1) or least == 0:
        return Real(int(least > 0))
    p = min(p, 1 - p)
    ball, exact = partial(_accepted_ball, n, least, p), partial(_accepted, n, least, p)
    return 1 - deferred(ball, exact, name="P", key=("fair coin accepted", n, p))


def fair_coin_size(n: Number) -> Real:
    """The probability that `fair_coin_test` rejects a fair coin after n tosses.

    >>> fair_coin_size(10).as_fraction(), f"{fair_coin_size(1000):.4f}"
    (Fraction(7, 64), '0.0104')
    """
    return fair_coin_power(n, Fraction(1, 2))


def _accepted_ball(n: int, least: int, p: fmpq, precision: int) -> arb:
    """Σ C(n, k) p^k (1 − p)^(n−k) for k from least to n − least."""
    ways = ball_of(log_binomial(n, least).nats)
    first = (ways + least * arb(p).log() + (n - least) * arb(1 - p).log()).exp()
    odds, rest = arb(p / (1 - p)), arb(1)
    for k in reversed(range(least, n - least)):
        rest = rest * odds * (n - k) / (k + 1) + 1
    return first * rest


def _accepted(n: int, least: int, p: fmpq) -> fmpq:
    """The same sum, exactly."""
    check_fraction_bits(n * (p.q - 1).bit_length())
    ones, zeros = p.p, p.q - p.p
    b, c = hypergeometric_sum(((n - k) * ones, (k + 1) * zeros) for k in range(least, n - least))
    return fmpq(fmpz.bin_uiui(n, least) * ones**least * zeros ** (n - least) * b // c, p.q**n)
