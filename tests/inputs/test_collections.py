"""The door for collections, tried through the public functions of every package."""

from fractions import Fraction
from itertools import repeat

import numpy as np
import pandas as pd
import pytest
import sympy

from exactmdl import InvalidInput, TooLarge, arrays, codes, complexity, models, prediction, symbolic
from exactmdl.exact import limits

BITS = [t * t % 7 % 2 for t in range(260)]  # Long enough to be read as bytes.
CHAIN = models.Markov([["1/4", "3/4"], ["1/2", "1/2"]])
COINS = prediction.ModelClass([models.Bernoulli("1/4"), models.Bernoulli("1/2")])
DAYS = pd.date_range("2024-01-30", periods=4)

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


@pytest.mark.parametrize("machine", [CHAIN, COINS.predictor("static")])
@pytest.mark.parametrize("method", ["states", "rows_along"])
def test_an_iterator_keeps_the_history_that_it_was_given(machine, method):
    history = [0, 0, 1]
    later = getattr(machine, method)(history)
    history[:] = [1]
    assert list(later) == list(getattr(machine, method)("001"))


def test_none_is_a_state_like_any_other():
    model = models.FunctionModel(lambda _: [0, 1], 2, start=None, step=lambda _, symbol: symbol)
    assert list(model.states("11")) == [None, 1, 1]


@pytest.mark.parametrize(
    "index",
    [
        DAYS,
        DAYS.to_period(),
        DAYS.astype(str),
        DAYS - DAYS[0],
        pd.CategoricalIndex(DAYS),
        pd.MultiIndex.from_arrays([["a"] * 4, DAYS]),
        pd.MultiIndex.from_product([["a", "b"], DAYS[:2]]),
    ],
)
def test_time_must_run_forwards_however_it_is_written(index):
    series = pd.Series([0, 0, 0, 1], index)
    assert CHAIN.probability(series) == CHAIN.probability("0001")
    for read in CHAIN.probability, lambda x: complexity.lags(x, 1):
        with pytest.raises(InvalidInput, match="do not run forwards"):
            read(series[::-1])
        assert read(series[::-1].sort_index()) == read(series)


def test_other_labels_do_not_order_a_series():
    assert CHAIN.probability(pd.Series([1, 0], ["b", "a"])) == Fraction(1, 4)


@pytest.mark.parametrize("names", [[1, 0], ["b", "a"]])
def test_symbolic_weights_go_to_the_rows_that_they_name(names):
    rows = pd.DataFrame([["1/4", "3/4"], [1, 0]], names)
    weights = {names[1]: "1/3", names[0]: "2/3"}
    half = sympy.Rational(1, 2)
    assert symbolic.predict(rows, weights, [], "bayes") == {0: half, 1: half}


@pytest.mark.parametrize("package", [codes, symbolic])
def test_the_numbering_of_pandas_names_symbols_beside_alpha_too(package):
    right = package.dirichlet([3, 7], [1, 5]).nats
    assert package.dirichlet(pd.Series([3, 7]), {0: 1, 1: 5}, alphabet=[1, 0]).nats == right
    assert package.dirichlet({0: 3, 1: 7}, pd.Series([1, 5]), alphabet=[1, 0]).nats == right


def test_the_numbering_of_pandas_names_columns_too():
    data, states = pd.DataFrame({1: [0, 0], 0: [0, 1]}), pd.Series([[0, 1], [0, 1, 2]])
    assert codes.family_counts(data, states) == ((1, 1), (0, 0), (0, 0))


@pytest.mark.parametrize("alpha", [[1, 5], {1: 5, 0: 1}, pd.Series([1, 5])])
def test_each_row_of_a_frame_meets_alpha_as_a_series_does(alpha):
    counts = pd.DataFrame({1: [7], 0: [3]})
    assert arrays.dirichlet(counts, alpha).tolist() == [float(codes.dirichlet([3, 7], [1, 5]).bits)]


@pytest.mark.parametrize("matrix", [sympy.Matrix, lambda rows: np.array(rows).view(np.matrix)])
def test_a_matrix_gives_its_rows(matrix):
    assert complexity.fitted_values([1, 10], matrix([[1, 2], [3, 4]])) == (11, 31)
    assert complexity.least_squares([1, 2, 4], matrix([[0, 0], [1, 0], [0, 1]])) == (1, 1, 3)
    assert models.Markov(matrix([[0, 1], [1, 0]])).probability("01") == Fraction(1, 2)
    assert prediction.LossTable(matrix([[1, 0], [1, 0]])).action(CHAIN, "") == 1


def test_a_tie_goes_to_the_first_action_of_the_first_row():
    table = prediction.LossTable([pd.Series([1, 1]), {1: 1, 0: 1}])
    assert table.action(CHAIN, "") == 0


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


def test_a_sign_takes_one_bit_or_none():
    with pytest.raises(InvalidInput, match="signed"):
        codes.decimal_length(3, signed=2)


@pytest.mark.parametrize("n", ["1 + 1", {2}, np.nan, pd.NA])
def test_sympy_never_reads_an_argument(n):
    with pytest.raises(InvalidInput):
        symbolic.nml_sum(n, 2)
