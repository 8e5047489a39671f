"""The axes of a whole input: features such as its size n, its symbols m and its largest count.

Derived inputs set them, and the search for faults varies them. A *trigger*, which says on which
inputs a function fails, is a condition on them.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, Any, NamedTuple

from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.inputs.kinds import AnyInteger, Axis, Counts, Float, Integer, Sequence
from exactmdl.verify.inputs.kinds.kind import KindValue

if TYPE_CHECKING:
    from exactmdl.verify.quantities.quantity import Quantity

# `edit(arguments, i, change)` returns the input with `change` applied to argument i.
EntryEdit = Callable[[Arguments, int, Callable[[Any], object]], Arguments]

# What code tests of two numbers, when it chooses its method.
_PAIRS: dict[str, Callable[[float, float], float]] = {
    "{} == {}": lambda a, b: a == b,
    "{} > {}": lambda a, b: a > b,
    "{} < {}": lambda a, b: a < b,
    "max({}, {})": max,
    "min({}, {})": min,
    "{} + {}": lambda a, b: a + b,
    "{} - {}": lambda a, b: a - b,
    "{} - 2 * {}": lambda a, b: a - 2 * b,
    "{} * {}": lambda a, b: a * b,
}


class AxisNames(NamedTuple):
    """What a report calls the size and the number of symbols."""

    n: str
    m: str


def names_in(quantity: "Quantity") -> AxisNames:
    """Return "n" and "m", or longer names where those letters would mislead.

    They would if an argument has that name, or if the size is that of several arguments.
    """
    first, kind = next(iter(quantity.kinds.items()))
    spelled = kind.abbreviations(first) if isinstance(kind, Counts) else {}
    size = quantity.size_text
    is_size_of_first = size in (None, spelled.get("n"), f"len({first})") or quantity.has_plain_size
    # Beside a second list of the user's, a letter would not say which one is meant.
    lists = [kind for kind in quantity.kinds.values() if isinstance(kind, Counts | Sequence)]
    has_several_lists = len(lists) > 1

    n, m = "n", "m"
    if "n" in quantity.arguments or has_several_lists or not is_size_of_first:
        n = size or "size"
    if "m" in quantity.arguments or has_several_lists:
        m = spelled.get("m", "symbols")
    return AxisNames(n, m)


def numbers_in(quantity: "Quantity") -> list[tuple[int, str]]:
    """Return the place and the name of each argument that was declared an Integer or a Float."""
    named = enumerate(quantity.kinds.items())
    return [(i, name) for i, (name, kind) in named if isinstance(kind, Integer | Float)]


def axes_of(
    quantity: "Quantity", arity: int, size: Axis[Arguments], edit: EntryEdit
) -> list[Axis[Arguments]]:
    """Return the axes of a quantity's first `arity` arguments, the simplest first."""
    names = names_in(quantity)
    features: dict[str, Callable[..., object]] = {}
    if quantity.symbols:
        features[names.m] = quantity.symbols
    features.update(quantity.features)
    axes = [size, *(Axis(name, partial(_apply, feature)) for name, feature in features.items())]

    for i, (name, kind) in enumerate(list(quantity.kinds.items())[:arity]):
        spelled = kind.abbreviations(name) if isinstance(kind, Counts) else {}
        for axis in kind.axes(name):
            text = axis.name
            if spelled and spelled["n"] == quantity.size_text:
                text = text.replace(spelled["n"], names.n)
            if spelled and i == 0:
                text = text.replace(spelled["m"], names.m)
            axes.append(_of_whole_input(axis, text, i, edit))
        if type(kind) is AnyInteger:
            axes += _integer_axes(name, i, size)
        elif quantity.symbols and any(axis.name == f"len(set({name}))" for axis in axes):
            unseen = partial(_unseen_symbols, quantity.symbols, i)
            axes.append(Axis(f"{names.m} - len(set({name}))", unseen))
    axes += _pair_axes(quantity)

    first_of_each_name: dict[str, Axis[Arguments]] = {}
    for axis in axes:
        first_of_each_name.setdefault(axis.name, axis)
    return list(first_of_each_name.values())


def _of_whole_input(axis: Axis[KindValue], name: str, i: int, edit: EntryEdit) -> Axis[Arguments]:
    """Turn an axis of argument i into one of the whole input, under this name."""
    read, move = axis.of, axis.to

    def of(arguments: Arguments) -> object:
        return read(arguments[i])

    if move is None:
        return Axis(name, of, None, axis.role, axis.marks)

    def to(arguments: Arguments, x: object) -> Arguments:
        return edit(arguments, i, lambda value: move(value, x))

    return Axis(name, of, to, axis.role, axis.marks)


def _integer_axes(name: str, i: int, size: Axis[Arguments]) -> Iterator[Axis[Arguments]]:
    """Yield the bit length of a first argument, or how a later one compares with the size."""
    n = size.name
    if i == 0:
        yield Axis(f"{name}.bit_length()", lambda a: a[i].bit_length())
        return
    yield Axis(f"{n} - {name}", lambda a: size.of(a) - a[i])
    yield Axis(f"{n} - 2 * {name}", lambda a: size.of(a) - 2 * a[i])
    yield Axis(f"min({name}, {n} - {name})", lambda a: min(a[i], size.of(a) - a[i]))


def _pair_axes(quantity: "Quantity") -> Iterator[Axis[Arguments]]:
    """Yield the features of every two arguments that were both declared Integer, or both Float."""
    for (i, a), (j, b) in combinations(numbers_in(quantity), 2):
        if type(quantity.kinds[a]) is type(quantity.kinds[b]):
            for text, feature in _PAIRS.items():
                yield Axis(text.format(a, b), partial(_of_two, feature, i, j))


def _of_two(
    feature: Callable[[float, float], float], i: int, j: int, arguments: Arguments
) -> float:
    return feature(arguments[i], arguments[j])


def _unseen_symbols(symbols: Callable[..., int], i: int, arguments: Arguments) -> int:
    return symbols(*arguments) - len(set(arguments[i]))


def _apply(feature: Callable[..., object], arguments: Arguments) -> object:
    return feature(*arguments)


def value_on(axis: Axis[Arguments], arguments: Arguments) -> Any:
    """Return the input's value on the axis, or 0 or no members if a list is too empty for one."""
    try:
        return axis.of(arguments)
    except (IndexError, ValueError, ZeroDivisionError):
        return set() if axis.role == "members" else 0
