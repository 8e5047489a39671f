"""The loss of static MDL on coins, in time linear in the horizon.

Sort the coins by bias. One more 1 can only move the selection up, and one more 0 only down. So
after n tosses "the selection is coin j or above" means "there are at least k(n) ones", and the
threshold k(n) rises by 0 or 1 a step. With f(n) the binomial mass of k(n) − 1, the chance T(n) of
that event obeys

    T(n + 1) = T(n) + p f(n) − [k rises] f(n + 1),

and f(n + 1)/f(n) is a short fraction. The loss is a sum of such T, as it depends on the selected
coin alone. It is `definitions.expected_loss` for the rule "static", and
test_a_shortcut_agrees_with_the_general_engine checks that.
"""

from bisect import bisect_right, insort
from collections.abc import Iterator
from itertools import pairwise
from operator import itemgetter, mul
from typing import NamedTuple

import numpy as np
from flint import arb, fmpq

from exactmdl.exact import limits
from exactmdl.exact.machine_numbers import INT64_LIMIT
from exactmdl.exact.precision import at_precision
from exactmdl.filters.fixed_point import recurrence_sums
from exactmdl.filters.lines import LONGEST_RUN
from exactmdl.prediction.engine.boundary import Boundary, Coins, Regime, line_precision
from exactmdl.prediction.engine.counts import binomial_mass, give_or_take
from exactmdl.prediction.engine.problem import Problem, true_row
from exactmdl.prediction.engine.series import TOO_SLOW, Horizon, LossSeries
from exactmdl.prediction.engine.walk import as_ball
from exactmdl.prediction.losses import Scalar

# A chance within 2^(this − precision) of 0 or 1 is not computed. A million such steps leave a sum
# 68 of its first 128 bits.
_UNUSED_BITS = 40
# The recurrence has this many bits less, and so fits four of Python's 30-bit digits at first.
_SPARED_BITS = 20
_STEPS_A_VISIT = 15  # A step of the recurrence is a few integer operations, far less than a visit.
# One run of the recurrence is at most this much longer than all steps before it. So a span is
# halved until it is about as long as its start, and its later part may turn out all but sure.
_FIRST_RUN = 64


class RecurrencePoint(NamedTuple):
    """n, T(n), and the sum of T below n."""

    n: int
    chance: arb
    total: arb


