from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import pytest

from exactmdl.complexity import (
    autoregressive_complexity,
    fitted_values,
    lags,
    least_squares,
    polynomial_complexity,
    powers,
    predictive_least_squares,
    regression_complexity,
    subset_complexity,
)
from exactmdl.exact import InvalidInput, TooLarge
from tests.complexity.regression.tables import U, Y

DAYS = pd.date_range("2020-01-01", periods=6)


def test_arrays_and_text_are_read_exactly():
    expected = least_squares(Y, U)
    assert least_squares(np.array(Y, np.float32), np.array(U)) == expected
    assert least_squares(map(str, Y), ([str(u) for u in row] for row in U)) == expected
    assert least_squares(["0.1", "0.2"], [[], []]) == (Fraction(3, 20),)
    assert least_squares([0.1], [[]]) == (Fraction(0.1),)


@pytest.mark.parametrize("n", [6, 1200])
def test_a_result_does_not_change_with_its_input(n):
    y, u = np.arange(n) % 5.0, np.arange(n) % 3.0
    expected, c = regression_complexity(y.copy(), u.copy()), regression_complexity(y, u)
    y[:] = u[:] = 0
    assert (c.lengths, c.estimate_at(2)) == (expected.lengths, expected.estimate_at(2))


@pytest.mark.parametrize(
    "call",
    [
        least_squares,
        regression_complexity,
        subset_complexity,
        partial(predictive_least_squares, k=2),
        partial(polynomial_complexity, max_degree=1),
    ],
)
def test_rows_with_different_labels_are_refused(call):
    u = pd.Series([1, 2, 4])
    with pytest.raises(InvalidInput, match="different indexes"):
        call(u.sort_values(ascending=False), u)


def test_labels_of_columns_are_matched_or_refused():
    frame = pd.DataFrame(U, columns=["u", "square"])
    with pytest.raises(InvalidInput, match="different indexes"):
        least_squares(Y[:2], [frame.iloc[0], frame.iloc[1][::-1]])
    coefficients = pd.Series({"const": 1, "u": 2})
    assert fitted_values(coefficients, frame) == (1, 3, 3, 7, 5, 9)
    with pytest.raises(InvalidInput, match="not the leading columns"):
        fitted_values(coefficients, frame[["square", "u"]])


@pytest.mark.parametrize(
    "call",
    [
        lambda x: regression_complexity(x, U),
        lambda x: regression_complexity(Y, x.to_frame()),
        lambda x: regression_complexity(x, U, order="greedy", start=1),
        lambda x: subset_complexity(x, U),
        lambda x: predictive_least_squares(x, U, 2),
        lambda x: polynomial_complexity(Y, x, 1),
        lambda x: autoregressive_complexity(x, 1, order="greedy"),
        lambda x: lags(x, 1),
    ],
)
def test_dates_that_run_backwards_are_refused_where_order_matters(call):
    with pytest.raises(InvalidInput, match="do not run forwards"):
        call(pd.Series(Y, DAYS[::-1]))


def test_dates_do_not_matter_to_an_unordered_list():
    backwards = pd.Series(Y, DAYS[::-1])
    assert least_squares(backwards, U) == least_squares(Y, U)
    assert predictive_least_squares(backwards, U, 2, order="best") == Fraction(13399, 1058)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: least_squares([], []), "empty"),
        (lambda: least_squares([1, 2], [[1]]), "2 values but regressors has 1 rows"),
        (lambda: least_squares([1, 2], [[1], [1, 2]]), r"regressors\[1\] has 2"),
        (lambda: least_squares([1, 2], [[1], 2]), r"regressors\[1\] is 2"),
        (lambda: least_squares([1, float("nan")], [[1], [2]]), r"y\[1\] is nan"),
        (lambda: least_squares([1, 2], [[1], ["n/a"]]), r"regressors\[1\]\[0\]"),
        (lambda: predictive_least_squares(Y, U, 4), "at most 3"),
        (lambda: predictive_least_squares(Y, U, 1, order="sorted"), "given, greedy, best"),
        (lambda: regression_complexity(Y, U, variance=0), "variance"),
        (lambda: regression_complexity(Y, U, variance="fit"), 'or "fitted"'),
        (lambda: regression_complexity(Y, U, intercept="no"), "intercept is 'no'"),
        (lambda: regression_complexity(Y, U, start=6), "none of the 6 rows"),
        (lambda: regression_complexity(Y, U, start=-1), "start is -1"),
        (lambda: regression_complexity(Y, U, variance=0.1), "variance is the float"),
        (lambda: regression_complexity(Y, U).errors(4), "names no model"),
        (lambda: regression_complexity(Y, U, order="best").predictive, "no purely predictive"),
        (lambda: polynomial_complexity(Y, [1], 2), "but u has 1"),
        (lambda: autoregressive_complexity(Y, 6), "fewer lags"),
        (lambda: fitted_values([1, 2, 3], [[1]]), "coefficients has 3"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: regression_complexity(range(17), range(17), order="best"),
        lambda: regression_complexity(range(30_001), range(30_001), order="greedy"),
        lambda: subset_complexity([1], [[1] * 16]),
        lambda: subset_complexity(range(2000), [[1] * 15] * 2000),
        lambda: polynomial_complexity(Y, Y, 10**9),
        lambda: polynomial_complexity(range(100), [1 / i for i in range(1, 101)], 99).best,
        lambda: least_squares(range(160), powers([10**50 + i for i in range(160)], 150)),
        lambda: least_squares([Fraction(1, i) for i in range(1, 50_001)], range(50_000)),
    ],
)
def test_limits_are_checked_before_the_work(call):
    with pytest.raises(TooLarge):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: polynomial_complexity(range(3), ["1e-999999", 1, 2], 3), "word operations"),
        (lambda: autoregressive_complexity([0] * 60_000, 199), "cells"),
        (lambda: polynomial_complexity([0] * 60_000, [0] * 60_000, 199), "cells"),
    ],
)
def test_a_design_is_sized_before_it_is_built(call, message):
    with pytest.raises(TooLarge, match=message):
        call()
