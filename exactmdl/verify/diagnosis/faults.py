"""The errors that still need explaining, and the experiments that test an explanation.

The *noise* of a row is the error that needs no explanation there, by default its rounding envelope.
A *fault* is a row whose error is beyond both the tolerance and the noise. An *experiment* calls the
function on a new input, which adds a row to the evidence.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from exactmdl.filters.balls import Doubles, Mask
from exactmdl.verify.errors.evidence import SEARCH, Evidence, spread
from exactmdl.verify.errors.measuring import BatchErrors
from exactmdl.verify.inputs.arguments import Arguments, entry_count
from exactmdl.verify.inputs.axes import value_on
from exactmdl.verify.inputs.kinds import Axis
from exactmdl.verify.inputs.kinds.numbers import plain
from exactmdl.verify.inputs.space import Space
from exactmdl.verify.quantities.quantity import Reading

Noise = Callable[[BatchErrors], Doubles]
AxisNumber: TypeAlias = int | float | Fraction  # A value on an axis that has an order.

# A fault is *general* if more than this share of the ordinary inputs show it. It is below 1, since
# even a wrong formula is right on some small inputs.
GENERAL = 0.75
# An error of so many times its noise is *visible*: the noise leaves its first three bits alone.
VISIBLE = 8
# Experiments start from so many rows, and try so many neighbours for each. More would refute more
# conditions that hold by chance, at the price of calls in every round of the search.
STARTS = 8
NEIGHBOURS = 4
# Bisection takes the geometric mean of ends with a larger ratio than this, so that a range such as
# 1 to 10^18 takes few steps. Below it the two means differ by at most a quarter.
WIDE_RATIO = 4


def no_noise(errors: BatchErrors) -> Doubles:
    """The noise under which every error beyond the tolerance is a fault."""
    return np.zeros(len(errors.ulps))


@dataclass(frozen=True)
class Faults:
    """The rows whose error is beyond the noise, less those that are excluded.

    It is a view of the evidence, so it takes in the rows that later experiments add. That is why
    each exclusion is a function, which gives a mask of the rows so far.
    """

    evidence: Evidence
    reading: Reading
    noise: Noise = lambda errors: errors.envelope
    exclusions: tuple[Callable[[], Mask], ...] = ()

    @property
    def errors(self) -> BatchErrors:
        """The errors of all rows, whether they are faults or not."""
        return self.evidence.errors(self.reading)

    @property
    def excluded(self) -> Mask:
        excluded = np.zeros(len(self.evidence.inputs), bool)
        for exclusion in self.exclusions:
            excluded |= exclusion()
        return excluded

    @property
    def mask(self) -> Mask:
        """Which rows are faults."""
        with np.errstate(all="ignore"):
            return self.errors.beyond(self.noise(self.errors)) & ~self.excluded

    @property
    def right(self) -> Mask:
        """Which rows are right to within the noise."""
        return self.errors.compared & ~self.errors.beyond(self.noise(self.errors))

    @property
    def rows(self) -> list[int]:
        """The faults, from the smallest input up."""
        return self.evidence.simplest(self.mask)

    @property
    def is_general(self) -> bool:
        """Whether most ordinary inputs are faults."""
        return bool(self.mask[self.evidence.ordinary].mean() > GENERAL)

    def __bool__(self) -> bool:
        return bool(self.mask.any())

    def without(self, excluded: Callable[[], Mask]) -> "Faults":
        return replace(self, exclusions=(*self.exclusions, excluded))

    def only(self, kept: Callable[[], Mask]) -> "Faults":
        return self.without(lambda: ~kept())

    def finite(self) -> "Faults":
        return self.only(lambda: np.isfinite(self.errors.gap))

    def unbounded(self) -> "Faults":
        return self.without(lambda: np.isfinite(self.errors.gap))

    def visible(self) -> "Faults":
        """Keep those that are too large for the noise to make one explanation look like another."""
        return self.only(lambda: self.errors.gap > VISIBLE * self.noise(self.errors))

    def beyond(self, bounds: Callable[[], Doubles]) -> "Faults":
        """Raise the noise of each row to at least its bound."""
        return replace(self, noise=lambda errors: np.maximum(bounds(), self.noise(errors)))

    def on_empty_input(self) -> Mask:
        """Return which rows have size 0 and no finite answer."""
        is_empty = np.array([not case.size for case in self.evidence.cases])
        rows: Mask = is_empty & np.isinf(self.errors.gap)
        return rows

    def shows(self, arguments: Arguments) -> bool:
        """Whether an input is a fault. The function is called on it if it is new."""
        row = self.evidence.row_of(arguments, self.reading)
        return row is not None and bool(self.mask[row])

    def starts(self, count: int = STARTS) -> list[int]:
        """Return a few faults that are unlike each other, and cheap to experiment on."""
        evidence = self.evidence
        rows = self.rows
        drawn = [row for row in rows if evidence.cases[row].region != SEARCH]
        rows = evidence.cheapest(drawn if len(drawn) >= count else rows)
        smallest_by_shape: dict[tuple[str, int], int] = {}
        for row in rows:
            shape = evidence.cases[row].region, entry_count(evidence.inputs[row])
            smallest_by_shape.setdefault(shape, row)
        unlike = spread([*smallest_by_shape.values()], count // 2)
        return [*dict.fromkeys(unlike + spread(rows, count // 2 + 1))]

    def try_variations(self) -> None:
        """Try failing inputs in other shapes, orders, signs and scales, and with small changes."""
        evidence, space = self.evidence, self.evidence.space
        if not evidence.ask:
            return
        starts = [row for row in self.starts() if evidence.is_cheap(row)]
        for row in starts:
            arguments, size = evidence.inputs[row], evidence.cases[row].size
            scaled = [space.move(arguments, space.n, n) for n in (size // 2, 2 * size, 3 * size)]
            evidence.rows_of([*scaled, *space.shapes(arguments)], self.reading)
        evidence.neighbours(starts, NEIGHBOURS * len(starts), self.reading)


def bisected(
    space: Space,
    start: Arguments,
    axis: Axis[Any],
    end: AxisNumber,
    holds: Callable[[Arguments], bool],
) -> tuple[Arguments, Arguments] | None:
    """Move an input along an axis towards `end`, and find by bisection where a test stops holding.

    Return the last input on which it holds and the next one, or None if it still holds at the end.
    """
    inside, outside = value_on(axis, start), end
    if inside == outside or holds(space.move(start, axis, outside)):
        return None
    if type(inside) is int:  # The start may be the last already.
        adjacent = inside + 1 if outside > inside else inside - 1
        if not holds(space.move(start, axis, adjacent)):
            outside = adjacent
    while (middle := _between(inside, outside)) is not None:
        if holds(space.move(start, axis, middle)):
            inside = middle
        else:
            outside = middle
    return space.move(start, axis, inside), space.move(start, axis, outside)


def _between(a: AxisNumber, b: AxisNumber) -> AxisNumber | None:
    """Return a middle of the type of `a`, or None if there is nothing between the two."""
    low, high = sorted([a, b])
    is_wide = 0 < WIDE_RATIO * low < high
    middle = float(low) ** 0.5 * float(high) ** 0.5 if is_wide else (low + high) / 2
    if type(a) is int:
        middle = int(middle) if is_wide else (low + high) // 2
    else:
        middle = type(a)(plain(float(middle)))
    return middle if low < middle < high else None
