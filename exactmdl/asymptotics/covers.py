"""What is known of one inequality on its domain: at points, along lines and on cones."""

from collections.abc import Iterator
from typing import NamedTuple

from exactmdl.asymptotics.claims import Inequality
from exactmdl.asymptotics.domains import Domain, Line, Point
from exactmdl.asymptotics.expansions import AsymptoticExpansion
from exactmdl.asymptotics.obstacles import Clock
from exactmdl.asymptotics.separation import Cone
from exactmdl.asymptotics.signs import SignChart, chart


class Settled(NamedTuple):
    """A cone on which the gap is positive from x = `start` on, apart from some lines."""

    cone: Cone
    expansion: AsymptoticExpansion
    start: int
    in_logs: bool


class Cover:
    """With one symbol it is a single line. Unless there is an `obstacle`, it covers the domain."""

    def __init__(self, part: Inequality, domain: Domain, clock: Clock) -> None:
        self.part, self.domain, self.clock = part, domain, clock
        self.points: dict[tuple[int, ...], int] = {}  # the sign at each
        self.lines: dict[Line, SignChart] = {}
        self.cones: list[Settled] = []
        self.failures: list[Point] = []
        self.obstacle: str | None = None

    def add_point(self, values: tuple[int, ...]) -> None:
        if self.domain.holds(values) and values not in self.points:
            self.clock.check()
            self.points[values] = sign = self.part.gap.sign_at(self.domain.point(values))
            if self.part.fails_at(sign):
                self.failures.append(self.domain.point(values))

    def add_line(self, line: Line) -> str | None:
        """Chart the part of a line that is in the domain. Return the obstacle, if one is met."""
        if line in self.lines or not (within := self.domain.range_on(line)):
            return None
        if self.failures and any(line.origin):  # The verdict is known, and signs cost time.
            return chart(self.part.gap.if_defined(), line, within, self.clock).obstacle
        self.lines[line] = found = chart(self.part.gap, line, within, self.clock)
        self.failures += (line.point(n.low) for n, sign in found.runs() if self.part.fails_at(sign))
        return found.obstacle

    def zeros(self) -> Iterator[Point]:
        """The points at which the gap was evaluated as 0."""
        yield from (self.domain.point(values) for values, sign in self.points.items() if not sign)
        for line, found in self.lines.items():
            single = (s for s in found.segments if not s.sign and s.method == "points")
            yield from (line.point(segment.within.low) for segment in single)

    def identities(self) -> Iterator[tuple[Line, int]]:
        """The lines on which algebra shows the gap to be 0 in the end, and from which n."""
        for line, found in self.lines.items():
            if found.segments and found.segments[-1].method == "identity":
                yield line, found.runs()[-1][0].low

    def adjoins_an_identity(self, point: Point) -> bool:
        """Whether only zeros lie between a point and one of the `identities`."""
        steps = ((line, line.step_of(point), start) for line, start in self.identities())
        return any(
            not any(self.part.gap.sign_at(line.point(m)) for m in range(n, start))
            for line, n, start in steps
            if n is not None
        )
