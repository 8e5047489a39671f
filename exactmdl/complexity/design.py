"""The data of a regression as integers, and least squares on all of it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import fmpq, fmpq_mat, fmpz_mat

from exactmdl.complexity.denominators import common_denominator
from exactmdl.exact import (
    InvalidInput,
    Number,
    limits,
    read_integer,
    read_list,
    read_number,
    to_fmpq,
    to_fraction,
)

Regressors = Iterable[Iterable[Number]] | Iterable[Number]
Columns = tuple[int, ...]


@dataclass(frozen=True)
class Design:
    """Rows (y, 1, u1, u2, …) of integers. A true value is its integer times its column's scale."""

    rows: list[tuple[int, ...]]
    scales: list[Fraction]
    bits: list[int]  # Each column's entries are below 2^bits in size.

    @property
    def columns(self) -> Columns:
        """The places of the intercept and the regressors."""
        return tuple(range(1, len(self.scales)))

    def sorted_rows(self) -> tuple[list[int], list[tuple[int, ...]]]:
        """The indices and the rows, smallest row first, which is how a tie is broken."""
        indices = sorted(range(len(self.rows)), key=self.rows.__getitem__)
        return indices, [self.rows[i] for i in indices]

    def words(self, columns: Columns) -> float:
        """Hadamard's bound, in 64-bit words, on a Gram determinant and on an error's numerator."""
        n = len(self.rows)
        return (self.bits[0] + sum(2 * self.bits[c] + n.bit_length() for c in columns[:n])) / 64

    def least_squares(self, columns: Columns) -> list[Fraction | None]:
        """The coefficients of these columns. One that depends on those before it gets None."""
        return [
            None if value is None else to_fraction(value) * self.scales[0] / self.scales[column]
            for value, column in zip(self._solve(columns), columns, strict=True)
        ]

    def residual(self, columns: Columns) -> Fraction:
        """The least sum of squared residuals."""
        y = self._gram[0]
        solution = zip(self._solve(columns), columns, strict=True)
        explained = sum((value * y[column] for value, column in solution if value), fmpq(0))
        return to_fraction(y[0] - explained) * self.scales[0] ** 2

    def fitted(self, columns: Columns) -> tuple[Fraction, ...]:
        """The least-squares value of each row."""
        scale = to_fmpq(self.scales[0])
        weights = fmpq_mat(len(self.scales), 1)
        for value, column in zip(self._solve(columns), columns, strict=True):
            weights[column, 0] = (value or 0) * scale
        return tuple(map(to_fraction, (fmpq_mat(fmpz_mat(self.rows)) * weights).entries()))

    def _solve(self, columns: Columns) -> list[fmpq | None]:
        k, words = len(columns), self.words(columns)
        work = (k**3 * words + k * words**1.5 + len(self.rows) * k * words) / 3
        limits.REGRESSION_WORK.check(work, "Use fewer regressors or decimals.")
        solution: list[fmpq | None] = [None] * len(columns)
        normal = fmpz_mat([[self._gram[i][j] for j in (*columns, 0)] for i in columns])
        reduced, denominator, rank = normal.rref()
        for row in reduced.tolist()[:rank]:
            pivot = next(j for j, entry in enumerate(row) if entry)
            solution[pivot] = fmpq(row[-1], denominator)
        return solution

    @cached_property
    def _gram(self) -> list[list[Any]]:
        data = fmpz_mat(self.rows)
        return (data.transpose() * data).tolist()


def read_design(y: Iterable[Number], regressors: Regressors, name: str = "regressors") -> Design:
    """Read a response and its regressors, given as one row for each observation."""
    response, rows = read_values(y, "y"), read_rows(regressors)
    if len(rows) != len(response):
        raise InvalidInput(
            f"y has {len(response)} values but {name} has {len(rows)} rows. "
            "Give one row for each observation, an empty one if there is no regressor."
        )
    if not rows:
        raise InvalidInput("y is empty: a regression needs at least one observation.")
    _check_shape(len(rows), len(rows[0]))
    columns = [response, [Fraction(1)] * len(rows), *zip(*rows, strict=True)]
    integers, scales = zip(*(_scaled(column, len(columns)) for column in columns), strict=True)
    bits = [max(map(abs, column)).bit_length() for column in integers]
    return Design(list(zip(*integers, strict=True)), list(scales), bits)


def read_values(values: Iterable[Number], name: str) -> list[Fraction]:
    """Read a list of observations."""
    values = read_list(values, name)
    try:
        return [read_number(value, name) for value in values]
    except InvalidInput:  # Naming every place beforehand would cost as much as reading it.
        return [read_number(value, f"{name}[{i}]") for i, value in enumerate(values)]


