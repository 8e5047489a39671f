"""The g-grams of a long sequence as numbers, and how often each had occurred before."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

IntegerArray = NDArray[np.integer[Any]]


def gram_numbers(x: IntegerArray, symbols: int, g: int) -> IntegerArray:
    """The g-gram at each position, as a number in base `symbols`. It is made from its halves."""
    count = max(len(x) - g + 1, 0)
    if g <= 1 or not count:
        return x if g == 1 else np.zeros(count, np.uint8)
    last = 1 if g % 2 else g // 2
    heads = gram_numbers(x, symbols, g - last)
    tails = x if g % 2 else heads
    names: IntegerArray = heads[:count].astype(np.min_scalar_type(symbols**g - 1))
    names *= symbols**last
    names += tails[g - last :]
    return names


class Groups(NamedTuple):
    """Positions sorted into groups of equal grams, and by time within each group."""

    positions: IntegerArray
    firsts: IntegerArray  # Where each group begins in `positions`.
    sizes: IntegerArray

    def ranks(self, before: IntegerArray | int = 0) -> IntegerArray:
        """Each position's place in its group, if `before` others came first."""
        return np.arange(len(self.positions)) - np.repeat(self.firsts - before, self.sizes)


def group(names: IntegerArray) -> Groups:
    """The positions of these numbers, each below 2^31, in groups of equal ones."""
    shift = len(names).bit_length()
    # Sorting name and position as one integer is many times faster than a stable argsort.
    packed = np.left_shift(names, shift, dtype=np.int64)
    packed |= np.arange(len(names), dtype=np.int32)
    packed.sort()
    positions = packed & ((1 << shift) - 1)
    packed >>= shift
    return cut_groups(positions, packed[1:] != packed[:-1])


def cut_groups(positions: IntegerArray, changes: NDArray[np.bool_]) -> Groups:
    """Groups of sorted positions. `changes` tells which neighbours belong to different ones."""
    bounds = np.concatenate(([True], changes, [True])).nonzero()[0]
    return Groups(positions, bounds[:-1], bounds[1:] - bounds[:-1])


def count_on(names: IntegerArray, seen: IntegerArray) -> IntegerArray:
    """How often each of these numbers had occurred before. They are added to the counts `seen`."""
    groups, earlier = group(names), np.empty(len(names), seen.dtype)
    distinct = names[groups.positions[groups.firsts]]
    earlier[groups.positions] = groups.ranks(seen[distinct])
    seen[distinct] += groups.sizes
    return earlier
