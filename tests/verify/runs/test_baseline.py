"""A baseline passes harmless rewrites and overall improvements, and fails real regressions."""

import math
import sys
import time
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy import special

import exactmdl
from exactmdl import InvalidInput, codes, recipes, verify
from exactmdl.verify import Baseline, assert_no_worse, check, save_baseline
from tests.corpus import textbook
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.subjects.functions import PAIR, at_most, by_gammas, careful, right, usual

SAMPLES = Path(__file__).parents[1] / "samples"
LN2, lgamma = math.log(2), math.lgamma


def terms(counts, log_gamma=lgamma):
    n, m = sum(counts), len(counts)
    return [log_gamma(n + m), -log_gamma(m), *(-log_gamma(c + 1) for c in counts)]


def by_betas(counts):
    nats, before = 0.0, len(counts) - 1
    for count in counts:
        nats -= special.betaln(float(before + 1), float(count + 1)) + math.log(before + count + 1)
        before += count
    return nats / LN2


def short_products(counts):
    """Lopsided counts by a sum of logarithms, which loses far less than the log-gammas do."""
    *others, most = sorted([*counts, len(counts) - 1])
    if sum(others) > 300:
        return usual(counts)
    bits = sum(math.log2(most + j + 1) for j in range(sum(others)))
    return bits - sum(lgamma(c + 1) for c in others) / LN2


def unless(condition, value, otherwise=usual):
    return lambda counts: value(counts) if condition(counts) else otherwise(counts)


HARMLESS = {
    "nothing": (usual, usual),
    "fsum": (usual, lambda c: math.fsum(terms(c)) / LN2),
    "sum for fsum": (lambda c: math.fsum(terms(c)) / LN2, usual),
    "reversed": (usual, lambda c: sum(reversed(terms(c))) / LN2),
    "sorted": (usual, lambda c: usual(sorted(c))),
    "a product for the quotient": (usual, lambda c: sum(terms(c)) * math.log2(math.e)),
    "each term in bits": (usual, lambda c: sum(t / LN2 for t in terms(c))),
    "numpy's sum": (usual, lambda c: np.sum(terms(c)) / LN2),
    "scipy's gammaln": (usual, lambda c: sum(terms(c, lambda x: special.gammaln(float(x)))) / LN2),
    "away from scipy": (lambda c: sum(terms(c, lambda x: special.gammaln(float(x)))) / LN2, usual),
    "through Dirichlet": (usual, lambda c: textbook.dirichlet(c, 1.0)),
    "careful code another way": (careful, lambda c: recipes.dirichlet(c, 1.0)),
    "careful code for exact": (right, careful),
    "float32 reordered": (
        lambda c: np.float32(usual(c)),
        lambda c: np.float32(usual(c) * LN2) / LN2,
    ),
    "better: beta functions": (usual, by_betas),
    "better: short products": (usual, short_products),
    "better: the recipe": (usual, careful),
    "better: no overflow": (unless(lambda c: sum(c) > 170, lambda c: math.inf, careful), usual),
}
REGRESSIONS = {
    "the textbook for the recipe": (careful, usual),
    "the textbook for beta functions": (by_betas, usual),
    "the lopsided branch removed": (short_products, lambda c: math.fsum(terms(c)) / LN2),
    "float32": (usual, lambda c: np.float32(usual(c))),
    "twelve digits": (usual, lambda c: float(f"{usual(c):.11e}")),
    "a short constant": (usual, lambda c: usual(c) * (1 + 1e-12)),
    "a steady ten ulps": (careful, lambda c: careful(c) * (1 + 7 * 2**-52)),
    "a NaN": (usual, unless(lambda c: c == [0, 1], lambda c: math.nan)),
    "one size": (usual, unless(lambda c: sum(c) == 1024, lambda c: usual(c) + 1e-6)),
    "one lopsided input": (usual, unless(lambda c: c == [0, 900000], lambda c: usual(c) + 1e-5)),
    "better, with a new fault": (usual, unless(lambda c: sum(c) == 171, lambda c: 1.0, careful)),
    "a NaN mended, at a price": (unless(lambda c: not any(c), lambda c: math.nan, careful), usual),
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    @cache
    def baseline_of(function):
        path = tmp_path_factory.mktemp("baseline") / "errors.json"
        regions = [region.name for region in verify.find("laplace").regions]
        given = [([1000, 24],), ([171, 0],)]
        save_baseline(check(function, "laplace", regions=regions, inputs=given), path)
        return Baseline(path, "laplace")

    return baseline_of


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_change_passes(saved, name):
    before, after = HARMLESS[name]
    assert saved(before).compare(after).regressions == ()


@pytest.mark.parametrize("name", REGRESSIONS)
def test_a_regression_fails(saved, name):
    before, after = REGRESSIONS[name]
    assert not saved(before).compare(after)


def test_the_failure_shows_an_input_and_slack_widens_what_passes(tmp_path):
    def worse(counts):
        return usual(counts) * (1 + 1e-12)

    save_baseline(check(usual, "laplace", max_size=30), path := tmp_path / "errors.json")
    with pytest.raises(AssertionError, match=r"ordinary: .* ulps, up from .*\n  assert .* worse\("):
        assert_no_worse(worse, "laplace", path)
    assert_no_worse(worse, "laplace", path, slack=10**4)


def test_a_few_lucky_roundings_among_thousands_need_not_recur(tmp_path):
    def results(function):
        return [(([k, 10**6],), function([k, 10**6])) for k in range(2000)]

    lucky = unless(lambda c: 1000 < c[0] < 1100, right)
    save_baseline(verify.check_results(results(lucky), "laplace"), path := tmp_path / "errors.json")
    baseline = Baseline(path, "laplace")
    assert baseline.compare(results(unless(lambda c: c[0] == 1050, usual, lucky)))
    assert not baseline.compare(results(usual))


def test_a_great_gain_at_the_worst_may_cost_a_little_elsewhere(tmp_path):
    def by_beta(n, k):  # Unlike three log-gammas, it is not exactly 0 for k = n.
        return (-math.log(n + 1) - special.betaln(k + 1.0, n - k + 1.0)) / LN2

    def by_gammas(n, k):
        return (lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)) / LN2

    save_baseline(check(by_gammas, "log_binomial"), path := tmp_path / "errors.json")
    assert_no_worse(by_beta, "log_binomial", path)


