"""Which conventions, and which known mistake, a function follows best.

A *reading* is the reference under some conventions, and perhaps one known mistake. Candidate
readings are compared in doubles on a sample of the rows. The winner's errors are measured on all
rows, and some on which it fails join the sample, until the winner stays the same.
"""

import heapq
import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from exactmdl.verify.errors.envelope import as_double, envelopes
from exactmdl.verify.errors.evidence import Evidence, spread
from exactmdl.verify.inputs.regions import ORDINARY
from exactmdl.verify.quantities.quantity import Reading, compose, scale_of

# Each row of the sample costs an exact value for every candidate, so the sample is kept small. It
# starts with so many ordinary rows, and grows for at most so many rounds.
SAMPLE = 12
ROUNDS = 4
# A round looks at so many of the smallest failures. It adds the very smallest, which show edge
# cases, and a few that are spread over the rest.
MOST_FRESH = 300
SMALLEST_FRESH, SPREAD_FRESH = 3, 5
# A *miss* is an error as a share of max(1, |exact|).
LARGEST_MISS = 0.1  # Misses are capped here, since of two wild values neither is the better.
FAR_MISS = 1e-3  # A larger miss is taken to be more than lost digits, and rules a mistake out.
MATCH_ULPS = 64  # No miss is counted within so many more ulps, for comparing in doubles.
ALL_BITS = 64  # A miss of 2^−k loses 64 − k bits, so that any miss in doubles loses some.
# The bits on each row that a convention must gain over the declared reading. With none, noise
# would choose among readings that fit equally well.
CONVENTION_PRICE = 0.5
# One reading is *closer* than another on a row if its miss is smaller by the first factor, which
# is more than noise gives. It *wins* the row if that is by the second, or three digits.
CLOSER_FACTOR, WIN_FACTOR = 8, 1000
# The wins that a convention needs: for each loss, and as a share of the rows that differ. With
# fewer, it could be named for cancelling a part of some other fault.
WIN_RATIO, LEAST_SHARE = 4, 0.2


class _Score(NamedTuple):
    """How a candidate has done on the first rows of the sample. The least is the best."""

    far_misses: int
    bits_lost: float
    candidate: int
    rows_done: int


def _with_options(reading: Reading) -> Reading:
    """Return the variants that change the formula, and not just its unit or sign."""
    return tuple(variant for variant in reading if variant.options)


