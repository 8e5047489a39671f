"""Contingency tables: the free model, the independence model and G²."""

from collections.abc import Iterable
from itertools import chain
from typing import TypeAlias

from exactmdl.codes.counts import dirichlet_length, n_log_n
from exactmdl.exact import CodeLength, InvalidInput, Number, Real, read_counts, read_list

TableLike: TypeAlias = Iterable[Iterable[Number]]
Table: TypeAlias = tuple[tuple[int, ...], ...]


def read_table(table: TableLike) -> Table:
    """Read r rows of s counts. A row or column of zeros is still a category.

    >>> read_table([[1, "2"], [0, 0]])
    ((1, 2), (0, 0))
    """
    rows = tuple(read_counts(row, f"table[{i}]") for i, row in enumerate(read_list(table, "table")))
    if not rows:
        raise InvalidInput("table has no rows.")
    for i, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InvalidInput(f"table[{i}] has {len(row)} cells, but table[0] has {len(rows[0])}.")
    return rows


def margins(rows: Table) -> tuple[list[int], list[int]]:
    """Return the row sums and the column sums."""
    return [sum(row) for row in rows], [sum(column) for column in zip(*rows, strict=True)]


def free_table(table: TableLike) -> CodeLength:
    """Return −log P_F, where P_F = (rs−1)! Π n_ij! / (n+rs−1)! (5.2).

    >>> free_table([[0, 1], [4, 2]]).probability
    Fraction(1, 12600)
    """
    cells = list(chain(*read_table(table)))
    return dirichlet_length(cells, [1] * len(cells))


def independent_table(table: TableLike) -> CodeLength:
    """Return −log P_I, with row and column predicted from the margins of a table of ones and more.

    P_I = [(rs−1)!/(n+rs−1)!]² · Π (n_i. + s−1)!/(s−1)! · Π (n_.j + r−1)!/(r−1)!. This corrects
    (5.3), which as printed does not sum to 1.

    >>> independent_table([[0, 1], [4, 2]]).probability
    Fraction(1, 12600)
    """
    rows, columns = margins(read_table(table))
    r, s = len(rows), len(columns)
    return dirichlet_length(rows, [s] * r) + dirichlet_length(columns, [r] * s)


def g_statistic(table: TableLike) -> Real:
    """Return G² = 2 Σ n_ij ln(n n_ij / (n_i. n_.j)), where an empty cell adds 0.

    >>> f"{g_statistic([[4, 0], [1, 3]]):.12f}", g_statistic([[1, 2], [3, 6]]) == 0
    ('6.086330653577', True)
    """
    cells = read_table(table)
    rows, columns = margins(cells)
    return n_log_n(chain(*cells, [sum(rows)]), rows + columns, 2)
