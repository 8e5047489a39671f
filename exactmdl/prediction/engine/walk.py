"""One pass: expected losses step by step, over histories merged wherever their states agree.

It computes `definitions.expectations`, and test_every_step_is_the_sum_over_all_strings compares the
two.
"""

from abc import ABC, abstractmethod
from bisect import bisect_left

from flint import arb

from exactmdl.exact import INFINITY, Real, ball_of, limits, to_fmpq
from exactmdl.prediction.engine.counts import give_or_take
from exactmdl.prediction.engine.problem import Problem
from exactmdl.prediction.engine.work_estimate import WorkEstimate
from exactmdl.prediction.losses import Scalar

# Of the 128 bits at which a double is first tried, what is left out may spoil this many.
# The other 64 seldom fail to round a double. With fewer unused bits, more states would be kept.
UNUSED_BITS = 64
# While a user's code is involved, no state is dropped until this much work is done. Its answers
# are then complete for all short horizons, and no later pass has a new question. It is
# a small share of `limits.VISITS`, so that a long horizon is not refused for it.
_WORK_IN_FULL = 200_000


class Walk(ABC):
    """The expected loss of the steps after `origin` and up to `end`.

    An origin other than 0 needs a problem whose counts suffice. Under a bounded loss, unlikely
    states are dropped, and every later step is widened by their probability times the bound. The
    threshold for that falls as `depth`, in bits, rises. With no depth, every state is kept.
    """

    def __init__(self, problem: Problem, origin: int, end: int, depth: int | None):
        self.origin, self.end = origin, end
        self.steps: list[Scalar] = []
        self.estimate = WorkEstimate()
        self.dropped = arb(0)  # a bound on the probability of the histories left out
        self._problem = problem
        self._infinite: list[int] = []  # the places in `steps` that hold INFINITY
        self._totals: list[Scalar] = [arb(0)]  # of the first 0, 1, … steps
        self._ceiling = arb(0)
        self._threshold: arb | None = None
        if depth is not None and problem.ceiling is not None:
            self._ceiling = arb(to_fmpq(problem.ceiling))
            self._threshold = arb(2) ** (UNUSED_BITS - depth) / end**2 / self._ceiling.max(1)

    def between(self, first: int, last: int) -> Scalar:
        """The expected loss of the steps first + 1, …, last, which may be INFINITY."""
        while not self.knows(first, last):
            self.advance(first, last)
        if self._is_infinite(first, last):
            return INFINITY
        return self._sum(first - self.origin, last - self.origin)

    def knows(self, first: int, last: int) -> bool:
        """Whether that sum needs no further step."""
        return self.origin + len(self.steps) >= last or self._is_infinite(first, last)

    def advance(self, first: int, last: int) -> None:
        """Compute one or more steps towards that sum, and refuse it if the rest costs too much."""
        self._step(last - self.origin)
        if not self._is_infinite(first, last):
            self._check_work(last - self.origin)

    @abstractmethod
    def _step(self, goal: int) -> None:
        """Record one or more steps and their costs, on the way to having `goal` of them."""

    def _is_infinite(self, first: int, last: int) -> bool:
        before = bisect_left(self._infinite, first - self.origin)
        return before < bisect_left(self._infinite, last - self.origin)

    def _record(self, step: Scalar) -> None:
        if step is INFINITY:
            self._infinite.append(len(self.steps))
        self.steps.append(step)

    def _lost(self) -> arb:
        """What the histories that have been dropped may add to a step."""
        return give_or_take(self.dropped * self._ceiling)

    def _sum(self, first: int, last: int) -> Scalar:
        """The sum of steps[first:last], which are finite."""
        if first:
            return sum(self.steps[first:last], arb(0))
        for step in self.steps[len(self._totals) - 1 : last]:
            self._totals.append(self._totals[-1] + step)
        return self._totals[last]

    def _floor(self) -> arb:
        """Return the probability below which a count is left out of the first layer."""
        return arb(0) if self._threshold is None else self._threshold

    def _current_threshold(self) -> arb | None:
        """Return the probability below which this step drops a state, or None if it drops none."""
        if self._problem.recorder.recordings and self.estimate.work < _WORK_IN_FULL:
            return None
        return self._threshold

    def _check_work(self, goal: int) -> None:
        """Refuse if the steps up to `goal` are set to pass the limit on work or on live states."""
        will_drop = self._threshold is not None and self.dropped == 0
        work = self.estimate.work_until(goal, self._limit.most, will_drop)
        self._limit.check(work, self._advice())
        # A user's states may stop growing at any time.
        if self.estimate.merged and not self._problem.recorder.recordings:
            limits.STATES.check(self.estimate.live_before(goal), self._advice())

    @property
    def _limit(self) -> limits.Limit:
        """The most work that a pass may do."""
        return limits.VISITS

    def _advice(self) -> str:
        time = self.origin + len(self.steps)
        return f"{self.estimate.live:,} are live at step {time:,}. Try a shorter horizon."


def as_ball(loss: Scalar) -> Scalar:
    """Return an exact loss as a number that mixes with balls, or as INFINITY."""
    return ball_of(loss) if isinstance(loss, Real) and loss is not INFINITY else loss
