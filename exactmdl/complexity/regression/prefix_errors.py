"""Exact one-step errors in the given order of the rows, for as many first rows as are asked for."""

from collections.abc import Collection, Mapping, Sequence

from exactmdl.complexity.regression.design import PRODUCT_EXPONENT, ColumnIndices, Design
from exactmdl.complexity.regression.recursive import Ratio, one_step_errors
from exactmdl.exact import limits

SMALLER = "Use fewer rows, regressors or decimals."

# Rough costs of Python's own objects and calls, beside those of the digits. They decide only what
# is refused and what is screened.
_WORK_AN_UPDATE = 100  # word operations
_WORK_AN_ENTRY = 10
_BYTES_AN_ERROR = 200  # a tuple of two of flint's integers
_BYTES_A_ROW = 100  # a tuple
_BYTES_A_CELL = 50  # one of Python's integers, and its place in the tuple
_BYTES_AN_ERROR_WORD = 16  # 8 in the numerator, and 8 in the denominator


class PrefixErrors:
    """The errors of some models on a prefix of the rows, which grows as more is asked for.

    Each model is a tuple of independent columns. A pass over the rows also gives the errors of
    every leading run of its columns. So it takes in later columns too, up to `growth` times as many
    as were asked for.
    """

    def __init__(self, design: Design, models: Collection[ColumnIndices], growth: int) -> None:
        self.design, self._models, self._growth = design, set(models), growth
        self._last_column = max(max(model, default=0) for model in models)
        self._errors: dict[ColumnIndices, Sequence[Ratio]] = {}
        self._bytes = 0.0

    def until(self, model: ColumnIndices, stop: int) -> Sequence[Ratio]:
        """The model's errors on at least the rows before `stop`."""
        known = self._known_rows(model)
        if known < stop:
            # Each pass starts afresh, so doubling keeps many short questions from adding up.
            self._record(model, min(max(stop, 2 * known), len(self.design)))
        return self._errors[model]

    def check_all(self, stops: Mapping[ColumnIndices, int]) -> None:
        """Raise TooLarge if each model's errors up to its stop are too much work or memory."""
        # A model needs no pass of its own if that of a model with one more column goes as far.
        prefixes = {model[:-1]: stop for model, stop in stops.items()}
        passes = {model: stop for model, stop in stops.items() if prefixes.get(model, 0) < stop}
        work = sum(stop * update_work(self.design, model) for model, stop in passes.items())
        limits.REGRESSION_WORK.check(work, SMALLER)
        memory = sum(stop * error_bytes(self.design, model) for model, stop in stops.items())
        limits.ERROR_BYTES.check(memory, SMALLER)

    def _known_rows(self, model: ColumnIndices) -> int:
        return len(self._errors.get(model, ()))

    def _record(self, model: ColumnIndices, stop: int) -> None:
        """Pass over the rows before `stop`, and keep the errors of each model that this serves."""
        design = self.design
        later = range(max(model, default=0) + 1, self._last_column + 1)
        longest = design.independent((*model, *later)[: self._growth * len(model)])
        if stop * update_work(design, longest) > limits.REGRESSION_WORK.most:
            longest = model
        limits.REGRESSION_WORK.check(stop * update_work(design, longest), SMALLER)
        prefixes = (longest[:k] for k in range(len(longest) + 1))
        served = [p for p in prefixes if p in self._models and self._known_rows(p) < stop]
        added = sum((stop - self._known_rows(p)) * error_bytes(design, p) for p in served)
        limits.ERROR_BYTES.check(self._bytes + added + stop * row_bytes(design), SMALLER)
        errors = one_step_errors(design.first_rows(stop), served)
        self._errors.update(zip(served, errors, strict=True))
        self._bytes += added


def update_work(design: Design, columns: ColumnIndices) -> float:
    """The word operations that it takes to add one row to a fit."""
    entries = min(len(design), len(columns)) * len(columns)
    each_entry = _WORK_AN_ENTRY + design.words(columns) ** PRODUCT_EXPONENT
    return float(_WORK_AN_UPDATE + entries * each_entry)


def error_bytes(design: Design, columns: ColumnIndices) -> float:
    """The size of one exact error."""
    return _BYTES_AN_ERROR_WORD * design.words(columns) + _BYTES_AN_ERROR


def row_bytes(design: Design) -> int:
    """The size of one row in Python's integers."""
    return _BYTES_A_ROW + _BYTES_A_CELL * len(design.table)
