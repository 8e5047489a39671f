"""Losses, bounds and switches in a countable class, against sums over all strings."""

import math
import pickle
from fractions import Fraction as F

import mpmath
import pytest

from exactmdl import definitions as d
from exactmdl.exact import InvalidInput, TooLarge, Undecided, ball_of, log
from exactmdl.exact.precision import at_precision
from exactmdl.models import KT, Bernoulli, FunctionModel
from exactmdl.prediction import (
    LOSSES,
    CountableClass,
    Loss,
    LossTable,
    ModelClass,
    RationalBernoulli,
    expected_loss,
    large_errors,
    loss_bounds,
    loss_curve,
    regret,
)
from exactmdl.prediction.engine import truncation
from tests.prediction.countable_coins import COINS, SLOW, STICKY, TRUTH, coin, halving_tail, strings
from tests.truth import finely, holds


def mpf(q):
    return mpmath.mpf(q.numerator) / q.denominator


def literal_bayes(truth, horizon, cost):
    """The first 300 members leave out 2^−300, far below the digits that are compared."""
    members = [(mpf(model.theta), mpf(weight)) for model, weight in map(coin, range(300))]
    xi = {
        (n, k): mpmath.fsum(w * theta**k * (1 - theta) ** (n - k) for theta, w in members)
        for n in range(horizon + 1)
        for k in range(n + 1)
    }
    total = 0
    for x in strings(horizon):
        q = [xi[len(x) + 1, sum(x) + a] / xi[len(x), sum(x)] for a in (0, 1)]
        total += mpf(truth.probability(x)) * cost(list(map(mpf, truth.predict(x).values())), q)
    return total


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("truth", [TRUTH, STICKY], ids=["a member", "no member"])
def test_the_bayes_mixture_has_the_loss_of_its_infinite_sum(truth, loss):
    value = expected_loss(truth, COINS.predictor("bayes"), 5, loss=loss)
    with mpmath.workdps(80):
        theirs = literal_bayes(truth, 5, lambda p, q: d.distance(loss, p, q, mpmath))
        assert float(value) == float(theirs)
        assert f"{value:.35g}" == mpmath.nstr(theirs, 35)


def test_the_first_step_has_a_closed_form():
    curve = loss_curve(TRUTH, COINS.predictor("bayes"), 100)
    expected = 2 * (2 - 2 * log(2) - F(2, 3)) ** 2  # ξ(1) = 2 − 2 ln 2
    assert f"{pickle.loads(pickle.dumps(curve.step(1))):.30f}" == f"{expected:.30f}"
    with pytest.raises(TooLarge, match="no exact value"):
        curve.step(1).as_fraction()


def test_losses_that_jump_are_summed_too():
    bayes, table = COINS.predictor("bayes"), [[0, "2/3"], ["1/3", 0]]
    with mpmath.workdps(80):
        errors = literal_bayes(STICKY, 5, lambda p, q: abs(p[1] - q[1]) > mpf(F(1, 7)))

        def excess(p, q):
            costs = [p[1] / 3, 2 * p[0] / 3]
            return costs[q[1] > 2 * q[0]] - min(costs)

        theirs = float(literal_bayes(STICKY, 5, excess))
    assert float(large_errors(STICKY, bayes, 5, "1/7")) == float(errors)
    assert float(regret(STICKY, bayes, 5, table)) == theirs
    assert float(regret(STICKY, bayes, 5, LossTable(lambda history: table))) == theirs


@pytest.mark.parametrize("loss", LOSSES)
def test_a_ball_holds_the_members_that_are_left_out(loss):
    """The members after the first are alike, so the class predicts as a finite one does."""
    first, rest = Bernoulli("1/2"), Bernoulli("1/100")
    models = CountableClass(
        lambda i: (rest if i else first, F(1, 2 ** (i + 1))), halving_tail, budget=1
    )
    ours = expected_loss(first, models.predictor("bayes"), 8, loss=loss)
    theirs = expected_loss(first, ModelClass([first, rest]).predictor("bayes"), 8, loss=loss)
    assert holds(at_precision(128, ball_of, ours), finely(ball_of, theirs))


def test_a_blurred_loss_holds_the_members_that_are_left_out():
    first, rest = Bernoulli("1/2"), Bernoulli(1)
    later = F(1, 10**4)
    models = CountableClass(
        lambda i: (rest, later / 2**i) if i else (first, F(1, 2)),
        lambda k: 2 * later / 2**k,
        budget=1,
    )
    # The later members alone tip the first prediction over the edge.
    errors = large_errors(first, models.predictor("bayes"), 1, "1e-5")
    assert holds(at_precision(128, ball_of, errors), 1)


