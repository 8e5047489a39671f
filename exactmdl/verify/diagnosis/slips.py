"""The usual slips in an argument of each kind.

A *slip* is a small change that code makes to an argument by mistake, such as an off-by-one. Here
`x` is the argument's name, and `limits` are values at which code may clip it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from exactmdl.verify.inputs import kinds
from exactmdl.verify.inputs.arguments import mapped, transposed

# The values that code is likely to have written in, in place of an argument or of a length.
USUAL_INTEGERS = 0, 1, 2, 3
USUAL_FLOATS = 1.0, 0.5, 2.0, 10.0
USUAL_LENGTHS = 0, 1, 2
MOST_DECIMALS = 6  # Code may round an argument to at most so many, as "%f" does.
# The constants that people add to keep a number from 0, as they write them. The last is ε.
GUARDS = *(f"1e-{k}" for k in (*range(3, 21), 30, 100, 300)), repr(2.0**-52)


class Slip(NamedTuple):
    """`text` says what the argument becomes under the `change`. `cause` is the report's word."""

    text: str
    change: Callable[[Any], object]
    cause: str = "other input"


def slips_of(kind: kinds.Kind[Any], x: str, limits: Sequence[float]) -> Iterator[Slip]:
    """Yield the slips that suit an argument of this kind."""
    wholes = [limit for limit in limits if type(limit) is int]
    if isinstance(kind, kinds.AnyInteger):
        yield from _of_number(x, wholes, USUAL_INTEGERS)
    elif isinstance(kind, kinds.AnyFloat):
        reals = [limit for limit in limits if type(limit) is float]
        for slip in *_of_number(x, reals, USUAL_FLOATS), *_of_real(x):
            yield slip._replace(change=partial(_typed, kind.number, slip))
    elif isinstance(kind, kinds.Counts | kinds.AnySequence):
        yield from _of_list(x, wholes)
        if isinstance(kind, kinds.Counts) or kind.entry in (int, list[int]):
            yield from _of_entries(x, wholes)
        if isinstance(kind, kinds.Table | kinds.Rows):
            yield from _of_table(x, wholes)


def _typed(number: type, slip: Slip, value: object) -> object:
    return number(slip.change(value))


def _of_number(x: str, limits: Sequence[float], constants: Sequence[float]) -> Iterator[Slip]:
    yield Slip(f"{x} + 1", lambda v: v + 1)
    yield Slip(f"{x} - 1", lambda v: v - 1)
    yield Slip(f"max({x} - 1, 0)", lambda v: max(v - 1, 0))
    yield Slip(f"2 * {x}", lambda v: 2 * v)
    for limit in limits:
        yield Slip(f"min({x}, {limit})", partial(min, limit))
        yield Slip(f"max({x}, {limit})", partial(max, limit))
    for constant in constants:
        yield Slip(f"{constant}", partial(lambda c, v: c, constant))


def _of_real(x: str) -> Iterator[Slip]:
    yield Slip(f"{x} / 2", lambda v: v / 2)
    yield Slip(f"1 / {x}", lambda v: 1 / v)
    yield Slip(f"1 - {x}", lambda v: 1 - v)
    for digits in range(MOST_DECIMALS + 1):
        yield Slip(f"round({x}, {digits})", partial(lambda d, v: round(float(v), d), digits))
    yield Slip(f"int({x})", int)
    for guard in GUARDS:
        yield Slip(f"{x} + {guard}", partial(lambda c, v: v + c, float(guard)), "added constant")


def _of_list(x: str, limits: Sequence[int]) -> Iterator[Slip]:
    def same_type(like: str | tuple[object, ...], entries: Iterable[object]) -> object:
        """Put the entries in a text if `like` is one, and else in a tuple."""
        return "".join(map(str, entries)) if isinstance(like, str) else tuple(entries)

    yield Slip(f"{x}[:-1]", lambda v: v[:-1])
    yield Slip(f"{x}[1:]", lambda v: v[1:])
    yield Slip(f"{x}[::-1]", lambda v: v[::-1])
    yield Slip(f"sorted({x})", lambda v: same_type(v, sorted(v)))
    yield Slip(f"{x} without its repeats", lambda v: same_type(v, dict.fromkeys(v)))
    for limit in dict.fromkeys([*limits, *USUAL_LENGTHS]):
        yield Slip(f"{x}[:{limit}]", partial(lambda k, v: v[:k], limit))
        yield Slip(f"{x}[-{limit}:]", partial(lambda k, v: v[-k:], limit))


def _of_entries(x: str, limits: Sequence[int]) -> Iterator[Slip]:
    def shifted_above(limit: int, step: int, count: int) -> int:
        return count + step if count > limit else count

    yield Slip(f"{x} with 1 added to each entry", partial(mapped, lambda c: c + 1))
    yield Slip(f"{x} with 1 taken from each entry", partial(mapped, lambda c: max(c - 1, 0)))
    yield Slip(f"{x} with each entry doubled", partial(mapped, lambda c: 2 * c))
    yield Slip(f"{x} with 1 for each 0", partial(mapped, lambda c: c or 1))
    for limit in limits:
        yield Slip(f"{x} with each entry capped at {limit}", partial(mapped, partial(min, limit)))
        for step in -1, 1:
            change = partial(mapped, partial(shifted_above, limit, step))
            yield Slip(f"{x} with {step} added to each entry above {limit}", change)
    yield Slip(f"{x} without its zeros", lambda v: tuple(filter(None, v)))


def _of_table(x: str, limits: Sequence[int]) -> Iterator[Slip]:
    def by_columns(change: Callable[[Any], Any], rows: Sequence[Sequence[float]]) -> object:
        return transposed(change(transposed(rows)))

    def by_rows(
        change: Callable[[Sequence[float]], object], rows: Sequence[Sequence[float]]
    ) -> object:
        return tuple(map(change, rows))

    yield Slip(f"{x} transposed", transposed)
    yield Slip(f"{x} without its empty rows", lambda v: tuple(filter(any, v)))
    yield Slip(f"{x} without its empty columns", partial(by_columns, partial(filter, any)))
    for text, change, _ in _of_list("row", limits):
        if text.startswith("row["):
            yield Slip(f"[{text} for row in {x}]", partial(by_rows, change))
