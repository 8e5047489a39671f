"""A result has the value that it had when it was asked for, or raises."""

import itertools
import pickle
from fractions import Fraction as F

import pytest

from exactmdl.exact import INFINITY, InvalidInput, TooLarge
from exactmdl.models import (
    KT,
    Bernoulli,
    FiniteModel,
    FunctionModel,
    Laplace,
    Model,
    Predictor,
    ProductFormula,
)
from exactmdl.prediction import (
    Loss,
    LossTable,
    ModelClass,
    decision_loss,
    expected_loss,
    expected_redundancy,
    large_errors,
    loss_curve,
    normalizer_sum,
    regret,
    switch_probability,
)
from exactmdl.prediction.engine import recording, walk

FAIR = Bernoulli("1/2")


def test_a_loss_keeps_the_variable_that_it_closed_over():
    x, _ = [
        expected_loss(FAIR, Laplace(2), 3, loss=lambda p, q: abs(p[1] - q[1]) ** k)  # noqa: B023
        for k in (1, 2)
    ]
    assert (float(x), x.as_fraction()) == (7 / 24, F(7, 24))


def test_a_curve_keeps_the_variable_that_its_model_closed_over():
    curve, _ = [
        loss_curve(FAIR, FunctionModel(lambda x: [1 - p, p], 2), 4)  # noqa: B023
        for p in (F(1, 4), F(1, 3))
    ]
    assert curve.total.as_fraction() == F(1, 2)
    assert [step.as_fraction() for step in curve] == [F(1, 8)] * 4


class Coin(Model):
    alphabet, start = (0, 1), 0

    def __init__(self, p):
        self.p = p

    def row(self, state):
        return [1 - self.p, self.p]

    def step(self, state, symbol):
        return state + symbol


class Leaky(Predictor):
    alphabet, start = (0, 1), 0

    def __init__(self, coin):
        self.coin = coin

    def row(self, state):
        return [self.coin.p, F(1, 2 + state)]

    def step(self, state, symbol):
        return state + symbol


class Lagging(FiniteModel):
    start = 0

    def __init__(self, coin):
        super().__init__((0, 1), {0: ["1/5", "4/5"], 1: ["2/3", "1/3"]})
        self.coin = coin

    def step(self, state, symbol):
        return symbol if self.coin.p < F(1, 2) else 0


def tied(coin):
    return ModelClass(map(Bernoulli, ["1/3", "2/3"]), tie=lambda ties, n: ties[coin.p > F(1, 2)])


def table(coin):
    return LossTable(lambda x: [[0, coin.p], [1, coin.p * (sum(x) % 2)]])


