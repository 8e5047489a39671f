"""The sign of a gap at every n of a range, which may have no end.

The first few n are decided one by one. From there on the gap has an expansion, whose leading term
decides the sign in the end. A range on which the sign is open is split, lowest part first, down to
single integers. Where the gap is monotone on a range, Newton's method does that in a few steps.
The result is a sign chart: consecutive ranges, each with its sign.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import count, groupby
from operator import attrgetter
from typing import Literal, NamedTuple, TypeAlias

from flint import arb, fmpq
from sympy.polys.polyerrors import BasePolynomialError

from exactmdl.asymptotics import taylor
from exactmdl.asymptotics.boxes import Box, PositivityTest, Range, in_balls, negated
from exactmdl.asymptotics.domains import Line
from exactmdl.asymptotics.expansions import AsymptoticExpansion, term
from exactmdl.asymptotics.gaps import Gap
from exactmdl.asymptotics.identities import RationalFunctions
from exactmdl.asymptotics.monomials import ONE, derivative, level
from exactmdl.asymptotics.obstacles import Cancelled, Clock, Unreachable, as_clause
from exactmdl.asymptotics.special import SpecialExpander
from exactmdl.asymptotics.wording import format_point
from exactmdl.exact import InvalidInput, TooLarge, Undecided
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.exact.refinement import sign_of_ball

ProofMethod: TypeAlias = Literal["points", "intervals", "expansion", "identity"]

N = "n"
START = 16  # Smaller n are decided one by one. From here on ℓ₃ = ln ln ln n is positive.
# No expansion starts later than this. The bound ends the search for a start that does not exist.
LATEST_START = 2**4000
# The Taylor series get so many terms in turn. More are needed only where many terms cancel.
ORDERS = 8, 16, 32, 64
_LARGEST = 10**10_000  # An endless range is split only below this, as longer n are too slow.
# If more terms do not shrink the error, the start is raised to this power. Terms that are smaller
# by a power of n then add almost nothing to the error.
_START_EXPONENT = 8
_FEW = 4  # So many points take less time than a range.
_WIDE = 2  # A slope is of no use on a range whose ends differ by a larger factor.
# The terms of a gap may agree to as many bits as n has, so the precision grows with n. It stops at
# so many more bits, as ranges of very long n would otherwise be slow.
_CANCELLING_BITS = 200
# With no expansion an endless range cannot be proved, but it may hold a counterexample. So many
# ranges are searched for one. More would delay the answer `Undecided`.
_STEPS_WITHOUT_EXPANSION = 3000


class Segment(NamedTuple):
    """A range on which the gap has one sign, and how that was shown."""

    within: Range
    sign: int
    method: ProofMethod


class TailExpansion(NamedTuple):
    """An expansion of a gap, which holds from `start` on. It is empty if the gap is 0 there."""

    gap: Gap
    expansion: AsymptoticExpansion
    start: int


class SignChart(NamedTuple):
    """Segments that cover a range in order. If they end early, `obstacle` says why."""

    segments: list[Segment]
    tail: TailExpansion | None
    obstacle: str | None

    @property
    def end(self) -> int | None:
        """The last n that it covers, if there is one."""
        return self.segments[-1].within.high if self.segments else None

    def runs(self) -> list[tuple[Range, int]]:
        """The longest ranges of one sign, each with its sign."""
        groups = ((sign, list(run)) for sign, run in groupby(self.segments, attrgetter("sign")))
        return [(Range(run[0].within.low, run[-1].within.high), sign) for sign, run in groups]


def expanded(gap: Gap, line: Line, order: int, start: int, clock: Clock) -> TailExpansion:
    """Expand the gap along a line, with Taylor series of this order, from `start` or later."""
    expander = SpecialExpander(order, start, max(start, LATEST_START), clock)
    try:
        n = term(1, level(N))
        expansion = at_precision(FIRST_PRECISION, gap.along, line, expander, n)
    except (InvalidInput, TooLarge) as error:  # The points will show if it is undefined.
        raise Unreachable(as_clause(error)) from None
    return TailExpansion(gap, expansion, expander.start_of(N))


def is_identity(tail: TailExpansion, line: Line) -> bool:
    """Tell whether algebra proves the gap to be 0 from the start of its expansion on."""
    algebra = RationalFunctions(tail.start)
    with suppress(Undecided, TooLarge, InvalidInput, BasePolynomialError):
        return algebra.is_zero(tail.gap.along(line, algebra, algebra.n))
    return False


def tail_of(gap: Gap, line: Line, start: int, clock: Clock) -> TailExpansion:
    """Return an expansion that shows the gap's sign for all large n, or raise Unreachable."""
    obstacles = []
    for variant in gap.variants():
        try:
            return _with_enough_terms(variant, line, start, clock)
        except Unreachable as obstacle:
            obstacles.append(obstacle)
    raise obstacles[-1]


