"""Sums of squared errors from one first pass in balls, with exact errors only where those fail.

Balls are widest on the first rows, whose fits rest on little. So a sum takes the exact errors up to
some row, and the balls after it. The finer the question, the later that row.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial

import numpy as np
from flint import arb

from exactmdl.complexity.regression.design import ColumnIndices
from exactmdl.complexity.regression.elimination import Tree
from exactmdl.complexity.regression.prefix_errors import PrefixErrors
from exactmdl.complexity.regression.recursive import Ratio
from exactmdl.complexity.regression.squares import Squares
from exactmdl.exact import Real, ball_of, deferred
from exactmdl.exact.caching import cached_property
from exactmdl.exact.float_mode import two_to
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.filters.balls import Ball, Indices, table

# Up to each precision, a row's ball serves if it has so many bits. The first tells most models
# apart, the second settles all but one double in thousands, and the third 20 digits.
_ACCURACIES = {FIRST_PRECISION: 30, 2 * FIRST_PRECISION: 66, 4 * FIRST_PRECISION: 80}
_BLOCK = 200_000  # Squares that are looked at together, which bounds the memory.
# Sums over data that fit but for their rounding agree to about twice the data's bits, and such a
# near-tie must not be taken for a tie, which would build the whole fractions. So a sum claims twice
# that again as its size, which lets a comparison go on to a higher precision.
_SIZE_PER_DATA_BIT = 4


class Screen:
    """The squared one-step errors of some models as balls, which settle most questions cheaply.

    `squares` has a row for each charged row of the design, and a column for each model. A *time* is
    the index of such a row, and a *place* that of a model.
    """

    def __init__(
        self,
        prefix_errors: PrefixErrors,
        models: Sequence[ColumnIndices],
        start: int,
        sums: Squares,
    ) -> None:
        self.prefix_errors, self.models, self.start = prefix_errors, models, start
        self._sums = sums
        design = prefix_errors.design
        self._tree = Tree(design, models)
        self._unit = Real(design.scales[0] * 2 ** design.bits[0]) ** 2
        self._size = _SIZE_PER_DATA_BIT * max(design.bits)
        self.squares = self._tree.squared_errors()[start:]
        self.times = np.arange(len(design) - start)
        with np.errstate(all="ignore"):
            blocks = [self.squares[:, places] for places in self.blocks(len(models))]
            self._typical_square = min(map(_least_mean, blocks))
            bits = _ACCURACIES[FIRST_PRECISION]
            self._replace_wide_balls(
                np.concatenate([self._wide_rows(block, bits) for block in blocks])
            )
            self.totals = Ball.concatenated([block.sum() for block in blocks])

    def blocks(self, count: int) -> Iterator[slice]:
        """Cut `count` models into slices that each have about `_BLOCK` squares."""
        size = _BLOCK // len(self.times) + 1
        return (slice(first, first + size) for first in range(0, count, size))

    def _wide_rows(self, squares: Ball, bits: int) -> Indices:
        """For each column, the number of rows up to its last one that lacks this many bits."""
        is_narrow = squares.radius <= two_to(-bits) * (squares.high + self._typical_square)
        rows = np.arange(1, len(squares.high) + 1)[:, None]
        wide_rows: Indices = np.where(is_narrow & squares.is_finite(), 0, rows).max(axis=0)
        return wide_rows

    def _replace_wide_balls(self, wide_rows: Indices) -> None:
        """Replace so many first balls of each model by those of its exact errors."""
        stops = {place: self.start + rows for place, rows in enumerate(wide_rows.tolist()) if rows}
        self.prefix_errors.check_all({self.models[place]: stop for place, stop in stops.items()})
        for place, stop in reversed(stops.items()):  # A pass also serves its shorter models.
            errors = self.prefix_errors.until(self.models[place], stop)[self.start : stop]
            balls = at_precision(FIRST_PRECISION, self._enclosed, errors)
            self.squares[: len(errors), place] = balls

    def _enclosed(self, errors: Sequence[Ratio]) -> Ball:
        """Return the squares of exact errors as balls, in the unit of `squares`."""
        unit = 2 ** (2 * self.prefix_errors.design.bits[0])
        return table([arb(p) * p / q / q / unit for p, q in errors])

    def total(self, place: int) -> Real:
        """S, the sum of one model's squared errors."""
        return deferred(
            partial(self._total_ball, place), partial(self._exact_total, place), size=self._size
        )

    def _total_ball(self, place: int, precision: int) -> arb:
        if precision <= FIRST_PRECISION:
            return self.totals[place].to_arb() * ball_of(self._unit)
        return self._ball(np.full(len(self.times), place), self.times, precision)

    def _exact_total(self, place: int) -> Real:
        return self._exact(np.full(len(self.times), place), self.times)

    def sum(self, places: Sequence[int], times: Sequence[int] | Indices | None = None) -> Real:
        """The sum of one model's squared error at each of these rising times, or at all times."""
        chosen_times = self.times if times is None else np.array(times)
        pairs = np.array(places), chosen_times
        return deferred(partial(self._ball, *pairs), partial(self._exact, *pairs), size=self._size)

    def each(self, places: Sequence[int]) -> Iterator[Real]:
        """The terms of that sum over all times."""
        return (self.sum([place], [time]) for time, place in enumerate(places))

    def _ball(self, places: Indices, times: Indices, precision: int) -> arb:
        """Enclose a sum: exactly up to its last wide ball, and by the balls after that."""
        if precision > max(_ACCURACIES):
            return ball_of(self._exact(places, times))
        bits = next(bits for most, bits in _ACCURACIES.items() if precision <= most)
        with np.errstate(all="ignore"):
            squares = self.squares[times, places]
            (first,) = self._wide_rows(squares[:, None], bits)
            tail = squares[first:].sum().to_arb() if first < len(times) else 0
        return ball_of(self._exact(places[:first], times[:first])) + ball_of(self._unit) * tail

    def _exact(self, places: Indices, times: Indices) -> Real:
        pairs = list(zip(places.tolist(), (self.start + times).tolist(), strict=True))
        last_rows = dict(pairs)
        errors = {
            place: self.prefix_errors.until(self.models[place], row + 1)
            for place, row in last_rows.items()
        }
        return self._sums.total(errors[place][row] for place, row in pairs)

    def residual(self, place: int, exact: Callable[[], Fraction]) -> Real:
        """The least sum of squared residuals on the charged rows, given how to find it exactly."""
        return deferred(partial(self._residual_ball, place, exact), exact, name="RSS")

    def _residual_ball(self, place: int, exact: Callable[[], Fraction], precision: int) -> arb:
        if precision <= FIRST_PRECISION:
            return self._residuals[place].to_arb() * ball_of(self._unit)
        return ball_of(Real(exact()))

    @cached_property
    def _residuals(self) -> Ball:
        return self._tree.residuals(self.start)


def _least_mean(squares: Ball) -> float:
    """About the mean square of the best of these models. It only decides which rows are exact."""
    least = np.fmax(squares.high + squares.low - squares.radius, 0)
    return float(least.mean(axis=0).min())
