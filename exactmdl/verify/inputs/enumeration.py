"""Every input of a quantity up to a size, as batches of arrays."""

import math
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from exactmdl.exact import InvalidInput, brief, limits, read_number
from exactmdl.verify.inputs.arguments import Arguments, frozen, thawed
from exactmdl.verify.inputs.blocks import (
    LETTERS,
    InputBlock,
    InputColumns,
    Int64Array,
    combined,
    count_vectors,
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
USUAL_SYMBOLS = 2  # unless the caller says. With the fewest symbols a sweep reaches the largest n.


class Batch(NamedTuple):
    """The arguments that vary, with one input a row, and those that all inputs share."""

    columns: InputColumns
    shared: Arguments

    @property
    def size(self) -> int:
        return len(self.columns[0])

    def rows(self, chosen: list[int] | list[bool]) -> "Batch":
        """Return the inputs that these indices or this mask pick."""
        return Batch(tuple(column[chosen] for column in self.columns), self.shared)

    def inputs(self) -> list[Arguments]:
        return [(*row, *self.shared) for row in zip(*map(frozen, self.columns), strict=True)]


def _fixed_value(name: str, annotation: type, given: Mapping[str, Any]) -> object:
    """Read the value at which a sweep holds an argument."""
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


def _catalogue_blocks(
    quantity: Quantity, most: int, symbols: int, rows: int
) -> tuple[list[InputBlock], int]:
    """List the values of the first argument, or the pairs k ≤ n. Say how many arguments that is."""
    name, kind = next(iter(quantity.kinds.items()))
    is_k_second = list(quantity.kinds)[1:2] == ["k"] and isinstance(quantity.kinds["k"], AnyInteger)
    if isinstance(kind, AnyInteger) and is_k_second:
        # Each pair is two counts: k and n − k.
        return count_vectors(2, most, lambda counts: (counts.sum(axis=1), counts[:, 0])), 2
    is_text = quantity.arguments[name] is str
    lacks_letters = is_text and symbols > len(LETTERS)
    if name == "sequence" and not lacks_letters:
        return sequences(most, symbols, LETTERS[0] if is_text else 0), 1
    blocks = values_of(kind, most, symbols, rows)
    if blocks:
        return blocks, 1
    raise InvalidInput(
        f"The inputs of {quantity.signature} cannot be listed. A sweep takes integers,"
        " counts, tables and sequences. Use check."
    )


def _swept_kinds(
    quantity: Quantity, most: int, symbols: int | None, fixed: Mapping[str, object]
) -> dict[str, Kind[Any]]:
    """Return the kinds, with those of a formula cut down to a sweep's size and symbols.

    An integer that is a parameter, and not the size, keeps its whole range.
    """
    kinds = dict(quantity.kinds)
    if not isinstance(quantity, FormulaQuantity):
        return kinds
    for name, kind in quantity.kinds.items():
        if name in fixed:
            continue
        if isinstance(kind, Integer) and (name in quantity.sized or kind.span > MODERATE):
            if kind.size(kind.origin) > most:
                raise InvalidInput(f"No {name} is as small as {most}. Raise max_size.")
            kinds[name] = Integer(max(kind.low, -most), min(kind.high, most))
        elif isinstance(kind, Sequence) and isinstance(kind.entries, Integer):
            low, high = kind.entries.low, kind.entries.high
            if symbols:
                high = min(high, low + symbols - 1)
            elif kind.entries is BYTES:
                high = low + USUAL_SYMBOLS - 1
            kinds[name] = Sequence(Integer(low, high))
    return kinds


def _constant_block(value: object) -> InputBlock:
    """Return the block that holds only this value."""
    column = np.array([value])

    def columns(ranks: Int64Array) -> InputColumns:
        return (column[ranks],)

    return InputBlock(1, column.size, columns)


def _formula_blocks(
    quantity: Quantity,
    kinds: Mapping[str, Kind[Any]],
    fixed: Mapping[str, object],
    most: int,
    symbols: int,
    rows: int,
) -> tuple[list[InputBlock], int]:
    """List the combinations of all arguments up to the last that is not fixed, and count those."""
    names = list(kinds)
    varying = max((i + 1 for i, name in enumerate(names) if name not in fixed), default=1)
    by_argument = []
    for name in names[:varying]:
        blocks = None if name in fixed else values_of(kinds[name], most, symbols, rows)
        if blocks is None:
            blocks = [_constant_block(_fixed_value(name, quantity.arguments[name], fixed))]
        by_argument.append(blocks)
    lengths = [sum(block.length for block in blocks) for blocks in by_argument]
    limits.SWEEP_INPUTS.check(math.prod(lengths))
    return [block for block in map(combined, product(*by_argument)) if block.length], varying


def _shared_arguments(
    quantity: Quantity, names: list[str], given: Mapping[str, object]
) -> Arguments:
    """Read the values of these arguments, up to the first optional one that is not given."""
    required = len(quantity.arguments) - quantity.optional
    optional = list(quantity.arguments)[required:]
    values = []
    for name in names:
        if name in optional and name not in given:
            break
        values.append(_fixed_value(name, quantity.arguments[name], given))
    return tuple(values)


def largest_size(quantity: Quantity, fixed: Mapping[str, object]) -> int:
    """Return the size that covers all inputs. Each argument that varies must have bounds."""
    kinds = [kind for name, kind in quantity.kinds.items() if name not in fixed]
    if not all(isinstance(kind, Integer | Float) for kind in kinds):
        raise InvalidInput(
            f"The inputs of {quantity.signature} have no end, so give a max_size (--max-size)."
        )
    return max(
        (max(-kind.low, kind.high) for kind in kinds if isinstance(kind, Integer)), default=0
    )


class InputEnumeration:
    """All inputs of a quantity up to the size `most`.

    They are integers, pairs k ≤ n, counts, tables of `rows` rows, or sequences. `parameters` holds
    arguments fixed, and the function under test takes the first `arity` arguments.
    """

    def __init__(
        self,
        quantity: Quantity,
        most: int,
        symbols: int | None,
        rows: int,
        parameters: Mapping[str, object],
        arity: int,
    ) -> None:
        names = list(quantity.arguments)
        self.kinds = _swept_kinds(quantity, most, symbols, parameters)
        symbols = symbols or USUAL_SYMBOLS
        given = dict(parameters)
        if isinstance(quantity, FormulaQuantity):
            self.blocks, varying = _formula_blocks(
                quantity, self.kinds, parameters, most, symbols, rows
            )
            settable = names
        else:
            self.blocks, varying = _catalogue_blocks(quantity, most, symbols, rows)
            alphabet = LETTERS[:symbols] if quantity.arguments.get("alphabet") is str else symbols
            settable = [
                name for name in names[varying:arity] if name not in ("symbols", "alphabet")
            ]
            given |= {"symbols": symbols, "alphabet": alphabet}
        unknown = [name for name in parameters if name not in settable]
        if unknown:
            raise InvalidInput(
                f"A sweep of {quantity.signature} has no parameter {brief(unknown[0])}."
            )
        self.length = sum(block.length for block in self.blocks)
        limits.SWEEP_INPUTS.check(self.length, f"There are {brief(self.length)} up to this size.")
        self.shared = _shared_arguments(quantity, names[varying:arity], given)
        self.most = most
        # One input, which shows the shape of each argument and the value of each fixed one.
        self._example = Batch(self.blocks[-1].columns(np.arange(1)), self.shared).inputs()[0]
        self._is_fixed = [name in parameters or i >= varying for i, name in enumerate(names)]

    def holds(self, arguments: Arguments) -> bool:
        """Tell whether an input of the quantity has this domain's size, shape and parameters."""
        each = zip(self.kinds.values(), self._is_fixed, arguments, self._example, strict=False)
        return all(
            value == example if is_fixed else self._is_listed(kind, value, example)
            for kind, is_fixed, value, example in each
        )

    def _is_listed(self, kind: Kind[Any], value: ArrayLike, example: ArrayLike) -> bool:
        """Tell whether this is one of the values that a varying argument takes."""
        if isinstance(kind, Declared) and not kind.holds(value):
            return False
        if not isinstance(kind, Integer) and (kind.size(value) or 0) > self.most:
            return False
        return isinstance(kind, AnySequence) or np.shape(value) == np.shape(example)

    def ranges(self) -> Iterator[str]:
        """Yield what each argument of a formula ranges over, in words."""
        each = zip(self.kinds.items(), self._is_fixed, self._example, strict=False)
        for (name, kind), is_fixed, example in each:
            if is_fixed:
                yield f"{name} = {brief(thawed(example))}"
            elif isinstance(kind, Integer):
                yield f"{name} from {kind.low:,} to {kind.high:,}"
            elif isinstance(kind, Sequence):
                low, high = kind.entries.low, kind.entries.high
                yield f"{name} of up to {self.most:,} entries from {low} to {high}"
            else:
                shape = " by ".join(map(str, np.shape(example)))
                yield f"{name} of {shape} counts with a sum of up to {self.most:,}"

    def batches(self, rows: int | None = None) -> Iterator[Batch]:
        """Yield all inputs, at most `rows` at a time."""
        for length, cells, columns in self.blocks:
            step = min(max(BATCH_CELLS // cells, 1), rows or BATCH_CELLS)
            for start in range(0, length, step):
                yield Batch(columns(np.arange(start, min(start + step, length))), self.shared)

    def sample(self, count: int, keep: Callable[[Arguments], bool]) -> list[Arguments]:
        """Return about `count` inputs of all magnitudes, among those that `keep` accepts.

        If it accepts none of those, return the first ones that it does accept.
        """
        found: list[Arguments] = []
        for length, _, columns in self.blocks:
            ranks = np.geomspace(1, length, count // len(self.blocks) + 2).round().astype(np.int64)
            found += filter(keep, Batch(columns(np.unique(ranks - 1)), self.shared).inputs())
        if found:
            return found
        everything = (arguments for batch in self.batches() for arguments in batch.inputs())
        return list(islice(filter(keep, everything), count))
