import pytest

from exactmdl import definitions as d
from exactmdl import exact
from exactmdl.exact import ball_of
from exactmdl.models import Bernoulli
from exactmdl.prediction import LOSSES, ModelClass
from exactmdl.prediction.engine import coin_grid
from exactmdl.prediction.engine.reading import read_problem
from tests.prediction.engine.coins import FAIR
from tests.prediction.engine.general_engine import check_against_the_walk
from tests.truth import finely, holds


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


@pytest.mark.parametrize(
    ("theta", "rule"), [("1/2", "hybrid"), ("1/30", "bayes"), ("0.9999", "dynamic")]
)
def test_the_grid_holds_where_it_leaves_counts_out(theta, rule):
    models = ModelClass(map(Bernoulli, ["1/3", "2/3", "0.01", 1]), tie="alternate")
    spans = [(0, 300), (0, 211)]
    check_against_the_walk(Bernoulli(theta), models.predictor(rule), 300, "absolute", spans)
