"""The steps of Laplace's rule in every context of a long sequence, as a table of costs.

This computes `definitions.markov_steps`; tests/complexity/markov/test_step_costs.py holds it to
that.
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
from exactmdl.complexity.costs import LengthCosts
from exactmdl.complexity.markov.repeats import RepeatsOnDemand
from exactmdl.exact import CodeLength, code_length, exp, to_fmpq
from exactmdl.exact.caching import cached_property
from exactmdl.filters.balls import Indices
from exactmdl.filters.logarithms import fixed_logs_up_to
from exactmdl.models.grams import IntegerArray

# `running_signs` starts only from a ratio of at most this many digits. Every step multiplies that
# ratio, so a long one would make all of them slow.
_SHORT_RATIO_DIGITS = 100


class LaplaceCosts(LengthCosts):
    """Step t of a row has the probability (hits[t] + 1)/(visits[t] + m).

    `visits` counts the earlier occurrences of the context, and `hits` those that the same symbol
    followed. Both are 0 for the uniform code, and for an order that has no context yet.
    """

    error = 2  # An entry is the difference of two logarithms.

    def __init__(
        self,
        repeats: Sequence[RepeatsOnDemand | IntegerArray],
        steps: int,
        symbols: int,
        orders: Sequence[int | None],
    ) -> None:
        super().__init__()
        self._repeats, self._steps, self._symbols, self._orders = repeats, steps, symbols, orders

    def rounded(self, row: int, start: int, stop: int) -> NDArray[np.int64]:
        hits, visits = self._counts(row, start, stop)
        # Entry i of the table is the logarithm of i + 1.
        return self._logs[self._symbols - 1 :].take(visits) - self._logs.take(hits)

    def differ(self, a: int, b: int, start: int, stop: int) -> NDArray[np.bool_]:
        return np.asarray(np.not_equal(*self._odds(a, b, start, stop)))

    def step(self, row: int, time: int) -> CodeLength:
        hits, visits = self._counts(row, time, time + 1)
        return code_length(Fraction(hits.item() + 1, visits.item() + self._symbols))

    def total(self, row: int, times: Indices) -> CodeLength:
        hits, visits = (c[times - times[0]] for c in self._counts(row, times[0], times[-1] + 1))
        return evaluation.length(_log_product(visits, self._symbols) - _log_product(hits, 1))

    def running_signs(self, a: int, b: int, gap: CodeLength, times: Indices) -> list[int] | None:
        # Where a sequence has become periodic, two orders can draw level as 1/t. Their steps then
        # telescope, so the ratio of their probabilities stays a short fraction.
        odds = exp(-gap.nats).short_fraction(_SHORT_RATIO_DIGITS)
        if odds is None:
            return None
        numerators, denominators = self._odds(a, b, times[0], times[-1] + 1)
        offsets = times - times[0]
        factors = map(fmpq, numerators[offsets].tolist(), denominators[offsets].tolist())
        one = fmpq(1)
        signs = []
        for ratio in accumulate(factors, mul, initial=to_fmpq(odds)):
            if ratio > one:  # Row a has the greater probability, and so the shorter past.
                signs.append(-1)
            else:
                signs.append(1 if ratio < one else 0)
        return signs

    @cached_property
    def _logs(self) -> NDArray[np.int64]:
        return fixed_logs_up_to(self._steps + self._symbols)

    def _counts(self, row: int, start: int, stop: int) -> tuple[IntegerArray, IntegerArray]:
        """The hits and the visits of these steps."""
        order = self._orders[row]
        if order is None or order >= self._steps:
            zeros = np.zeros(stop - start, np.uint8)
            return zeros, zeros
        return self._repeats[order + 1][start + 1 : stop + 1], self._repeats[order][start:stop]

    def _odds(self, a: int, b: int, start: int, stop: int) -> tuple[IntegerArray, IntegerArray]:
        """Return row a's probabilities over row b's, as numerators and denominators.

        Each factor is below 2^31, so nothing overflows.
        """
        hits_a, visits_a = (counts.astype(np.int64) for counts in self._counts(a, start, stop))
        hits_b, visits_b = (counts.astype(np.int64) for counts in self._counts(b, start, stop))
        return (hits_a + 1) * (visits_b + self._symbols), (hits_b + 1) * (visits_a + self._symbols)


def _log_product(counts: IntegerArray, offset: int) -> Formula:
    """Σ ln(count + offset). A run of consecutive counts that occur equally often is one factor."""
    values, times = np.unique(counts, return_counts=True)
    ends_a_run = (np.diff(values) != 1) | (np.diff(times) != 0)
    lasts = np.append(np.flatnonzero(ends_a_run), -1)
    firsts = np.append(0, lasts[:-1] + 1)
    runs = zip(values[firsts].tolist(), values[lasts].tolist(), times[lasts].tolist(), strict=True)
    return add(log_rising([low + offset], [high - low + 1]) * c for low, high, c in runs)
