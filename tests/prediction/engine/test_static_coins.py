from fractions import Fraction as F
from math import comb

from hypothesis import given, settings

from exactmdl.models import Bernoulli
from exactmdl.prediction import LOSSES, ModelClass, example_15, expected_loss
from exactmdl.prediction.engine import static_coins
from exactmdl.prediction.engine.reading import read_problem
from tests.prediction.engine.coins import COINS
from tests.prediction.engine.general_engine import check_against_the_walk, coin_classes, inner
from tests.truth import holds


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


@settings(max_examples=settings().max_examples // 4)
@given(models=coin_classes(), theta=inner)
def test_the_staircases_hold_where_they_skip_far_coins(models, theta):
    check_against_the_walk(
        Bernoulli(theta), models.predictor("static"), 300, "square", [(0, 300), (0, 211)]
    )


def test_coins_closer_than_a_double_can_tell():
    gap = F(1, 10**45)
    models = ModelClass([Bernoulli(F(1, 3)), Bernoulli(F(1, 3) + gap)], ["1/2", "1/2"])
    value = expected_loss(Bernoulli("1/3"), models.predictor("static"), 200)
    # The closer coin wins where there are more ones than a third.
    wins = (
        F(comb(n, k) * 2 ** (n - k), 3**n) for n in range(200) for k in range(n // 3 + 1, n + 1)
    )
    assert float(value) == float(2 * gap**2 * sum(wins))


def test_a_rival_that_cannot_catch_up_costs_exactly_nothing():
    models = ModelClass([Bernoulli("1/2"), Bernoulli("0.500000001")], ["2/3", "1/3"])
    assert expected_loss(Bernoulli("1/2"), models.predictor("static"), 10**6) == 0


def test_example_15_at_a_long_horizon():
    models, truth = example_15(4)
    value = expected_loss(truth, models.predictor("static"), 4096)
    assert float(value) == 1.8919940150507095  # as the general engine gives it
