"""The inputs that may be derived from a quantity's own, and the moves among them."""

import math
from collections.abc import Callable, Iterator, Sequence
from operator import neg
from typing import TYPE_CHECKING, Any

from exactmdl.verify.inputs import kinds
from exactmdl.verify.inputs.arguments import Arguments, leaves, mapped, put, resized
from exactmdl.verify.inputs.axes import axes_of, names_in, value_on
from exactmdl.verify.inputs.kinds import Axis
from exactmdl.verify.inputs.kinds.numbers import nudged
from exactmdl.verify.inputs.regions import Case, Source

if TYPE_CHECKING:
    from exactmdl.verify.inputs.narrowing import Narrowing
    from exactmdl.verify.quantities.quantity import Quantity

# What a move or a measure raises on a value that it does not suit, such as an empty list.
UNSUITED = IndexError, ValueError, ArithmeticError


def _cut_down(kind: kinds.Kind, value: Any, old: int, new: int) -> Any:
    """The value in proportion to a new size, if it would exceed that."""
    size = kind.size(value) or 0
    is_sized = isinstance(kind, kinds.AnyInteger | kinds.Declared)
    return kind.sized(value, size * new // max(old, size)) if is_sized and size > new else value


class Space:
    """The inputs within the reach of the drawn ones.

    `spans` has the range of each axis that can be set. No input goes above it, as nothing says
    that a reference or a function could cope with more. Only a count may grow, up to the largest
    size.
    """

    def __init__(self, quantity: "Quantity", drawn: Sequence[Case], narrowing: "Narrowing") -> None:
        self.quantity, self.drawn, self.narrowing = quantity, drawn, narrowing
        self.kinds = list(quantity.kinds.values())[: min(len(case.arguments) for case in drawn)]
        self.largest = max(case.size for case in drawn)
        self._learn_from(drawn)
        self.n = Axis(names_in(quantity).n, lambda a: quantity.size(*a), self._sized, "extent")
        self.axes = axes_of(quantity, len(self.kinds), self.n, self.edited)
        self.spans: dict[Axis, tuple[Any, Any]] = {}
        self._limits: dict[Axis, Any] = {}
        sizes = [case.size for case in drawn]
        for axis in (axis for axis in self.axes if axis.to):
            values = [value_on(axis, case.arguments) for case in drawn]
            if values == sizes and axis is not self.n:
                continue  # It is n under another name.
            is_count = quantity.is_summed and axis.role == "property"
            most = self.largest if is_count else max(values)
            self.spans[axis] = (min(0, *values) if type(most) is int else min(values), most)
            if not is_count:
                self._limits[axis] = most

    def _learn_from(self, drawn: Sequence[Case]) -> None:
        """Which arguments decide the size, which lists go together, and which may be negative."""
        columns = [[case.arguments[i] for case in drawn] for i in range(len(self.kinds))]
        sizes = [case.size for case in drawn]
        matches = [
            sum(kind.size(value) == size for value, size in zip(column, sizes, strict=True))
            for kind, column in zip(self.kinds, columns, strict=True)
        ]
        self._carriers = sorted(range(len(columns)), key=lambda i: -matches[i])
        self._lengths = [
            list(map(len, column)) if isinstance(kind, kinds.Counts | kinds.AnySequence) else None
            for kind, column in zip(self.kinds, columns, strict=True)
        ]
        self._signed = [
            i
            for i, column in enumerate(columns)
            if any(not isinstance(x, str) and x < 0 for value in column for x in leaves(value))
        ]

    @property
    def carrier(self) -> kinds.Kind:
        """The kind of the argument that most often decides the size."""
        return self.kinds[self._carriers[0]]

    @property
    def is_sized_by_floats(self) -> bool:
        """Whether the size is only a float that was rounded up, which means nothing to a reader."""
        return all(isinstance(kind, kinds.Float) for kind in self.kinds)

    def extend(self, arguments: Arguments) -> None:
        """Allow all that is no larger than this input, which has been answered."""
        for axis, most in self._limits.items():
            self._limits[axis] = max(most, value_on(axis, arguments))

    def in_domain(self, arguments: Arguments) -> bool:
        """Whether the input lies in the quantity's domain and in the caller's."""
        try:
            if self.quantity.size(*arguments) > self.narrowing.max_size:
                return False
            return self.quantity.domain(*arguments) and self.narrowing.keep(arguments)
        except UNSUITED:
            return False

    def allows(self, arguments: Arguments) -> bool:
        """Whether it does, and is within reach too."""
        if any(value_on(axis, arguments) > most for axis, most in self._limits.items()):
            return False
        return self.in_domain(arguments)

    def edited(self, arguments: Arguments, i: int, change: Callable[[Any], Any]) -> Arguments:
        """The input with argument i changed. Lists that go with it keep to its length."""
        edited = put(arguments, i, change(arguments[i]))
        for j in self.partners(i):
            edited = put(edited, j, resized(edited[j], len(edited[i])))
        return edited

    def partners(self, i: int) -> list[int]:
        """The other lists that are always as long as this one, as the columns of a data set are."""
        own = self._lengths[i]
        return [j for j, other in enumerate(self._lengths) if own and j != i and other == own]

    def _sized(self, arguments: Arguments, n: int) -> Arguments:
        old = self.quantity.size(*arguments)
        for i in self._carriers:
            if self.kinds[i].size(arguments[i]) == old:
                moved = self.edited(arguments, i, lambda value: self.kinds[i].sized(value, n))  # noqa: B023
                if self.quantity.domain(*moved) and self.quantity.size(*moved) <= n:
                    return moved
                # Others may have to stay below it, as k does in k ≤ n, or may count in the size.
                pairs = zip(self.kinds, moved, strict=True)
                return tuple(_cut_down(kind, value, old, n) for kind, value in pairs)
        return arguments

    def move(self, arguments: Arguments, axis: Axis, value: Any) -> Arguments:
        """A like input with this value on the axis. One that grows too large is scaled back."""
        if type(value) is int and value < self.spans.get(axis, [value])[0]:
            return arguments
        try:
            moved = axis.to(arguments, value) if axis.to else arguments
            if axis is not self.n and self.quantity.size(*moved) > self._limits[self.n]:
                return self._sized(moved, self.quantity.size(*arguments))
        except UNSUITED:
            return arguments
        return moved

    def scaled(self, arguments: Arguments, factor: int) -> Arguments:
        """The input with the same proportions and symbols, so many times as large."""
        symbols = self.quantity.symbols or (lambda *arguments: None)
        scaled, carrier = arguments, self._carriers[0]
        if factor * self.quantity.size(*arguments) > self._limits[self.n]:
            return arguments
        for i, kind in enumerate(self.kinds):
            is_number = isinstance(kind, kinds.AnyInteger | kinds.Float)
            if i == carrier or (is_number and type(kind) is type(self.carrier)):
                grown = self.edited(scaled, i, lambda value: kind.scaled(value, factor))  # noqa: B023
                scaled = grown if symbols(*grown) == symbols(*arguments) else scaled
        return scaled

    def shapes(self, arguments: Arguments) -> Iterator[Arguments]:
        """Inputs of about this size with special patterns, another order, or the other sign."""
        n = self.quantity.size(*arguments)
        for i, kind in enumerate(self.kinds):
            yield from (put(arguments, i, shape) for shape in kind.shapes(arguments[i], n))
        for i in self._signed:
            yield put(arguments, i, mapped(neg, arguments[i]))

    def neighbour(self, arguments: Arguments, source: Source) -> Arguments:
        """The input after one random change, small or large."""
        i = source.integer(0, len(self.kinds) - 1)
        if source.integer(0, 1):
            varied = self.kinds[i].varied(arguments[i], source, self.largest)
            if varied != arguments[i]:
                return put(arguments, i, varied)
        axis = source.choice(list(self.spans))
        value = nudged(value_on(axis, arguments), *self.spans[axis], source)
        return self.move(arguments, axis, value) if math.isfinite(value) else arguments
