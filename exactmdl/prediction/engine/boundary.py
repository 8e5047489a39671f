"""How many ones it takes for MDL to select a coin above a given bias.

A coin's score ln w + k ln θ + (n − k) ln(1 − θ) is linear in n and k, so the region where it leads
is convex. If the same two coins meet on the boundary at two values of n, then the boundary
between those values is their straight line. The coins of bias 0 and 1 live on one string each,
and only move the boundary's ends.
"""

from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from exactmdl.exact import Undecided, to_fmpq
from exactmdl.prediction.classes.predictors import ClassPredictor
from exactmdl.prediction.engine.problem import Problem, iid_members, tracker_for
from exactmdl.prediction.losses import BALLS

# A line is followed in fixed point for at most this many steps, which fits 64 bits. Its start and
# its slope are each within 2 units, so a point further than _DOUBT from a whole number is settled.
LONGEST_RUN = 2**12
_POINT = 48
_DOUBT = 4 * LONGEST_RUN


class Score(NamedTuple):
    """ln w, ln(1 − θ) and the log odds of one coin."""

    prior: arb
    zero: arb
    odds: arb

    def at(self, n: int, k: arb) -> arb:
        return self.prior + n * self.zero + k * self.odds

    def meets(self, other: "Score", n: int) -> arb:
        """The k at which the two are equal."""
        return (self.prior - other.prior + n * (self.zero - other.zero)) / (other.odds - self.odds)


class Coins:
    """A class of coins: its distinct biases in order, and the exact selection after any counts."""

    def __init__(self, problem: Problem, horizon: int):
        assert isinstance(problem.predictor, ClassPredictor)
        self._models, _, self.tie = problem.predictor.members
        self._tracker = tracker_for(problem.predictor, horizon, BALLS)
        # Of the coins with one bias, only the heaviest can lead.
        weights = {row[1]: w for w, row in sorted(iid_members(problem))}
        self.biases = sorted(weights)
        self.scores = {
            bias: Score(arb(weights[bias]).log(), arb(1 - bias).log(), arb(bias / (1 - bias)).log())
            for bias in self.biases
            if 0 < bias < 1
        }

    def _bias(self, index: int) -> fmpq:
        model = self._models[index]
        return to_fmpq(model.checked_row(model.start)[1])

    def selected(self, n: int, k: int) -> fmpq:
        """The bias that is selected after k ones in n tosses."""
        return self._bias(self._tracker.after_counts([n - k, k]).selected())

    def is_tie(self, n: int, k: int) -> bool:
        """Whether coins of different biases lead together."""
        return len(set(map(self._bias, self._tracker.after_counts([n - k, k]).ties()))) > 1


class Regime(NamedTuple):
    """The coins that meet on a boundary, and whether bias 0 and bias 1 lead on their strings."""

    lower: fmpq | None  # None if that side has no coin but one of bias 0 or 1
    upper: fmpq | None
    zero_leads: bool
    one_leads: bool


class Boundary:
    """Between the coins below `bias` and the rest."""

    def __init__(self, coins: Coins, bias: fmpq):
        self._coins, self._bias = coins, bias
        self._lower = [b for b in coins.scores if b < bias]
        self._upper = [b for b in coins.scores if b >= bias]
        self.regime = lru_cache(64)(self._regime)
        self.threshold = lru_cache(64)(self._threshold)

    def _is_above(self, n: int, k: int) -> bool:
        return bool(self._coins.selected(n, k) >= self._bias)

    def _threshold(self, n: int) -> int:
        """The fewest ones in n tosses that select a coin from `bias` up, or else n + 1."""
        if regime := self.regime(n):
            return int(self.thresholds(regime, n, n)[0])
        return bisect_left(range(n + 1), True, key=lambda k: self._is_above(n, k))

    def _regime(self, n: int) -> Regime | None:
        """None where three coins meet, or nearly."""
        coins, scores = self._coins, self._coins.scores
        zero_leads = coins.biases[0] == 0 and coins.selected(n, 0) == 0
        one_leads = coins.biases[-1] == 1 and coins.selected(n, n) == 1
        lower, upper = max(self._lower, default=None), min(self._upper, default=None)
        if upper is None or lower is None:
            return Regime(lower, upper, zero_leads, one_leads)
        # Find where `upper` overtakes the last lower coin. If another is ahead there, it does so
        # sooner, and takes its place.
        for _ in self._upper:
            meetings = {b: scores[b].meets(scores[upper], n) for b in self._lower}
            lower = max(meetings, key=lambda b: meetings[b].mid())
            values = {b: score.at(n, meetings[lower]) for b, score in scores.items()}
            if all(values[b] < values[lower] for b in scores if b not in (lower, upper)):
                return Regime(lower, upper, zero_leads, one_leads)
            upper = max(self._upper, key=lambda b: values[b].mid())
        return None

    def thresholds(self, regime: Regime, start: int, stop: int) -> NDArray[np.int64]:
        """`threshold` for n = start, …, stop, which are all in this regime."""
        n = np.arange(start, stop + 1)
        if regime.lower is None or regime.upper is None:
            k = np.zeros_like(n) if regime.lower is None else n + 1
        else:
            k = self._along_line(self._coins.scores[regime.lower], regime.upper, n)
        clipped: NDArray[np.int64] = np.clip(k, int(regime.zero_leads), n + 1 - regime.one_leads)
        return clipped

    def _along_line(self, lower: Score, bias: fmpq, n: NDArray[np.int64]) -> NDArray[np.int64]:
        upper, start, stop = self._coins.scores[bias], int(n[0]), int(n[-1])
        crossing = lower.meets(upper, start)
        whole, part = divmod(_fixed_point(crossing), 1 << _POINT)
        whole = min(max(whole, -LONGEST_RUN - 2), stop + 2)  # Further out, it is clipped alike.
        line = part + (n - start) * _fixed_point(lower.meets(upper, start + 1) - crossing)
        k: NDArray[np.int64] = whole + (line - _DOUBT >> _POINT) + 1
        in_doubt = (line - _DOUBT >> _POINT) != (line + _DOUBT >> _POINT)
        (doubts,) = np.nonzero(in_doubt & (k >= 0) & (k <= n))
        points = np.column_stack([n[doubts], k[doubts]])
        # Evenly spaced points through two exact ties are all ties, and a named tie rule looks
        # at most at the parity of n.
        periodic = len(points) > 2 and not np.diff(points, 2, axis=0).any()
        if periodic and not callable(self._coins.tie):
            first_two = points[:2].tolist()
            points = points[:2] if all(self._coins.is_tie(*x) for x in first_two) else points
        below = np.array([not self._is_above(*point) for point in points.tolist()], np.int64)
        k[doubts] += np.resize(below, len(doubts))
        return k


def _fixed_point(ball: arb) -> int:
    """An integer within 2 of the value times 2^_POINT."""
    scaled = ball * 2**_POINT
    if not scaled.rad() < 1:
        raise Undecided("The line between two coins could not be found at this precision.")
    return int(scaled.mid().floor().unique_fmpz())
