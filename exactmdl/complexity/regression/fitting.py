"""Least squares on all the rows, and the regressors of a polynomial or an autoregression."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, TypeVar

from flint import fmpq

from exactmdl.complexity.regression.reading import (
    Regressors,
    check_shape,
    read_column,
    read_design,
    read_intercept,
    read_regressors,
)
from exactmdl.exact import InvalidInput, Number, brief, limits, read_integer, to_fmpq, to_fraction
from exactmdl.inputs import check_time_order, is_frame, labelled, read_values

T = TypeVar("T")


def least_squares(
    y: Iterable[Number], regressors: Regressors, *, intercept: bool = True
) -> tuple[Fraction, ...]:
    """The coefficients a that minimize Σ (y − a0 − a1 u1 − a2 u2 − …)², intercept first.

    `regressors` has one row for each observation, without the intercept. `intercept=False` leaves
    a0 out. Collinear regressors leave the coefficients undetermined, and are refused.

    >>> least_squares([1, 3, 2, 5, 4, 6], [[year] for year in range(2000, 2006)])
    (Fraction(-12391, 7), Fraction(31, 35))
    >>> least_squares(range(130, 141), range(60, 71), intercept=False)
    (Fraction(251, 121),)
    """
    design = read_design(y, regressors, intercept)
    coefficients = design.least_squares(design.columns)
    dependent = [column for column in design.columns if column not in coefficients]
    if dependent:
        the_intercept_and = "the intercept and " if design.intercept else ""
        raise InvalidInput(
            f"Column {design.regressor_columns.index(dependent[0])} of regressors, counting from "
            f"0, is a linear function of {the_intercept_and}the columns before it, "
            "so the coefficients are not unique. Drop it or add rows. regression_complexity "
            "accepts such data."
        )
    return tuple(coefficients.values())


def fitted_values(
    coefficients: Iterable[Number], regressors: Regressors, *, intercept: bool = True
) -> tuple[Fraction, ...]:
    """a0 + a1 u1 + a2 u2 + … for each row, as in (2.11). Later regressors may be left unused.

    >>> fitted_values([1, "1/2"], [[0, 9], [3, 9]])
    (Fraction(1, 1), Fraction(5, 2))
    """
    intercept = read_intercept(intercept)
    values = [to_fmpq(value) for value in read_values(coefficients, "coefficients")]
    _check_labels(coefficients, regressors, intercept)
    count, columns = read_regressors(regressors)
    if not count:
        return ()
    slopes = values[1:] if intercept else values
    if len(slopes) > len(columns):
        the_intercept_and = "the intercept and " if intercept else ""
        raise InvalidInput(
            f"coefficients has {len(values)} values, but there are only "
            f"{the_intercept_and}{len(columns)} regressors."
        )
    constant = values[0] if intercept and values else fmpq(0)
    sums = [constant] * count
    for j, a in enumerate(slopes):
        sums = [s + a * fmpq(p, q) for s, p, q in zip(sums, *read_column(columns, j), strict=True)]
    return tuple(map(to_fraction, sums))


def _check_labels(coefficients: object, regressors: Any, intercept: bool) -> None:
    """Coefficients with labels must name the leading columns of a DataFrame, in order."""
    labels = list(labelled(coefficients, "coefficients") or ())
    names = labels[1:] if intercept else labels
    if names and not (is_frame(regressors) and names == list(regressors.columns[: len(names)])):
        after_the_intercept = " after the intercept" if intercept else ""
        raise InvalidInput(
            f"coefficients has the labels {brief(names)}{after_the_intercept}, "
            "which are not the leading columns of regressors. Select those columns, or pass its "
            ".to_numpy() to pair them by position."
        )


def powers(u: Iterable[Number], degree: int) -> list[tuple[Fraction, ...]]:
    """The regressors (u, u², …, u^degree) of a polynomial, as one row for each value.

    >>> powers(["1/2"], 2)
    [(Fraction(1, 2), Fraction(1, 4))]
    """
    values, degree = read_values(u, "u"), read_integer(degree, "degree")
    check_shape(len(values), degree)
    bits = sum(value.numerator.bit_length() + value.denominator.bit_length() for value in values)
    limits.DESIGN_DIGITS.check(bits * degree**2 / 2 * math.log10(2), "Use a lower degree.")
    exponents = range(1, degree + 1)
    return [tuple(to_fraction(u**power) for power in exponents) for u in map(to_fmpq, values)]


def lags(series: Iterable[Number], order: int) -> list[tuple[Fraction, ...]]:
    """The regressors (x[t−1], …, x[t−order]) of each x[t] from t = order on.

    >>> [[int(value) for value in row] for row in lags([5, 6, 7, 8], 2)]
    [[6, 5], [7, 6]]
    """
    check_time_order(series, "series")
    return lagged(read_values(series, "series"), read_integer(order, "order"))


def lagged(values: Sequence[T], order: int) -> list[tuple[T, ...]]:
    """`lags` of values that have been read."""
    check_shape(len(values) - order, order)
    if order >= len(values):
        raise InvalidInput(
            f"series has {len(values)} values, and {order} lags leave none of them to predict. "
            "Use fewer lags."
        )
    return [tuple(reversed(values[t - order : t])) for t in range(order, len(values))]
