from fractions import Fraction
from functools import cache
from itertools import product
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions as d
from exactmdl.exact import InvalidInput
from exactmdl.models import Bernoulli
from exactmdl.prediction import (
    ModelClass,
    RationalBernoulli,
    example_19,
    selections,
    switch_probability,
)
from exactmdl.verify.strategies import histories, problems
from tests.prediction.countable_coins import COINS, SLOW, STICKY


@given(problem=problems(), data=st.data())
def test_selections_follow_the_definition(problem, data):
    models, _ = problem
    x = data.draw(histories(len(models.alphabet), 12))
    literal = d.Class.of(models)
    assert selections(models, x) == tuple(d.selected(literal, x[:t]) for t in range(len(x) + 1))


def mass_that_switches(truth, models, start, stop):
    literal = d.Class.of(models)
    selected = cache(lambda x: d.selected(literal, x))
    return sum(
        mass
        for x, mass in d.histories(d.semimeasure(truth), truth.alphabet, stop)
        if len({selected(x[:t]) for t in range(start, stop + 1)}) > 1
    )


@given(problem=problems(), start=st.integers(0, 3))
def test_switch_probability_is_the_mass_of_the_strings_that_switch(problem, start):
    models, truth = problem
    stop = 5 if len(truth.alphabet) == 2 else 3
    exact = mass_that_switches(truth, models, start, stop)
    value = switch_probability(truth, models, start, stop)
    assert (float(value), value.as_fraction()) == (float(exact), exact)


def test_a_late_span_starts_from_the_counts():
    models = ModelClass(map(Bernoulli, [0, "1/3", "2/3"]), tie="alternate")
    exact = mass_that_switches(Bernoulli("1/4"), models, 9, 11)
    value = switch_probability(Bernoulli("1/4"), models, 9, 11)
    assert (float(value), value.as_fraction()) == (float(exact), exact)


def test_a_late_switch_has_all_its_digits():
    # The coin 1/3 wins the tie at 1,000 ones, and loses its lead to one more.
    models = ModelClass(map(Bernoulli, ["1/3", "2/3"]))
    exact = Fraction(comb(2000, 1000) * 2**1000, 3**2001)
    assert float(switch_probability(Bernoulli("1/3"), models, 2000, 2001)) == float(exact)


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


@pytest.mark.parametrize("models", [COINS, SLOW, RationalBernoulli()], ids=repr)
@pytest.mark.parametrize("start", [0, 2])
def test_the_chance_of_a_switch(models, start):
    def switches(x):
        return len({models.selected_index(x[:t]) for t in range(start, 6)}) > 1

    theirs = sum(STICKY.probability(x) for x in product((0, 1), repeat=5) if switches(x))
    ours = switch_probability(STICKY, models, start, 5)
    assert (float(ours), ours.as_fraction()) == (float(theirs), theirs)
