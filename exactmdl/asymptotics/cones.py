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
from exactmdl.asymptotics.covers import ConeExpansion, Cover
from exactmdl.asymptotics.domains import HalfPlane, Line
from exactmdl.asymptotics.obstacles import Unreachable
from exactmdl.asymptotics.separation import Cone, IntegerPair, R, X, on_cone
from exactmdl.asymptotics.wording import format_line
from exactmdl.exact import InvalidInput, TooLarge
from exactmdl.exact.precision import FIRST_PRECISION, at_precision

# Larger values of these two budgets let a tighter claim be proved, and a hopeless one take longer.
_BOXES = 120  # are tried on one cone, before it is cut in two.
_CONES = 200  # are tried in all.
# A cone that has no expansion is decided line by line, if the domain holds only x below this.
# Each line is a whole proof in one symbol, so many more would not end within the time limit.
_LINES = 400
# Where a cone stays open, a counterexample is sought at each of these x. They span many sizes, as a
# claim may fail only far out.
_FAR = 10, 10**3, 10**6, 10**30
_CUTS = 3  # A sum is cut below each of so many highest powers of x. Each cut slows every test.
_BOX_PRECISION = 2 * FIRST_PRECISION  # for the test of a box, in which large terms may cancel


class _SumTest:
    """Tells on which boxes a sum in x and r is surely positive.

    It is if it passes `PositivityTest` whole, or if its higher powers of x and the rest both do.
    """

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
    """Covers the plane with cones. After a counterexample, it only looks for undefined points."""

    def __init__(self, cover: Cover) -> None:
        self._cover, self._domain = cover, cover.domain

    def run(self) -> None:
        pending = deque([Cone((0, 1), (1, 0)), Cone((1, 0), (0, 1))])
        for _ in range(_CONES):
            if not pending:
                return
            cone = pending.popleft()
            obstacle = self._cover_cone(cone)
            if obstacle:
                pending += cone.halves()
        if pending:
            raise Unreachable(obstacle or "the gap is too close to 0 in some direction")

    def _cover_line(self, cone: Cone, x: int) -> None:
        """Decide the gap on the line at distance x from the cone's edge."""
        cover = self._cover
        line = Line(self._domain.symbols, cone.point(x, x), cone.edge)
        if obstacle := cover.add_line(line):
            cover.obstacle = cover.obstacle or f"along {format_line(line)}, {obstacle}"
            if cover.failures:
                raise Unreachable(obstacle)

    def _cover_cone(self, cone: Cone) -> str | None:
        """Decide the gap on a cone and return None, or else return what stood in the way."""
        self._cover_line(cone, 0)
        ratios = Range(cone.least_ratio)
        if self._is_outside(cone, Range(1), ratios):
            return None
        try:
            expanded = self._expand(cone)
            lines = at_precision(_BOX_PRECISION, self._open_lines, expanded)
        except Unreachable as obstacle:
            if not self._is_outside(cone, Range(_LINES), ratios):
                for scale in _FAR:
                    self._cover.add_point(cone.point(scale, 2 * scale))
                return str(obstacle)
            lines = list(range(1, _LINES))
        for x in lines:
            self._cover_line(cone, x)
        return None

    def _expand(self, cone: Cone) -> ConeExpansion:
        """Expand the first variant of the gap that has an expansion on the cone."""
        obstacles = []
        for gap in self._cover.part.gap.variants():
            try:
                expansion, start = at_precision(
                    FIRST_PRECISION, on_cone, gap, self._domain.symbols, cone, self._cover.clock
                )
                return ConeExpansion(cone, expansion, start, gap.in_logs)
            except (Unreachable, InvalidInput, TooLarge) as error:
                obstacles.append(str(error))
        raise Unreachable(obstacles[0])

    def _open_lines(self, expanded: ConeExpansion) -> list[int]:
        """Show the gap to be positive on boxes, and return the x that are left to be lines."""
        cone = expanded.cone
        test = _SumTest(expanded.expansion.balls(_BOX_PRECISION))
        ratios = Range(cone.least_ratio)
        before_start, from_start = Range(1, expanded.start - 1), Range(expanded.start)
        pending = deque([(before_start, ratios, 0), (from_start, ratios, 0)])
        lines: set[int] = set()
        is_expansion_used = False
        for _ in range(_BOXES):
            if not pending:
                if is_expansion_used:
                    self._cover.cones.append(expanded)
                return sorted(lines)
            self._cover.clock.check()
            xs, rs, depth = pending.popleft()
            if self._is_outside(cone, xs, rs):
                continue
            expansion_holds = xs.low >= expanded.start
            # After a counterexample it is enough that the gap is defined, as an expansion shows.
            if expansion_holds and (self._cover.failures or test.passes(xs, rs)):
                is_expansion_used = True
                continue
            if xs.low == xs.high:
                lines.add(xs.low)
                continue
            self._cover.add_point(_corner(cone, xs.low, rs.low))
            # x and r are split in turn. r is a fraction, so its halves share the cut.
            can_split_r = rs.high is None or rs.high > rs.low + 1
            if expansion_holds and depth % 2 == 1 and can_split_r:
                pending += ((xs, half, depth + 1) for half in _halves(rs, step=0))
            else:
                pending += ((half, rs, depth + 1) for half in _halves(xs, step=1))
        raise Unreachable(f"the gap comes too close to 0 near the direction {cone.edge}")

    def _is_outside(self, cone: Cone, xs: Range, rs: Range) -> bool:
        return any(_misses(condition, cone, xs, rs) for condition in self._domain.conditions)


def _misses(condition: HalfPlane, cone: Cone, xs: Range, rs: Range) -> bool:
    """Whether no point of a box meets a condition, which reads (α r + β) x + constant ≥ 0."""
    alpha = fmpq(condition.dot(cone.edge), sum(cone.edge))
    beta = condition.dot(cone.inward) - alpha * sum(cone.inward)
    r = rs.high if alpha > 0 else rs.low  # The left side is largest at this r, and at the x below.
    if r is None:
        return False
    slope = alpha * r + beta
    x = xs.high if slope > 0 else xs.low
    return x is not None and slope * x + condition.constant < 0


def _corner(cone: Cone, x: int, r: int) -> IntegerPair:
    """Return the first point at this x whose ratio is at least r."""
    y = fmpq(r * x - x * sum(cone.inward), sum(cone.edge)).ceil()
    return cone.point(x, int(y))


def _halves(within: Range, step: int) -> tuple[Range, Range]:
    """Split a range at its geometric mean, or at low² if it is endless.

    The upper half starts `step` past the end of the lower one.
    """
    low, high = within
    cut = low * low if high is None else max(math.isqrt(low * high), low + 1 - step)
    return Range(low, cut), Range(cut + step, high)


def cover_by_cones(cover: Cover) -> None:
    """Decide an inequality in two symbols. It raises Undecided if it cannot finish."""
    _ConeSearch(cover).run()
