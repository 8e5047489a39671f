"""Foretells what a walk will need, so that a refusal comes in seconds. No value rests on it.

With d free counts, about tᵈ states are live at step t. Once unlikely states are dropped, each
count keeps about √t of its values, which halves the power.
"""

import math
from collections.abc import Sequence

# The power is taken to be known after this many visits, a second or two, or this many states.
_TRIAL_VISITS, _TRIAL_STATES = 400_000, 20_000

# Work is counted in visits, each of a few microseconds. These take as long as so many:
EXACT_ROW_VISITS = 20  # to form a row exactly, as balls could not judge it
LAYER_VISITS = 25  # to make a layer of arrays, however narrow


def slowness(precision: int) -> int:
    """How many times as long a visit takes at this precision."""
    return 1 + precision // 512


class WorkEstimate:
    """The cost of each step so far, in visits, and the states that were live after it."""

    def __init__(self) -> None:
        self.work = 0.0
        self.merged = False  # whether any histories did in the last step
        self._costs, self._lives = [0.0], [1]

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
        """The work up to step `goal`, where `most` is its limit."""
        if (t := self.steps) >= goal:
            return self.work
        burst = self._lives[t] > 1.25 * self._lives[t - 1]  # It soon ends, or fills the states.
        if self.work < _TRIAL_VISITS:
            too_soon = burst or t < 16 or self.work < most / 10_000
            return self.work if too_soon else self.work * goal / t
        power = 1 if burst or t < 16 else 1 + _power(self._costs) / (2 if will_drop else 1)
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
    powers = (
        math.log((values[t] + 1) / (values[s] + 1), t / s) for s in (t // 2, t * 7 // 8, t - 1)
    )
    return min(max(min(powers), 0), 20)  # A higher one would only overflow.
