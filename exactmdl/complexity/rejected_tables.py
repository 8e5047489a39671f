"""The weight of the tables that the independence test rejects, without visiting each one.

Fix all but the last two cells, which share t counts as (b, t − b). With r rows, b enters the
statistic D as log[(A + b)!/b! · (B + t − b)!/(t − b)!], where A and B are r − 1 more than the rest
of those two columns. That is concave in b. So the accepted b form an interval, whose ends are found
by bisection and whose weight is a difference of two partial sums.

This computes the sum over `definitions.independent_table` < `definitions.free_table`;
tests/complexity/test_power.py holds it to that.
"""

from collections.abc import Sequence
from itertools import chain, combinations
from math import comb
from typing import Any

import numpy as np
from flint import fmpz
from numpy.typing import NDArray

from exactmdl.codes import formulas, independence_test
from exactmdl.complexity.fixed_point import BLOCK, Integers, fixed_point_logs


def rejected_weight(n: int, weights: Sequence[Sequence[int]]) -> fmpz:
    """Σ over the rejected tables of n!/Π n_ij! · Π weight^n_ij."""
    flat = [fmpz(weight) for row in weights for weight in row]
    test = _Test(n, len(weights), len(weights[0]))
    partial_tables = _compositions(n, len(flat) - 1)  # Each is t, and then the other cells.
    blocks = np.split(partial_tables, range(BLOCK, len(partial_tables), BLOCK))
    firsts, stops = np.hstack([test.accepted_splits(block) for block in blocks])

    factorials = np.cumprod([fmpz(max(count, 1)) for count in range(n + 1)])
    powers = [np.cumprod([fmpz(1), *[weight] * n]) for weight in flat]

    def terms(total: int, counts: Any, cells: slice) -> NDArray[Any]:
        """total!/Π count! · Π weight^count, for each column of counts."""
        ways = factorials[total] // factorials[counts].prod(axis=0)
        for power, count in zip(powers[cells], counts, strict=True):
            ways *= power[count]
        return np.asarray(ways)

    accepted, bounds = fmpz(0), np.searchsorted(partial_tables[:, 0], range(n + 2))
    for t in range(n + 1):
        b = np.arange(t + 1)
        below = np.cumsum([fmpz(0), *terms(t, np.array([b, t - b]), slice(-2, None))])
        at = bounds[t] + np.flatnonzero((firsts < stops)[bounds[t] : bounds[t + 1]])
        others = terms(n - t, partial_tables[at, 1:].T, slice(-2))
        accepted += comb(n, t) * (others @ (below[stops[at]] - below[firsts[at]]))
    return sum(flat, fmpz(0)) ** n - accepted


def _compositions(n: int, parts: int) -> Integers:
    """Each way to write n as an ordered sum, in lexicographic order, by stars and bars."""
    bars = chain.from_iterable(combinations(range(n + parts - 1), parts - 1))
    places = np.fromiter(bars, np.int16).reshape(-1, parts - 1)
    return np.diff(places, prepend=np.int16(-1), append=np.int16(n + parts - 1)) - np.int16(1)


class _Test:
    """The independence test on many tables of n counts in r rows and s columns."""

    def __init__(self, n: int, r: int, s: int) -> None:
        self._n, self._r, self._s = n, r, s
        self._log_factorials = np.append(0, fixed_point_logs(n + r * s).cumsum())

    def accepted_splits(self, partial_tables: Integers) -> tuple[Integers, Integers]:
        """For each (t, other cells), the first accepted b and the end of their run."""
        t, *others = partial_tables.T.astype(np.intp, order="C")
        s = self._s
        left, right = (sum(others[column::s]) + self._r - 1 for column in (s - 2, s - 1))
        peak = left * (t + 1) // (left + right)  # D rises from b − 1 to b while b is at most this.

        def edge(inside: Integers, outside: Integers) -> Integers:
            """The rejected b nearest the peak, on the way from `inside` to `outside`."""
            while len(at := np.flatnonzero(abs(inside - outside) > 1)):
                b = (inside[at] + outside[at]) // 2
                accepted = self._accepts([*(cell[at] for cell in others), b, t[at] - b])
                inside[at[accepted]], outside[at[~accepted]] = b[accepted], b[~accepted]
            return outside

        return edge(peak + 1, np.full_like(t, -1)) + 1, edge(peak.copy(), t + 1)

    def _accepts(self, cells: Sequence[Integers]) -> NDArray[np.bool_]:
        """Whether D ≥ 0. Rounded logarithms decide, or else the exact test."""
        table = [cells[i : i + self._s] for i in range(0, len(cells), self._s)]
        null, alternative = formulas.independence_test(table)
        terms, statistic = (alternative - null).terms, np.zeros(len(cells[0]), np.int64)
        for sign, _, counts, shifts in terms:  # Each is ± the logarithms of n factors.
            for count, shift in zip(counts, shifts, strict=True):
                logs = self._log_factorials[shift - 1 :]
                statistic += sign * (logs[count] - logs[0])
        accepted = statistic > 0
        for i in np.flatnonzero(abs(statistic) <= len(terms) * self._n):
            accepted[i] = independence_test(
                [[cell[i] for cell in row] for row in table]
            ).accepts_null
        return accepted
