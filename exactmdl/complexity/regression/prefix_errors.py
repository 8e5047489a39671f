"""Exact one-step errors in the given order of the rows, for as many first rows as are asked for."""

from collections.abc import Collection, Mapping, Sequence

from exactmdl.complexity.regression.design import ColumnIndices, Design
from exactmdl.complexity.regression.recursive import Ratio, one_step_errors
from exactmdl.exact import limits

SMALLER = "Use fewer rows, regressors or decimals."


class PrefixErrors:
    """Each model is a tuple of independent columns. Its errors are kept.

    A pass gives the errors of every prefix of its columns. So it takes in later columns too, up to
    `growth` times as many as were asked for.
    """

    def __init__(self, design: Design, models: Collection[ColumnIndices], growth: int) -> None:
        self.design, self._models, self._growth = design, set(models), growth
        self._last = max(max(model, default=0) for model in models)
        self._errors: dict[ColumnIndices, Sequence[Ratio]] = {}
        self._bytes = 0.0

    def until(self, model: ColumnIndices, stop: int) -> Sequence[Ratio]:
        """The model's errors on at least the rows before `stop`."""
        if (known := len(self._errors.get(model, ()))) < stop:
            # Each pass starts afresh, so doubling keeps many short questions from adding up.
            self._record(model, min(max(stop, 2 * known), len(self.design)))
        return self._errors[model]

    def check_all(self, stops: Mapping[ColumnIndices, int]) -> None:
        """Refuse now if these models' errors on so many rows are too much work."""
        prefixes = {model[:-1]: stop for model, stop in stops.items()}
        passes = {model: stop for model, stop in stops.items() if prefixes.get(model, 0) < stop}
        work = sum(stop * update_work(self.design, model) for model, stop in passes.items())
        limits.REGRESSION_WORK.check(work, SMALLER)
        memory = sum(stop * error_bytes(self.design, model) for model, stop in stops.items())
        limits.ERROR_BYTES.check(memory, SMALLER)

    def _record(self, model: ColumnIndices, stop: int) -> None:
        design = self.design
        later = range(max(model, default=0) + 1, self._last + 1)
        longest = design.independent((*model, *later)[: self._growth * len(model)])
        if stop * update_work(design, longest) > limits.REGRESSION_WORK.most:
            longest = model
        limits.REGRESSION_WORK.check(stop * update_work(design, longest), SMALLER)
        prefixes = (longest[:k] for k in range(len(longest) + 1))
        new = [p for p in prefixes if p in self._models and len(self._errors.get(p, ())) < stop]
        added = sum((stop - len(self._errors.get(p, ()))) * error_bytes(design, p) for p in new)
        limits.ERROR_BYTES.check(self._bytes + added + stop * row_bytes(design), SMALLER)
        self._errors.update(zip(new, one_step_errors(design.first_rows(stop), new), strict=True))
        self._bytes += added


def update_work(design: Design, columns: ColumnIndices) -> float:
    """The word operations that it takes to add one row to a fit."""
    each_entry = 10 + design.words(columns) ** 1.5
    return float(100 + min(len(design), len(columns)) * len(columns) * each_entry)


def error_bytes(design: Design, columns: ColumnIndices) -> float:
    """The size of one exact error."""
    return 16 * design.words(columns) + 200


def row_bytes(design: Design) -> int:
    """The size of one row in Python's integers."""
    return 100 + 50 * len(design.table)
