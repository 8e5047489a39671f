"""What a search among regressions returns."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpq

from exactmdl.complexity.complexities import Complexity
from exactmdl.complexity.family import ModelKey
from exactmdl.complexity.regression.design import ColumnIndices
from exactmdl.complexity.regression.family import LinearFamily
from exactmdl.exact import InvalidInput, Real, brief, log, to_fmpq, to_fraction
from exactmdl.exact.caching import cached_property


class StartUp(NamedTuple):
    """With `start=rows`, `best` is the best model. Those rows cause this share of its S."""

    rows: int
    best: Any
    share: Real


class RegressionComplexity(Complexity[ModelKey, tuple[Fraction, ...]]):
    """A `Complexity` whose estimates are least-squares coefficients, intercept first.

    With S the sum of squared one-step errors, L(x|k) = S/(2σ²) + (n/2) ln 2πσ² nats. A fitted
    variance is S/n. In an estimate, a column that depends on those before it gets the
    coefficient 0.

    >>> from exactmdl.complexity import regression_complexity
    >>> c = regression_complexity([1, 3, 2, 5], [[1], [1], [2], [3]])
    >>> [int(error) for error in c.errors(2)], c.squared_error(2) == 14
    ([1, 2, 0, 3], True)
    """

    _engine: LinearFamily[ModelKey]

    def __init__(
        self, family: LinearFamily[ModelKey], keys: Iterable[ModelKey] | None = None
    ) -> None:
        if not isinstance(family, LinearFamily):
            raise InvalidInput(f"family={brief(family)} is no regression. Use Complexity.")
        super().__init__(family, keys)

    def errors(self, key: ModelKey) -> tuple[Fraction, ...]:
        """The one-step errors, observed less predicted, of the rows charged, as they are coded."""
        scale = to_fmpq(self._engine.design.scales[0])
        errors = self._engine.errors.coding(self._columns(key)).errors
        return tuple(to_fraction(fmpq(*error) * scale) for error in errors)

    def order(self, key: ModelKey) -> tuple[int, ...]:
        """The indices of the rows charged, in the order in which this model codes them."""
        return tuple(self._engine.errors.coding(self._columns(key)).rows)

    def squared_error(self, key: ModelKey) -> Real:
        """S, the sum of the squared one-step errors."""
        return self._engine.squared_error(self._known(key))

    def residual(self, key: ModelKey) -> Fraction:
        """The sum of the squared residuals of the final estimate, on all the rows."""
        return self._engine.design.residual(self._columns(key))

    def fitted(self, key: ModelKey) -> tuple[Fraction, ...]:
        """The value that the final estimate gives each row, in the order of the input."""
        return self._engine.design.fitted(self._columns(key))

    def bic(self, key: ModelKey) -> Real:
        """n ln(RSS/n) + k ln n, for the least RSS on the n rows charged. An exact fit gets −∞.

        It is twice the nonpredictive length with a fitted variance, in nats, less n ln 2πe.

        >>> from exactmdl.complexity import autoregressive_complexity
        >>> c = autoregressive_complexity([3, 9, 4, 6, 5, 7, 4, 8, 5, 6, 7, 5], 2)
        >>> [f"{c.bic(order):.7f}" for order in range(3)]
        ['7.0649269', '-0.1738924', '0.6594759']
        """
        n, k = self.observations, self.parameters[self._known(key)]
        return n * log(self._engine.least_residual(key) / n) + k * log(n)

    @cached_property
    def start_up(self) -> StartUp | None:
        """The best model when the start-up rows go uncharged, if it is not `best`. Else None.

        A fit on barely as many rows as it has coefficients can err wildly, and one such error
        can outweigh all later ones. The start-up rows are the first 2k, for the largest k. It is
        None too if they are over half of the rows, or if the order is not the given one.
        """
        errors = self._engine.errors
        rows = 2 * max(self.parameters.values())
        if errors.order != "given" or not errors.start < rows <= len(errors.design) / 2:
            return None
        models = {key: self._columns(key) for key in self.parameters}
        later = RegressionComplexity(LinearFamily(errors.design, models, "given", rows))
        if self.best in later.ties:
            return None
        key = later.best
        return StartUp(rows, key, 1 - later.squared_error(key) / self.squared_error(key))

    def _columns(self, key: ModelKey) -> ColumnIndices:
        return self._engine.models[self._known(key)]
