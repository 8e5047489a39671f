"""Arrays of flint's balls, with the methods of `Ball` and `Scaled`, for any number of digits.

flint bounds every rounding here, at its current precision.
"""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from exactmdl.filters.balls import ArrayIndex, Indices, Mask

Operand: TypeAlias = "Arbs | arb | int | NDArray[np.integer]"

_sqrt = np.frompyfunc(arb.sqrt, 1, 1)
_log = np.frompyfunc(arb.log, 1, 1)
_maximum = np.frompyfunc(arb.max, 2, 1)
_is_finite = np.frompyfunc(arb.is_finite, 1, 1)
_is_zero = np.frompyfunc(arb.is_zero, 1, 1)
_ZERO = arb(0)


class Arbs:
    """An array of balls.

    >>> thirds = Arbs.of([fmpq(1, 3), fmpq(2, 3)])
    >>> thirds.run_sums(np.array([0])).to_arbs()[0].contains(1)
    True
    """

    __slots__ = ("entries",)

    def __init__(self, entries: Any) -> None:
        self.entries: NDArray[np.object_] = entries

    @staticmethod
    def of(values: Iterable[int | fmpq | arb]) -> "Arbs":
        return Arbs(np.fromiter(map(arb, values), object))

    @staticmethod
    def concatenated(arrays: Sequence["Arbs"]) -> "Arbs":
        return Arbs(np.concatenate([array.entries for array in arrays], axis=-1))

    def to_arbs(self) -> list[arb]:
        return list(self.entries)

    def __getitem__(self, index: ArrayIndex) -> "Arbs":
        return Arbs(self.entries[index])

    def take(self, places: Indices) -> "Arbs":
        return Arbs(self.entries.take(places, axis=-1))

    def __abs__(self) -> "Arbs":
        return Arbs(abs(self.entries))

    def __add__(self, other: Operand) -> "Arbs":
        if isinstance(other, int) and other == 0:  # Every sum starts from it.
            return self
        return Arbs(self.entries + _entries(other))

    __radd__ = __add__

    def __sub__(self, other: Operand) -> "Arbs":
        return Arbs(self.entries - _entries(other))

    def __rsub__(self, other: int) -> "Arbs":
        return Arbs(other - self.entries)

    def __mul__(self, other: Operand) -> "Arbs":
        return Arbs(self.entries * _entries(other))

    __rmul__ = __mul__

    def __truediv__(self, other: Operand) -> "Arbs":
        return Arbs(self.entries / _entries(other))

    def sqrt(self) -> "Arbs":
        return Arbs(_sqrt(self.entries))

    def log(self) -> "Arbs":
        return Arbs(_log(self.entries))

    def is_finite(self) -> Mask:
        return np.asarray(_is_finite(self.entries), bool)

    def is_zero(self) -> Mask:
        return np.asarray(_is_zero(self.entries), bool)

    def is_positive(self) -> Mask:
        return np.asarray(self.entries > _ZERO)

    def is_below(self, bound: arb) -> Mask:
        return np.asarray(self.entries < bound)

    def sum(self) -> "Arbs":
        return Arbs(self.entries.sum(axis=0))

    def max(self) -> "Arbs":
        return Arbs(_maximum.reduce(self.entries, axis=0))

    def run_sums(self, starts: Indices) -> "Arbs":
        return Arbs(np.add.reduceat(self.entries, starts))

    # flint's balls have exponents of any length, so these need no scale of their own.

    at = __getitem__
    updated = __mul__

    def relative(self) -> "Arbs":
        return self


def maximum(a: Arbs, b: Arbs) -> Arbs:
    return Arbs(_maximum(a.entries, b.entries))


def _entries(operand: Operand) -> Any:
    return operand.entries if isinstance(operand, Arbs) else operand
