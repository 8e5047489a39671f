import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import partial
from math import comb

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions as d
from exactmdl.exact import InvalidInput, log
from exactmdl.models import IID, KT, Bernoulli, FunctionModel, Laplace, Markov
from exactmdl.prediction import (
    RULES,
    ModelClass,
    RationalBernoulli,
    example_static_kl,
    expected_loss,
    expected_redundancy,
    loss_curve,
)
from exactmdl.verify.strategies import measures, problems, rules
from tests.prediction.literal_sums import COINS, literal_steps


def mpf(q):
    return mpmath.mpf(q.numerator) / q.denominator


@given(problem=problems(), rule=rules(), data=st.data())
def test_the_truth_may_lie_outside_the_class_and_any_model_may_predict(problem, rule, data):
    models, _ = problem
    truth, model = data.draw(measures(len(models.alphabet))), models.models[0]
    for predictor, row in [
        (models.predictor(rule), partial(d.predict, d.Class.of(models), rule)),
        (model, partial(d.conditional, d.semimeasure(model), model.alphabet)),
    ]:
        theirs = sum(literal_steps(truth, 4, "square", row))
        ours = expected_loss(truth, predictor, 4)
        assert (float(ours), ours.as_fraction()) == (float(theirs), theirs)


def by_counts(models, theta, rule, horizon, loss):
    """The loss on a Bernoulli class, with nothing dropped and one string for each count."""
    total = 0
    for n in range(horizon):
        for k in range(n + 1):
            scores = [
                w * m.theta**k * (1 - m.theta) ** (n - k)
                for m, w in zip(models.models, models.weights, strict=True)
            ]
            ones = [s * m.theta for s, m in zip(scores, models.models, strict=True)]
            zeros = [s - one for s, one in zip(scores, ones, strict=True)]
            join = sum if rule == "bayes" else max
            q = [join(zeros) / join(scores), join(ones) / join(scores)]
            chance = comb(n, k) * theta**k * (1 - theta) ** (n - k)
            total += mpf(chance) * d.distance(
                loss, [*map(mpf, (1 - theta, theta))], map(mpf, q), mpmath
            )
    return total


@pytest.mark.parametrize(("rule", "loss"), [("bayes", "kl"), ("dynamic", "hellinger")])
def test_digits_are_right_where_states_are_dropped(rule, loss):
    value = expected_loss(Bernoulli("0.9"), COINS.predictor(rule), 70, loss=loss)
    with mpmath.workdps(90):
        theirs = by_counts(COINS, Fraction(9, 10), rule, 70, loss)
        assert float(value) == float(theirs)
        assert f"{value:.60g}" == mpmath.nstr(theirs, 60)


def test_redundancy_is_the_expected_excess_code_length():
    n, theta = 100, Fraction(1, 3)
    with mpmath.workdps(60):
        total = 0
        for k in range(n + 1):
            mu = theta**k * (1 - theta) ** (n - k)
            kt = Fraction(comb(2 * k, k) * comb(2 * (n - k), n - k), 4**n * comb(n, k))
            total += mpf(comb(n, k) * mu) * mpmath.log(mpf(mu / kt))
    assert float(expected_redundancy(Bernoulli(theta), KT(2), n).nats) == float(total)
    half = IID(["2/3", "1/3"], mass="1/2")
    assert expected_redundancy(Bernoulli(theta), half, n).bits == 1


def test_an_infinite_step_is_found_however_unlikely_it_is():
    rare = ModelClass([Bernoulli("1/2"), Bernoulli(0)], ["1/2", Fraction(1, 2**300)])
    curve = loss_curve(Bernoulli("1/2"), rare.predictor("static"), 302, loss="kl")
    assert curve.cumulative(300) == 0
    assert curve.step(301).is_infinite
    assert curve.total.is_infinite


def test_steps_after_an_infinite_one_may_be_finite():
    stubborn = ModelClass([Markov([[0.5, 0.5]] * 2, [1, 0]), Bernoulli("1/4")], ["3/4", "1/4"])
    curve = loss_curve(Bernoulli("1/2"), stubborn.predictor("static"), 2, loss="kl")
    assert curve.total.is_infinite
    assert curve.step(2) == log("4/3") / 4


def test_an_infinite_total_needs_no_further_steps():
    models, truth = example_static_kl()
    assert expected_loss(truth, models.predictor("static"), 10**6, loss="kl").is_infinite


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((IID([0.25, 0.5]), KT(2), 3), "sums to 3/4"),
        ((IID([0.25, 0.5]), KT(2), 0), "sums to 3/4"),
        ((KT(2), RationalBernoulli(), 3), "Choose its rule"),
        ((IID([0.5, 0.5], mass=0.5), KT(2), 3), "mass is 1/2"),
        ((KT(2), KT(3), 3), "alphabet"),
        ((KT(2), COINS, 3), "Choose its rule"),
        (("1/2", KT(2), 3), "truth"),
        ((KT(2), KT(2), -1), "horizon"),
        ((KT(2), FunctionModel(lambda x: [1 + len(x), 0], 2), 4), "between 0 and 1"),
        ((KT(2), FunctionModel(lambda x: [1, 0], 2, step=lambda x, a: [a]), 4), "hashable"),
    ],
)
def test_bad_arguments_fail_at_the_call(arguments, message):
    with pytest.raises(InvalidInput, match=message):
        expected_loss(*arguments)


def test_a_curve_has_steps_one_to_horizon():
    curve = loss_curve(KT(2), Laplace(2), 3)
    assert curve.cumulative(0) == expected_loss(KT(2), Laplace(2), 0) == 0
    assert len(curve) == 3
    assert [float(step) for step in curve] == [float(curve.step(t)) for t in (1, 2, 3)]
    for t in 0, 4:
        with pytest.raises(InvalidInput):
            curve.step(t)


@pytest.mark.parametrize("rule", RULES)
def test_a_loss_pickles_and_serves_several_threads(rule):
    value = expected_loss(Bernoulli("1/2"), COINS.predictor(rule), 12)
    copy = pickle.loads(pickle.dumps(value))
    with ThreadPoolExecutor(3) as pool:
        fractions = pool.map(lambda real: real.as_fraction(), [value, value, copy])
    assert len(set(fractions)) == 1
