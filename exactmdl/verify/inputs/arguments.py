"""The arguments of one call, as nested tuples."""

from collections.abc import Callable, Sequence
from itertools import cycle, islice
from typing import Any, TypeAlias

from exactmdl.exact import brief
from exactmdl.inputs import is_pandas, read_list

# Tuples stand for lists, so that the arguments can be keys.
Arguments: TypeAlias = tuple[Any, ...]


def frozen(value: Any) -> Any:
    """The value with tuples in place of lists, arrays and pandas objects."""
    if type(value) is not list and type(value) is not tuple:
        if is_pandas(value):
            value = read_list(value, "an argument")
        elif hasattr(value, "tolist"):  # numpy's arrays and scalars.
            value = value.tolist()
        if not isinstance(value, list | tuple | range):
            return value
    for x in value:
        if type(x) is not int and type(x) is not float:
            return tuple([x if type(x) is int else frozen(x) for x in value])
    return tuple(value)


def thawed(value: Any) -> Any:
    """A fresh copy with lists in place of tuples, which a callee is free to change."""
    if not isinstance(value, tuple):
        return value
    return [thawed(x) if type(x) is tuple else x for x in value]


def shown(arguments: Arguments) -> str:
    """The arguments in short, for a message."""
    return ", ".join(map(brief, thawed(arguments)))


def leaves(value: Any) -> list[Any]:
    """The scalars in nested tuples."""
    if not isinstance(value, tuple):
        return [value]
    if tuple not in map(type, value):
        return list(value)
    return [x for part in value for x in leaves(part)]


def entry_count(arguments: Arguments) -> int:
    """How many numbers and letters an input holds. The rows of a table have one length."""
    entries = 0
    for value in arguments:
        count = 1
        while type(value) is tuple and value:
            count, value = count * len(value), value[0]
        entries += count * len(value) if isinstance(value, tuple | str) else count
    return entries


def put(values: tuple[Any, ...], i: int, value: Any) -> tuple[Any, ...]:
    """The tuple with another value in place i."""
    return (*values[:i], value, *values[i + 1 :])


def refilled(like: Any, cells: Sequence[Any]) -> Any:
    """A text, list or table of the same shape, with these entries."""
    if isinstance(like, str):
        return "".join(cells)
    if not (like and isinstance(like[0], tuple)):
        return tuple(cells)
    remaining = iter(cells)
    return tuple(refilled(row, list(islice(remaining, len(leaves(row))))) for row in like)


def mapped(change: Callable[[Any], Any], value: Any) -> Any:
    """The value with this change made to each scalar in it."""
    if type(value) is tuple:
        return tuple([mapped(change, part) for part in value])
    return change(value)


def resized(values: Any, length: int) -> Any:
    """The list or text, cut short or repeated."""
    items = islice(cycle(values), length)
    return "".join(items) if isinstance(values, str) else tuple(items)


def transposed(table: Any) -> Any:
    return tuple(zip(*table, strict=True))
