"""The errors that still need explaining, and the experiments that locate them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from exactmdl.verify.errors.envelope import Doubles
from exactmdl.verify.errors.evidence import Evidence
from exactmdl.verify.errors.measuring import Errors, Mask
from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.inputs.axes import Axis, plain, value_on
from exactmdl.verify.quantities.quantity import Reading

Noise = Callable[[Errors], Doubles]


@dataclass(frozen=True)
class Faults:
    """The rows whose error is beyond the noise, and has no excuse. It follows new rows."""

    evidence: Evidence
    reading: Reading
    noise: Noise = lambda errors: errors.envelope
    excuses: tuple[Callable[[], Mask], ...] = ()

    @property
    def errors(self) -> Errors:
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
    def rows(self) -> list[int]:
        """From the smallest up."""
        return self.evidence.simplest(self.mask)

    def __bool__(self) -> bool:
        return bool(self.mask.any())

    def excusing(self, excuse: Callable[[], Mask]) -> "Faults":
        return replace(self, excuses=(*self.excuses, excuse))

    def only(self, kept: Callable[[], Mask]) -> "Faults":
        return self.excusing(lambda: ~kept())

    def shows(self, arguments: Arguments) -> bool:
        """Whether the fault shows at an input, which may be new."""
        row = self.evidence.row_of(arguments, self.reading)
        return row is not None and bool(self.mask[row])

    def bisect(self, arguments: Arguments, axis: Axis, towards: Any) -> None:
        """Move a failing input along an axis, until its neighbour on that side does not fail."""
        move, inside, outside = self.evidence.space.move, value_on(axis, arguments), towards
        if inside == outside or self.shows(move(arguments, axis, outside)):
            return
        if type(inside) is int and not self.shows(
            move(arguments, axis, inside + (1 if outside > inside else -1))
        ):
            return
        while (middle := _between(inside, outside)) is not None:
            if self.shows(move(arguments, axis, middle)):
                inside = middle
            else:
                outside = middle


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
