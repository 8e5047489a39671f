"""The one-step errors of linear predictors on chosen columns of a design, in each order of rows.

This computes `definitions.one_step_errors` and `definitions.squared_error` on the columns that
`definitions.independent` keeps; tests/complexity/regression/test_errors.py holds it to them.
"""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from flint import arb

from exactmdl.complexity.regression.best_order import best_order
from exactmdl.complexity.regression.design import Columns, Design
from exactmdl.complexity.regression.recursive import Ratio, one_step_errors
from exactmdl.complexity.regression.squares import Squares
from exactmdl.exact import InvalidInput, Real, ball_of, deferred, limits
from exactmdl.exact.caching import cached_property
from exactmdl.exact.precision import FIRST_PRECISION

if TYPE_CHECKING:
    from exactmdl.complexity.regression.screening import Tail

ORDERS = ("given", "greedy", "best")
# From so many rows for every 25 columns, balls on arrays give a rounded S sooner than exact errors.
_MANY_ROWS = 1000
_SCREENING_GAIN = 4
_SMALLER = "Use fewer rows, regressors or decimals."


class Coding(NamedTuple):
    """The charged rows in the order in which a model takes them, and its error on each."""

    rows: Sequence[int]
    errors: Sequence[Ratio]


class Errors:
    """Each model is a tuple of columns. Its errors are computed on first use, and kept."""

    def __init__(self, design: Design, models: Collection[Columns], order: str, start: int) -> None:
        self.design, self.order, self.start = design, order, start
        self.squares = Squares(design)
        self._models = models
        self._last = max(max(model, default=0) for model in models)
        self._codings: dict[Columns, Coding] = {}
        self._totals: dict[Columns, Real] = {}
        self._screened: dict[Columns, tuple[Real, Tail] | None] = {}
        self._work = self._checked_work()

    def coding(self, model: Columns) -> Coding:
        columns = self._used[model]
        if columns in self._codings:
            return self._codings[columns]
        limits.REGRESSION_WORK.check(self._work, _SMALLER)
        if self.order == "greedy":
            rows, (errors,) = self._greedy([columns])
            self._codings[columns] = Coding(rows, errors)
        elif self.order == "best":
            self._record([columns], best_order(self.design, columns, self.start, self.squares))
        else:
            prefixes = self._one_pass(model, self._codings)
            self._record(prefixes, range(self.start, len(self.design)))
        return self._codings[columns]

    def on_common_rows(self, models: Sequence[Columns]) -> Sequence[Sequence[Ratio]]:
        """The errors of these models along the one order of their predictive code."""
        if self.order == "best":
            raise InvalidInput(
                'order="best" has no purely predictive code, as each model takes the rows in an '
                'order of its own. Use order="greedy", or the semi-predictive complexity.'
            )
        if self.order == "given":
            return [self.coding(model).errors for model in models]
        return self._greedy([self._used[model] for model in models])[1]

    def total(self, model: Columns) -> Real:
        """S, the sum of the model's squared errors."""
        if (columns := self._used[model]) not in self._totals:
            exact = partial(self._exact_total, model)
            ball = partial(self._ball, model)
            self._totals[columns] = deferred(ball, exact) if self._worth_screening else exact()
        return self._totals[columns]

    @cached_property
    def _used(self) -> dict[Columns, Columns]:
        """Each model's independent columns. A dependent one would stop the start-up at it."""
        return {model: self.design.independent(model) for model in self._models}

    @cached_property
    def _wanted(self) -> set[Columns]:
        return set(self._used.values())

    @cached_property
    def _worth_screening(self) -> bool:
        # Different columns with one span have the same errors, which only the exact lists show.
        spans_differ = all(self.design.basis.issuperset(columns) for columns in self._wanted)
        return self._has_many_rows and spans_differ

    @property
    def _has_many_rows(self) -> bool:
        charged = len(self.design) - self.start
        return self.order == "given" and charged >= _MANY_ROWS * (1 + self._last // 25)

    def _one_pass(self, model: Columns, done: Collection[Columns]) -> list[Columns]:
        """The columns of this model, and of the others that one pass can serve, shortest first.

        A pass gives the errors of every prefix of its columns, so it is made a long one.
        """
        later = range(max(model, default=0) + 1, self._last + 1)
        longest = self.design.independent((*model, *later))
        prefixes = (longest[:k] for k in range(len(longest) + 1))
        return [prefix for prefix in prefixes if prefix in self._wanted and prefix not in done]

    def _record(self, prefixes: Sequence[Columns], order: Sequence[int]) -> None:
        rows = map(self.design.rows.__getitem__, chain(range(self.start), order))
        for prefix, errors in zip(prefixes, one_step_errors(rows, prefixes), strict=True):
            self._codings[prefix] = Coding(order, errors[self.start :])

    def _greedy(self, models: Sequence[Columns]) -> tuple[list[int], Sequence[Sequence[Ratio]]]:
        from exactmdl.complexity.regression.greedy_order import greedy_order  # It loads numpy.

        return greedy_order(self.design, models, self.start, self.squares)

    def _exact_total(self, model: Columns) -> Real:
        return self.squares.total(self.coding(model).errors)

    def _ball(self, model: Columns, precision: int) -> arb:
        """The first ball of S comes from the screen if it can, and finer ones from exact errors."""
        columns = self._used[model]
        if precision <= FIRST_PRECISION and columns not in self._codings:
            if columns not in self._screened:
                self._screen(self._one_pass(model, self._screened))
            if (screened := self._screened[columns]) is not None:
                head, tail = screened
                unit = Real(self.design.scales[0] * 2 ** self.design.bits[0]) ** 2
                return ball_of(head) + tail.squares.to_arb() * ball_of(unit)
        return ball_of(self._exact_total(model))

    def _screen(self, prefixes: Sequence[Columns]) -> None:
        from exactmdl.complexity.regression.screening import screen  # It loads numpy.

        tails = screen(self.design, prefixes, self.start)
        first = max(tail.first for tail in tails)
        if first > (self.start + len(self.design)) // 2:
            self._screened.update(dict.fromkeys(prefixes))
            return
        heads = one_step_errors(self.design.part(slice(first)).rows, prefixes)
        for prefix, head, tail in zip(prefixes, heads, tails, strict=True):
            self._screened[prefix] = self.squares.total(head[self.start : tail.first]), tail

    def _checked_work(self) -> float:
        """The work of all exact errors. It is refused now unless a screen may spare it."""
        n, charged = len(self.design), len(self.design) - self.start
        if self.order == "best":
            limits.BEST_ORDER_ROWS.check(charged, "The greedy order still works.")
        elif self.order == "greedy":
            limits.GREEDY_ORDER_ROWS.check(charged, "The given order still works.")
        memory, work = n * (100.0 + 50 * len(self.design.table)), 0.0  # The rows themselves.
        for columns in self._models:
            words = self.design.words(columns)
            memory += n * (16 * words + 200)
            update = 100 + min(n, len(columns)) * len(columns) * (10 + words**1.5)
            if self.order == "best":
                work += self.start * update + 2**charged * (3 * update + 100 * charged)
            elif self.order == "greedy":
                work += n * update + charged**2
            elif self._last in columns:  # One pass serves all the prefixes of these columns.
                work += n * update
        limits.ERROR_BYTES.check(memory, _SMALLER)
        limits.REGRESSION_WORK.check(
            work / _SCREENING_GAIN if self._has_many_rows else work, _SMALLER
        )
        return work
