"""Where a claim is made: the integers from 0, narrowed by linear conditions."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import sympy

from exactmdl.asymptotics.boxes import Range
from exactmdl.exact import InvalidInput

Point: TypeAlias = dict[sympy.Symbol, int]


class Line(NamedTuple):
    """The points origin + n · direction. With one symbol, n is that symbol."""

    symbols: tuple[sympy.Symbol, ...]
    origin: tuple[int, ...]
    direction: tuple[int, ...]

    def point(self, n: int) -> Point:
        return {s: o + n * d for s, o, d in zip(*self, strict=True)}

    def step_of(self, point: Point) -> int | None:
        """The n at which the line passes through a point, if it does."""
        n = max((point[s] - o) // d for s, o, d in zip(*self, strict=True) if d)
        return n if self.point(n) == point else None


class HalfPlane(NamedTuple):
    """The points at which Σ slope · value + constant ≥ 0. All three are integers."""

    slopes: tuple[int, ...]
    constant: int

    def dot(self, direction: Sequence[int]) -> int:
        """Return the dot product of the slopes with a point or a direction."""
        return sum(slope * step for slope, step in zip(self.slopes, direction, strict=True))


class Domain(NamedTuple):
    """The symbols in the order of their names, and all conditions on them."""

    symbols: tuple[sympy.Symbol, ...]
    conditions: tuple[HalfPlane, ...]

    def range_on(self, line: Line, first: int = 0) -> Range | None:
        """The n ≥ first at which a line lies in the domain, if there are any."""
        lows, highs = [first], []
        for condition in self.conditions:
            # Along the line, the condition reads rise · n + room ≥ 0.
            rise = condition.dot(line.direction)
            room = condition.dot(line.origin) + condition.constant
            if rise > 0:
                lows.append(-(room // rise))
            elif rise < 0:
                highs.append(room // -rise)
            elif room < 0:
                return None
        low, high = max(lows), min(highs, default=None)
        return Range(low, high) if high is None or low <= high else None

    def whole_range(self) -> Range:
        """Return the range of the only symbol, and refuse an empty one."""
        within = self.range_on(self.axis)
        if within is None:
            raise InvalidInput("No integer from 0 on meets the conditions.")
        return within

    def point(self, values: Sequence[int]) -> Point:
        return dict(zip(self.symbols, values, strict=True))

    def strictest(self) -> list[HalfPlane]:
        """The conditions, less those that a parallel one implies."""
        # Of those with the same slopes, the one with the least constant comes last, and stays.
        by_slopes = {c.slopes: c for c in sorted(self.conditions, reverse=True)}
        return list(by_slopes.values())

    def holds(self, values: Sequence[int]) -> bool:
        return all(c.dot(values) + c.constant >= 0 for c in self.conditions)

    @property
    def axis(self) -> Line:
        """With one symbol, the line that holds all points."""
        return Line(self.symbols, (0,), (1,))
