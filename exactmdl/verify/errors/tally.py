"""The errors of a sweep, in constant memory: their totals, and the few inputs worth keeping."""

import numpy as np

from exactmdl.verify.errors.measuring import AnswerAt, BatchErrors, Judge
from exactmdl.verify.errors.summary import RegionError
from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.quantities.quantity import Reading
from exactmdl.verify.subjects.answers import Answer

FIRST_FAILURES = 50
# The failures to keep, by how many came before: the first ones, and then ever fewer.
KEPT_FAILURES = np.union1d(np.arange(FIRST_FAILURES), np.geomspace(1, 10**10, 250).astype(np.int64))


class Tally:
    """`kept` has failures from all over the domain, and each input that set a record."""

    def __init__(self, judge: Judge, reading: Reading) -> None:
        self.judge, self.reading = judge, reading
        self.kept: dict[Arguments, Answer] = {}
        self.inputs = self.failed = self.unbounded = self.refused = 0
        self._records: dict[str, float] = {}
        self.worst_ulps = self.worst_absolute = self._sum = self._excess = 0.0
        self.worst: Arguments | None = None
        self.last_failure: list[tuple[Arguments, Answer]] = []

    def add(self, errors: BatchErrors, row: AnswerAt) -> None:
        """Count a batch. Rows that have no exact value are refused, and have no error."""
        ulps, absolute, failing = errors.ulps, errors.absolute, errors.failed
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
        for name in "absolute", "relative":  # They give the errors on everyday inputs.
            column = getattr(errors, name)
            if column[i := int(column.argmax())] > self._records.get(name, 0):
                self._records[name] = column[i]
                notable.append(i)
        self.kept.update(map(row, notable))
        self.inputs += int(np.count_nonzero(errors.compared))
        self.refused += int(np.count_nonzero(~errors.compared))
        self.failed += int(np.count_nonzero(failing))
        self._sum += float(ulps.sum())
        self.worst_absolute = max(self.worst_absolute, float(absolute.max()))
        self.judge.tighten(errors._replace(ulps=ulps), row, self.reading, self.worst_ulps)
        if ulps[i := int(ulps.argmax())] > self.worst_ulps:
            self.worst_ulps, (self.worst, answer) = float(ulps[i]), row(i)
            self.kept[self.worst] = answer

    @property
    def summary(self) -> RegionError:
        mean = self._sum / max(self.inputs - self.unbounded, 1)
        counts = self.inputs, self.failed, self.unbounded
        return RegionError(*counts, self.worst_ulps, mean, self.worst_absolute)
