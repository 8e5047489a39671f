"""Whatever an engine leaves out is within its ball, even where that is much of the sum."""

from fractions import Fraction as F
from math import comb

import pytest
from flint import arb, fmpq

from exactmdl import definitions as d
from exactmdl import exact
from exactmdl.exact import ball_of
from exactmdl.models import Bernoulli
from exactmdl.prediction import LOSSES, ModelClass
from exactmdl.prediction.engine import coin_grid, counts, dirichlet, static_coins
from exactmdl.prediction.engine.log_ratios import telescoped
from exactmdl.prediction.engine.passes import BallWalk
from exactmdl.prediction.engine.reading import read_problem
from exactmdl.prediction.engine.walk import UNUSED_BITS
from exactmdl.prediction.losses import FormulaLoss
from tests.truth import ends, finely, holds

FAIR = Bernoulli("1/2")
COINS = ModelClass(map(Bernoulli, ["1/3", "3/4"]))


def test_the_rest_of_a_binomial_bounds_the_counts_that_are_left_out():
    n, p = 400, fmpq(1, 3)
    masses, rest = finely(counts.binomial, n, p, arb(0.01))
    left_out = (comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1) if k not in masses)
    assert sum(left_out) <= ends(rest)[1]


def test_the_rest_of_a_multinomial_bounds_the_counts_that_are_left_out():
    row = [fmpq(1, 2), fmpq(1, 3), fmpq(1, 6)]
    masses, rest = finely(counts.multinomial, 20, row, arb(2) ** -12)
    assert 1 - sum(counts.exact_mass(kept, row) for kept in masses) <= ends(rest)[1]


def test_a_binomial_mean_holds_the_counts_that_are_left_out():
    large = arb(10**6)
    assert holds(finely(counts.binomial_mean, 40, fmpq(1, 3), lambda k: large, large, 12), 10**6)


@pytest.mark.parametrize("origin", [0, 20], ids=["from the start", "from the counts"])
def test_a_walk_holds_the_loss_of_the_states_that_it_drops(origin):
    # Each step loses the bound, whatever is predicted.
    loss = FormulaLoss(lambda field, p, q: 1000, 1000)
    problem, end = (
        read_problem(FAIR, COINS.predictor("bayes"), 30, loss),
        origin + 1 if origin else 30,
    )
    walk = finely(BallWalk, problem, origin, end, 400, UNUSED_BITS - 8)
    assert holds(finely(walk.between, origin, end), 1000 * (end - origin))


@pytest.mark.parametrize(
    ("coin", "weight"), [("1e-9", 1), ("0.49", "1e-1000")], ids=["a far coin", "a light coin"]
)
def test_a_telescoped_loss_holds_the_counts_that_are_left_out(coin, weight):
    n, member = 20, Bernoulli(coin)
    problem = read_problem(FAIR, ModelClass([member], [weight]).predictor("bayes"), n, LOSSES["kl"])
    step = d.distance("kl", FAIR.probabilities, member.probabilities, exact)
    assert holds(finely(telescoped, problem, 0, n, arb(2) ** -12), finely(ball_of, n * step))


@pytest.mark.parametrize(("coin", "loss"), [("1/3", "square"), ("1e-20", "kl")])
def test_the_grid_holds_the_counts_that_are_far_from_the_mean(monkeypatch, coin, loss):
    monkeypatch.setattr(coin_grid, "_depth", lambda problem, size: 2)
    member = Bernoulli(coin)
    problem = read_problem(FAIR, ModelClass([member]).predictor("bayes"), 200, LOSSES[loss])
    step = d.distance(loss, FAIR.probabilities, member.probabilities, exact)
    truth = finely(ball_of, exact.Real(step))
    assert all(
        holds(ball, truth) for ball in finely(finely(coin_grid.CoinGrid, problem, 200).steps, 199)
    )


def test_a_staircase_holds_the_chances_that_are_all_but_sure(monkeypatch):
    monkeypatch.setattr(static_coins, "_UNUSED_BITS", 126)
    truth, n = Bernoulli("1/3"), 100
    problem = read_problem(truth, COINS.predictor("static"), n, LOSSES["square"])
    ball = static_coins.StaticCoinSeries(problem, n).head(0, n, 128)
    # The other coin is selected where it is the likelier, and then loses 2 (3/4 − 1/3)².
    chances = (
        F(comb(t, k) * 2 ** (t - k), 3**t)
        for t in range(n)
        for k in range(t + 1)
        if F(3**k, 4**t) > F(2 ** (t - k), 3**t)
    )
    assert holds(ball, sum(chances) * 2 * F(5, 12) ** 2)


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
