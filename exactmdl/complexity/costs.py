"""Tables of code lengths, and the model with the shortest past at each step: the k̂(t) of (2.5).

This computes `definitions.predictive_choices`; tests/complexity/test_complexities.py holds it to
that.
"""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from exactmdl.exact import CodeLength, ball_of, total
from exactmdl.filters.balls import Indices
from exactmdl.filters.fixed_point import FINE_PLACES, fixed_point
from exactmdl.filters.race import BLOCK, Race

Item = TypeVar("Item")

_ZERO = CodeLength(nats=0)
_STEPS_A_COMPARISON = 64  # To compare two code lengths costs as much as to follow so many steps.


class LengthCosts(ABC):
    """The `Costs` of a race between models, smallest first, whose entries are code lengths."""

    error: int

    def __init__(self) -> None:
        self._gaps: dict[tuple[int, int], tuple[int, CodeLength]] = {}

    @abstractmethod
    def rounded(self, row: int, start: int, stop: int) -> NDArray[Any]: ...

    @abstractmethod
    def differ(self, a: int, b: int, start: int, stop: int) -> NDArray[np.bool_]:
        """For each of these steps, False only if rows a and b are exactly equal there."""

    @abstractmethod
    def step(self, row: int, time: int) -> CodeLength:
        """One entry."""

    @abstractmethod
    def total(self, row: int, times: Indices) -> CodeLength:
        """The sum of a row's entries at one or more times."""

    def follow(self, a: int, b: int, gap: CodeLength, times: Indices) -> list[int] | None:
        """The sign of a − b at `gap` and after each of these steps, if that is quick."""
        return None

    def compare(self, a: int, b: int, times: Indices) -> NDArray[Any]:
        # Ties can last for millions of steps, and only a step where the rows differ ends one.
        changes = times[0] + np.flatnonzero(self.differ(a, b, times[0], times[-1]))
        passed = np.searchsorted(changes, times)
        fresh = np.diff(passed, prepend=-1) > 0
        if fresh.sum() > 2 + len(changes) // _STEPS_A_COMPARISON:  # So can near-ties.
            gap = self._gap(a, b, int(times[0]))
            if followed := self.follow(a, b, gap, changes):
                return np.array(followed)[passed]
        signs = np.array([self._gap(a, b, time).nats.sign() for time in times[fresh].tolist()])
        return np.asarray(signs[fresh.cumsum() - 1])

    def _gap(self, a: int, b: int, time: int) -> CodeLength:
        """Row a less row b on a prefix, carried on from the last time they were compared."""
        since, gap = self._gaps.get((a, b), (0, _ZERO))
        for start in range(since, time, BLOCK):
            times = start + np.flatnonzero(self.differ(a, b, start, min(start + BLOCK, time)))
            if len(times):
                gap += self.total(a, times) - self.total(b, times)
        if gap is not _ZERO and gap == _ZERO:  # Let go of the terms that have cancelled.
            gap = _ZERO
        self._gaps[a, b] = time, gap
        return gap


class ListedCosts(LengthCosts, Generic[Item]):
    """Costs held as a list of items for each row. An infinite item is rounded to None."""

    def __init__(
        self,
        rows: Sequence[Sequence[Item]],
        round_item: Callable[[Item], int | None],
        error: int,
        add_items: Callable[[Iterable[Item]], CodeLength],
        items_differ: Callable[[Item, Item], bool],
    ) -> None:
        super().__init__()
        self._rows, self._round, self.error = rows, round_item, error
        self._add, self._differ = add_items, items_differ

    def rounded(self, row: int, start: int, stop: int) -> NDArray[Any]:
        entries = map(self._round, self._rows[row][start:stop])
        return np.array(list(takewhile(lambda entry: entry is not None, entries)), object)

    def differ(self, a: int, b: int, start: int, stop: int) -> NDArray[np.bool_]:
        pairs = zip(self._rows[a][start:stop], self._rows[b][start:stop], strict=True)
        return np.array([x is not y and self._differ(x, y) for x, y in pairs], bool)

    def step(self, row: int, time: int) -> CodeLength:
        return self._add([self._rows[row][time]])

    def total(self, row: int, times: Indices) -> CodeLength:
        return self._add(map(self._rows[row].__getitem__, times.tolist()))


def listed_lengths(rows: Sequence[Sequence[CodeLength]]) -> LengthCosts:
    return ListedCosts(rows, _in_fixed_point, 1, _total, operator.ne)


def _total(lengths: Iterable[CodeLength]) -> CodeLength:
    return CodeLength(nats=total(length.nats for length in lengths))


def _in_fixed_point(length: CodeLength) -> int | None:
    nats = length.nats
    return None if nats.is_infinite else fixed_point(partial(ball_of, nats), FINE_PLACES)


def leaders(costs: LengthCosts, rows: int, steps: int) -> NDArray[Any]:
    """For each step, the first row whose past is shortest."""
    found, race = np.zeros(steps, np.min_scalar_type(rows)), Race(dict.fromkeys(range(rows), 0))
    for start in range(0, steps - 1, BLOCK):
        stop = min(start + BLOCK, steps - 1)
        found[start + 1 : stop + 1] = race.run(costs, stop).first()
    return found


class LeadersCode:
    """The predictive code on a table of costs."""

    def __init__(self, costs: LengthCosts, rows: int, steps: int) -> None:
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