def _with_enough_terms(gap: Gap, line: Line, start: int, clock: Clock) -> TailExpansion:
    """Raise the order of the expansion until its largest term outweighs its error."""
    largest = None  # the monomial of the largest error, at the last order that gave an expansion
    for order in ORDERS:
        try:
            tail = expanded(gap, line, order, start, clock)
        except Cancelled:
            continue
        errors = tail.expansion.errors
        if not errors or _shows_final_sign(tail.expansion):
            return tail
        if largest is None and is_identity(tail, line):
            return tail._replace(expansion=term(0))
        previous, largest = largest, max(errors)
        if largest == previous:  # It comes from a floor, and may have absorbed small terms.
            start = tail.start**_START_EXPONENT
        elif previous and (largest / previous).degrees[0] == 0:
            break  # A series in 1/ln n hides all that is smaller by a power of n.
    raise Cancelled("no term of the gap's expansion is larger than its error")


def _shows_final_sign(expansion: AsymptoticExpansion) -> bool:
    """Whether the largest term outweighs the error, even one of its own order as a floor leaves."""
    balls = at_precision(FIRST_PRECISION, expansion.balls)
    return bool(sign_of_ball(balls[max(balls)]))


class _TailInBalls:
    """An expansion in balls of one precision, with a test for each sign, and its derivative."""

    def __init__(self, expansion: AsymptoticExpansion, precision: int) -> None:
        balls = expansion.balls(precision)
        self.tests = {1: PositivityTest(balls), -1: PositivityTest(negated(balls))}
        # Over its largest monomial the gap has the same sign, and varies far less.
        scaled = expansion.times(fmpq(1), ONE / max(balls))
        self.terms = in_balls(scaled.terms, precision)
        self.errors = AsymptoticExpansion({}, scaled.errors).balls()
        self.slope = in_balls(derivative(scaled.terms), precision)


class _LineSearch:
    """Finds the signs of one gap along one line."""

    def __init__(self, gap: Gap, line: Line, tail: TailExpansion | None, clock: Clock) -> None:
        self._gap, self._line, self._tail, self._clock = gap, line, tail, clock
        self._in_balls: dict[int, _TailInBalls] = {}

    def segments(self, whole: Range) -> Iterator[Segment]:
        """The segments in order. With no expansion, an endless range gets only so many steps."""
        cannot_finish = self._tail is None and whole.high is None
        pending: list[Range | Segment] = [whole]
        for steps in count():
            if not pending or (cannot_finish and steps > _STEPS_WITHOUT_EXPANSION):
                return
            self._clock.check()
            part = pending.pop()
            if isinstance(part, Segment):
                yield part
            else:
                pending += reversed(self._parts(part))

    def _parts(self, within: Range) -> list[Range | Segment]:
        """Split a range into segments, whose signs are known, and smaller ranges, in order."""
        low, high = within
        if low == high:
            return [Segment(within, self._sign_at(low), "points")]
        if low < START or (high is not None and high - low < _FEW):
            return [Range(low, low), Range(low + 1, high)]
        if tail := self._tail:
            if low < tail.start and within.holds(tail.start):
                return [Range(low, tail.start - 1), Range(tail.start, high)]
            is_zero = not tail.expansion.terms and not tail.expansion.errors
            if low >= tail.start and is_zero:
                return [Segment(within, 0, "identity")]
        if parts := at_precision(_precision(within), self._by_balls, within):
            return parts
        if high is None and low > _LARGEST:
            raise Unreachable("its sign changes past 10^10000, or takes as long to settle")
        cut = low * low if high is None else math.isqrt(low * high)
        return [Range(low, cut), Range(cut + 1, high)]

    def _sign_at(self, n: int) -> int:
        point = self._line.point(n)
        try:
            return self._gap.sign_at(point)
        except (Undecided, TooLarge):
            obstacle = f"its sides at {format_point(point)} can be neither parted nor shown equal"
            raise Unreachable(obstacle) from None

    def _by_balls(self, within: Range) -> list[Range | Segment] | None:
        """Decide all or part of a range in ball arithmetic. None means that it must be split."""
        if self._tail and within.low >= self._tail.start:
            balls = self._tail_in_balls(self._tail, _precision(within))
            box = Box(within)
            for sign, test in balls.tests.items():
                if test.passes(box):
                    return [Segment(within, sign, "expansion")]
            if within.high is None or within.high > _WIDE * within.low:
                return None
            middle = (within.low + within.high) // 2
            value = Box(Range(middle, middle)).enclose(balls.terms) + box.enclose(balls.errors)
            if parts := _by_slope(within, middle, value, box.enclose(balls.slope), "expansion"):
                return parts
        return None if within.high is None else self._by_taylor(within)

    def _tail_in_balls(self, tail: TailExpansion, precision: int) -> _TailInBalls:
        if precision not in self._in_balls:
            self._in_balls[precision] = _TailInBalls(tail.expansion, precision)
        return self._in_balls[precision]

    def _by_taylor(self, within: Range) -> list[Range | Segment] | None:
        assert within.high is not None
        middle = (within.low + within.high) // 2
        try:
            found = taylor.enclosure(partial(self._gap.along, self._line), within, middle)
        except (Unreachable, InvalidInput):  # The points will show if it is undefined.
            return None
        if sign := sign_of_ball(found.anywhere):
            return [Segment(within, sign, "intervals")]
        return _by_slope(within, middle, found.middle, found.slope, "intervals")


