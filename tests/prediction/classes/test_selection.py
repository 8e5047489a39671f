import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions
from exactmdl.models import IID, KT, Bernoulli, Dirichlet, Laplace, Markov, Product
from exactmdl.prediction import ModelClass, example_18_rational, example_19
from exactmdl.verify import strategies


@given(problem=strategies.problems(), data=st.data())
def test_every_prefix_follows_the_definition(problem, data):
    models, _ = problem
    x = data.draw(st.lists(st.sampled_from(models.alphabet), max_size=10))
    plain = definitions.Class.of(models)
    expected = [definitions.selected(plain, x[:t]) for t in range(len(x) + 1)]
    assert list(models.selections(x)) == expected


GAP = Fraction(1, 10**50)


@pytest.mark.parametrize(
    "models",
    [
        ModelClass([Bernoulli("0.3"), KT(2), Bernoulli("0.7"), KT(2)], tie="alternate"),
        ModelClass([Dirichlet(1 + GAP, 2), Laplace(2), Dirichlet(1 - GAP, 2)]),
        ModelClass([Bernoulli(Fraction(1, 2) + k * GAP) for k in (1, -1, 0)]),
        ModelClass([Bernoulli(Fraction(1, 3) + Fraction(k, 10**17)) for k in (1, -3, 0, 2)]),
        example_18_rational().models,
        example_19().models,
    ],
)
def test_masses_that_doubles_cannot_part_are_compared_exactly(models):
    for x in [1] * 70, random.Random(3).choices((0, 1), k=150):
        predictor = models.predictor("static")
        assert models.selections(x) == tuple(map(predictor.selected_index, predictor.states(x)))


@pytest.mark.parametrize(
    "models",
    [
        # Equal masses, which doubles reach by different roundings.
        ModelClass([Bernoulli("0.3"), Bernoulli("0.7")], tie="alternate"),
        ModelClass([KT(2), Markov([["0.4", "0.6"], ["0.55", "0.45"]]), Bernoulli("1/2")]),
        # Far below the doubles, and then all dead.
        ModelClass([IID([GAP**7, k * GAP**7 / 100], mass=GAP**9) for k in (99, 101)]),
        ModelClass([Product([["1/3", "1/2"]] * k + [[0, 0]]) for k in (1100, 999)], tie="index"),
    ],
)
def test_a_long_history(models):
    x = random.Random(5).choices((0, 1), k=980) + [0, 1, 1, 0] * 40
    found = models.selections(x)
    for t in [*range(0, 980, 49), *range(980, len(x) + 1, 3)]:
        assert found[t] == models.selected_index(x[:t])


def test_every_tie_is_found_after_thousands_of_roundings():
    mirror = ModelClass([Bernoulli("0.3"), Bernoulli("0.7")], tie=lambda ties, length: ties[-1])
    assert mirror.selections("01" * 2500) == (1, 0) * 2500 + (1,)
    assert mirror.selections("0" * 2500 + "1" * 2500) == (1, *[0] * 4999, 1)
    assert ModelClass(mirror.models[::-1], tie=mirror.tie).selections("0" * 2500 + "1" * 2500)[-1]
