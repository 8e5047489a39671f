"""Arrays of balls with an exponent of their own, for products past the range of doubles."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from exactmdl.exact.float_mode import two_to
from exactmdl.exact.refinement import magnitude
from exactmdl.filters.balls import ArrayIndex, Ball, Indices, table

ZERO_EXPONENT = -(2**29)  # that of 0. Sums of three fit 32 bits.
_FACTOR_BITS = 400  # A factor within this many bits of 1 cannot turn a midpoint into 0.
# A product this many bits below the largest is only bounded. That is near the 104 bits that a pair
# of doubles holds, so to compute it would narrow the ball very little.
_NEGLIGIBLE_BITS = 96
# A shift to the right stops here, far from underflow. A midpoint below 2^99 is then below 2^−301,
# as its true value is, so the radius grows by twice that.
_LONGEST_SHIFT = 400
_SHIFT_ERROR = two_to(-300)


class Scaled(NamedTuple):
    """Numbers ball · 2^exponent, with midpoints of at most about 1."""

    ball: Ball
    exponent: NDArray[np.int32]

    @staticmethod
    def of(values: Iterable[arb]) -> "Scaled":
        """Enclose flint's balls, each scaled to a midpoint between ½ and 1."""
        pairs = [(x, ZERO_EXPONENT if x.is_zero() else magnitude(x)) for x in values]
        balls = table([x * arb((1, -exponent)) for x, exponent in pairs])
        return Scaled(balls, np.array([exponent for _, exponent in pairs], np.int32))

    def at(self, index: ArrayIndex) -> "Scaled":
        """Index the numbers as an array. Brackets would index the tuple's two fields."""
        return Scaled(self.ball[index], self.exponent[index])

    @staticmethod
    def concatenated(arrays: Sequence["Scaled"]) -> "Scaled":
        """Join these arrays along the last axis."""
        balls, exponents = zip(*arrays, strict=True)
        return Scaled(Ball.concatenated(balls), np.concatenate(exponents, axis=-1))

    def take(self, places: Indices) -> "Scaled":
        """Return the entries at these places of the last axis."""
        return Scaled(self.ball.take(places), self.exponent.take(places, axis=-1))

    def times(self, other: "Scaled") -> "Scaled":
        return Scaled(self.ball * other.ball, self.exponent + other.exponent)

    def followed_by(self, other: "Scaled") -> "Scaled":
        """Join both along the last axis, with the other's balls brought back between ½ and 1."""
        return Scaled.concatenated([self, other._rescaled()])

    def updated(self, factors: Ball) -> "Scaled":
        """Multiply by factors, each of which is 0 or one for which `stays_in_range` holds."""
        return Scaled(self.ball * factors, self.exponent)._rescaled()

    def relative(self) -> Ball:
        """Divide each column by the power of 2 that brings its largest entry near 1."""
        return shifted(self.ball, self.exponent - self.exponent.max(axis=0))

    def _rescaled(self) -> "Scaled":
        """Return the same numbers, with each midpoint that is not 0 between ½ and 1."""
        ball = self.ball.normalized()
        _, bits = np.frexp(ball.high)
        exponent = np.where(ball.high == 0, ZERO_EXPONENT, self.exponent + bits)
        return Scaled(shifted(ball, -bits), exponent)


def stays_in_range(first_bits: int, factor_bits: int, count: int) -> bool:
    """Tell whether `Scaled.updated` can take so many factors.

    The first value lies within 2^±first_bits, and each factor within 2^±factor_bits.
    """
    return factor_bits <= _FACTOR_BITS and first_bits + count * factor_bits < -ZERO_EXPONENT // 2


def shifted(ball: Ball, bits: NDArray[np.int32]) -> Ball:
    """Enclose ball · 2^bits, for a midpoint below 2^99. Below 2^−400 it is only bounded."""
    factor = np.ldexp(1.0, np.maximum(bits, -_LONGEST_SHIFT))
    return Ball(ball.high * factor, ball.low * factor, ball.radius * factor + _SHIFT_ERROR)


def powers(firsts: list[fmpq], ratios: list[fmpq], count: int) -> Scaled:
    """Enclose first · ratioⁱ for i < count, in a row for each pair.

    Each round doubles the length of the rows.
    """
    known = Scaled.of(map(arb, firsts)).at(np.s_[:, None])
    while (length := known.exponent.shape[1]) < count:
        jumps = Scaled.of(arb(ratio) ** length for ratio in ratios).at(np.s_[:, None])
        later = known.at(np.s_[:, : count - length]).times(jumps)
        known = known.followed_by(later)
    return known


def running_products(factors: Ball) -> Scaled:
    """Enclose 1, f₁, f₁f₂, … Each round doubles the run of factors that an entry holds."""
    count = len(factors.high)
    known = Scaled.of([arb(1)]).followed_by(Scaled(factors, np.zeros(count, np.int32)))
    for run in (2**i for i in range(count.bit_length())):
        longer = known.at(np.s_[run:]).times(known.at(np.s_[:-run]))
        known = known.at(np.s_[:run]).followed_by(longer)
    return known


class Products:
    """The products left[j, a] · right[j, b] of two tables with a row for each j."""

    def __init__(self, left: Scaled, right: Scaled) -> None:
        self.left, self.right = left, right
        self._largest = left.ball.size().max() * right.ball.size().max()

    def joined(
        self, join: Callable[[Ball, Ball], Ball], a: NDArray[np.int64], b: NDArray[np.int64]
    ) -> Scaled:
        """Enclose their sum or maximum over j, for a matrix of places a and a row of places b."""
        exponents = self.left.exponent.take(a, axis=1) + self.right.exponent[:, None, b]
        top = exponents.max(axis=0)
        exponents -= top
        (near,) = np.nonzero(exponents.max(axis=(1, 2)) > -_NEGLIGIBLE_BITS)
        products = (
            shifted(_row(self.left.ball, j, a) * _row(self.right.ball, j, b), exponents[j])
            for j in near.tolist()
        )
        joined = reduce(join, products)
        joined.radius += (len(exponents) - len(near)) * self._largest * two_to(-_NEGLIGIBLE_BITS)
        return Scaled(joined, top)


def _row(table: Ball, j: int, places: NDArray[np.int64]) -> Ball:
    return Ball(table.high[j].take(places), table.low[j].take(places), table.radius[j].take(places))
