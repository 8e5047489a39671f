"""Arguments that are counts, whose sum is the size: a list, a table, or a list of tables."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from exactmdl.verify.inputs.arguments import leaves, mapped, refilled, resized, transposed
from exactmdl.verify.inputs.kinds.kind import FAR_COUNT, Axis, Declared, Shape
from exactmdl.verify.inputs.kinds.numbers import nudged
from exactmdl.verify.inputs.kinds.sequences import length_axes
from exactmdl.verify.inputs.regions import Source

KEPT_AT_ENDS = 4  # The counts that a far input keeps at each end.
FEW = 3  # The most that a count is when it is dwarfed.
MOST_ROWS = 4  # of a table that is drawn


class Counts(Declared):
    """A list of two or more counts, which say how often each symbol occurs. Their sum is the size.

    >>> Counts().holds((3, 0, 7))
    True
    """

    annotation: Any = list[int]
    far, span = FAR_COUNT, 10**18

    def holds(self, value: Any) -> bool:
        return len(value) >= 2 and min(value) >= 0

    def draw(self, source: Source, shape: Shape) -> Any:
        total = min(shape.size, self.span)
        if not shape.lopsided:
            return tuple(source.split(total, shape.width))
        most = source.choice([FEW, FEW, total // shape.width])
        others = [source.magnitude(0, most) for _ in range(shape.width - 1)]
        return tuple(source.shuffled([max(total - sum(others), 0), *others]))

    def ends(self) -> list[Any]:
        return [(0, 0), (0, 1), (1, 0), (0, 0, 0), (1, 1), (self.span, 0)]

    def size_text(self, name: str) -> str:
        return self.abbreviations(name)["n"]

    def size(self, value: Any) -> int:
        return int(sum(map(abs, leaves(value))))

    def sized(self, value: Any, n: int) -> Any:
        old = max(self.size(value), 1)
        cells = [cell * n // old for cell in leaves(value)]
        cells[cells.index(max(cells))] += n - sum(cells)
        return refilled(value, cells)

    def scaled(self, value: Any, factor: int) -> Any:
        return mapped(lambda count: (count or 1) * factor, value)

    def abbreviations(self, name: str) -> dict[str, str]:
        # The expressions that a report calls n and m.
        return {"n": f"sum({name})", "m": f"len({name})"}

    def axes(self, name: str) -> Iterator[Axis]:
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
        yield Axis(f"max([c for c in {name} if {name}.count(c) > 1], default=-1)", _most_repeated)
        yield Axis(name, set, role="members")

    def shapes(self, value: Any, n: int) -> Iterator[Any]:
        length = len(leaves(value))
        if not length:
            return
        c, others = max(n // length, 1), length - 1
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

    def varied(self, value: Any, source: Source, most: int) -> Any:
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

    def for_far(self, value: Any) -> Any:
        # Zeros between the two ends are less work.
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

    def holds(self, value: Any) -> bool:
        is_even = len(value) >= 2 and len(set(map(len, value))) == 1
        return is_even and all(map(super().holds, value))

    def draw(self, source: Source, shape: Shape) -> Any:
        rows = source.integer(2, MOST_ROWS)
        cells = super().draw(source, shape._replace(width=rows * shape.width))
        return refilled(((0,) * shape.width,) * rows, cells)

    def ends(self) -> list[Any]:
        return [(row, other) for row in [(0, 0), (1, 0)] for other in [(0, 0), (0, 1), (1, 0)]]

    def abbreviations(self, name: str) -> dict[str, str]:
        return {"n": f"sum(map(sum, {name}))", "m": f"len({name}[0])"}

    def axes(self, name: str) -> Iterator[Axis]:
        rows, columns = f"map(sum, {name})", f"map(sum, zip(*{name}))"
        yield Axis(self.size_text(name), self.size, self.sized, "extent")
        yield from length_axes(name, 2)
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

    def shapes(self, value: Any, n: int) -> Iterator[Any]:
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
    """Tables of one shape."""

    def abbreviations(self, name: str) -> dict[str, str]:
        return {}

    def axes(self, name: str) -> Iterator[Axis]:
        yield from length_axes(name, 3)
        yield Axis(f"max(sum(sum({name}, []), []))", lambda s: max(leaves(s)), _with_most)
        yield Axis(f"min(sum(sum({name}, []), []))", lambda s: min(leaves(s)), _with_least)


def _with_most(value: Any, most: int) -> Any:
    least_changed = min(max(leaves(value)), most)
    return mapped(lambda count: most if count >= least_changed else count, value)


def _with_least(value: Any, least: int) -> Any:
    most_changed = max(min(leaves(value)), least)
    return mapped(lambda count: least if count <= most_changed else count, value)


def _most_repeated(counts: Any) -> int:
    return int(max((count for count, times in Counter(counts).items() if times > 1), default=-1))
