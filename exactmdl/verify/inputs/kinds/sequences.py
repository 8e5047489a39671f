"""Arguments that are data in order, whose length is the size: a text, a list, or rows."""

import hashlib
from collections.abc import Iterator, Sized
from functools import partial
from typing import Any

from exactmdl.exact import InvalidInput, brief
from exactmdl.verify.inputs.arguments import TextOrTuple, leaves, mapped, refilled, resized
from exactmdl.verify.inputs.kinds.kind import Axis, Declared, Kind, Shape
from exactmdl.verify.inputs.kinds.numbers import Float, Integer
from exactmdl.verify.inputs.regions import Source

BYTES = Integer(0, 255)
# The longest sequences that are drawn. Longer ones would use up the time of a check, and those of
# floats sooner, as exact arithmetic on floats is the slower.
LONGEST_OF_INTEGERS = 5000
LONGEST_OF_FLOATS = 1100
# A long sequence picks its entries from a pool, with one random byte for each, which is far quicker
# than a draw for each. A byte must be able to name every entry of the pool.
POOL = 250
RARE = 5  # The entries that a lopsided sequence adds to a pool of equal ones: about 2% of it.
BYTE_VALUES = 256
LARGEST_KEY = 2**32  # of the random bytes, so that two draws hardly ever share them


def length_axes(name: str, depth: int) -> Iterator[Axis[Any]]:
    """Yield the length of a list, of its first row, and so on, for lists nested this deep."""
    part = name
    for level in range(depth):
        yield Axis(f"len({part})", partial(_length, level), partial(_with_length, level), "extent")
        part += "[0]"


def _length(level: int, value: TextOrTuple) -> int:
    return _length(level - 1, value[0]) if level else len(value)


def _with_length(level: int, value: Any, length: int) -> object:
    if level:
        return tuple(_with_length(level - 1, part, length) for part in value)
    return resized(value, length)


class AnySequence(Kind[Any]):
    """A text or a list, whose symbols or numbers each have the type `entry`."""

    def __init__(self, entry: type = int) -> None:
        self.entry = entry

    def size(self, value: Sized) -> int:
        return len(value)

    def sized(self, value: TextOrTuple, n: int) -> TextOrTuple:
        return resized(value, n)

    def scaled(self, value: TextOrTuple, factor: int) -> TextOrTuple:
        return value * factor

    def axes(self, name: str) -> Iterator[Axis[Any]]:
        yield from length_axes(name, depth=1)
        yield Axis(f"len(set({name}))", lambda x: len(set(x)))
        if self.entry is not str:
            yield Axis(f"max({name}, default=0)", max, _with_top if self.entry is int else None)
            yield Axis(f"min({name}, default=0)", min)

    def shapes(self, value: TextOrTuple, n: int) -> Iterator[TextOrTuple]:
        if len(value) != n or n < 2:
            return
        least = refilled(value[:0], [min(value)])
        most = refilled(value[:0], [max(value)])
        two_runs = resized(least, n // 2) + resized(most, n - n // 2)
        palindrome = value[: n // 2] + value[(n - 1) // 2 :: -1]
        for pattern in least, most, least + most, two_runs, palindrome, value[::-1]:
            yield resized(pattern, n)
        if self.entry is not str:
            yield mapped(lambda x: 0 * abs(x), value)  # Zeros of the entries' type, and no −0.0.

    def varied(self, value: TextOrTuple, source: Source, most: int) -> TextOrTuple:
        entries = list(value) if isinstance(value, str) else leaves(value)
        if not entries:
            return value
        i, j = source.integers(0, len(entries) - 1, 2)
        entries[i] = entries[j]
        return refilled(value, entries)

    def for_far(self, value: TextOrTuple) -> TextOrTuple:
        """Pick among the first entries in an irregular order, which depends on the length alone."""
        if len(value) < BYTE_VALUES:
            return value
        noise = hashlib.shake_256(b"far").digest(len(value))
        return refilled(value[:0], [value[byte] for byte in noise])


class Sequence(AnySequence, Declared[tuple[float, ...]]):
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
        self.span = LONGEST_OF_INTEGERS if self.entry is int else LONGEST_OF_FLOATS
        self.annotation = list[int] if self.entry is int else list[float]

    def __repr__(self) -> str:
        return f"Sequence({self.entries})"

    def holds(self, value: tuple[Any, ...]) -> bool:
        if not value:
            return True
        return self.entries.holds(min(value)) and self.entries.holds(max(value))

    def draw(self, source: Source, shape: Shape) -> tuple[float, ...]:
        length = shape.size if shape.size <= self.span else source.magnitude(1, self.span)
        # A lopsided sequence takes its rare entries from all over the range.
        reach = source.magnitude(1, self.entries.span + 1) if shape.lopsided else shape.width - 1
        pool = [self.entries.draw(source, Shape(reach)) for _ in range(min(length, POOL))]
        if shape.lopsided:
            common = self.entries.draw(source, Shape(1))
            pool = pool[:RARE] + [common] * POOL
        key = source.integer(0, LARGEST_KEY)
        if len(pool) == length:
            return tuple(pool)
        noise = hashlib.shake_256(str(key).encode()).digest(length)
        return tuple([pool[byte % len(pool)] for byte in noise])

    def ends(self) -> list[tuple[float, ...]]:
        low, high = self.entries.low, self.entries.high
        return [(), (low,), (high,), (low, high)]

    def size_text(self, name: str) -> str:
        return f"len({name})"


class Rows(AnySequence):
    """Lists of one length, such as the regressors of each observation."""

    def axes(self, name: str) -> Iterator[Axis[tuple[tuple[float, ...], ...]]]:
        yield from length_axes(name, depth=2)
        if self.entry in (list[int], list[float]):
            top = _with_top if self.entry == list[int] else None
            yield Axis(f"max(map(max, {name}))", lambda x: max(map(max, x)), top)
            yield Axis(f"min(map(min, {name}))", lambda x: min(map(min, x)))

    def shapes(self, value: TextOrTuple, n: int) -> Iterator[TextOrTuple]:
        if len(value) == n:
            yield from (value[::-1], resized(value[:2], n))


def _with_top(value: TextOrTuple, top: int) -> TextOrTuple:
    """Return the integers with this maximum.

    All that are at least 3/4 of the old maximum move together, as data with an offset do.
    """
    entries = leaves(value)
    most: int = max(entries)

    def moved(x: int) -> int:
        is_high = 4 * x >= 3 * most
        return max(x + top - most, 0) if is_high else x

    return refilled(value, [moved(x) for x in entries])
