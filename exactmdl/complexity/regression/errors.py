"""The one-step errors of linear predictors on chosen columns of a design, in each order of rows.

This computes `definitions.one_step_errors` and `definitions.squared_error` on the columns that
`definitions.independent` keeps; tests/complexity/regression/test_errors.py holds it to them.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from exactmdl.complexity.regression.best_order import best_order
from exactmdl.complexity.regression.design import ColumnIndices, Design
from exactmdl.complexity.regression.prefix_errors import (
    SMALLER,
    PrefixErrors,
    error_bytes,
    row_bytes,
    update_work,
)
from exactmdl.complexity.regression.recursive import Ratio, one_step_errors
from exactmdl.complexity.regression.squares import Squares
from exactmdl.exact import InvalidInput, Real, limits
from exactmdl.exact.caching import cached_property
from exactmdl.exact.float_mode import flushes_subnormals

if TYPE_CHECKING:
    from exactmdl.complexity.regression.screening import Screen

ORDERS = ("given", "greedy", "best")
# From this much work on, the errors are screened: they are first enclosed in balls, by `Screen`.
# Exact errors of less work are done before numpy has loaded.
_WORTH_SCREENING = 2_000_000
_WORK_AN_ENTRY = 2  # A step in balls takes as long as so many word operations.
_BYTES_A_BALL = 40  # for its three doubles, and its copy in the search for the leaders
# Rough costs, in word operations, of each set of rows in the search for the best order: it takes
# about so many updates of a fit, and so much work for each row. They decide only what is refused.
_UPDATES_A_SET = 3
_WORK_A_CANDIDATE_ROW = 100


class Coding(NamedTuple):
    """The charged rows in the order in which a model takes them, and its error on each."""

    rows: Sequence[int]
    errors: Sequence[Ratio]


class Choices(NamedTuple):
    """The model that predicts each row in the predictive code, and the squares of its errors."""

    leaders: list[int]
    total: Real
    squares: Callable[[], Iterator[Real]]


class OneStepErrors:
    """The one-step errors of some models, computed on first use and kept.

    Each model is a tuple of columns. The rows from `start` on are charged: their errors count.
    """

    def __init__(
        self, design: Design, models: Collection[ColumnIndices], order: str, start: int
    ) -> None:
        self.design, self.order, self.start = design, order, start
        self._squares = Squares(design)
        self._models = models
        self._last_column = max(max(model, default=0) for model in models)
        self._codings: dict[ColumnIndices, Coding] = {}
        self._totals: dict[ColumnIndices, Real] = {}
        self._work = self._exact_work()
        is_large = order == "given" and self._work >= _WORTH_SCREENING
        self._is_screened = is_large and not flushes_subnormals()
        self._check_size()

    def coding(self, model: ColumnIndices) -> Coding:
        """The exact errors."""
        columns = self._independent[model]
        if columns not in self._codings:
            self._codings[columns] = self._new_coding(columns)
        return self._codings[columns]

    def _new_coding(self, columns: ColumnIndices) -> Coding:
        design, start = self.design, self.start
        if self.order == "given":
            errors = self._prefix_errors.until(columns, len(design))
            return Coding(range(start, len(design)), errors[start:])
        if self.order == "greedy":
            order, (errors,) = self._greedy([columns])
            return Coding(order, errors)
        order = best_order(design, columns, start, self._squares)
        rows = map(design.rows.__getitem__, chain(range(start), order))
        (errors,) = one_step_errors(rows, [columns])
        return Coding(order, errors[start:])

    def total(self, model: ColumnIndices) -> Real:
        """S, the sum of the model's squared errors."""
        columns = self._independent[model]
        if columns not in self._totals:
            if self._is_screened:
                self._totals[columns] = self._screen.total(self._places[columns])
            else:
                self._totals[columns] = self._squares.total(self.coding(model).errors)
        return self._totals[columns]

    def squares(self, model: ColumnIndices) -> Iterator[Real]:
        """The terms of S."""
        if self._is_screened:
            place = self._places[self._independent[model]]
            return self._screen.each([place] * (len(self.design) - self.start))
        return self._each_square(self.coding(model).errors)

    def least_residual(self, model: ColumnIndices) -> Real:
        """The least sum of squared residuals on the rows that are charged."""
        exact = partial(self._exact_residual, model)
        if self._is_screened:
            return self._screen.residual(self._places[self._independent[model]], exact)
        return Real(exact())

    def _exact_residual(self, model: ColumnIndices) -> Fraction:
        return self._charged.residual(model)

    def choices(self, models: Sequence[ColumnIndices]) -> Choices:
        """The predictive code on these models."""
        from exactmdl.complexity.costs import leaders  # It loads numpy.

        steps = len(self.design) - self.start
        if self._is_screened:
            from exactmdl.complexity.regression.screened_costs import ScreenedCosts

            places = [self._places[self._independent[model]] for model in models]
            costs = ScreenedCosts(self._screen, places)
            if costs.is_accurate:
                rows = leaders(costs, len(models), steps).tolist()
                chosen = [places[row] for row in rows]
                return Choices(rows, self._screen.sum(chosen), partial(self._screen.each, chosen))
            stops = {self._independent[model]: len(self.design) for model in models}
            self._prefix_errors.check_all(stops)
        table = self._on_common_rows(models)
        rows = leaders(self._squares.costs(table), len(models), steps).tolist()
        errors = [table[row][time] for time, row in enumerate(rows)]
        return Choices(rows, self._squares.total(errors), partial(self._each_square, errors))

    def _on_common_rows(self, models: Sequence[ColumnIndices]) -> Sequence[Sequence[Ratio]]:
        """The exact errors of these models along the one order of their predictive code."""
        if self.order == "best":
            raise InvalidInput(
                'order="best" has no purely predictive code, as each model takes the rows in an '
                'order of its own. Use order="greedy", or the semi-predictive complexity.'
            )
        if self.order == "given":
            return [self.coding(model).errors for model in models]
        _, errors = self._greedy([self._independent[model] for model in models])
        return errors

    def _each_square(self, errors: Sequence[Ratio]) -> Iterator[Real]:
        return (self._squares.total([error]) for error in errors)

    def _greedy(
        self, models: Sequence[ColumnIndices]
    ) -> tuple[list[int], Sequence[Sequence[Ratio]]]:
        from exactmdl.complexity.regression.greedy_order import greedy_order  # It loads numpy.

        return greedy_order(self.design, models, self.start, self._squares)

    @cached_property
    def _independent(self) -> dict[ColumnIndices, ColumnIndices]:
        """Each model's independent columns. A dependent one would stop the start-up at it."""
        return {model: self.design.independent(model) for model in self._models}

    @cached_property
    def _places(self) -> dict[ColumnIndices, int]:
        """The place in the screen of each distinct tuple of independent columns."""
        distinct = dict.fromkeys(self._independent.values())
        return {columns: place for place, columns in enumerate(distinct)}

    @cached_property
    def _charged(self) -> Design:
        return self.design.part(slice(self.start, None)) if self.start else self.design

    @cached_property
    def _prefix_errors(self) -> PrefixErrors:
        if not self._is_screened:  # All will be asked for.
            return PrefixErrors(self.design, self._places, growth=self._last_column)
        # Nested models are often asked for one after another, and doubling then wastes little.
        are_nested = len([model for model in self._models if self._last_column in model]) == 1
        return PrefixErrors(self.design, self._places, growth=2 if are_nested else 1)

    @cached_property
    def _screen(self) -> "Screen":
        from exactmdl.complexity.regression.screening import Screen  # It loads numpy.

        return Screen(self._prefix_errors, list(self._places), self.start, self._squares)

    def _exact_work(self) -> float:
        """The word operations of all exact errors."""
        n = len(self.design)
        charged = n - self.start
        if self.order == "given":  # One pass serves all the prefixes of its columns.
            passes = (model for model in self._models if self._last_column in model)
            return n * sum(update_work(self.design, model) for model in passes)
        updates = [update_work(self.design, model) for model in self._models]
        if self.order == "greedy":
            limits.GREEDY_ORDER_ROWS.check(charged, "The given order still works.")
            return sum(n * update + charged**2 for update in updates)
        limits.BEST_ORDER_ROWS.check(charged, "The greedy order still works.")
        each_set = (_UPDATES_A_SET * update + _WORK_A_CANDIDATE_ROW * charged for update in updates)
        return float(self.start * sum(updates) + 2**charged * sum(each_set))

    def _check_size(self) -> None:
        """Raise TooLarge at once if the first pass would take too much work or memory."""
        design, models = self.design, self._models
        if self._is_screened:
            prefixes = {model[:k] for model in models for k in range(1, len(model) + 1)}
            # Each prefix has half a matrix on its last column, the later ones, y and the border.
            entries = sum((self._last_column - prefix[-1] + 3) ** 2 / 2 for prefix in prefixes)
            work = len(design) * entries * _WORK_AN_ENTRY
            each_row = _BYTES_A_BALL * (len(models) + 2 * self._last_column)
        else:
            work = self._work
            each_row = row_bytes(design) + int(sum(error_bytes(design, m) for m in models))
        limits.ERROR_BYTES.check(len(design) * each_row, SMALLER)
        limits.REGRESSION_WORK.check(work, SMALLER)
