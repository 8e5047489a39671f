"""The errors of a sweep, in constant memory: their totals, and the few inputs worth keeping."""

from collections.abc import Callable

import numpy as np

from exactmdl.verify.answers import Answer
from exactmdl.verify.measuring import Errors, Judge
from exactmdl.verify.quantity import Reading
from exactmdl.verify.report import RegionError
from exactmdl.verify.sampling import Arguments

FIRST_FAILURES = 50
# The failures to keep, by how many came before: the first ones, and then ever fewer.
KEPT_FAILURES = np.union1d(np.arange(FIRST_FAILURES), np.geomspace(1, 10**10, 250).astype(np.int64))
MOST_TIES = 100  # A constant error ties for the worst on a whole range of inputs.


class Tally:
    """`kept` has failures from all over the domain, and each input that set a record."""

    def __init__(self, judge: Judge, reading: Reading) -> None:
        self.judge, self.reading = judge, reading
        self.kept: dict[Arguments, Answer] = {}
        self.inputs = self.failed = self.unbounded = 0
        self.worst_ulps = self.worst_absolute = self._sum = self._excess = 0.0
        self.worst: Arguments | None = None
        self.last_failure: list[tuple[Arguments, Answer]] = []

    def add(self, errors: Errors, row: Callable[[int], tuple[Arguments, Answer]]) -> None:
        """Count a batch. Rows that have no exact value are no inputs, and have no error."""
        ulps, absolute, failing = errors.ulps, errors.absolute, ~errors.passed
        notable: list[int] = []
        if failing.any():
            places, ranks = np.flatnonzero(failing), KEPT_FAILURES - self.failed
            notable += places[ranks[(ranks >= 0) & (ranks < len(places))]].tolist()
            self.last_failure = [row(int(places[-1]))]
            if (unbounded := np.isinf(ulps)).any():
                if self.unbounded < FIRST_FAILURES:
                    notable += np.flatnonzero(unbounded)[:FIRST_FAILURES].tolist()
                self.unbounded += int(unbounded.sum())
                ulps, absolute = np.where(unbounded, 0, ulps), np.where(unbounded, 0, absolute)
            # The error furthest beyond rounding decides between inaccurate and wrong.
            with np.errstate(all="ignore"):
                excess = np.nan_to_num(absolute * failing / errors.envelope)
            if excess[i := int(excess.argmax())] > self._excess:
                self._excess = excess[i]
                notable.append(i)
        self.kept.update(map(row, notable))
        self.inputs += len(ulps) - int(np.isnan(errors.exact).sum())
        self.failed += int(np.count_nonzero(failing))
        self._sum += float(ulps.sum())
        self.worst_absolute = max(self.worst_absolute, float(absolute.max()))
        self._find_worst(ulps, row)

    def _find_worst(
        self, bounds: np.ndarray, row: Callable[[int], tuple[Arguments, Answer]]
    ) -> None:
        """Measure exactly each error whose upper bound exceeds the worst one so far."""
        above = np.flatnonzero(bounds > self.worst_ulps)
        for count, i in enumerate(above[np.argsort(-bounds[above], kind="stable")]):
            if bounds[i] <= self.worst_ulps:
                break
            if count >= MOST_TIES and bounds[i] <= self.worst_ulps * (1 + 2**-45):
                self.worst_ulps = float(bounds[i])  # Still the worst error, rounded up.
                break
            arguments, answer = row(int(i))
            exact = self.judge.exact(arguments, self.reading)
            if (ulps := self.judge.tolerance.error(answer, exact).ulps) > self.worst_ulps:
                self.worst_ulps, self.worst, self.kept[arguments] = ulps, arguments, answer

    @property
    def summary(self) -> RegionError:
        mean = self._sum / max(self.inputs - self.unbounded, 1)
        counts = self.inputs, self.failed, self.unbounded
        return RegionError(*counts, self.worst_ulps, mean, self.worst_absolute)
