from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl.exact import InvalidInput
from exactmdl.models import Bernoulli
from exactmdl.prediction import ModelClass, example_19, selections, switch_probability
from tests.prediction import literal


@given(example=literal.classes(), data=st.data())
def test_selections_follow_the_definition(example, data):
    models, _ = example
    x = data.draw(st.lists(st.sampled_from(models.alphabet), max_size=12))
    assert selections(models, x) == tuple(
        literal.selected(models, x[:t]) for t in range(len(x) + 1)
    )


@given(example=literal.classes(), start=st.integers(0, 3))
def test_switch_probability_is_the_mass_of_the_strings_that_switch(example, start):
    models, truth = example
    stop = literal.horizon_for(truth)
    exact = sum(
        mass
        for x, mass in literal.histories(truth, stop)
        if len({literal.selected(models, x[:t]) for t in range(start, stop + 1)}) > 1
    )
    value = switch_probability(truth, models, start, stop)
    assert (float(value), value.as_fraction()) == (float(exact), exact)


def test_a_lead_too_small_for_balls_is_settled_in_integers():
    hair = Fraction(1, 2**500)
    models = ModelClass([Bernoulli("1/3"), Bernoulli(Fraction(2, 3) + hair)], [0.5, 0.5])
    mirror = ModelClass([Bernoulli(Fraction(2, 3) + hair), Bernoulli("1/3")], [0.5, 0.5])
    assert selections(models, "1010") == (0, 1, 0, 1, 0)
    assert selections(mirror, "1010") == (0, 0, 1, 0, 1)


def test_example_19_keeps_switching():
    models, truth = example_19()
    assert switch_probability(truth, models, 60, 100) > Fraction(3, 4)
    with pytest.raises(InvalidInput, match="start"):
        switch_probability(truth, models, 5, 4)
