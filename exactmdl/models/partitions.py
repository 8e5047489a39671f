"""The partition of [0, 1) that a row makes, in integers. Coding and sampling both read it."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from flint import fmpz

from exactmdl.models.rows import Row


class Cell(NamedTuple):
    """The part [low, low + width)/whole of [0, 1) that belongs to a run of `symbols` symbols."""

    low: fmpz
    width: fmpz
    whole: fmpz
    symbols: int


def cuts_of(row: Row, denominator: fmpz) -> list[fmpz]:
    """The sums of the first 0, 1, …, k entries, times a multiple of their denominators."""
    widths = (denominator // p.denominator * p.numerator for p in row)
    return list(accumulate(widths, initial=fmpz(0)))


def common_denominator(row: Row) -> fmpz:
    """The least common multiple of the entries' denominators."""
    common = fmpz(1)
    for p in row:
        common = common.lcm(p.denominator)
    return common


class Partition(ABC):
    """The points 0, …, denominator − 1, cut into a cell for each place of the alphabet.

    A cell's share of the points is its symbol's probability. The cells stand side by side from 0,
    and hold the points below `covered`. The rest is what a semimeasure loses.
    """

    denominator: fmpz
    covered: fmpz

    @abstractmethod
    def cell(self, place: int) -> Cell:
        """The cell of the symbol at this place."""

    @abstractmethod
    def place_of(self, point: int | fmpz) -> int:
        """The place of the cell that holds a point, for 0 ≤ point < covered."""


class RowPartition(Partition):
    """The partition of any row.

    >>> from fractions import Fraction
    >>> partition = RowPartition((Fraction(1, 2), Fraction(1, 3)))
    >>> partition.denominator, partition.covered, partition.place_of(2), partition.cell(1)
    (6, 5, 0, Cell(low=3, width=2, whole=6, symbols=1))
    """

    def __init__(self, row: Row) -> None:
        self.denominator = common_denominator(row)
        self._cuts = cuts_of(row, self.denominator)
        self.covered = self._cuts[-1]
        ends = pairwise(self._cuts)
        self._cells = [Cell(low, high - low, self.denominator, 1) for low, high in ends]

    def cell(self, place: int) -> Cell:
        return self._cells[place]

    def place_of(self, point: int | fmpz) -> int:
        return bisect_right(self._cuts, point) - 1


class CountPartition(Partition):
    """The partition of Dirichlet's row (nₐ + αₐ)/(n + Σα), with no fraction for any symbol.

    Each count takes `scale` points, and `prior_cuts` are the sums of the first α in those units.
    """

    def __init__(self, scale: fmpz, prior_cuts: Sequence[fmpz], counts: Sequence[int]) -> None:
        self._scale, self._prior_cuts, self._counts = scale, prior_cuts, counts
        self.denominator = self.covered = scale * sum(counts) + prior_cuts[-1]

    def cell(self, place: int) -> Cell:
        before = sum(self._counts[:place])
        low = self._cut(place, before)
        high = self._cut(place + 1, before + self._counts[place])
        return Cell(low, high - low, self.denominator, 1)

    def place_of(self, point: int | fmpz) -> int:
        before = list(accumulate(self._counts, initial=0))
        places = range(len(before))
        return bisect_right(places, point, key=lambda place: self._cut(place, before[place])) - 1

    def _cut(self, place: int, counts_before: int) -> fmpz:
        return self._scale * counts_before + self._prior_cuts[place]
