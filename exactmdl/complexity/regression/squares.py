"""Sums of squared one-step errors. Their exact value is long, so it is built only on demand."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from flint import arb, fmpq

from exactmdl.complexity.denominators import exact_sum
from exactmdl.complexity.regression.design import Design
from exactmdl.complexity.regression.recursive import Ratio
from exactmdl.exact import CodeLength, Real, deferred

if TYPE_CHECKING:
    from exactmdl.complexity.costs import LengthCosts

_SHORT = 4096  # A sum of up to this many bits is cheaper to build than to defer.
# The binary places of a rounded square, beside those for the regressors: one machine word. Fewer
# would leave more steps to the exact comparison.
_SPARE_PLACES = 64


class Squares:
    """Sums the squares of the errors of a design, which are in units of its response's scale."""

    ERROR = 1  # `rounded` is off by less than this.

    def __init__(self, design: Design) -> None:
        self._unit = Real(design.scales[0] ** 2)
        # A fit can be as close as its regressors are fine. Coarser rounding would still be right,
        # but would leave every step of such data to the exact comparison.
        self._places = _SPARE_PLACES + 2 * max(design.bits[1:], default=0)
        # Collinear regressors repeat whole lists of errors. One Real for both proves the tie.
        self._sums: dict[tuple[Ratio, ...], Real] = {}

    def total(self, errors: Iterable[Ratio]) -> Real:
        """Return the sum of the squares of these errors, in the unit of the data."""
        terms = tuple(error for error in errors if error[0])
        if len(terms) < _SHORT and _bits(terms) < _SHORT:
            return Real(_exact(terms)) * self._unit
        new = deferred(partial(_ball, terms), partial(_exact, terms), name="S")
        return self._sums.setdefault(terms, new) * self._unit

    def rounded(self, error: Ratio) -> int:
        """The square in fixed point, rounded down."""
        numerator, denominator = error
        return int((numerator * numerator << self._places) // (denominator * denominator))

    def costs(self, errors: Sequence[Sequence[Ratio]]) -> "LengthCosts":
        """Make a table of squared errors, with a row for each model's list of errors."""
        from exactmdl.complexity.costs import ListedCosts

        return ListedCosts(errors, self.rounded, self.ERROR, self._cost, sizes_differ)

    def _cost(self, errors: Iterable[Ratio]) -> CodeLength:
        """S orders the models as their lengths do, under any variance."""
        return CodeLength(nats=self.total(errors))


def sizes_differ(a: Ratio, b: Ratio) -> bool:
    """Tell whether |a| ≠ |b|."""
    return abs(a[0] * b[1]) != abs(b[0] * a[1])


def _bits(errors: Sequence[Ratio]) -> int:
    return 2 * sum(max(p.bit_length(), q.bit_length()) for p, q in errors)


def _ball(errors: Sequence[Ratio], precision: int) -> arb:
    values = (arb(p) / q for p, q in errors)
    return sum((value * value for value in values), arb(0))


def _exact(errors: Sequence[Ratio]) -> fmpq:
    return exact_sum([fmpq(p, q) ** 2 for p, q in errors])
