"""The arguments of one call, as nested tuples."""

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
