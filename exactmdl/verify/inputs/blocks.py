"""All values of one kind up to a size, for a sweep.

The values are numbered from 0, and a value's number is its *rank*. So any stretch of them can be
made as arrays, without making those before it.
"""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactmdl.exact import InvalidInput, limits
from exactmdl.exact.machine_numbers import INT64_LIMIT
from exactmdl.verify.inputs.kinds import (
    AnyInteger,
    Counts,
    Integer,
    Kind,
    Sequence,
    Table,
)

Int64Array: TypeAlias = NDArray[np.int64]
# An array for each argument, with one input in each row.
InputColumns: TypeAlias = tuple[NDArray[Any], ...]

LETTERS = "abcdefghijklmnopqrstuvwxyz"
# A power with this exponent is past the limit on a sweep's inputs, so no larger one is computed.
LARGEST_EXPONENT = 64
CACHED_TABLES = 4  # A sweep needs one for each argument of counts. They can be large.


class InputBlock(NamedTuple):
    """`length` inputs of one shape, each of about `cells` numbers.

    `columns(ranks)` returns the inputs of these ranks, which must rise.
    """

    length: int
    cells: int
    columns: Callable[[Int64Array], InputColumns]


@lru_cache(maxsize=CACHED_TABLES)
def _vectors_below(parts: int, most: int) -> list[Int64Array]:
    """Entry [i][s] tells how many vectors of i + 1 counts have a sum below s, for s ≤ most."""
    below = [np.arange(most + 1)]
    while len(below) < parts:
        below.append(below[-1].cumsum())
    return below


def counts_of_rank(ranks: Int64Array, parts: int, most: int) -> Int64Array:
    """Return the vectors of these ranks, among those of `parts` counts with a sum up to `most`.

    Vectors are ordered by their sum, then by the sum of all counts but the last, and so on.

    >>> counts_of_rank(np.arange(6), 2, 2).tolist()
    [[0, 0], [0, 1], [1, 0], [0, 2], [1, 1], [2, 0]]
    """
    counts = np.empty((parts, len(ranks)), np.int64)
    tables = _vectors_below(parts, most)
    # Rising ranks come in runs of one sum, which are quicker to repeat than to look up.
    below = tables[-1]
    first, last = below.searchsorted(ranks[[0, -1]], "right") - 1
    runs = np.diff(ranks.searchsorted(below[first : last + 1]), append=len(ranks))
    sums = np.arange(first, last + 1).repeat(runs)
    ranks = ranks - below[first : last + 1].repeat(runs)
    # Among the vectors of one sum, the rank is that of the vector without its last count.
    for i in range(parts - 1, 1, -1):
        below = tables[i - 1]
        earlier_sums = below.searchsorted(ranks, "right") - 1
        counts[i] = sums - earlier_sums
        sums = earlier_sums
        ranks = ranks - below.take(earlier_sums)
    counts[0] = ranks if parts > 1 else sums
    np.subtract(sums, ranks, out=counts[1:2])  # The slice is empty if there is one count only.
    return counts.T


def _words(ranks: Int64Array, length: int, symbols: int, first: int | str) -> InputColumns:
    """Return the sequences of these ranks: of integers from `first` on, or texts for a letter."""
    digits = ranks[:, None] // symbols ** np.arange(length - 1, -1, -1) % symbols
    if isinstance(first, str):
        return (np.array(["".join(LETTERS[a] for a in row) for row in digits.tolist()]),)
    return (digits + first,)


def _integers(low: int, high: int) -> list[InputBlock]:
    if max(-low, high) >= INT64_LIMIT:
        raise InvalidInput("A sweep takes integers below 2^63. Hold this one fixed, or use check.")
    return [InputBlock(max(high - low + 1, 0), 1, lambda ranks: (low + ranks,))]


def count_vectors(
    parts: int, most: int, arrange: Callable[[Int64Array], InputColumns]
) -> list[InputBlock]:
    """List all vectors of `parts` counts with a sum up to `most`. `arrange` makes them inputs."""
    limits.SWEEP_SYMBOLS.check(parts, "check still works.")
    # This lower bound on their number is quick, where the binomial coefficient may not be.
    limits.SWEEP_INPUTS.check(2 ** min(parts, most, LARGEST_EXPONENT))
    length = math.comb(most + parts, parts)
    return [InputBlock(length, parts, lambda ranks: arrange(counts_of_rank(ranks, parts, most)))]


def sequences(most: int, symbols: int, first: int | str) -> list[InputBlock]:
    """List all sequences of up to `most` symbols, with a block for each length."""
    limits.SWEEP_SYMBOLS.check(symbols, "check still works.")
    limits.SWEEP_INPUTS.check(symbols ** min(most, LARGEST_EXPONENT))
    words = partial(_words, symbols=symbols, first=first)
    return [InputBlock(symbols**n, n + 1, partial(words, length=n)) for n in range(most + 1)]


def values_of(kind: Kind[Any], most: int, symbols: int, rows: int) -> list[InputBlock] | None:
    """List all values of one argument. Return None if they cannot be listed."""
    if isinstance(kind, Integer):
        return _integers(kind.low, kind.high)
    if isinstance(kind, AnyInteger):
        return _integers(0, most)
    if isinstance(kind, Sequence) and isinstance(kind.entries, Integer):
        entries = kind.entries
        return sequences(most, entries.high - entries.low + 1, entries.low)
    if type(kind) is Counts:
        return count_vectors(symbols, most, lambda counts: (counts,))
    if type(kind) is Table:
        return count_vectors(
            rows * symbols, most, lambda cells: (cells.reshape(-1, rows, symbols),)
        )
    return None


def combined(blocks: tuple[InputBlock, ...]) -> InputBlock:
    """List every combination of one value from each block. The last changes fastest."""
    lengths = [block.length for block in blocks]

    def columns(ranks: Int64Array) -> InputColumns:
        found = []
        for block, own_ranks in zip(blocks, np.unravel_index(ranks, lengths), strict=True):
            rising, places = np.unique(own_ranks, return_inverse=True)
            found += [column[places] for column in block.columns(rising)]
        return tuple(found)

    return InputBlock(math.prod(lengths), sum(block.cells for block in blocks), columns)
