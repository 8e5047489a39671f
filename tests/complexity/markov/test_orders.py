import pickle
import random
from collections import defaultdict
from fractions import Fraction
from itertools import product
from math import prod

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions
from exactmdl.codes import laplace, universal_length
from exactmdl.complexity import costs, markov_complexity, markov_length
from exactmdl.complexity.markov import gram_counts, step_costs
from exactmdl.complexity.markov.repeats import repeats
from exactmdl.exact import InvalidInput, TooLarge, code_length, limits, log
from exactmdl.filters.logarithms import fixed_logs_up_to
from exactmdl.models import IID, Markov
from tests.truth import worst_log


def check_against_the_definition(x, m, max_order):
    c = markov_complexity(x, m, max_order)
    steps = {key: definitions.markov_steps(x, m, key) for key in (None, *range(max_order + 1))}
    masses = {key: prod(row) for key, row in steps.items()}
    assert {key: length.probability for key, length in c.lengths.items()} == masses
    assert c.ties == tuple(key for key in masses if masses[key] == max(masses.values()))
    assert c.best == c.ties[0]
    chosen = definitions.predictive_choices(steps)
    assert [(step.key, step.length.probability) for step in c.trace()] == chosen
    assert c.predictive.probability == prod(p for _, p in chosen)
    assert [step.probability for step in c.steps(max_order)] == steps[max_order]


@st.composite
def sequences(draw):
    m = draw(st.sampled_from([2, 2, 3, 5, 256]))
    motif = draw(st.lists(st.integers(0, m - 1), max_size=25))
    return motif * draw(st.integers(1, 3)), m


@given(sequences(), st.integers(0, 9))
def test_lengths_and_choices_follow_the_definition(case, max_order):
    check_against_the_definition(*case, max_order)


def test_ties_are_exact_on_every_short_binary_string():
    for x in product(range(2), repeat=7):
        check_against_the_definition((0, *x), 2, 3)


@pytest.mark.parametrize("m", [2, 3, 27, 256, 70_000])
def test_totals_and_ties_carry_across_blocks(short_blocks, m):
    rng = random.Random(m)
    words = [[rng.randrange(m) for _ in range(12)] for _ in range(3)]
    x = [rng.randrange(m) for _ in range(40)] + [s for _ in range(16) for s in rng.choice(words)]
    check_against_the_definition(x, m, 10)


def test_bytes_that_differ_only_nine_places_back_are_told_apart():
    tail = bytes(range(200, 208))
    x = (b"\x00" + tail + b"A" + b"\x80" + tail + b"B") * 6
    check_against_the_definition(x, 256, 9)


def test_the_worked_example():
    c = markov_complexity("0110110110110100", "01", 3)
    assert dict(c.parameters) == {None: 0, 0: 1, 1: 2, 2: 4, 3: 8}
    assert [c.lengths[o].probability.denominator for o in range(4)] == [194480, 105840, 18000, 8000]
    assert c.predictive.probability == Fraction(1, 24000)
    assert c.semi_predictive == code_length("1/18000") + universal_length(4)
    assert markov_complexity("1111111", "01", 0).predictive.probability == Fraction(3, 32)


def test_example_1_is_laplaces_rule():
    c = markov_complexity("0111011011", 2, 0).among([0])
    assert c.predictive == c.lengths[0] == laplace([3, 7])


@given(sequences(), st.integers(0, 3))
def test_nonpredictive_lengths_follow_the_definition(case, order):
    x, m = case
    likelihood = code_length(definitions.markov_likelihood(x, m, order))
    penalty = log(max(len(x), 1)) * m**order * (m - 1) / 2
    c = markov_complexity(x, m, order)
    assert c.nonpredictive_lengths[order].nats == likelihood.nats + penalty
    assert c.nonpredictive == min(c.nonpredictive_lengths.values())


def test_units_are_not_confused():
    c = markov_complexity("00111", "01", 0)
    assert f"{c.nonpredictive_lengths[0].bits:.29f}" == "6.01571701971702436892554003035"
    assert c.nonpredictive_key is None
    assert c.nonpredictive.bits == 5


