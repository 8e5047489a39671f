import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions
from exactmdl.models import KT, Bernoulli, Dirichlet, Laplace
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
        example_18_rational().models,
        example_19().models,
    ],
)
def test_masses_that_balls_cannot_part_are_compared_exactly(models):
    for x in [1] * 70, random.Random(3).choices((0, 1), k=150):
        predictor = models.predictor("static")
        assert models.selections(x) == tuple(map(predictor.selected_index, predictor.states(x)))