class UpperTailSums:
    """The sums of the binomial upper tails T(n), for one boundary and one precision."""

    def __init__(self, boundary: Boundary, p: fmpq, precision: int):
        self._boundary, self._p, self._precision = boundary, p, precision
        at_start = arb(1) if boundary.threshold(0) == 0 else arb(0)
        self._points = [RecurrencePoint(0, at_start, arb(0))]  # those reached, by rising n

    def total(self, n: int) -> arb:
        """T(0) + … + T(n − 1)."""
        point = self._points[bisect_right(self._points, n, key=itemgetter(0)) - 1]
        if point.n < n:
            point = self._advance(point, n)
            insort(self._points, point, key=itemgetter(0))
        return point.total

    def _advance(self, point: RecurrencePoint, stop: int) -> RecurrencePoint:
        """Return the point at `stop`, from an earlier one.

        The span is halved until the threshold follows one line, and that is far from np or short.
        """
        boundary, p = self._boundary, self._p
        start, chance, total = point
        low, high = boundary.threshold(start), boundary.threshold(stop)
        if high in (0, stop + 1):  # Then no count was ever on the other side.
            return RecurrencePoint(stop, chance, total + chance * (stop - start))
        if stop == start + 1:
            gained = binomial_mass(start, low - 1, p) * p
            lost = binomial_mass(stop, low, p) if high > low else 0
            return RecurrencePoint(stop, chance + gained - lost, total + chance)
        regime = boundary.regime(start)
        if regime is not None and regime == boundary.regime(stop):
            sure = self._all_but_sure((start, low), (stop, high))
            if sure is not None:
                return RecurrencePoint(stop, sure, total + sure * (stop - start))
            if low and stop - start <= min(LONGEST_RUN, start + _FIRST_RUN):
                return self._recur(point, stop, regime)
        middle = self._advance(point, (start + stop) // 2)
        return self._advance(middle, stop)

    def _all_but_sure(self, *ends: tuple[int, int]) -> arb | None:
        """Enclose T between two points (n, k(n)), or return None unless it is nearly 0 or 1.

        Hoeffding's inequality gives P(ones − np ≥ d) ≤ exp(−2d²/n).
        """
        above = min(k - 1 - n * self._p for n, k in ends)
        below = min(n * self._p - k for n, k in ends)
        last, _ = ends[-1]
        bound = arb(-2 * max(above, below, fmpq(0)) ** 2 / last).exp()
        is_negligible = bound < arb(2) ** (_UNUSED_BITS - self._precision)
        if not is_negligible:
            return None
        limit = 1 if below > 0 else 0
        return limit + give_or_take(bound)

    def _recur(self, point: RecurrencePoint, stop: int, regime: Regime) -> RecurrencePoint:
        """Run the recurrence of f from this point to `stop`."""
        p = self._p
        start, chance, total = point
        ones = self._boundary.thresholds(regime, start, stop) - 1
        first, last = binomial_mass(start, int(ones[0]), p), binomial_mass(stop, int(ones[-1]), p)
        # A step multiplies f by n p/ones if the threshold rises, and else by n (1 − p)/zeros.
        kind = np.int64 if stop * p.q < INT64_LIMIT else object
        n = np.arange(start + 1, stop + 1)
        rises = np.diff(ones)
        tops = n * np.array([int(p.q - p.p), int(p.p)], kind)[rises]
        bottoms = np.where(rises, ones[1:], n - ones[1:]).astype(kind) * int(p.q)
        steps = zip(tops.tolist(), bottoms.tolist(), rises.tolist(), strict=True)
        gained, lost = recurrence_sums(first, last, steps, self._precision - _SPARED_BITS)
        change = gained.once * p - lost.once
        excess = gained.twice * p - lost.twice
        return RecurrencePoint(stop, chance + change, total + chance * (stop - start) + excess)


class StaticCoinSeries(LossSeries):
    """The series as each coin's loss times the expected number of steps that select it."""

    def __init__(self, problem: Problem, horizon: Horizon):
        super().__init__(problem, horizon)
        self._by_precision: dict[int, tuple[Coins, list[UpperTailSums]]] = {}

    def head(self, first: int, last: int, precision: int) -> Scalar:
        working = line_precision(self.problem, precision)
        return at_precision(working, self._head, first, last, precision)

    def _head(self, first: int, last: int, precision: int) -> arb:
        problem = self.problem
        truth = true_row(problem.truth, problem.truth.start)
        if precision not in self._by_precision:
            coins = Coins(problem)
            boundaries = [Boundary(coins, rank) for rank in range(1, len(coins.biases))]
            tails = [UpperTailSums(boundary, truth[1], precision) for boundary in boundaries]
            self._by_precision[precision] = coins, tails
        coins, tails = self._by_precision[precision]
        steps = sum(min(last, steps) for steps in _steps_in_doubt(coins, truth[1], precision))
        limits.VISITS.check(steps / _STEPS_A_VISIT, TOO_SLOW)
        # For each rank, the expected number of steps that select it or a higher one.
        inner = [tail.total(last) - tail.total(first) for tail in tails]
        at_least = [arb(last - first), *inner, arb(0)]
        rows = ([1 - bias, bias] for bias in coins.biases)
        losses = (as_ball(problem.loss.exact(truth, row, problem.loss.start)) for row in rows)
        selections = (here - above for here, above in pairwise(at_least))
        return sum(map(mul, selections, losses), arb(0))


def _steps_in_doubt(coins: Coins, p: fmpq, precision: int) -> Iterator[float]:
    """For each two neighbouring coins, about how long their boundary stays near np."""
    for lower, upper in pairwise(coins.scores.values()):
        gap = lower.meets(upper, 1) - lower.meets(upper, 0) - p
        yield float((precision - _UNUSED_BITS) * arb(2).log() / 2 / abs(gap).upper() ** 2)
