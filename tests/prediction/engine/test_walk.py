from fractions import Fraction
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions as d
from exactmdl.exact.precision import at_precision
from exactmdl.models import Bernoulli, Predictor
from exactmdl.prediction import LOSSES, expected_loss, loss_curve
from exactmdl.prediction.engine.passes import BallWalk, ExactWalk
from exactmdl.prediction.engine.reading import read_problem
from exactmdl.prediction.engine.walk import UNUSED_BITS
from exactmdl.prediction.losses import FormulaLoss
from exactmdl.verify.strategies import problems, rules
from tests.prediction.engine.coins import COINS, FAIR
from tests.prediction.literal_sums import literal_steps
from tests.truth import finely, holds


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


def short_horizon(truth):
    return 5 if len(truth.alphabet) == 2 else 3


@given(problem=problems(), rule=rules(), loss=st.sampled_from(list(LOSSES)))
def test_every_step_is_the_sum_over_all_strings(problem, rule, loss):
    models, truth = problem
    curve = loss_curve(truth, models.predictor(rule), short_horizon(truth), loss=loss)
    steps = literal_steps(truth, len(curve), loss, partial(d.predict, d.Class.of(models), rule))
    for t, step in enumerate(curve, start=1):
        for ours, theirs in (step, steps[t - 1]), (curve.cumulative(t), sum(steps[:t])):
            assert float(ours) == float(theirs)
            if loss in ("square", "absolute"):
                assert ours.as_fraction() == theirs


@given(problem=problems(finite=True), rule=rules())
def test_balls_enclose_the_exact_steps_however_much_is_dropped(problem, rule):
    models, truth = problem
    horizon = 2 * short_horizon(truth)
    stated = read_problem(truth, models.predictor(rule), horizon, LOSSES["square"])

    def coarse(depth):  # At this depth, even likely states are dropped.
        balls, exact = BallWalk(stated, 0, horizon, 200, depth), ExactWalk(stated, 0, horizon)
        pairs = ((balls.between(t, t + 1), exact.between(t, t + 1)) for t in range(horizon))
        return all(abs(ball.mid().fmpq() - q) <= ball.rad().fmpq() for ball, q in pairs)

    assert at_precision(200, coarse, 60)


class Doubling(Predictor):
    """Its rows are unbounded, and largest where they are least likely."""

    alphabet, start = (0, 1), 0

    def row(self, state):
        return (0, 1000**state)

    def step(self, state, symbol):
        return state + symbol


def test_nothing_is_dropped_without_a_bound():
    value = expected_loss(Bernoulli("1/100"), Doubling(), 40, loss="absolute")
    exact = sum(Fraction(98, 100) + Fraction(1099, 100) ** t for t in range(40))
    assert float(value) == float(exact)
