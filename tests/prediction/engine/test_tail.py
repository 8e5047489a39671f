from fractions import Fraction as F
from itertools import islice
from math import comb, inf
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions as d
from exactmdl import exact
from exactmdl.exact import InvalidInput, TooLarge, ball_of, log, to_fraction
from exactmdl.exact.precision import at_precision
from exactmdl.models import IID, KT, Bernoulli, Markov
from exactmdl.prediction import (
    LOSSES,
    RULES,
    ModelClass,
    example_8,
    example_15,
    example_17,
    expected_loss,
    expected_redundancy,
    loss_curve,
    normalizer_sum,
)
from exactmdl.prediction.engine.reading import read_problem
from exactmdl.prediction.engine.tail import tail_of
from exactmdl.verify.strategies import problems, rules
from tests.prediction.engine.rivals import COINS, THIRD
from tests.truth import ends, finely, rational


@given(problem=problems(2, finite=True), rule=rules(), loss=st.sampled_from(list(LOSSES)))
def test_the_tail_bounds_every_later_step(problem, rule, loss):
    models, truth = problem
    with patch("exactmdl.prediction.engine.tail._LEAST_PERIOD", 1):  # So that six steps show it.
        tail = at_precision(
            128, tail_of, read_problem(truth, models.predictor(rule), 6, LOSSES[loss]), inf
        )
    if tail and not (loss == "kl" and tail.vanishes() and tail.whole is None):
        parts = d.Class.of(models), d.semimeasure(truth), rule
        totals = [d.expected_loss(*parts, n, loss, exact) for n in range(6)]
        for n, so_far in enumerate(totals):
            bound = to_fraction(at_precision(128, tail.after, n).upper().fmpq())
            assert abs((totals[-1] if tail.whole is None else tail.whole) - so_far) <= bound


@pytest.mark.parametrize("rule", RULES)
def test_the_tail_is_tight_enough_to_fail_if_it_were_wrong(rule):
    problem = read_problem(THIRD, COINS.predictor(rule), 64, LOSSES["absolute"])
    bound = float(at_precision(128, tail_of, problem, inf).after(60))
    curve = loss_curve(THIRD, COINS.predictor(rule), 64, loss="absolute")
    assert bound / 1000 < curve.total - curve.cumulative(60) < bound


def static_loss(truth, rival, odds, loss, steps):
    """The loss of static MDL on two coins. It errs where the rival, with its odds, is likelier."""
    (p0, p1), (q0, q1) = rows = [list(map(rational, c.probabilities)) for c in (truth, rival)]
    chance = sum(
        comb(n, k) * p0 ** (n - k) * p1**k
        for n in range(steps)
        for k in range(n + 1)
        if odds * q0 ** (n - k) * q1**k > p0 ** (n - k) * p1**k
    )
    each = d.distance(loss, *([*map(to_fraction, row)] for row in rows), exact)
    return finely(ball_of, exact.Real(each * to_fraction(chance)))


RIVALS = {
    "heavy": ("0.1", "0.9", 10**20, "absolute"),
    "close": ("0.45", "0.55", 2, "absolute"),
    "opposite": ("1e-6", "0.999999", 2, "absolute"),
    "steep": ("0.001", 1 - F(1, 10**30), 2, "kl"),
}


@pytest.mark.parametrize("case", RIVALS)
def test_the_tail_bounds_the_loss_to_a_hard_rival(case):
    *biases, odds, loss = RIVALS[case]
    truth, rival = coins = list(map(Bernoulli, biases))
    models = ModelClass(coins, [F(1, 1 + odds), F(odds, 1 + odds)])
    tail = finely(tail_of, read_problem(truth, models.predictor("static"), inf, LOSSES[loss]), inf)
    assert ends(static_loss(truth, rival, odds, loss, 80))[1] <= ends(finely(tail.after, 0))[1]


def test_the_tail_counts_every_step_of_a_period(monkeypatch):
    monkeypatch.setattr("exactmdl.prediction.engine.tail._LEAST_PERIOD", 1000)
    coins = list(map(Bernoulli, ["0.45", "0.55"]))
    chains = [Markov([coin.probabilities] * 2, coin.probabilities) for coin in coins]
    predictor = ModelClass(chains, ["1/3", "2/3"]).predictor("static")
    tail = finely(tail_of, read_problem(chains[0], predictor, inf, LOSSES["absolute"]), inf)
    assert ends(static_loss(*coins, 2, "absolute", 80))[1] <= ends(finely(tail.after, 0))[1]


