import pytest

from exactmdl.codes import fair_coin_test, universal_length
from exactmdl.complexity import (
    hypothesis_test,
    markov_complexity,
    subset_complexity,
)
from exactmdl.exact import CodeLength, InvalidInput


def test_example_3_is_a_case_of_the_general_test():
    c = markov_complexity("0111011111", 2, 0)
    assert hypothesis_test(c.among([None]), c.among([0])) == fair_coin_test([2, 8])
    assert hypothesis_test(CodeLength(bits=10), c.among([0])) == fair_coin_test([2, 8])


def test_a_class_of_several_sizes_pays_for_its_choice():
    c = markov_complexity("011" * 10, "01", 3)
    test = hypothesis_test(c.among([0]), c.among([1, 2, 3]))
    assert test.statistic == c.lengths[2] + universal_length(4) - c.lengths[0]
    assert not test.accepts_null


def test_a_class_of_one_size_names_its_model():
    c = subset_complexity([1, 2, 3, 5], [[1, 0], [2, 1], [3, 0], [4, 1]])
    test = hypothesis_test(c.among([()]), c.among([(0,), (1,)]))
    assert test.alternative == c.lengths[(0,)] + CodeLength(bits=1)


def test_bad_input_is_named():
    with pytest.raises(InvalidInput, match="null is 1"):
        hypothesis_test(1, CodeLength(bits=1))
    with pytest.raises(InvalidInput, match="same data"):
        hypothesis_test(markov_complexity("0", 2, 1), markov_complexity("01", 2, 1))
