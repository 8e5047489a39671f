"""How far an answer is from the exact one, and how far it may be."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from exactmdl.exact import InvalidInput, Number, Real, brief, read_choice, read_number
from exactmdl.exact.rounding import FLOAT_FORMATS
from exactmdl.verify.subjects.answers import Answer


class Error(NamedTuple):
    """An error, rounded up. In a list it is that of the worst entry, the one at `position`."""

    ulps: float
    absolute: float
    position: int = 0


UNBOUNDED = Error(math.inf, math.inf)


def _pairs(answer: Answer, exact: Answer) -> Iterator[tuple[Real, Real]]:
    return zip(answer.numbers, exact.numbers, strict=True)


def _comparable(answer: Answer, exact: Answer) -> bool:
    return not answer.failure and not exact.failure and len(answer.numbers) == len(exact.numbers)


class Tolerance(NamedTuple):
    """A number passes if it is within any of the three bounds, or is as good as correctly rounded.

    Where answers are `decisions`, they must be equal. With `rounding`, an error within the
    rounding envelope of its input passes too, which the methods here leave to their caller.
    """

    format: str
    max_ulps: Fraction
    rel_tol: Fraction
    abs_tol: Fraction
    decisions: bool = False
    rounding: bool = False

    @property
    def epsilon(self) -> Fraction:
        """The ulp of 1."""
        return Fraction(2, 2 ** FLOAT_FORMATS[self.format].precision)

    def bound(self, exact: Real) -> Real:
        """Return the largest error allowed at this finite value."""
        # An error of 1 is 1/ulp ulps.
        ulp = 1 / exact.ulp_error(exact + 1, self.format).as_fraction()
        bound = Real(max(self.max_ulps * ulp, self.abs_tol))
        return max(bound, abs(exact) * self.rel_tol) if self.rel_tol else bound

    def accepts(self, number: Real, exact: Real) -> bool:
        """Whether one number passes."""
        if self.decisions:
            return number == exact
        rounded = exact.to_float(self.format)
        if number == rounded:
            return True
        if number.is_infinite or exact.is_infinite:
            return False
        error = abs(number - exact)
        if error <= self.bound(exact):
            return True
        # A number of a wider type may be nearer than the correctly rounded one.
        return math.isfinite(rounded) and error < abs(exact - rounded)

    def passes(self, answer: Answer, exact: Answer) -> bool:
        """Whether an answer has as many numbers as the exact one, and each of them passes."""
        return _comparable(answer, exact) and all(self.accepts(*p) for p in _pairs(answer, exact))

    def error(self, answer: Answer, exact: Answer) -> Error:
        if not _comparable(answer, exact):
            return UNBOUNDED
        errors = (self._error(*pair, i) for i, pair in enumerate(_pairs(answer, exact)))
        return max(errors, default=Error(0.0, 0.0))

    def _error(self, number: Real, exact: Real, position: int) -> Error:
        if self.decisions or number.is_infinite or exact.is_infinite:
            size = 0.0 if self.accepts(number, exact) else math.inf
            return Error(size, size, position)
        ulps = exact.ulp_error(number, self.format).to_float("binary64", "up")
        absolute = abs(number - exact).to_float("binary64", "up")
        return Error(ulps, absolute, position)

    def __str__(self) -> str:
        if self.decisions:
            proviso = ", but for what rounding can flip" if self.rounding else ""
            return f"exact agreement{proviso}"
        bounds = [f"{Real(self.max_ulps):.6g} ulps of {self.format}"]
        if self.rel_tol:
            bounds.append(f"{Real(self.rel_tol):.6g} relative")
        if self.abs_tol:
            bounds.append(f"{Real(self.abs_tol):.6g} absolute")
        if self.rounding:
            bounds.append("the rounding envelope")
        return " or ".join(bounds)


def read_bound(value: Number, name: str) -> Fraction:
    """Read a tolerance, which cannot be negative."""
    bound = read_number(value, name)
    if bound < 0:
        raise InvalidInput(f"{name} is {brief(value)}, but it cannot be negative.")
    return bound


def read_tolerance(
    format: str, max_ulps: Number, rel_tol: Number, abs_tol: Number, accept: str | None = None
) -> Tolerance:
    tolerance = Tolerance(
        read_choice(format, FLOAT_FORMATS, "format"),
        read_bound(max_ulps, "max_ulps"),
        read_bound(rel_tol, "rel_tol"),
        read_bound(abs_tol, "abs_tol"),
    )
    if accept is None:
        return tolerance
    read_choice(accept, ["rounding"], "accept")
    return tolerance._replace(rounding=True)
