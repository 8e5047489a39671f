"""Expected losses, beside the strongest short scripts in scipy's floats and on python-flint."""

from fractions import Fraction
from functools import partial
from operator import mul

import numpy as np
from flint import arb, arb_mat
from scipy.special import bdtrc, gammaln, softmax
from scipy.stats import binom

from exactmdl.exact.precision import at_precision
from exactmdl.models import IID, KT, Bernoulli
from exactmdl.prediction import ModelClass, example_15, expected_loss, expected_redundancy
from tests.benchmarks.balls import window
from tests.benchmarks.harness import Row


def prepare_static(size, horizon):
    models, truth = example_15(size)
    thetas = sorted(float(model.theta) for model in models.models)

    def binomial_tails():
        """Equal weights put each boundary on a line. Tails below e^−40 are skipped."""
        total = 0.0
        for low, high in zip(thetas, thetas[1:], strict=False):  # noqa: RUF007
            slope = np.log((1 - low) / (1 - high)) / np.log(high * (1 - low) / low / (1 - high))
            n = np.arange(min(horizon, int(20 / (slope - 0.5) ** 2)))
            rise = 2 * (high - 0.5) ** 2 - 2 * (low - 0.5) ** 2
            total += rise * bdtrc(np.floor(slope * n), n, 0.5).sum()
        return total

    return lambda: float(expected_loss(truth, models.predictor("static"), horizon)), binomial_tails


def prepare_bayes(horizon):
    thetas, p = [Fraction(i, 9) for i in range(1, 9)], Fraction(4, 9)
    models = ModelClass(map(Bernoulli, thetas), [Fraction(1, 2**i) for i in range(1, 9)])

    def in_balls():
        """The mixture and its error for all likely counts of a step, as one matrix product."""
        coins, true = [arb(i) / 9 for i in range(1, 9)], arb(4) / 9
        odds = [[(c / (1 - c)) ** k for c in coins] for k in range(horizon)]
        factorials = [arb.fac_ui(k) for k in range(horizon)]
        ones = [true**k / factorials[k] for k in range(horizon)]
        zeros = [(1 - true) ** k / factorials[k] for k in range(horizon)]
        total, scores, table = arb(0), [arb(2) ** -i for i in range(1, 9)], None
        for n in range(horizon):
            if not n % 32:
                ks = range(window(n, p, 25).start, min(window(n + 32, p, 25).stop, horizon))
                table = arb_mat([odds[k] for k in ks])
            columns = arb_mat([[s, s * (c - true)] for s, c in zip(scores, coins, strict=True)])
            sums = iter((table * columns).entries())
            errors = [error / mixture for mixture, error in zip(sums, sums, strict=True)]
            masses = (ones[k] * zeros[n - k] for k in ks if k <= n)
            total += factorials[n] * sum(map(mul, masses, map(mul, errors, errors)))
            scores = [s * (1 - c) for s, c in zip(scores, coins, strict=True)]
        return float(2 * total)

    def in_floats():
        coins, total = np.arange(1, 9) / 9, 0.0
        for n in range(horizon):
            k = np.array(window(n, p, 20))
            logs = np.outer(np.log(coins), k) + np.outer(np.log(1 - coins), n - k)
            q = coins @ softmax(logs - np.log(2) * np.arange(8)[:, None], axis=0)
            total += binom.pmf(k, n, 4 / 9) @ (q - 4 / 9) ** 2
        return 2 * total

    return (
        lambda: float(expected_loss(Bernoulli(p), models.predictor("bayes"), horizon)),
        partial(at_precision, 100, in_balls),
        in_floats,
    )


def prepare_redundancy(row, n):
    half = arb(1) / 2

    def in_balls():
        total = arb(n + len(row) / 2).lgamma() - arb(len(row) / 2).lgamma()
        for p in row:
            ks, ball = window(n, p, 40), arb(p.numerator) / p.denominator
            mass = arb.bin_uiui(n, ks.start) * ball**ks.start * (1 - ball) ** (n - ks.start)
            value, odds = (ks.start + half).lgamma() - half.lgamma(), ball / (1 - ball)
            total += n * ball * ball.log()
            for k in ks:
                total -= mass * value
                mass, value = mass * odds * (n - k) / (k + 1), value + (k + half).log()
        return float(total)

    def in_floats():
        total = gammaln(n + len(row) / 2) - gammaln(len(row) / 2)
        for p in map(float, row):
            k = np.array(window(n, p, 20))
            total += n * p * np.log(p) - binom.pmf(k, n, p) @ (gammaln(k + 0.5) - gammaln(0.5))
        return total

    return (
        lambda: float(expected_redundancy(IID(row), KT(len(row)), n).nats),
        partial(at_precision, 128, in_balls),
        in_floats,
    )


ROWS = [
    Row(
        "static loss, Example 15 with N = 8, horizon 10^6",
        "binomial tails in scipy floats, with no certificate",
        partial(prepare_static, 8, 10**6),
    ),
    Row(
        "Bayes loss, 8 coins, horizon 2,000",
        "arb_mat products over the likely counts",
        partial(prepare_bayes, 2000),
    ),
    Row(
        "redundancy of KT, 3 symbols, n = 10^5",
        "one binomial mean in Arb for each symbol",
        partial(prepare_redundancy, [Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)], 10**5),
    ),
]