@pytest.mark.parametrize("rule", RULES)
def test_an_infinite_horizon_is_the_limit(rule):
    models = ModelClass(map(Bernoulli, ["0.05", "0.9", 1]))
    whole = expected_loss(Bernoulli("0.05"), models.predictor(rule), inf)
    # The long way, with a loss of one's own, which never ends early
    square = lambda p, q: d.distance("square", p, q)  # noqa: E731
    long = expected_loss(Bernoulli("0.05"), models.predictor(rule), 70, loss=square)
    assert float(whole) == float(long)
    assert whole > long


def test_an_infinite_horizon_is_the_limit_for_markov_chains():
    rare = F(1, 10**4)
    stays, flips = [[1 - rare, rare], [rare, 1 - rare]], [[rare, 1 - rare], [1 - rare, rare]]
    truth, bayes = Markov(stays), ModelClass([Markov(stays), Markov(flips)]).predictor("bayes")
    assert float(expected_loss(truth, bayes, inf)) == float(expected_loss(truth, bayes, 40))


def test_the_kl_loss_of_bayes_and_dynamic_mdl_has_a_closed_form():
    chains = [Markov([["4/5", "1/5"], ["1/4", "3/4"]]), THIRD, Bernoulli(0)]
    models = ModelClass(chains, ["1/8", "1/2", "1/4"])
    assert expected_redundancy(chains[0], models.predictor("bayes"), inf).nats == log(7)
    assert expected_loss(chains[0], models.predictor("dynamic"), inf, loss="kl") == log(4)


def test_a_sum_that_ends_is_exact():
    models, truth = example_8(8)
    predictor = models.predictor("dynamic-normalized")
    assert expected_loss(truth, predictor, inf).as_fraction() == F(7, 2)
    assert expected_loss(truth, predictor, inf, loss="kl") == 7 * log(2)
    assert normalizer_sum(truth, models.predictor("dynamic"), inf).as_fraction() == 7
    models, truth = example_17()
    assert expected_loss(truth, models.predictor("bayes"), inf).as_fraction() == F(1, 18)


def test_an_endless_curve_has_steps_and_no_length():
    curve = loss_curve(THIRD, COINS.predictor("static"), inf)
    assert [step.as_fraction() for step in islice(curve, 2)] == [F(25, 72), F(25, 216)]
    with pytest.raises(TypeError, match="no length"):
        len(curve)
    with pytest.raises(TooLarge, match="Rounded values still work"):
        curve.total.as_fraction()


@pytest.mark.parametrize(
    ("truth", "predictor"),
    [
        (THIRD, KT(2)),
        (Bernoulli("1/2"), COINS.predictor("bayes")),
        (example_17().truth, example_17().models.predictor("hybrid")),
        (
            THIRD,
            ModelClass(
                [THIRD, IID(["2/3", "1/3"], mass="1/2")], [F(1, 3), F(2, 3)], tie="alternate"
            ).predictor("hybrid"),
        ),
    ],
)
def test_a_sum_that_may_diverge_is_refused(truth, predictor):
    with pytest.raises(InvalidInput, match="finite horizon"):
        expected_loss(truth, predictor, inf)
    with pytest.raises(InvalidInput, match="finite horizon"):
        loss_curve(truth, predictor, inf)


def test_a_sum_that_converges_too_slowly_is_refused():
    models, truth = example_15(20)
    for rule in "static", "bayes", "hybrid":
        with pytest.raises(TooLarge):
            expected_loss(truth, models.predictor(rule), inf)


def test_an_infinite_sum_that_converges_slowly_is_refused():
    chains = [Markov([["4/5", "1/5"], ["1/4", "3/4"]]), Markov([["3/4", "1/4"], ["1/3", "2/3"]])]
    dice = [IID(["1/2", "1/3", "1/6"]), IID(["1/3"] * 3), IID(["1/5", "1/7", "23/35"])]
    for models in chains, dice, example_15(4).models.models:
        with pytest.raises(TooLarge, match="states to visit"):
            expected_loss(models[0], ModelClass(models).predictor("bayes"), inf)


@pytest.mark.parametrize(
    ("weights", "loss"), [(["1/2", "1/2"], 0), (["1/9", "8/9"], F(2)), (["1/8", "7/8"], F(3, 2))]
)
def test_a_rival_that_falls_behind_for_good_leaves_an_exact_loss(weights, loss):
    models = ModelClass([Bernoulli(0), Bernoulli("1/2")], weights)
    assert expected_loss(Bernoulli(0), models.predictor("static"), inf) == loss
