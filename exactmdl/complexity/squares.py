"""Sums of squared one-step errors. Their exact value is long, so it is built only on demand."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from flint import arb, fmpq

from exactmdl.complexity.folding import exact_sum
from exactmdl.complexity.measures import SquaredError
from exactmdl.complexity.recursive import Ratio
from exactmdl.exact import CodeLength, Real, deferred

if TYPE_CHECKING:
    from exactmdl.complexity.race import Costs

_SHORT = 4096  # A sum of up to this many bits is cheaper to build than to defer.


@dataclass(frozen=True)
class Squares:
    """Prices the errors of a design, which are in units of its response's scale."""

    scale: Fraction
    measure: SquaredError
    # Collinear regressors repeat whole lists of errors. One Real for both proves the tie at once.
    _sums: dict[tuple[Ratio, ...], Real] = field(default_factory=dict)

    def total(self, errors: Iterable[Ratio]) -> Real:
        terms = tuple(error for error in errors if error[0])
        if len(terms) < _SHORT and _bits(terms) < _SHORT:
            return Real(_exact(terms) * self.scale**2)
        new = deferred(partial(_ball, terms), partial(_exact, terms), name="S")
        return self._sums.setdefault(terms, new) * self.scale**2

    def length(self, errors: Iterable[Ratio]) -> CodeLength:
        errors = list(errors)
        return self.measure.total_length(self.total(errors), len(errors))

    def costs(self, errors: Sequence[Sequence[Ratio]]) -> "Costs":
        from exactmdl.complexity.race import ListedCosts

        return ListedCosts(errors, fixed_point_square, self.length)


def fixed_point_square(error: Ratio) -> int:
    """⌊2^64 error²⌋."""
    numerator, denominator = error
    return int((numerator * numerator << 64) // (denominator * denominator))


def _bits(errors: Sequence[Ratio]) -> int:
    return 2 * sum(max(p.bit_length(), q.bit_length()) for p, q in errors)


def _ball(errors: Sequence[Ratio], precision: int) -> arb:
    values = (arb(p) / q for p, q in errors)
    return sum((value * value for value in values), arb(0))


def _exact(errors: Sequence[Ratio]) -> Fraction:
    return exact_sum([fmpq(p, q) ** 2 for p, q in errors])
