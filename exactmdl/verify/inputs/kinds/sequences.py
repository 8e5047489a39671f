"""Arguments that are data in order, whose length is the size: a text, a list, or rows."""

import hashlib
from collections.abc import Iterator
from functools import partial
from typing import Any

from exactmdl.exact import InvalidInput, brief
from exactmdl.verify.inputs.arguments import leaves, mapped, refilled, resized
from exactmdl.verify.inputs.kinds.kind import Axis, Declared, Kind, Shape
from exactmdl.verify.inputs.kinds.numbers import Float, Integer
from exactmdl.verify.inputs.regions import Source

LEAST_FAR = 256  # A byte can name any of the first so many entries.
LONGEST, LONGEST_REAL = 5000, 1100  # Exact arithmetic on floats is the slower.
BYTES = Integer(0, 255)
MOST_DRAWN = 250  # A longer sequence picks its entries from so many, which is far quicker.
RARE = 5  # The entries of a lopsided sequence that may differ from the rest, among those.


def length_axes(name: str, depth: int) -> Iterator[Axis]:
    """The length of a list, and those of the lists within it."""

    def length(level: int, value: Any) -> int:
        return length(level - 1, value[0]) if level else len(value)

    def with_length(level: int, value: Any, new: int) -> Any:
        if level:
            return tuple(with_length(level - 1, part, new) for part in value)
        return resized(value, new)

    for level in range(depth):
        text = f"len({name}{'[0]' * level})"
        yield Axis(text, partial(length, level), partial(with_length, level), "extent")


class AnySequence(Kind):
    """Symbols or numbers, each of the type `entry`."""

    def __init__(self, entry: Any = int) -> None:
        self.entry = entry

    def size(self, value: Any) -> int:
        return len(value)

    def sized(self, value: Any, n: int) -> Any:
        return resized(value, n)

    def scaled(self, value: Any, factor: int) -> Any:
        return value * factor

    def axes(self, name: str) -> Iterator[Axis]:
        yield from length_axes(name, 1)
        yield Axis(f"len(set({name}))", lambda x: len(set(x)))
        if self.entry is not str:
            yield Axis(f"max({name}, default=0)", max, _with_top if self.entry is int else None)
            yield Axis(f"min({name}, default=0)", min)

    def shapes(self, value: Any, n: int) -> Iterator[Any]:
        if len(value) != n or n < 2:
            return
        least, most = (value[value.index(end(value)) :][:1] for end in (min, max))
        runs = resized(least, n // 2) + resized(most, n - n // 2)
        mirrored = value[: n // 2] + value[(n - 1) // 2 :: -1]
        for pattern in least, most, least + most, runs, mirrored, value[::-1]:
            yield resized(pattern, n)
        if self.entry is not str:
            yield mapped(lambda x: 0 * abs(x), value)

    def varied(self, value: Any, source: Source, most: int) -> Any:
        entries = list(value) if isinstance(value, str) else leaves(value)
        if not entries:
            return value
        i, j = source.integers(0, len(entries) - 1, 2)
        entries[i] = entries[j]
        return refilled(value, entries)

    def for_far(self, value: Any) -> Any:
        """An irregular order, which is the same for all lists of one length."""
        if len(value) < LEAST_FAR:
            return value
        noise = hashlib.shake_256(b"far").digest(len(value))
        return refilled(value[:0], [value[byte] for byte in noise])


class Sequence(AnySequence, Declared):
    """A list of `entries`, which by default are the integers from 0 to 255.

    >>> Sequence(Integer(0, 1)), Sequence(Float(-1, 1))
    (Sequence(Integer(0, 1)), Sequence(Float(-1.0, 1.0)))
    """

    def __init__(self, entries: Integer | Float | None = None) -> None:
        self.entries = BYTES if entries is None else entries
        if not isinstance(self.entries, Integer | Float):
            raise InvalidInput(
                f"entries is {brief(entries)}, but it must be an Integer or a Float."
            )
        super().__init__(self.entries.annotation)
        self.span = LONGEST if self.entry is int else LONGEST_REAL
        self.annotation = list[int] if self.entry is int else list[float]

    def __repr__(self) -> str:
        return f"Sequence({self.entries})"

    def holds(self, value: Any) -> bool:
        return not value or all(self.entries.holds(end(value)) for end in (min, max))

    def draw(self, source: Source, shape: Shape) -> Any:
        length = shape.size if shape.size <= self.span else source.magnitude(1, self.span)
        # A lopsided one takes its rare entries from all over the range.
        reach = source.magnitude(1, self.entries.span + 1) if shape.lopsided else shape.width - 1
        drawn = [self.entries.draw(source, Shape(reach)) for _ in range(min(length, MOST_DRAWN))]
        if shape.lopsided:
            drawn = [*drawn[:RARE], *[self.entries.draw(source, Shape(1))] * MOST_DRAWN]
        noise = hashlib.shake_256(str(source.integer(0, 2**32)).encode()).digest(length)
        picks = [drawn[byte % len(drawn)] for byte in noise]
        return tuple(drawn if len(drawn) == length else picks)

    def ends(self) -> list[Any]:
        low, high = self.entries.low, self.entries.high
        return [(), (low,), (high,), (low, high)]

    def size_text(self, name: str) -> str:
        return f"len({name})"


class Rows(AnySequence):
    """Lists of one length, such as the regressors of each observation."""

    def axes(self, name: str) -> Iterator[Axis]:
        yield from length_axes(name, 2)
        if self.entry in (list[int], list[float]):
            top = _with_top if self.entry == list[int] else None
            yield Axis(f"max(map(max, {name}))", lambda x: max(map(max, x)), top)
            yield Axis(f"min(map(min, {name}))", lambda x: min(map(min, x)))

    def shapes(self, value: Any, n: int) -> Iterator[Any]:
        if len(value) == n:
            yield from (value[::-1], resized(value[:2], n))


def _with_top(value: Any, top: int) -> Any:
    """The entries in the top quarter of the range move together, as data with an offset do."""
    most = max(leaves(value))
    return mapped(lambda x: max(x + top - most, 0) if 4 * x >= 3 * most else x, value)
