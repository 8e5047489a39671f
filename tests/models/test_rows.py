"""Labels are matched or refused, and an alphabet's order never depends on what a row leaves out."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from exactmdl.exact import InvalidInput
from exactmdl.models import IID, Bernoulli, Dirichlet, FunctionModel, Markov, Product

HALF = Fraction(1, 2)
WEATHER = Markov([["3/4", "1/4"], ["1/8", "7/8"]], alphabet=["sun", "rain"])
FRAME = pd.DataFrame([[0.75, 0.25], [0.125, 0.875]], ["sun", "rain"], ["sun", "rain"])


def test_numbers_stand_in_their_own_order():
    assert Markov([{1: 1}, {0: "1/2", 1: "1/2"}]).probability("00") == 0
    assert IID({1: "1/4", 0: "3/4"}) == Bernoulli("1/4")
    assert IID(pd.Series([1, 1, 1, 0]).value_counts(normalize=True)) == Bernoulli("3/4")


@pytest.mark.parametrize(("a", "b"), ["xy", "yx"])
@pytest.mark.parametrize("kind", [Markov, Product])
def test_leaving_out_a_zero_changes_nothing(kind, a, b):
    full = kind([{a: 0, b: 1}, {a: HALF, b: HALF}])
    assert full == kind([{b: 1}, {a: HALF, b: HALF}])
    assert full.alphabet == (a, b)


@pytest.mark.parametrize("rows", [[{"b": 1}, {"a": 1}], [{"a": 1, "b": 0}, {"b": 1, "a": 0}]])
def test_rows_that_fix_no_order_need_the_alphabet(rows):
    with pytest.raises(InvalidInput, match="Pass `alphabet`"):
        Markov(rows)


def test_the_contexts_of_a_chain_give_the_order():
    assert Markov({"a": {"b": 1}, "b": {"a": 1}}, [1, 0]).probability("aba") == 1
    second = Markov({"bb": {"a": 1}, "ba": {"a": 1}, "ab": {"b": 1}, "aa": {"b": 1}})
    assert second.alphabet == ("b", "a")


def test_a_frame_of_transitions_is_read_by_both_its_labels():
    assert Markov(FRAME) == Markov(FRAME[["rain", "sun"]]) == WEATHER
    assert Markov(FRAME.iloc[::-1], alphabet=["sun", "rain"]) == WEATHER
    assert Markov(FRAME, alphabet=["rain", "sun"]).predict(["sun"]) == WEATHER.predict(["sun"])
    with pytest.raises(InvalidInput, match="not in the alphabet"):
        Markov(FRAME, alphabet=2)


def test_the_numbering_of_pandas_is_labels_only_where_it_names_the_symbols():
    plain = pd.DataFrame(FRAME.to_numpy())
    assert Markov(plain, alphabet=[1, 0]).predict([0]) == {0: Fraction(3, 4), 1: Fraction(1, 4)}
    assert Markov(plain, alphabet=["sun", "rain"]) == WEATHER
    assert Markov(pd.concat([plain, plain], ignore_index=True)).order == 2


def test_other_rows_are_read_by_label():
    row = pd.Series({"rain": 0.25, "sun": 0.75})
    symbols = ["sun", "rain"]
    models = [
        IID(row, alphabet=symbols),
        Markov(FRAME, row),
        Product(pd.DataFrame([row]), alphabet=symbols),
        FunctionModel(lambda x: row, symbols),
        Dirichlet(row, symbols),
        Dirichlet(Counter(["rain", "sun", "sun", "sun"]), symbols),
    ]
    assert {model.probability(["sun"]) for model in models} == {Fraction(3, 4)}
    with pytest.raises(InvalidInput, match="no entry for the symbol 'rain'"):
        Dirichlet(Counter(["sun"]), symbols)


def test_rows_whose_dates_run_backwards_are_refused():
    with pytest.raises(InvalidInput, match="do not run forwards"):
        Product(FRAME.set_axis(pd.to_datetime(["2021", "2020"])))


def test_fractions_of_numpy_integers_do_not_overflow():
    nearly_one = Fraction(np.int64(2**62), np.int64(2**62 + 1))
    with pytest.raises(InvalidInput, match="sum to at most 1"):
        IID([nearly_one, nearly_one])
    assert IID([nearly_one, 0]).probability("000") == Fraction(2**62, 2**62 + 1) ** 3
