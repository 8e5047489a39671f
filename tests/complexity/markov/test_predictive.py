import random
from fractions import Fraction
from itertools import product

import pytest

from exactmdl import definitions, exact
from exactmdl.complexity import markov_complexity, predictive_model
from exactmdl.complexity.markov import predictive
from exactmdl.exact import InvalidInput, TooLarge
from exactmdl.models import Markov, Model
from exactmdl.prediction import expected_redundancy


def defined(x, m, max_order):
    steps = {k: definitions.markov_steps(x, m, k) for k in [None, *range(max_order + 1)]}
    return definitions.probability(p for _, p in definitions.predictive_choices(steps))


@pytest.mark.parametrize(("m", "max_order", "n"), [(2, 0, 8), (2, 1, 9), (2, 3, 9), (3, 2, 6)])
def test_all_short_strings_have_the_defined_probability(m, max_order, n):
    model = predictive_model(m, max_order)
    for x in product(range(m), repeat=n):
        assert model.probability(x) == defined(x, m, max_order)


@pytest.mark.parametrize("places", [0, 3])
def test_coarse_costs_choose_the_same_orders(places, monkeypatch):
    monkeypatch.setattr(predictive, "ARRAY_PLACES", places)
    generator = random.Random(places)
    for m in [2, 3] * 15:
        x = generator.choices(range(m), range(1, m + 1), k=40)
        assert predictive_model(m, 2).probability(x) == defined(x, m, 2)


@pytest.mark.parametrize(
    ("x", "alphabet", "max_order"),
    [
        ("", "ab", 2),
        ("ab", "ab", 50),
        ("abb" * 70 + "ba" * 50, "ab", 5),
        (Markov([["4/5", "1/5"], ["1/4", "3/4"]]).sample(1000, 1), 2, 2),
        (b"abracadabra" * 30, 256, 6),
    ],
    ids=["empty", "short", "periodic", "chain", "bytes"],
)
def test_single_steps_and_the_shortcut_agree_with_the_complexity(x, alphabet, max_order):
    model = predictive_model(alphabet, max_order)
    expected = markov_complexity(x, alphabet, max_order).predictive.probability
    assert Model.probability(model, x) == model.probability(x) == expected


def test_histories_merge_if_their_counts_and_last_symbols_agree():
    model, states = predictive_model(2, 2), {}
    for x in product((0, 1), repeat=9):
        *_, state = model.states(x)
        trigrams = tuple(sorted(x[t : t + 3] for t in range(7)))
        assert states.setdefault((trigrams, x[-2:]), state) == state


def test_its_promises_hold():
    model, horizon = predictive_model(3, 1), 5
    least, most = model.entry_range(horizon)
    for x in product(range(3), repeat=horizon - 1):
        for row in model.rows_along(x):
            assert sum(row) == 1 and 0 < least <= min(row) <= max(row) <= most
    assert model.never_leaks() and not model.is_factorizable()
    assert model.predict("000") != model.predict("111")


def test_the_redundancy_is_the_sum_over_all_strings():
    truth, n = Markov([["4/5", "1/5"], ["1/4", "3/4"]]), 7
    masses = {x: truth.probability(x) for x in product((0, 1), repeat=n)}
    nats = sum(p * exact.log(p / defined(x, 2, 1)) for x, p in masses.items())
    assert expected_redundancy(truth, predictive_model(2, 1), n).nats == nats


def test_it_is_a_value():
    model = predictive_model(2, 1)
    assert {model, predictive_model([0, 1], "1")} == {model}
    assert predictive_model(2, 2) != model != predictive_model("01", 1)
    with pytest.raises(AttributeError):
        model.max_order = 2


@pytest.mark.parametrize(
    ("alphabet", "max_order", "error", "cause"),
    [
        (1, 0, InvalidInput, "nothing to code"),
        ("aa", 0, InvalidInput, "each once"),
        (2, -1, InvalidInput, "max_order"),
        (2, Fraction(1, 2), InvalidInput, "max_order"),
        (2, 1001, TooLarge, "Lower max_order"),
    ],
)
def test_bad_arguments_are_named(alphabet, max_order, error, cause):
    with pytest.raises(error, match=cause):
        predictive_model(alphabet, max_order)
