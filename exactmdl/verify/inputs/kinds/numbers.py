"""Arguments that are one number."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from exactmdl.exact import InvalidInput, Number, Real, brief, read_number
from exactmdl.verify.inputs.kinds.kind import FAR_COUNT, Axis, Declared, Kind, Shape
from exactmdl.verify.inputs.regions import Source

LARGEST_BOUND = 1e300  # Sizes and errors are handled as doubles.
MODERATE = 1000  # A bound up to this is near enough to ordinary values to be approached by them.
FINEST = 10**18  # A float comes as near as 1/FINEST to 0, or to a bound.
SINGLE_BITS, DOUBLE_BITS = 24, 53
SHORT_BITS = 6  # A float with so few bits is whole from 32 on, and often before.
LARGE_WEIGHT = 4  # A large value is drawn so many times as often, as it is what a size asks for.
LAST_HALF = 20  # Up to here, methods for special functions change at whole numbers and halves.


class AnyInteger(Kind):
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


class AnyFloat(Kind):
    """A real parameter, which is passed as a float or as a Fraction."""

    def __init__(self, number: type = float) -> None:
        self.number = number

    def axes(self, name: str) -> Iterator[Axis]:
        yield Axis(name, lambda x: x, lambda old, new: self.number(new), "extent")
        yield Axis(f"{name} % 1 == 0", lambda x: x % 1 == 0)


def _check_bounds(kind: str, low: Number, high: Number) -> None:
    first, last = read_number(low, "low"), read_number(high, "high")
    if first > last:
        raise InvalidInput(f"{kind}({brief(low)}, {brief(high)}) has no values. Put low first.")
    if max(-first, last) > LARGEST_BOUND:
        raise InvalidInput(f"The bounds of {kind} must lie within ±{LARGEST_BOUND:g}.")


def _magnitude_text(name: str, low: float) -> str:
    return name if low >= 0 else f"abs({name})"


class Integer(AnyInteger, Declared):
    """An int from `low` to `high`, both included.

    >>> Integer(1, 10**6)
    Integer(1, 1000000)
    """

    annotation = int

    def __init__(self, low: Number, high: Number) -> None:
        _check_bounds("Integer", low, high)
        self.low, self.high = math.ceil(read_number(low)), math.floor(read_number(high))
        _check_bounds("Integer", self.low, self.high)
        self.origin = min(max(self.low, 0), self.high)  # The value that is nearest to 0.
        self.span = max(self.high - self.origin, self.origin - self.low)

    def __repr__(self) -> str:
        return f"Integer({self.low}, {self.high})"

    def axes(self, name: str) -> Iterator[Axis]:
        yield from super().axes(name)
        yield Axis(f"{name}.bit_length()", int.bit_length)

    def holds(self, value: int) -> bool:
        return self.low <= value <= self.high

    def draw(self, source: Source, shape: Shape) -> int:
        least, most = self.origin - shape.size, self.origin + shape.size
        return source.integer(max(least, self.low), min(most, self.high))

    def ends(self) -> list[int]:
        return [*filter(self.holds, dict.fromkeys([self.low, self.high, 0, self.origin + 1]))]

    def size_text(self, name: str) -> str:
        return _magnitude_text(name, self.low)


class Float(AnyFloat, Declared):
    """A float from `low` to `high`, both included.

    >>> Float(0, 1)
    Float(0.0, 1.0)
    """

    annotation = float

    def __init__(self, low: Number, high: Number) -> None:
        super().__init__()
        _check_bounds("Float", low, high)
        self.low = Real(low).to_float("binary64", "up")
        self.high = Real(high).to_float("binary64", "down")
        _check_bounds("Float", self.low, self.high)
        reciprocals = [1 / abs(end) for end in (self.low, self.high) if end]
        widest = max(-self.low, self.high, *reciprocals, FINEST)
        self.span = int(min(widest, LARGEST_BOUND))

    def __repr__(self) -> str:
        return f"Float({self.low}, {self.high})"

    def size(self, value: float) -> int:
        return math.ceil(abs(value))

    def sized(self, value: float, n: int) -> float:
        return math.copysign(rounded(n, SINGLE_BITS), value)

    def scaled(self, value: float, factor: int) -> float:
        return (value or 1.0) * factor

    def axes(self, name: str) -> Iterator[Axis]:
        # A value that is set has few bits, so that it suits binary32 as well.
        extent, *others = super().axes(name)
        yield extent._replace(to=lambda old, new: rounded(new, SINGLE_BITS), marks=self._marks())
        yield from others

    def _marks(self) -> tuple[float, ...]:
        """Round numbers of either sign, and their neighbours."""
        centres = [k / 2 for k in range(2 * LAST_HALF + 1)]
        centres += [float(f"1e{k}") for k in range(-18, 19)] + [170.0, 171.0, 172.0]
        near = (1 - 2.0 ** (1 - SINGLE_BITS), 1, 1 + 2.0 ** (1 - SINGLE_BITS))
        marks = {
            sign * centre * factor for sign in (1, -1) for centre in centres for factor in near
        }
        return tuple(sorted(filter(self.holds, marks)))

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def draw(self, source: Source, shape: Shape) -> float:
        share = source.integer(1, 2**DOUBLE_BITS) / 2**DOUBLE_BITS
        anywhere = self.low + (self.high - self.low) * share
        x = source.choice(self._at_scale(source, max(shape.size, 1), share) or [anywhere])
        # Code may treat whole numbers apart, and people type short decimals.
        spellings = [x, x, rounded(x, SHORT_BITS), float(f"{x:.2g}")]
        return source.choice([*filter(self.holds, spellings)] or [self.low])

    def _at_scale(self, source: Source, scale: int, share: float) -> list[float]:
        """Values about `scale` away from 0, or about 1/`scale` from 0, from 1 or from a bound."""
        small, side = share / scale, source.choice([-1, 1])
        magnitudes = [share * scale] * LARGE_WEIGHT
        if scale <= self.span:
            magnitudes.append(small)
        near_bounds = []
        if scale <= FINEST:
            magnitudes.append(1 + side * small)
            step = min(self.high - self.low, 1) * share / scale
            near_bounds = [x for x in (self.low + step, self.high - step) if abs(x) <= MODERATE]
        signed = [sign * x for sign in (1, -1) for x in magnitudes]
        return [*filter(self.holds, signed), *near_bounds]

    def ends(self) -> list[float]:
        return [*filter(self.holds, dict.fromkeys([self.low, self.high, 0.0, 1.0]))]

    def size_text(self, name: str) -> str:
        return _magnitude_text(name, self.low)


def rounded(x: float, bits: int) -> float:
    """The nearest float with so many significant bits.

    >>> rounded(0.1, 4)
    0.1015625
    """
    mantissa, exponent = math.frexp(x)
    return math.ldexp(round(mantissa * 2**bits), exponent - bits)


def prints_exactly(x: float) -> bool:
    """Whether the float is the decimal that it prints as, as the library's parameters must be."""
    return Fraction(x) == Fraction(repr(x))


def plain(x: float) -> float:
    """A float near x that prints exactly, or x itself where none does."""
    near = [float(f"{x:.{digits}g}") for digits in (6, 3, 1)]
    near += [rounded(x, bits) for bits in range(SINGLE_BITS, 0, -2)]
    near.append(math.ldexp(1, math.frexp(x)[1] - 1))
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
