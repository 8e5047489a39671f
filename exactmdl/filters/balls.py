"""Ball arithmetic on arrays, with midpoints that are sums of two doubles.

It rests on IEEE 754's + − × ÷ √ rounded to nearest, each of which errs by at most U times its
result, and on two exact transformations (Knuth's two-sum, Dekker's two-product). Each operation
adds a bound on its own roundings to the radius. Overflow gives NaN, which settles nothing, and
TINY covers underflow. A radius is itself rounded, by a factor 1 − U a step, which
`safe_radius` covers. No Ball can be made while the processor is in another mode.
"""

import math
from collections.abc import Iterator, Sequence
from types import EllipsisType
from typing import Any, TypeAlias

import numpy as np
from flint import arb, fmpq, fmpz
from numpy.typing import NDArray

from exactmdl.exact import Real, ball_of
from exactmdl.exact.float_mode import check_defaults, check_subnormals, two_to
from exactmdl.exact.machine_numbers import EXACT_INTEGERS
from exactmdl.exact.precision import FIRST_PRECISION, at_precision

Doubles: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
DoublesLike: TypeAlias = Any  # an array of doubles, or one double that stands for them all

_AxisIndex: TypeAlias = int | np.integer | slice | EllipsisType | NDArray[np.integer] | Mask | None
ArrayIndex: TypeAlias = _AxisIndex | list[int] | tuple[_AxisIndex, ...]
_OneNumber: TypeAlias = int | float | fmpz | fmpq | arb | Real
BallLike: TypeAlias = "Ball | NDArray[Any] | _OneNumber"

U = two_to(-53)  # the unit roundoff
# One underflow errs by less than 2^−1074. This covers any number of them that can occur, and is
# still far from being subnormal itself.
TINY = two_to(-900)

# A radius may have been rounded down this far, which would take 10^15 operations in a row.
_RADIUS_SLACK = 1.25
_SPLITTER = two_to(27) + 1  # Veltkamp's factor, which cuts 53 bits into two halves of 26
_PAIR_BITS = 104  # Two doubles hold an integer of this length.
# A constant is tried at these precisions, as it may cancel, or meet another thread's setting.
_PRECISIONS = FIRST_PRECISION, 256, 1024
_LAST_11_BITS = 2**11 - 1  # Without these, an integer of 64 bits fits the 53 of a double.
# A divisor b may differ from b.high by this share. Then 1/|b| ≤ (4/3)/|b.high|, which the factor 2
# in a quotient's radius covers.
_MOST_DIVISOR_ERROR = 0.25
# `sqrt` divides by the root, so near 0 the root is only bounded. Below 2^−250 it is below 2^−125,
# which is lost beside the 104 bits of a number near 1. The radius is twice that.
_NEAR_ZERO = two_to(-250)
_ROOT_NEAR_ZERO = two_to(-124)


def is_zero(part: DoublesLike) -> bool:
    """Tell at no cost whether a part is the one 0 that stands for all entries."""
    return isinstance(part, float) and not part


def two_sum(a: DoublesLike, b: DoublesLike) -> tuple[DoublesLike, DoublesLike]:
    """Return s = a + b rounded, and the e with s + e = a + b exactly."""
    s = a + b
    from_b = s - a
    error = from_b - s  # In place from here on, which spares numpy three arrays.
    error += a
    from_b -= b
    error -= from_b
    return s, error


def _halves(a: DoublesLike) -> tuple[DoublesLike, DoublesLike]:
    """Split a exactly into two doubles of 26 bits each, so that their products are exact."""
    high = a * _SPLITTER
    high -= high - a
    return high, a - high


def two_product(a: DoublesLike, b: DoublesLike) -> tuple[DoublesLike, DoublesLike]:
    """Return p = ab rounded, and the e with p + e = ab exactly."""
    p = a * b
    a1, a2 = _halves(a)
    b1, b2 = _halves(b)
    error = a1 * b1
    error -= p
    error += a1 * b2
    error += a2 * b1
    error += a2 * b2
    return p, error


