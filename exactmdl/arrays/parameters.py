"""A parameter, such as α, that differs from row to row.

Its values are read exactly, once each. Only their indices travel beside the data, so a row stays
an array of machine numbers whatever fractions the parameter holds.
"""

from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import ArrayLike

from exactmdl.arrays.columns import StackedColumns
from exactmdl.arrays.inputs import ArrayInput, as_array, read_side_by_side
from exactmdl.arrays.rounding import InputRows
from exactmdl.codes.kinds import ArgumentKind
from exactmdl.codes.priors import read_prior
from exactmdl.exact import InvalidInput
from exactmdl.exact.caching import cached_property
from exactmdl.filters.balls import Ball, table
from exactmdl.inputs import check_same_rows, is_default_index, is_pandas


def varies(values: object, kind: ArgumentKind) -> bool:
    """Tell whether a parameter has more axes than one input takes."""
    axes = 0
    while axes <= kind.axes and isinstance(values, list | tuple | range) and values:
        values = values[0]
        axes += 1
    return axes + int(getattr(values, "ndim", 0)) > kind.axes


def _symbols(values: Any) -> tuple[object, ...] | None:
    """Return the labels along the last axis, or None if there are none."""
    is_labelled = is_pandas(values) and not is_default_index(values.axes[-1])
    return tuple(values.axes[-1]) if is_labelled else None


class RowParameter:
    """The values of one parameter, and for each of its entries the index of its value."""

    def __init__(self, values: ArrayInput, name: str, kind: ArgumentKind) -> None:
        self.name, self._given, self._axes = name, values, kind.axes
        if type(values) is np.ndarray and values.dtype.kind == "U":  # text, such as "1/3"
            array = values
        else:
            array = as_array(values, name)
        entries = array.ravel()
        # Equal objects may not read alike: Fraction(0.1) is a parameter, and 0.1 is none.
        keys = np.fromiter(map(id, entries), np.uintp) if array.dtype == object else entries
        _, firsts, indices = np.unique(keys, return_index=True, return_inverse=True)
        places = np.transpose(np.unravel_index(firsts, array.shape)).tolist()
        self._values = [read_prior(array[*place], f"{name}{place}") for place in places]
        self._indices = indices.reshape(array.shape)

    def check_labels(self, data: ArrayInput, name: str) -> None:
        """Refuse data whose rows, or whose symbols, are labelled otherwise than the parameter's."""
        check_same_rows({name: data, self.name: self._given})
        is_by_symbol = self._axes > 0 and self._indices.shape[-1] > 1
        if is_by_symbol and _symbols(data) != _symbols(self._given):
            raise InvalidInput(
                f"{name} and {self.name} have different columns. "
                "Pass .to_numpy() to pair by position."
            )

    def beside(self, data: InputRows, name: str, axes: int) -> tuple[InputRows, tuple[int, ...]]:
        """Return each input with an index for each of its entries, and the result's shape."""
        leading = self._indices.shape[: self._indices.ndim - self._axes]
        one_input = data.shape[data.ndim - axes :]
        new_axes = [np.newaxis] * (axes - self._axes)
        indices = self._indices[..., *new_axes]
        try:
            indices = np.broadcast_to(indices, leading + one_input)
        except ValueError:
            raise InvalidInput(
                f"{self.name} has the shape {self._indices.shape}, but its last axis must hold one "
                f"entry, or one for each of the {data.shape[-1]} symbols."
            ) from None
        return read_side_by_side({name: data, self.name: indices}, axes)

    def exact(self, indices: ArrayLike) -> fmpq | list[fmpq]:
        """Return the parameter of one input, from the indices that `beside` stored in its row."""
        values = [self._values[int(index)] for index in np.ravel(indices)]
        return values if self._axes else values[0]

    def columns(self, indices: InputRows) -> StackedColumns | Ball:
        """Return the parameter of many inputs as a formula takes it, from their stored indices."""
        indices = indices.reshape(len(indices), -1).astype(np.intp)
        return StackedColumns(self._balls[indices.T]) if self._axes else self._balls[indices[:, 0]]

    @cached_property
    def _balls(self) -> Ball:
        return table(self._values)
