"""Every input of a quantity up to a size, as batches of arrays."""

import math
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from itertools import islice, product, takewhile
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactmdl.exact import InvalidInput, brief, limits, read_number
from exactmdl.verify.inputs.arguments import Arguments, frozen, thawed
from exactmdl.verify.inputs.blocks import (
    LETTERS,
    InputBlock,
    combined,
    counted,
    sequences,
    values_of,
)
from exactmdl.verify.inputs.encoding import read_argument
from exactmdl.verify.inputs.kinds import (
    AnyInteger,
    AnySequence,
    Declared,
    Float,
    Integer,
    Kind,
    Sequence,
)
from exactmdl.verify.inputs.kinds.numbers import MODERATE
from exactmdl.verify.inputs.kinds.sequences import BYTES
from exactmdl.verify.quantities.formulas import FormulaQuantity
from exactmdl.verify.quantities.quantity import Quantity

BATCH_CELLS = 2**15  # So that a batch's arrays stay in the processor's cache.
USUAL_SYMBOLS = 2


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


def _of_catalogue(
    quantity: Quantity, most: int, symbols: int, rows: int
) -> tuple[list[InputBlock], int]:
    """The values of its first argument, or of the pairs k ≤ n, and how many arguments that is."""
    (name, kind), *others = quantity.kinds.items()
    is_text = quantity.arguments[name] is str
    has_k = any(x == "k" and isinstance(second, AnyInteger) for x, second in others[:1])
    if isinstance(kind, AnyInteger) and has_k:
        return counted(2, most, lambda counts: (counts.sum(axis=1), counts[:, 0])), 2
    if name == "sequence" and not (is_text and symbols > len(LETTERS)):
        return sequences(most, symbols, LETTERS[0] if is_text else 0), 1
    if blocks := values_of(kind, most, symbols, rows):
        return blocks, 1
    raise InvalidInput(
        f"The inputs of {quantity.signature} cannot be listed. A sweep takes integers,"
        " counts, tables and sequences. Use check."
    )


def _swept_kinds(
    quantity: Quantity, most: int, symbols: int | None, fixed: Mapping[str, Any]
) -> dict[str, Kind]:
    """The kinds of a formula, cut down to a sweep's size and symbols. A parameter stays whole."""
    kinds = dict(quantity.kinds)
    if not isinstance(quantity, FormulaQuantity):
        return kinds
    for name in kinds.keys() - fixed.keys():
        kind = kinds[name]
        if isinstance(kind, Integer) and (name in quantity.sized or kind.span > MODERATE):
            if kind.size(kind.origin) > most:
                raise InvalidInput(f"No {name} is as small as {most}. Raise max_size.")
            kinds[name] = Integer(max(kind.low, -most), min(kind.high, most))
        elif isinstance(kind, Sequence) and isinstance(entries := kind.entries, Integer):
            count = symbols or (USUAL_SYMBOLS if entries is BYTES else math.inf)
            kinds[name] = Sequence(Integer(entries.low, min(entries.high, entries.low + count - 1)))
    return kinds


def _of_formula(
    kinds: Mapping[str, Any], fixed: Mapping[str, Any], most: int, symbols: int, rows: int
) -> tuple[list[InputBlock], int]:
    """The same, where every argument varies that is not fixed."""
    names = list(kinds)
    varying = max((i + 1 for i, name in enumerate(names) if name not in fixed), default=1)
    each = []
    for name in names[:varying]:
        kind = kinds[name]
        blocks = None if name in fixed else values_of(kind, most, symbols, rows)
        if blocks is None:
            column = np.array([_fixed(name, kind.annotation, fixed)])
            blocks = [InputBlock(1, column.size, partial(lambda x, ranks: (x[ranks],), column))]
        each.append(blocks)
    limits.SWEEP_INPUTS.check(math.prod(sum(block.length for block in own) for own in each))
    return [block for block in map(combined, product(*each)) if block.length], varying


def largest_size(quantity: Quantity, fixed: Mapping[str, Any]) -> int:
    """The size that covers all inputs, if each argument that varies has bounds."""
    kinds = [kind for name, kind in quantity.kinds.items() if name not in fixed]
    ends = [max(-kind.low, kind.high) for kind in kinds if isinstance(kind, Integer)]
    if len(ends) < sum(not isinstance(kind, Float) for kind in kinds):
        raise InvalidInput(
            f"The inputs of {quantity.signature} have no end, so give a max_size (--max-size)."
        )
    return max(ends, default=0)


class InputEnumeration:
    """Integers, pairs k ≤ n, counts, tables of `rows` rows, or sequences."""

    def __init__(
        self,
        quantity: Quantity,
        most: int,
        symbols: int | None,
        rows: int,
        parameters: Mapping[str, Any],
        arity: int,
    ) -> None:
        names, self.kinds = (
            list(quantity.arguments),
            _swept_kinds(quantity, most, symbols, parameters),
        )
        symbols = symbols or USUAL_SYMBOLS
        if isinstance(quantity, FormulaQuantity):
            self.blocks, varying = _of_formula(self.kinds, parameters, most, symbols, rows)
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
        optional = names[len(names) - quantity.optional :]
        shared = takewhile(lambda name: name in given or name not in optional, names[varying:arity])
        self.shared = tuple(_fixed(name, quantity.arguments[name], given) for name in shared)
        self.most = most
        self._last = Batch(self.blocks[-1].columns(np.arange(1)), self.shared).inputs()[0]
        self._fixed = [name in parameters or i >= varying for i, name in enumerate(names)]

    def holds(self, arguments: Arguments) -> bool:
        """Whether an input of the quantity has this domain's size, shape and parameters."""
        each = zip(self.kinds.values(), self._fixed, arguments, self._last, strict=False)
        return all(
            value == like if is_fixed else self._is_listed(kind, value, like)
            for kind, is_fixed, value, like in each
        )

    def _is_listed(self, kind: Kind, value: Any, like: Any) -> bool:
        if isinstance(kind, Declared) and not kind.holds(value):
            return False
        if not isinstance(kind, Integer) and (kind.size(value) or 0) > self.most:
            return False
        return isinstance(kind, AnySequence) or np.shape(value) == np.shape(like)

    def ranges(self) -> Iterator[str]:
        """What each argument of a formula ranges over, in words."""
        each = zip(self.kinds.items(), self._fixed, self._last, strict=False)
        for (name, kind), is_fixed, like in each:
            if is_fixed:
                yield f"{name} = {brief(thawed(like))}"
            elif isinstance(kind, Integer):
                yield f"{name} from {kind.low:,} to {kind.high:,}"
            elif isinstance(kind, Sequence):
                low, high = kind.entries.low, kind.entries.high
                yield f"{name} of up to {self.most:,} entries from {low} to {high}"
            else:
                shape = " by ".join(map(str, np.shape(like)))
                yield f"{name} of {shape} counts with a sum of up to {self.most:,}"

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
