"""Which of several running totals is the least, decided exactly.

Each competitor is a row of costs, and it leads while its total is the least. The totals are kept as
rounded integers, each within a known error of the truth. A row that is more than twice that error
above the least cannot lead. The others are the candidates, and exact arithmetic decides between
them. numpy is loaded only for a run of many steps.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

if TYPE_CHECKING:
    from numpy.typing import NDArray

Array: TypeAlias = "NDArray[Any]"

BLOCK = 1 << 15  # Steps taken at once: few enough to stay in the cache.
_MACHINE = 2**61  # Two numbers below this add up within 64 bits.


class Costs(Protocol):
    """A table with a row for each competitor and a column for each step.

    It may scale all its costs by one positive factor, and shift them all by one amount.
    """

    @property
    def error(self) -> int:
        """No rounded entry is further than this from the truth."""

    def rounded(self, row: int, start: int, stop: int) -> Array:
        """Return these entries as integers. They end early if the next one is infinite."""

    def compare(self, a: int, b: int, times: Array) -> Array:
        """Return the exact sign of row a's total less row b's after each of these numbers of steps.

        Both totals are finite. For any one pair of rows, the times only rise.
        """


class Leaders(NamedTuple):
    """`leads[i, t]` tells whether `rows[i]` has the least total at the t-th step of a run.

    Where every total is infinite, none leads.
    """

    rows: Array
    leads: Array

    def first(self) -> Array:
        """Return the first row that leads at each step, or 0 if none does."""
        first: Array = self.rows[self.leads.argmax(axis=0)] * self.leads.any(axis=0)
        return first


class Race:
    """The finite totals by row, in rising order of rows, each within `error` of the truth."""

    def __init__(self, totals: dict[int, int], error: int = 0) -> None:
        self._totals = totals
        self._error = error
        self._time = 0

    @property
    def _margin(self) -> int:
        """The most by which the difference of two rounded totals can err."""
        return 2 * self._error

    def candidates(self) -> list[int]:
        """Return the rows that may have the least total."""
        reach = min(self._totals.values(), default=0) + self._margin
        return [row for row, total in self._totals.items() if total <= reach]

    def plus(self, costs: Mapping[int, int], error: int) -> "Race":
        """Return the race one step on. A row that has no cost there is infinite, and is dropped."""
        totals = {row: self._totals[row] + cost for row, cost in costs.items()}
        return Race(totals, self._error + error)

    def run(self, costs: Costs, stop: int) -> Leaders:
        """Go on until `stop` steps are made, and return the leaders after each new one."""
        start = self._time
        before = self._totals
        sums = {row: _running_sums(costs.rounded(row, start, stop)) for row in before}
        finishers = [row for row in before if len(sums[row]) == stop - start]
        self._totals = {row: before[row] + int(sums[row][-1]) for row in finishers}
        self._time = stop
        self._error = self._error + costs.error * (stop - start)
        leaders = self._contenders_by_step(before, sums, stop - start)
        _keep_exact_leaders(leaders, costs, start + 1)
        return leaders

    def _contenders_by_step(
        self, before: dict[int, int], sums: dict[int, Array], steps: int
    ) -> Leaders:
        """Return the rows that may lead at each step, given their totals before and sums since."""
        import numpy as np

        lows = {row: before[row] + int(s.min()) for row, s in sums.items() if len(s)}
        highs = {row: before[row] + int(sums[row].max()) for row in lows}
        # The least total never passes the highest of a row that stays finite.
        ceiling = min((highs[row] for row in self._totals), default=max(highs.values(), default=0))
        rows = [row for row, low in lows.items() if low <= ceiling + self._margin]
        if not rows:
            return Leaders(np.zeros(1, np.intp), np.zeros((1, steps), bool))
        base = min(lows[row] for row in rows)
        beyond = max(highs[row] for row in rows) - base + self._margin + 1  # It stands for ∞.
        fits = beyond < _MACHINE and all(sums[row].dtype != object for row in rows)
        totals = np.full((len(rows), steps), beyond, np.int64 if fits else object)
        for line, row in zip(totals, rows, strict=True):
            offset = before[row] - base
            line[: len(sums[row])] = sums[row].astype(totals.dtype, copy=False) + offset
        close = (totals <= totals.min(axis=0) + self._margin) & (totals < beyond)
        return Leaders(np.array(rows), close)


def _running_sums(entries: Array) -> Array:
    """Return the cumulative sums, in Python's integers if they might overflow 64 bits."""
    largest = max(int(entries.max(initial=0)), -int(entries.min(initial=0)))
    return entries.cumsum(dtype=None if largest * len(entries) < _MACHINE else object)


def _keep_exact_leaders(leaders: Leaders, costs: Costs, first_time: int) -> None:
    """Strike out the candidates that do not lead, in place.

    At each step, each contender is compared exactly with the best of the rows before it.
    """
    import numpy as np

    rows, leads = leaders.rows.tolist(), leaders.leads
    best = leads.argmax(axis=0)
    for i in range(1, len(rows)):
        contested = np.flatnonzero(leads[i] & (best < i))
        holders = best[contested]
        for holder in np.unique(holders).tolist():
            steps = contested[holders == holder]
            signs = costs.compare(rows[i], rows[holder], first_time + steps)
            won, lost = steps[signs < 0], steps[signs > 0]
            leads[:i, won] = False
            leads[i, lost] = False
            best[won] = i
