"""Scores of one variable of a Bayesian network, given its parents.

A family's table has a row for each configuration of the parents and a column for each state of the
variable. Rows and columns that never occur belong in it. Packages report −length.nats.
"""

import math
from collections.abc import Hashable, Iterable
from fractions import Fraction

from exactmdl.codes.counts import dirichlet_length
from exactmdl.codes.tables import Table, TableLike, read_table
from exactmdl.exact import (
    CodeLength,
    InvalidInput,
    Number,
    brief,
    limits,
    read_list,
    read_positive,
    total,
)


def _family_length(rows: Table, alpha: Fraction) -> CodeLength:
    priors = [alpha.numerator] * len(rows[0])
    lengths = (dirichlet_length(row, priors, alpha.denominator) for row in rows if any(row))
    return CodeLength(nats=total(length.nats for length in lengths))


def k2(table: TableLike) -> CodeLength:
    """Return Cooper and Herskovits's −log Π_j [(r−1)! Π_k n_jk! / (n_j + r−1)!].

    >>> k2([[1, 0], [0, 1], [0, 0]]).probability
    Fraction(1, 4)
    """
    return _family_length(read_table(table), Fraction(1))


def bdeu(table: TableLike, sample_size: Number = 1) -> CodeLength:
    """Return the BDeu length: `dirichlet` in each of q rows of r cells, α = sample_size / (qr).

    >>> f"{bdeu([[1, 1, 0], [1, 1, 0]]).nats:.12f}"
    '6.591673732009'
    """
    rows, size = read_table(table), read_positive(sample_size, "sample_size")
    return _family_length(rows, size / (len(rows) * len(rows[0])))


def family_counts(
    columns: Iterable[Iterable[Hashable]], states: Iterable[Iterable[Hashable]]
) -> Table:
    """Count n_jk from data: a column and a list of states for each parent, and last the variable.

    >>> family_counts([[0, 0, 1], ["a", "b", "b"]], [[0, 1], ["a", "b", "c"]])
    ((1, 1, 0), (0, 1, 0))
    """
    if hasattr(columns, "columns") and hasattr(columns, "T"):
        columns = columns.T  # A data frame is read by rows.
    data = [read_list(column, "a column") for column in read_list(columns, "columns")]
    known = [read_list(names, "a list of states") for names in read_list(states, "states")]
    if not data or len(data) != len(known) or not all(known):
        raise InvalidInput("Give one column, and one list of its states, for each variable.")
    limits.CELLS.check(math.prod(map(len, known)))
    cell_of_row = [0] * len(data[0])
    for i, (column, names) in enumerate(zip(data, known, strict=True)):
        position = {name: k for k, name in enumerate(names)}
        if len(position) < len(names):
            raise InvalidInput(f"states[{i}] names a state twice: {brief(names)}.")
        if len(column) != len(data[0]):
            raise InvalidInput(f"columns[{i}] has {len(column)} rows, not {len(data[0])}.")
        if unknown := [value for value in column if value not in position]:
            raise InvalidInput(f"columns[{i}] holds {brief(unknown[0])}, which is not a state.")
        cell_of_row = [
            j * len(names) + position[v] for j, v in zip(cell_of_row, column, strict=True)
        ]
    cells, r = [0] * math.prod(map(len, known)), len(known[-1])
    for cell in cell_of_row:
        cells[cell] += 1
    return tuple(tuple(cells[start : start + r]) for start in range(0, len(cells), r))
