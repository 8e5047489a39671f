"""Arguments that are one number."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from exactmdl.verify.inputs.kinds.kind import FAR_COUNT, Axis, Kind
from exactmdl.verify.inputs.regions import Source


class Integer(Kind):
    """A whole number."""

    far = FAR_COUNT

    def size(self, value: int) -> int:
        return abs(value)

    def sized(self, value: int, n: int) -> int:
        return -n if value < 0 else n

    def scaled(self, value: int, factor: int) -> int:
        return (value or 1) * factor

    def axes(self, name: str) -> Iterator[Axis]:
        yield Axis(name, int, lambda old, new: int(new), "extent")

    def shapes(self, value: int, n: int) -> Iterator[int]:
        yield from (n, abs(n - 1), n + 1, n // 2, n // 2 + 1)


class Float(Kind):
    """A real parameter, which is passed as a float or as a Fraction."""

    def __init__(self, number: type = float) -> None:
        self.number = number

    def axes(self, name: str) -> Iterator[Axis]:
        yield Axis(name, lambda x: x, lambda old, new: self.number(new), "extent")
        yield Axis(f"{name} % 1 == 0", lambda x: x % 1 == 0)


def prints_exactly(x: float) -> bool:
    """Whether the float is the decimal that it prints as, as the library's parameters must be."""
    return Fraction(x) == Fraction(repr(x))


def plain(x: float) -> float:
    """A float near x that prints exactly, or x itself where none does."""
    mantissa, exponent = math.frexp(x)
    near = [float(f"{x:.{digits}g}") for digits in (6, 3, 1)]
    near += [math.ldexp(round(mantissa * 2**b), exponent - b) for b in range(24, 0, -2)]
    near.append(math.ldexp(1, exponent - 1))
    return min(filter(prints_exactly, near), key=lambda y: abs(y - x), default=x)


def nudged(value: Any, low: Any, high: Any, source: Source) -> Any:
    """A value between the two: next to this one, a share of it away, an end, or anywhere."""
    how = source.choice(["end", "anywhere", "near", "near", "near", "share", "share", "share"])
    sign = source.choice([-1, 1])
    if how == "end":
        return high if sign > 0 else low
    if type(value) is not int:
        factor = Fraction(source.integer(9, 16), 8) * 2 ** source.choice([0, 0, 1, 4, 16])
        moved = float(min(max(value * factor**sign, low), high))
        return plain(moved) if isinstance(value, float) else moved
    if how == "anywhere":
        return source.integer(low, high) if low < 0 else source.magnitude(low, high)
    if how == "near":
        step = source.magnitude(1, abs(value) + 1)
    else:
        step = source.integer(1, abs(value) // 2 + 2)
    return min(max(value + sign * step, low), high)
