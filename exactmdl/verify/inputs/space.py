"""The space of inputs that may be derived from a quantity's drawn ones, and the moves within it."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import neg
from typing import TYPE_CHECKING, Any

from exactmdl.verify.inputs import kinds
from exactmdl.verify.inputs.arguments import Arguments, leaves, mapped, put, resized
from exactmdl.verify.inputs.axes import axes_of, names_in, value_on
from exactmdl.verify.inputs.kinds import Axis
from exactmdl.verify.inputs.kinds.kind import KindValue
from exactmdl.verify.inputs.kinds.numbers import nudged
from exactmdl.verify.inputs.regions import Case, Source

if TYPE_CHECKING:
    from exactmdl.verify.inputs.narrowing import Narrowing
    from exactmdl.verify.quantities.quantity import Quantity

# What a move or an axis raises on a value that it does not suit, such as an empty list.
MOVE_ERRORS = IndexError, ValueError, ArithmeticError


def _cut_down(kind: kinds.Kind[KindValue], value: KindValue, old: int, new: int) -> KindValue:
    """Shrink a value that exceeds the `new` size of its input, in proportion to the `old` size."""
    size = kind.size(value) or 0
    can_shrink = isinstance(kind, kinds.AnyInteger | kinds.Declared)
    if can_shrink and size > new:
        return kind.sized(value, size * new // max(old, size))
    return value


def _has_negative(value: object) -> bool:
    return any(not isinstance(x, str) and x < 0 for x in leaves(value))


class Space:
    """The inputs within the reach of the drawn ones.

    `axes` are the features of an input, and `n` is the one that is its size. `spans` has the range
    of each axis that can be set. No input goes above it, as nothing says that a reference or a
    function could cope with more. Only a count may grow, up to the `largest` size.
    """

    def __init__(self, quantity: "Quantity", drawn: Sequence[Case], narrowing: "Narrowing") -> None:
        self.quantity, self.drawn, self.narrowing = quantity, drawn, narrowing
        arity = min(len(case.arguments) for case in drawn)
        self.kinds = list(quantity.kinds.values())[:arity]
        self.largest = max(case.size for case in drawn)
        self._study_arguments()
        self.n = Axis(names_in(quantity).n, lambda a: quantity.size(*a), self._sized, "extent")
        self.axes = axes_of(quantity, len(self.kinds), self.n, self.edited)
        self.spans: dict[Axis[Arguments], tuple[Any, Any]] = {}
        self._limits: dict[Axis[Arguments], float] = {}
        self._measure_spans()

    def _measure_spans(self) -> None:
        """Find the range of each axis that can be set, and the limit that no input may pass."""
        sizes = [case.size for case in self.drawn]
        for axis in self.axes:
            if axis.to is None:
                continue
            values = [value_on(axis, case.arguments) for case in self.drawn]
            if values == sizes and axis is not self.n:
                continue  # It is n under another name.
            is_count = self.quantity.is_summed and axis.role == "property"
            most = self.largest if is_count else max(values)
            least = min(0, *values) if type(most) is int else min(values)
            self.spans[axis] = (least, most)
            if not is_count:
                self._limits[axis] = most

    def _study_arguments(self) -> None:
        """Find which arguments give the size, which lists go together, and which have signs."""
        columns = [[case.arguments[i] for case in self.drawn] for i in range(len(self.kinds))]
        sizes = [case.size for case in self.drawn]
        matches = [
            sum(kind.size(value) == size for value, size in zip(column, sizes, strict=True))
            for kind, column in zip(self.kinds, columns, strict=True)
        ]
        # The places of the arguments, from the one whose size is most often that of the input.
        self._size_places = sorted(range(len(columns)), key=lambda i: -matches[i])
        self._lengths = [
            list(map(len, column)) if isinstance(kind, kinds.Counts | kinds.AnySequence) else None
            for kind, column in zip(self.kinds, columns, strict=True)
        ]
        self._signed = [i for i, column in enumerate(columns) if any(map(_has_negative, column))]

    @property
    def size_kind(self) -> kinds.Kind[Any]:
        """The kind of the argument that most often decides the size."""
        return self.kinds[self._size_places[0]]

    @property
    def is_sized_by_floats(self) -> bool:
        """Whether the size is only a float that was rounded up, which means nothing to a reader."""
        return all(isinstance(kind, kinds.Float) for kind in self.kinds)

    def extend(self, arguments: Arguments) -> None:
        """Raise the limits to take in this input, which the function has answered."""
        for axis, most in self._limits.items():
            self._limits[axis] = max(most, value_on(axis, arguments))

    def in_domain(self, arguments: Arguments) -> bool:
        """Tell whether the input lies in the quantity's domain and in the caller's."""
        try:
            if self.quantity.size(*arguments) > self.narrowing.max_size:
                return False
            return self.quantity.domain(*arguments) and self.narrowing.keep(arguments)
        except MOVE_ERRORS:
            return False

    def allows(self, arguments: Arguments) -> bool:
        """Tell whether the input lies in both domains, and within the limit of every axis."""
        if any(value_on(axis, arguments) > most for axis, most in self._limits.items()):
            return False
        return self.in_domain(arguments)

    def edited(self, arguments: Arguments, i: int, change: Callable[[Any], object]) -> Arguments:
        """Return the input with argument i changed. Its `partners` get its new length."""
        edited: Arguments = put(arguments, i, change(arguments[i]))
        for j in self.partners(i):
            edited = put(edited, j, resized(edited[j], len(edited[i])))
        return edited

    def partners(self, i: int) -> list[int]:
        """Return the places of the lists that are always as long as list i, as in a data set."""
        own = self._lengths[i]
        if not own:
            return []
        return [j for j, other in enumerate(self._lengths) if j != i and other == own]

    def _sized(self, arguments: Arguments, n: int) -> Arguments:
        """Return a similar input of size n, by resizing the argument that gives it its size."""
        old = self.quantity.size(*arguments)
        for i in self._size_places:
            if self.kinds[i].size(arguments[i]) == old:
                moved = self.edited(arguments, i, partial(self.kinds[i].sized, n=n))
                if self.quantity.domain(*moved) and self.quantity.size(*moved) <= n:
                    return moved
                # Others may have to stay below it, as k does in k ≤ n, or may count in the size.
                pairs = zip(self.kinds, moved, strict=True)
                return tuple(_cut_down(kind, value, old, n) for kind, value in pairs)
        return arguments

    def move(self, arguments: Arguments, axis: Axis[Arguments], value: object) -> Arguments:
        """Return a similar input with this value on the axis, or the same one if there is none.

        An input that grows too large is scaled back to its old size.
        """
        if type(value) is int:
            span = self.spans.get(axis)
            if span and value < span[0]:
                return arguments
        try:
            moved = axis.to(arguments, value) if axis.to else arguments
            if axis is not self.n and self.quantity.size(*moved) > self._limits[self.n]:
                return self._sized(moved, self.quantity.size(*arguments))
        except MOVE_ERRORS:
            return arguments
        return moved

    def scaled(self, arguments: Arguments, factor: int) -> Arguments:
        """Return the input with the same proportions and symbols, `factor` times as large."""
        if factor * self.quantity.size(*arguments) > self._limits[self.n]:
            return arguments
        symbols = self.quantity.symbols
        scaled = arguments
        for i, kind in enumerate(self.kinds):
            is_number = isinstance(kind, kinds.AnyInteger | kinds.Float)
            # Numbers of one kind grow together, as n and k do.
            if i == self._size_places[0] or (is_number and type(kind) is type(self.size_kind)):
                grown = self.edited(scaled, i, partial(kind.scaled, factor=factor))
                if symbols is None or symbols(*grown) == symbols(*arguments):
                    scaled = grown
        return scaled

    def shapes(self, arguments: Arguments) -> Iterator[Arguments]:
        """Yield inputs of about this size with special patterns, another order or other signs."""
        n = self.quantity.size(*arguments)
        for i, kind in enumerate(self.kinds):
            yield from (put(arguments, i, shape) for shape in kind.shapes(arguments[i], n))
        for i in self._signed:
            yield put(arguments, i, mapped(neg, arguments[i]))

    def neighbour(self, arguments: Arguments, source: Source) -> Arguments:
        """Return the input after one random change, small or large."""
        i = source.integer(0, len(self.kinds) - 1)
        changes_an_entry = source.choice([False, True])
        if changes_an_entry:
            varied = self.kinds[i].varied(arguments[i], source, self.largest)
            if varied != arguments[i]:
                return put(arguments, i, varied)
        axis = source.choice(list(self.spans))
        low, high = self.spans[axis]
        value = nudged(value_on(axis, arguments), low, high, source)
        return self.move(arguments, axis, value) if math.isfinite(value) else arguments
