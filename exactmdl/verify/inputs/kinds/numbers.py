"""Arguments that are one number."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from exactmdl.exact import InvalidInput, Number, Real, brief, read_number
from exactmdl.exact.machine_numbers import DOUBLE_BITS, SINGLE_BITS
from exactmdl.verify.inputs.kinds.kind import FAR_COUNT, Axis, Declared, Kind, Shape
from exactmdl.verify.inputs.regions import Source

LARGEST_BOUND = 1e300  # Sizes and errors are handled as doubles.
# Numbers up to this count as ordinary ones. Floats are drawn close to a bound that is no larger,
# and an integer with no wider a range is taken for a parameter, not for the size of the input.
MODERATE = 1000
# A float comes as near as 1/FINEST to 0, to 1 or to a bound. That is past 2^−53, where 1 + x is 1.
FINEST = 10**18
SHORT_BITS = 6  # A float with so few bits is whole from 32 on, and often before.
LARGE_WEIGHT = 4  # A large value is drawn so many times as often, as it is what a size asks for.

# The round numbers at which a float is tried.
LAST_HALF = 20  # Up to here, methods for special functions change at whole numbers and halves.
DECIMAL_EXPONENTS = range(-18, 19)  # These powers of 10 reach from 1/FINEST to FINEST.
NEAR_GAMMA_OVERFLOW = (170.0, 171.0, 172.0)  # In doubles, n! overflows at 171 and Γ(n) at 172.

PLAIN_DIGITS = (6, 3, 1)  # `plain` tries decimals of these lengths, which are quick to read.

# The steps of `nudged`. Most are local, so that a search stays near the fault that it has found.
NUDGES = ("end", "anywhere", "near", "near", "near", "share", "share", "share")
# A float is multiplied or divided by 9/8 to 2, which are exact in binary, times 2 to one of
# these powers. The large ones let a few steps cross many orders of magnitude.
NUDGE_EIGHTHS = (9, 16)
NUDGE_EXPONENTS = (0, 0, 1, 4, 16)


class AnyInteger(Kind[int]):
    """A whole number."""

    far = FAR_COUNT

    def size(self, value: int) -> int:
        return abs(value)

    def sized(self, value: int, n: int) -> int:
        return -n if value < 0 else n

    def scaled(self, value: int, factor: int) -> int:
        return value * factor if value else factor

    def axes(self, name: str) -> Iterator[Axis[int]]:
        yield Axis(name, int, lambda old, new: int(new), "extent")

    def shapes(self, value: int, n: int) -> Iterator[int]:
        yield from (n, abs(n - 1), n + 1, n // 2, n // 2 + 1)


class AnyFloat(Kind[float]):
    """A real parameter, which is passed as a float or as a Fraction."""

    def __init__(self, number: type = float) -> None:
        self.number = number

    def axes(self, name: str) -> Iterator[Axis[float]]:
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


class Integer(AnyInteger, Declared[int]):
    """An int from `low` to `high`, both included.

    >>> Integer(1, 10**6)
    Integer(1, 1000000)
    """

    annotation = int

    def __init__(self, low: Number, high: Number) -> None:
        _check_bounds("Integer", low, high)
        self.low, self.high = math.ceil(read_number(low)), math.floor(read_number(high))
        _check_bounds("Integer", self.low, self.high)  # Rounding inwards may leave no value.
        self.origin = min(max(self.low, 0), self.high)  # The value that is nearest to 0.
        self.span = max(self.high - self.origin, self.origin - self.low)

    def __repr__(self) -> str:
        return f"Integer({self.low}, {self.high})"

    def axes(self, name: str) -> Iterator[Axis[int]]:
        yield from super().axes(name)
        yield Axis(f"{name}.bit_length()", int.bit_length)

    def holds(self, value: int) -> bool:
        return self.low <= value <= self.high

    def draw(self, source: Source, shape: Shape) -> int:
        least, most = self.origin - shape.size, self.origin + shape.size
        return source.integer(max(least, self.low), min(most, self.high))

    def ends(self) -> list[int]:
        distinct = dict.fromkeys([self.low, self.high, 0, self.origin + 1])
        return list(filter(self.holds, distinct))

    def size_text(self, name: str) -> str:
        return _magnitude_text(name, self.low)


class Float(AnyFloat, Declared[float]):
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
        # A draw of size s may be as small as 1/s, so a tiny bound needs a large span too.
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
        return value * factor if value else float(factor)

    def axes(self, name: str) -> Iterator[Axis[float]]:
        # A value that is set has few bits, so that it suits binary32 as well.
        extent, *others = super().axes(name)
        yield extent._replace(to=lambda old, new: rounded(new, SINGLE_BITS), marks=self._marks())
        yield from others

    def _marks(self) -> tuple[float, ...]:
        """Return round numbers of either sign, and their neighbours in binary32."""
        centres = [k / 2 for k in range(2 * LAST_HALF + 1)]
        centres += [float(f"1e{k}") for k in DECIMAL_EXPONENTS]
        centres += NEAR_GAMMA_OVERFLOW
        epsilon = 2.0 ** (1 - SINGLE_BITS)
        near = (1 - epsilon, 1, 1 + epsilon)
        marks = {
            sign * centre * factor for sign in (1, -1) for centre in centres for factor in near
        }
        return tuple(sorted(filter(self.holds, marks)))

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def draw(self, source: Source, shape: Shape) -> float:
        share = source.integer(1, 2**DOUBLE_BITS) / 2**DOUBLE_BITS
        candidates = self._at_scale(source, max(shape.size, 1), share)
        if not candidates:
            candidates = [self.low + (self.high - self.low) * share]
        x = source.choice(candidates)
        # Code may treat whole numbers apart, and people type short decimals.
        roundings = [x, x, rounded(x, SHORT_BITS), float(f"{x:.2g}")]
        in_range = list(filter(self.holds, roundings))
        return source.choice(in_range or [self.low])

    def _at_scale(self, source: Source, scale: int, share: float) -> list[float]:
        """Return values about `scale` from 0, or about 1/`scale` from 0, from 1 or from a bound."""
        small = share / scale
        side = source.choice([-1, 1])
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
        distinct = dict.fromkeys([self.low, self.high, 0.0, 1.0])
        return list(filter(self.holds, distinct))

    def size_text(self, name: str) -> str:
        return _magnitude_text(name, self.low)


def rounded(x: float, bits: int) -> float:
    """Return the nearest float with so many significant bits.

    >>> rounded(0.1, 4)
    0.1015625
    """
    mantissa, exponent = math.frexp(x)
    return math.ldexp(round(mantissa * 2**bits), exponent - bits)


def prints_exactly(x: float) -> bool:
    """Tell whether the float equals its printed decimal, as the library's parameters must."""
    return Fraction(x) == Fraction(repr(x))


