"""Every input of a quantity up to a size, numbered in order of size, as arrays."""

import math
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice, product, takewhile
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactmdl.exact import InvalidInput, brief, limits, read_number
from exactmdl.verify.inputs.arguments import Arguments, frozen
from exactmdl.verify.inputs.encoding import read_argument
from exactmdl.verify.inputs.kinds import (
    AnyInteger,
    AnySequence,
    Counts,
    Float,
    Integer,
    Kind,
    Sequence,
    Table,
)
from exactmdl.verify.quantities.formulas import Formula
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


def _words(ranks: Integers, length: int, symbols: int, first: int | str) -> tuple[NDArray[Any]]:
    """Lists of the integers from the `first` on, or texts if that is a letter."""
    digits = ranks[:, None] // symbols ** np.arange(length - 1, -1, -1) % symbols
    if isinstance(first, str):
        return (np.array(["".join(LETTERS[a] for a in row) for row in digits.tolist()]),)
    return (digits + first,)


def _fixed(name: str, annotation: Any, given: Mapping[str, Any]) -> Any:
    """The value at which a sweep holds an argument."""
    if name not in given:
        raise InvalidInput(
            f"A sweep holds {name} fixed. Give it as parameters={{{name!r}: ...}}"
            f" (--set {name}=...)."
        )
    if annotation not in (int, float, Fraction):
        is_text = isinstance(given[name], str)
        return read_argument(given[name], annotation, name) if is_text else frozen(given[name])
    number = read_number(given[name], name)
    if annotation is int and number.denominator > 1:
        raise InvalidInput(f"{name} is {brief(given[name])}, but it must be whole.")
    return annotation(number)


def _integers(low: int, high: int) -> list[Block]:
    if max(-low, high) >= 2**63:
        raise InvalidInput("A sweep takes integers below 2^63. Hold this one fixed, or use check.")
    return [Block(max(high - low + 1, 0), 1, lambda ranks: (low + ranks,))]


def _counted(parts: int, most: int, arrange: Callable[[Integers], Any]) -> list[Block]:
    limits.SWEEP_SYMBOLS.check(parts, "check still works.")
    limits.SWEEP_INPUTS.check(2 ** min(parts, most, 64))  # This bound is quick.
    length = math.comb(most + parts, parts)
    return [Block(length, parts, lambda ranks: arrange(counts_of_rank(ranks, parts, most)))]


def _sequences(most: int, symbols: int, first: int | str) -> list[Block]:
    limits.SWEEP_SYMBOLS.check(symbols, "check still works.")
    limits.SWEEP_INPUTS.check(symbols ** min(most, 64))
    words = partial(_words, symbols=symbols, first=first)
    return [Block(symbols**n, n + 1, partial(words, length=n)) for n in range(most + 1)]


def _values_of(kind: Kind, most: int, symbols: int, rows: int) -> list[Block] | None:
    """All values of one argument, if they can be listed."""
    if isinstance(kind, Integer):
        return _integers(max(kind.low, -most), min(kind.high, most))
    if isinstance(kind, AnyInteger):
        return _integers(0, most)
    if isinstance(kind, Sequence) and isinstance(entries := kind.entries, Integer):
        return _sequences(most, min(symbols, entries.high - entries.low + 1), entries.low)
    if type(kind) is Counts:
        return _counted(symbols, most, lambda counts: (counts,))
    if type(kind) is Table:
        return _counted(rows * symbols, most, lambda cells: (cells.reshape(-1, rows, symbols),))
    return None


def _of_catalogue(
    quantity: Quantity, most: int, symbols: int, rows: int
) -> tuple[list[Block], int]:
    """The values of its first argument, or of the pairs k ≤ n, and how many arguments that is."""
    (name, kind), *others = quantity.kinds.items()
    is_text = quantity.arguments[name] is str
    if isinstance(kind, AnyInteger) and [(x, type(k)) for x, k in others[:1]] == [
        ("k", AnyInteger)
    ]:
        return _counted(2, most, lambda counts: (counts.sum(axis=1), counts[:, 0])), 2
    if name == "sequence" and not (is_text and symbols > len(LETTERS)):
        return _sequences(most, symbols, LETTERS[0] if is_text else 0), 1
    if blocks := _values_of(kind, most, symbols, rows):
        return blocks, 1
    raise InvalidInput(
        f"The inputs of {quantity.signature} cannot be listed. A sweep takes integers,"
        " counts, tables and sequences. Use check."
    )


