"""Which arrays become Python's numbers at once, and that the others keep their meaning."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from exactmdl import InvalidInput, TooLarge, codes
from exactmdl.exact import limits
from exactmdl.inputs import read_columns, read_list


@pytest.mark.parametrize("wrap", [np.array, pd.Series])
@pytest.mark.parametrize(
    ("dtype", "entry"),
    [("int8", -128), ("int64", 2**53 + 1), ("uint64", 2**64 - 1), ("float64", 5e-324)],
)
def test_integers_and_doubles_become_the_same_numbers_of_python(wrap, dtype, entry):
    [found] = read_list(wrap([entry], dtype=dtype), "values")
    assert (type(found), found) == (type(entry), entry)


def test_a_table_becomes_nested_lists():
    table = np.arange(6).reshape(2, 3).T
    assert read_list(table, "table") == [[0, 3], [1, 4], [2, 5]]
    assert read_columns(pd.DataFrame(table), "table") == [[0, 1, 2], [3, 4, 5]]


@pytest.mark.parametrize("dtype", [bool, np.float16, np.float32, np.longdouble, "m8[ns]", "M8[ns]"])
def test_other_entries_keep_their_type(dtype):
    array = np.ones(2, dtype)
    assert set(map(type, read_list(array, "values"))) == {array.dtype.type}


def test_a_short_float_is_a_parameter_only_if_it_is_the_decimal_that_it_prints_as():
    alpha = np.full(2, 2.0**-20)
    assert codes.dirichlet([3, 7], alpha) == codes.dirichlet([3, 7], Fraction(1, 2**20))
    with pytest.raises(InvalidInput, match="not exactly that decimal"):
        codes.dirichlet([3, 7], alpha.astype(np.float32))


@pytest.mark.parametrize(
    "counts",
    [
        np.array(3),
        np.array([[3, 7]]),
        np.array([3, -7]),
        np.array([3, 1e23]),
        np.array([3, 7], "m8[ns]"),
        np.ma.masked_equal([3, 7], 7),
        pd.Series([3, None], dtype="Int64"),
    ],
)
def test_what_is_no_list_of_counts_is_refused(counts):
    with pytest.raises(InvalidInput):
        codes.laplace(counts)


@pytest.mark.parametrize("shape", [(4,), (10**12, 0), (1, 10**12)])
def test_an_array_past_a_limit_is_not_listed(shape):
    with pytest.raises(TooLarge):
        read_list(np.broadcast_to(1, shape), "values", limits.Limit("entries", 3))


def test_a_numbered_series_is_still_matched_to_an_alphabet_in_another_order():
    counts, alpha = pd.Series([3, 7]), {0: 1, 1: 5}
    for alphabet in (0, 1), (1, 0):
        assert codes.dirichlet(counts, alpha, alphabet=alphabet) == codes.dirichlet([3, 7], [1, 5])
