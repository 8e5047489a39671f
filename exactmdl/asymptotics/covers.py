"""What is known of one inequality on its domain: at points, along lines and on cones."""

from collections.abc import Iterator
from typing import NamedTuple

from exactmdl.asymptotics.claims import Inequality
from exactmdl.asymptotics.domains import Domain, Line, Point
from exactmdl.asymptotics.expansions import AsymptoticExpansion
from exactmdl.asymptotics.obstacles import Clock
from exactmdl.asymptotics.separation import Cone
from exactmdl.asymptotics.signs import SignChart, chart


class ConeExpansion(NamedTuple):
    """The expansion of a gap on a cone, which holds from x = `start` on.

    With `in_logs`, it is that of the difference of the two sides' logarithms.
    """

    cone: Cone
    expansion: AsymptoticExpansion
    start: int
    in_logs: bool


class Cover:
    """The points, lines and cones on which the sign of one inequality's gap has been decided.

    They cover the whole domain, unless `obstacle` says what stood in the way. With one symbol
    there is a single line. `failures` are the points at which the inequality was found false.
    """

    def __init__(self, part: Inequality, domain: Domain, clock: Clock) -> None:
        self.part, self.domain, self.clock = part, domain, clock
        self.points: dict[tuple[int, ...], int] = {}  # the sign at each
        self.lines: dict[Line, SignChart] = {}
        self.cones: list[ConeExpansion] = []  # On these the gap is positive, off the lines.
        self.failures: list[Point] = []
        self.obstacle: str | None = None

    def add_point(self, values: tuple[int, ...]) -> None:
        """Decide the sign at a point, if it is new and in the domain."""
        if not self.domain.holds(values) or values in self.points:
            return
        self.clock.check()
        point = self.domain.point(values)
        sign = self.part.gap.sign_at(point)
        self.points[values] = sign
        if self.part.fails_at(sign):
            self.failures.append(point)

    def add_line(self, line: Line) -> str | None:
        """Decide the signs on a line, within the domain. Return the obstacle, if one is met."""
        if line in self.lines:
            return None
        within = self.domain.range_on(line)
        if within is None:
            return None
        if self.failures and any(line.origin):  # The verdict is known, and signs cost time.
            return chart(self.part.gap.if_defined(), line, within, self.clock).obstacle
        self.lines[line] = found = chart(self.part.gap, line, within, self.clock)
        for run, sign in found.runs():
            if self.part.fails_at(sign):
                self.failures.append(line.point(run.low))
        return found.obstacle

    def zeros(self) -> Iterator[Point]:
        """The points at which the gap was evaluated as 0."""
        yield from (self.domain.point(values) for values, sign in self.points.items() if not sign)
        for line, found in self.lines.items():
            for segment in found.segments:
                if segment.sign == 0 and segment.method == "points":
                    yield line.point(segment.within.low)

    def identities(self) -> Iterator[tuple[Line, int]]:
        """The lines on which algebra shows the gap to be 0 in the end, and from which n."""
        for line, found in self.lines.items():
            if found.segments and found.segments[-1].method == "identity":
                last_run, _ = found.runs()[-1]
                yield line, last_run.low

    def adjoins_an_identity(self, point: Point) -> bool:
        """Whether only zeros lie between a point and one of the `identities`."""
        for line, start in self.identities():
            n = line.step_of(point)
            if n is None:
                continue
            if all(self.part.gap.sign_at(line.point(m)) == 0 for m in range(n, start)):
                return True
        return False
