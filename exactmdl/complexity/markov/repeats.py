"""How often the gram that ends at each step of a long sequence had occurred before."""

import numpy as np

from exactmdl.complexity.markov.gram_counts import (
    check_memory,
    gram_counts,
    long_groups,
    table_length,
)
from exactmdl.filters.race import BLOCK
from exactmdl.models.grams import IntegerArray, earlier_occurrences, gram_numbers

_KEPT = 32  # The blocks that one length keeps. Exact comparisons look back a little.


class RepeatsOnDemand:
    """The row of `repeats` for one short length. To save room, slices are counted on demand."""

    def __init__(self, x: IntegerArray, symbols: int, g: int) -> None:
        self._x, self._symbols, self._g = x, symbols, g
        self._blocks: list[tuple[int, IntegerArray] | None] = [None] * _KEPT
        self._tables: list[tuple[int, IntegerArray]] = []  # A time, and the counts before it.

    def __getitem__(self, times: slice) -> IntegerArray:
        starts = range(times.start - times.start % BLOCK, times.stop, BLOCK)
        parts = [self._block(t)[max(times.start - t, 0) : times.stop - t] for t in starts]
        return np.concatenate([np.zeros(0, np.int32), *parts])

    def _block(self, start: int) -> IntegerArray:
        place = start // BLOCK % _KEPT
        kept = self._blocks[place]
        if kept is not None and kept[0] == start:
            return kept[1]
        block = self._count(start, start + BLOCK)
        self._blocks[place] = start, block
        return block

    def _count(self, start: int, stop: int) -> IntegerArray:
        try:  # A table is taken out while it changes, so no thread or interrupt can spoil it.
            time, seen = self._tables.pop()
        except IndexError:
            time, seen = 0, np.zeros(self._symbols**self._g, np.int32)
        # Move the table of counts from its own time to `start`.
        if time < start:
            seen += gram_counts(self._ending(time, start), self._symbols, self._g)
        elif time > start:
            seen -= gram_counts(self._ending(start, time), self._symbols, self._g)
        block = np.zeros(min(stop, len(self._x) + 1) - start, np.int32)
        numbers = gram_numbers(self._ending(start, stop), self._symbols, self._g)
        if len(numbers):
            block[-len(numbers) :] = earlier_occurrences(numbers, seen)
        self._tables.append((stop, seen))
        return block

    def _ending(self, start: int, stop: int) -> IntegerArray:
        """The stretch that holds the grams x[t − g : t] for start ≤ t < stop."""
        return self._x[max(start - self._g, 0) : stop - 1]


def repeats(x: IntegerArray, symbols: int, longest: int) -> list[RepeatsOnDemand | IntegerArray]:
    """r[g][t]: how often the last g symbols of x[:t] had occurred before, or 0 if t < g."""
    short = table_length(len(x), symbols, longest)
    long: dict[int, IntegerArray] = {}
    if short < longest:
        most = int(gram_counts(x, symbols, short).max())
        kind = np.min_scalar_type(most)
        check_memory(len(x), most, kind.itemsize * (longest - short))
        long = {g: np.zeros(len(x) + 1, kind) for g in range(short + 1, longest + 1)}
        for g, groups in long_groups(x, symbols, short, longest):
            long[g][g:][groups.positions] = groups.ranks()
    return [*(RepeatsOnDemand(x, symbols, g) for g in range(short + 1)), *long.values()]
