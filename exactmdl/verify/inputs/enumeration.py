"""Every input of a quantity up to a size, numbered in order of size, as arrays."""

import math
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactmdl.exact import InvalidInput, brief, limits, read_number
from exactmdl.verify.inputs.arguments import Arguments, frozen
from exactmdl.verify.inputs.kinds import Counts, Integer, Table
from exactmdl.verify.quantities.quantity import Quantity

Integers: TypeAlias = NDArray[np.int64]

BATCH_CELLS = 2**15  # So that a batch's arrays stay in the processor's cache.
LETTERS = "abcdefghijklmnopqrstuvwxyz"


class Batch(NamedTuple):
    """The arguments that vary, with one input a row, and those that all inputs share."""

    columns: tuple[NDArray[Any], ...]
    shared: Arguments

    @property
    def size(self) -> int:
        return len(self.columns[0])

    def rows(self, chosen: Any) -> "Batch":
        return Batch(tuple(column[chosen] for column in self.columns), self.shared)

    def inputs(self) -> list[Arguments]:
        return [(*row, *self.shared) for row in zip(*map(frozen, self.columns), strict=True)]


class Block(NamedTuple):
    """Inputs of one shape. `columns` gives those of any rising ranks below `length`."""

    length: int
    cells: int
    columns: Callable[[Integers], tuple[NDArray[Any], ...]]


@lru_cache(maxsize=4)
def _vectors_below(parts: int, most: int) -> list[Integers]:
    """Entry [i][s] tells how many vectors of i + 1 counts have a sum below s, for s ≤ most."""
    below = [np.arange(most + 1)]
    while len(below) < parts:
        below.append(below[-1].cumsum())
    return below


def counts_of_rank(ranks: Integers, parts: int, most: int) -> Integers:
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


def _words(ranks: Integers, length: int, symbols: int, text: bool) -> tuple[NDArray[Any]]:
    digits = ranks[:, None] // symbols ** np.arange(length - 1, -1, -1) % symbols
    if text:
        return (np.array(["".join(LETTERS[a] for a in row) for row in digits.tolist()]),)
    return (digits,)


def _shared(quantity: Quantity, places: slice, symbols: int, given: Mapping[str, Any]) -> Arguments:
    """The arguments in these places, which a sweep holds fixed."""
    kinds, values = dict(list(quantity.arguments.items())[places]), list[Any]()
    if unknown := [name for name in given if name not in kinds.keys() - {"symbols", "alphabet"}]:
        raise InvalidInput(f"A sweep of {quantity.signature} has no parameter {brief(unknown[0])}.")
    for i, (name, kind) in enumerate(kinds.items()):
        if name in ("symbols", "alphabet"):
            values.append(LETTERS[:symbols] if kind is str else symbols)
        elif name in given and kind in (int, float, Fraction):
            number = read_number(given[name], name)
            if kind is int and number.denominator > 1:
                raise InvalidInput(f"{name} is {brief(given[name])}, but it must be whole.")
            values.append(kind(number))
        elif name in given:
            values.append(frozen(given[name]))
        elif i + places.start < len(quantity.arguments) - quantity.optional:
            raise InvalidInput(
                f"A sweep holds {name} fixed. Give it as parameters={{{name!r}: ...}}"
                f" (--set {name}=...)."
            )
        else:
            break
    return tuple(values)


class Enumeration:
    """Integers, pairs k ≤ n, counts, tables of `rows` rows, or sequences, by the first argument."""

    def __init__(
        self,
        quantity: Quantity,
        most: int,
        symbols: int,
        rows: int,
        parameters: Mapping[str, Any],
        arity: int,
    ) -> None:
        (name, kind), *others = quantity.kinds.items()
        pairs = isinstance(kind, Integer) and [(x, type(k)) for x, k in others[:1]] == [
            ("k", Integer)
        ]
        is_text = quantity.arguments[name] is str

        def counted(parts: int, arrange: Callable[[Integers], Any]) -> list[Block]:
            limits.SWEEP_SYMBOLS.check(parts, "check still works.")
            limits.SWEEP_INPUTS.check(2 ** min(parts, most, 64))  # This bound is quick.
            length = math.comb(most + parts, parts)
            return [Block(length, parts, lambda r: arrange(counts_of_rank(r, parts, most)))]

        if pairs:
            self.blocks = counted(2, lambda counts: (counts.sum(axis=1), counts[:, 0]))
        elif isinstance(kind, Integer):
            self.blocks = [Block(most + 1, 1, lambda ranks: (ranks,))]
        elif name == "sequence" and not (is_text and symbols > len(LETTERS)):
            limits.SWEEP_SYMBOLS.check(symbols, "check still works.")
            limits.SWEEP_INPUTS.check(symbols ** min(most, 64))
            words = partial(_words, symbols=symbols, text=is_text)
            self.blocks = [
                Block(symbols**n, n + 1, partial(words, length=n)) for n in range(most + 1)
            ]
        elif type(kind) is Counts:
            self.blocks = counted(symbols, lambda counts: (counts,))
        elif type(kind) is Table:
            self.blocks = counted(rows * symbols, lambda x: (x.reshape(-1, rows, symbols),))
        else:
            raise InvalidInput(
                f"The inputs of {quantity.signature} cannot be listed. A sweep takes integers,"
                " counts, tables and sequences. Use check."
            )
        self.length = sum(block.length for block in self.blocks)
        limits.SWEEP_INPUTS.check(self.length, f"There are {brief(self.length)} up to this size.")
        self.shared = _shared(quantity, slice(1 + pairs, arity), symbols, parameters)
        self._quantity, self._most = quantity, most
        self._last = Batch(self.blocks[-1].columns(np.arange(1)), self.shared).inputs()[0]

    def holds(self, arguments: Arguments) -> bool:
        """Whether an input of the quantity has this domain's size, shape and parameters."""
        varying = len(self._last) - len(self.shared)
        if arguments[varying:] != self.shared or self._quantity.size(*arguments) > self._most:
            return False
        return "sequence" in self._quantity.arguments or np.shape(arguments[0]) == np.shape(
            self._last[0]
        )

    def batches(self, rows: int | None = None) -> Iterator[Batch]:
        """All inputs, at most so many at a time."""
        for length, cells, columns in self.blocks:
            step = min(max(BATCH_CELLS // cells, 1), rows or BATCH_CELLS)
            for start in range(0, length, step):
                yield Batch(columns(np.arange(start, min(start + step, length))), self.shared)

    def sample(self, count: int, keep: Callable[[Arguments], bool]) -> list[Arguments]:
        """So many inputs of all magnitudes, or the first ones if `keep` takes none of those."""
        found: list[Arguments] = []
        for length, _, columns in self.blocks:
            ranks = np.geomspace(1, length, count // len(self.blocks) + 2).round().astype(np.int64)
            found += filter(keep, Batch(columns(np.unique(ranks - 1)), self.shared).inputs())
        everything = (arguments for batch in self.batches() for arguments in batch.inputs())
        return found or list(islice(filter(keep, everything), count))
