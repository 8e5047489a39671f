"""Many inputs as one argument of a formula.

Where the formula expects one count, it gets a *column*: an array with that count of every input.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactmdl.codes.vectors import StackedEntries
from exactmdl.filters.balls import Ball

ColumnNumbers: TypeAlias = NDArray[np.int64] | Ball  # Integers are used where their sums fit.


def shape_of(numbers: ColumnNumbers) -> tuple[int, ...]:
    """Return the shape of an array of integers or of balls."""
    return np.shape(numbers.high if isinstance(numbers, Ball) else numbers)


def rearranged(f: Callable[..., NDArray[np.generic]], *numbers: Any) -> Any:
    """Apply to integers or to balls a function that only moves entries about."""
    return Ball(*map(f, *numbers)) if isinstance(numbers[0], Ball) else f(*numbers)


class StackedColumns(StackedEntries):
    """A vector or matrix of columns. The last axis of `numbers` runs over the inputs."""

    def __init__(self, numbers: ColumnNumbers) -> None:
        self.numbers = numbers

    @staticmethod
    def of_rows(rows: ColumnNumbers) -> "StackedColumns":
        """Make the columns from an array whose first axis runs over the inputs."""
        return StackedColumns(rearranged(lambda x: np.moveaxis(x, 0, -1).copy(), rows))

    def __len__(self) -> int:
        return shape_of(self.numbers)[0]

    def __getitem__(self, i: int) -> "StackedColumns | ColumnNumbers":
        return _entry(self.numbers[i])

    def sum(self, axis: int) -> "StackedColumns | ColumnNumbers":
        if isinstance(self.numbers, Ball):
            return _entry(rearranged(lambda x: x.swapaxes(0, axis), self.numbers).sum())
        return _entry(self.numbers.sum(axis))

    def flattened(self) -> Any:
        return StackedColumns(rearranged(lambda x: x.reshape(-1, x.shape[-1]), self.numbers))

    def each(self, f: Callable[[ColumnNumbers], ColumnNumbers]) -> Any:
        return StackedColumns(f(self.numbers))


def _entry(numbers: ColumnNumbers) -> StackedColumns | ColumnNumbers:
    """Return a single column as it is, and several as a vector or matrix."""
    return StackedColumns(numbers) if len(shape_of(numbers)) > 1 else numbers
