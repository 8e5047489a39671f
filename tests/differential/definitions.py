"""What the cases share: inputs, and literal definitions in MPFR.

A case draws an input, and returns our Real with the value of its definition, an mpfr or a rational.
"""

from fractions import Fraction
from functools import cache

from gmpy2 import const_log2, lngamma, log, log2, mpfr, mpq

import exactmdl as mdl

CASES = []


def case(function):
    CASES.append(function)
    return function


def integer(rng):
    """Small, huge, or next to a power of two."""
    return rng.choice(
        [
            rng.randrange(12),
            rng.randrange(3000),
            rng.randrange(10 ** rng.randint(1, 18)),
            rng.randrange(10 ** rng.randint(1, 40)),
            2 ** rng.randint(1, 130) + rng.randint(-2, 1),
        ]
    )


def counts(rng, m=None):
    m, base = m or rng.randint(2, 4), integer(rng)
    nearly_equal = rng.random() < 0.2
    return [base + rng.randrange(3) if nearly_equal else integer(rng) for _ in range(m)]


def table(rng):
    rows, columns = counts(rng, rng.randint(2, 3)), counts(rng, rng.randint(2, 3))
    if rng.random() < 0.5:
        return [counts(rng, len(columns)) for _ in rows]
    noise = rng.randrange(2)  # exactly or nearly independent
    return [[r % 10**18 * (c % 10**18) + rng.randint(0, noise) for c in columns] for r in rows]


def positive(rng):
    return Fraction(integer(rng) + 1, integer(rng) + 1)


def chance(rng):
    return Fraction(rng.randint(1, 11), 12)


def in_a_unit(rng, length, nats):
    return rng.choice([(length.nats, nats), (length.bits, nats / const_log2())])


def ln(q):
    return log(mpfr(mpq(q)))


def polya(n, alpha):
    a = [mpq(x) for x in alpha] if isinstance(alpha, list) else [mpq(alpha)] * len(n)
    cells = sum(lngamma(mpfr(k + x)) - lngamma(mpfr(x)) for k, x in zip(n, a, strict=True))
    return lngamma(mpfr(sum(n) + sum(a))) - lngamma(mpfr(sum(a))) - cells


def entropy(n):
    return sum((k * ln(mpq(sum(n), k)) for k in n if k), mpfr(0))


def iterated(n):
    x = log2(mpfr(n))
    return x + iterated(x) if x > 0 else mpfr(0)


@cache
def constant():
    """MPFR cannot sum c, so this is ours. The tests of the integer codes check it with mpmath."""
    return mpfr(mpq(mdl.log_star_constant().enclosure(1200)[0]))


def universal(n):
    return iterated(n) * const_log2() + log(constant())
