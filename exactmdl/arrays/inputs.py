"""Reading arrays. What numpy cannot hold exactly stays as objects, for the exact path to read."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, ValuesView
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from exactmdl.arrays.columns import ColumnNumbers
from exactmdl.arrays.rounding import InputRows
from exactmdl.codes.kinds import Entry
from exactmdl.exact import InvalidInput, Number, limits
from exactmdl.exact.machine_numbers import EXACT_INTEGERS
from exactmdl.filters.balls import Ball, Mask
from exactmdl.inputs import check_no_total_column, check_same_rows, is_frame, is_pandas, read_list

ArrayInput: TypeAlias = ArrayLike | Number | Iterable[object]  # an array, or nested lists
ValidEntries: TypeAlias = Mask | Literal[True]  # True stands for all, and spares making a mask.

_EXACT = np.float64(EXACT_INTEGERS)
_WORD_BYTES = 8  # A wider number is a long double, which a double would round.
_LARGEST_SUM = 2**62  # Counts stay int64 if a row's sum is below this, which is half their range.


def _check_plain(values: object, name: str) -> None:
    """Refuse labels and masked entries at any depth of a list, as numpy would drop them."""
    items: list[Any] = [values]
    while items:
        kinds = set(map(type, items))
        if any(issubclass(kind, Mapping) or is_pandas(kind) for kind in kinds):
            raise InvalidInput(
                f"{name} holds mappings or pandas objects, whose labels an array would lose. "
                "Pass arrays, or use the function of this name in exactmdl.codes."
            )
        maskable = any(issubclass(kind, np.ma.MaskedArray) for kind in kinds)
        if maskable and any(map(np.ma.is_masked, items)):
            raise InvalidInput(f"{name} has masked entries, which have no value.")
        nested = {kind for kind in kinds if issubclass(kind, list | tuple | deque)}
        if not nested:
            return
        items = [x for item in items if type(item) in nested for x in item]


def _check_size(shape: tuple[int, ...], name: str) -> None:
    entries = math.prod(shape)
    limits.BULK_ENTRIES.check(entries, f"{name} has {entries:,}. Pass it in parts.")


def as_array(values: Any, name: str) -> InputRows:
    """Return an array that holds the same numbers, as objects if no kind of numpy's does."""
    if is_frame(values):
        check_no_total_column(values.columns, name)
    _check_size(getattr(values, "shape", ()), name)
    if is_pandas(values):
        has_one_dtype = not is_frame(values) or values.dtypes.nunique() == 1
        values = values.to_numpy(dtype=None if has_one_dtype else object)
    if isinstance(values, np.ndarray) and values.dtype == object:
        values = values.tolist()
    elif isinstance(values, Iterator | ValuesView | range):
        values = read_list(values, name)
    _check_plain(values, name)
    if isinstance(values, np.ndarray):
        if values.dtype.kind not in "biuf":
            raise InvalidInput(
                f"{name} holds {values.dtype} values, but it must hold real numbers."
            )
        return np.asarray(values)
    try:
        array = np.asarray(values)
    except ValueError:
        raise InvalidInput(f"The rows of {name} differ in length.") from None
    # numpy turns a list's numbers into one kind, which rounds a long integer or makes text.
    are_integers = array.dtype.kind in "biu"
    are_short_floats = array.dtype.kind == "f" and np.all(abs(array) < _EXACT)
    return array if are_integers or are_short_floats else np.asarray(values, dtype=object)


def read_array(values: ArrayInput, name: str, axes: int) -> tuple[InputRows, tuple[int, ...]]:
    """Return the inputs, each of which fills the last `axes` axes, and the result's shape."""
    return _as_rows(as_array(values, name), name, axes)


def _as_rows(array: InputRows, name: str, axes: int) -> tuple[InputRows, tuple[int, ...]]:
    if array.ndim < axes:
        raise InvalidInput(f"{name} needs at least {axes} axes, but it has {array.ndim}.")
    leading_axes = array.ndim - axes
    shape, row_shape = array.shape[:leading_axes], array.shape[leading_axes:]
    if array.dtype.itemsize > _WORD_BYTES:
        array = np.fromiter(array.flat, object, array.size)
    return array.reshape(int(np.prod(shape)), *row_shape), shape


def read_side_by_side(named: Mapping[str, Any], axes: int) -> tuple[InputRows, tuple[int, ...]]:
    """Broadcast several arguments, such as n and k, or p and q, against each other.

    Return rows that hold one input of each, and the result's shape.
    """
    names = " and ".join(named)
    arrays = [as_array(x, name) for name, x in named.items()]
    check_same_rows(named)
    columns = {tuple(x.columns) if is_frame(x) else None for x in named.values() if is_pandas(x)}
    if len(columns) > 1:
        raise InvalidInput(f"{names} have different columns. Pass .to_numpy() to pair by position.")
    lengths = {x.shape[-1] if x.ndim else None for x in arrays}
    if axes and (len(lengths) > 1 or None in lengths):
        raise InvalidInput(f"{names} must list as many symbols each, along their last axes.")
    try:
        shape = np.broadcast_shapes(*(x.shape for x in arrays))
    except ValueError as error:
        raise InvalidInput(f"{names} do not fit together: {error}") from None
    _check_size((*shape, len(arrays)), f"The broadcast of {names}")
    if _common_type_may_round(arrays):
        arrays = [x.astype(object) for x in arrays]
    stacked = np.stack(np.broadcast_arrays(*arrays), axis=-1 - axes)
    return _as_rows(stacked, names, 1 + axes)


def _common_type_may_round(arrays: list[InputRows]) -> bool:
    dtypes = {x.dtype for x in arrays}
    if len(dtypes) == 1:
        return False
    return np.dtype(object) in dtypes or any(np.any(x >= _EXACT) for x in arrays)


def read_whole(chunk: InputRows) -> tuple[NDArray[np.int64], ValidEntries]:
    """Return the chunk as int64, and which entries were counts that fit. The others become 0."""
    if chunk.dtype.kind == "f":
        chunk = chunk.astype(np.float64, copy=False)
        valid = (chunk >= 0) & (chunk < _EXACT) & (chunk == np.floor(chunk))
        return np.where(valid, chunk, 0).astype(np.int64), valid
    whole = chunk.astype(np.int64, copy=False)  # An unsigned 2^63 becomes negative.
    if whole.min() >= 0:
        return whole, True
    return np.maximum(whole, 0), whole >= 0


def read_numbers(chunk: InputRows, entry: Entry) -> tuple[ColumnNumbers, ValidEntries]:
    """Return the chunk as a formula takes it, and which of its entries are of this kind."""
    if entry == "real" and chunk.dtype.kind == "f":
        return Ball(chunk.astype(np.float64)), np.isfinite(chunk)
    if entry == "real":
        signed = chunk.astype(np.int64)
        return Ball.of(signed), (signed < 0) == (chunk < 0)  # An unsigned 2^63 changes its sign.
    counts, valid = read_whole(chunk)
    if entry == "weight" and chunk.dtype.kind == "f" and not np.all(valid):
        return Ball(chunk.astype(np.float64)), np.isfinite(chunk) & (chunk >= 0)
    sums_fit = int(counts.max()) * chunk[0].size < _LARGEST_SUM
    numbers = counts if sums_fit else Ball.of(counts)
    return numbers, valid
