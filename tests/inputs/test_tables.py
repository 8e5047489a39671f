import pandas as pd
import pytest

from exactmdl import InvalidInput
from exactmdl.inputs import read_count, read_strata, read_table


def test_the_margins_that_pandas_adds_are_left_out():
    table = pd.crosstab(pd.Series(list("aaabbbb")), pd.Series(list("xxyxyyy")), margins=True)
    assert read_table(table) == ((2, 1), (1, 3))


def test_labelled_rows_take_the_order_of_the_first():
    assert read_table([{"x": 2, "y": 1}, {"y": 3, "x": 1}]) == ((2, 1), (1, 3))


@pytest.mark.parametrize(
    ("table", "cause"),
    [([], "no rows"), ([[1, 2], [3]], r"table\[1\] has 1 cells"), ([[1, -2]], r"table\[0\]\[1\]")],
)
def test_what_is_no_table_of_counts_is_refused(table, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_table(table)


def test_a_stratum_with_no_cells_is_left_out():
    assert read_strata(read_count, {"m": [[1, 2]], "f": []}) == [((1, 2),)]
