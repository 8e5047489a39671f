"""A counterexample, and a broken law, show the fault that set the verdict."""

import math

import numpy as np

from exactmdl import recipes
from exactmdl.verify import check
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.diagnosis.helpers import by_gammas, quick


@quick
def test_shrinking_keeps_the_fault():
    def binary_denominator(counts):
        half = math.lgamma(0.5)
        return by_gammas(
            counts, lambda n, m: math.lgamma(n + 1), lambda c: math.lgamma(c + 0.5) - half
        )

    report = check(binary_denominator, "kt")
    assert (report.trigger, sorted(*report.counterexample.arguments)) == ("m >= 3", [0, 0, 1])
    report = check(
        lambda c: -sum(x * np.log2(x / np.float64(sum(c))) for x in c), "maximum_likelihood"
    )
    assert (report.verdict, report.trigger) == ("wrong", "min(counts) == 0")
    assert report.counterexample.failure == "returned nan"


@quick
def test_a_rounding_error_below_0_breaks_no_law():
    report = check(lambda t: recipes.g_statistic(t) - 1e-16, "g_statistic", max_size=1000)
    assert not report.broken_laws
