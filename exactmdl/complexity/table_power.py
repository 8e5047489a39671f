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


def independence_power(n: Number, cells: Iterable[Iterable[Number]]) -> Real:
    """The probability that `independence_test` rejects, on n draws from these cell probabilities.

    It sums over every table of n counts.

    >>> independence_power(30, [["0.4", "0.1"], ["0.1", "0.4"]]).to_decimal(6)
    Decimal('0.974814')
    """
    n = read_integer(n, "n")
    lines = read_columns(cells, "cells")  # Rows or columns alike, as the test is symmetric.
    rows = [_read_shares(line, f"cells[{i}]") for i, line in enumerate(lines)]
    _require_whole([p for row in rows for p in row], "cells")
    if len({len(row) for row in rows}) > 1:
        raise InvalidInput(f"cells is {brief(rows)}, but its rows must be equally long.")
    r, s = len(rows), len(rows[0])
    if min(r, s) == 1 or n <= 1:  # The two models give each table the same probability.
        return Real(0)
    unit = common_denominator(
        (p.denominator for p in chain(*rows)), partial(_check_tables, n, r * s)
    )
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
    down, across = _read_shares(rows, "rows"), _read_shares(columns, "columns")
    _require_whole(down, "rows")
    _require_whole(across, "columns")
    if min(len(down), len(across)) > 1:
        _check_tables(n, len(down) * len(across))
    return independence_power(n, [[p * q for q in across] for p in down])


def _check_tables(n: int, cells: int, unit_bits: int = 0) -> None:
    """A table's weight has n·unit_bits bits. Long ones take longer to multiply, and count more."""
    advice = "Use a smaller n or table, or probabilities with fewer digits."
    limits.POWER_CELLS.check(cells * max(n, cells), advice)
    # The last two cells count as one. With 10^4 counts, any table is past the limit.
    tables = comb(min(n, 10**4) + cells - 2, cells - 2)
    limits.POWER_CELLS.check(cells * tables * max(1, n * (unit_bits + 4) >> 12) ** 2, advice)


def _read_shares(values: Iterable[Number], name: str) -> list[Fraction]:
    return [read_probability(p, f"{name}[{i}]") for i, p in enumerate(read_list(values, name))]


def _require_whole(shares: Sequence[Fraction], name: str) -> None:
    if sum(shares) != 1:
        raise InvalidInput(f"{name} must sum to 1, but the sum is {brief(sum(shares))}.")
