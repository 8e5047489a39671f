import pickle
from fractions import Fraction
from itertools import product
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions
from exactmdl.exact import InvalidInput, TooLarge, Undecided, code_length
from exactmdl.models import (
    IID,
    KT,
    NML,
    Bernoulli,
    ContextTree,
    Deterministic,
    Dirichlet,
    FunctionModel,
    Laplace,
    Markov,
    Model,
    Product,
    ProductFormula,
    Program,
)
from exactmdl.prediction import ClassifierClass, ModelClass, RationalBernoulli
from exactmdl.verify import strategies

HALF = Fraction(1, 2)


@given(model=strategies.semimeasures(3), x=st.lists(st.integers(0, 2), max_size=7))
def test_probability_is_the_product_of_the_rows(model, x):
    nu = definitions.semimeasure(model)
    assert model.probability(x) == nu(x)
    assert model.code_length(x) == code_length(nu(x))
    assert list(model.predict(x).values()) == definitions.conditional(nu, model.alphabet, x)
    along = [definitions.conditional(nu, model.alphabet, x[:t]) for t in range(len(x) + 1)]
    assert list(map(list, model.rows_along(x))) == along


def test_adaptive_rules_have_their_closed_forms():
    x = "0" * 700 + "1" * 300
    assert Laplace(2).probability(x) == Fraction(1, 1001 * comb(1000, 300))
    kt = Fraction(comb(1400, 700) * comb(600, 300), 4**1000 * comb(1000, 300))
    assert KT(2).probability(x) == kt
    assert Dirichlet({"b": 2, "a": 1}, "ab").predict("a") == {"a": HALF, "b": HALF}


def test_a_second_order_chain_reads_contexts_oldest_symbol_first():
    ones = {"00": "1/2", "01": "1/3", "10": "1/5", "11": "1/7"}
    rows = {context: [1 - Fraction(p), p] for context, p in ones.items()}
    listed = Markov(rows.values(), ["1/4", "3/4"])
    assert listed == Markov(rows, ["1/4", "3/4"]) != Markov(rows)
    assert listed.probability("01101") == Fraction(1 * 3 * 1 * 6 * 1, 4 * 4 * 3 * 7 * 5)
    assert sum(map(listed.probability, product((0, 1), repeat=5))) == 1
    opening = Markov({**rows, "": [0, 1], "1": ["1/9", "8/9"]})
    assert opening.probability("101") == Fraction(1, 9 * 5)


def test_symbols_may_be_words():
    weather = Markov({"rain": {"rain": "0.6", "sun": "0.4"}, "sun": {"sun": 1}})
    assert weather.alphabet == ("rain", "sun")
    assert weather.probability(["rain", "sun", "sun"]) == Fraction(1, 5)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Bernoulli(0.3), "float"),
        (lambda: Bernoulli("3/2"), "between 0 and 1"),
        (lambda: IID([0.3, 0.7]), "float"),
        (lambda: IID(["2/3", "2/3"]), "4/3"),
        (lambda: IID([Fraction(-1, 2), 1]), "between 0 and 1"),
        (lambda: IID([]), "empty"),
        (lambda: IID("1/2"), "must be a list"),
        (lambda: IID([HALF, HALF], alphabet="abc"), "one entry for each symbol"),
        (lambda: IID([HALF, HALF], alphabet="aa"), "each once"),
        (lambda: IID([HALF, HALF], mass=2), "mass"),
        (lambda: IID({0: HALF, "0": HALF}, alphabet=2), "twice"),
        (lambda: Markov([[HALF, HALF]] * 3), "3 rows"),
        (lambda: Markov([[HALF, HALF], [1]]), "one entry for each symbol"),
        (lambda: Markov({"0": [1, 0], "11": [1, 0]}), "contexts of order 2"),
        (lambda: Markov([[1, 0], [0, 1]], [1, 1]), "initial"),
        (lambda: Product([[1, 0]], period=2), "period"),
        (lambda: Deterministic(""), "empty"),
        (lambda: Deterministic("012"), "not in the alphabet"),
        (lambda: Dirichlet([1, 0], 2), "positive"),
        (lambda: Laplace(0), "at least 1"),
        (lambda: FunctionModel(None, 2), "function"),
        (lambda: FunctionModel(lambda x: [1, 1], 2), "sum"),
        (lambda: FunctionModel(lambda x: [1, 0], 2, start=[]), "hashable"),
    ],
)
def test_a_bad_model_fails_when_built(build, message):
    with pytest.raises(InvalidInput, match=message):
        build()


@pytest.mark.parametrize("row", [[1, 1], [HALF], [0.1, 0.9], None, [Fraction(-1), 1]])
def test_a_lie_is_caught_when_it_is_met(row):
    model = FunctionModel(lambda x: row if len(x) == 2 else [HALF, HALF], 2)
    assert model.probability("01") == Fraction(1, 4)
    with pytest.raises(InvalidInput):
        model.probability("011")


