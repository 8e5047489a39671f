import numpy as np
import pandas as pd
import pytest

from exactmdl import InvalidInput, codes


def test_totals_are_added_without_overflow():
    rows = list(np.array([[200, 2], [100, 4], [44, 6]], np.uint8))  # 300 is 44 in a byte.
    with pytest.raises(InvalidInput, match="not the sum"):
        codes.total_row(rows, ["a", "b", "All"])


def test_the_totals_of_a_stacked_table_and_of_strata_are_refused():
    table = pd.crosstab(pd.Series(list("aabbab")), pd.Series(list("xyxyxx")), margins=True)
    with pytest.raises(InvalidInput, match="sum of the others"):
        codes.entropy(table.stack())
    strata = {"m": [[3, 1], [1, 3]], "f": [[2, 1], [1, 5]], "All": [[5, 2], [2, 8]]}
    with pytest.raises(InvalidInput, match="sum of the others"):
        codes.conditional_g_statistic(strata)
    assert codes.conditional_g_statistic(list(strata.values())) > 0


def test_no_rows_have_no_total():
    assert codes.total_row([], []) is None
