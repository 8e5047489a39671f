"""The measures of a whole input, such as n, m and its largest count.

Probes set them, the search varies them, and a trigger is a condition on them.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, Any, NamedTuple

from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.inputs.kinds import AnyInteger, Axis, Counts, Float, Integer, Sequence

if TYPE_CHECKING:
    from exactmdl.verify.quantities.quantity import Quantity

EntryEdit = Callable[[Arguments, int, Callable[[Any], Any]], Arguments]

# What code tests of two numbers, when it chooses its method.
_PAIRS: dict[str, Callable[[Any, Any], Any]] = {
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
    """They are n and m, unless arguments have those names, or the size is that of several."""
    (first, kind), taken = next(iter(quantity.kinds.items())), quantity.arguments
    spelled = kind.abbreviations(first) if isinstance(kind, Counts) else {}
    size = quantity.size_text
    is_plain = size in (None, spelled.get("n"), f"len({first})") or quantity.has_plain_size
    # Beside a second list of the user's, a letter would not say which one is meant.
    lists = [kind for kind in quantity.kinds.values() if isinstance(kind, Counts | Sequence)]
    return AxisNames(
        "n" if is_plain and "n" not in taken and len(lists) < 2 else size or "size",
        spelled.get("m", "symbols") if "m" in taken or len(lists) > 1 else "m",
    )


def numbers_in(quantity: "Quantity") -> list[tuple[int, str]]:
    """The place and the name of each argument that was declared an Integer or a Float."""
    named = enumerate(quantity.kinds.items())
    return [(i, name) for i, (name, kind) in named if isinstance(kind, Integer | Float)]


def axes_of(quantity: "Quantity", arity: int, size: Axis, edit: EntryEdit) -> list[Axis]:
    """The axes of a quantity's first arguments, the plainest first. `edit` changes an argument."""
    names = names_in(quantity)
    named = {names.m: quantity.symbols} if quantity.symbols else {}
    axes = [
        size,
        *(Axis(k, partial(_apply, f)) for k, f in (named | {**quantity.features}).items()),
    ]
    for i, (name, kind) in enumerate(list(quantity.kinds.items())[:arity]):
        spelled = kind.abbreviations(name) if isinstance(kind, Counts) else {}
        for axis in kind.axes(name):
            text = axis.name
            if spelled and spelled["n"] == quantity.size_text:
                text = text.replace(spelled["n"], names.n)
            if spelled and i == 0:
                text = text.replace(spelled["m"], names.m)
            to = axis.to and partial(_to, axis.to, edit, i)
            axes.append(axis._replace(name=text, of=partial(_of, axis.of, i), to=to))
        if type(kind) is AnyInteger:
            axes += _beside_size(name, i, size)
        elif quantity.symbols and any(axis.name == f"len(set({name}))" for axis in axes):
            unseen = partial(_unseen, quantity.symbols, i)
            axes.append(Axis(f"{names.m} - len(set({name}))", unseen))
    for (i, a), (j, b) in combinations(numbers_in(quantity), 2):
        if type(quantity.kinds[a]) is type(quantity.kinds[b]):
            axes += (
                Axis(text.format(a, b), partial(_of_two, f, i, j)) for text, f in _PAIRS.items()
            )
    first = {axis.name: axis for axis in reversed(axes)}
    return [axis for axis in axes if first[axis.name] is axis]


def _of_two(measure: Callable[[Any, Any], Any], i: int, j: int, arguments: Arguments) -> Any:
    return measure(arguments[i], arguments[j])


def _beside_size(name: str, i: int, size: Axis) -> Iterator[Axis]:
    n = size.name
    if i == 0:
        yield Axis(f"{name}.bit_length()", lambda a: a[i].bit_length())
        return
    yield Axis(f"{n} - {name}", lambda a: size.of(a) - a[i])
    yield Axis(f"{n} - 2 * {name}", lambda a: size.of(a) - 2 * a[i])
    yield Axis(f"min({name}, {n} - {name})", lambda a: min(a[i], size.of(a) - a[i]))


def _of(measure: Callable[[Any], Any], i: int, arguments: Arguments) -> Any:
    return measure(arguments[i])


def _to(
    move: Callable[[Any, Any], Any], edit: EntryEdit, i: int, arguments: Arguments, x: Any
) -> Any:
    return edit(arguments, i, lambda value: move(value, x))


def _unseen(symbols: Callable[..., int], i: int, arguments: Arguments) -> int:
    return symbols(*arguments) - len(set(arguments[i]))


def _apply(function: Callable[..., Any], arguments: Arguments) -> Any:
    return function(*arguments)


def value_on(axis: Axis, arguments: Arguments) -> Any:
    """The axis's value, which is 0 where a list is too empty to have one."""
    try:
        return axis.of(arguments)
    except (IndexError, ValueError, ZeroDivisionError):
        return set() if axis.role == "members" else 0