def test_programs_and_results(tmp_path):
    def program(extra):
        script = f"import sys\nfor n in sys.stdin: print(2 * int(n).bit_length() - 1 + {extra})"
        return [sys.executable, "-Suc", script]

    path = tmp_path / "errors.json"
    save_baseline(verify.check_program(program(0), "elias_gamma", max_size=30), path)
    assert_no_worse(program(0), "elias_gamma", path)
    assert not Baseline(path, "elias_gamma").compare(program("(int(n) == 17)"))
    results = [((n,), 2 * n.bit_length() - 1) for n in range(1, 99)]
    assert_no_worse(iter(results), "elias_gamma", path)
    with pytest.raises(AssertionError, match=r"f\(1\)"):
        assert_no_worse([((1,), 2), *results[1:]], "elias_gamma", path)
    with pytest.raises(InvalidInput, match="lack 1 of the baseline's inputs, such as 1"):
        assert_no_worse(results[1:], "elias_gamma", path)


def test_a_hang_makes_no_baseline_and_fails_one(tmp_path):
    def hanging(counts):
        return time.sleep(0.6 * (counts == [0, 0])) or right(counts)

    path = tmp_path / "errors.json"
    with pytest.raises(InvalidInput, match="ended early"):
        save_baseline(check(hanging, "laplace", timeout=0.5), path)
    save_baseline(check(right, "laplace", max_size=5), path)
    with pytest.raises(AssertionError, match="no answer within"):
        assert_no_worse(hanging, "laplace", path, timeout=0.5)


def test_a_baseline_allows_only_the_failures_that_it_recorded(tmp_path):
    def failing(*bad):
        return lambda counts: math.nan if counts in bad else right(counts)

    path = tmp_path / "errors.json"
    save_baseline(check(failing([0, 0]), "laplace", max_size=9), path)
    assert_no_worse(failing([0, 0]), "laplace", path)
    with pytest.raises(AssertionError, match="tiny: inf ulps"):
        assert_no_worse(failing([0, 1]), "laplace", path)


def test_a_baseline_keeps_conventions_format_and_form(tmp_path):
    def strictly(counts):
        return exactmdl.fair_coin_test(counts).statistic > 0

    path = tmp_path / "errors.json"
    save_baseline(check(strictly, "fair_coin_test", max_size=9), path)
    assert_no_worse(strictly, "fair_coin_test", path)
    with pytest.raises(AssertionError, match="ties"):
        assert_no_worse(lambda c: exactmdl.fair_coin_test(c).accepts_null, "fair_coin_test", path)


def test_the_first_releases_baseline_opens():
    path = SAMPLES / "baseline-1.json"
    assert_no_worse(lambda counts: float(exactmdl.laplace(counts).nats), "laplace", path)
    with pytest.raises(AssertionError, match="less accurate"):
        assert_no_worse(right, "laplace", path)


@pytest.mark.usefixtures("small_budgets")
def test_assertions_and_baselines(tmp_path):
    path, options = tmp_path / "errors.json", {"arguments": PAIR, "where": at_most}
    verify.assert_correct(recipes.log_binomial, codes.log_binomial, **options)
    verify.save_baseline(check(by_gammas, codes.log_binomial, **options), path)
    verify.assert_no_worse(by_gammas, codes.log_binomial, path, **options)
    assert verify.Baseline(path, codes.log_binomial, arguments=PAIR).compare(recipes.log_binomial)
    with pytest.raises(AssertionError, match="less accurate"):
        verify.assert_no_worse(
            lambda n, k: np.float32(by_gammas(n, k)), codes.log_binomial, path, **options
        )
    with pytest.raises(InvalidInput, match="it has the arguments"):
        verify.Baseline(path, codes.log_binomial, arguments={"N": PAIR["n"], "K": PAIR["k"]})
