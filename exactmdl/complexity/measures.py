"""Error measures as codes: δ gives the density K·2^−δ, and the length Σ δ − n log K (2.9, 2.10)."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from flint import arb

from exactmdl.complexity.denominators import exact_sum
from exactmdl.exact import (
    LN2,
    LOG_PI,
    CodeLength,
    InvalidInput,
    Number,
    Real,
    brief,
    deferred,
    exp,
    log,
    read_integer,
    read_number,
    read_positive,
    to_fmpq,
)
from exactmdl.inputs import read_values


class ErrorMeasure(ABC):
    """A measure δ(e) = |e|^power/c nats of a prediction error, and the code that it defines.

    Lengths from a density can be negative, and they change with the unit of the data. Only
    `rounded_length` is that of an actual probability.

    >>> f"{SquaredError().length([1, -2]).nats:.6f} {AbsoluteError().length([1, -2]).nats:.6f}"
    '4.337877 4.386294'
    """

    _power: int

    @property
    def normalizer(self) -> CodeLength:
        """−log K, the length of an error of 0."""
        return self._length(Real(0), 1)

    @abstractmethod
    def _length(self, summed_error: Real, n: int) -> CodeLength:
        """Σ δ(e) − n log K, from Σ |e|^power."""

    @abstractmethod
    def _cell_nats(self, low: Fraction, high: Fraction) -> Real:
        """−ln of the density's integral from low to high, where |low| ≤ high."""

    def length(self, errors: Iterable[Number]) -> CodeLength:
        """Σ δ(e) − n log K, as in (2.10)."""
        sizes = [abs(to_fmpq(error)) ** self._power for error in read_values(errors, "errors")]
        return self._length(Real(exact_sum(sizes)), len(sizes))

    def total_length(self, summed_error: Number, n: int) -> CodeLength:
        """The length of n errors whose squares, or sizes, add up to `summed_error`."""
        summed = Real(summed_error)
        if summed < 0:
            raise InvalidInput(f"summed_error is {summed}, but it must not be negative.")
        return self._length(summed, read_integer(n, "n"))

    def rounded_length(self, error: Number, width: Number) -> CodeLength:
        """−log of the probability of a value known to within a cell of this width around it.

        The width is 2^−r for r binary places, and 10^−r for r decimals.
        """
        center = abs(read_number(error, "error"))
        half = read_positive(width, "width") / 2
        return CodeLength(nats=self._cell_nats(center - half, center + half))

    def probability(self, error: Number, width: Number) -> Real:
        """The density's integral over a cell of this width around the error."""
        return exp(-self.rounded_length(error, width).nats)


@dataclass(frozen=True, init=False, repr=False)
class SquaredError(ErrorMeasure):
    """δ = e²/(2σ²) nats, which gives the Gaussian density: −log K = ½ ln 2πσ² nats.

    >>> f"{SquaredError(variance=1).probability(0, width=2):.20f}"
    '0.68268949213708589717'
    """

    variance: Fraction
    _power = 2

    def __init__(self, variance: Number = 1) -> None:
        object.__setattr__(self, "variance", read_positive(variance, "variance"))

    def __repr__(self) -> str:
        return f"SquaredError(variance={brief(self.variance)})"

    def _length(self, summed_error: Real, n: int) -> CodeLength:
        return length_of_squares(summed_error, n, Real(self.variance))

    def _cell_nats(self, low: Fraction, high: Fraction) -> Real:
        if low == 0:  # Half of a central cell. Apart from the 1 bit, even a tiny rest has a sign.
            return LN2 + self._cell_nats(-high, high)
        # These signed squares fix the value, so cells that differ only in their unit are equal.
        ends = (low * abs(low) / (2 * self.variance), high * high / (2 * self.variance))
        size = sum(to_fmpq(end).height_bits() for end in ends)  # A narrow cell cancels as many.
        ball = partial(_gaussian_cell, *ends)
        return deferred(ball, name="G", key=("Gaussian cell", ends), size=size)


def length_of_squares(squares: Real, n: int, variance: Real) -> CodeLength:
    """S/(2σ²) + (n/2) ln 2πσ² nats, for n errors whose squares sum to S."""
    return CodeLength(nats=(squares / variance + (log(variance) + LN2 + LOG_PI) * n) / 2)


def _gaussian_cell(low: Fraction, high: Fraction, precision: int) -> arb:
    """Return −ln((erf b − erf a)/2), for the cell whose ends have a|a| = low and b² = high."""
    # Each branch subtracts the small quantities, so neither a wide cell nor a far one loses digits.
    if low >= 1:  # erfc √z = e^−z U(½, ½, z)/√π, and e^−z alone can be too small for a ball.
        near, far = (arb(to_fmpq(z)).hypgeom_u(0.5, 0.5) for z in (low, high))
        rest = near - far * arb(to_fmpq(low - high)).exp()
        return arb(to_fmpq(low)) - (rest / (2 * arb.pi().sqrt())).log()
    a, b = (arb(to_fmpq(abs(square))).sqrt() for square in (low, high))
    if low <= -1:
        return -(-(a.erfc() + b.erfc()) / 2).log1p()
    twice_the_mass = b.erf() - a.erf() if low > 0 else b.erf() + a.erf()
    return -(twice_the_mass / 2).log()


@dataclass(frozen=True, init=False, repr=False)
class AbsoluteError(ErrorMeasure):
    """δ = |e|/b nats for a scale b, which gives Laplace's density: −log K = ln 2b nats.

    >>> AbsoluteError(scale="1/2").length([1, "-1/4"]).nats
    Real(5/2)
    """

    scale: Fraction
    _power = 1

    def __init__(self, scale: Number = 1) -> None:
        object.__setattr__(self, "scale", read_positive(scale, "scale"))

    def __repr__(self) -> str:
        return f"AbsoluteError(scale={brief(self.scale)})"

    def _length(self, summed_error: Real, n: int) -> CodeLength:
        return CodeLength(nats=summed_error / self.scale + log(2 * self.scale) * n)

    def _cell_nats(self, low: Fraction, high: Fraction) -> Real:
        a, b = low / self.scale, high / self.scale
        if a >= 0:
            return a - log((1 - exp(a - b)) / 2)
        return -log(1 - (exp(a) + exp(-b)) / 2)