def test_the_predictive_code_is_a_distribution():
    codes = [markov_complexity(x, 3, 2).predictive for x in product(range(3), repeat=4)]
    assert sum(code.probability for code in codes) == 1


@pytest.mark.parametrize(("m", "order"), [(2, 0), (2, 3), (3, 2), (2, 15), (256, 2), (256, 8)])
def test_the_final_estimate_is_the_next_prediction(m, order):
    rng = random.Random(order)
    x = [rng.randrange(m) for _ in range(17)] * 3
    estimate = markov_complexity(x, m, order).estimate_at(order)
    for symbol in {x[0], m - 1, 0}:
        assert estimate.predict(x)[symbol] == definitions.markov_steps([*x, symbol], m, order)[-1]
    if order:
        assert estimate.predict(x[: order - 1])[0] == Fraction(1, m)
        assert markov_complexity(x[:2], m, order).estimate_at(order).predict(x)[0] <= Fraction(2, m)


def test_small_estimates_are_ordinary_models():
    c = markov_complexity("aabab", "ab", 1)
    assert c.estimate_at(None) == IID({"a": "1/2", "b": "1/2"})
    assert c.estimate_at(0) == IID({"a": "4/7", "b": "3/7"})
    assert c.estimate_at(1) == Markov([["2/5", "3/5"], ["2/3", "1/3"]], alphabet="ab")


@pytest.mark.parametrize(
    ("sequence", "alphabet"),
    [
        ("01101", 2),
        ("é😀😀é😀", "é😀"),
        (b"ACCAC", b"AC"),
        (bytearray([0, 1, 1, 0, 1]), 2),
        (np.array([0, 1, 1, 0, 1], np.uint64), 2),
        (np.array([-1, 10**12, 10**12, -1, 10**12]), [-1, 10**12]),
        (np.array([False, True, True, False, True]), 2),
        (np.array(["rain", "sun", "sun", "rain", "sun"]), ["rain", "sun"]),
        (iter([(0, 0), None, None, (0, 0), None]), [(0, 0), None]),
    ],
)
def test_any_alphabet_gives_the_same_lengths(sequence, alphabet):
    assert markov_complexity(sequence, alphabet, 2).lengths[1].probability == Fraction(1, 36)


@pytest.mark.parametrize(
    ("sequence", "alphabet", "max_order", "message"),
    [
        ("ACGN", "ACGT", 1, "'N' at position 3"),
        (b"\x00\x02", 2, 1, "2 at position 1"),
        ([0, [1]], 2, 1, "position 1"),
        (np.array([0, -1]), 2, 1, "position 1"),
        (np.zeros((2, 2), int), 2, 1, "position 0"),
        ("11", 12, 1, "Pass a list"),
        ({0, 1}, 2, 1, "must be a list"),
        ("aa", "a", 1, "nothing to code"),
        ("01", 2, -1, "max_order"),
    ],
)
def test_bad_input_is_named(sequence, alphabet, max_order, message):
    with pytest.raises(InvalidInput, match=message):
        markov_complexity(sequence, alphabet, max_order)


def test_limits_are_checked_at_once():
    with pytest.raises(TooLarge, match="max_order"):
        markov_complexity("01", 2, 10**9)
    with pytest.raises(TooLarge, match="max_order"):
        markov_complexity(bytes(3 * 10**6), 2, 1000)
    with pytest.raises(TooLarge, match="symbols in a sequence"):
        markov_complexity(bytes(10**8 + 1), 2, 1)
    with pytest.raises(TooLarge, match="symbols in a sequence"):
        markov_complexity(range(10**30), 2, 1)


def test_the_result_does_not_change_with_its_input_and_pickles():
    x = np.array([0, 1, 1, 0, 1], np.uint8)
    c = markov_complexity(x, 2, 1)
    x[:] = 0
    assert c.lengths[0] == laplace([2, 3])
    assert c.predictive == pickle.loads(pickle.dumps(c)).predictive


def test_fixed_logs_up_to_are_within_their_bound():
    logs = fixed_logs_up_to(2**20 + 1)
    for v in [*range(1, 200), *(2**e + d for e in range(8, 21) for d in (-1, 0, 1))]:
        assert abs(log(v) * 2**40 - int(logs[v - 1])) < 1


