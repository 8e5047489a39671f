"""Linear predictors on chosen columns of a design, with Gaussian errors (Example 2).

This computes `definitions.one_step_errors` and `definitions.squared_error`;
tests/complexity/regression/test_selection.py holds it to them.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain

from flint import fmpq

from exactmdl.complexity.family import Engine, Key, PredictiveCode
from exactmdl.complexity.regression.best_order import best_order
from exactmdl.complexity.regression.design import Columns, Design
from exactmdl.complexity.regression.gaussian_code import ErrorCode, GaussianCode
from exactmdl.complexity.regression.recursive import Ratio, one_step_errors
from exactmdl.complexity.regression.squares import Squares
from exactmdl.exact import (
    CodeLength,
    InvalidInput,
    Number,
    Real,
    limits,
    read_choice,
    read_integer,
    to_fmpq,
    to_fraction,
)

ORDERS = ("given", "greedy", "best")


class LinearFamily(Engine[Key, tuple[Fraction, ...]]):
    """Each key names some columns of a design. Errors are computed on first use, and kept."""

    def __init__(
        self,
        design: Design,
        models: Mapping[Key, Columns],
        order: str,
        start: int,
        variance: Number = 1,
    ) -> None:
        self.design, self.models = design, models
        self.ordering = read_choice(order, ORDERS, "order")
        self.start = read_integer(start, "start")
        if self.start >= len(design):
            raise InvalidInput(f"start leaves none of the {len(design)} rows to code. Lower it.")
        sizes = {key: len(columns) for key, columns in models.items()}
        super().__init__(sizes, len(design) - self.start)
        self._code = GaussianCode(variance)
        self._squares = Squares(design)
        self._last = max(max(columns, default=0) for columns in models.values())
        self._coded: dict[Columns, tuple[Sequence[int], Sequence[Ratio]]] = {}
        self._check_size()

    def starting_at(self, start: int) -> "LinearFamily[Key]":
        """The same models in the given order from a later row, with the errors found so far."""
        later = LinearFamily(self.design, self.models, "given", start, self._code.variance)
        skipped = start - self.start
        later._coded = {c: (i[skipped:], e[skipped:]) for c, (i, e) in self._coded.items()}
        return later

    def order(self, key: Key) -> Sequence[int]:
        return self._coding(key)[0]

    def errors(self, key: Key) -> tuple[Fraction, ...]:
        scale = to_fmpq(self.design.scales[0])
        return tuple(to_fraction(fmpq(*error) * scale) for error in self._coding(key)[1])

    def squared_error(self, key: Key) -> Real:
        return self._squares.total(self._coding(key)[1])

    def steps(self, key: Key) -> Iterator[CodeLength]:
        return self._code.steps(self._squares, self._coding(key)[1])

    def length(self, key: Key) -> CodeLength:
        return self._code.length(self.squared_error(key), self.observations)

    def least_residual(self, key: Key) -> Fraction:
        """The least sum of squared residuals on the rows that are charged."""
        return self._charged.residual(self.models[key])

    def maximum_likelihood(self, key: Key) -> CodeLength:
        return self._code.length(Real(self.least_residual(key)), self.observations)

    def estimate(self, key: Key) -> tuple[Fraction, ...]:
        coefficients = self.design.least_squares(self.models[key])
        return tuple(coefficients.get(column, Fraction(0)) for column in self.models[key])

    def predictive_code(self, keys: Sequence[Key]) -> PredictiveCode:
        if self.ordering == "best":
            raise InvalidInput(
                'order="best" has no purely predictive code, as each model takes the rows in an '
                'order of its own. Use order="greedy", or the semi-predictive complexity.'
            )
        if self.ordering == "given":
            errors = [self._coding(key)[1] for key in keys]
        else:
            errors = list(self._greedy([self._used[key] for key in keys])[1])
        return ErrorCode(self._code, self._squares, errors)

    @cached_property
    def _charged(self) -> Design:
        return self.design.after(self.start)

    @cached_property
    def _used(self) -> dict[Key, Columns]:
        """Each model's independent columns. A dependent one would hold back all after it."""
        return {key: self.design.independent(columns) for key, columns in self.models.items()}

    @cached_property
    def _wanted(self) -> set[Columns]:
        return set(self._used.values())

    def _coding(self, key: Key) -> tuple[Sequence[int], Sequence[Ratio]]:
        """The order in which a model takes the charged rows, and its errors along it."""
        columns = self._used[key]
        if columns in self._coded:
            return self._coded[columns]
        if self.ordering == "greedy":
            order, (errors,) = self._greedy([columns])
            self._coded[columns] = order, errors
        elif self.ordering == "best":
            self._record(
                columns, best_order(self.design, columns, self.start, self._squares), [columns]
            )
        else:
            # A pass gives the errors of every prefix of its columns, so make it a long one.
            own = self.models[key]
            later = range(max(own, default=0) + 1, self._last + 1)
            longest = self.design.independent((*own, *later))
            prefixes = [longest[:k] for k in range(len(longest) + 1)]
            wanted = [p for p in prefixes if p in self._wanted and p not in self._coded]
            self._record(longest, range(self.start, len(self.design)), wanted)
        return self._coded[columns]

    def _record(self, columns: Columns, order: Sequence[int], prefixes: list[Columns]) -> None:
        rows = map(self.design.rows.__getitem__, chain(range(self.start), order))
        errors = one_step_errors(rows, columns, [len(prefix) for prefix in prefixes])
        for prefix, made in zip(prefixes, errors, strict=True):
            self._coded[prefix] = order, made[self.start :]

    def _greedy(self, models: Sequence[Columns]) -> tuple[list[int], Sequence[Sequence[Ratio]]]:
        from exactmdl.complexity.regression.greedy_order import greedy_order

        return greedy_order(self.design, models, self.start, self._squares)

    def _check_size(self) -> None:
        n, charged = len(self.design), self.observations
        if self.ordering == "best":
            limits.BEST_ORDER_ROWS.check(charged, "The greedy order still works.")
        elif self.ordering == "greedy":
            limits.GREEDY_ORDER_ROWS.check(charged, "The given order still works.")
        memory = work = 0.0
        for columns in self.models.values():
            words = self.design.words(columns)
            memory += n * (16 * words + 200)
            update = 100 + min(n, len(columns)) * len(columns) * (10 + words**1.5)
            if self.ordering == "best":
                work += n * update + 2**charged * (update + 100 * charged)
            elif self.ordering == "greedy":
                work += n * update + charged**2
            elif self._last in columns:  # One pass serves all the prefixes of these columns.
                work += n * update
        advice = "Use fewer rows, regressors or decimals."
        limits.ERROR_BYTES.check(memory, advice)
        limits.REGRESSION_WORK.check(work, advice)