class Ball:
    """For each entry, a number x with |x − (high + low)| ≤ radius.

    >>> third = Ball.of(np.array([1])) / 3
    >>> float(third.high[0]), float(third.low[0]), bool(third.radius[0] < two_to(-100))
    (0.3333333333333333, 1.850371707708594e-17, True)
    """

    __slots__ = ("high", "low", "radius")
    __array_ufunc__ = None  # An array on the left then leaves the operation to the Ball.

    def __init__(
        self, high: DoublesLike, low: DoublesLike = 0.0, radius: DoublesLike = 0.0
    ) -> None:
        check_defaults()
        self.high, self.low, self.radius = high, low, radius

    @staticmethod
    def of(x: BallLike) -> "Ball":
        """Enclose an array of doubles or of int64, or one number: exact, or a ball of flint's."""
        if isinstance(x, Ball):
            return x
        if isinstance(x, np.ndarray):
            if x.dtype.kind in "iu":
                return _of_integers(x)
            return Ball(x.astype(float, casting="safe", copy=False))
        if isinstance(x, int) and abs(x) <= EXACT_INTEGERS:
            return Ball(np.float64(x))
        return _of_number(x)

    @staticmethod
    def of_fractions(numerators: Sequence[int], bits: int) -> "Ball":
        """Enclose each numerator / 2^bits, where these are below 2 in size."""
        fixed = (np.array(numerators, object) << _PAIR_BITS) >> bits
        half = _PAIR_BITS // 2
        unit = two_to(-_PAIR_BITS)
        high = (fixed >> half).astype(float)
        low = (fixed % 2**half).astype(float)
        cut_off = unit if bits > _PAIR_BITS else 0.0
        return Ball(high * two_to(-half), low * unit, cut_off).normalized()

    @staticmethod
    def concatenated(balls: Sequence["Ball"]) -> "Ball":
        """Join these arrays along the last axis."""
        return Ball(*(np.concatenate(parts, axis=-1) for parts in zip(*balls, strict=True)))

    def to_arb(self) -> arb:
        """Return a single entry as a ball of flint's."""
        return arb(float(self.high), float(self.safe_radius())) + float(self.low)

    def to_arbs(self) -> list[arb]:
        """Return each entry of a vector as a ball of flint's."""
        return [Ball(*parts).to_arb() for parts in zip(*self, strict=True)]

    def safe_radius(self) -> DoublesLike:
        """Return the radius, with room for its own roundings."""
        return _RADIUS_SLACK * self.radius

    def __iter__(self) -> Iterator[DoublesLike]:
        """Yield the high parts, the low parts and the radii, as arrays of one shape."""
        high, low, radius = parts = self.high, self.low, self.radius
        are_arrays = type(high) is type(low) is type(radius) is np.ndarray
        if are_arrays and high.shape == low.shape == radius.shape:  # To broadcast them is slow.
            return iter(parts)
        return iter(np.broadcast_arrays(*parts))

    def __getitem__(self, index: ArrayIndex) -> "Ball":
        return Ball(*(part[index] for part in self))

    def take(self, places: Indices) -> "Ball":
        """Return the entries at these places of the last axis."""
        return Ball(*(part.take(places, axis=-1) for part in self))

    def __setitem__(self, index: ArrayIndex, other: "Ball") -> None:
        self.high[index], self.low[index], self.radius[index] = other

    def __repr__(self) -> str:
        return f"Ball({self.high!r}, {self.low!r}, {self.radius!r})"

    def __neg__(self) -> "Ball":
        return Ball(-self.high, -self.low, self.radius)

    def __abs__(self) -> "Ball":
        ball = self.normalized()
        sign = np.where(ball.high < 0, -1.0, 1.0)
        return Ball(sign * ball.high, sign * ball.low, ball.radius)

    def __add__(self, other: BallLike) -> "Ball":
        b = Ball.of(other)
        high, error = two_sum(self.high, b.high)
        lows = self.low + b.low
        low = lows + error
        return Ball(high, low, U * (abs(lows) + abs(low)) + (self.radius + b.radius))

    __radd__ = __add__

    def __sub__(self, other: BallLike) -> "Ball":
        return self + -Ball.of(other)

    def __rsub__(self, other: int) -> "Ball":
        return -self + other

    def __mul__(self, other: BallLike) -> "Ball":
        if isinstance(other, int) and abs(other) in (1, 2):  # These factors round nothing.
            return Ball(self.high * other, self.low * other, self.radius * abs(other))
        b = Ball.of(other)
        high, error = two_product(self.high, b.high)
        left, right = self.high * b.low, self.low * (b.high + b.low)
        own = 4 * U * (abs(error) + abs(left) + abs(right))  # No part is rounded more than 4 times.
        inherited = self.radius * b.size() + b.radius * self.size()
        return Ball(high, error + left + right, own + inherited + TINY)

    __rmul__ = __mul__

    def __truediv__(self, other: BallLike) -> "Ball":
        b = Ball.of(other).normalized()
        high = (self.high + self.low) / b.high
        rest = self - b * Ball(high)  # The quotient is high + rest/b.
        middle = rest.high + rest.low
        b_error = (abs(b.low) + b.radius) / abs(b.high)  # how far b is from b.high, relatively
        radius = 2 * (rest.radius + abs(middle) * (2 * U + b_error)) / abs(b.high) + TINY
        return Ball(high, middle / b.high, np.where(b_error <= _MOST_DIVISOR_ERROR, radius, np.inf))

    def sqrt(self) -> "Ball":
        """Enclose √x as q + (x − q²)/(q + √x), where q is the root in doubles.

        The divisor is near 2q, since |√x − q| ≤ |x − q²|/q.
        """
        q = Ball(np.sqrt(self.high + self.low))
        rest = self - q * q
        return q + rest / Ball(2 * q.high, 0.0, 2 * rest.normalized().size() / q.high)

    def sqrt_from_zero(self) -> "Ball":
        """Enclose √x for an x that is known not to be negative, though its ball may reach 0."""
        return where(self.size() < _NEAR_ZERO, Ball(0.0, 0.0, _ROOT_NEAR_ZERO), self.sqrt())

    def size(self) -> DoublesLike:
        """Return a bound on |x|."""
        return abs(self.high) + abs(self.low) + self.radius

    def is_finite(self) -> Mask:
        finite: Mask = np.isfinite(self.size())
        return finite

    def is_zero(self) -> Mask:
        """Tell where x is certainly 0."""
        zero: Mask = self.size() == 0
        return zero

    def is_positive(self) -> Mask:
        """Tell where x is certainly above 0. The slack of the radius also covers the low part."""
        ball = self.normalized()
        positive: Mask = ball.high > ball.safe_radius()
        return positive

    def is_below(self, bound: arb) -> Mask:
        """Tell where |x| is certainly below a bound, which must be in the range of doubles."""
        below: Mask = _RADIUS_SLACK * self.size() < float(bound.lower())
        return below

    def normalized(self) -> "Ball":
        """Return the same ball with |low| ≤ U |high|."""
        return Ball(*two_sum(self.high, self.low), self.radius)

    def sum(self) -> "Ball":
        """Add along the first axis, in pairs."""
        ball = self
        while (count := len(ball.high)) > 1:
            half = count // 2
            pairs = ball[:half] + ball[half : 2 * half]
            if count % 2:
                pairs[0] = pairs[0] + ball[-1]
            ball = pairs
        return ball[0]

    def max(self) -> "Ball":
        """Return the `maximum` along the first axis."""
        highs, lows, radii = self.normalized()
        high = highs.max(axis=0)
        low = np.where(highs == high, lows, -np.inf).max(axis=0)
        return Ball(high, low, radii.max(axis=0))

    def run_sums(self, starts: Indices) -> "Ball":
        """Add up each run of a vector's entries, given the places at which the runs start.

        Let σ be a power of 2 above twice the sum of a run's |high|. Adding σ and taking it off
        again rounds each high part to a multiple of Uσ, and those add up exactly. What is left of
        the n entries is added in doubles, so each is rounded at most n times.
        """
        highs, lows, radii = self
        lengths = np.diff(starts, append=len(highs))
        whole = np.add.reduceat(abs(highs), starts) + TINY
        mantissa, _ = np.frexp(whole)
        sigma = (2 * whole / mantissa).repeat(lengths)
        coarse = (sigma + highs) - sigma
        rests = (highs - coarse) + lows
        high, low, size, radius = (
            np.add.reduceat(part, starts) for part in (coarse, rests, abs(rests), radii)
        )
        return Ball(high, low, U * lengths * size + radius + TINY).normalized()

    def running_sums(self, first: "Ball") -> "Ball":
        """Return `first`, and then its sum with the first 1, 2, … entries of the last axis."""
        first_high, first_low, first_radius = first
        high = _cumulative(first_high, self.high)
        steps = Ball(high[..., :-1]) + self  # The same additions again, with what each one lost.
        low = _cumulative(first_low, steps.low)
        radius = _cumulative(first_radius, steps.radius + U * abs(low[..., 1:]))
        return Ball(high, low, radius)

    def to_integers(self, bits: int) -> tuple[NDArray[np.int64], float]:
        """Round each x · 2^bits, which must be below 2^50, to an integer, and bound all errors.

        Adding the two parts errs by less than 1/8, and rounding by 1/2. The bound may be ∞.
        """
        integers = np.rint(np.ldexp(self.high + self.low, bits)).astype(np.int64)
        radius = np.where(self.is_finite(), self.safe_radius(), np.inf).max()
        return integers, float(np.ceil(np.ldexp(radius, bits))) + 1

    def rounded(self) -> tuple[Doubles, Mask]:
        """Return the nearest double to each x, and where it is certain: both ends round to it."""
        reach = self.safe_radius() + 4 * U * abs(self.low)  # low ± reach is rounded too.
        upper = self.high + (self.low + reach)
        return upper, upper == self.high + (self.low - reach)