def test_orders_that_draw_level_as_one_over_t_are_followed_exactly():
    # The two best orders then differ by less than rounded totals can see, at every step.
    n, x = 700_000, "0101011"
    steps = {key: definitions.markov_steps(x + "0" * 999, 2, key) for key in (None, *range(9))}
    chosen = definitions.predictive_choices(steps)
    key, last = chosen[-1]
    seen = last.numerator  # Each further 0 has the probability j/(j + 1), which telescopes.
    assert last == Fraction(seen, seen + 1)
    expected = prod(p for _, p in chosen) * Fraction(seen + 1, seen + 1 + n - 999)
    c = markov_complexity(x + "0" * n, "01", 8)
    assert (c.best, c.predictive.probability) == (key, expected)


@given(st.lists(st.integers(0, 1), max_size=60), st.sampled_from([7, 1000]))
def test_choices_stand_when_rounded_totals_settle_nothing(x, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(costs, "BLOCK", block)
        patch.setattr(step_costs, "fixed_logs_up_to", lambda most: np.zeros(most, np.int64))
        check_against_the_definition(x, 2, 3)


def test_choices_stand_when_logarithms_are_rounded_to_whole_nats(monkeypatch):
    logs = np.array([worst_log(n, 0) for n in range(1, 50)])
    monkeypatch.setattr(step_costs, "fixed_logs_up_to", lambda most: logs[:most])
    for seed in range(5):
        check_against_the_definition(random.Random(seed).choices(range(2), k=40), 2, 2)


@pytest.mark.parametrize("value", ["lengths", "predictive"])
def test_long_contexts_are_sized_before_they_are_sorted(monkeypatch, value):
    x = bytes(1000)
    monkeypatch.setattr(limits, "CONTEXT_BYTES", limits.CONTEXT_BYTES._replace(most=50_000))
    assert getattr(markov_complexity(x, 2, 8), value)
    monkeypatch.delattr(gram_counts, "group")
    with pytest.raises(TooLarge, match="sorting long Markov contexts"):
        getattr(markov_complexity(x, 2, 9), value)


def test_short_grams_are_counted_again_in_any_order_of_asking(short_blocks):
    rng = random.Random(0)
    x = rng.choices(range(2), k=100)
    for g, found in enumerate(repeats(np.array(x, np.uint8), 2, 9)):
        earlier = [sum(x[s - g : s] == x[t - g : t] for s in range(g, t)) for t in range(101)]
        for start, stop in (sorted(rng.choices(range(102), k=2)) for _ in range(20)):
            assert found[start:stop].tolist() == earlier[start:stop]


def test_running_out_of_memory_in_the_predictive_code_is_too_large(monkeypatch):
    monkeypatch.setattr(step_costs, "fixed_logs_up_to", lambda most: np.empty(2**62, np.uint8))
    with pytest.raises(TooLarge, match="memory ran out"):
        _ = markov_complexity("0110", 2, 1).predictive


@given(sequences(), st.integers(0, 3), st.sampled_from([1, Fraction(1, 2), Fraction(7, 3)]))
def test_one_length_is_a_dirichlet_rule_in_each_context(case, order, alpha):
    (x, m), following = case, defaultdict(list)
    for t in range(order, len(x)):
        following[tuple(x[t - order : t])].append(x[t])
    prior = dict.fromkeys(range(m), Fraction(alpha))
    steps = [
        p for symbols in following.values() for p in definitions.dirichlet_steps(symbols, prior)
    ]
    expected = definitions.probability(steps) / m ** min(order, len(x))
    assert markov_length(x, m, order, alpha=alpha).probability == expected


def test_a_series_is_read_forwards_in_time():
    x = pd.Series([0, 1, 1, 0, 1], pd.date_range("2020-01-01", periods=5))
    assert markov_length(x, 2, 1).probability == Fraction(1, 36)
    with pytest.raises(InvalidInput, match="do not run forwards"):
        markov_complexity(x[::-1], 2, 1)
