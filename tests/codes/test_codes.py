"""Tables and frames as the package reads them: labels are matched, or the input is refused."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
import sympy

from exactmdl import InvalidInput, codes

A, B = pd.Series(list("xxxyyyyyyy")), pd.Series(list("uuvuvvvvvv"))
CELLS = ((2, 1), (1, 6))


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


def test_records_lose_their_totals_and_matrices_give_rows():
    records = [{"a": 1, "b": 2, "All": 3}, {"All": 6, "b": 5, "a": 1}]
    assert codes.read_table(records) == ((1, 2), (1, 5))
    assert codes.read_table(sympy.Matrix([[1, 2], [1, 5]])) == ((1, 2), (1, 5))
