"""Each kind of argument reads labelled counts in its own way."""

from collections import Counter
from fractions import Fraction

import pandas as pd
import pytest

from exactmdl import InvalidInput, codes


@pytest.mark.parametrize("code", [codes.laplace, codes.kt, codes.nml])
def test_a_counter_needs_its_alphabet(code):
    assert code(Counter("abb"), alphabet="abc") == code([1, 2, 0])
    assert code(pd.Series([2, 2, 0]).value_counts(), alphabet=4) == code([1, 0, 2, 0])
    with pytest.raises(InvalidInput, match="alphabet"):
        code(Counter("abb"))
    with pytest.raises(InvalidInput, match="label 'd'"):
        code(Counter("abd"), alphabet="abc")
    with pytest.raises(InvalidInput, match="one entry for each"):
        code([1, 2], alphabet="abc")


@pytest.mark.parametrize("code", [codes.maximum_likelihood, codes.entropy, codes.log_multinomial])
def test_a_counter_is_enough_where_absent_symbols_add_nothing(code):
    assert code(Counter({5: 1, 9: 3})) == code([1, 0, 3]) == code(iter([3, 1]))


def test_a_coin_may_show_one_side_only():
    for counts in Counter("hhh"), pd.Series(list("hhh")).value_counts():
        assert codes.fair_coin_test(counts).alternative.probability == Fraction(1, 4)
    with pytest.raises(InvalidInput, match="two counts"):
        codes.fair_coin_test([3])


@pytest.mark.parametrize(
    "weights",
    [
        pd.Series({"a": 0.1, "b": 0.2, "Total": 0.3}),
        pd.Series({"a": "1", "b": "2", "All": "3"}),
        pd.Series({"a": 100, "b": 100, "All": 200}, dtype="uint8"),
        {"a": 1, "b": 2, "Total": 3},
    ],
)
def test_a_total_beside_weights_is_refused(weights):
    with pytest.raises(InvalidInput, match="sum of the others"):
        codes.entropy(weights)


def test_a_counted_word_is_no_total():
    assert codes.entropy(Counter(["all", "all", "of", "it"])).bits == 1.5
