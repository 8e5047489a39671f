"""Sums over the entries of a formula's arguments, which may be nested lists or one array."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

Value: TypeAlias = Any  # an exact number, a numpy column or a sympy expression
Vector: TypeAlias = Sequence[Value]
Matrix: TypeAlias = Sequence[Vector]


class StackedEntries:
    """A vector or matrix that `arrays` holds as one array, to spare a loop over its entries."""

    sum: Callable[[int], Any]  # along this axis
    flattened: Callable[[], Vector]
    each: Callable[[Callable[[Value], Value]], Vector]


def total(values: Vector) -> Value:
    """Σ values."""
    return values.sum(0) if isinstance(values, StackedEntries) else sum(values)


def total_prior(alpha: Vector) -> Value:
    """Return Σ α. Mostly all entries are one fraction, and then a product is faster than a sum."""
    are_equal = not isinstance(alpha, StackedEntries) and alpha.count(alpha[0]) == len(alpha)
    return alpha[0] * len(alpha) if are_equal else total(alpha)


def each(f: Callable[[Value], Value], values: Vector) -> Vector:
    """Apply f to each entry."""
    return values.each(f) if isinstance(values, StackedEntries) else list(map(f, values))


def cells(table: Matrix) -> Vector:
    """All entries, row by row."""
    if isinstance(table, StackedEntries):
        return table.flattened()
    return [x for row in table for x in row]


def margins(table: Matrix) -> tuple[Vector, Vector]:
    """The row sums and the column sums."""
    if isinstance(table, StackedEntries):
        return table.sum(1), table.sum(0)
    return list(map(sum, table)), list(map(sum, zip(*table, strict=True)))


def by_multiplicity(tally: Mapping[Value, int]) -> Iterable[tuple[int, list[Value]]]:
    """Group values by how often they occur, as pairs of that number and the values.

    A sum over them then needs to evaluate each distinct value only once.
    """
    groups = defaultdict(list)
    for value, times in tally.items():
        if times:
            groups[times].append(value)
    return groups.items()
