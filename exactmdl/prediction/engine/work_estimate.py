"""Estimates what a walk will need, so that a refusal comes in seconds. No value rests on it.

With d free counts, about tᵈ states are live at step t. Once unlikely states are dropped, each
count keeps about √t of its values, which halves the power.
"""

import math
from collections.abc import Sequence

# The power is taken to be known after this many visits, a second or two, or this many states.
_TRIAL_VISITS = 400_000
_TRIAL_STATES = 20_000
_LEAST_STEPS = 16  # Fewer steps say little about how the later ones grow.
# Until the work is 1/this of its limit, a costly opening might pass for the rule.
_LEAST_WORK_DIVISOR = 10_000
# A step that multiplies the live states by more than this is no sign of a power. Such growth soon
# ends, or else it meets the limit on states.
_BURST_GROWTH = 1.25
_RECENT_SHARE = 7 / 8  # The middle span of `_power` starts here, to see growth that ended lately.
_MOST_POWER = 20  # A higher one would only overflow.

# Work is counted in visits, each of a few microseconds. These take as long as so many:
EXACT_ROW_VISITS = 20  # to form a row exactly, as balls could not decide its loss
LAYER_VISITS = 25  # to make a layer of arrays, however narrow
_BITS_A_VISIT = 512  # Each so many bits of precision make a visit about one visit longer.


def slowness(precision: int) -> int:
    """How many times as long a visit takes at this precision."""
    return 1 + precision // _BITS_A_VISIT


class WorkEstimate:
    """The cost of each step so far, in visits, and the states that were live after it."""

    def __init__(self) -> None:
        self.work = 0.0
        self.merged = False  # whether any histories did in the last step
        self._costs = [0.0]
        self._lives = [1]

    @property
    def steps(self) -> int:
        return len(self._costs) - 1

    @property
    def live(self) -> int:
        return self._lives[-1]

    def record(self, cost: float, live: int, merged: bool) -> None:
        self.work += cost
        self.merged = merged
        self._costs.append(cost)
        self._lives.append(live)

    def steady_work(self, goal: int) -> float:
        """The further work up to step `goal`, if each step costs as much as the last."""
        return (goal - self.steps) * self._costs[-1]

    def work_until(self, goal: int, most: int, will_drop: bool) -> float:
        """Estimate the work up to step `goal`, where `most` is its limit.

        `will_drop` says that unlikely states have not been dropped yet, but will be.
        """
        t = self.steps
        if t >= goal:
            return self.work
        is_burst = self._lives[t] > _BURST_GROWTH * self._lives[t - 1]
        has_trend = t >= _LEAST_STEPS and not is_burst
        if self.work < _TRIAL_VISITS:
            if has_trend and self.work >= most / _LEAST_WORK_DIVISOR:
                return self.work * goal / t
            return self.work
        growth = _power(self._costs) if has_trend else 0
        if will_drop:
            growth /= 2
        power = 1 + growth  # Steps that cost tᵈ each add up to about tᵈ⁺¹/(d + 1).
        return self.work + self._costs[t] * t * (math.pow(goal / t, power) - 1) / power

    def live_before(self, goal: int) -> float:
        """The states that step `goal` will start from, at the slower of the two powers."""
        t, live = self.steps, self.live
        if not 2 < t < goal or live < _TRIAL_STATES:
            return live
        return live * math.pow((goal - 1) / t, _power(self._lives) / 2)


def _power(values: Sequence[float]) -> float:
    """The d for which the values grow as tᵈ. Of three spans the least counts, as growth may end."""
    t = len(values) - 1
    starts = t // 2, int(t * _RECENT_SHARE), t - 1
    least = min(math.log((values[t] + 1) / (values[s] + 1), t / s) for s in starts)
    return min(max(least, 0), _MOST_POWER)