def plain(x: float) -> float:
    """Return a float near x that prints exactly, or x itself where none does."""
    near = [float(f"{x:.{digits}g}") for digits in PLAIN_DIGITS]
    near += [rounded(x, bits) for bits in range(SINGLE_BITS, 0, -2)]
    near.append(math.ldexp(1, math.frexp(x)[1] - 1))  # The power of 2 at or below |x|.
    return min(filter(prints_exactly, near), key=lambda y: abs(y - x), default=x)


def nudged(value: float | Fraction, low: Any, high: Any, source: Source) -> Any:
    """Return the value after a random step within `low` and `high`, which are numbers of its type.

    An integer goes to one of the two, anywhere between them, to a value nearby, or by a share of
    itself. Any other number goes to one of the two, or is scaled.
    """
    how = source.choice(NUDGES)
    sign = source.choice([-1, 1])
    if how == "end":
        return high if sign > 0 else low
    if type(value) is not int:
        factor = Fraction(source.integer(*NUDGE_EIGHTHS), 8) * 2 ** source.choice(NUDGE_EXPONENTS)
        moved = float(min(max(value * factor**sign, low), high))
        return plain(moved) if isinstance(value, float) else moved
    if how == "anywhere":
        return source.integer(low, high) if low < 0 else source.magnitude(low, high)
    if how == "near":
        step = source.magnitude(1, abs(value) + 1)
    else:
        step = source.integer(1, abs(value) // 2 + 2)
    return min(max(value + sign * step, low), high)
