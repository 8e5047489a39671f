"""Square losses of the static and dynamic rules, and of a class with KT, beside short scripts."""

from fractions import Fraction
from functools import partial
from itertools import accumulate
from operator import add, mul, truediv

import numpy as np
from flint import arb, ctx

from exactmdl.models import IID, KT, Bernoulli
from exactmdl.prediction import ModelClass, expected_loss
from tests.benchmarks.balls import THREE, ball, double, powers, window
from tests.benchmarks.harness import Row


def loss(truth, members, rule, horizon):
    models = ModelClass(members, [Fraction(1, len(members))] * len(members))
    return lambda: float(expected_loss(truth, models.predictor(rule), horizon))


def logs(values):
    """Logarithms in units of 2^−50, each off by less than 1."""
    with ctx.workprec(96):
        return np.array([int((ball(x).log() * 2**50).floor().unique_fmpz()) for x in values])


def prepare_static(horizon):
    def in_integers():
        """With s draws from symbols 0 and 1 and m from 2, a member wins on a run of counts of 1."""
        sums, ways, row = [], [[1]], [1]  # The truth is (3, 2, 1)/6.
        for _ in range(horizon):
            sums.append([0, *accumulate(row)])
            ways.append([1, *map(add, ways[-1], ways[-1][1:]), 1])
            row = [3 * a + 2 * b for a, b in zip([*row, 0], [0, *row], strict=True)]
        n, s = np.tril_indices(horizon)
        scores, total = list(map(logs, THREE)), 0
        for j in 1, 2:
            low, high = np.zeros_like(s), s + 1
            for a, b, c in (scores[j] - other for other in scores[:j] + scores[j + 1 :]):
                edge, rest = np.divmod(-(a * s + c * (n - s)), abs(b - a))
                assert (np.minimum(rest, abs(b - a) - rest) > 4 * horizon)[1:].all()
                if b > a:
                    low = np.maximum(low, edge + 1)
                else:
                    high = np.minimum(high, -edge)
            steps, kept = [0] * horizon, (low < high) & (n > 0)  # At n = 0 the truth wins the tie.
            runs = [part[kept].tolist() for part in (n, s, low, high)]
            for t, k, x, y in zip(*runs, strict=True):
                steps[t] += ways[t][k] * (sums[k][y] - sums[k][x])
            chance = Fraction(6 * sum(map(mul, steps[::-1], powers(6, horizon))), 6**horizon)
            total += chance * sum((p - q) ** 2 for p, q in zip(THREE[0], THREE[j], strict=True))
        return float(total)

    return loss(IID(THREE[0]), list(map(IID, THREE)), "static", horizon), in_integers


def prepare_dynamic(size, true, horizon):
    q = size + 1  # The coins are j/q.

    @ctx.workprec(96)
    def in_balls():
        """Where one coin leads at x, x0 and x1, the loss is that coin's own."""
        table = [powers(arb(j), horizon + 1) for j in range(q)]
        scores = logs(map(Fraction, range(1, q)))
        rise, fall = np.diff(scores), np.diff(scores)[::-1]

        def leaders(n):
            """Coin j + 1 beats coin j above an edge. The middle pair tie at n/2, harmlessly."""
            edges, rest = np.divmod(n * fall, rise + fall)
            close = np.minimum(rest, rise + fall - rest) <= 4 * n
            assert not n or not np.delete(close, size // 2 - 1).any()
            return (1 + np.searchsorted(edges, range(n + 1))).tolist()

        factorials = [arb.fac_ui(k) for k in range(horizon)]
        ones, zeros = (list(map(truediv, table[j], factorials)) for j in (true, q - true))
        plain = [arb(2 * (j - true) ** 2) for j in range(q)]
        total, after = arb(0), leaders(0)
        for n in range(horizon):
            here, after, step = after, leaders(n + 1), arb(0)
            for k in window(n, Fraction(true, q), 24):
                j, a, b = here[k], after[k], after[k + 1]
                if a == j == b:
                    square = plain[j]
                else:
                    whole = table[j][k] * table[q - j][n - k]
                    x = q - j if a == j else table[a][k] * table[q - a][n - k + 1] / whole
                    y = j if b == j else table[b][k + 1] * table[q - b][n - k] / whole
                    x, y = x - (q - true), y - true
                    square = x * x + y * y
                step += ones[k] * zeros[n - k] * square
            total += step * factorials[n] / arb(q) ** (n + 2)
        return double(total + 4 * horizon * arb(0, arb(-2 * 24).exp()))

    coins = [Bernoulli(Fraction(j, q)) for j in range(1, q)]
    return loss(coins[true - 1], coins, "dynamic", horizon), in_balls


def prepare_kt(horizon):
    @ctx.workprec(96)
    def in_balls():
        """KT has the posterior h(k) h(n − k)/(h(k) h(n − k) + n!). The terms are even in 2k − n."""
        h = list(accumulate(map(arb, range(1, 2 * horizon, 2)), mul, initial=arb(1)))
        roots = [h[k] / arb.fac_ui(k).sqrt() for k in range(horizon)]
        gaps, total = list(map(arb, range(horizon))), arb(0)
        for n in range(horizon):
            whole, ks = arb.fac_ui(n), range(window(n, 0.5, 25).start, (n + 1) // 2)
            errors = [
                gaps[n - 2 * k] * roots[k] * roots[n - k] / (h[k] * h[n - k] + whole) for k in ks
            ]
            total += sum(map(mul, errors, errors)) * whole / (2**n * (n + 1) ** 2)
        return double(total + horizon * arb(0, arb(-2 * 25).exp()))

    return loss(Bernoulli("1/2"), [Bernoulli("1/2"), KT(2)], "bayes", horizon), in_balls


ROWS = [
    Row(
        "Bayes loss, a fair coin and KT, horizon 1,000",
        "Arb on half of the likely counts",
        partial(prepare_kt, 1000),
    ),
    Row(
        "static loss, 3 models on 3 symbols, horizon 200",
        "running sums of binomials in integers",
        partial(prepare_static, 200),
    ),
    Row(
        "dynamic loss, 64 coins, horizon 400",
        "Arb over the likely counts, leaders in integers",
        partial(prepare_dynamic, 64, 26, 400),
    ),
]
