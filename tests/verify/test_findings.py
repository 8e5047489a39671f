"""Findings in published packages, at the versions that the `field` extra pins."""

import math
from fractions import Fraction
from pathlib import Path

import pytest

from exactmdl.cli.commands.verify_options import load
from exactmdl.codes import bdeu
from exactmdl.complexity import ARMA
from exactmdl.exact import log, log_gamma
from exactmdl.verify import check
from tests.verify.budgets import small_budgets  # noqa: F401

pytestmark = pytest.mark.usefixtures("small_budgets")
EXAMPLES = Path(__file__).parents[2] / "docs" / "examples" / "verify"


def adapter(package, name):
    pytest.importorskip(package)
    return load(f"{EXAMPLES / f'with_{package}.py'}:{name}")


def test_scipy_betaln_is_inaccurate():
    report = check(
        adapter("scipy", "laplace"), "laplace", where=lambda c: len(c) == 2, regions="lopsided"
    )
    assert (report.verdict, report.conventions) == ("inaccurate", ("nats",))
    assert report.regions["lopsided"].worst_ulps > 10**5


def test_scipy_g_test_is_inaccurate_and_can_be_negative():
    report = check(adapter("scipy", "g_test"), "g_statistic", regions="nearly independent")
    assert (report.verdict, report.conventions) == ("inaccurate", ())
    assert "never negative" in report.broken_laws[0]


@pytest.mark.parametrize(
    ("name", "mistake", "arguments"),
    [
        ("k2", "unseen parent rows scored", ([[1, 0, 0], [0, 0, 0]],)),
        ("bdeu", "unseen child states scored", ([[1, 0]], 1.0)),
    ],
)
def test_pgmpy_mishandles_what_is_unseen(name, mistake, arguments):
    report = check(adapter("pgmpy", name), name, max_size=10)
    assert (report.verdict, report.mistake) == ("wrong", mistake)
    assert report.conventions == ("nats", "log-probability")
    assert report.counterexample.arguments == arguments


def test_statsmodels_recursive_least_squares_fails_on_a_few_rows():
    report = check(adapter("statsmodels", "coefficients"), "least_squares", max_size=20)
    assert report.verdict == "wrong"
    assert report.regions["large offset"].worst_absolute > 1
    assert len(report.counterexample.arguments[0]) <= 4


def test_mdl_fca_follows_two_conventions():
    function = pytest.importorskip("mdlfca.codelength").universal_int_codelength
    report = check(function, "universal_length", regions="ordinary")
    assert report.verdict == "convention"
    assert report.conventions == ("codes n + 1", "constant 2.865064")


@pytest.mark.parametrize("code", ["gamma", "delta", "omega"])
def test_dsi_bitstream_passes_once_its_shift_is_declared(code):
    function = getattr(pytest.importorskip("dsi_bitstream"), f"len_{code}")
    assert check(function, f"elias_{code}", max_size=99).verdict == "convention"
    assert check(function, f"elias_{code}", conventions="codes n + 1", max_ulps=0)


def test_statsmodels_arma_likelihood_depends_on_the_scale_of_the_data():
    log_likelihood, series = adapter("statsmodels", "log_likelihood"), [1e-5, -2e-5, 3e-5]
    exact = -ARMA([], ["1/2"], variance="1e-10").code_length(series).nats
    assert f"{exact:.3f} {log_likelihood(series, [], [0.5], 1e-10):.3f}" == "20.017 20.306"


def test_pyagrum_reverses_the_gain_of_an_edge():
    score = adapter("pyagrum", "bdeu")
    table, margin = [[1, 1, 0, 0], [0, 0, 0, 2], [1, 1, 1, 0]], [[2, 2, 1, 2]]
    assert score(table) < score(margin)
    assert bdeu(table) < bdeu(margin)


def test_no_trigger_is_guessed_for_a_fault_with_two_sources(monkeypatch):
    monkeypatch.undo()  # It takes the full budgets for some condition to fit by chance.
    report = check(adapter("statsmodels", "coefficients"), "least_squares")
    assert (report.verdict, report.trigger) == ("wrong", None)


def test_the_log_gammas_of_python_and_scipy_lose_digits_near_1():
    special, x = pytest.importorskip("scipy.special"), 1 - 2.0**-40
    for function in math.lgamma, special.gammaln:
        assert check(function, "log_gamma").verdict == "inaccurate"
        assert log_gamma(Fraction(x)).ulp_error(function(x)) > 10**9


def test_the_report_on_jax_leads_to_the_branch_with_the_slip(monkeypatch):
    log_beta = adapter("jax", "log_beta")
    monkeypatch.undo()
    assert check(log_beta, "log_beta").trigger == "max(a, b) >= 8"
    assert f"{abs(float(log_beta(1.0, 8.0)) / log(8) + 1):.1e}" == "4.5e-07"


def test_a_slip_in_the_series_of_one_branch_is_located(monkeypatch):
    """As in jax, but with no need of it: Stirling's second term is off from 8 on."""

    def log_beta(a, b):
        slip = 1e-3 / max(a, b) ** 3 if max(a, b) >= 8 else 0
        return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b) + slip

    monkeypatch.undo()
    assert check(log_beta, "log_beta").trigger == "max(a, b) >= 8"
