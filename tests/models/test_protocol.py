import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions
from exactmdl.complexity import predictive_model
from exactmdl.exact import InvalidInput, TooLarge, code_length
from exactmdl.models import (
    IID,
    KT,
    NML,
    Bernoulli,
    ContextTree,
    Deterministic,
    Dirichlet,
    FunctionModel,
    Markov,
    Model,
    Product,
    ProductFormula,
    Program,
    protocol,
)
from exactmdl.prediction import ModelClass
from exactmdl.verify import strategies

HALF = Fraction(1, 2)


class Parity(Model):
    alphabet, start = (0, 1), 0

    def row(self, odd):
        return ["1/4", "3/4"] if odd else {0: 0.5, 1: 0.5}

    def step(self, odd, symbol):
        return odd ^ symbol


class Contrary(KT):
    def row(self, state):
        return super().row(state)[::-1]


MEASURES = [
    Bernoulli("1/3"),
    IID({"a": 0, "b": "1/3", "c": 0, "d": "2/3", "e": 0}),
    Markov([[0, 1], ["1/4", "3/4"]]),
    Deterministic("01"),
    Product([["1/3", "2/3"], ["3/4", "1/4"]], period=2),
    ProductFormula(lambda t: [Fraction(1, t + 1), Fraction(t, t + 1)], 2),
    FunctionModel(lambda x: ["1/7", "6/7"] if sum(x) % 2 else ["1/2", "1/2"], 2),
    KT(3),
    Dirichlet(["1/2", "2/3"], "ab"),
    NML(3, 2),
    ContextTree(1, 2),
    Program(",.]", 10),
    ModelClass([Bernoulli("1/3"), Bernoulli(1)]).bayes_model(),
    predictive_model(2, 1),
    Parity(),
    Contrary(2),
]


class Script:
    """Stands in for the generator. It gives these draws, then zeros, and notes each range."""

    def __init__(self, draws):
        self.draws, self.ranges = draws, []

    def randrange(self, stop):
        self.ranges.append(stop)
        return [*self.draws, 0][min(len(self.ranges) - 1, len(self.draws))]


@pytest.mark.parametrize("model", MEASURES, ids=lambda model: type(model).__name__)
def test_over_all_draws_each_string_has_its_probability(model, monkeypatch):
    n, found, pending = 3, Counter(), [((), Fraction(1))]
    monkeypatch.setattr(protocol, "Random", lambda seed: script)
    while pending:
        draws, chance = pending.pop()
        script = Script(draws)
        x = model.sample(n, 0)
        assert len(script.ranges) == n
        if len(draws) == n:
            found[x] += chance
        else:
            stop = script.ranges[len(draws)]
            pending += [((*draws, draw), chance / stop) for draw in range(stop)]
    nu = definitions.semimeasure(model)
    assert found == {x: nu(x) for x in product(model.alphabet, repeat=n) if nu(x)}


def test_the_seed_alone_decides_and_the_global_generator_is_untouched():
    before, generator = random.getstate(), random.Random(7)
    expected = tuple(int(generator.randrange(3) == 2) for _ in range(100))
    assert Bernoulli("1/3").sample(100, 7) == expected != Bernoulli("1/3").sample(100, 8)
    assert Bernoulli("1/3").sample(10, seed=7) == expected[:10]
    assert KT(2).sample(0, 7) == ()
    assert random.getstate() == before


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (IID(["1/2", "1/2"], mass="3/4"), "has the mass 3/4"),
        (ModelClass([KT(2), Bernoulli(1)], ["1/2", "1/3"]).bayes_model(), "has the mass 5/6"),
        (IID(["1/2", "0.499999"]), "after 0 symbols .* sums to 999999/1000000"),
        (NML(3, 2), "after 3 symbols .* sums to 0"),
        (FunctionModel(lambda x: [1, len(x)], 2), "at most 1"),
    ],
)
def test_what_is_no_measure_is_refused(model, cause):
    with pytest.raises(InvalidInput, match=cause):
        model.sample(4, 0)


def test_a_leak_that_is_never_met_does_no_harm():
    assert Markov([[1, 0], [0, "1/2"]], initial=[1, 0]).sample(3, 0) == (0, 0, 0)


@pytest.mark.parametrize(("n", "seed"), [(-1, 0), (1.5, 0), (1, -1), (1, 0.5), (1, None)])
def test_the_length_and_the_seed_are_whole_and_not_negative(n, seed):
    with pytest.raises(InvalidInput):
        KT(2).sample(n, seed)


def test_what_would_take_hours_is_refused_at_once():
    with pytest.raises(TooLarge, match="one at a time"):
        KT(2).sample(10**7 + 1, 0)
    with pytest.raises(TooLarge, match="mixture"):
        ContextTree(2, 2).sample(10**7, 0)


@given(model=strategies.semimeasures(3), x=st.lists(st.integers(0, 2), max_size=7))
def test_probability_is_the_product_of_the_rows(model, x):
    nu = definitions.semimeasure(model)
    assert model.probability(x) == nu(x)
    assert model.code_length(x) == code_length(nu(x))
    assert list(model.predict(x).values()) == definitions.conditional(nu, model.alphabet, x)
    along = [definitions.conditional(nu, model.alphabet, x[:t]) for t in range(len(x) + 1)]
    assert list(map(list, model.rows_along(x))) == along


def test_no_row_is_asked_for_after_an_impossible_symbol():
    model = FunctionModel(lambda x: [1 / Fraction(1 - sum(x)), 0], 2)
    assert model.probability("0100") == 0
    assert model.predict("01") == {0: 0, 1: 0}


def test_a_code_length_needs_no_fraction():
    tiny = Bernoulli(Fraction(1, 2**100_000))
    assert tiny.code_length("1" * 10_000).bits == 10**9
    with pytest.raises(TooLarge):
        tiny.probability("1" * 10_000)


def test_a_subclass_is_a_users_code():
    class Counted(Bernoulli):
        calls = 0

    model = Counted(HALF)
    model.calls += 1
    assert model.runs_user_code()
    assert not Bernoulli(HALF).runs_user_code()
    assert ModelClass([KT(2)], tie=lambda ties, length: 0).predictor("static").runs_user_code()
