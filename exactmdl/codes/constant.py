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

TOWERS = (1, 2, 4, 16, 65536, 2**65536)


def depth(n: int) -> int:
    """Return the number of positive terms of log* n. The next tower would not fit in memory."""
    return bisect_left(TOWERS, n)


def _summand(n: int) -> arb:
    denominator = iterate = arb(n)
    for _ in range(depth(n) - 1):
        iterate = iterate.log() / arb.const_log2()
        denominator *= iterate
    return 1 / denominator


def _partial_sums(stretches: tuple[int, ...], x: int, precision: int) -> list[arb]:
    """Enclose G(x) = Σ B_k F^(k)(x)/k! for stretches j. In one, Σ f over (a, b] is G(b) − G(a)."""
    # Term k is near k!/(2πx)^k. This only picks the order; the bound below holds at any.
    order = 2
    while order * math.log2(2 * math.pi * (x - 16)) - math.lgamma(order) / math.log(2) < precision:
        order += 2
    ln2, sums = arb.const_log2(), []
    bernoulli = [arb.bernoulli(k) for k in range(0, order + 1, 2)]
    iterate = [arb(x), arb(1)]
    for j in range(1, max(stretches) + 1):
        iterate = map_series(lambda series: series.log() / ln2, iterate, order + 1)
        if j in stretches:
            *terms, omitted = (b * iterate[2 * k] for k, b in enumerate(bernoulli))
            sums.append(ln2**j * sum(terms, iterate[1] / 2 + arb(0, 2 * omitted.abs_upper())))
    return sums


def _enclose(precision: int) -> arb:
    head, ln2 = max(48, precision // 4), arb.const_log2()
    direct = sum((_summand(n) for n in range(1, head + 1)), arb())
    [fourth_start] = _partial_sums((4,), head, precision)
    fourth_end, fifth_start = _partial_sums((4, 5), 65536, precision)
    # From 2^65536 on f and its derivatives are below 2^−65536, and f decreases. So those ends
    # add nothing visible to the integrals (ln 2)^5 + (ln 2)^6 + ….
    later = ln2**5 / (1 - ln2) - fifth_start + arb(0, arb(2) ** -65000)
    return direct + fourth_end - fourth_start + later


def _ball(precision: int) -> arb:
    limits.CONSTANT_DIGITS.check(precision / BITS_PER_DIGIT - 100)
    return at_precision(precision + 32, _enclose, precision)


@cache
def log_star_constant() -> Real:
    """Return c = Σ 2^(−log* n) over all n ≥ 1, which makes L* a complete code.

    >>> f"{log_star_constant():.30f}"
    '2.865108415839907280132002747796'
    """
    return deferred(_ball, name="c", key="c")
