"""Each kind of collection is read as the list of its entries, or is refused."""

from fractions import Fraction
from itertools import repeat

import numpy as np
import pandas as pd
import pytest
import sympy

from exactmdl import InvalidInput, TooLarge, codes, complexity, models, prediction
from exactmdl.exact import limits
from exactmdl.inputs import read_columns, read_list
from tests.inputs.samples import CHAIN, COINS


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


BITS = [t * t % 7 % 2 for t in range(260)]  # Long enough to be read as bytes.
columns = pytest.mark.parametrize(
    "column",
    [
        iter,
        pd.Index,
        pd.Categorical,
        lambda x: pd.array(x, "Int64"),
        lambda x: pd.array(x, "Float32"),
        lambda x: pd.arrays.SparseArray(x),
        lambda x: pd.Series(x, [f"r{i}" for i in range(len(x))], "UInt8"),
        lambda x: np.array(x, ">i4"),
        lambda x: np.array(x, np.longdouble),
        lambda x: np.ma.array(x, dtype=bool),
    ],
)
readers_of_a_column = pytest.mark.parametrize(
    "read",
    [
        CHAIN.probability,
        COINS.selections,
        codes.gaussian_length,
        lambda x: models.ctw(x, 2, 2),
        lambda x: complexity.markov_length(x, 2, 1),
        lambda x: complexity.least_squares(x, range(len(BITS))),
        lambda x: complexity.least_squares(range(len(BITS)), x),
    ],
)


@columns
@readers_of_a_column
def test_a_column_is_the_list_of_its_entries(column, read):
    assert read(column(BITS)) == read(BITS)


@readers_of_a_column
@pytest.mark.parametrize(
    "column",
    [
        pd.array([*BITS[1:], None], "Int64"),
        pd.Series([*BITS[1:], None], dtype="category"),
        np.ma.masked_equal(BITS, 1),
        set(BITS),
    ],
)
def test_a_missing_entry_or_a_missing_order_is_refused(column, read):
    with pytest.raises(InvalidInput):
        read(column)


@pytest.mark.parametrize("matrix", [sympy.Matrix, lambda rows: np.array(rows).view(np.matrix)])
def test_a_matrix_gives_its_rows(matrix):
    assert complexity.fitted_values([1, 10], matrix([[1, 2], [3, 4]])) == (11, 31)
    assert complexity.least_squares([1, 2, 4], matrix([[0, 0], [1, 0], [0, 1]])) == (1, 1, 3)
    assert models.Markov(matrix([[0, 1], [1, 0]])).probability("01") == Fraction(1, 2)
    assert prediction.LossTable(matrix([[1, 0], [1, 0]])).action(CHAIN, "") == 1


@pytest.mark.parametrize(
    ("read", "shape"),
    [(codes.laplace, 10**9), (codes.gaussian_length, 10**9), (codes.k2, (10**5, 10**4))],
)
def test_a_huge_array_is_sized_before_it_is_listed(read, shape):
    with pytest.raises(TooLarge):
        read(np.broadcast_to(1, shape))


def test_an_endless_iterator_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "SYMBOLS", limits.SYMBOLS._replace(most=100))
    monkeypatch.setattr(limits, "OBSERVATIONS", limits.OBSERVATIONS._replace(most=100))
    for read in CHAIN.probability, complexity.neutral_length:
        with pytest.raises(TooLarge):
            read(repeat(1))
