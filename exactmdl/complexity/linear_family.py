"""Linear predictors on chosen columns of a design, with Gaussian errors (Example 2)."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from exactmdl.complexity.best_order import best_order
from exactmdl.complexity.design import Columns, Design
from exactmdl.complexity.family import Family, Key
from exactmdl.complexity.measures import SquaredError
from exactmdl.complexity.recursive import Fit, Ratio
from exactmdl.complexity.squares import Squares
from exactmdl.exact import CodeLength, InvalidInput, Real, limits, read_choice

if TYPE_CHECKING:
    from exactmdl.complexity.race import Costs

ORDERS = ("given", "greedy", "best")


class LinearFamily(Family[Key, tuple[Fraction, ...]]):
    """Each key names some columns of a design. Errors are computed on first use, and kept."""

    def __init__(
        self, design: Design, models: Mapping[Key, Columns], order: str, measure: SquaredError
    ) -> None:
        super().__init__({key: len(columns) for key, columns in models.items()}, len(design.rows))
        self.design, self._models = design, models
        self._order = read_choice(order, ORDERS, "order")
        self._squares = Squares(design, measure)
        self._last = max(max(columns, default=0) for columns in models.values())
        self._coded: dict[Columns, tuple[Sequence[int], Sequence[Ratio]]] = {}
        self._check_size()

    def order(self, key: Key) -> Sequence[int]:
        return self._code(self._models[key])[0]

    def errors(self, key: Key) -> Sequence[Ratio]:
        return self._code(self._models[key])[1]

    def squared_error(self, key: Key) -> Real:
        return self._squares.total(self.errors(key))

    def steps(self, key: Key) -> Iterator[CodeLength]:
        return (self._squares.length([error]) for error in self.errors(key))

    def length(self, key: Key) -> CodeLength:
        return self._squares.length(self.errors(key))

    def residual(self, key: Key) -> Fraction:
        return self.design.residual(self._models[key])

    def maximum_likelihood(self, key: Key) -> CodeLength:
        return self._squares.measure._length(Real(self.residual(key)), self.observations)

    def estimate(self, key: Key) -> tuple[Fraction, ...]:
        return tuple(a or Fraction(0) for a in self.design.least_squares(self._models[key]))

    def fitted(self, key: Key) -> tuple[Fraction, ...]:
        return self.design.fitted(self._models[key])

    def _costs(self, keys: Sequence[Key]) -> "Costs":
        if self._order == "best":
            raise InvalidInput(
                'order="best" has no purely predictive code, as each model takes the rows in an '
                'order of its own. Use order="greedy", or the semi-predictive complexity.'
            )
        if self._order == "given":
            return self._squares.costs([self.errors(key) for key in keys])
        return self._squares.costs(self._greedy([self._models[key] for key in keys])[1])

    def _code(self, columns: Columns) -> tuple[Sequence[int], Sequence[Ratio]]:
        """The order in which these columns take the rows, and their errors along it."""
        if columns in self._coded:
            return self._coded[columns]
        if self._order == "greedy":
            order, (errors,) = self._greedy([columns])
            self._coded[columns] = order, errors
        elif self._order == "best":
            order = best_order(self.design, columns, self._squares)
            self._coded[columns] = order, self._one_step_errors(columns, order)[-1]
        else:
            # A pass gives the errors of every prefix of its columns, so make it a long one.
            chain = (*columns, *range(max(columns, default=0) + 1, self._last + 1))
            given = range(self.observations)
            for k, made in enumerate(self._one_step_errors(chain, given)):
                self._coded.setdefault(chain[:k], (given, made))
        return self._coded[columns]

    def _one_step_errors(self, columns: Columns, order: Sequence[int]) -> list[tuple[Ratio, ...]]:
        fit, errors = Fit.empty(columns), []
        for i in order:
            fit, made = fit.add(self.design.rows[i])
            errors.append(made)
        return list(zip(*errors, strict=True))

    def _greedy(self, models: Sequence[Columns]) -> tuple[list[int], list[list[Ratio]]]:
        from exactmdl.complexity.greedy import greedy_order

        return greedy_order(self.design, models, self._squares)

    def _check_size(self) -> None:
        n = self.observations
        if self._order == "best":
            limits.BEST_ORDER_ROWS.check(n, "The greedy order still works.")
        elif self._order == "greedy":
            limits.GREEDY_ORDER_ROWS.check(n, "The given order still works.")
        memory = work = 0.0
        for columns in self._models.values():
            words = self.design.words(columns)
            memory += n * (16 * words + 200)
            update = 100 + min(n, len(columns)) * len(columns) * (10 + words**1.5)
            if self._order == "best":
                work += 2**n * (update + 100 * n)
            elif self._order == "greedy":
                work += n * (update + n)
            elif self._last in columns:  # One pass serves all the prefixes of these columns.
                work += n * update
        advice = "Use fewer rows, regressors or decimals."
        limits.ERROR_BYTES.check(memory, advice)
        limits.REGRESSION_WORK.check(work, advice)
