import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import partial
from math import comb, prod

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions as d
from exactmdl import exact
from exactmdl.exact import InvalidInput, TooLarge, limits, log, sqrt
from exactmdl.exact.precision import at_precision
from exactmdl.models import IID, KT, Bernoulli, FunctionModel, Laplace, Markov, Predictor, Product
from exactmdl.prediction import (
    LOSSES,
    RULES,
    Loss,
    ModelClass,
    RationalBernoulli,
    example_8,
    example_static_kl,
    expected_loss,
    expected_redundancy,
    loss_curve,
    normalizer,
    normalizer_sum,
)
from exactmdl.prediction.engine import work_estimate
from exactmdl.prediction.engine.passes import BallWalk, ExactWalk
from exactmdl.prediction.engine.reading import read_problem
from exactmdl.verify.strategies import measures, problems, rules

COINS = ModelClass(map(Bernoulli, ["1/3", "1/2", "2/3", "9/10"]), ["1/4", "1/8", "1/4", "1/3"])


def mpf(q):
    return mpmath.mpf(q.numerator) / q.denominator


def short_horizon(truth):
    return 5 if len(truth.alphabet) == 2 else 3


def literal_steps(truth, horizon, loss, row):
    mu, alphabet = d.semimeasure(truth), truth.alphabet

    def cost(x):
        return d.distance(loss, d.conditional(mu, alphabet, x), row(x), exact)

    return d.expectations(mu, alphabet, horizon, cost)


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


@pytest.mark.parametrize("rule", ["bayes", "dynamic"])
def test_members_that_die_at_different_times_still_merge(monkeypatch, rule):
    monkeypatch.setattr(limits, "STATES", limits.Limit("live states", 63))
    grid = ModelClass([Bernoulli(Fraction(i, 4)) for i in range(5)], ["1/5"] * 5)
    value = expected_loss(Bernoulli("1/2"), grid.predictor(rule), 50)
    assert float(value) == float(value.as_fraction())


@pytest.mark.parametrize("rule", RULES)
def test_arrays_and_scaled_integers_agree_on_markov_chains(rule):
    chains = [
        Markov([["9/10", "1/10"], [0, 1]]),
        Markov([["4/5", "1/5"], ["1/4", "3/4"]]),
        Markov([["1/2", "1/3"], ["6/7", "1/7"]], mass="1/2"),
    ]
    wrapped = [FunctionModel(m.row, 2, mass=m.mass, start=m.start, step=m.step) for m in chains]
    truth = Markov([["1/2", "1/2"], [1, 0]], [1, 0])
    fast, plain = (
        expected_loss(truth, ModelClass(members, ["1/3"] * 3).predictor(rule), 40)
        for members in (chains, wrapped)
    )
    assert float(fast) == float(plain)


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


def test_irrational_totals_are_known_exactly():
    models, truth = example_8(8)
    predictor = models.predictor("dynamic-normalized")
    assert expected_loss(truth, predictor, 50, loss="kl") == 7 * log(2)
    assert expected_loss(truth, predictor, 50, loss="hellinger") == 7 * (2 - sqrt(2))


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


def test_a_tiny_step_has_all_its_digits():
    models = ModelClass([Bernoulli("0.01"), Bernoulli("0.99")], ["1/2", "1/2"])
    wrong = sum(comb(99, k) * 99 ** (99 - k) for k in range(50, 100)) * Fraction(1, 100**99)
    step = loss_curve(Bernoulli("0.01"), models.predictor("static"), 100).step(100)
    assert float(step) == float(wrong * 2 * Fraction(98, 100) ** 2) < 1e-70


def test_a_loss_of_your_own():
    truth, predictor = Bernoulli("1/2"), COINS.predictor("bayes")
    square = expected_loss(truth, predictor, 12)

    def mine(p, q):
        return sum((a - b) ** 2 for a, b in zip(p, q, strict=True))

    assert expected_loss(truth, predictor, 12, loss=mine) == square
    assert float(expected_loss(truth, predictor, 12, loss=Loss(mine, bound=2))) == float(square)
    surprise = expected_loss(truth, Laplace(2), 2, loss=lambda p, q: -log(q[1]))
    assert surprise == log(2) + log("9/2") / 2
    with pytest.raises(InvalidInput, match="past its bound"):
        expected_loss(truth, predictor, 12, loss=Loss(mine, bound="1/100"))
    with pytest.raises(InvalidInput, match="float"):
        expected_loss(truth, predictor, 1, loss=lambda p, q: 0.1)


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


@given(problem=problems(), rule=rules())
def test_normalisers_follow_their_definitions(problem, rule):
    models, truth = problem
    predictor = models.predictor(rule)
    mean = partial(d.expectations, d.semimeasure(truth), truth.alphabet, 3)

    def u(x):
        return sum(d.predict(d.Class.of(models), rule, x))

    for kind, cost in ("absolute", lambda x: abs(1 - u(x))), ("leak", lambda x: 1 - u(x)):
        assert normalizer_sum(truth, predictor, 3, kind=kind) == sum(mean(cost))
    logs = sum(mean(lambda x: abs(log(u(x)))))
    assert float(normalizer_sum(truth, predictor, 3, kind="log")) == float(logs)
    x = (1, 0, 1)
    assert normalizer(predictor, x) == prod(u(x[:t]) for t in range(4))


def never_merging():
    def row(x):
        p = Fraction(1, 2 + sum(x))
        return [p, 1 - p]

    return ModelClass([FunctionModel(row, 2), Bernoulli("1/2")], [0.5, 0.5]).predictor("static")


