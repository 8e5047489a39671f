"""Rissanen's constant c = Σ 2^(−log* n), with a proved error bound.

If log* x has j terms, then 2^(−log* x) is f = 1/(x · log x ⋯ log^(j−1) x), with the antiderivative
F = (ln 2)^j log^(j) x. Over that stretch, from one tower of twos to the next, log^(j) runs from 0
to 1, so f integrates to (ln 2)^j.

Each iterated logarithm is a Bernstein function where it is positive, so f is completely monotone.
Its even derivatives keep one sign, which bounds the remainder of the Euler–Maclaurin formula by
twice the first omitted term (DLMF 2.10.1 and 24.9.2).
"""

import math
from bisect import bisect_left
from functools import cache

from flint import arb

from exactmdl.exact import Real, deferred, limits
from exactmdl.exact.precision import at_precision, map_series
from exactmdl.exact.rationals import BITS_PER_DIGIT

TOWERS = (1, 2, 4, 16, 65536, 2**65536)  # Stretch j is (TOWERS[j − 1], TOWERS[j]].

# log^(5) is singular here and log^(4) at 4, so a Taylor series of F at x has a radius ≥ x − 16.
_LAST_SINGULARITY = 16
# The first terms of c are added one by one, up to an x from which Euler–Maclaurin can reach the
# precision. Its least term is near e^(−2π(x − 16)), or 2^(−9(x − 16)), which from x = 48 on is
# below 2^(−6x). Asking only 4 bits of each term stops the series well before that.
_LEAST_DIRECT_TERMS = 48
_BITS_A_DIRECT_TERM = 4
# From 2^65536 on, f and its derivatives are below 2^−65536, and f decreases. So the ends of those
# stretches add far less than 2^−65000 to the integrals, and no precision within the limit shows it.
_NEGLIGIBLE_BITS = 65000
_GUARD_BITS = 32  # for the roundings of the sum, which has some thousands of terms at most
_GUARD_DIGITS = 100  # A ball has more digits than were asked for. The limit lets so many pass.


def depth(n: int) -> int:
    """Return the number of positive terms of log* n. The next tower would not fit in memory."""
    return bisect_left(TOWERS, n)


def _summand(n: int) -> arb:
    """Enclose f(n) = 2^(−log* n)."""
    denominator = iterate = arb(n)
    for _ in range(depth(n) - 1):
        iterate = iterate.log() / arb.const_log2()
        denominator *= iterate
    return 1 / denominator


def _partial_sums(stretches: tuple[int, ...], x: int, precision: int) -> list[arb]:
    """Enclose G(x) = Σ B_k F^(k)(x)/k! for stretches j. In one, Σ f over (a, b] is G(b) − G(a)."""
    # Term k is near k!/(2π radius)^k. This only picks the order; the bound below holds at any.
    radius = x - _LAST_SINGULARITY
    order = 2
    while order * math.log2(2 * math.pi * radius) - math.lgamma(order) / math.log(2) < precision:
        order += 2
    ln2 = arb.const_log2()
    sums = []
    bernoulli = [arb.bernoulli(k) for k in range(0, order + 1, 2)]
    iterate = [arb(x), arb(1)]  # the Taylor coefficients of log^(j) at x
    for j in range(1, max(stretches) + 1):
        iterate = map_series(lambda series: series.log() / ln2, iterate, order + 1)
        if j in stretches:
            *terms, omitted = (b * iterate[2 * k] for k, b in enumerate(bernoulli))
            sums.append(ln2**j * sum(terms, iterate[1] / 2 + arb(0, 2 * omitted.abs_upper())))
    return sums


def _enclose(precision: int) -> arb:
    """Enclose c: its first terms, the rest of stretch 4, and all later stretches."""
    ln2 = arb.const_log2()
    head = max(_LEAST_DIRECT_TERMS, precision // _BITS_A_DIRECT_TERM)
    direct = sum((_summand(n) for n in range(1, head + 1)), arb())
    [fourth_start] = _partial_sums((4,), head, precision)
    fourth_end, fifth_start = _partial_sums((4, 5), TOWERS[4], precision)
    later_integrals = ln2**5 / (1 - ln2)  # (ln 2)^5 + (ln 2)^6 + …
    later = later_integrals - fifth_start + arb(0, arb(2) ** -_NEGLIGIBLE_BITS)
    return direct + fourth_end - fourth_start + later


def _ball(precision: int) -> arb:
    limits.CONSTANT_DIGITS.check(precision / BITS_PER_DIGIT - _GUARD_DIGITS)
    return at_precision(precision + _GUARD_BITS, _enclose, precision)


@cache
def log_star_constant() -> Real:
    """Return c = Σ 2^(−log* n) over all n ≥ 1, which makes L* a complete code.

    >>> f"{log_star_constant():.30f}"
    '2.865108415839907280132002747796'
    """
    return deferred(_ball, name="c", key="c")