def read_rows(regressors: Regressors) -> list[list[Fraction]]:
    """Read rows of equal length. A flat list is a single regressor."""
    given: list[Any] = read_list(regressors, "regressors")
    if all(isinstance(row, str) or not isinstance(row, Iterable) for row in given):
        return [[value] for value in read_values(given, "regressors")]
    rows = [read_values(row, f"regressors[{i}]") for i, row in enumerate(given)]
    for i, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InvalidInput(
                f"regressors[{i}] has {len(row)} values but regressors[0] has {len(rows[0])}. "
                "Every row needs one value for each regressor."
            )
    return rows


def _check_shape(rows: int, regressors: int) -> None:
    limits.COEFFICIENTS.check(regressors + 1)
    limits.CELLS.check(rows * regressors, "Use fewer rows or regressors.")


def _scaled(column: Sequence[Fraction], width: int) -> tuple[list[int], Fraction]:
    """Coprime integers, and the positive scale that turns them back into the column."""
    numerators = [value.numerator for value in column]
    largest = max(map(int.bit_length, numerators))

    def check(bits: int) -> None:
        advice, bits = "Round the data to fewer digits, or use fewer rows.", max(bits, largest)
        limits.DESIGN_DIGITS.check(len(column) * width * bits * math.log10(2), advice)
        limits.REGRESSION_WORK.check(len(column) * (bits / 64) ** 2, advice)

    common, factor = common_denominator(column, check), math.gcd(*numerators) or 1
    pairs = zip(numerators, column, strict=True)
    return [p // factor * (common // value.denominator) for p, value in pairs], Fraction(
        factor, common
    )


def least_squares(y: Iterable[Number], regressors: Regressors) -> tuple[Fraction, ...]:
    """The coefficients a that minimize Σ (y − a0 − a1 u1 − a2 u2 − …)², intercept first.

    `regressors` has one row for each observation, without the intercept. Collinear regressors
    leave the coefficients undetermined, and are refused.

    >>> least_squares([1, 3, 2, 5, 4, 6], [[year] for year in range(2000, 2006)])
    (Fraction(-12391, 7), Fraction(31, 35))
    """
    design = read_design(y, regressors)
    coefficients = design.least_squares(design.columns)
    if None in coefficients:
        raise InvalidInput(
            f"Column {coefficients.index(None) - 1} of regressors, counting from 0, is a linear "
            "function of the intercept and the columns before it, so the coefficients are not "
            "unique. Drop it or add rows. regression_complexity accepts such data."
        )
    return tuple(value for value in coefficients if value is not None)


def fitted_values(coefficients: Iterable[Number], regressors: Regressors) -> tuple[Fraction, ...]:
    """a0 + a1 u1 + a2 u2 + … for each row, as in (2.11). Later regressors may be left unused.

    >>> fitted_values([1, "1/2"], [[0, 9], [3, 9]])
    (Fraction(1, 1), Fraction(5, 2))
    """
    values = [to_fmpq(value) for value in read_values(coefficients, "coefficients")]
    rows = read_rows(regressors)
    if rows and len(values) > len(rows[0]) + 1:
        raise InvalidInput(
            f"coefficients has {len(values)} values, but there are only the intercept and "
            f"{len(rows[0])} regressors."
        )
    return tuple(
        to_fraction(
            sum(
                (a * to_fmpq(u) for a, u in zip(values, [Fraction(1), *row], strict=False)), fmpq(0)
            )
        )
        for row in rows
    )


def powers(u: Iterable[Number], degree: int) -> list[tuple[Fraction, ...]]:
    """The regressors (u, u², …, u^degree) of a polynomial, as one row for each value.

    >>> powers(["1/2"], 2)
    [(Fraction(1, 2), Fraction(1, 4))]
    """
    values, degree = read_values(u, "u"), read_integer(degree, "degree")
    _check_shape(len(values), degree)
    bits = sum(value.numerator.bit_length() + value.denominator.bit_length() for value in values)
    limits.DESIGN_DIGITS.check(bits * degree**2 / 2 * math.log10(2), "Use a lower degree.")
    exponents = range(1, degree + 1)
    return [tuple(to_fraction(u**power) for power in exponents) for u in map(to_fmpq, values)]


def lags(series: Iterable[Number], order: int) -> list[tuple[Fraction, ...]]:
    """The regressors (x[t−1], …, x[t−order]) of each x[t] from t = order on.

    >>> [[int(value) for value in row] for row in lags([5, 6, 7, 8], 2)]
    [[6, 5], [7, 6]]
    """
    values, order = read_values(series, "series"), read_integer(order, "order")
    _check_shape(len(values) - order, order)
    if order >= len(values):
        raise InvalidInput(
            f"series has {len(values)} values, and {order} lags leave none of them to predict. "
            "Use fewer lags."
        )
    return [tuple(reversed(values[t - order : t])) for t in range(order, len(values))]
