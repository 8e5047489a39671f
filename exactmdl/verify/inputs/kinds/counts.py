"""Arguments that are counts, whose sum is the size: a list, a table, or a list of tables."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, TypeAlias

from exactmdl.inputs import CountTable
from exactmdl.verify.inputs.arguments import leaves, mapped, refilled, resized, transposed
from exactmdl.verify.inputs.kinds.kind import FAR_COUNT, Axis, Declared, Shape
from exactmdl.verify.inputs.kinds.numbers import nudged
from exactmdl.verify.inputs.kinds.sequences import length_axes
from exactmdl.verify.inputs.regions import Source

# The counts that a far input keeps at each end, where an index that is cut short or wraps shows.
KEPT_AT_ENDS = 4
FEW = 3  # The most that a dwarfed count is. The smaller it is, the more digits cancel.
MOST_ROWS = 4  # of a table that is drawn. Few rows keep it cheap, and the far inputs try many.
LARGEST_TOTAL = 10**18  # The last power of 10 that a signed 64-bit integer holds.

# A list of counts, a table of them, or a list of tables.
NestedCounts: TypeAlias = tuple["int | NestedCounts", ...]


# Its subclasses nest the counts more deeply, so its values have no one type.
class Counts(Declared[Any]):
    """A list of two or more counts, which say how often each symbol occurs. Their sum is the size.

    >>> Counts().holds((3, 0, 7))
    True
    """

    annotation: type = list[int]
    far = FAR_COUNT
    span = LARGEST_TOTAL

    def holds(self, value: Any) -> bool:
        return len(value) >= 2 and min(value) >= 0

    def draw(self, source: Source, shape: Shape) -> NestedCounts:
        total = min(shape.size, self.span)
        if not shape.lopsided:
            return tuple(source.split(total, shape.width))
        most = source.choice([FEW, FEW, total // shape.width])
        others = [source.magnitude(0, most) for _ in range(shape.width - 1)]
        largest = max(total - sum(others), 0)
        return tuple(source.shuffled([largest, *others]))

    def ends(self) -> list[NestedCounts]:
        return [(0, 0), (0, 1), (1, 0), (0, 0, 0), (1, 1), (self.span, 0)]

    def size_text(self, name: str) -> str:
        return self.abbreviations(name)["n"]

    def size(self, value: NestedCounts) -> int:
        return int(sum(map(abs, leaves(value))))

    def sized(self, value: NestedCounts, n: int) -> NestedCounts:
        old = max(self.size(value), 1)
        cells = [cell * n // old for cell in leaves(value)]
        cells[cells.index(max(cells))] += n - sum(cells)  # The largest gets what rounding lost.
        return refilled(value, cells)

    def scaled(self, value: NestedCounts, factor: int) -> NestedCounts:
        return mapped(lambda count: count * factor if count else factor, value)

    def abbreviations(self, name: str) -> dict[str, str]:
        # The expressions that a report calls n and m.
        return {"n": f"sum({name})", "m": f"len({name})"}

    def axes(self, name: str) -> Iterator[Axis[Any]]:
        n, m = self.abbreviations(name).values()
        least = f"min(filter(None, {name}), default=0)"
        yield Axis(n, self.size, self.sized, "extent")
        yield Axis(m, len, resized, "extent")
        yield Axis(f"max({name})", max, _with_most)
        yield Axis(f"min({name})", min, _with_least)
        yield Axis(f"{name}[0]", lambda c: c[0], lambda c, first: (first, *c[1:]))
        yield Axis(f"{name}[-1]", lambda c: c[-1], lambda c, last: (*c[:-1], last))
        yield Axis(f"len(set({name}))", lambda c: len(set(c)))
        yield Axis(f"{name}.count(0)", lambda c: c.count(0))
        yield Axis(f"{m} - {name}.count(0)", lambda c: len(c) - c.count(0))
        yield Axis(f"{name}[0] - {name}[-1]", lambda c: c[0] - c[-1])
        yield Axis(f"max({name}) - min({name})", lambda c: max(c) - min(c))
        yield Axis(f"{n} - max({name})", lambda c: sum(c) - max(c))
        yield Axis(f"max({name}) / max({n}, 1)", lambda c: max(c) / max(sum(c), 1))
        yield Axis(least, lambda c: min(filter(None, c)))
        yield Axis(f"{least} / max({n}, 1)", lambda c: min(filter(None, c)) / sum(c))
        yield Axis(f"{name} == sorted({name})", lambda c: list(c) == sorted(c))
        yield Axis(
            f"max([c for c in {name} if {name}.count(c) > 1], default=-1)", _largest_repeated
        )
        yield Axis(name, set, role="members")

    def shapes(self, value: NestedCounts, n: int) -> Iterator[NestedCounts]:
        length = len(leaves(value))
        if not length:
            return
        c = max(n // length, 1)  # The mean count.
        others = length - 1
        patterns = [
            [c] * length,
            [c + 1, *[c] * others],
            [c, c, *[1] * others][:length],
            [c + i for i in range(length)],
            [c >> i for i in range(length)],
            [c, *[0] * others],
            [*[0] * others, c],
            [*[1] * others, c],
            leaves(value)[::-1],
        ]
        yield from (refilled(value, cells) for cells in patterns)

    def varied(self, value: NestedCounts, source: Source, most: int) -> NestedCounts:
        cells = leaves(value)
        if not cells:
            return value
        i, j = source.integers(0, len(cells) - 1, 2)
        step = nudged(cells[i], 0, most, source) - cells[i]
        how = source.choice(["one count", "one count", "all alike", "at a fixed total"])
        if how == "all alike":
            cells = [cell + step for cell in cells]
        else:
            cells[i] += step
        if how == "at a fixed total":
            cells[j] -= step
        return refilled(value, [max(cell, 0) for cell in cells])

    def for_far(self, value: NestedCounts) -> NestedCounts:
        # Zeros between the two ends are less work for the reference.
        cells = leaves(value)
        middle = slice(KEPT_AT_ENDS, -KEPT_AT_ENDS)
        cells[middle] = [0] * len(cells[middle])
        return refilled(value, cells)


class Table(Counts):
    """Two or more rows of counts, all of one length. The sum of all is the size.

    >>> Table().holds(((1, 2), (3, 4)))
    True
    """

    annotation = list[list[int]]

    def holds(self, value: CountTable) -> bool:
        is_rectangular = len(set(map(len, value))) == 1
        return len(value) >= 2 and is_rectangular and all(map(super().holds, value))

    def draw(self, source: Source, shape: Shape) -> NestedCounts:
        rows = source.integer(2, MOST_ROWS)
        cells = super().draw(source, shape._replace(width=rows * shape.width))
        zeros = ((0,) * shape.width,) * rows
        return refilled(zeros, cells)

    def ends(self) -> list[NestedCounts]:
        return [(row, other) for row in [(0, 0), (1, 0)] for other in [(0, 0), (0, 1), (1, 0)]]

    def abbreviations(self, name: str) -> dict[str, str]:
        return {"n": f"sum(map(sum, {name}))", "m": f"len({name}[0])"}

    def axes(self, name: str) -> Iterator[Axis[Any]]:
        rows, columns = f"map(sum, {name})", f"map(sum, zip(*{name}))"
        yield Axis(self.size_text(name), self.size, self.sized, "extent")
        yield from length_axes(name, depth=2)
        yield Axis(f"max(map(max, {name}))", lambda t: max(map(max, t)), _with_most)
        yield Axis(f"min(map(min, {name}))", lambda t: min(map(min, t)), _with_least)
        yield Axis(f"min({rows})", lambda t: min(map(sum, t)))
        yield Axis(f"min({columns})", lambda t: min(map(sum, transposed(t))))
        yield Axis(f"max({rows})", lambda t: max(map(sum, t)))
        yield Axis(f"max({columns})", lambda t: max(map(sum, transposed(t))))
        yield Axis(f"len({name}) - len({name}[0])", lambda t: len(t) - len(t[0]))
        yield Axis(f"len({name}) * len({name}[0])", lambda t: len(t) * len(t[0]))
        yield Axis(f"len(set(map(tuple, {name}))) < len({name})", lambda t: len(set(t)) < len(t))
        yield Axis(f"len(set(sum({name}, [])))", lambda t: len(set(leaves(t))))
        yield Axis(f"{name} == list(map(list, zip(*{name})))", lambda t: t == transposed(t))
        yield Axis(f"sum({name}, [])", lambda t: set(leaves(t)), role="members")
        yield Axis(rows, lambda t: set(map(sum, t)), role="members")
        yield Axis(columns, lambda t: set(map(sum, transposed(t))), role="members")

    def shapes(self, value: Any, n: int) -> Iterator[NestedCounts]:
        yield from super().shapes(value, n)
        if len(set(map(len, value))) != 1 or not value[0]:
            return
        places = [(i, j) for i in range(len(value)) for j in range(len(value[0]))]
        c = max(n // len(places), 1)
        yield refilled(value, [c if i == j else 0 for i, j in places])
        yield refilled(value, [c // (1 + abs(i - j)) + i * j for i, j in places])
        yield refilled(value, [c + j for _, j in places])
        yield refilled(value, [c if j == 0 else i for i, j in places])
        yield transposed(value)


class Strata(Counts):
    """A list of tables of one shape, one for each stratum. The sum of all counts is the size."""

    def abbreviations(self, name: str) -> dict[str, str]:
        return {}

    def axes(self, name: str) -> Iterator[Axis[NestedCounts]]:
        yield from length_axes(name, depth=3)
        yield Axis(f"max(sum(sum({name}, []), []))", lambda s: max(leaves(s)), _with_most)
        yield Axis(f"min(sum(sum({name}, []), []))", lambda s: min(leaves(s)), _with_least)


def _with_most(value: NestedCounts, most: int) -> NestedCounts:
    """Return the counts with this maximum: the largest are raised to it, or those above lowered."""
    least_changed = min(max(leaves(value)), most)
    return mapped(lambda count: most if count >= least_changed else count, value)


def _with_least(value: NestedCounts, least: int) -> NestedCounts:
    """Return the counts with this minimum: the least are lowered to it, or those below raised."""
    most_changed = max(min(leaves(value)), least)
    return mapped(lambda count: least if count <= most_changed else count, value)


def _largest_repeated(counts: tuple[int, ...]) -> int:
    """Return the largest count that occurs more than once, or −1 if none does."""
    return int(max((count for count, times in Counter(counts).items() if times > 1), default=-1))
