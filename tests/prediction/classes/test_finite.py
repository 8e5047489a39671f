import pickle
import random
from fractions import Fraction
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions
from exactmdl.exact import InvalidInput
from exactmdl.models import IID, KT, Bernoulli, FunctionModel, Markov, Model
from exactmdl.prediction import RULES, ModelClass
from exactmdl.verify import strategies


def check_against_the_definitions(models, x):
    plain = definitions.Class.of(models)
    scores = definitions.scores(plain, x)
    assert models.mixture(x) == sum(scores)
    assert models.two_part(x) == max(scores)
    assert models.posterior(x) == tuple(definitions.quotient(s, sum(scores)) for s in scores)
    assert models.ties(x) == tuple(i for i, s in enumerate(scores) if s == max(scores))
    assert models.selected_index(x) == definitions.selected(plain, x)
    for rule in RULES:
        row = definitions.predict(plain, rule, x)
        assert list(models.predict(x, rule).values()) == row
        predictor = models.predictor(rule)
        assert list(predictor.row(list(predictor.states(x))[-1])) == row


@given(example=strategies.problems(), data=st.data())
def test_short_histories_follow_the_definitions(example, data):
    models, _ = example
    x = data.draw(st.lists(st.sampled_from(models.alphabet), max_size=6))
    check_against_the_definitions(models, tuple(x))


def test_long_histories_follow_the_definitions():
    chain = Markov([["1/2", "1/2"], ["2/5", "3/5"]])
    members = [*map(Bernoulli, ["0", "0.1", "0.48", "0.5", "0.52"]), chain, KT(2)]
    models = ModelClass(members, ["1/7"] * 7)
    check_against_the_definitions(models, tuple(random.Random(1).choices((0, 1), k=310)))
    check_against_the_definitions(models, (0,) * 310)


def test_mirror_coins_tie_on_every_balanced_string():
    models = ModelClass([Bernoulli("0.3"), Bernoulli("0.7")], [0.5, 0.5])
    assert {models.ties(x) for x in set(permutations("00001111"))} == {(0, 1)}
    assert models.ties("01" * 50_000) == (0, 1)
    assert models.ties("01" * 50_000 + "1") == (1,)


def test_predictions_are_keyed_by_symbol_in_alphabet_order():
    members = [IID({"z": "1/3", "a": "2/3"}), KT("za")]
    row = ModelClass(members, ["1/2", "1/2"]).predict("z", "bayes")
    assert list(row.items()) == [("z", Fraction(7, 12)), ("a", Fraction(5, 12))]


class Greedy(Model):
    alphabet, start = (0, 1), 0

    def row(self, state):
        return ["1/2", Fraction(1 + state, 4)]

    def step(self, state, symbol):
        return state + 1


def test_a_model_of_your_own_is_checked_as_it_runs():
    models = ModelClass([Greedy(), Bernoulli("1/2")], ["1/2", "1/2"])
    assert models.predict("0", "bayes") == {0: Fraction(1, 2), 1: Fraction(1, 2)}
    with pytest.raises(InvalidInput, match=r"Greedy.*5/4"):
        models.predict("00", "bayes")


@pytest.mark.parametrize(
    ("models", "weights", "message"),
    [
        ([], [], "at least one"),
        ([Bernoulli(0)], ["1/2", "1/2"], "1 models and 2 weights"),
        ([Bernoulli(0)] * 2, [1, 1], "sum to at most 1"),
        ([Bernoulli(0)] * 2, [1, 0], r"weights\[1\] is 0"),
        ([Bernoulli(0)] * 2, [0.3, 0.7], "float"),
        ([Bernoulli(0), KT(3)], [0.5, 0.5], "one alphabet"),
        (["1/2"], [1], "must be a Model"),
        (Bernoulli(0), [1], "must be a list"),
    ],
)
def test_a_bad_class_fails_when_built(models, weights, message):
    with pytest.raises(InvalidInput, match=message):
        ModelClass(models, weights)


def test_a_predictor_pickles():
    predictor = ModelClass([Bernoulli("1/3"), KT(2)], [0.5, 0.5]).predictor("hybrid")
    row = predictor.predict("0111")
    assert pickle.loads(pickle.dumps(predictor)).predict("0111") == row


@given(
    rows=st.lists(strategies.rows(2, leaky=True), min_size=9, max_size=12),
    x=st.lists(st.integers(0, 1), max_size=8),
)
def test_a_table_of_logarithms_finds_every_tie_among_many_coins(rows, x):
    models = ModelClass([IID(row, mass=Fraction(i % 3, 2)) for i, row in enumerate(rows)])
    check_against_the_definitions(models, tuple(x))


def test_a_class_holds_no_stale_row_of_a_model_that_changed():
    row = ["1/4", "3/4"]
    models = ModelClass([FunctionModel(lambda x: row, 2), Bernoulli("1/2")])
    predictor = models.predictor("bayes")
    assert models.predict("1", "bayes")[1] == Fraction(13, 20)
    assert predictor.row(predictor.start)[1] == Fraction(5, 8)
    row.reverse()
    check_against_the_definitions(models, (1,))
    assert predictor.row(predictor.start)[1] == Fraction(3, 8)
