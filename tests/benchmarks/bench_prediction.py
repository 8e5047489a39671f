"""Predictions and expected losses, beside recursions in Fraction and mpmath.

Run as a module, it reports the time and memory of the two targets that are about memory.
"""

import random
import resource
from fractions import Fraction
from functools import partial
from math import comb

import mpmath

from exactmdl.exact import TooLarge
from exactmdl.models import Bernoulli, FunctionModel, Markov
from exactmdl.prediction import ModelClass, example_15, expected_loss, regret
from tests.benchmarks.harness import Row, once

THETAS = [Fraction(i, 9) for i in range(1, 9)]
WEIGHTS = [Fraction(1, 2**i) for i in range(1, 9)]
TRUE = Fraction(4, 9)


def coins():
    return ModelClass(map(Bernoulli, THETAS), WEIGHTS), Bernoulli(TRUE)


def chains():
    stays = [("4/5", "3/4"), ("1/2", "1/2"), ("1/3", "2/3"), ("2/7", "1/4")]
    stays = [tuple(map(Fraction, pair)) for pair in stays]
    models = [Markov([[a, 1 - a], [1 - b, b]]) for a, b in stays]
    return ModelClass(models, ["1/4"] * 4), models[0]


def static_by_counts(horizon):
    """The square loss of static MDL. A level holds, by count of ones, μ and the scores."""
    total, level = Fraction(0), [(Fraction(1), WEIGHTS)]
    for _ in range(horizon):
        for mass, scores in level:
            total += mass * 2 * (THETAS[scores.index(max(scores))] - TRUE) ** 2
        masses = [0, *(mass for mass, _ in level), 0]
        scores = [[s * (1 - t) for s, t in zip(row, THETAS, strict=True)] for _, row in level]
        scores.append([s * t for s, t in zip(level[-1][1], THETAS, strict=True)])
        level = [
            (masses[k] * TRUE + masses[k + 1] * (1 - TRUE), row) for k, row in enumerate(scores)
        ]
    return total


def prepare_predict(size, length, rule):
    thetas = [Fraction(i, size + 1) for i in range(1, size + 1)]
    weights = [Fraction(1, size)] * size
    history = random.choices((0, 1), (3, 2), k=length)
    models = ModelClass(map(Bernoulli, thetas), weights)

    def running_products():
        scores, rows = weights, [[1 - t for t in thetas], thetas]
        for symbol in history:
            scores = [s * p for s, p in zip(scores, rows[symbol], strict=True)]
        if rule == "static":
            return thetas[scores.index(max(scores))]
        return sum(s * t for s, t in zip(scores, thetas, strict=True)) / sum(scores)

    return lambda: models.predict(history, rule), running_products


def against_counts(build, rule, horizon, baseline_horizon=400):
    def prepare():
        models, truth = build()
        return (
            lambda: float(expected_loss(truth, models.predictor(rule), horizon)),
            lambda: static_by_counts(baseline_horizon),
        )

    return prepare


def prepare_exact(horizon):
    models, truth = coins()
    return (
        lambda: expected_loss(truth, models.predictor("static"), horizon).as_fraction(),
        lambda: static_by_counts(horizon),
    )


def prepare_kl(horizon):
    def by_counts():
        with mpmath.workdps(30):
            thetas, p = [mpmath.mpf(i) / 9 for i in range(1, 9)], mpmath.mpf(4) / 9
            total = 0
            for n in range(horizon):
                for k in range(n + 1):
                    scores = [t**k * (1 - t) ** (n - k) / 2**i for i, t in enumerate(thetas)]
                    q = mpmath.fdot(scores, thetas) / sum(scores)
                    kl = p * mpmath.log(p / q) + (1 - p) * mpmath.log((1 - p) / (1 - q))
                    total += comb(n, k) * p**k * (1 - p) ** (n - k) * kl
            return float(total)

    models, truth = coins()
    predictor = models.predictor("bayes")
    return lambda: float(expected_loss(truth, predictor, horizon, loss="kl")), by_counts


def prepare_regret(horizon):
    def by_counts():
        total = Fraction(0)
        for n in range(horizon):
            for k in range(n + 1):
                pairs = zip(WEIGHTS, THETAS, strict=True)
                if sum(w * t**k * (1 - t) ** (n - k) * (2 * t - 1) for w, t in pairs) > 0:
                    total += comb(n, k) * TRUE**k * (1 - TRUE) ** (n - k) * (1 - 2 * TRUE)
        return float(total)

    models, truth = coins()
    predictor = models.predictor("bayes")
    return lambda: float(regret(truth, predictor, horizon, [[0, 1], [1, 0]])), by_counts


PRODUCTS = "running Fraction products"
COUNTS = "Fraction recursion over counts"
TO_400 = f"{COUNTS}, static MDL to horizon 400"

ROWS = [
    Row(
        "predict, Bayes, 10^4 symbols, 100 Bernoulli models",
        PRODUCTS,
        partial(prepare_predict, 100, 10**4, "bayes"),
        20,
    ),
    Row(
        "predict, static, 10^3 symbols, 100 Bernoulli models",
        PRODUCTS,
        partial(prepare_predict, 100, 10**3, "static"),
    ),
    Row(
        "predict, Bayes, 50 symbols, 8 Bernoulli models",
        PRODUCTS,
        partial(prepare_predict, 8, 50, "bayes"),
    ),
    Row("square loss, static, horizon 2,000", TO_400, against_counts(coins, "static", 2000), 1),
    Row("square loss, Bayes, horizon 2,000", TO_400, against_counts(coins, "bayes", 2000), 1),
    Row(
        "square loss, Example 15, N = 4, horizon 4,096",
        TO_400,
        against_counts(example_15, "static", 4096),
        0.25,
    ),
    Row(
        "square loss, static, four Markov models, horizon 100",
        TO_400,
        against_counts(chains, "static", 100),
        1,
    ),
    Row("square loss, static, horizon 20", COUNTS, against_counts(coins, "static", 20, 20)),
    Row("square loss as a fraction, static, horizon 200", COUNTS, partial(prepare_exact, 200)),
    Row("KL loss, Bayes, horizon 10", "mpmath over counts", partial(prepare_kl, 10)),
    Row("KL loss, Bayes, horizon 150", "mpmath over counts", partial(prepare_kl, 150)),
    Row("regret, Bayes, horizon 10", COUNTS, partial(prepare_regret, 10)),
    Row("regret, Bayes, horizon 150", COUNTS, partial(prepare_regret, 150)),
]


def never_merging():
    def row(history):
        return Fraction(1, 2 + sum(history)), Fraction(1 + sum(history), 2 + sum(history))

    models = ModelClass([FunctionModel(row, 2), Bernoulli("1/2")], ["1/2", "1/2"])
    try:
        expected_loss(Bernoulli("1/2"), models.predictor("static"), 50)
    except TooLarge as refusal:
        print(refusal)


if __name__ == "__main__":
    fifteen, _ = against_counts(example_15, "static", 4096)()
    for name, work in ("Example 15, N = 4, horizon 4,096", fifteen), ("No merging", never_merging):
        seconds = once(work)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(f"{name}: {seconds:.1f} s, {peak} MB at the peak")
