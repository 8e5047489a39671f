import pickle
from fractions import Fraction

import pytest

from exactmdl.exact import InvalidInput, TooLarge
from exactmdl.models import (
    IID,
    KT,
    Bernoulli,
    ContextTree,
    Deterministic,
    Dirichlet,
    FunctionModel,
    Laplace,
    Markov,
    Model,
    Product,
)

HALF = Fraction(1, 2)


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


def test_models_pickle_and_print_briefly():
    models = [Bernoulli(Fraction(1, 10**5000)), KT("ACGT"), Deterministic("01" * 500)]
    models += [Markov([["1/20"] * 20] * 20), Product([[1, 0], [0, 1]] * 9, period=2, mass=HALF)]
    for model in models:
        assert isinstance(model, Model)
        assert pickle.loads(pickle.dumps(model)) == model
        assert len(repr(model)) < 80


@pytest.mark.parametrize("size", [10**12, 10**30])
def test_a_huge_range_is_refused_unread(size):
    with pytest.raises(TooLarge, match="alphabet"):
        KT(range(size))
    with pytest.raises(TooLarge, match="sequence"):
        Bernoulli(0).probability(range(size))


def test_a_model_keeps_no_list_that_it_was_given():
    row, symbols = [HALF, HALF], ["a", "b"]
    models = [IID(row, alphabet=symbols), Dirichlet(row, symbols), ContextTree(1, symbols)]
    row[0], symbols[0] = 0, "z"
    assert [model.probability("a") for model in models] == [HALF] * 3
