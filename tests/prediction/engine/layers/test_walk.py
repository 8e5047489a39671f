"""The walk in arrays encloses what the exact pass gives, for every rule, loss and tie rule."""

import random
from fractions import Fraction as F
from itertools import product

import pytest
from flint import arb

from exactmdl.exact import INFINITY, Real, TooLarge, ball_of, limits
from exactmdl.exact.precision import at_precision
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
from exactmdl.prediction.engine import ball_pass
from exactmdl.prediction.engine.layers import walk as layers
from exactmdl.prediction.engine.layers.automaton import automaton_of
from exactmdl.prediction.engine.layers.switches import SwitchWalk
from exactmdl.prediction.engine.passes import ExactWalk
from exactmdl.prediction.engine.reading import read_problem
from exactmdl.prediction.engine.walk import UNUSED_BITS
from exactmdl.prediction.losses import FormulaLoss
from exactmdl.prediction.stabilization import _chance
from tests.truth import finely, holds

TIES = ["weight", "index", "alternate", lambda ties, length: ties[length % len(ties)]]


def random_row(rng, size, leaks):
    """Small counts, so that zeros and ties are common."""
    counts = [rng.choice([0, 1, 1, 2, 2, 3, 4]) for _ in range(size)]
    counts[rng.randrange(size)] += not any(counts)
    whole = sum(counts) + (leaks and rng.random() < 0.2)
    return [F(count, whole) for count in counts]


def random_model(rng, size, *, leaks, orders):
    order = rng.choice(orders)
    if order is None:
        return Dirichlet([rng.choice(["1/2", 1, 3]) for _ in range(size)], size)
    mass = rng.choice([1, 1, 1, "1/2", 0]) if leaks else 1
    rows = [random_row(rng, size, leaks) for _ in range(size**order)]
    return Markov(rows, mass=mass) if order else IID(rows[0], mass=mass)


def random_problem(seed, orders=(None, 0, 0, 1, 1, 2)):
    rng = random.Random(seed)
    size = rng.choice([2, 2, 3])
    models = [random_model(rng, size, leaks=True, orders=orders) for _ in range(rng.randint(1, 4))]
    truth = random_model(rng, size, leaks=False, orders=orders)
    models += rng.choice([[], [truth], [truth, models[0]]])
    weights = [F(rng.choice([1, 1, 2, 3]), 20) for _ in models]
    return truth, ModelClass(models, weights, tie=rng.choice(TIES)), 7 if size == 2 else 4, rng


def assert_encloses(problem, origin, end, precision, depth=None):
    kind = layers.ArrayWalk if problem.switches_from is None else SwitchWalk

    def steps():
        walk = kind(problem, automaton_of(problem), origin, end, precision, depth)
        return [walk.between(t, t + 1) for t in range(origin, end)]

    exact = ExactWalk(problem, origin, end)
    for t, ball in enumerate(at_precision(precision, steps), start=origin):
        step = exact.between(t, t + 1)
        if step is INFINITY or ball is INFINITY:
            assert step is ball
            continue
        if isinstance(step, Real):
            step = 0 if step == 0 else at_precision(1000, ball_of, step)
        assert holds(ball, step) or Real(exact.between(t, t + 1)) == ball.mid().fmpq()
        assert depth or ball.rad() < arb(2) ** (50 - precision)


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


@pytest.mark.parametrize("precision", [128, 200], ids=["doubles", "arb"])
def test_arrays_enclose_the_chance_of_a_switch(precision):
    for seed in range(30):
        truth, models, horizon, rng = random_problem(seed)
        problem = read_problem(truth, models.predictor("static"), horizon, FormulaLoss(_chance, 1))
        assert_encloses(problem._replace(switches_from=rng.randrange(3)), 0, horizon, precision)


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


@pytest.fixture
def at_once(monkeypatch):
    monkeypatch.setattr(ball_pass.BallPass, "_is_outgrown", lambda self: True)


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


@pytest.mark.parametrize(
    ("rows", "states"),
    [
        ([["1/2", "1/4", "1/4"], ["1/2", "1/8", "3/8"], ["1/2", "1/4", "1/4"]], 500),
        ([["1/3", "2/3", 0], ["1/5", "2/5", "2/5"], ["1/7", "2/7", "4/7"]], 62),
    ],
    ids=["a symbol that tells nothing", "a member that dies"],
)
def test_masses_in_one_proportion_merge(monkeypatch, at_once, rows, states):
    monkeypatch.setattr(limits, "STATES", limits.Limit("live states", states))
    truth, bayes = IID(["1/3"] * 3), ModelClass(map(IID, rows)).predictor("bayes")
    assert 0 < expected_loss(truth, bayes, 30) < 60


def test_layers_too_large_for_the_memory_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "STATE_BYTES", limits.Limit("bytes", 10**7))
    truth = IID(["1/8"] * 8)
    with pytest.raises(TooLarge, match=r"bytes.* A horizon of \d+ fits"):
        expected_loss(truth, ModelClass([truth, KT(8)]).predictor("bayes"), 14)
