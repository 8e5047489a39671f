from fractions import Fraction as F
from functools import partial
from math import comb

import pytest
from flint import arb, fmpq
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions as d
from exactmdl import exact
from exactmdl.exact.precision import at_precision
from exactmdl.models import IID, KT, Bernoulli, Dirichlet, Laplace
from exactmdl.prediction import LOSSES, expected_loss, expected_redundancy, loss_curve
from exactmdl.prediction.engine import dirichlet
from exactmdl.verify.strategies import rows
from tests.prediction.engine.general_engine import check_against_the_walk, losses
from tests.truth import finely, holds

DIRICHLET = {
    "the rest of the series": (1, 1000, fmpq(1, 2), 16),
    "a count of zero": (fmpq(1, 10**3000), 6, fmpq(1, 2), 1),
    "a large start": (10**9, 20, fmpq(1, 2), 12),
    "a large rise": (1, 20, fmpq(1, 2), 12),
}


@pytest.mark.parametrize("case", DIRICHLET)
def test_a_mean_of_log_gammas_holds_at_a_few_bits(monkeypatch, case):
    monkeypatch.setattr(dirichlet, "_TAYLOR_FROM", 3)
    alpha, n, p, bits = DIRICHLET[case]

    def term(k):
        rising = arb(alpha + k).lgamma() - arb(alpha).lgamma()
        return comb(n, k) * p**k * (1 - p) ** (n - k) * rising

    ball = finely(dirichlet._mean_log_rising, fmpq(alpha), n, p, bits)
    assert holds(ball, finely(lambda: sum(map(term, range(n + 1)))))


@given(size=st.integers(1, 4), loss=losses, data=st.data())
def test_a_dirichlet_rule_splits_by_symbol(size, loss, data):
    truth = IID(data.draw(rows(size)))
    rule = Dirichlet([p + F(1, 3) for p in data.draw(rows(size))], size)
    mu, nu, alphabet = d.semimeasure(truth), d.semimeasure(rule), truth.alphabet

    def cost(x):
        return d.distance(loss, truth.probabilities, d.conditional(nu, alphabet, x), exact)

    curve, steps = loss_curve(truth, rule, 4, loss=loss), d.expectations(mu, alphabet, 4, cost)
    for ours, theirs in (curve.total, sum(steps)), (curve.step(3), steps[2]):
        assert float(ours) == float(theirs)
        assert ours == theirs


@pytest.mark.parametrize("loss", LOSSES)
def test_a_dirichlet_rule_agrees_with_the_general_engine_where_counts_are_dropped(loss):
    truth, rule = IID(["0.98", "0.01", "0.01"]), Dirichlet(["1/2", 3, "1/7"], 3)
    check_against_the_walk(truth, rule, 35, loss, [(0, 35), (30, 31)])


@pytest.mark.parametrize("precision", [128, 300])
@pytest.mark.parametrize("alpha", [F(1, 2), F(1, 10**9), F(10**6, 7)])
def test_taylors_series_agrees_with_the_binomial_sum(monkeypatch, alpha, precision):
    for n, p in (16 * precision, 1), (48 * precision, F(1, 3)), (10**6, F(1, 100)):
        mean = partial(dirichlet._mean_log_rising, exact.to_fmpq(alpha), n, exact.to_fmpq(p))
        series = at_precision(precision, mean, precision)
        with monkeypatch.context() as patch:
            patch.setattr(dirichlet, "_TAYLOR_FROM", 10**9)
            assert series.contains(at_precision(precision + 50, mean, precision + 50))
        assert series.rad() < 2.0 ** (48 - precision)


def test_the_redundancy_of_kt_nears_its_limit():
    # Clarke and Barron: (m − 1)/2 ln(n/2πe) + ln(π^(m/2)/Γ(m/2)) + O(1/n), which is ln(n/e) here.
    nats = expected_redundancy(IID(["1/2", "1/3", "1/6"]), KT(3), 10**5).nats
    assert 0 < nats - (exact.log(10**5) - 1) < F(1, 10**5)
    assert expected_redundancy(Bernoulli(0), Laplace(2), 10**6).nats.to_decimal(50) == exact.log(
        10**6 + 1
    ).to_decimal(50)


def test_the_order_of_the_symbols_changes_no_loss():
    left, right = (expected_redundancy(Bernoulli(p), KT(2), 10**4) for p in ("1/3", "2/3"))
    assert left == right


def test_a_large_alphabet_needs_no_states():
    uniform = IID([F(1, 2000)] * 2000)
    value = expected_loss(uniform, KT(2000), 2)
    assert value.as_fraction() == F(1999, 2000) / 1001**2
    assert float(expected_loss(uniform, KT(2000), 2, loss="absolute")) == 1999 / 1001000
