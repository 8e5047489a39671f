"""Which model has the shortest past at each step: the k̂(t) of (2.5), decided exactly.

Running totals are kept as rounded integers. They settle every step at which one model leads by
more than the rounding can explain, and exact code lengths settle the rest. This computes
`definitions.predictive_choices`; tests/complexity/test_complexities.py holds it to that.
"""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from exactmdl.complexity.fixed_point import BLOCK
from exactmdl.exact import CodeLength, total

INFINITE = Decimal("Infinity")  # Unlike a float, it can be added to an integer of any size.
_ZERO = CodeLength(nats=0)
Indices = NDArray[np.intp]
Item = TypeVar("Item")


class Costs(Protocol):
    """A table of code lengths: a row for each model, smallest first, and a column for each step."""

    def rounded(self, start: int, stop: int) -> NDArray[Any]:
        """These columns as integers, each less than 2 away from a·length + b.

        One a > 0 and one b serve the whole table. An infinite length is INFINITE. Unless the
        entries are Python integers, the sum of any BLOCK of them is below 2^60 in size.
        """

    def differ(self, a: int, b: int, start: int, stop: int) -> NDArray[np.bool_]:
        """For each of these steps, False only if rows a and b are exactly equal there."""

    def step(self, row: int, time: int) -> CodeLength:
        """One entry."""

    def total(self, row: int, times: Indices) -> CodeLength:
        """The sum of a row's entries at one or more times."""

    def follow(self, a: int, b: int, gap: CodeLength, times: Indices) -> list[bool] | None:
        """Whether a − b is below 0 at `gap` and after each of these steps, if that is quick."""


@dataclass(frozen=True)
class ListedCosts(Generic[Item]):
    """Costs held as a list of items for each row."""

    rows: Sequence[Sequence[Item]]
    round_item: Callable[[Item], int | Decimal]
    add_items: Callable[[Iterable[Item]], CodeLength]
    items_differ: Callable[[Item, Item], bool]

    def rounded(self, start: int, stop: int) -> NDArray[Any]:
        return np.array([list(map(self.round_item, row[start:stop])) for row in self.rows], object)

    def differ(self, a: int, b: int, start: int, stop: int) -> NDArray[np.bool_]:
        pairs = zip(self.rows[a][start:stop], self.rows[b][start:stop], strict=True)
        return np.array([x is not y and self.items_differ(x, y) for x, y in pairs], bool)

    def step(self, row: int, time: int) -> CodeLength:
        return self.add_items([self.rows[row][time]])

    def total(self, row: int, times: Indices) -> CodeLength:
        return self.add_items(map(self.rows[row].__getitem__, times.tolist()))

    def follow(self, a: int, b: int, gap: CodeLength, times: Indices) -> None:
        return None


def listed_lengths(rows: Sequence[Sequence[CodeLength]]) -> Costs:
    return ListedCosts(rows, _fixed_point, _total, operator.ne)


def _total(lengths: Iterable[CodeLength]) -> CodeLength:
    return CodeLength(nats=total(length.nats for length in lengths))


def _fixed_point(length: CodeLength) -> int | Decimal:
    return INFINITE if length.nats.is_infinite else math.floor(length.nats.enclosure(64)[0] * 2**64)


class Race:
    """The running totals of the rows of a table of costs."""

    def __init__(self, costs: Costs, rows: int) -> None:
        self._costs = costs
        self._time = 0
        self._totals: list[Any] = [0] * rows
        self._gaps: dict[tuple[int, int], tuple[int, CodeLength]] = {}

    def advance(self, stop: int) -> Indices:
        """The first row with the least total, after each step from where we are up to `stop`."""
        start, self._time = self._time, stop
        sums = self._costs.rounded(start, stop).cumsum(axis=1)
        before = self._totals
        lows, highs, self._totals = (
            [past + part for past, part in zip(before, parts.tolist(), strict=True)]
            for parts in (sums.min(axis=1), sums.max(axis=1), sums[:, -1])
        )
        margin = 4 * stop  # Two totals, each off by less than 2 a step.
        reach = min(highs) + margin
        rows = np.flatnonzero([low < reach for low in lows])
        if len(rows) == 0:  # Every total is infinite, so all are tied.
            return np.zeros(stop - start, np.intp)
        # Rows within reach are close together, so their totals above the least fit the dtype.
        base = min(before[row] for row in rows)
        totals = sums[rows] + np.array([[before[row] - base] for row in rows], sums.dtype)
        close = totals < totals.min(axis=0) + margin
        first = np.where(close.any(axis=0), rows[close.argmax(axis=0)], 0)
        for row, near in zip(rows[1:].tolist(), close[1:], strict=True):
            contested = np.flatnonzero(near & (first < row))
            holders = first[contested]
            for holder in np.unique(holders).tolist():
                at = contested[holders == holder]
                first[at[self._beats(row, holder, start + 1 + at)]] = row
        return first

    def _beats(self, a: int, b: int, times: Indices) -> NDArray[np.bool_]:
        """Whether row a is strictly shorter than row b on each of these prefixes."""
        # Ties can last for millions of steps, and only a step where the rows differ ends one.
        changes = times[0] + np.flatnonzero(self._costs.differ(a, b, times[0], times[-1]))
        if len(changes) == 0:
            return np.full(len(times), self._gap(a, b, int(times[0])) < _ZERO)
        passed = np.searchsorted(changes, times)
        fresh = np.diff(passed, prepend=-1) > 0
        # So can near-ties, and comparing two code lengths costs as much as following many steps.
        if fresh.sum() > 2 + len(changes) // 64:
            gap = self._gap(a, b, int(times[0]))
            if followed := self._costs.follow(a, b, gap, changes):
                return np.array(followed)[passed]
        verdicts = np.array([self._gap(a, b, time) < _ZERO for time in times[fresh].tolist()])
        return np.asarray(verdicts[fresh.cumsum() - 1])

    def _gap(self, a: int, b: int, time: int) -> CodeLength:
        """Row a less row b on a prefix, carried on from the last time they were compared."""
        since, gap = self._gaps.get((a, b), (0, _ZERO))
        for start in range(since, time, BLOCK):
            times = start + np.flatnonzero(
                self._costs.differ(a, b, start, min(start + BLOCK, time))
            )
            if len(times):
                gap += self._costs.total(a, times) - self._costs.total(b, times)
        if gap is not _ZERO and gap == _ZERO:  # Let go of the terms that have cancelled.
            gap = _ZERO
        self._gaps[a, b] = time, gap
        return gap


def leaders(costs: Costs, rows: int, steps: int) -> NDArray[Any]:
    """For each step, the first row whose past is shortest."""
    found, race = np.zeros(steps, np.min_scalar_type(rows)), Race(costs, rows)
    for start in range(0, steps - 1, BLOCK):
        stop = min(start + BLOCK, steps - 1)
        found[start + 1 : stop + 1] = race.advance(stop)
    return found


class LeadersCode:
    """The predictive code on a table of costs."""

    def __init__(self, costs: Costs, rows: int, steps: int) -> None:
        self._costs = costs
        self.leaders = leaders(costs, rows, steps)

    def steps(self) -> Iterator[CodeLength]:
        return (self._costs.step(int(row), time) for time, row in enumerate(self.leaders))

    def length(self) -> CodeLength:
        parts = []
        for start in range(0, len(self.leaders), 8 * BLOCK):
            block = self.leaders[start : start + 8 * BLOCK]
            for row in np.flatnonzero(np.bincount(block)).tolist():
                parts.append(self._costs.total(row, start + np.flatnonzero(block == row)))
        return _total(parts)
