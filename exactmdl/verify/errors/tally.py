"""The errors of a sweep, in constant memory: their totals, and the few inputs worth keeping."""

import numpy as np

from exactmdl.filters.balls import Doubles, Mask
from exactmdl.verify.errors.measuring import AnswerAt, BatchErrors, Judge
from exactmdl.verify.errors.summary import RegionError
from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.quantities.quantity import Reading
from exactmdl.verify.subjects.answers import Answer

# The failures to keep, by how many came before: the first ones, which are the smallest, and then
# 25 to each power of ten, up to more than any sweep has. A few hundred are enough for a diagnosis.
FIRST_FAILURES = 50
KEPT_FAILURES = np.union1d(np.arange(FIRST_FAILURES), np.geomspace(1, 10**10, 250).astype(np.int64))


class Tally:
    """The running totals of a sweep.

    `kept` has failures from all over the domain, and each input that set a record.
    """

    def __init__(self, judge: Judge, reading: Reading) -> None:
        self.judge, self.reading = judge, reading
        self.kept: dict[Arguments, Answer] = {}
        self.inputs = self.failed = self.unbounded = self.refused = 0
        self.worst_ulps = self.worst_absolute = 0.0
        self.worst: Arguments | None = None
        self.last_failure: list[tuple[Arguments, Answer]] = []
        self._total_ulps = 0.0
        self._records: dict[str, float] = {}

    def add(self, errors: BatchErrors, answer_at: AnswerAt) -> None:
        """Count a batch. Rows that have no exact value are refused, and have no error."""
        ulps, absolute, failing = errors.ulps, errors.absolute, errors.failed
        notable: list[int] = []
        if failing.any():
            places = np.flatnonzero(failing)
            ranks = KEPT_FAILURES - self.failed  # Among the failures of this batch.
            notable += places[ranks[(ranks >= 0) & (ranks < len(places))]].tolist()
            self.last_failure = [answer_at(int(places[-1]))]
            unbounded = np.isinf(ulps)
            if unbounded.any():
                notable += self._count_unbounded(unbounded)
                ulps, absolute = np.where(unbounded, 0, ulps), np.where(unbounded, 0, absolute)
            # The error furthest beyond rounding decides between inaccurate and wrong.
            with np.errstate(all="ignore"):
                excess = np.nan_to_num(absolute * failing / errors.envelope)
            notable += self._new_record("excess", excess)
        # These two give the errors on everyday inputs.
        notable += self._new_record("absolute", errors.absolute)
        notable += self._new_record("relative", errors.relative)
        self.kept.update(map(answer_at, notable))
        self.inputs += int(np.count_nonzero(errors.compared))
        self.refused += int(np.count_nonzero(~errors.compared))
        self.failed += int(np.count_nonzero(failing))
        self._total_ulps += float(ulps.sum())
        self.worst_absolute = max(self.worst_absolute, float(absolute.max()))
        self._update_worst(errors._replace(ulps=ulps), answer_at)

    def _count_unbounded(self, unbounded: Mask) -> list[int]:
        """Count the unbounded errors of a batch, and return the rows of those to keep."""
        kept: list[int] = []
        if self.unbounded < FIRST_FAILURES:
            kept = np.flatnonzero(unbounded)[:FIRST_FAILURES].tolist()
        self.unbounded += int(unbounded.sum())
        return kept

    def _new_record(self, name: str, values: Doubles) -> list[int]:
        """Return the row of the largest value if it beats the record of this name, or no row."""
        row = int(values.argmax())
        if values[row] > self._records.get(name, 0):
            self._records[name] = values[row]
            return [row]
        return []

    def _update_worst(self, errors: BatchErrors, answer_at: AnswerAt) -> None:
        """Keep the input with the most ulps so far. Its error is first made exact."""
        self.judge.tighten(errors, answer_at, self.reading, self.worst_ulps)
        row = int(errors.ulps.argmax())
        if errors.ulps[row] > self.worst_ulps:
            self.worst_ulps = float(errors.ulps[row])
            self.worst, answer = answer_at(row)
            self.kept[self.worst] = answer

    @property
    def summary(self) -> RegionError:
        mean = self._total_ulps / max(self.inputs - self.unbounded, 1)
        return RegionError(
            self.inputs, self.failed, self.unbounded, self.worst_ulps, mean, self.worst_absolute
        )
