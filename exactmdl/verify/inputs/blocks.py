"""All values of one kind up to a size, numbered so that any stretch of them comes as arrays."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactmdl.exact import InvalidInput, limits
from exactmdl.verify.inputs.kinds import (
    AnyInteger,
    Counts,
    Integer,
    Kind,
    Sequence,
    Table,
)

Int64Array: TypeAlias = NDArray[np.int64]

LETTERS = "abcdefghijklmnopqrstuvwxyz"


class InputBlock(NamedTuple):
    """Inputs of one shape. `columns` gives those of any rising ranks below `length`."""

    length: int
    cells: int
    columns: Callable[[Int64Array], tuple[NDArray[Any], ...]]


@lru_cache(maxsize=4)
def _vectors_below(parts: int, most: int) -> list[Int64Array]:
    """Entry [i][s] tells how many vectors of i + 1 counts have a sum below s, for s ≤ most."""
    below = [np.arange(most + 1)]
    while len(below) < parts:
        below.append(below[-1].cumsum())
    return below


def counts_of_rank(ranks: Int64Array, parts: int, most: int) -> Int64Array:
    """Vectors are ordered by their sum, then by the sum of all counts but the last, and so on.

    >>> counts_of_rank(np.arange(6), 2, 2).tolist()
    [[0, 0], [0, 1], [1, 0], [0, 2], [1, 1], [2, 0]]
    """
    counts = np.empty((parts, len(ranks)), np.int64)
    # Rising ranks come in runs of one sum, which are quicker to repeat than to look up.
    tables = _vectors_below(parts, most)
    below = tables[-1]
    first, last = below.searchsorted(ranks[[0, -1]], "right") - 1
    runs = np.diff(ranks.searchsorted(below[first : last + 1]), append=len(ranks))
    sums = np.arange(first, last + 1).repeat(runs)
    ranks = ranks - below[first : last + 1].repeat(runs)
    for i in range(parts - 1, 1, -1):
        below = tables[i - 1]
        earlier = below.searchsorted(ranks, "right") - 1
        counts[i], sums, ranks = sums - earlier, earlier, ranks - below.take(earlier)
    counts[0] = ranks if parts > 1 else sums
    np.subtract(sums, ranks, out=counts[1:2])
    return counts.T


def _words(ranks: Int64Array, length: int, symbols: int, first: int | str) -> tuple[NDArray[Any]]:
    """Lists of the integers from the `first` on, or texts if that is a letter."""
    digits = ranks[:, None] // symbols ** np.arange(length - 1, -1, -1) % symbols
    if isinstance(first, str):
        return (np.array(["".join(LETTERS[a] for a in row) for row in digits.tolist()]),)
    return (digits + first,)


def _integers(low: int, high: int) -> list[InputBlock]:
    if max(-low, high) >= 2**63:
        raise InvalidInput("A sweep takes integers below 2^63. Hold this one fixed, or use check.")
    return [InputBlock(max(high - low + 1, 0), 1, lambda ranks: (low + ranks,))]


def counted(parts: int, most: int, arrange: Callable[[Int64Array], Any]) -> list[InputBlock]:
    limits.SWEEP_SYMBOLS.check(parts, "check still works.")
    limits.SWEEP_INPUTS.check(2 ** min(parts, most, 64))  # This bound is quick.
    length = math.comb(most + parts, parts)
    return [InputBlock(length, parts, lambda ranks: arrange(counts_of_rank(ranks, parts, most)))]


def sequences(most: int, symbols: int, first: int | str) -> list[InputBlock]:
    limits.SWEEP_SYMBOLS.check(symbols, "check still works.")
    limits.SWEEP_INPUTS.check(symbols ** min(most, 64))
    words = partial(_words, symbols=symbols, first=first)
    return [InputBlock(symbols**n, n + 1, partial(words, length=n)) for n in range(most + 1)]


def values_of(kind: Kind, most: int, symbols: int, rows: int) -> list[InputBlock] | None:
    """All values of one argument, if they can be listed."""
    if isinstance(kind, Integer):
        return _integers(kind.low, kind.high)
    if isinstance(kind, AnyInteger):
        return _integers(0, most)
    if isinstance(kind, Sequence) and isinstance(entries := kind.entries, Integer):
        return sequences(most, entries.high - entries.low + 1, entries.low)
    if type(kind) is Counts:
        return counted(symbols, most, lambda counts: (counts,))
    if type(kind) is Table:
        return counted(rows * symbols, most, lambda cells: (cells.reshape(-1, rows, symbols),))
    return None


def combined(blocks: tuple[InputBlock, ...]) -> InputBlock:
    """Every combination of one value from each. The last changes fastest."""
    lengths = [block.length for block in blocks]

    def columns(ranks: Int64Array) -> tuple[NDArray[Any], ...]:
        found = []
        for block, own in zip(blocks, np.unravel_index(ranks, lengths), strict=True):
            rising, places = np.unique(own, return_inverse=True)
            found += [column[places] for column in block.columns(rising)]
        return tuple(found)

    return InputBlock(math.prod(lengths), sum(block.cells for block in blocks), columns)
