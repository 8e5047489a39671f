import pickle
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest

from exactmdl.codes import laplace, universal_length
from exactmdl.complexity import markov_complexity, markov_length
from exactmdl.exact import InvalidInput, TooLarge, code_length
from tests.complexity.markov.chains import check_against_the_definition


def test_ties_are_exact_on_every_short_binary_string():
    for x in product(range(2), repeat=7):
        check_against_the_definition((0, *x), 2, 3)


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


def test_units_are_not_confused():
    c = markov_complexity("00111", "01", 0)
    assert f"{c.nonpredictive_lengths[0].bits:.29f}" == "6.01571701971702436892554003035"
    assert c.nonpredictive_key is None
    assert c.nonpredictive.bits == 5


def test_the_predictive_code_is_a_distribution():
    codes = [markov_complexity(x, 3, 2).predictive for x in product(range(3), repeat=4)]
    assert sum(code.probability for code in codes) == 1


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


def test_a_series_is_read_forwards_in_time():
    x = pd.Series([0, 1, 1, 0, 1], pd.date_range("2020-01-01", periods=5))
    assert markov_length(x, 2, 1).probability == Fraction(1, 36)
    with pytest.raises(InvalidInput, match="do not run forwards"):
        markov_complexity(x[::-1], 2, 1)
