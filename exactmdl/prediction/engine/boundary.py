"""How many ones it takes for MDL to select a coin above a given bias.

A coin's score ln w + k ln θ + (n − k) ln(1 − θ) is linear in n and k, so the region where it leads
is convex. If the same two coins meet on the boundary at two values of n, then the boundary
between those values is their straight line. The coins of bias 0 and 1 live on one string each,
and only move the boundary's ends.

test_a_boundary_parts_the_counts_as_the_definition_does compares it with `definitions.selected`.
"""

from bisect import bisect_left
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.filters.lines import LONGEST_RUN, floors
from exactmdl.prediction.classes.predictors import ClassPredictor
from exactmdl.prediction.engine.counted import IIDLeaders
from exactmdl.prediction.engine.problem import Problem, iid_members, longest_number_bits

# The sizes of the caches change only speed and memory. All boundaries of a class ask `Coins` about
# the same n, and a halved span asks its own boundary for the same two ends again.
_CACHED_BY_CLASS = 1024
_CACHED_BY_BOUNDARY = 64
# The line between two coins is taken at n up to a million, and then in fixed point. These further
# bits cover that. Too few would raise Undecided, and never give a wrong threshold.
_LINE_GUARD_BITS = 64


class Score(NamedTuple):
    """ln w, ln(1 − θ) and the log odds of one coin."""

    prior: arb
    zero: arb
    odds: arb

    def meets(self, other: "Score", n: int) -> arb:
        """Return the k, as a real number, at which the two scores are equal after n tosses."""
        return (self.prior - other.prior + n * (self.zero - other.zero)) / (other.odds - self.odds)


class Coins:
    """A class's distinct biases in order. A coin's rank is its place among them."""

    def __init__(self, problem: Problem):
        assert isinstance(problem.predictor, ClassPredictor)
        self._leaders = IIDLeaders(problem.predictor.members)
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
        self.selected = lru_cache(_CACHED_BY_CLASS)(self._selected)
        self.envelope = lru_cache(_CACHED_BY_CLASS)(self._envelope)

    def _selected(self, n: int, k: int) -> int:
        """The rank that is selected after k ones in n tosses, decided exactly."""
        return self._ranks[self._leaders.after([n - k, k]).selected()]

    def ties(self, n: int, k: int) -> set[int]:
        """The ranks that lead together after k ones in n tosses."""
        return {self._ranks[i] for i in self._leaders.after([n - k, k]).ties()}

    def _envelope(self, n: int) -> list[int] | None:
        """The ranks whose scores lead in turn as k grows. None where three meet, or nearly."""
        leaders: list[int] = []
        overtakes: list[arb] = []  # where each leader passes the one before it
        for rank, score in self.scores.items():
            while leaders:
                k = self.scores[leaders[-1]].meets(score, n)
                if not overtakes or k > overtakes[-1]:
                    overtakes.append(k)
                    break
                if not k < overtakes[-1]:
                    return None
                del leaders[-1], overtakes[-1]  # It is passed before it would lead.
            leaders.append(rank)
        return leaders


class Regime(NamedTuple):
    """The coins that meet on a boundary, and whether bias 0 and bias 1 lead on their strings."""

    lower: int | None  # None if that side has no coin but one of bias 0 or 1
    upper: int | None
    zero_leads: bool
    one_leads: bool


