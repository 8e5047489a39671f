"""Checks and sweeps also diagnose and shrink. Their baselines only find the worst error."""

import math
import random

import numpy as np
from flint import arb, ctx
from scipy.special import betaln, gammaln

from exactmdl import codes, recipes, verify
from exactmdl.exact import log_gamma
from tests.benchmarks.harness import Row
from tests.corpus.textbook import laplace

CALLS = 10**4


def worst_by_arb(results):
    """The worst error in ulps, with each log-gamma computed once."""
    with ctx.workprec(128):
        known, worst, ln2 = {}, 0.0, arb.const_log2()

        def bits(n):
            return known[n] if n in known else known.setdefault(n, arb(n + 1).lgamma() / ln2)

        for ((a, b),), returned in results:
            exact = bits(a + b + 1) - bits(a) - bits(b)
            worst = max(worst, abs(float(exact - returned)) / math.ulp(float(exact) or 1))
        return worst


def results():
    rng = random.Random(11)
    pairs = [[rng.randrange(10**6), rng.randrange(10**6)] for _ in range(10**5)]
    rows = [((counts,), laplace(counts)) for counts in pairs]
    return lambda: verify.check_results(rows, "laplace"), lambda: worst_by_arb(rows)


def in_floats(counts):
    a, b = counts.T
    return (gammaln(a + b + 2) - gammaln(a + 1) - gammaln(b + 1)) / math.log(2)


def sweeping(most=2000):
    def pairs(n):
        return np.stack([np.arange(n + 1), np.arange(n, -1, -1)], axis=1)

    def script():
        with ctx.workprec(128):
            exact = [arb(n + 1).lgamma() / arb.const_log2() for n in range(most + 2)]
            high = np.array([round(float(x) * 2**30) / 2**30 for x in exact])  # These add exactly.
            low = np.array([float(x - h) for x, h in zip(exact, high.tolist(), strict=True)])
        worst = 0.0
        for n in range(1, most + 1):
            first, rest = (part[n + 1] - part[: n + 1] - part[n::-1] for part in (high, low))
            errors = abs(in_floats(pairs(n)) - first - rest) / np.spacing(first)
            worst = max(worst, errors.max())
        return worst

    return (
        lambda: verify.sweep(in_floats, "laplace", max_size=most, vectorized=True),
        script,
        lambda: [in_floats(pairs(n)) for n in range(most + 1)],
    )


def own_formula():
    def reference(a, b):
        return log_gamma(a) + log_gamma(b) - log_gamma(a + b)

    def ours():
        return verify.check(
            betaln, reference, arguments=dict.fromkeys("ab", verify.Float(1e-6, 1e12))
        )

    inputs = [trial.arguments for trial in ours().trials]

    def script():
        with ctx.workprec(128):
            worst = 0.0
            for a, b in inputs:
                exact = arb(a).lgamma() + arb(b).lgamma() - (arb(a) + b).lgamma()
                worst = max(worst, abs(float(exact - betaln(a, b))) / math.ulp(float(exact) or 1))
        return worst

    return ours, script


def recipe():
    rng = random.Random(11)
    inputs = [[rng.randrange(10**6) for _ in range(rng.randint(2, 8))] for _ in range(CALLS)]
    return (
        lambda: list(map(recipes.laplace, inputs)),
        lambda: [float(codes.laplace(counts).bits) for counts in inputs],
        lambda: list(map(laplace, inputs)),
    )


ROWS = [
    Row("`check_results`, 10^5 inaccurate results", "a loop over Arb, worst error only", results),
    Row(
        "`sweep`, all 2 × 10^6 pairs with n ≤ 2,000",
        "numpy on a table from Arb, uncertified",
        sweeping,
    ),
    Row(
        "`check` of a formula of your own: log-beta",
        "a loop over Arb on the same inputs, worst error only",
        own_formula,
    ),
]
LATENCIES = [Row("`recipes.laplace`", "our exact value", recipe, calls=CALLS)]
