"""Tables of code lengths, and the model with the shortest past at each step: the k̂(t) of (2.5).

A table has a row for each model and a column for each step. A row's *past* is the sum of its
entries so far, and the *leader* is the first row whose past is shortest. `filters.race` finds it
from rounded entries, and asks the table for an exact comparison where those leave it in doubt.

This computes `definitions.predictive_choices`; tests/complexity/test_costs.py holds it to that.
"""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from exactmdl.exact import CodeLength, ball_of, total
from exactmdl.filters.balls import Indices
from exactmdl.filters.fixed_point import FINE_PLACES, fixed_point
from exactmdl.filters.race import BLOCK, Race
from exactmdl.models.grams import IntegerArray

Item = TypeVar("Item")

_ZERO = CodeLength(nats=0)
# To compare two code lengths costs as much as so many steps of `running_signs`.
_STEPS_A_COMPARISON = 64
# The predictive code is added up in so many blocks of steps at a time. More give the sum fewer
# terms, but take more memory.
_BLOCKS_A_SUM = 8


class LengthCosts(ABC):
    """A table of code lengths for `Race`. The rows are models, from the fewest parameters up."""

    error: int  # No rounded entry is further than this from the truth.

    def __init__(self) -> None:
        # For each pair of rows, the time of their last comparison and their difference then.
        self._gaps: dict[tuple[int, int], tuple[int, CodeLength]] = {}

    @abstractmethod
    def rounded(self, row: int, start: int, stop: int) -> NDArray[np.int64] | NDArray[np.object_]:
        """These entries in fixed point. They end early if the next one is infinite."""

    @abstractmethod
    def differ(self, a: int, b: int, start: int, stop: int) -> NDArray[np.bool_]:
        """For each of these steps, False only if rows a and b are exactly equal there."""

    @abstractmethod
    def step(self, row: int, time: int) -> CodeLength:
        """One entry."""

    @abstractmethod
    def total(self, row: int, times: Indices) -> CodeLength:
        """The sum of a row's entries at one or more times."""

    def running_signs(self, a: int, b: int, gap: CodeLength, times: Indices) -> list[int] | None:
        """Return the sign of row a's past less row b's: at `gap`, and after each of these steps.

        Return None if the table has no quick way to find them.
        """
        return None

    def compare(self, a: int, b: int, times: Indices) -> NDArray[np.int64]:
        """Return the exact sign of row a's past less row b's, at each of these rising times."""
        # Ties can last for millions of steps, and only a step where the rows differ ends one.
        changes = times[0] + np.flatnonzero(self.differ(a, b, times[0], times[-1]))
        changes_before = np.searchsorted(changes, times)
        is_new = np.diff(changes_before, prepend=-1) > 0
        # Near-ties can last too. Running through the changes then beats a comparison at each time.
        cost_of_running = 2 + len(changes) // _STEPS_A_COMPARISON
        if is_new.sum() > cost_of_running:
            running = self.running_signs(a, b, self._gap(a, b, int(times[0])), changes)
            if running is not None:
                return np.array(running)[changes_before]
        signs = np.array([self._gap(a, b, time).nats.sign() for time in times[is_new].tolist()])
        return np.asarray(signs[is_new.cumsum() - 1])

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

    def rounded(self, row: int, start: int, stop: int) -> NDArray[np.object_]:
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
    """Make a table from each model's steps. A rounded step is off by at most one unit."""
    return ListedCosts(rows, _in_fixed_point, 1, _total, operator.ne)


def _total(lengths: Iterable[CodeLength]) -> CodeLength:
    return CodeLength(nats=total(length.nats for length in lengths))


def _in_fixed_point(length: CodeLength) -> int | None:
    nats = length.nats
    return None if nats.is_infinite else fixed_point(partial(ball_of, nats), FINE_PLACES)


def leaders(costs: LengthCosts, rows: int, steps: int) -> IntegerArray:
    """For each step, the first row whose past is shortest."""
    found = np.zeros(steps, np.min_scalar_type(rows))
    race = Race(dict.fromkeys(range(rows), 0))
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
        size = _BLOCKS_A_SUM * BLOCK
        for start in range(0, len(self.leaders), size):
            block = self.leaders[start : start + size]
            for row in np.flatnonzero(np.bincount(block)).tolist():
                parts.append(self._costs.total(row, start + np.flatnonzero(block == row)))
        return _total(parts)