def _precision(within: Range) -> int:
    """Return the precision for a range, which is a power of 2 so that ranges can share balls.

    It has twice the bits that tell the range's ends apart, as each of Newton's steps doubles them.
    """
    low, high = within
    apart = 0 if high is None else high.bit_length() - (high - low).bit_length()
    needed = FIRST_PRECISION + 2 * apart + min(low.bit_length(), _CANCELLING_BITS)
    return 1 << needed.bit_length()


def _by_slope(
    within: Range, middle: int, value: arb, slope: arb, method: ProofMethod
) -> list[Range | Segment] | None:
    """Decide what the mean value theorem can: f(n) lies in value + slope · (n − middle).

    This is a step of the interval Newton method. It returns None unless it halves the open range.
    """
    low, high = within
    assert high is not None
    if sign := sign_of_ball(value + slope * arb(low - middle).union(arb(high - middle))):
        return [Segment(within, sign, method)]
    rise = sign_of_ball(slope)
    if not rise:
        return None
    offset = value / slope
    if not abs(offset) < high - low:
        return None
    # The gap can be 0 only between these two.
    first = max(middle - int(offset.upper().fmpq().floor()), low)
    last = min(middle - int(offset.lower().fmpq().ceil()), high)
    if 2 * (last - first) > high - low:
        return None
    parts: list[Range | Segment] = [
        Segment(Range(low, min(first - 1, high)), -rise, method),
        Range(first, last),
        Segment(Range(max(last + 1, low), high), rise, method),
    ]
    return [part for part in parts if not _is_empty(part)]


def _is_empty(part: Range | Segment) -> bool:
    low, high = part.within if isinstance(part, Segment) else part
    return high is not None and high < low


def chart(gap: Gap, line: Line, whole: Range, clock: Clock) -> SignChart:
    """Return the signs of a gap along a line, as far as they can be decided."""
    segments: list[Segment] = []
    tail = obstacle = None
    try:
        if whole.high is None or whole.high - whole.low > START:
            try:
                tail = tail_of(gap, line, max(whole.low, START), clock.half())
            except (Undecided, TooLarge) as error:  # There may still be a counterexample.
                obstacle = as_clause(error)
        segments.extend(_LineSearch(gap, line, tail, clock).segments(whole))
    except (Undecided, TooLarge) as error:
        obstacle = obstacle or as_clause(error)
    is_whole = bool(segments) and segments[-1].within.high == whole.high
    return SignChart(segments, tail, None if is_whole else obstacle)