def _cumulative(first: Doubles, terms: Doubles) -> Doubles:
    return np.hstack([first, terms]).cumsum(axis=-1)


def where(condition: Mask, a: Ball, b: Ball) -> Ball:
    """Return a where the condition holds, and b elsewhere."""
    return Ball(*(np.where(condition, x, y) for x, y in zip(a, b, strict=True)))


def maximum(a: Ball, b: Ball) -> Ball:
    """Enclose max(a, b).

    Normalised midpoints compare exactly, and a maximum moves no further than its arguments do.
    """
    a, b = a.normalized(), b.normalized()
    high = np.maximum(a.high, b.high)
    a_leads = (a.high > b.high) | ((a.high == b.high) & (a.low > b.low))
    return Ball(high, np.where(a_leads, a.low, b.low), np.maximum(a.radius, b.radius))


def of_rounded_pair(high: Doubles, low: Doubles) -> Ball:
    """Enclose x, given `high` and the double nearest to x − high."""
    return Ball(high, low, U * abs(low) + math.ulp(0.0))


def _of_integers(n: NDArray[np.int64]) -> Ball:
    """Hold integers of 64 bits exactly, in two doubles each if one is too short."""
    if n.max(initial=0) <= EXACT_INTEGERS and n.min(initial=0) >= -EXACT_INTEGERS:
        return Ball(n.astype(np.float64))
    last_bits = n & _LAST_11_BITS
    return Ball(*two_sum((n - last_bits).astype(np.float64), last_bits.astype(np.float64)))