class Matcher:
    """Finds the reading that fits the evidence best.

    Unless it is `strict`, an error within the rounding envelope is no miss.
    """

    def __init__(self, evidence: Evidence, declared: Reading, strict: bool = False) -> None:
        self.evidence, self.judge = evidence, evidence.judge
        self.declared = declared
        self.strict = strict
        self.readings = self._declared_first()
        self.sample = spread(evidence.ordinary, SAMPLE)[::-1]  # Small inputs often fit by chance.
        self._miss = cache(self._measure_miss)
        self._values = cache(self._unscaled_values)
        self._scale = cache(lambda reading: float(scale_of(reading)))
        self._envelope = cache(self._measure_envelope)

    def _declared_first(self) -> list[Reading]:
        """Return every combination of conventions, with the declared one first."""
        return sorted(self.evidence.quantity.readings(), key=lambda r: r != self.declared)

    def _unscaled_values(self, row: int, options: Reading) -> list[float] | None:
        exact = self.judge.unscaled(self.evidence.inputs[row], options)
        return None if exact is None else list(map(float, exact.values))

    def _measure_envelope(self, row: int) -> float:
        inputs = [self.evidence.inputs[row]]
        return float(envelopes(self.judge.quantity, inputs, np.zeros(1), self.judge.epsilon)[0])

    def _measure_miss(self, row: int, reading: Reading) -> float:
        """Return the error as a share of max(1, |exact|), or 0 if it is rounding or tolerated."""
        values = self._values(row, _with_options(reading))
        if values is None:
            return 0.0
        answer = self.evidence.answers[row]
        if not values or not all(map(math.isfinite, values)):
            # The reading predicts a failure, and any failure fits.
            is_answered = answer.is_finite and all(map(math.isfinite, answer.values))
            return LARGEST_MISS if is_answered else 0.0
        if not answer.is_finite or len(values) != len(answer.values):
            return math.inf
        scale = self._scale(reading)
        gap = max(abs(float(x) - y * scale) for x, y in zip(answer.values, values, strict=True))
        size = max(abs(y) for y in values) * abs(scale)
        allowed = 0 if self.strict else self._envelope(row)
        tolerance = self.judge.tolerance
        if not tolerance.decisions:
            share = (MATCH_ULPS + tolerance.max_ulps) * tolerance.epsilon + tolerance.rel_tol
            allowed += as_double(share) * size + as_double(tolerance.abs_tol)
        return 0.0 if gap <= allowed else min(gap / max(size, 1), LARGEST_MISS)

    def _best(self, candidates: Sequence[Reading], limit: float) -> Reading | None:
        """Return the candidate with the fewest far misses on the sample, then the fewest bits lost.

        One with a finite miss above the limit drops out. The search is best-first: a score only
        grows, so only the leader need be measured on a further row.
        """
        price = CONVENTION_PRICE * len(self.sample)
        queue = [
            _Score(0, price * len(set(reading) ^ set(self.declared)), i, 0)
            for i, reading in enumerate(candidates)
        ]
        heapq.heapify(queue)
        while queue:
            far_misses, bits_lost, i, rows_done = heapq.heappop(queue)
            if rows_done == len(self.sample):
                return candidates[i]
            miss = self._miss(self.sample[rows_done], candidates[i])
            if limit < miss < math.inf:
                continue
            if miss > FAR_MISS:
                far_misses += 1
            if miss:
                bits_lost += max(ALL_BITS + math.log2(min(miss, LARGEST_MISS)), 0)
            heapq.heappush(queue, _Score(far_misses, bits_lost, i, rows_done + 1))
        return None

    def _winner(self, candidates: Sequence[Reading], limit: float) -> Reading | None:
        """Return the best candidate, once rows on which it fails have joined the sample."""
        winner = None
        for _ in range(ROUNDS):
            found = self._best(candidates, limit)
            if found is None or found == winner:
                return found
            winner = found
            fresh = self._fresh_failures(winner)
            if not fresh:
                break
            added = fresh[:SMALLEST_FRESH] + spread(fresh, SPREAD_FRESH)
            self.sample = [*dict.fromkeys(added + self.sample)]
        return winner

    def _fresh_failures(self, reading: Reading) -> list[int]:
        """Return small and cheap rows outside the sample on which the reading fails."""
        errors = self.evidence.errors(reading)
        failed = errors.off if self.strict else errors.beyond(errors.envelope)
        rows = self.evidence.simplest(failed)[:MOST_FRESH]
        return [row for row in rows if row not in self.sample and self.evidence.is_cheap(row)]

    def _is_clearly_better(self, reading: Reading, other: Reading) -> bool:
        """Whether the first is far closer where the two differ, and hardly ever further."""
        options, other_options = _with_options(reading), _with_options(other)
        values = {
            row: (self._values(row, options), self._values(row, other_options))
            for row in self.sample
        }
        rows = [row for row in self.sample if None not in values[row]]
        miss = {row: self._miss(row, reading) for row in rows}
        other_miss = {row: self._miss(row, other) for row in rows}
        if not any(miss.values()):
            return any(other_miss.values())
        wins = [row for row in rows if WIN_FACTOR * miss[row] < other_miss[row]]
        # A rule for ties, say, that still misses ties is not the one that the function follows.
        won_regions = {self.evidence.cases[row].region for row in wins}
        missed_regions = {self.evidence.cases[row].region for row in rows if miss[row]}
        is_partial_win = ORDINARY not in won_regions and not won_regions.isdisjoint(missed_regions)
        if self.judge.quantity.margin and is_partial_win:
            return False
        closer = sum(CLOSER_FACTOR * miss[row] < other_miss[row] for row in rows)
        losses = sum(CLOSER_FACTOR * other_miss[row] < miss[row] for row in rows)
        if closer > len(rows) / 2 and not losses:
            return True
        if self._scale(reading) != self._scale(other):
            differing = len(self.sample)
        else:
            differing = sum(values[row][0] != values[row][1] for row in self.sample)
        return len(wins) > max(WIN_RATIO * losses, 1) and len(wins) >= LEAST_SHARE * differing

    def reading(self) -> Reading:
        """Return the best reading, less any convention that the answers do not bear out."""
        best = self._winner(self.readings, math.inf) or ()
        changed = set(best) ^ set(self.declared)
        for variant in self.judge.quantity.conventions:
            if variant not in changed:
                continue
            toggled = set(best) ^ {variant}
            other = next((r for r in self.readings if set(r) == toggled), self.declared)
            if not self._is_clearly_better(best, other):
                # Search again among the readings that treat this convention as declared.
                self.readings = [r for r in self.readings if (variant in r) != (variant in best)]
                return self.reading()
        return best

    def mistake(self, reading: Reading) -> Reading | None:
        """Return a reading that ends in a known mistake, if one fits better than this reading."""
        candidates = [
            (*base, mistake)
            for base in self._declared_first()
            for mistake in self.evidence.quantity.mistakes
            if compose(base, mistake)
        ]
        best = self._winner(candidates, FAR_MISS)
        return best if best and self._is_clearly_better(best, reading) else None