QUESTIONS = {
    "model": lambda c: expected_loss(FAIR, c, 5),
    "truth": lambda c: expected_loss(c, KT(2), 5, loss="hellinger"),
    "predictor": lambda c: normalizer_sum(FAIR, Leaky(c), 5),
    "member": lambda c: expected_loss(FAIR, ModelClass([c, KT(2)]).predictor("bayes"), 5),
    "finite": lambda c: expected_loss(FAIR, ModelClass([Lagging(c), FAIR]).predictor("dynamic"), 5),
    "formula": lambda c: large_errors(
        FAIR, ProductFormula(lambda t: [c.p / t, 0.125], 2), 5, 0.375
    ),
    "mixture": lambda c: expected_redundancy(FAIR, ModelClass([c, KT(2)]).bayes_model(), 5).nats,
    "redundancy": lambda c: expected_redundancy(FAIR, c, 5).bits,
    "tie": lambda c: expected_loss(Bernoulli("1/3"), tied(c).predictor("static"), 90),
    "switch": lambda c: switch_probability(Bernoulli("1/3"), tied(c), 20, 24),
    "bounded": lambda c: expected_loss(
        FAIR, KT(2), 80, loss=Loss(lambda p, q: c.p * q[0], bound=1)
    ),
    "decision": lambda c: decision_loss(FAIR, KT(2), 4, table(c)),
    "regret": lambda c: regret(Bernoulli("1/3"), KT(2), 4, table(c)),
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_later_change_leaves_the_value_as_it_was(name):
    ask = QUESTIONS[name]
    value = ask(coin := Coin(F(1, 4)))
    coin.p = F(4, 5)
    unchanged = ask(Coin(F(1, 4)))
    assert f"{value:.80e}" == f"{unchanged:.80e}" != f"{ask(coin):.80e}"
    assert value == unchanged


def test_a_curve_is_fixed_past_an_infinite_step():
    coin = Coin(F(1, 4))
    curve = loss_curve(
        Bernoulli(1), KT(2), 3, loss=lambda p, q: coin.p if q[0] != q[1] else INFINITY
    )
    coin.p = F(4, 5)
    assert curve.total.is_infinite
    assert curve.step(3) == F(1, 4)


def test_a_loss_object_may_be_changed_afterwards():
    loss = Loss(lambda p, q: q[0])
    value = expected_loss(FAIR, KT(2), 3, loss=loss)
    loss.function = lambda p, q: 0
    assert value.as_fraction() == F(3, 2)


def test_a_function_that_never_repeats_itself_gives_one_value():
    calls = itertools.count(2)
    value = expected_loss(FAIR, KT(2), 3, loss=lambda p, q: F(1, next(calls)))
    assert float(value) == float(value.as_fraction())


def test_new_questions_are_asked_only_of_code_that_has_not_changed(monkeypatch):
    monkeypatch.setattr(walk, "_WORK_IN_FULL", 0)
    rare = Bernoulli(F(1, 2**30))
    steady = expected_loss(rare, Coin(F(1, 4)), 9)
    assert steady.as_fraction() == 18 * (F(1, 4) - rare.theta) ** 2
    coin = Coin(F(1, 4))
    value = expected_loss(rare, coin, 9)
    coin.p += F(1, 2**500)  # No enclosure so far can show this.
    assert float(value) == float(steady)
    with pytest.raises(InvalidInput, match="must not change"):
        value.as_fraction()


def test_states_that_equal_only_themselves_are_no_change(monkeypatch):
    monkeypatch.setattr(walk, "_WORK_IN_FULL", 0)
    model = FunctionModel(lambda state: ["1/2", "1/2"], 2, step=lambda state, a: object())
    value = expected_loss(Bernoulli(1 - F(1, 2**30)), model, 6, loss="absolute")
    assert value.as_fraction() == 6 - F(12, 2**30)


def test_past_the_room_for_answers_a_change_still_raises(monkeypatch):
    monkeypatch.setattr(recording, "MOST_RECORDED_BYTES", 0)
    value = expected_loss(FAIR, coin := Coin(F(1, 4)), 5)
    coin.p = F(4, 5)
    with pytest.raises(InvalidInput, match="must not change"):
        value.as_fraction()


def test_a_pickle_holds_the_answers():
    value = expected_loss(FAIR, coin := Coin(F(1, 4)), 5)
    coin.p = F(4, 5)
    assert pickle.loads(pickle.dumps(value)).as_fraction() == F(5, 8)


def test_the_steps_before_a_limit_can_still_be_had():
    curve = loss_curve(FAIR, FunctionModel(lambda x: ["1/4", "3/4"], 2), 1000)
    assert curve.cumulative(3) == F(3, 8)


def test_the_steps_past_a_limit_are_not_left_to_later_code():
    def row(x):
        return [1 - coin.p, coin.p] if len(x) > 12 and x[-2:] == (0, 1) else ["1/2", "1/2"]

    coin = Coin(F(1, 2))
    curve = loss_curve(FAIR, FunctionModel(row, 2), 1000)
    coin.p = F(1, 3)
    with pytest.raises(TooLarge, match="horizon of 20 fits"):
        curve.cumulative(15)


def test_a_subclass_does_not_inherit_rows_that_sum_to_one():
    class Halved(KT):
        def row(self, state):
            return tuple(q / 2 for q in super().row(state))

    assert normalizer_sum(FAIR, Halved(2), 3) == F(3, 2)
