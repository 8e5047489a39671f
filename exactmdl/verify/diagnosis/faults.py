"""The errors that still need explaining, and the experiments that test an explanation."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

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

GENERAL = 0.75  # A fault that this share of the ordinary inputs show is a general one.
VISIBLE = 8  # An error that is so many times its noise is plain to see.
STARTS = 8  # Experiments start from so many rows.
NEIGHBOURS = 4  # for each start


@dataclass(frozen=True)
class Faults:
    """The rows whose error is beyond the noise, and has no excuse. It follows new rows."""

    evidence: Evidence
    reading: Reading
    noise: Noise = lambda errors: errors.envelope
    excuses: tuple[Callable[[], Mask], ...] = ()

    @property
    def errors(self) -> BatchErrors:
        return self.evidence.errors(self.reading)

    @property
    def excused(self) -> Mask:
        excused = np.zeros(len(self.evidence.inputs), bool)
        for excuse in self.excuses:
            excused |= excuse()
        return excused

    @property
    def mask(self) -> Mask:
        with np.errstate(all="ignore"):
            return self.errors.beyond(self.noise(self.errors)) & ~self.excused

    @property
    def right(self) -> Mask:
        """The rows that are right to within the noise."""
        return self.errors.compared & ~self.errors.beyond(self.noise(self.errors))

    @property
    def rows(self) -> list[int]:
        """From the smallest up."""
        return self.evidence.simplest(self.mask)

    @property
    def is_general(self) -> bool:
        return bool(self.mask[self.evidence.ordinary].mean() > GENERAL)

    def __bool__(self) -> bool:
        return bool(self.mask.any())

    def excusing(self, excuse: Callable[[], Mask]) -> "Faults":
        return replace(self, excuses=(*self.excuses, excuse))

    def only(self, kept: Callable[[], Mask]) -> "Faults":
        return self.excusing(lambda: ~kept())

    def finite(self) -> "Faults":
        return self.only(lambda: np.isfinite(self.errors.gap))

    def visible(self) -> "Faults":
        """Those that are too large for the noise to make one explanation look like another."""
        return self.only(lambda: self.errors.gap > VISIBLE * self.noise(self.errors))

    def on_empty_input(self) -> Mask:
        """The rows of size 0 that have no finite answer."""
        is_empty = np.array([not case.size for case in self.evidence.cases])
        rows: Mask = is_empty & np.isinf(self.errors.gap)
        return rows

    def shows(self, arguments: Arguments) -> bool:
        """Whether the fault shows at an input, which may be new."""
        row = self.evidence.row_of(arguments, self.reading)
        return row is not None and bool(self.mask[row])

    def starts(self, count: int = STARTS) -> list[int]:
        """A few failing rows that are unlike each other, and cheap to experiment on."""
        evidence, rows = self.evidence, self.rows
        drawn = [row for row in rows if evidence.cases[row].region != SEARCH]
        rows = evidence.cheapest(drawn if len(drawn) >= count else rows)
        smallest: dict[tuple[str, int], int] = {}
        for row in rows:
            smallest.setdefault(
                (evidence.cases[row].region, entry_count(evidence.inputs[row])), row
            )
        unlike = spread([*smallest.values()], count // 2)
        return [*dict.fromkeys(unlike + spread(rows, count // 2 + 1))]

    def attack(self) -> None:
        """Try failing inputs in other shapes, orders, signs and scales, and with small changes."""
        evidence, space, starts = self.evidence, self.evidence.space, self.starts()
        starts = [row for row in starts if evidence.ask and evidence.is_cheap(row)]
        for row in starts:
            arguments, size = evidence.inputs[row], evidence.cases[row].size
            scales = [space.move(arguments, space.n, n) for n in (size // 2, 2 * size, 3 * size)]
            evidence.rows_of([*scales, *space.shapes(arguments)], self.reading)
        evidence.neighbours(starts, NEIGHBOURS * len(starts), self.reading)


def bisected(
    space: Space, start: Arguments, axis: Axis, end: Any, holds: Callable[[Arguments], bool]
) -> tuple[Arguments, Arguments] | None:
    """The last input for which something holds as it moves towards the end, and the next one."""
    inside, outside = value_on(axis, start), end
    if inside == outside or holds(space.move(start, axis, outside)):
        return None
    step = inside + (1 if outside > inside else -1)
    if type(inside) is int and not holds(space.move(start, axis, step)):
        outside = step
    while (middle := _between(inside, outside)) is not None:
        if holds(space.move(start, axis, middle)):
            inside = middle
        else:
            outside = middle
    return space.move(start, axis, inside), space.move(start, axis, outside)


def _between(a: Any, b: Any) -> Any:
    """The middle, by ratio where the two are far apart, or None if there is nothing between."""
    low, high = sorted([a, b])
    far = 0 < 4 * low < high
    middle = float(low) ** 0.5 * float(high) ** 0.5 if far else (low + high) / 2
    if type(a) is int:
        middle = int(middle) if far else (low + high) // 2
    else:
        middle = type(a)(plain(float(middle)))
    return middle if low < middle < high else None
