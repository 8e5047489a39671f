"""The steps of Laplace's rule in every context of a long sequence, as a table of costs.

This computes `definitions.markov_steps`; tests/complexity/markov/test_orders.py holds it to that.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from operator import mul

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from exactmdl.codes import evaluation
from exactmdl.codes.terms import Formula, add, log_rising
from exactmdl.complexity.fixed_point import Integers, fixed_point_logs
from exactmdl.complexity.race import Indices
from exactmdl.exact import CodeLength, code_length, exp, to_fmpq


class LaplaceCosts:
    """Step t of a row has the probability (hits[t] + 1)/(visits[t] + m).

    `visits` counts the earlier occurrences of the context, and `hits` those that the same symbol
    followed. Both are 0 for the uniform code, and for an order that has no context yet.
    """

    def __init__(
        self, repeats: Sequence[Integers], symbols: int, orders: Sequence[int | None]
    ) -> None:
        never = np.broadcast_to(np.uint8(0), len(repeats[0]) - 1)
        self._symbols = symbols
        self._rows = [
            (never, never)
            if order is None or order + 1 >= len(repeats)
            else (repeats[order + 1][1:], repeats[order][:-1])
            for order in orders
        ]
        self._logs = fixed_point_logs(symbols + max(int(v.max(initial=0)) for _, v in self._rows))

    def rounded(self, start: int, stop: int) -> Integers:
        table = np.empty((len(self._rows), stop - start), np.int64)
        for row, (hits, visits) in zip(table, self._rows, strict=True):
            denominators = self._logs[self._symbols - 1 :].take(visits[start:stop])
            np.subtract(denominators, self._logs.take(hits[start:stop]), out=row)
        return table

    def differ(self, a: int, b: int, start: int, stop: int) -> NDArray[np.bool_]:
        return np.asarray(np.not_equal(*self._odds(a, b, slice(start, stop))))

    def step(self, row: int, time: int) -> CodeLength:
        p, q = self._ratios(row, slice(time, time + 1))
        return code_length(Fraction(p.item(), q.item()))

    def total(self, row: int, times: Indices) -> CodeLength:
        hits, visits = self._rows[row]
        denominator = _log_product(visits[times], self._symbols)
        return evaluation.length(denominator - _log_product(hits[times], 1))

    def follow(self, a: int, b: int, gap: CodeLength, times: Indices) -> list[bool] | None:
        # Where a sequence has become periodic, two orders can draw level as 1/t. Their steps then
        # telescope, so the ratio of their probabilities stays a short fraction.
        if (odds := exp(-gap.nats).short_fraction(100)) is None:
            return None
        factors = map(fmpq, *(side.tolist() for side in self._odds(a, b, times)))
        one = fmpq(1)
        return [ratio > one for ratio in accumulate(factors, mul, initial=to_fmpq(odds))]

    def _odds(self, a: int, b: int, times: slice | Indices) -> tuple[Integers, Integers]:
        """Row a's probabilities over row b's. Each factor is below 2^31, so nothing overflows."""
        (p, q), (r, s) = self._ratios(a, times), self._ratios(b, times)
        return p * s, r * q

    def _ratios(self, row: int, times: slice | Indices) -> tuple[Integers, Integers]:
        hits, visits = (counts[times].astype(np.int64) for counts in self._rows[row])
        return hits + 1, visits + self._symbols


def _log_product(counts: Integers, offset: int) -> Formula:
    """Σ ln(count + offset). A run of consecutive counts that occur equally often is one factor."""
    values, times = np.unique(counts, return_counts=True)
    lasts = np.append(np.flatnonzero((np.diff(values) != 1) | (np.diff(times) != 0)), -1)
    firsts = np.append(0, lasts[:-1] + 1)
    runs = zip(values[firsts].tolist(), values[lasts].tolist(), times[lasts].tolist(), strict=True)
    return add(log_rising([low + offset], [high - low + 1]) * c for low, high, c in runs)
