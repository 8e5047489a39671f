"""Sums of entries of tables, with one radius for them all.

An entry is high + i low, so that numpy fetches and adds both parts at once. The high parts are
multiples of one unit, and any sum of them is below 2^53 units, so it is exact. The low parts are at
most a unit each. So k of them, which are rounded once and added k − 1 times, err by k² U units.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from exactmdl.filters.balls import TINY, Ball, U

# Every sum is below 2^52 units. A double's 53rd bit is spare, for high parts that were rounded up.
_SUM_BITS = 52


class Lookup:
    """Tables of balls. A sum may take `uses[i]` entries from the i-th."""

    def __init__(self, tables: Sequence[Ball], uses: Sequence[int]) -> None:
        balls = [ball.normalized() for ball in tables]
        largest = sum(k * ball.size().max() for k, ball in zip(uses, balls, strict=True))
        inherited = sum(k * ball.radius.max() for k, ball in zip(uses, balls, strict=True))
        _, exponent = np.frexp(largest + 1)
        unit = 2.0 ** (exponent - _SUM_BITS)
        self._radius = inherited + sum(uses) ** 2 * U * unit + TINY
        self._tables: list[NDArray[np.complex128]] = []
        for ball in balls:
            high = np.rint(ball.high / unit) * unit
            self._tables.append(high + 1j * ((ball.high - high) + ball.low))

    def sum(self, places: Iterable[Iterable[NDArray[np.int64]]]) -> Ball:
        """Given matrices of places for each table, add the entries there down the columns."""
        pairs: complex | NDArray[np.complex128] = 0j
        for table, stacks in zip(self._tables, places, strict=True):
            for stack in stacks:
                found = table.take(stack, mode="wrap")  # This mode checks no bounds.
                pairs += found[0] if len(stack) == 1 else found.sum(0)
        return Ball(pairs.real, pairs.imag, self._radius)
