from fractions import Fraction
from fractions import Fraction as F
from functools import partial
from itertools import product
from math import comb, inf

import mpmath
import pytest
from hypothesis import given

from exactmdl import definitions as d
from exactmdl import exact
from exactmdl.exact import limits, log
from exactmdl.exact.precision import at_precision
from exactmdl.models import IID, Bernoulli, Markov
from exactmdl.prediction import (
    LOSSES,
    RULES,
    ModelClass,
    example_static_kl,
    expected_loss,
    loss_curve,
)
from exactmdl.prediction.engine.passes import BallWalk
from exactmdl.prediction.engine.reading import read_problem
from exactmdl.prediction.engine.series import LossSeries
from exactmdl.verify.strategies import problems, rules
from tests.prediction.engine.general_engine import iid_classes
from tests.prediction.engine.rivals import COINS, EVEN, THIRD
from tests.truth import finely, holds


@pytest.mark.parametrize("rule", ["static", "bayes"])
def test_a_late_step_has_all_its_digits(rule):
    models = ModelClass(map(Bernoulli, ["1/3", "2/3"]))
    n, chance = 2999, partial(F, denominator=3**2999)
    shares = (
        k > n - k if rule == "static" else 1 / (1 + F(2) ** (n - 2 * k)) for k in range(n + 1)
    )
    with mpmath.workdps(50):
        terms = (chance(comb(n, k) << n - k) * share**2 * 2 / 9 for k, share in enumerate(shares))
        theirs = mpmath.fsum(mpmath.mpf(q.numerator) / q.denominator for q in terms)
    assert float(loss_curve(Bernoulli("1/3"), models.predictor(rule), 3000).step(3000)) == float(
        theirs
    )


@pytest.mark.parametrize("rule", ["static", "bayes"])
def test_a_tiny_step_is_the_same_alone_and_among_all(rule):
    predictor = ModelClass(map(Bernoulli, ["0.1", "0.9"])).predictor(rule)
    together, alone = (loss_curve(Bernoulli("0.1"), predictor, 200) for _ in range(2))
    assert 0 < [*map(float, together)][-1] == float(alone.step(200)) < 1e-40


@given(problem=iid_classes(), rule=rules())
def test_a_late_step_is_exact(problem, rule):
    models, truth = problem
    late = loss_curve(truth, models.predictor(rule), 11).step(11).as_fraction()
    totals = [expected_loss(truth, models.predictor(rule), n).as_fraction() for n in (10, 11)]
    assert late == totals[1] - totals[0]


@pytest.mark.parametrize(("rule", "loss"), [("static", "square"), ("bayes", "kl")])
def test_symbols_that_are_alike_merge_where_their_counts_are_too_many(rule, loss):
    def curve(copies):
        half = [F(1, 2 * copies)] * copies
        rival = [p / 2 for p in half] + [3 * p / 2 for p in half]
        models = ModelClass([IID(half + half), IID(rival)])
        return loss_curve(models.models[0], models.predictor(rule), 40, loss=loss)

    share = 10 if loss == "square" else 1
    assert float(curve(10).total * share) == float(curve(1).total)
    assert float(curve(10).step(40) * share) == float(curve(1).step(40))


def test_a_tiny_step_has_all_its_digits():
    models = ModelClass([Bernoulli("0.01"), Bernoulli("0.99")], ["1/2", "1/2"])
    wrong = sum(comb(99, k) * 99 ** (99 - k) for k in range(50, 100)) * Fraction(1, 100**99)
    step = loss_curve(Bernoulli("0.01"), models.predictor("static"), 100).step(100)
    assert float(step) == float(wrong * 2 * Fraction(98, 100) ** 2) < 1e-70


@pytest.mark.parametrize("loss", LOSSES)
def test_a_loss_of_zero_needs_no_exact_pass(monkeypatch, loss):
    monkeypatch.setattr(limits, "EXACT_VISITS", limits.Limit("visits", 0))
    chain = Markov([["4/5", "1/5"], ["1/3", "2/3"]])
    twins = ModelClass([chain, chain], ["1/3", "1/7"])
    for predictor in chain, twins.predictor("bayes"), twins.predictor("hybrid"):
        assert expected_loss(chain, predictor, 50, loss=loss).as_fraction() == 0