class Boundary:
    """The boundary between the counts that select a coin below a rank, and all other counts."""

    def __init__(self, coins: Coins, rank: int):
        self._coins, self._rank = coins, rank
        self._spans: dict[Regime, tuple[int, int]] = {}  # the first and last n seen in each
        self.threshold = lru_cache(_CACHED_BY_BOUNDARY)(self._threshold)

    def _is_above(self, n: int, k: int) -> bool:
        return self._coins.selected(n, k) >= self._rank

    def _threshold(self, n: int) -> int:
        """The fewest ones in n tosses that select a coin from this rank up, or else n + 1."""
        if regime := self.regime(n):
            return int(self.thresholds(regime, n, n)[0])
        return bisect_left(range(n + 1), True, key=lambda k: self._is_above(n, k))

    def regime(self, n: int) -> Regime | None:
        """Return the regime after n tosses, or None where three coins meet, or nearly."""
        for known, (first, last) in self._spans.items():
            if first <= n <= last:
                return known
        coins = self._coins
        leaders = coins.envelope(n)
        if leaders is None:
            return None
        i = bisect_left(leaders, self._rank)
        lower = leaders[i - 1] if i else None
        upper = leaders[i] if i < len(leaders) else None
        top = len(coins.biases) - 1
        zero_leads = coins.biases[0] == 0 and coins.selected(n, 0) == 0
        one_leads = coins.biases[top] == 1 and coins.selected(n, n) == top
        regime = Regime(lower, upper, zero_leads, one_leads)
        first, last = self._spans.get(regime, (n, n))
        self._spans[regime] = min(first, n), max(last, n)
        return regime

    def between(self, start: int, stop: int) -> list[int]:
        """`threshold` for start ≤ n < stop."""
        regime = self.regime(start)
        if regime and regime == self.regime(stop - 1) and stop - start <= LONGEST_RUN:
            return list(self.thresholds(regime, start, stop - 1).tolist())
        middle = (start + stop) // 2
        if middle == start:
            return [self.threshold(start)]
        return self.between(start, middle) + self.between(middle, stop)

    def thresholds(self, regime: Regime, start: int, stop: int) -> NDArray[np.int64]:
        """`threshold` for n = start, …, stop, which are all in this regime."""
        n = np.arange(start, stop + 1)
        if regime.lower is None:
            k = np.zeros_like(n)
        elif regime.upper is None:
            k = n + 1
        else:
            k = self._along_line(regime.lower, regime.upper, n)
        least = 1 if regime.zero_leads else 0
        most = n if regime.one_leads else n + 1
        clipped: NDArray[np.int64] = np.clip(k, least, most)
        return clipped

    def _along_line(self, lower: int, upper: int, n: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return, for each n, the fewest ones at which the upper coin beats the lower."""
        start, stop = int(n[0]), int(n[-1])
        meeting = partial(self._coins.scores[lower].meets, self._coins.scores[upper])
        crossing = meeting(start)
        whole, rest, in_doubt = floors(crossing, meeting(start + 1) - crossing, stop - start)
        whole = min(max(whole, -LONGEST_RUN - 2), stop + 2)  # Further out, it is clipped alike.
        k: NDArray[np.int64] = whole + rest + 1
        (doubts,) = np.nonzero(in_doubt & (k >= 0) & (k <= n))
        if not len(doubts):
            return k
        points = np.column_stack([n[doubts], k[doubts]])
        # Evenly spaced points through two exact ties of this pair are all such ties, and a tie
        # rule of ours looks at most at the parity of n.
        are_even = len(points) > 2 and not np.diff(points, 2, axis=0).any()
        if are_even and all(self._coins.ties(*x) == {lower, upper} for x in points[:2].tolist()):
            points = points[:2]
        below = np.array([not self._is_above(*point) for point in points.tolist()], np.int64)
        k[doubts] += np.resize(below, len(doubts))
        return k


def line_precision(problem: Problem, precision: int) -> int:
    """Return the precision for lines. Close coins cancel in theirs, by up to their own length."""
    return precision + _LINE_GUARD_BITS + 2 * longest_number_bits(problem)


def all_thresholds(problem: Problem, count: int) -> tuple[list[fmpq], NDArray[np.int64]]:
    """The biases by rank, and for each boundary a row of its first `count` thresholds."""
    precision = line_precision(problem, FIRST_PRECISION)
    coins = at_precision(precision, Coins, problem)
    boundaries = [Boundary(coins, rank) for rank in range(1, len(coins.biases))]
    rows = [at_precision(precision, boundary.between, 0, count) for boundary in boundaries]
    return coins.biases, np.array(rows, np.int64).reshape(-1, count)