def _of_number(x: _OneNumber) -> Ball:
    """Enclose one number as tightly as two doubles can, if one of `_PRECISIONS` suffices."""
    for precision in _PRECISIONS:
        high, low, radius = in_doubles(x, precision)
        if radius <= 2 * U * U * abs(high) or isinstance(x, arb):
            break
    return Ball(np.float64(high), np.float64(low), radius)


def in_doubles(x: _OneNumber, precision: int) -> tuple[float, float, float]:
    """Return a number's high part, low part and safe radius, from one ball of flint's."""
    check_subnormals()
    return at_precision(precision, _split, x)


def _split(x: _OneNumber) -> tuple[float, float, float]:
    ball = ball_of(x) if isinstance(x, Real) else arb(x)
    high = float(ball)
    low = float(ball - high)
    rest = (ball - high - low).abs_upper()
    radius = 0.0 if rest.is_zero() else _RADIUS_SLACK * float(rest) + TINY
    return high, low, radius


def table(values: Sequence[BallLike]) -> Ball:
    """Enclose exact numbers, as one array."""
    parts = [(ball.high, ball.low, ball.radius) for ball in map(Ball.of, values)]
    return Ball(*map(np.array, zip(*parts, strict=True)))


def polynomial(coefficients: Sequence[Ball], x: Ball) -> Ball:
    """Enclose Σ c_k x^k, by Horner's rule."""
    value = coefficients[-1]
    for c in reversed(coefficients[:-1]):
        value = value * x + c
    return value
