"""Scores of one variable of a Bayesian network, given its parents.

A family's table has a row for each configuration of the parents and a column for each state of the
variable. Rows and columns that never occur belong in it. Packages report −length.nats.
"""

import math
from collections.abc import Hashable, Iterable, Mapping

from exactmdl.codes import formulas
from exactmdl.codes.evaluation import length
from exactmdl.codes.kinds import EXACT_READERS, exact_formula, read_arguments
from exactmdl.codes.priors import check_priors
from exactmdl.exact import CodeLength, InvalidInput, Number, brief, limits
from exactmdl.inputs import (
    CountTable,
    TableLike,
    in_order,
    is_frame,
    labelled,
    places,
    read_columns,
    read_list,
)


def k2(table: TableLike) -> CodeLength:
    """Return Cooper and Herskovits's −log Π_j [(r−1)! Π_k n_jk! / (n_j + r−1)!].

    >>> k2([[1, 0], [0, 1], [0, 0]]).probability
    Fraction(1, 4)
    """
    return length(exact_formula(formulas.k2, table))


def bdeu(table: TableLike, sample_size: Number = 1) -> CodeLength:
    """Return the BDeu length: `dirichlet` in each of q rows of r cells, α = sample_size / (qr).

    >>> f"{bdeu([[1, 1, 0], [1, 1, 0]]).nats:.12f}"
    '6.591673732009'
    """
    rows, prior = read_arguments(formulas.bdeu, (table, sample_size), EXACT_READERS)
    check_priors([prior], uses=len(rows) * (len(rows[0]) + 1))
    return length(formulas.bdeu(rows, prior))


def fnml(table: TableLike) -> CodeLength:
    """Return the factorised NML length Σ_j `nml`(row j), of Silander, Roos and Myllymäki.

    >>> fnml([[1, 1], [0, 0], [1, 0]]).probability
    Fraction(1, 20)
    """
    return length(exact_formula(formulas.fnml, table))


def qnml(table: TableLike) -> CodeLength:
    """Return the quotient NML length `nml`(cells) − `nml`(row sums), of Silander and others.

    >>> qnml([[1, 0], [0, 1]]).probability
    Fraction(5, 14)
    """
    return length(exact_formula(formulas.qnml, table))


def _read_variables(
    columns: Iterable[Iterable[Hashable]], states: Iterable[Iterable[Hashable]]
) -> tuple[list[list[Hashable]], list[Iterable[Hashable]]]:
    """Return the columns, and the states of each. Labelled states go to the columns so named."""
    has_names = is_frame(columns) or isinstance(columns, Mapping)
    names: tuple[object, ...] = tuple(columns) if has_names else ()
    data = read_columns(columns.values() if isinstance(columns, Mapping) else columns, "columns")
    variables = names or tuple(range(len(data)))
    if labelled(states, "states", variables) is None:
        return data, read_list(states, "states")
    return data, in_order(states, variables, "states", absent=None)


def _positions(column: list[Hashable], states: list[Hashable], i: int) -> dict[Hashable, int]:
    """Return the index of each state. Refuse column i if it holds any other value."""
    try:
        position = places(tuple(states))
        unknown = [value for value in column if value not in position]
    except TypeError:
        raise InvalidInput(f"columns[{i}] and its states must hold hashable values.") from None
    if len(position) < len(states):
        raise InvalidInput(f"states[{i}] names a state twice: {brief(states)}.")
    if unknown:
        raise InvalidInput(f"columns[{i}] holds {brief(unknown[0])}, which is not a state.")
    return position


def family_counts(
    columns: Iterable[Iterable[Hashable]], states: Iterable[Iterable[Hashable]]
) -> CountTable:
    """Count n_jk from data: a column and a list of states for each parent, and last the variable.

    >>> family_counts([[0, 0, 1], ["a", "b", "b"]], [[0, 1], ["a", "b", "c"]])
    ((1, 1, 0), (0, 1, 0))
    """
    data, listed = _read_variables(columns, states)
    known = [read_list(names, "a list of states") for names in listed]
    if not data or len(data) != len(known) or not all(known):
        raise InvalidInput("Give one column, and one list of its states, for each variable.")
    cell_count = math.prod(map(len, known))
    limits.CELLS.check(cell_count)
    # A row's cell is the number whose digits, in a mixed radix, are the indices of its states.
    cell_of_row = [0] * len(data[0])
    for i, (column, names) in enumerate(zip(data, known, strict=True)):
        position = _positions(column, names, i)
        if len(column) != len(data[0]):
            raise InvalidInput(f"columns[{i}] has {len(column)} rows, not {len(data[0])}.")
        cell_of_row = [
            j * len(names) + position[v] for j, v in zip(cell_of_row, column, strict=True)
        ]
    cells = [0] * cell_count
    for cell in cell_of_row:
        cells[cell] += 1
    r = len(known[-1])
    return tuple(tuple(cells[start : start + r]) for start in range(0, len(cells), r))
