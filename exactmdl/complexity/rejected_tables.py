"""The weight of the tables that the independence test rejects, without visiting each one.

Each cell has an integer weight, in proportion to its probability. A table of counts n_ij then has
the weight n!/Π n_ij! · Π weight^n_ij.

Fix all but the last two cells, which share t counts as (b, t − b). With r rows, b enters the
statistic D as log[(A + b)!/b! · (B + t − b)!/(t − b)!], where A and B are r − 1 more than the rest
of those two columns. That is concave in b. So the accepted b form an interval, whose ends are found
by bisection and whose weight is a difference of two partial sums.

This computes the sum over `definitions.independent_table` < `definitions.free_table`;
tests/complexity/test_rejected_tables.py holds it to that.
"""

from collections.abc import Sequence
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactmdl.codes import formulas, independence_test
from exactmdl.filters.logarithms import fixed_logs_up_to, sign_is_uncertain
from exactmdl.filters.race import BLOCK
from exactmdl.models.grams import IntegerArray

# D is made of three Dirichlet codes: of the rows, the columns and the cells. Each has two
# logarithms for each count, one in its numerator and one in its denominator.
_LOGS_PER_COUNT = 6


class _Compositions(NamedTuple):
    """Each way to split a total among some cells, as a column of counts, with its weight."""

    counts: IntegerArray
    weights: NDArray[np.object_]  # total!/Π count! · Π weight^count


_KnownCompositions = dict[tuple[int, tuple[int, ...]], _Compositions]  # by total and cell weights


def rejected_weight(n: int, table: Sequence[Sequence[int]]) -> int:
    """Σ over the rejected tables of n!/Π n_ij! · Π weight^n_ij, for this table of weights."""
    *others, p, q = (weight for row in table for weight in row)
    test = _IndependenceTest(n, len(table), len(table[0]))
    known: _KnownCompositions = {}
    accepted = 0
    # For the present t, below[b] is the weight of the splits (b', t − b') with b' < b.
    below = np.array([0, 1], object)
    most_compositions = comb(n + len(others) - 1, n)
    totals_at_once = 1 + BLOCK // most_compositions
    for least in range(0, n + 1, totals_at_once):
        totals = range(least, min(least + totals_at_once, n + 1))
        compositions = [_compositions(n - t, tuple(others), known) for t in totals]
        intervals = test.accepted_splits(np.hstack([counts for counts, _ in compositions]))
        for t, (_, weights) in zip(totals, compositions, strict=True):
            first, stop = intervals[:, : len(weights)]
            intervals = intervals[:, len(weights) :]
            accepted += comb(n, t) * (weights @ (below[stop] - below[first]))
            below = np.append(0, below) * p + np.append(below, below[-1:]) * q  # Pascal's rule
    return int(sum(others, p + q) ** n - accepted)


def _compositions(total: int, cells: tuple[int, ...], known: _KnownCompositions) -> _Compositions:
    """Split a total among cells of these weights. The results for their two halves are kept."""
    if len(cells) == 1:
        return _Compositions(np.array([[total]], np.int16), np.array([cells[0] ** total], object))
    if len(cells) == 2:
        rising = np.arange(total + 1, dtype=np.int16)
        terms = np.array(_binomial_terms(total, *cells), object)
        return _Compositions(np.array([rising, rising[::-1]]), terms)
    counts, weights = [], []
    middle = len(cells) // 2
    for part in range(total + 1):
        halves = (part, cells[:middle]), (total - part, cells[middle:])
        for half in halves:
            if half not in known:
                known[half] = _compositions(*half, known)
        # Pair each composition of the left half with each of the right.
        left, right = (known[half] for half in halves)
        repeated = left.counts.repeat(len(right.weights), axis=1)
        counts.append(np.vstack([repeated, np.tile(right.counts, len(left.weights))]))
        weights.append(np.outer(left.weights * comb(total, part), right.weights).ravel())
    return _Compositions(np.hstack(counts), np.hstack(weights))


def _binomial_terms(t: int, p: int, q: int) -> list[int]:
    """C(t, b) p^b q^(t−b) for b = 0, …, t."""
    if not q:
        return [0] * t + [p**t]
    terms = [q**t]
    for b in range(t):
        terms.append(terms[-1] * ((t - b) * p) // ((b + 1) * q))
    return terms


class _IndependenceTest:
    """The independence test on many tables of n counts in r rows and s columns.

    D is a sum of 6n logarithms, taken in fixed point. Where its sign is in doubt, the exact test
    decides.
    """

    def __init__(self, n: int, r: int, s: int) -> None:
        self._n, self._r, self._s = n, r, s
        self._log_factorials = np.append(0, fixed_logs_up_to(n + r * s).cumsum())

    def accepted_splits(self, others: IntegerArray) -> IntegerArray:
        """For each column of counts in the other cells, the start and stop of the accepted b."""
        blocks = (others[:, i : i + BLOCK] for i in range(0, others.shape[1], BLOCK))
        return np.hstack(list(map(self._accepted_in_block, blocks)))

    def _accepted_in_block(self, others: IntegerArray) -> IntegerArray:
        s, logs = self._s, self._log_factorials
        t = self._n - others.sum(axis=0)
        # These are the A and B of the module's docstring.
        left, right = (others[column::s].sum(axis=0) + self._r - 1 for column in (s - 2, s - 1))
        peak = left * (t + 1) // (left + right)  # D rises from b − 1 to b while b is at most this.

        def varying(b: IntegerArray) -> IntegerArray:
            """The part of D that depends on b."""
            rest = t - b
            part: IntegerArray = (
                logs.take(left + b) - logs.take(b) + logs.take(right + rest) - logs.take(rest)
            )
            return part

        fixed = self._statistic([*others, peak, t - peak]) - varying(peak)

        def accepts(b: IntegerArray) -> NDArray[np.bool_]:
            statistic = fixed + varying(b)
            accepted: NDArray[np.bool_] = statistic > 0
            for i in np.flatnonzero(sign_is_uncertain(statistic, _LOGS_PER_COUNT * self._n)):
                table = np.append(others[:, i], [b[i], t[i] - b[i]]).reshape(-1, s)
                accepted[i] = independence_test(table).accepts_null
            return accepted

        def edge(side: int, room: IntegerArray) -> IntegerArray:
            """The last accepted b on one side of the peak, by steps that halve."""
            distance = np.zeros_like(room)
            for power in reversed(range(int(room.max()).bit_length())):
                further = np.minimum(distance + (1 << power), room)
                distance = np.where(accepts(peak + side * further), further, distance)
            last: IntegerArray = peak + side * distance
            return last

        return np.where(accepts(peak), [edge(-1, peak), edge(1, t - peak) + 1], 0)

    def _statistic(self, cells: Sequence[IntegerArray]) -> IntegerArray:
        """Return D in fixed point for many tables. Each array holds the counts of one cell."""
        table = [cells[i : i + self._s] for i in range(0, len(cells), self._s)]
        null, alternative = formulas.independence_test(table)
        statistic = np.zeros(len(cells[0]), np.int64)
        for sign, _, counts, shifts in (alternative - null).terms:  # Each is Σ log_rising.
            for count, shift in zip(counts, shifts, strict=True):
                logs = self._log_factorials[shift - 1 :]
                statistic += (sign * (logs - logs[0])).take(count)
        return statistic