def _product(blocks: tuple[Block, ...]) -> Block:
    """Every combination of one value from each. The last changes fastest."""
    lengths = [block.length for block in blocks]

    def columns(ranks: Integers) -> tuple[NDArray[Any], ...]:
        found = []
        for block, own in zip(blocks, np.unravel_index(ranks, lengths), strict=True):
            rising, places = np.unique(own, return_inverse=True)
            found += [column[places] for column in block.columns(rising)]
        return tuple(found)

    return Block(math.prod(lengths), sum(block.cells for block in blocks), columns)


def _of_formula(
    quantity: Quantity, fixed: Mapping[str, Any], most: int, symbols: int, rows: int
) -> tuple[list[Block], int]:
    """The same, where every argument varies that is not fixed."""
    names = list(quantity.kinds)
    varying = max((i + 1 for i, name in enumerate(names) if name not in fixed), default=1)
    each = []
    for name in names[:varying]:
        kind = quantity.kinds[name]
        blocks = None if name in fixed else _values_of(kind, most, symbols, rows)
        if blocks is None:
            column = np.array([_fixed(name, quantity.arguments[name], fixed)])
            blocks = [Block(1, column.size, partial(lambda x, ranks: (x[ranks],), column))]
        each.append(blocks)
    limits.SWEEP_INPUTS.check(math.prod(sum(block.length for block in own) for own in each))
    return [block for block in map(_product, product(*each)) if block.length], varying


def largest_size(quantity: Quantity, fixed: Mapping[str, Any]) -> int:
    """The size that covers all inputs, if each argument that varies has bounds."""
    kinds = [kind for name, kind in quantity.kinds.items() if name not in fixed]
    ends = [max(-kind.low, kind.high) for kind in kinds if isinstance(kind, Integer)]
    if len(ends) < sum(not isinstance(kind, Float) for kind in kinds):
        raise InvalidInput(
            f"The inputs of {quantity.signature} have no end, so give a max_size (--max-size)."
        )
    return max(ends, default=0)


class Enumeration:
    """Integers, pairs k ≤ n, counts, tables of `rows` rows, or sequences."""

    def __init__(
        self,
        quantity: Quantity,
        most: int,
        symbols: int,
        rows: int,
        parameters: Mapping[str, Any],
        arity: int,
    ) -> None:
        names = list(quantity.arguments)
        if isinstance(quantity, Formula):
            self.blocks, varying = _of_formula(quantity, parameters, most, symbols, rows)
            settable, given = names, {**parameters}
        else:
            self.blocks, varying = _of_catalogue(quantity, most, symbols, rows)
            alphabet = LETTERS[:symbols] if quantity.arguments.get("alphabet") is str else symbols
            settable = [
                name for name in names[varying:arity] if name not in ("symbols", "alphabet")
            ]
            given = {**parameters, "symbols": symbols, "alphabet": alphabet}
        if unknown := [name for name in parameters if name not in settable]:
            raise InvalidInput(
                f"A sweep of {quantity.signature} has no parameter {brief(unknown[0])}."
            )
        self.length = sum(block.length for block in self.blocks)
        limits.SWEEP_INPUTS.check(self.length, f"There are {brief(self.length)} up to this size.")
        if not self.length:
            raise InvalidInput(f"No input of {quantity.name} is as small as this. Raise max_size.")
        optional = names[len(names) - quantity.optional :]
        shared = takewhile(lambda name: name in given or name not in optional, names[varying:arity])
        self.shared = tuple(_fixed(name, quantity.arguments[name], given) for name in shared)
        self._quantity, self._most, self._symbols = quantity, most, symbols
        self._last = Batch(self.blocks[-1].columns(np.arange(1)), self.shared).inputs()[0]
        self._fixed = [name in parameters or i >= varying for i, name in enumerate(names)]

    def holds(self, arguments: Arguments) -> bool:
        """Whether an input of the quantity has this domain's size, shape and parameters."""
        each = zip(self._quantity.kinds.values(), self._fixed, arguments, self._last, strict=False)
        return all(
            value == like if is_fixed else self._is_listed(kind, value, like)
            for kind, is_fixed, value, like in each
        )

    def _is_listed(self, kind: Kind, value: Any, like: Any) -> bool:
        if (kind.size(value) or 0) > self._most:
            return False
        if isinstance(kind, Sequence):
            return all(x < kind.entries.low + self._symbols for x in value)
        return isinstance(kind, AnySequence) or np.shape(value) == np.shape(like)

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
