"""Reading a collection by position. Neither numpy nor pandas is imported for that."""

import sys
from collections.abc import Iterable, Mapping, Set
from itertools import islice
from math import prod
from typing import Any, TypeVar

from exactmdl.exact import InvalidInput, brief, limits

T = TypeVar("T")


def is_pandas(values: object) -> bool:
    """Tell whether values is a Series or a DataFrame."""
    return hasattr(values, "iloc")


def is_frame(values: object) -> bool:
    """Tell whether values is a DataFrame."""
    return is_pandas(values) and getattr(values, "ndim", None) == 2


def is_one_value(value: object) -> bool:
    """Tell a single number, which may be text, from a collection."""
    return isinstance(value, str) or not isinstance(value, Iterable)


def _holds_plain_numbers(values: object) -> bool:
    """Tell an ndarray or a Series whose entries mean the same as Python's ints and floats.

    A subclass of ndarray may have a mask or a unit. A shorter float prints as another decimal.
    """
    numpy = sys.modules.get("numpy")  # Before it is loaded, no array can exist.
    if numpy is None or not (type(values) is numpy.ndarray or is_pandas(values)):
        return False
    dtype = getattr(values, "dtype", None)
    return isinstance(dtype, numpy.dtype) and (dtype.kind in "iu" or dtype == "float64")


def _check_array_size(array: object, name: str) -> None:
    """Raise TooLarge if listing an array would make too many of Python's objects."""
    holds_objects = getattr(getattr(array, "dtype", None), "kind", None) == "O"
    entries = 0 if holds_objects else prod(getattr(array, "shape", ()))
    limits.ARRAY_ENTRIES.check(entries, f"{name} has {entries:,}.")


def read_list(
    values: Iterable[T], name: str, limit: limits.Limit = limits.ARRAY_ENTRIES
) -> list[T]:
    """Read a collection in the order in which it stands. A DataFrame gives its rows.

    Text, sets and mappings iterate too, but not as their users mean. An iterator, which may
    never end, is read up to the limit.

    >>> read_list(range(3), "counts")
    [0, 1, 2]
    """
    if type(values) is list or type(values) is tuple:
        return list(values)
    given: Any = values
    # What is empty or too long is left to the checks below.
    most = min(limit.most, limits.ARRAY_ENTRIES.most)
    if _holds_plain_numbers(given) and given.ndim and 0 < given.size <= most:
        numbers: list[T] = given.tolist()  # numpy's own scalars take 20 times as long to read.
        return numbers
    if hasattr(given, "to_numpy") or hasattr(given, "__array_interface__"):
        _check_array_size(given, name)
    if is_frame(given):
        # Each column keeps its own kind of number. Objects do that, but are slower to list.
        is_plain = len(set(given.dtypes)) == 1 and _holds_plain_numbers(given.iloc[:, 0])
        rows: list[T] = given.to_numpy(dtype=None if is_plain else object).tolist()
        return rows
    if hasattr(given, "columns"):  # polars and Arrow iterate over columns, which would transpose.
        raise InvalidInput(f"{name} is a {type(given).__name__}. Pass its .to_pandas(), or rows.")
    is_iterable = isinstance(values, Iterable) and getattr(values, "ndim", None) != 0
    if not is_iterable or isinstance(values, str | bytes | bytearray | Set | Mapping):
        raise InvalidInput(f"{name} is {brief(values)}, but it must be a list.")
    if isinstance(values, range):
        limits.CELLS.check(len(values[: limits.CELLS.most + 1]), f"{name} is {brief(values)}.")
    listed = list(islice(values, limit.most + 1))
    limit.check(len(listed), f"{name} is longer.")
    return listed


def as_rows(table: Any) -> Any:
    """Return a matrix of numpy or sympy as nested lists, and anything else as it is.

    Those matrices, which alone have .H, do not iterate over plain rows.
    """
    return table.tolist() if hasattr(type(table), "H") else table


def labelled_rows(table: Any, name: str) -> list[Any]:
    """Read a table's rows. Those of a DataFrame are Series, which keep its columns' labels."""
    if is_frame(table):
        return [row for _, row in table.astype(object).iterrows()]
    return read_list(as_rows(table), name)


def read_columns(values: Any, name: str) -> list[list[Any]]:
    """Read a DataFrame's columns, or a list of columns, which must be about the same rows.

    >>> read_columns([(1, 2), range(2)], "columns")
    [[1, 2], [0, 1]]
    """
    if is_frame(values):
        return [column.tolist() for _, column in values.items()]
    columns = {f"{name}[{i}]": column for i, column in enumerate(read_list(as_rows(values), name))}
    check_same_rows(columns)
    return [read_list(column, its_name) for its_name, column in columns.items()]


def check_same_rows(named: Mapping[str, object]) -> None:
    """Refuse pandas objects that are to be paired row by row, but label their rows differently."""
    indexes = [(name, getattr(x, "index")) for name, x in named.items() if is_pandas(x)]  # noqa: B009
    if not indexes:
        return
    (first_name, first_index), *others = indexes
    for name, index in others:
        if not index.equals(first_index):
            raise InvalidInput(
                f"{first_name} and {name} have different indexes, so their rows may not belong "
                "together. Align them, or pass .to_numpy() to pair them by position."
            )
