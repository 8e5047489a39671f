"""How many ones it takes for MDL to select a coin above a given bias.

A coin's score ln w + k ln θ + (n − k) ln(1 − θ) is linear in n and k, so the region where it leads
is convex. If the same two coins meet on the boundary at two values of n, then the boundary
between those values is their straight line. The coins of bias 0 and 1 live on one string each,
and only move the boundary's ends.

test_a_boundary_parts_the_counts_as_the_definition_does holds it to `definitions.selected`.
"""

from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from flint import arb
from numpy.typing import NDArray

from exactmdl.exact import Undecided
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
    """A class's distinct biases in order. A coin's rank is its place among them."""

    def __init__(self, problem: Problem, horizon: int):
        assert isinstance(problem.predictor, ClassPredictor)
        self._tracker = tracker_for(problem.predictor, horizon, BALLS)
        members = iid_members(problem)
        # Of the coins with one bias, only the heaviest can lead.
        weights = dict(sorted((row[1], w) for w, row in members))
        self.biases = list(weights)
        living = problem.predictor.start.living.indices
        ranks = (bisect_left(self.biases, row[1]) for _, row in members)
        self._ranks = dict(zip(living, ranks, strict=True))
        self.scores = {
            rank: Score(arb(w).log(), arb(1 - bias).log(), arb(bias / (1 - bias)).log())
            for rank, (bias, w) in enumerate(weights.items())
            if 0 < bias < 1
        }
        self.selected = lru_cache(1024)(self._selected)

    def _selected(self, n: int, k: int) -> int:
        """The rank that is selected after k ones in n tosses, decided exactly."""
        return self._ranks[self._tracker.after_counts([n - k, k]).selected()]

    def is_tie(self, n: int, k: int) -> bool:
        """Whether coins of different ranks lead together."""
        return len({self._ranks[i] for i in self._tracker.after_counts([n - k, k]).ties()}) > 1


class Regime(NamedTuple):
    """The coins that meet on a boundary, and whether bias 0 and bias 1 lead on their strings."""

    lower: int | None  # None if that side has no coin but one of bias 0 or 1
    upper: int | None
    zero_leads: bool
    one_leads: bool


class Boundary:
    """Between the coins below a rank and the rest."""

    def __init__(self, coins: Coins, rank: int):
        self._coins, self._rank = coins, rank
        self._lower = [i for i in coins.scores if i < rank]
        self._upper = [i for i in coins.scores if i >= rank]
        self._spans: dict[Regime, tuple[int, int]] = {}  # the first and last n seen in each
        self.threshold = lru_cache(64)(self._threshold)

    def _is_above(self, n: int, k: int) -> bool:
        return self._coins.selected(n, k) >= self._rank

    def _threshold(self, n: int) -> int:
        """The fewest ones in n tosses that select a coin from this rank up, or else n + 1."""
        if regime := self.regime(n):
            return int(self.thresholds(regime, n, n)[0])
        return bisect_left(range(n + 1), True, key=lambda k: self._is_above(n, k))

    def regime(self, n: int) -> Regime | None:
        """None where three coins meet, or nearly."""
        for known, (first, last) in self._spans.items():
            if first <= n <= last:
                return known
        if (pair := self._pair(n)) is None:
            return None
        coins, top = self._coins, len(self._coins.biases) - 1
        zero_leads = coins.biases[0] == 0 and coins.selected(n, 0) == 0
        regime = Regime(*pair, zero_leads, coins.biases[top] == 1 and coins.selected(n, n) == top)
        first, last = self._spans.get(regime, (n, n))
        self._spans[regime] = min(first, n), max(last, n)
        return regime

    def _pair(self, n: int) -> tuple[int | None, int | None] | None:
        scores = self._coins.scores
        lower, upper = max(self._lower, default=None), min(self._upper, default=None)
        if upper is None or lower is None:
            return lower, upper
        # Find where `upper` overtakes the last lower coin. If another is ahead there, it does so
        # sooner, and takes its place.
        while True:
            meetings = {i: scores[i].meets(scores[upper], n) for i in self._lower}
            lower = max(meetings, key=lambda i: meetings[i].mid())
            values = {i: score.at(n, meetings[lower]) for i, score in scores.items()}
            if all(values[i] < values[lower] for i in scores if i not in (lower, upper)):
                return lower, upper
            leader = max(self._upper, key=lambda i: values[i].mid())
            if not values[leader] > values[upper]:
                return None
            upper = leader

    def thresholds(self, regime: Regime, start: int, stop: int) -> NDArray[np.int64]:
        """`threshold` for n = start, …, stop, which are all in this regime."""
        n = np.arange(start, stop + 1)
        if regime.lower is None or regime.upper is None:
            k = np.zeros_like(n) if regime.lower is None else n + 1
        else:
            k = self._along_line(
                self._coins.scores[regime.lower], self._coins.scores[regime.upper], n
            )
        clipped: NDArray[np.int64] = np.clip(k, int(regime.zero_leads), n + 1 - regime.one_leads)
        return clipped

    def _along_line(self, lower: Score, upper: Score, n: NDArray[np.int64]) -> NDArray[np.int64]:
        start, stop = int(n[0]), int(n[-1])
        crossing = lower.meets(upper, start)
        whole, part = divmod(_fixed_point(crossing), 1 << _POINT)
        whole = min(max(whole, -LONGEST_RUN - 2), stop + 2)  # Further out, it is clipped alike.
        line = part + (n - start) * _fixed_point(lower.meets(upper, start + 1) - crossing)
        k: NDArray[np.int64] = whole + (line - _DOUBT >> _POINT) + 1
        in_doubt = (line - _DOUBT >> _POINT) != (line + _DOUBT >> _POINT)
        (doubts,) = np.nonzero(in_doubt & (k >= 0) & (k <= n))
        if not len(doubts):
            return k
        points = np.column_stack([n[doubts], k[doubts]])
        # Evenly spaced points through two exact ties are all ties, and a tie rule of ours looks
        # at most at the parity of n.
        if len(points) > 2 and not np.diff(points, 2, axis=0).any():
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