def test_a_loss_too_small_for_the_first_balls_is_not_zero():
    gap = Fraction(1, 10**60)
    near = ModelClass([Bernoulli(Fraction(1, 3) + gap)], [1])
    assert expected_loss(Bernoulli("1/3"), near.predictor("bayes"), 5).as_fraction() == 10 * gap**2
    rare = ModelClass([Bernoulli("1/2"), Bernoulli(0)], ["1/2", Fraction(1, 2**100)])
    late = expected_loss(Bernoulli("1/2"), rare.predictor("static"), 101)
    assert late.as_fraction() == Fraction(1, 2**101)


@pytest.mark.parametrize(
    ("loss", "first"),
    [("square", 0), ("kl", 0), ("square", 79)],
    ids=["after the head", "short of the whole", "a late step"],
)
def test_a_sum_that_ends_early_holds_its_later_steps(monkeypatch, loss, first):
    monkeypatch.setattr("exactmdl.prediction.engine.series._FINEST_PRECISION", 0)
    monkeypatch.setattr(LossSeries, "end", lambda self, precision: 10)
    truth, n = Bernoulli("0.1"), 80
    problem = read_problem(
        truth, ModelClass([truth, Bernoulli("0.9")]).predictor("bayes"), n, LOSSES[loss]
    )
    walk = at_precision(800, BallWalk, problem._replace(ceiling=None), 0, n, 800, 800)
    ball = finely(LossSeries(problem, n).enclose, first, n, 40 if first else 400)
    assert holds(ball, at_precision(800, walk.between, first, n))


def test_an_infinite_step_makes_an_infinite_sum():
    models, truth = example_static_kl()
    curve = loss_curve(truth, models.predictor("static"), inf, loss="kl")
    assert curve.total.is_infinite
    assert curve.step(1) == 0


@pytest.mark.parametrize(
    "models",
    [
        EVEN,
        ModelClass([IID(["0.1", "0.2", "0.7"]), IID(["0.7", "0.1", "0.2"])], ["3/4", "1/4"]),
        ModelClass([Markov([["0.1", "0.9"], ["0.6", "0.4"]]), Markov([["0.9", "0.1"]] * 2)]),
    ],
)
def test_a_tiny_negative_loss_rounds_to_minus_zero(models):
    loss = expected_loss(models.models[0], models.predictor("dynamic"), 10**5, loss="kl")
    assert (repr(float(loss)), f"{loss:.6f}", loss < 0) == ("-0.0", "-0.000000", True)
    assert (loss.to_float(rounding="down"), (-loss).to_float(rounding="up")) == (-5e-324, 5e-324)


@pytest.mark.parametrize("rule", ["bayes", "dynamic", "dynamic-normalized", "hybrid"])
def test_a_step_too_small_for_any_ball_rounds_to_zero(rule):
    assert repr(float(loss_curve(THIRD, COINS.predictor(rule), 10**6).step(10**6))) == "0.0"


@given(problem=problems(2, finite=True))
def test_a_known_sign_is_the_true_one(problem):
    models, truth = problem
    for rule, loss in product(RULES, LOSSES):
        series = LossSeries(read_problem(truth, models.predictor(rule), 100, LOSSES[loss]), 100)
        value = exact.Real(
            d.expected_loss(d.Class.of(models), d.semimeasure(truth), rule, 3, loss, exact)
        )
        assert value.is_infinite or value.sign() in series._signs(0, 3)


def test_the_rest_of_an_infinite_sum_leaves_out_its_first_steps():
    series = LossSeries(read_problem(THIRD, COINS.predictor("bayes"), inf, LOSSES["kl"]), inf)
    assert series.between(0, 5) + series.between(5, inf) == log(3) > series.between(5, inf)