@pytest.mark.parametrize(
    ("module", "name", "most", "fits"),
    [(limits, "STATES", 200, 8), (limits, "STATE_BYTES", 10**5, 7)],
)
def test_a_limit_names_the_horizon_that_fits(monkeypatch, module, name, most, fits):
    monkeypatch.setattr(module, name, limits.Limit("states", most))
    with pytest.raises(TooLarge, match=f"horizon of {fits} fits"):
        expected_loss(Bernoulli("1/2"), never_merging(), 50)
    assert expected_loss(Bernoulli("1/2"), never_merging(), fits) > 0


def test_states_that_never_merge_are_refused_long_before_they_fill_the_limit():
    rows = []
    model = FunctionModel(lambda x: rows.append(x) or ["1/3", "2/3"], 2)
    with pytest.raises(TooLarge, match=r"No histories merge\. A horizon of 20 fits"):
        expected_loss(Bernoulli("1/2"), model, 50)
    assert len(rows) < 30_000


def test_states_that_merge_late_are_not_refused():
    memory = FunctionModel(lambda x: ["1/4", "3/4"], 2, step=lambda x, a: (*x, a)[-12:])
    assert float(expected_loss(Bernoulli("1/2"), memory, 24)) == 3


def test_no_state_is_built_for_a_symbol_that_cannot_occur_or_after_the_horizon():
    stepped = []

    def step(state, symbol):
        stepped.append((state, symbol))
        return state + 1

    model = FunctionModel(lambda t: [Fraction(1, 50)] * 50, 50, start=0, step=step)
    expected_loss(IID([0, 1] + [0] * 48), model, 3)
    assert stepped == [(0, 1), (1, 1)]


def test_the_rows_of_a_measure_need_no_pass(monkeypatch):
    monkeypatch.setattr(limits, "VISITS", limits.Limit("visits", 0))
    assert normalizer_sum(Bernoulli("1/3"), KT(2), 10**6) == 0
    monkeypatch.undo()
    assert normalizer_sum(Bernoulli("1/2"), Bernoulli(1), 2) == Fraction(1, 2)


def test_work_that_cannot_finish_is_refused_early():
    with pytest.raises(TooLarge, match="shorter horizon"):
        expected_loss(Bernoulli("2/5"), COINS.predictor("hybrid"), 10**6)
    with pytest.raises(TooLarge, match="steps in a horizon"):
        expected_loss(Bernoulli("1/2"), Bernoulli("1/2"), 10**6 + 1)


def test_work_that_keeps_growing_is_refused_long_before_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "VISITS", limits.Limit("visits", 2_000_000))
    monkeypatch.setattr(work_estimate, "_TRIAL_VISITS", 20_000)
    with pytest.raises(TooLarge, match=r"at step \d,\d\d\d\. "):
        expected_loss(Bernoulli("2/5"), KT(2), 30_000, loss="absolute")
    with pytest.raises(TooLarge, match=r"1 are live at step \d,\d\d\d\. "):
        expected_loss(Bernoulli(1), FunctionModel(lambda x: [0, 1], 2), 50_000)


def test_states_that_keep_growing_are_refused_long_before_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "STATES", limits.Limit("live states", 4000))
    monkeypatch.setattr(work_estimate, "_TRIAL_STATES", 100)
    rule = ModelClass([IID(["1/2", "1/3", "1/6"]), IID(["1/5", "1/7", "23/35"])]).predictor("bayes")
    with pytest.raises(TooLarge, match=r"live states.* (1,)?\d\d\d are live"):
        expected_loss(IID(["1/3"] * 3), rule, 300)


def test_a_costly_opening_does_not_refuse_a_cheap_sequel(monkeypatch):
    monkeypatch.setattr(limits, "VISITS", limits.Limit("visits", 1_000_000))
    mortal = Product([["1/3", "2/3"]] * 30 + [[0, 0]])
    models = ModelClass([Bernoulli("1/2"), mortal], ["1/2", "1/1000000"])
    assert expected_loss(Bernoulli("1/2"), models.predictor("static"), 20_000) == 0


def test_exact_work_counts_the_length_of_its_fractions(monkeypatch):
    monkeypatch.setattr(limits, "EXACT_VISITS", limits.Limit("visits", 5000))
    chain = Markov([[Fraction(1, 3**99), 1 - Fraction(1, 3**99)], ["1/2", "1/2"]])
    with pytest.raises(TooLarge, match="Rounded values still work"):
        expected_loss(chain, Bernoulli("1/3"), 1000).as_fraction()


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


def test_an_exact_value_past_the_limit_leaves_the_rounded_one():
    models = ModelClass([Bernoulli(Fraction(2**4753, 3**3000)), Bernoulli("1/2")], [0.5, 0.5])
    value = expected_loss(Bernoulli("1/2"), models.predictor("bayes"), 300)
    with pytest.raises(TooLarge, match="Rounded values still work"):
        value.as_fraction()
    assert 0 < float(value) < 1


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


def test_equal_questions_have_equal_answers_with_no_exact_pass(monkeypatch):
    monkeypatch.setattr(limits, "EXACT_VISITS", limits.Limit("visits", 0))

    def curve(horizon):
        coins = ModelClass([Bernoulli("1/3"), Bernoulli("3/4")], ["1/3", "2/3"])
        return loss_curve(Bernoulli("1/3"), coins.predictor("bayes"), horizon, loss="kl")

    assert curve(100).total == curve(100).total == curve(120).cumulative(100)
    assert pickle.loads(pickle.dumps(curve(100).total)) == curve(100).total
    parts = curve(100)
    assert parts.cumulative(99) + parts.step(100) == parts.total == sum(parts)
