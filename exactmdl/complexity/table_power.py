"""The exact size and power of the independence test (Example 4)."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain
from math import comb

from flint import fmpq

from exactmdl.complexity.denominators import common_denominator
from exactmdl.exact import InvalidInput, Number, Real, brief, limits, read_integer, read_probability
from exactmdl.inputs import read_columns, read_list

# With this many counts, even the 2 × 2 tables are past the limit. So they are counted for no larger
# n, which keeps the binomial coefficient short.
_HOPELESS_COUNTS = 10**4
# A table counts once against the limit while its weight has about this many bits, and beyond that
# with the square of its length. It is a judgement of where long products come to dominate.
_SHORT_WEIGHT_BITS = 2**12
# An allowance, for each count, for the multinomial coefficient in a weight: log₂ of 16 cells.
_COEFFICIENT_BITS = 4


def independence_power(n: Number, cells: Iterable[Iterable[Number]]) -> Real:
    """The probability that `independence_test` rejects, on n draws from these cell probabilities.

    It sums over every table of n counts.

    >>> independence_power(30, [["0.4", "0.1"], ["0.1", "0.4"]]).to_decimal(6)
    Decimal('0.974814')
    """
    n = read_integer(n, "n")
    lines = read_columns(cells, "cells")  # Rows or columns alike, as the test is symmetric.
    rows = [_read_probabilities(line, f"cells[{i}]") for i, line in enumerate(lines)]
    _check_sum([p for row in rows for p in row], "cells")
    if len({len(row) for row in rows}) > 1:
        raise InvalidInput(f"cells is {brief(rows)}, but its rows must be equally long.")
    r, s = len(rows), len(rows[0])
    if min(r, s) == 1 or n <= 1:  # The two models give each table the same probability.
        return Real(0)
    denominators = (p.denominator for p in chain(*rows))
    unit = common_denominator(denominators, partial(_check_tables, n, r * s))
    weights = [[int(p * unit) for p in row] for row in rows]

    from exactmdl.complexity.rejected_tables import rejected_weight  # It loads numpy.

    return Real(fmpq(rejected_weight(n, weights), unit**n))


def independence_size(n: Number, rows: Iterable[Number], columns: Iterable[Number]) -> Real:
    """The probability that `independence_test` rejects when row and column are independent.

    It depends on the probabilities of the rows and of the columns.

    >>> f"{independence_size(20, ['1/2', '1/2'], ['1/4', '3/4']):.6f}"
    '0.157514'
    """
    n = read_integer(n, "n")
    down, across = _read_probabilities(rows, "rows"), _read_probabilities(columns, "columns")
    _check_sum(down, "rows")
    _check_sum(across, "columns")
    if min(len(down), len(across)) > 1:
        _check_tables(n, len(down) * len(across))
    return independence_power(n, [[p * q for q in across] for p in down])


def _check_tables(n: int, cells: int, unit_bits: int = 0) -> None:
    """Raise TooLarge if the sum over all tables is too much work.

    A table's weight has n·unit_bits bits. Long ones take longer to multiply, and count more.
    """
    advice = "Use a smaller n or table, or probabilities with fewer digits."
    limits.POWER_CELLS.check(cells * max(n, cells), advice)
    tables = comb(min(n, _HOPELESS_COUNTS) + cells - 2, cells - 2)  # The last two count as one.
    weight_bits = n * (unit_bits + _COEFFICIENT_BITS)
    cost_of_each = max(1, weight_bits // _SHORT_WEIGHT_BITS) ** 2
    limits.POWER_CELLS.check(cells * tables * cost_of_each, advice)


def _read_probabilities(values: Iterable[Number], name: str) -> list[Fraction]:
    return [read_probability(p, f"{name}[{i}]") for i, p in enumerate(read_list(values, name))]


def _check_sum(probabilities: Sequence[Fraction], name: str) -> None:
    if sum(probabilities) != 1:
        raise InvalidInput(f"{name} must sum to 1, but the sum is {brief(sum(probabilities))}.")
