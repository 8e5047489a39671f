"""The arguments of one call, as nested tuples."""

from collections.abc import Callable, Iterable, Sequence
from itertools import cycle, islice
from typing import Any, TypeAlias, TypeVar, overload

from exactmdl.exact import brief
from exactmdl.inputs import is_pandas, read_list

# Tuples stand for lists, so that the arguments can be keys.
Arguments: TypeAlias = tuple[Any, ...]

T = TypeVar("T")
TextOrTuple = TypeVar("TextOrTuple", str, tuple[Any, ...])


def frozen(value: Any) -> Any:
    """Return the value with tuples in place of lists, arrays and pandas objects."""
    if type(value) is not list and type(value) is not tuple:
        if is_pandas(value):
            value = read_list(value, "an argument")
        elif hasattr(value, "tolist"):  # numpy's arrays and scalars.
            value = value.tolist()
        if not isinstance(value, list | tuple | range):
            return value
    # A flat list of numbers, which is the usual case, needs no call for each entry.
    for x in value:
        if type(x) is not int and type(x) is not float:
            return tuple([x if type(x) is int else frozen(x) for x in value])
    return tuple(value)


def thawed(value: object) -> Any:
    """Return a fresh copy with lists in place of tuples, which a callee is free to change."""
    if not isinstance(value, tuple):
        return value
    return [thawed(x) if type(x) is tuple else x for x in value]


def shown(arguments: Arguments) -> str:
    """Return the arguments in short, for a message."""
    return ", ".join(map(brief, thawed(arguments)))


def leaves(value: object) -> list[Any]:
    """Return the scalars in nested tuples, in order. A text counts as one scalar."""
    if not isinstance(value, tuple):
        return [value]
    if tuple not in map(type, value):
        return list(value)
    return [x for part in value for x in leaves(part)]


def entry_count(arguments: Arguments) -> int:
    """Count the numbers and letters in an input. The rows of a table must have one length."""
    entries = 0
    for value in arguments:
        count = 1
        while type(value) is tuple and value:
            count *= len(value)
            value = value[0]
        entries += count * len(value) if isinstance(value, tuple | str) else count
    return entries


def put(values: tuple[T, ...], i: int, value: T) -> tuple[T, ...]:
    """Return the tuple with another value in place i."""
    return (*values[:i], value, *values[i + 1 :])


def refilled(like: TextOrTuple, cells: Sequence[Any]) -> TextOrTuple:
    """Return a text, list or table of the same shape as `like`, with these entries."""
    if isinstance(like, str):
        return "".join(cells)
    if not (like and isinstance(like[0], tuple)):
        return tuple(cells)
    remaining = iter(cells)
    return tuple(refilled(row, list(islice(remaining, len(leaves(row))))) for row in like)


@overload
def mapped(change: Callable[[Any], object], value: TextOrTuple) -> TextOrTuple: ...
@overload
def mapped(change: Callable[[Any], object], value: object) -> Any: ...
def mapped(change: Callable[[Any], object], value: object) -> object:
    """Return the value with this change made to each scalar in it."""
    if type(value) is tuple:
        return tuple([mapped(change, part) for part in value])
    return change(value)


def resized(values: TextOrTuple, length: int) -> TextOrTuple:
    """Return the list or text, cut short or repeated to this length."""
    items = islice(cycle(values), length)
    if isinstance(values, str):
        return "".join(items)
    return tuple(items)


def transposed(table: Iterable[Iterable[T]]) -> tuple[tuple[T, ...], ...]:
    return tuple(zip(*table, strict=True))
