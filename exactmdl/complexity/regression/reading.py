"""Reading a response and its regressors into a design."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

from exactmdl.complexity.denominators import common_denominator
from exactmdl.complexity.regression.design import WORD_BITS, Design
from exactmdl.exact import InvalidInput, Number, limits, read_choice
from exactmdl.inputs import (
    Ratios,
    as_ratios,
    as_rows,
    check_same_rows,
    is_frame,
    is_one_value,
    is_pandas,
    list_observations,
    read_columns,
    read_plain,
    read_values,
)

Regressors = Iterable[Iterable[Number]] | Iterable[Number]
_MANY_ROWS = 256  # From here on, arrays of doubles are the quicker way to read machine numbers.


def read_design(
    y: Iterable[Number], regressors: Regressors, intercept: bool, name: str = "regressors"
) -> Design:
    """Read a response and its regressors, given as one row for each observation."""
    intercept = read_intercept(intercept)
    check_same_rows({"y": y, name: regressors})
    response = list_observations(y, "y")
    if not response:
        raise InvalidInput("y is empty: a regression needs at least one observation.")
    is_array = is_pandas(regressors) or hasattr(regressors, "__array_interface__")
    rows = regressors if is_array else list_observations(as_rows(regressors), "regressors")
    if len(response) >= _MANY_ROWS:
        from exactmdl.complexity.regression.doubles import double_design

        design = double_design(response, rows, intercept)
        if design is not None:
            check_shape(len(design), len(design.regressor_columns))
            return design
    count, columns = read_regressors(rows)
    if count != len(response):
        raise InvalidInput(
            f"y has {len(response)} values but {name} has {count} rows. "
            "Give one row for each observation, an empty one if there is no regressor."
        )
    return _integer_design(response, columns, intercept)


def _integer_design(
    response: Sequence[Number], columns: Sequence[Sequence[Number]], intercept: bool
) -> Design:
    """Read the numbers one by one, and write each column as integers times a scale."""
    ones = [([1] * len(response), Fraction(1))] if intercept else []
    width = 1 + len(ones) + len(columns)
    y = _scaled(as_ratios(read_plain(response, "y")), width)
    regressors = [_scaled(read_column(columns, j), width) for j in range(len(columns))]
    table, scales = zip(y, *ones, *regressors, strict=True)
    bits = [max(map(abs, column)).bit_length() for column in table]
    return Design(table, scales, bits, intercept)


def read_intercept(intercept: bool) -> bool:
    """Read the option, so that text such as "no" is not taken for True."""
    return bool(read_choice(intercept, (True, False), "intercept"))


def read_regressors(regressors: Regressors) -> tuple[int, Sequence[Sequence[Number]]]:
    """The number of rows, and the columns still unread. A flat list is a single regressor."""
    shape: tuple[int, ...] = getattr(regressors, "shape", ())
    if len(shape) == 2:
        check_shape(*shape)
    if is_frame(regressors):
        return shape[0], read_columns(regressors, "regressors")
    given = list_observations(as_rows(regressors), "regressors")
    if all(map(is_one_value, given)):
        return len(given), [read_values(given, "regressors")]
    if isinstance(given[0], list | tuple):
        check_shape(len(given), len(given[0]))
    rows = read_columns(given, "regressors")  # Rows that have labels must all have the same.
    for i, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InvalidInput(
                f"regressors[{i}] has {len(row)} values but regressors[0] has {len(rows[0])}. "
                "Every row needs one value for each regressor."
            )
    check_shape(len(rows), len(rows[0]))
    return len(rows), list(zip(*rows, strict=True))


def read_column(columns: Sequence[Sequence[Number]], j: int) -> Ratios:
    """Read one of the columns that `read_regressors` gave."""
    return as_ratios(read_plain(columns[j], "regressors", f"[{{}}][{j}]"))


def check_shape(rows: int, regressors: int) -> None:
    """Refuse a design that is too large, before it is built."""
    limits.COEFFICIENTS.check(regressors + 1)
    limits.CELLS.check(rows * regressors, "Use fewer rows or regressors.")


def _scaled(column: Ratios, width: int) -> tuple[list[int], Fraction]:
    """Coprime integers, and the positive scale that turns them back into the column."""
    numerators, denominators = column
    largest = max(map(int.bit_length, numerators))

    def check(bits: int) -> None:
        advice = "Round the data to fewer digits, or use fewer rows."
        bits = max(bits, largest)
        limits.DESIGN_DIGITS.check(len(numerators) * width * bits * math.log10(2), advice)
        limits.REGRESSION_WORK.check(len(numerators) * (bits / WORD_BITS) ** 2, advice)

    common = common_denominator(denominators, check)
    factor = max(math.gcd(*numerators), 1)  # A column of zeros has the gcd 0.
    integers = [p // factor * (common // q) for p, q in zip(*column, strict=True)]
    return integers, Fraction(factor, common)
