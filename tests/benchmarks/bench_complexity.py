"""Stochastic complexity: Markov orders, least squares, ARMA and the size of a test."""

from fractions import Fraction
from functools import cache, partial
from itertools import accumulate
from math import log, pi

import numpy as np
from flint import arb, arb_mat, ctx, fmpz, fmpz_mat
from scipy.signal import lfilter
from scipy.special import gammaln

from exactmdl.complexity import (
    ARMA,
    independence_size,
    least_squares,
    markov_complexity,
    predictive_least_squares,
)
from tests.benchmarks.harness import Row


def markov_lengths(n=10**6, top=8):
    places = np.random.default_rng(0).integers(4, size=n)
    x = np.frombuffer(b"ACGT", np.uint8)[places].tobytes().decode()

    def tables():
        """Count the longest grams once, and sum them down to each shorter length."""
        symbols = np.frombuffer(x.encode().translate(bytes.maketrans(b"ACGT", b"\0\1\2\3")), "u1")
        grams = symbols[top:].astype(np.int32)
        for back in range(1, top + 1):
            grams |= np.left_shift(symbols[top - back : n - back], 2 * back, dtype=np.int32)
        counts = np.bincount(grams, minlength=4 ** (top + 1))
        for order in range(top, -1, -1):
            table = counts.reshape(-1, 4)
            yield order, counts, sum(table.T)
            counts = counts.reshape(4, -1).sum(axis=0)
            if order:
                counts[sum(4**i * int(symbols[order - 1 - i]) for i in range(order))] += 1

    def log_gammas(counts, shift):
        values, times = np.unique(counts, return_counts=True)
        pairs = zip(values.tolist(), times.tolist(), strict=True)
        return sum(c * (arb(v + shift).lgamma() - arb(shift).lgamma()) for v, c in pairs)

    def certified():
        with ctx.workprec(128):
            return [
                float(order * arb(4).log() + log_gammas(totals, 4) - log_gammas(cells, 1))
                for order, cells, totals in tables()
            ][::-1]

    def floats():
        return [
            order * log(4) + (gammaln(totals + 4) - log(6)).sum() - gammaln(cells + 1).sum()
            for order, cells, totals in tables()
        ][::-1]

    def ours():
        lengths = markov_complexity(x, "ACGT", top).lengths
        return [float(lengths[order].nats) for order in range(top + 1)]

    return ours, certified, floats


@cache
def regression(n, k=10):
    """y, the regressors, and the same with a column of ones."""
    rng = np.random.default_rng(n)
    u = rng.normal(size=(n, k - 1))
    return u.sum(axis=1) + rng.normal(size=n), u, np.column_stack([np.ones(n), u])


def exact_fit(n=30_000):
    y, u, x = regression(n)

    def integers():
        table = np.vstack([x.T, y])
        scale = 2.0 ** (53 - np.frexp(table)[1].min())
        data = fmpz_mat([list(map(int, column)) for column in (table * scale).tolist()])
        *gram, _ = (data * data.transpose()).tolist()
        return fmpz_mat([row[:-1] for row in gram]).solve(fmpz_mat([row[-1:] for row in gram]))

    return partial(least_squares, y, u), integers, lambda: np.linalg.solve(x.T @ x, x.T @ y)


def one_step_squares(n=10_000, k=10):
    y, u, x = regression(n)

    def balls():
        with ctx.workprec(128):
            gram, moment, total = arb_mat(k, k), arb_mat(k, 1), arb(0)
            for t, (value, row) in enumerate(zip(y.tolist(), x.tolist(), strict=True)):
                column = (row := arb_mat([row])).transpose()
                if t >= k:
                    error = value - (row * gram.solve(moment))[0, 0]
                    total += error * error
                gram, moment = gram + column * row, moment + column * value
            return float(total)

    def floats():
        grams = (x[:, :, None] * x[:, None]).cumsum(axis=0)[k - 1 : -1]
        moments = (x * y[:, None]).cumsum(axis=0)[k - 1 : -1, :, None]
        return ((y[k:] - (x[k:, None] @ np.linalg.solve(grams, moments))[:, 0, 0]) ** 2).sum()

    return lambda: float(predictive_least_squares(y, u, k, start=k)), balls, floats


def arma_length(n=100_000):
    x = np.random.default_rng(0).normal(size=n)

    def balls():
        """The innovations of ARMA(1, 1), whose variance soon stops changing in any digit."""
        with ctx.workprec(128):
            a, b, mean, squares, product = arb(1) / 2, arb(3) / 10, 0, 0, 1
            v, bb = (1 + 2 * a * b + b * b) / (1 - a * a), b * b
            for value in map(arb, x.tolist()):
                ratio = (error := value - mean) / v
                squares, product = squares + error * ratio, product * v
                mean, v = a * value + b * ratio, 1 + bb - bb / v
            return float((squares + product.log() + n * (2 * arb.pi()).log()) / 2)

    def floats():
        """The conditional likelihood, which starts from a state of 0."""
        return ((lfilter([1, -0.5], [1, 0.3], x) ** 2).sum() + n * log(2 * pi)) / 2

    return lambda: float(ARMA(["0.5"], ["0.3"]).code_length(x).nats), balls, floats


def table_size(n=300):
    def integers():
        """Given the margins, accepted tables form an interval. Symmetry spares most margins."""
        f = list(accumulate(range(1, n + 4), fmpz.__mul__, initial=fmpz(1)))
        ways = [[f[m] // (f[j] * f[m - j]) for j in range(m + 1)] for m in range(n + 1)]
        accepted = 0
        for r in range(n // 2 + 1):
            for c in range(r, n // 2 + 1):
                least = f[n + 3] // (6 * (r + 1) * (n - r + 1) * f[c + 1] * f[n - c + 1])
                least += least * 6 * (r + 1) * (n - r + 1) * f[c + 1] * f[n - c + 1] != f[n + 3]
                top, bottom, peak, inside = ways[r], ways[n - r], (r + 1) * (c + 1) // (n + 2), 0
                for side in range(peak, r + 1), range(peak - 1, -1, -1):
                    for a in side:
                        if (count := top[a] * bottom[c - a]) < least:
                            break
                        inside += count
                copies = (1 + (2 * r < n)) * (1 + (2 * c < n)) * (1 + (r < c))
                accepted += copies * ways[n][r] * inside
        return 1 - Fraction(int(accepted), 4**n)

    return lambda: independence_size(n, ["1/2"] * 2, ["1/2"] * 2).as_fraction(), integers


ROWS = [
    Row("Markov lengths, orders 0–8, 10^6 bases", "numpy's counts and Arb", markov_lengths),
    Row("`least_squares`, 30,000 × 10 doubles", "normal equations in `fmpz_mat`", exact_fit),
    Row("`predictive_least_squares`, 10^4 × 10 doubles", "`arb_mat`", one_step_squares),
    Row("ARMA(1, 1) length, 10^5 doubles", "its own recursion in Arb", arma_length),
    Row("`independence_size`, uniform 2 × 2, n = 300", "`fmpz`, by symmetry", table_size),
]
