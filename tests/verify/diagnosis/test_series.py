"""Asymptotic formulas get their order, and nothing else is taken for a series."""

import math

import pytest

from exactmdl import recipes
from exactmdl.codes import kt_expansion
from exactmdl.verify import check
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.diagnosis.helpers import quick

kt = recipes.kt


@quick
def test_a_small_error_at_one_input_is_no_series_cut_short():
    report = check(lambda counts: kt(counts) + 1e-8 * math.pi * (counts == [535, 535]), "kt")
    assert (report.verdict, report.trigger) == ("wrong", "counts == [535, 535]")


@pytest.mark.parametrize("seed", range(3))
def test_an_expansion_is_an_asymptotic_formula_at_every_seed(seed):
    def expanded(counts):
        return kt_expansion(counts, 1).value.bits

    def two_seen(counts):
        return len(counts) == 2 and min(counts) > 0

    report = check(expanded, "kt", where=two_seen, max_size=1000, seed=seed)
    assert (report.verdict, report.cause) == ("inaccurate", "asymptotic formula")
    assert "exactly when" not in report.explanation


def stirling_laplace(counts, terms):
    def log_gamma(x):
        series = [1 / (12 * x), -1 / (360 * x**3)][:terms]
        return (x - 0.5) * math.log(x) - x + math.log(2 * math.pi) / 2 + sum(series)

    n, m = sum(counts), len(counts)
    return (log_gamma(n + m) - math.lgamma(m) - sum(log_gamma(c + 1) for c in counts)) / math.log(2)


@quick
@pytest.mark.parametrize(("terms", "order"), [(0, 1), (1, 3)])
def test_the_order_of_stirlings_series_is_that_of_the_first_term_left_out(terms, order):
    report = check(lambda counts: stirling_laplace(counts, terms), "laplace")
    assert report.cause == "asymptotic formula"
    assert f"falls as n^-{order}." in report.explanation
