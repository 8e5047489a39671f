"""The measures of an input, such as n, m and its largest count, and how to move along them.

They follow from the types of a quantity's arguments. Probes set them, the search varies them, and
a trigger is a condition on them. Each is named by a Python expression in n, m and the arguments.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import cycle, islice
from typing import TYPE_CHECKING, Any, NamedTuple, get_origin

from exactmdl.verify.inputs.arguments import Arguments, leaves

if TYPE_CHECKING:
    from exactmdl.verify.quantities.quantity import Quantity


class Axis(NamedTuple):
    """`of(arguments)` is its value. `to(arguments, value)` is a like input with that value.

    One that is not `probed` is set only by the search.
    """

    name: str
    of: Callable[[Arguments], Any]
    to: Callable[[Arguments, Any], Arguments] | None = None
    probed: bool = True


def put(values: tuple[Any, ...], i: int, value: Any) -> tuple[Any, ...]:
    """The tuple with another value in place i."""
    return (*values[:i], value, *values[i + 1 :])


def refilled(like: Any, cells: Sequence[Any]) -> Any:
    """A list or table of the same shape, with these entries."""
    if not (like and isinstance(like[0], tuple)):
        return tuple(cells)
    width = len(cells) // len(like)
    return tuple(refilled(row, cells[i * width : (i + 1) * width]) for i, row in enumerate(like))


def resized(values: Any, length: int) -> Any:
    """The list or text, cut short or repeated."""
    items = islice(cycle(values), length)
    return "".join(items) if isinstance(values, str) else tuple(items)


def prints_exactly(x: float) -> bool:
    """Whether the float is the decimal that it prints as, as the library's parameters must be."""
    return Fraction(x) == Fraction(repr(x))


def plain(x: float) -> float:
    """A float near x that prints exactly, or x itself where none does."""
    mantissa, exponent = math.frexp(x)
    near = [float(f"{x:.{digits}g}") for digits in (6, 3, 1)]
    near += [math.ldexp(round(mantissa * 2**b), exponent - b) for b in range(24, 0, -2)]
    near.append(math.ldexp(1, exponent - 1))
    return min(filter(prints_exactly, near), key=lambda y: abs(y - x), default=x)


def _with_length(i: int, arguments: Arguments, length: int) -> Arguments:
    """Lists that are as long as argument i are taken to be about the same things."""
    old = len(arguments[i])
    return tuple(
        resized(x, length) if isinstance(x, tuple | str) and len(x) == old else x for x in arguments
    )


