"""The sign of a gap at every pair of counts.

The pairs are cut into cones. On each, the gap has an expansion in x, the distance from the cone's
edge, and a ratio r. Boxes of x and r are split until the gap is positive on each. A single x leaves
a line, which is a problem in one symbol. A cone that takes too many boxes is cut in two, as in the
Stern–Brocot tree, so that every rational direction becomes an edge in the end.
"""

import math
from collections import deque

from flint import fmpq

from exactmdl.asymptotics.boxes import BallTerms, Box, PositivityTest, Range
from exactmdl.asymptotics.covers import Cover, Settled
from exactmdl.asymptotics.domains import HalfPlane, Line
from exactmdl.asymptotics.obstacles import Unreachable
from exactmdl.asymptotics.separation import Cone, IntegerPair, R, X, on_cone
from exactmdl.asymptotics.wording import along
from exactmdl.exact import InvalidInput, TooLarge
from exactmdl.exact.precision import FIRST_PRECISION, at_precision

_BOXES = 120  # for one cone, before it is cut in two
_CONES = 200
_LINES = 400  # A cone with no more lines than this in the domain needs no expansion.
_FAR = 10, 10**3, 10**6, 10**30  # Where a cone stays open, a point is tried at each such x.
_CUTS = 3  # ways to cut a sum in two by its powers of x


class _SumTest:
    """A sum is positive if it passes whole, or if its higher powers of x and the rest both do."""

    def __init__(self, balls: BallTerms) -> None:
        degrees = sorted({m.powers.get((X, 0), 0) for m in balls}, reverse=True)
        self._ways = [[PositivityTest(balls)]]
        for cut in degrees[1 : 1 + _CUTS]:
            higher = {m: c for m, c in balls.items() if m.powers.get((X, 0), 0) > cut}
            lower = {m: c for m, c in balls.items() if m not in higher}
            self._ways.append([PositivityTest(higher), PositivityTest(lower)])

    def passes(self, xs: Range, rs: Range) -> bool:
        box = Box(xs, {R: rs})
        return any(all(test.passes(box) for test in way) for way in self._ways)


class _ConeSearch:
    """Once it has a counterexample, it goes on only to see that the claim is defined."""

    def __init__(self, cover: Cover) -> None:
        self._cover, self._domain = cover, cover.domain

    def run(self) -> None:
        pending = deque([Cone((0, 1), (1, 0)), Cone((1, 0), (0, 1))])
        for _ in range(_CONES):
            if not pending:
                return
            if obstacle := self._cover_cone(cone := pending.popleft()):
                pending += cone.halves()
        if pending:
            raise Unreachable(obstacle or "the gap is too close to 0 in some direction")

    def _cover_line(self, cone: Cone, x: int) -> None:
        line, cover = Line(self._domain.symbols, cone.point(x, x), cone.edge), self._cover
        if obstacle := cover.add_line(line):
            cover.obstacle = cover.obstacle or f"along {along(line)}, {obstacle}"
            if cover.failures:
                raise Unreachable(obstacle)

    def _cover_cone(self, cone: Cone) -> str | None:
        """Settle a cone, or return the obstacle."""
        self._cover_line(cone, 0)
        ratios = Range(cone.least_ratio)
        if self._is_outside(cone, Range(1), ratios):
            return None
        try:
            settled = self._expanded(cone)
            lines = at_precision(2 * FIRST_PRECISION, self._open_lines, settled)
        except Unreachable as obstacle:
            if not self._is_outside(cone, Range(_LINES), ratios):
                for scale in _FAR:
                    self._cover.add_point(cone.point(scale, 2 * scale))
                return str(obstacle)
            lines = list(range(1, _LINES))
        for x in lines:
            self._cover_line(cone, x)
        return None

    def _expanded(self, cone: Cone) -> Settled:
        obstacles = []
        for form in self._cover.part.gap.forms():
            try:
                problem = form, self._domain.symbols, cone, self._cover.clock
                found = at_precision(FIRST_PRECISION, on_cone, *problem)
                return Settled(cone, *found, form.in_logs)
            except (Unreachable, InvalidInput, TooLarge) as error:
                obstacles.append(str(error))
        raise Unreachable(obstacles[0])

    def _open_lines(self, settled: Settled) -> list[int]:
        """The x that are left once the gap is shown to be positive on boxes."""
        cone, ratios = settled.cone, Range(settled.cone.least_ratio)
        test, lines = _SumTest(settled.expansion.balls(2 * FIRST_PRECISION)), set[int]()
        halves = Range(1, settled.start - 1), Range(settled.start)
        pending = deque((xs, ratios, 0) for xs in halves)
        is_used = False
        for _ in range(_BOXES):
            if not pending:
                self._cover.cones += [settled] if is_used else []
                return sorted(lines)
            self._cover.clock.check()
            xs, rs, depth = pending.popleft()
            is_expanded = xs.low >= settled.start
            if self._is_outside(cone, xs, rs):
                continue
            if is_expanded and (self._cover.failures or test.passes(xs, rs)):
                is_used = True
                continue
            if xs.low == xs.high:
                lines.add(xs.low)
                continue
            self._cover.add_point(_corner(cone, xs.low, rs.low))
            if is_expanded and depth % 2 and (rs.high is None or rs.high > rs.low + 1):
                pending += ((xs, half, depth + 1) for half in _halves(rs, overlap=0))
            else:
                pending += ((half, rs, depth + 1) for half in _halves(xs, overlap=1))
        raise Unreachable(f"the gap comes too close to 0 near the direction {cone.edge}")

    def _is_outside(self, cone: Cone, xs: Range, rs: Range) -> bool:
        return any(_misses(condition, cone, xs, rs) for condition in self._domain.conditions)


def _misses(condition: HalfPlane, cone: Cone, xs: Range, rs: Range) -> bool:
    """Whether no point of a box meets a condition, which reads (α r + β) x + constant ≥ 0."""
    alpha = fmpq(condition.rise(cone.edge), sum(cone.edge))
    beta = condition.rise(cone.inward) - alpha * sum(cone.inward)
    if (r := rs.high if alpha > 0 else rs.low) is None:
        return False
    slope = alpha * r + beta
    x = xs.high if slope > 0 else xs.low
    return x is not None and slope * x + condition.constant < 0


def _corner(cone: Cone, x: int, r: int) -> IntegerPair:
    """The first point at this x whose ratio is at least r."""
    return cone.point(x, -((x * sum(cone.inward) - r * x) // sum(cone.edge)))


def _halves(within: Range, overlap: int) -> tuple[Range, Range]:
    low, high = within
    cut = low * low if high is None else max(math.isqrt(low * high), low + 1 - overlap)
    return Range(low, cut), Range(cut + overlap, high)


def cover_by_cones(cover: Cover) -> None:
    """Decide an inequality in two symbols. It raises Undecided if it cannot finish."""
    _ConeSearch(cover).run()