def test_a_long_horizon_is_reached():
    for rule in "bayes", "static", "hybrid":
        first_200 = ModelClass(*zip(*map(coin, range(200)), strict=True))
        ours, theirs = (expected_loss(TRUTH, m.predictor(rule), 150) for m in (COINS, first_200))
        assert float(ours) == float(theirs)


def test_members_of_any_kind_bound_the_later_ones():
    def member(i):
        model, weight = coin(i)
        return FunctionModel(model.row, 2, start=model.start, step=model.step), weight

    ours, theirs = (CountableClass(m, halving_tail).predictor("bayes") for m in (member, coin))
    assert float(expected_loss(STICKY, ours, 3)) == float(expected_loss(STICKY, theirs, 3))


@pytest.mark.parametrize("models", [SLOW, RationalBernoulli()], ids=["1/k", "all rationals"])
def test_a_slow_tail_is_refused_by_name(models):
    with pytest.raises(Undecided, match="tail of the class falls too slowly"):
        float(expected_loss(TRUTH, models.predictor("bayes"), 3))


def test_a_slow_tail_still_settles_a_coarse_question():
    paper, ours = loss_bounds(SLOW, TRUTH, 3, rule="bayes", loss="kl")
    assert (paper.holds, ours.formula) == (True, "ln(1/w)")


def test_what_cannot_be_bounded_is_refused():
    bayes = COINS.predictor("bayes")
    with pytest.raises(InvalidInput, match="finite horizon"):
        expected_loss(TRUTH, bayes, math.inf)
    with pytest.raises(InvalidInput, match="function of your own"):
        expected_loss(TRUTH, bayes, 3, loss=Loss(lambda p, q: q[0], bound=1))
    blind = CountableClass(lambda i: (Bernoulli(0), F(1, 2 ** (i + 1))), halving_tail, budget=20)
    with pytest.raises(InvalidInput, match="finds possible"):
        expected_loss(TRUTH, blind.predictor("bayes"), 3)
    with pytest.raises(InvalidInput, match="first 20 models"):
        loss_bounds(blind, TRUTH, 3, rule="static")


def test_a_tie_between_actions_is_not_guessed():
    fair = CountableClass(lambda i: (KT(2), F(1, 2 ** (i + 1))), halving_tail)
    with pytest.raises(Undecided, match="loss jumps"):
        float(regret(TRUTH, fair.predictor("bayes"), 1, [[0, 1], [1, 0]]))


@pytest.mark.parametrize("changes", ["the truth", "a member"])
def test_a_loss_keeps_the_value_that_it_had_at_the_call(changes):
    bias = [F(1, 3)]
    own = FunctionModel(lambda state: (1 - bias[0], bias[0]), 2, start=0, step=lambda s, a: 0)

    def loss(model):
        truth, first = (model, TRUTH) if changes == "the truth" else (TRUTH, model)
        models = CountableClass(lambda i: coin(i) if i else (first, F(1, 2)), halving_tail)
        return expected_loss(truth, models.predictor("bayes"), 3)

    value = loss(own)
    bias[0] += F(1, 10**30)
    assert f"{value:.45f}" == f"{loss(Bernoulli('1/3')):.45f}"


def test_a_truth_late_in_the_class_is_found(monkeypatch):
    monkeypatch.setattr(truncation, "_FIRST_MEMBERS", 4)
    models = CountableClass(
        lambda i: (TRUTH if i >= 9 else Bernoulli(0), F(1, 2 ** (i + 1))), halving_tail
    )
    finite = ModelClass([Bernoulli(0), TRUTH], ["511/512", "1/512"])
    ours, theirs = (expected_loss(TRUTH, m.predictor("bayes"), 2) for m in (models, finite))
    assert float(ours) == float(theirs)


def test_a_bound_that_is_attained_is_undecided():
    models = CountableClass(lambda i: (Bernoulli(min(i, 1)), F(1, 2 ** (i + 1))), halving_tail)
    paper, _ = loss_bounds(models, Bernoulli(0), 1, rule="bayes", loss="kl")
    with pytest.raises(Undecided, match="exact tie"):
        _ = paper.holds
