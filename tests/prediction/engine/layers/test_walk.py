"""The walk in arrays encloses what the exact pass gives, for every rule, loss and tie rule."""

from fractions import Fraction as F
from itertools import product

import pytest

from exactmdl.exact import TooLarge, limits
from exactmdl.models import IID, KT, Bernoulli, Dirichlet, FunctionModel, Laplace, Markov
from exactmdl.prediction import (
    LOSSES,
    RULES,
    Loss,
    ModelClass,
    expected_loss,
    large_errors,
    normalizer_sum,
    regret,
    switch_probability,
)
from exactmdl.prediction.decisions import _ActionLoss
from exactmdl.prediction.engine.layers import walk as layers
from exactmdl.prediction.engine.layers.automaton import automaton_of
from exactmdl.prediction.engine.reading import read_problem
from exactmdl.prediction.engine.walk import UNUSED_BITS
from exactmdl.prediction.losses import FormulaLoss
from tests.prediction.engine.layers.random_problems import assert_encloses, random_problem
from tests.truth import finely, holds


@pytest.mark.parametrize("precision", [128, 200], ids=["doubles", "arb"])
@pytest.mark.parametrize("rule", RULES)
def test_arrays_enclose_the_exact_steps(rule, precision):
    for seed in range(24):
        truth, models, horizon, rng = random_problem(f"{rule} {precision} {seed}")
        losses = list(LOSSES.values())
        if not isinstance(truth, Dirichlet):
            table = [[F(rng.randrange(3), 2) for _ in range(3)] for _ in truth.alphabet]
            losses.append(_ActionLoss(table, truth, regret=True))
        problem = read_problem(truth, models.predictor(rule), horizon, rng.choice(losses))
        assert_encloses(problem, 0, horizon, precision)


@pytest.mark.parametrize("rule", RULES)
def test_a_walk_may_start_from_the_counts(rule):
    for seed in range(8):
        truth, models, _, rng = random_problem(f"{rule} {seed}", orders=[0])
        problem = read_problem(truth, models.predictor(rule), 8, LOSSES["square"])
        assert_encloses(problem, rng.randint(1, 5), 8, rng.choice([128, 200]))


@pytest.mark.parametrize("origin", [0, 20], ids=["from the start", "from the counts"])
def test_arrays_hold_the_loss_of_the_nodes_that_they_drop(origin):
    loss = FormulaLoss(lambda field, p, q: sum(q) * 1000, 1000)  # Each step loses the bound.
    coins = ModelClass(map(Bernoulli, ["1/3", "3/4"]))
    problem = read_problem(Bernoulli("1/2"), coins.predictor("bayes"), 30, loss)
    end = origin + 1 if origin else 30
    depth = UNUSED_BITS - (8 if origin else 18)
    walk = finely(layers.ArrayWalk, problem, automaton_of(problem), origin, end, 400, depth)
    assert holds(finely(walk.between, origin, end), 1000 * (end - origin))


def wrapped(model):
    """The same model, which the arrays know nothing of."""
    return FunctionModel(model.row, model.alphabet, start=model.start, step=model.step)


EXTREMES = {
    "a far lighter truth": (["1/2", "1e-20"], ["1e-200", "1/2"]),
    "entries past the doubles": (["1/2", "1e-400"], ["1e-1000", "1/2"]),
    "coins that doubles cannot part": (["1/2", F(1, 2) + F(1, 10**40)], None),
    "a heavy coin that dies": (["1/2", "0"], ["1e-300", "1/2"]),
    "twins": (["1/2", "1/3", "1/3", "2/3"], None),
}


@pytest.mark.parametrize("rule", ["bayes", "static", "hybrid"])
@pytest.mark.parametrize("case", EXTREMES)
def test_extreme_classes_give_the_digits_of_the_general_walk(at_once, case, rule):
    biases, weights = EXTREMES[case]
    coins, truth = list(map(Bernoulli, biases)), Markov([["1/2", "1/2"], ["1/3", "2/3"]])
    for loss in "square", "kl":
        ours, theirs = (
            expected_loss(truth, ModelClass(members, weights).predictor(rule), 16, loss=loss)
            for members in (coins, map(wrapped, coins))
        )
        assert f"{ours:.18e}" == f"{theirs:.18e}"


def test_every_sum_over_a_class_is_the_same_in_arrays(at_once):
    members, truth = [Bernoulli("1/2"), Bernoulli("1/4"), Bernoulli("3/4")], Bernoulli("1/2")
    ours, theirs = ModelClass(members), ModelClass(map(wrapped, members))
    own = Loss(lambda p, q: (p[0] - q[0]) ** 4, bound=1)
    sums = [
        lambda models: large_errors(truth, models.predictor("bayes"), 12, "1/8"),
        lambda models: normalizer_sum(truth, models.predictor("dynamic"), 12, kind="log"),
        lambda models: normalizer_sum(truth, models.predictor("hybrid"), 12, kind="leak"),
        lambda models: regret(truth, models.predictor("bayes"), 12, [[0, "1/3"], [1, "1/3"]]),
        lambda models: expected_loss(truth, models.predictor("static"), 12, loss=own),
        lambda models: switch_probability(truth, models, 3, 12),
    ]
    assert [float(of(ours)) for of in sums] == [float(of(theirs)) for of in sums]


def test_a_lone_rule_under_a_chain_is_walked_in_arrays(at_once):
    truth = Markov([["9/10", "1/10"], ["1/3", "2/3"]])
    for model, loss in product([KT(2), Laplace(2)], ["kl", "hellinger"]):
        ours, theirs = (expected_loss(truth, m, 15, loss=loss) for m in (model, wrapped(model)))
        assert float(ours) == float(theirs)


def test_a_regret_of_zero_is_proved_without_finer_balls(monkeypatch):
    monkeypatch.setattr(layers, "IN_ARB", None)
    coins = ModelClass(map(Bernoulli, ["3/5", "2/3", "9/10"]))
    assert regret(Bernoulli("3/5"), coins.predictor("bayes"), 150, [[0, 1], [1, 0]]) == 0


def test_layers_too_large_for_the_memory_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "STATE_BYTES", limits.Limit("bytes", 10**7))
    truth = IID(["1/8"] * 8)
    with pytest.raises(TooLarge, match=r"bytes.* A horizon of \d+ fits"):
        expected_loss(truth, ModelClass([truth, KT(8)]).predictor("bayes"), 14)
