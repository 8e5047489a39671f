"""The g-grams of a long sequence as numbers, and how often each had occurred before.

A g-gram is a run of g consecutive symbols.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

IntegerArray = NDArray[np.integer[Any]]


def gram_numbers(x: IntegerArray, symbols: int, g: int) -> IntegerArray:
    """Return the g-gram at each position, as a number in base `symbols`.

    A gram of even length is made from its halves, and one of odd length by adding a symbol.
    """
    if g == 1:
        return x
    count = max(len(x) - g + 1, 0)
    if g == 0 or count == 0:
        return np.zeros(count, np.uint8)
    suffix_length = 1 if g % 2 else g // 2
    prefixes = gram_numbers(x, symbols, g - suffix_length)
    suffixes = x if g % 2 else prefixes
    numbers: IntegerArray = prefixes[:count].astype(np.min_scalar_type(symbols**g - 1))
    numbers *= symbols**suffix_length
    numbers += suffixes[g - suffix_length :]
    return numbers


class Groups(NamedTuple):
    """Positions sorted into groups of equal grams, and by time within each group."""

    positions: IntegerArray
    firsts: IntegerArray  # Where each group begins in `positions`.
    sizes: IntegerArray

    def ranks(self, before: IntegerArray | int = 0) -> IntegerArray:
        """Each position's place in its group, if `before` others came first."""
        return np.arange(len(self.positions)) - np.repeat(self.firsts - before, self.sizes)


def group(numbers: IntegerArray) -> Groups:
    """The positions of these numbers, each below 2^31, in groups of equal ones."""
    shift = len(numbers).bit_length()
    # Sorting number and position as one integer is many times faster than a stable argsort.
    packed = np.left_shift(numbers, shift, dtype=np.int64)
    packed |= np.arange(len(numbers), dtype=np.int32)
    packed.sort()
    positions = packed & ((1 << shift) - 1)
    packed >>= shift
    return cut_groups(positions, packed[1:] != packed[:-1])


def cut_groups(positions: IntegerArray, changes: NDArray[np.bool_]) -> Groups:
    """Groups of sorted positions. `changes` tells which neighbours belong to different ones."""
    bounds = np.concatenate(([True], changes, [True])).nonzero()[0]
    return Groups(positions, bounds[:-1], bounds[1:] - bounds[:-1])


def earlier_occurrences(numbers: IntegerArray, seen: IntegerArray) -> IntegerArray:
    """Return how often each of these numbers had occurred before, and add them to `seen`.

    `seen` holds the count of each number in the earlier parts of the sequence.
    """
    groups = group(numbers)
    distinct = numbers[groups.positions[groups.firsts]]
    earlier = np.empty(len(numbers), seen.dtype)
    earlier[groups.positions] = groups.ranks(seen[distinct])
    seen[distinct] += groups.sizes
    return earlier