def test_no_row_is_asked_for_after_an_impossible_symbol():
    model = FunctionModel(lambda x: [1 / Fraction(1 - sum(x)), 0], 2)
    assert model.probability("0100") == 0
    assert model.predict("01") == {0: 0, 1: 0}


def test_equal_semimeasures_compare_equal():
    same = [Bernoulli(1), Deterministic("11", prefix="1"), Markov([[1, 0], [0, 1]], [0, 1])]
    assert len(set(same)) == 1
    assert Deterministic("1") != Deterministic("1110")
    assert Laplace(2) == Dirichlet(1, 2) != KT(2)


@pytest.mark.parametrize(
    ("model", "factorizable"),
    [
        (Bernoulli(0), True),
        (Deterministic("011"), True),
        (Markov([["1/3", "2/3"]] * 2, [1, 0]), True),
        (Markov([[0, 1], [1, 0]], [1, 0]), True),
        (Markov([[0, 1], [1, 0]]), False),
        (IID([HALF, HALF], mass=HALF), False),
        (Laplace(2), False),
    ],
)
def test_built_in_models_know_whether_they_factorise(model, factorizable):
    assert model.is_factorizable() is model.is_uniformly_stochastic() is factorizable


def test_what_a_function_hides_is_undecided():
    with pytest.raises(Undecided):
        FunctionModel(lambda x: [1, 0], 2).is_factorizable()
    formula = ProductFormula(lambda t: [1, 0], 2)
    assert formula.is_factorizable()
    with pytest.raises(Undecided):
        formula.is_uniformly_stochastic()


def test_a_code_length_needs_no_fraction():
    tiny = Bernoulli(Fraction(1, 2**100_000))
    assert tiny.code_length("1" * 10_000).bits == 10**9
    with pytest.raises(TooLarge):
        tiny.probability("1" * 10_000)


def test_models_pickle_and_print_briefly():
    models = [Bernoulli(Fraction(1, 10**5000)), KT("ACGT"), Deterministic("01" * 500)]
    models += [Markov([["1/20"] * 20] * 20), Product([[1, 0], [0, 1]] * 9, period=2, mass=HALF)]
    for model in models:
        assert isinstance(model, Model)
        assert pickle.loads(pickle.dumps(model)) == model
        assert len(repr(model)) < 80


def test_fractions_of_numpy_integers_do_not_overflow():
    nearly_one = Fraction(np.int64(2**62), np.int64(2**62 + 1))
    with pytest.raises(InvalidInput, match="sum to at most 1"):
        IID([nearly_one, nearly_one])
    assert IID([nearly_one, 0]).probability("000") == Fraction(2**62, 2**62 + 1) ** 3


@pytest.mark.parametrize("size", [10**12, 10**30])
def test_a_huge_range_is_refused_unread(size):
    with pytest.raises(TooLarge, match="alphabet"):
        KT(range(size))
    with pytest.raises(TooLarge, match="sequence"):
        Bernoulli(0).probability(range(size))


def test_a_chain_shows_an_unusual_opening():
    rows = [[1, 0], [0, 1]]
    assert repr(Markov(rows, [0.5, 0.5])) == "Markov([[1, 0], [0, 1]])"
    assert repr(Markov(rows, [0, 1])) == "Markov([[1, 0], [0, 1]], initial=[0, 1])"


@pytest.mark.parametrize(
    "built",
    [
        Bernoulli("1/3"),
        Markov([[1, 0], [0, 1]]),
        Deterministic("01"),
        FunctionModel(lambda x: [1, 0], 2),
        KT(2),
        NML(3, 2),
        ContextTree(2, 2),
        Program(".]", 5),
        ModelClass([KT(2)]).bayes_model(),
        ModelClass([KT(2)]),
        RationalBernoulli(),
        ClassifierClass([lambda u: [1, 0]], alphabet=2),
    ],
    ids=repr,
)
def test_no_attribute_of_a_built_in_model_or_class_can_change(built):
    for name in [name for name in dir(built) if not name.startswith("_")]:
        with pytest.raises(AttributeError):
            setattr(built, name, 0)
        with pytest.raises(AttributeError):
            delattr(built, name)


def test_a_model_keeps_no_list_that_it_was_given():
    row, symbols = [HALF, HALF], ["a", "b"]
    models = [IID(row, alphabet=symbols), Dirichlet(row, symbols), ContextTree(1, symbols)]
    row[0], symbols[0] = 0, "z"
    assert [model.probability("a") for model in models] == [HALF] * 3


def test_a_subclass_is_a_users_code():
    class Counted(Bernoulli):
        calls = 0

    model = Counted(HALF)
    model.calls += 1
    assert model.runs_user_code()
    assert not Bernoulli(HALF).runs_user_code()
    assert ModelClass([KT(2)], tie=lambda ties, length: 0).predictor("static").runs_user_code()


def test_a_chain_prints_its_rows_in_the_order_of_its_contexts():
    assert repr(Markov({1: [1, 0], 0: ["1/4", "3/4"]})) == "Markov([[1/4, 3/4], [1, 0]])"
