"""The closed forms: one at a time, on arrays, and in symbols."""

import math
import random
from fractions import Fraction
from functools import partial

import numpy as np
import sympy
from flint import arb, ctx, fmpz
from scipy.special import gammaln, xlogy

import exactmdl as mdl
from exactmdl import arrays, codes, symbolic
from exactmdl.models import KT
from tests.benchmarks.balls import double
from tests.benchmarks.harness import Row

LN2 = math.log(2)
CALLS = 10**4


def laplace_in_arb(pairs):
    with ctx.workprec(96):
        ln2 = arb.const_log2()
        return [
            float((arb(a + b + 2).lgamma() - arb(a + 1).lgamma() - arb(b + 1).lgamma()) / ln2)
            for a, b in pairs
        ]


def g_in_arb(tables):
    def g(a, b, c, d):
        n, r, s, u, v = a + b + c + d, a + b, c + d, a + c, b + d
        top = (arb(n * a) / (r * u)).log() * a + (arb(n * b) / (r * v)).log() * b
        return float(
            2 * (top + (arb(n * c) / (s * u)).log() * c + (arb(n * d) / (s * v)).log() * d)
        )

    with ctx.workprec(96):
        return [g(a, b, c, d) for (a, b), (c, d) in tables]


def laplace_in_floats(counts):
    a, b = counts[:, 0], counts[:, 1]
    return (gammaln(a + b + 2) - gammaln(a + 1) - gammaln(b + 1)) / LN2


def laplace_by_table(table, counts, size=2**14):
    """In pieces that stay in the cache, and with no check on the indices."""
    lengths, both, totals = np.empty(len(counts)), np.empty(size), np.empty(size, np.intp)
    for start in range(0, len(counts), size):
        a, b = counts[start : start + size].T.astype(np.intp, order="C")
        out, n = lengths[start : start + size], len(a)
        table[1:].take(np.add(a, b, out=totals[:n]), out=out, mode="wrap")
        out -= table.take(a, out=both[:n], mode="wrap")
        out -= table.take(b, out=both[:n], mode="wrap")
    return lengths


def g_in_floats(tables):
    a, b, c, d = tables.reshape(-1, 4).T
    added, taken = (a, b, c, d, a + b + c + d), (a + b, c + d, a + c, b + d)
    return 2 * (sum(xlogy(x, x) for x in added) - sum(xlogy(x, x) for x in taken))


def counts(*shape):
    return np.random.default_rng().integers(1, 10**6, shape)


def one_at_a_time(ours, script, *shape):
    def prepare():
        inputs = counts(CALLS, *shape).tolist()
        return lambda: [ours(x) for x in inputs], lambda: script(inputs)

    return prepare


def in_bulk(ours, script, floats, *shape):
    def prepare():
        data = counts(10**6, *shape)
        rows = data.tolist()
        return lambda: ours(data), lambda: script(rows), lambda: floats(data)

    return prepare


def all_pairs():
    """One call for each hundred totals, as a sweep makes them."""
    totals = np.arange(10**4 + 1)
    blocks = []
    for part in np.array_split(totals, 100):
        n = np.repeat(part, part + 1)
        ones = np.concatenate([np.arange(k + 1) for k in part])
        blocks.append(np.stack([n - ones, ones], axis=1).astype(np.int32))

    def over(function):
        return lambda: sum(len(function(block)) for block in blocks)

    def by_table():
        table = gammaln(np.arange(1, 10**4 + 3)) / LN2
        return over(partial(laplace_by_table, table))()

    return over(arrays.laplace), by_table


def large_table():
    table = np.random.default_rng(0).integers(1000, size=(1000, 1000))

    def x_log_x(values, times):
        return sum(k * x * arb(x).log() for x, k in zip(values, times, strict=True) if x)

    @ctx.workprec(96)
    def script():
        times, rows = np.bincount(table.ravel()).tolist(), table.sum(axis=1)
        margins, counts = np.unique([rows, table.sum(axis=0)], return_counts=True)
        added = x_log_x(range(len(times)), times) + x_log_x([int(rows.sum())], [1])
        return double(2 * (added - x_log_x(margins.tolist(), counts.tolist())))

    def floats():
        sums = table, table.sum(), table.sum(axis=0), table.sum(axis=1)
        cells, n, columns, rows = (xlogy(x, x).sum() for x in sums)
        return 2 * (cells + n - columns - rows)

    return lambda: float(codes.g_statistic(table)), script, floats


def probabilities(n, times):
    def script(a, b):
        return Fraction(1, (a + b + 1) * int(fmpz.bin_uiui(a + b, a)))

    def prepare():
        pairs = [[k, n - k] for k in random.choices(range(n // 4, n // 2), k=times)]
        return lambda: [mdl.laplace(p).probability for p in pairs], lambda: [
            script(*p) for p in pairs
        ]

    return prepare


def kt_redundancy(n=50):
    theta = sympy.Symbol("theta")

    def script():
        p, q = sympy.Poly(theta), sympy.Poly(1 - theta)
        whole = n * (theta * sympy.log(theta) + (1 - theta) * sympy.log(1 - theta))
        for k in range(n + 1):
            half = sympy.S.Half
            kt = sympy.rf(half, k) * sympy.rf(half, n - k) / math.factorial(n)
            whole -= (math.comb(n, k) * p**k * q ** (n - k)).as_expr() * sympy.log(kt)
        return whole

    sympy.core.cache.clear_cache()
    return lambda: symbolic.expected_redundancy([1 - theta, theta], KT(2), n), script


ROWS = [
    Row(
        "`g_statistic` of a 1,000 × 1,000 ndarray",
        "`bincount`, and an Arb logarithm for each distinct count",
        large_table,
    ),
    Row("`.probability`, n = 10^7", "flint's binomial", probabilities(10**7, 1)),
    Row(
        "`arrays.laplace`, 10^6 pairs below 10^6",
        "a loop over Arb",
        in_bulk(arrays.laplace, laplace_in_arb, laplace_in_floats, 2),
        50,
    ),
    Row(
        "`arrays.g_statistic`, 10^6 such tables",
        "the same",
        in_bulk(arrays.g_statistic, g_in_arb, g_in_floats, 2, 2),
        50,
    ),
    Row(
        "`arrays.laplace`, all 5 × 10^7 pairs with n ≤ 10^4",
        "a numpy table of log-factorials, uncertified",
        all_pairs,
    ),
    Row("`symbolic.expected_redundancy` of KT, n = 50", "a sum of sympy `Poly`s", kt_redundancy),
]
LATENCIES = [
    Row(
        "`laplace` as a double",
        "three Arb `lgamma` calls",
        one_at_a_time(lambda x: float(mdl.laplace(x).bits), laplace_in_arb, 2),
        calls=CALLS,
    ),
    Row(
        "`g_statistic` of 2 × 2 as a double",
        "four Arb logarithms",
        one_at_a_time(lambda x: float(mdl.g_statistic(x)), g_in_arb, 2, 2),
        calls=CALLS,
    ),
    Row("`.probability`, n = 60", "flint's binomial", probabilities(60, CALLS), calls=CALLS),
]
