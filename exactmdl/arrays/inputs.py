"""Reading arrays. What numpy cannot hold exactly stays as objects, for the exact path to read."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

import numpy as np

from exactmdl.arrays.settling import Rows
from exactmdl.codes import is_total
from exactmdl.exact import InvalidInput, brief
from exactmdl.exact.data import is_frame, is_pandas


def _check_unlabelled(items: list[Any], name: str) -> None:
    """numpy would drop the labels of what lies inside a list."""
    while items:
        kinds = set(map(type, items))
        if any(issubclass(kind, Mapping) or is_pandas(kind) for kind in kinds):
            raise InvalidInput(
                f"{name} holds mappings or pandas objects, whose labels an array would lose. "
                "Pass arrays, or use the function of this name in exactmdl.codes."
            )
        items = list(chain.from_iterable(items)) if kinds <= {list, tuple} else []


def _as_array(values: Any, name: str) -> Rows:
    if np.ma.is_masked(values):
        raise InvalidInput(f"{name} has masked entries, which have no value.")
    if isinstance(values, np.ndarray) and values.dtype != object:
        return np.asarray(values)
    if is_frame(values) and (totals := [label for label in values if is_total(label)]):
        raise InvalidInput(
            f"{name} has the column {brief(totals[0])}. Drop it, or pass .to_numpy() to count it."
        )
    if is_pandas(values):
        alike = not is_frame(values) or values.dtypes.nunique() == 1
        return _as_array(values.to_numpy(dtype=None if alike else object), name)
    listed = values.tolist() if isinstance(values, np.ndarray) else values
    _check_unlabelled([listed], name)
    try:
        array = np.asarray(listed)
    except ValueError:
        raise InvalidInput(f"The rows of {name} differ in length.") from None
    # numpy turns a list's numbers into one kind, which rounds a long integer or makes text.
    kept = array.dtype.kind in "biu" or (array.dtype.kind == "f" and np.all(abs(array) < 2**53))
    return array if kept else np.asarray(listed, dtype=object)


def read_array(values: Any, name: str, axes: int) -> tuple[Rows, tuple[int, ...]]:
    """Return the inputs, each of which fills the last `axes` axes, and the result's shape."""
    array = _as_array(values, name)
    if array.dtype.kind not in "biufO":
        raise InvalidInput(f"{name} holds {array.dtype} values, but it must hold real numbers.")
    if array.ndim < axes:
        raise InvalidInput(f"{name} needs at least {axes} axes, but it has {array.ndim}.")
    shape, one = array.shape[: array.ndim - axes], array.shape[array.ndim - axes :]
    if array.dtype.itemsize > 8:  # long doubles
        array = np.fromiter(array.flat, object, array.size)
    return array.reshape(int(np.prod(shape)), *one), shape


def read_pairs(n: Any, k: Any) -> tuple[Rows, tuple[int, ...]]:
    """Return n and k side by side, broadcast against each other."""
    both = _as_array(n, "n"), _as_array(k, "k")
    if both[0].dtype != both[1].dtype and not all(np.all(abs(x) < 2**53) for x in both):
        both = both[0].astype(object), both[1].astype(object)
    try:
        return read_array(np.stack(np.broadcast_arrays(*both), axis=-1), "(n, k)", 1)
    except ValueError as error:
        raise InvalidInput(f"n and k do not fit together: {error}") from None


def read_whole(chunk: Rows) -> tuple[Rows, Any]:
    """Return the chunk as int64, and which entries were counts that fit. The others become 0."""
    if chunk.dtype.kind == "f":
        chunk = chunk.astype(np.float64, copy=False)
        valid = (chunk >= 0) & (chunk < 2**53) & (chunk == np.floor(chunk))
        return np.where(valid, chunk, 0).astype(np.int64), valid
    whole = chunk.astype(np.int64, copy=False)  # An unsigned 2^63 becomes negative.
    return (whole, True) if whole.min() >= 0 else (np.maximum(whole, 0), whole >= 0)
