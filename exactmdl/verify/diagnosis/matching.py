"""Which conventions, and which known mistake, a function follows best.

Candidates are compared in doubles on a sample of the rows. Those on which the winner fails join the
sample, until the winner stands. Its errors are then measured on all rows.
"""

import heapq
import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from exactmdl.verify.errors.envelope import as_double, envelopes
from exactmdl.verify.errors.evidence import Evidence, spread
from exactmdl.verify.inputs.regions import ORDINARY
from exactmdl.verify.quantities.quantity import Reading, compose, scale_of

SAMPLE, ROUNDS, MOST_FRESH = 12, 4, 300
FAR = 0.1  # No error that is a larger share of max(1, |exact|) is nearer than another.
NEAR = 1e-3  # A miss by more than this share is a far one, which rules a mistake out.
PRICE = 2.0  # In binary digits gained on each row: what a convention must earn against noise.
# The wins that a convention needs: for each loss, and as a share of the rows that differ.
WIN_RATIO, LEAST_SHARE = 4, 0.2


class Matcher:
    """Unless it is `strict`, an error within the rounding envelope is no miss."""

    def __init__(self, evidence: Evidence, declared: Reading, strict: bool = False) -> None:
        self.strict = strict
        self.evidence, self.declared, self.judge = evidence, declared, evidence.judge
        self.readings = sorted(evidence.quantity.readings(), key=lambda r: r != declared)
        self.sample = spread(evidence.ordinary, SAMPLE)[::-1]  # Small inputs often fit by chance.
        self.miss, self._values = cache(self._miss), cache(self._unscaled_values)
        self._scale = cache(lambda reading: float(scale_of(reading)))
        self._allowance = cache(self._envelope)

    def _unscaled_values(self, row: int, options: Reading) -> list[float] | None:
        exact = self.judge.unscaled(self.evidence.inputs[row], options)
        return exact and list(map(float, exact.values))

    def _envelope(self, row: int) -> float:
        inputs = [self.evidence.inputs[row]]
        return float(envelopes(self.judge.quantity, inputs, np.zeros(1), self.judge.epsilon)[0])

    def _miss(self, row: int, reading: Reading) -> float:
        """The error as a share of max(1, |exact|), or 0 if it may be rounding or is tolerated."""
        values = self._values(row, tuple(variant for variant in reading if variant.options))
        answer, tolerance = self.evidence.answers[row], self.judge.tolerance
        if values is None:
            return 0.0
        if not values or not all(map(math.isfinite, values)):
            return FAR * (answer.is_finite and all(map(math.isfinite, answer.values)))
        if not answer.is_finite or len(values) != len(answer.values):
            return math.inf
        scale = self._scale(reading)
        gap = max(abs(float(x) - y * scale) for x, y in zip(answer.values, values, strict=True))
        size = max(abs(y) for y in values) * abs(scale)
        allowed = 0 if self.strict else self._allowance(row)
        if not tolerance.decisions:
            share = (64 + tolerance.max_ulps) * tolerance.epsilon + tolerance.rel_tol
            allowed += as_double(share) * size + as_double(tolerance.abs_tol)
        return 0.0 if gap <= allowed else min(gap / max(size, 1), FAR)

    def _best(self, candidates: Sequence[Reading], limit: float) -> Reading | None:
        """The one with the fewest far misses, then the least loss. Only the leader is extended."""
        price = PRICE * len(self.sample) / 4
        queue = [
            (0, price * len(set(reading) ^ set(self.declared)), i, 0)
            for i, reading in enumerate(candidates)
        ]
        heapq.heapify(queue)
        while queue:
            misses, digits, i, done = heapq.heappop(queue)
            if done == len(self.sample):
                return candidates[i]
            miss = self.miss(self.sample[done], candidates[i])
            if not limit < miss < math.inf:
                lost = max(64 + math.log2(min(miss, FAR)), 0) if miss else 0
                heapq.heappush(queue, (misses + (miss > NEAR), digits + lost, i, done + 1))
        return None

    def _winner(self, candidates: Sequence[Reading], limit: float) -> Reading | None:
        winner = None
        for _ in range(ROUNDS):
            if (found := self._best(candidates, limit)) is None or found == winner:
                return found
            winner, errors = found, self.evidence.errors(found)
            failing = self.evidence.simplest(
                errors.off if self.strict else errors.beyond(errors.envelope)
            )
            fresh = [row for row in failing[:MOST_FRESH] if row not in self.sample]
            if not (fresh := [*filter(self.evidence.is_cheap, fresh)]):
                break
            self.sample = [*dict.fromkeys(fresh[:3] + spread(fresh, 5) + self.sample)]
        return winner

    def _earns(self, reading: Reading, other: Reading) -> bool:
        """Whether the first is far closer where the two differ, and hardly ever further."""
        options = [tuple(variant for variant in r if variant.options) for r in (reading, other)]
        rows = [
            (self.miss(row, reading), self.miss(row, other), self.evidence.cases[row].region)
            for row in self.sample
            if None not in (self._values(row, options[0]), self._values(row, options[1]))
        ]
        missed = {region for a, _, region in rows if a}
        if not missed:
            return any(b for _, b, _ in rows)
        won = [region for a, b, region in rows if 1000 * a < b]
        # A rule for ties, say, that still misses ties is not the one that the function follows.
        if self.judge.quantity.margin and ORDINARY not in won and missed & set(won):
            return False
        differ = sum(
            self._scale(reading) != self._scale(other)
            or self._values(row, options[0]) != self._values(row, options[1])
            for row in self.sample
        )
        closer, further = sum(8 * a < b for a, b, _ in rows), sum(8 * b < a for a, b, _ in rows)
        if closer > len(rows) / 2 and not further:
            return True
        return len(won) > max(WIN_RATIO * further, 1) and len(won) >= LEAST_SHARE * differ

    def reading(self) -> Reading:
        """The best reading, less any convention that the answers do not bear out."""
        best = self._winner(self.readings, math.inf) or ()
        changed = set(best) ^ set(self.declared)
        for variant in filter(changed.__contains__, self.judge.quantity.conventions):
            toggled = set(best) ^ {variant}
            other = next((r for r in self.readings if set(r) == toggled), self.declared)
            if not self._earns(best, other):
                self.readings = [r for r in self.readings if (variant in r) != (variant in best)]
                return self.reading()
        return best

    def mistake(self, reading: Reading) -> Reading | None:
        """A reading that ends in a known mistake, if one fits better than this reading."""
        quantity = self.evidence.quantity
        candidates = [
            (*base, mistake)
            for base in sorted(quantity.readings(), key=lambda r: r != self.declared)
            for mistake in quantity.mistakes
            if compose(base, mistake)
        ]
        best = self._winner(candidates, NEAR)
        return best if best and self._earns(best, reading) else None
