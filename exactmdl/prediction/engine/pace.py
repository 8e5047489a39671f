"""Foretells what a walk will need, so that a refusal comes in seconds. No value rests on it.

With d free counts, about tᵈ states are live at step t. Once unlikely states are dropped, each
count keeps about √t of its values, which halves the power.
"""

from collections.abc import Sequence
from math import log

# After this many visits, a second or two, the power is taken to be known.
_TRIAL = 400_000


class Pace:
    """The cost of each step so far, in visits, and the states that were live after it."""

    def __init__(self) -> None:
        self.work = 0.0
        self._costs, self._lives = [0.0], [1.0]

    def record(self, cost: float, live: int) -> None:
        self.work += cost
        self._costs.append(cost)
        self._lives.append(live)

    def forecast(self, goal: int, most: int, will_drop: bool) -> tuple[float, float]:
        """The work up to step `goal`, for which `most` is the limit, and the states live then."""
        t, live = len(self._costs) - 1, self._lives[-1]
        # The first steps say little. Nor does a burst, which soon ends or meets a limit.
        if t < 16 or self.work < most / 10_000 or live > 1.25 * self._lives[-2]:
            return self.work, live
        ahead = goal / t
        if self.work < _TRIAL:
            return self.work * ahead, live
        power = 1 + _power(self._costs) / (2 if will_drop else 1)
        to_come = self._costs[t] * t * (ahead**power - 1) / power
        return self.work + to_come, live * ahead ** (_power(self._lives) / 2)


def _power(values: Sequence[float]) -> float:
    """The d for which the values grow as tᵈ. Of three spans the least counts, as growth may end."""
    t = len(values) - 1
    powers = (log((values[t] + 1) / (values[s] + 1), t / s) for s in (t // 2, t * 7 // 8, t - 1))
    return min(max(min(powers), 0), 20)
