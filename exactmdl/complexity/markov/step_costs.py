"""The steps of Laplace's rule in every context of a long sequence, as a table of costs."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from operator import mul

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from exactmdl.complexity.markov.grams import Integers
from exactmdl.complexity.race import BLOCK, Indices
from exactmdl.exact import LN2, CodeLength, Real, code_length, exp, log_gamma_sum, to_fmpq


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
        nats = _log_product(visits[times], self._symbols) - _log_product(hits[times], 1)
        return CodeLength(nats=nats)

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


def _log_product(counts: Integers, offset: int) -> Real:
    """Σ ln(count + offset). A run of consecutive counts that occur equally often is two ln Γ."""
    values, times = np.unique(counts, return_counts=True)
    lasts = np.append(np.flatnonzero((np.diff(values) != 1) | (np.diff(times) != 0)), -1)
    firsts = np.append(0, lasts[:-1] + 1)
    runs = zip(values[firsts].tolist(), values[lasts].tolist(), times[lasts].tolist(), strict=True)
    return log_gamma_sum(
        term for low, high, c in runs for term in ((high + offset + 1, c), (low + offset, -c))
    )


def fixed_point_logs(most: int) -> Integers:
    """2^40 ln v for v = 1, …, most < 2^31, each less than 1 away from the truth.

    numpy promises no accuracy for `log`, so this uses only operations that IEEE 754 rounds
    correctly. With v = f·2^e and z = (f − 1)/(f + 1) in [−1/3, 0], ln v = e ln 2 + 2 artanh z.
    Thirteen terms of the series leave less than 2^−46, the roundings add less than 2^−45, and
    the last rounding to an integer adds 1/2.
    """
    logs = np.empty(most, np.int64)
    ln2 = float(LN2)
    for start in range(0, most, BLOCK):
        f, e = np.frexp(np.arange(start + 1, min(start + BLOCK, most) + 1, dtype=np.float64))
        z = (f - 1) / (f + 1)
        square, series = z * z, np.zeros_like(z)
        for power in range(25, 0, -2):
            series *= square
            series += 2 / power
        logs[start : start + BLOCK] = np.rint((e * ln2 + z * series) * 2.0**40)
    return logs
