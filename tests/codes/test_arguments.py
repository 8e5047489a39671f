"""Labels are matched or the input is refused."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy

from exactmdl import InvalidInput, TooLarge, codes

A, B = pd.Series(list("xxxyyyyyyy")), pd.Series(list("uuvuvvvvvv"))
CELLS = ((2, 1), (1, 6))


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
    ("counts", "alpha"),
    [
        (pd.Series([1, 1, 1, 0]).value_counts(), [2, 5]),
        (Counter([1, 1, 1, 0]), iter([2, 5])),
        (iter([1, 3]), {1: 5, 0: 2}),
        (pd.Series([1, 3]), pd.Series({1: 5, 0: 2})),
        (pd.Series({"b": 3, "a": 1}), pd.Series({"a": 2, "b": 5})),
        (Counter("bbba"), {"a": 2, "b": 5}),
    ],
)
def test_counts_meet_alpha_by_label(counts, alpha):
    assert codes.dirichlet(counts, alpha).probability == Fraction(2 * 5 * 6 * 7, 7 * 8 * 9 * 10)


@pytest.mark.parametrize(
    ("counts", "alpha"),
    [
        (pd.Series({"b": 3, "a": 1}), [2, 5]),
        ([1, 3], {"a": 2, "b": 5}),
        (Counter("bbba"), {"a": 2}),
        ([1, 3], {0: 2}),
        (pd.Series([3, 1], ["a", "a"]), {"a": 2}),
    ],
)
def test_labels_that_cannot_be_matched_are_refused(counts, alpha):
    with pytest.raises(InvalidInput):
        codes.dirichlet(counts, alpha)


@pytest.mark.parametrize(
    "table",
    [
        pd.crosstab(A, B),
        pd.crosstab(A, B, margins=True),
        pd.crosstab(A, B, margins=True, margins_name="Gesamt"),
        pd.crosstab(A, B, margins=True).iloc[:-1],
        pd.crosstab(A, B, margins=True).iloc[[2, 0, 1]].astype(float),
        pd.crosstab([A, A], B, margins=True),
        pd.crosstab(A == "y", B == "v", margins=True),
        [pd.Series({"u": 2, "v": 1}), pd.Series({"v": 6, "u": 1})],
        [{"u": 2, "v": 1}, {"v": 6, "u": 1}],
        np.array(CELLS, np.uint8),
        (iter(row) for row in CELLS),
    ],
)
def test_tables_as_pandas_makes_them(table):
    assert codes.read_table(table) == CELLS


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (pd.crosstab(A, B, margins=True, margins_name="Yekun"), "like a total"),
        (pd.DataFrame([[1, 2], [3, 4], [4, 7]], ["a", "b", "Total"]), "not the sum"),
        ([Counter("uuv"), Counter("vv")], "different labels"),
        ([pd.Series({"u": 2, "v": 1}), [1, 6]], "different labels"),
        (pd.crosstab(A, B).to_dict(), "must be a list"),
    ],
)
def test_tables_in_doubt(table, cause):
    with pytest.raises(InvalidInput, match=cause):
        codes.read_table(table)


def test_a_row_that_happens_to_be_a_sum_is_data_unless_a_word_labels_it():
    rows = [[1, 2], [3, 4], [4, 6]]
    assert codes.read_table(pd.DataFrame(rows, [2001, 2002, 2003])) == tuple(map(tuple, rows))
    with pytest.raises(InvalidInput, match="'All' of counts is the sum"):
        codes.laplace(pd.crosstab(A, B, margins=True).loc["y"])
    assert codes.laplace(pd.Series({"all": 2, "is": 4, "well": 1})) == codes.laplace([2, 4, 1])


def test_a_frame_keeps_each_columns_kind_of_number():
    big = 2**53
    frame = pd.DataFrame({"parent": [big, big + 1], "child": [0.5, 0.5]})
    assert codes.family_counts(frame, [[big, big + 1], [0.5]]) == ((1,), (1,))
    assert codes.family_counts(frame, {"child": [0.5], "parent": [big + 1, big, 0]}) == (
        (1,),
        (1,),
        (0,),
    )
    assert codes.read_table(pd.DataFrame({"a": [big + 1], "b": [2.0]})) == ((big + 1, 2),)
    with pytest.raises(InvalidInput, match="different indexes"):
        codes.family_counts([A, B[::-1]], [["x", "y"], ["u", "v"]])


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


def test_records_lose_their_totals_and_matrices_give_rows():
    records = [{"a": 1, "b": 2, "All": 3}, {"All": 6, "b": 5, "a": 1}]
    assert codes.read_table(records) == ((1, 2), (1, 5))
    assert codes.read_table(sympy.Matrix([[1, 2], [1, 5]])) == ((1, 2), (1, 5))


def test_a_state_must_be_hashable():
    with pytest.raises(InvalidInput, match="hashable"):
        codes.family_counts([[[1]]], [[0, 1]])


def test_long_priors_on_many_cells_are_refused_at_once():
    with pytest.raises(TooLarge, match="fewer digits"):
        codes.dirichlet(range(10**4), "1e-99999")
    with pytest.raises(TooLarge, match="fewer digits"):
        codes.bdeu([[1, 2]] * 10**4, "1e-99999")


def test_a_test_between_infinite_lengths_prints():
    infinite = codes.gaussian_length([1, 1])
    assert "alternative=" in repr(codes.HypothesisTest(infinite, infinite))