def _with_size(quantity: "Quantity", arguments: Arguments, n: int) -> Arguments:
    first, old = arguments[0], quantity.size(*arguments)
    if quantity.is_summed:
        cells = [cell * n // max(old, 1) for cell in leaves(first)]
        cells[cells.index(max(cells))] += n - sum(cells)
        return put(arguments, 0, refilled(first, cells))
    for i, value in enumerate(arguments):
        if isinstance(value, tuple | str) and len(value) == old:
            return _with_length(i, arguments, n)
        if type(value) is int and value == old:
            moved = put(arguments, i, n)
            capped = tuple(min(x, n) if type(x) is int else x for x in moved)
            return moved if quantity.domain(*moved) else capped
    return arguments


def _with_cells(change: Callable[..., list[int]], arguments: Arguments, value: int) -> Arguments:
    return put(arguments, 0, refilled(arguments[0], change(leaves(arguments[0]), value)))


def _with_most(cells: list[int], value: int) -> list[int]:
    least_changed = min(max(cells), value)
    return [value if cell >= least_changed else cell for cell in cells]


def _with_least(cells: list[int], value: int) -> list[int]:
    most_changed = max(min(cells), value)
    return [value if cell <= most_changed else cell for cell in cells]


def _most_repeated(cells: Sequence[int]) -> int:
    if len(set(cells)) == len(cells):
        return -1
    return max(cell for cell, times in Counter(cells).items() if times > 1)


def _count_axes(name: str) -> Iterator[Axis]:
    yield Axis("m", lambda a: len(a[0]), lambda a, m: put(a, 0, resized(a[0], m)))
    yield Axis(f"max({name})", lambda a: max(a[0]), partial(_with_cells, _with_most), False)
    yield Axis(f"min({name})", lambda a: min(a[0]), partial(_with_cells, _with_least), False)
    yield Axis(f"{name}[0]", lambda a: a[0][0], lambda a, c: put(a, 0, (c, *a[0][1:])), False)
    yield Axis(f"{name}[-1]", lambda a: a[0][-1], lambda a, c: put(a, 0, (*a[0][:-1], c)), False)
    yield Axis(f"len(set({name}))", lambda a: len(set(a[0])))
    yield Axis(f"{name}.count(0)", lambda a: a[0].count(0))
    yield Axis(f"m - {name}.count(0)", lambda a: len(a[0]) - a[0].count(0))
    yield Axis(f"{name}[0] - {name}[-1]", lambda a: a[0][0] - a[0][-1])
    yield Axis(f"max({name}) - min({name})", lambda a: max(a[0]) - min(a[0]))
    yield Axis(f"n - max({name})", lambda a: sum(a[0]) - max(a[0]))
    yield Axis(f"max({name}) / max(n, 1)", lambda a: max(a[0]) / max(sum(a[0]), 1))
    least = f"min(filter(None, {name}), default=0)"
    yield Axis(least, lambda a: min(filter(None, a[0]), default=0))
    yield Axis(f"{least} / max(n, 1)", lambda a: min(filter(None, a[0])) / sum(a[0]))
    yield Axis(f"{name} == sorted({name})", lambda a: list(a[0]) == sorted(a[0]))
    repeated = f"max([c for c in {name} if {name}.count(c) > 1], default=-1)"
    yield Axis(repeated, lambda a: _most_repeated(a[0]))


def _with_width(i: int, arguments: Arguments, width: int) -> Arguments:
    return put(arguments, i, tuple(resized(row, width) for row in arguments[i]))


def _table_axes(name: str) -> Iterator[Axis]:
    def columns(arguments: Arguments) -> list[tuple[int, ...]]:
        return list(zip(*arguments[0], strict=True))

    yield Axis(f"len({name})", lambda a: len(a[0]), lambda a, r: put(a, 0, resized(a[0], r)))
    yield Axis("m", lambda a: len(a[0][0]), partial(_with_width, 0))
    most, least = partial(_with_cells, _with_most), partial(_with_cells, _with_least)
    yield Axis(f"max(map(max, {name}))", lambda a: max(map(max, a[0])), most, False)
    yield Axis(f"min(map(min, {name}))", lambda a: min(map(min, a[0])), least, False)
    yield Axis(f"min(map(sum, {name}))", lambda a: min(map(sum, a[0])))
    yield Axis(f"min(map(sum, zip(*{name})))", lambda a: min(map(sum, columns(a))))
    yield Axis(f"max(map(sum, {name}))", lambda a: max(map(sum, a[0])))
    yield Axis(f"max(map(sum, zip(*{name})))", lambda a: max(map(sum, columns(a))))
    yield Axis(f"len({name}) - m", lambda a: len(a[0]) - len(a[0][0]))
    yield Axis(f"len({name}) * m", lambda a: len(a[0]) * len(a[0][0]))
    yield Axis(f"len(set(map(tuple, {name}))) < len({name})", lambda a: len(set(a[0])) < len(a[0]))
    yield Axis(f"len(set(sum({name}, [])))", lambda a: len(set(leaves(a[0]))))
    yield Axis(f"{name} == list(map(list, zip(*{name})))", lambda a: list(a[0]) == columns(a))


def _with_top(i: int, arguments: Arguments, top: int) -> Arguments:
    """The largest entries move together, as data with an offset do."""
    cells = leaves(arguments[i])
    most = max(cells)
    cells = [max(x + top - most, 0) if 4 * x >= 3 * most else x for x in cells]
    return put(arguments, i, refilled(arguments[i], cells))


def _argument_axes(name: str, kind: Any, i: int, n: Axis) -> Iterator[Axis]:
    top = partial(_with_top, i) if kind in (list[int], list[list[int]]) else None
    if kind in (int, float, Fraction):
        yield Axis(name, lambda a: a[i], lambda a, x: put(a, i, kind(x)))
        if kind is int and i:
            yield Axis(f"n - {name}", lambda a: n.of(a) - a[i])
            yield Axis(f"n - 2 * {name}", lambda a: n.of(a) - 2 * a[i])
            yield Axis(f"min({name}, n - {name})", lambda a: min(a[i], n.of(a) - a[i]))
        elif kind is int:
            yield Axis(f"{name}.bit_length()", lambda a: a[i].bit_length())
        else:
            yield Axis(f"{name} % 1 == 0", lambda a: a[i] % 1 == 0)
    elif kind is str or get_origin(kind) is list:
        yield Axis(f"len({name})", lambda a: len(a[i]), partial(_with_length, i))
        if kind is not str and get_origin(kind.__args__[0]) is list:
            yield Axis(f"len({name}[0])", lambda a: len(a[i][0]), partial(_with_width, i))
            if get_origin(kind.__args__[0].__args__[0]) is list:
                yield Axis(f"len({name}[0][0])", lambda a: len(a[i][0][0]))
                return
            yield Axis(f"max(map(max, {name}))", lambda a: max(map(max, a[i])), top, False)
            yield Axis(f"min(map(min, {name}))", lambda a: min(map(min, a[i])))
            return
        yield Axis(f"len(set({name}))", lambda a: len(set(a[i])))
        if kind not in (str, list[str]):
            yield Axis(f"max({name}, default=0)", lambda a: max(a[i], default=0), top, False)
            yield Axis(f"min({name}, default=0)", lambda a: min(a[i], default=0))


def axes_of(quantity: "Quantity", arity: int) -> list[Axis]:
    """The axes of a quantity's first arguments, the plainest first. The very first is n."""
    n = Axis("n", lambda a: quantity.size(*a), partial(_with_size, quantity))
    named = {"m": quantity.symbols} if quantity.symbols else {}
    axes = [
        n,
        *(Axis(key, partial(_apply, f)) for key, f in {**named, **quantity.features}.items()),
    ]
    for i, (name, kind) in enumerate(list(quantity.arguments.items())[:arity]):
        if i == 0 and quantity.is_counted:
            axes += (_count_axes if kind == list[int] else _table_axes)(name)
        else:
            axes += _argument_axes(name, kind, i, n)
        if quantity.symbols and kind in (str, list[int]) and not quantity.is_counted:
            axes.append(Axis(f"m - len(set({name}))", partial(_unseen, quantity.symbols, i)))
    first = {axis.name: axis for axis in reversed(axes)}
    return [axis for axis in axes if first[axis.name] is axis]


def collections_of(quantity: "Quantity") -> dict[str, Callable[[Arguments], Iterable[int]]]:
    """The counts of an input, and those of its margins, among which a trigger may look for one."""
    name, kind = next(iter(quantity.arguments.items()))
    if not quantity.is_counted or kind == list[int]:
        return {name: lambda a: a[0]} if quantity.is_counted else {}
    return {
        f"sum({name}, [])": lambda a: leaves(a[0]),
        f"map(sum, {name})": lambda a: map(sum, a[0]),
        f"map(sum, zip(*{name}))": lambda a: map(sum, zip(*a[0], strict=True)),
    }


def _unseen(symbols: Callable[..., int], i: int, arguments: Arguments) -> int:
    return symbols(*arguments) - len(set(arguments[i]))


def _apply(function: Callable[..., Any], arguments: Arguments) -> Any:
    return function(*arguments)


def value_on(axis: Axis, arguments: Arguments) -> Any:
    """The axis's value, which is 0 where a list is too empty to have one."""
    try:
        return axis.of(arguments)
    except (IndexError, ValueError, ZeroDivisionError):
        return 0
