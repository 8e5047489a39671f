"""Predictive least squares (Example 2): how many regressors, which ones, what degree, what lag."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import combinations

from flint import fmpq

from exactmdl.complexity.complexities import Complexity
from exactmdl.complexity.design import (
    Columns,
    Design,
    Regressors,
    lags,
    powers,
    read_design,
    read_values,
)
from exactmdl.complexity.family import Key
from exactmdl.complexity.linear_family import LinearFamily
from exactmdl.complexity.measures import SquaredError
from exactmdl.exact import InvalidInput, Number, Real, limits, read_integer, to_fmpq, to_fraction


class RegressionComplexity(Complexity[Key, tuple[Fraction, ...]]):
    """A `Complexity` whose estimates are least-squares coefficients, intercept first.

    With S the sum of squared one-step errors, L(x|k) = S/(2σ²) + (n/2) ln 2πσ² nats. In an
    estimate, a column that depends on those before it gets the coefficient 0.

    >>> c = regression_complexity([1, 3, 2, 5], [[1], [1], [2], [3]])
    >>> [int(error) for error in c.errors(2)], c.squared_error(2) == 14
    ([1, 2, 0, 3], True)
    """

    family: LinearFamily[Key]

    def errors(self, key: Key) -> tuple[Fraction, ...]:
        """The one-step errors, observed less predicted, in the order in which they are coded."""
        scale = to_fmpq(self.family.design.scales[0])
        errors = self.family.errors(self._known(key))
        return tuple(to_fraction(fmpq(*error) * scale) for error in errors)

    def order(self, key: Key) -> tuple[int, ...]:
        """The indices of the rows, in the order in which this model codes them."""
        return tuple(self.family.order(self._known(key)))

    def squared_error(self, key: Key) -> Real:
        """S, the sum of the squared one-step errors."""
        return self.family.squared_error(self._known(key))

    def residual(self, key: Key) -> Fraction:
        """The sum of the squared residuals of the final estimate."""
        return self.family.residual(self._known(key))

    def fitted(self, key: Key) -> tuple[Fraction, ...]:
        """The value that the final estimate gives each row, in the order of the input."""
        return self.family.fitted(self._known(key))


def predictive_least_squares(
    y: Iterable[Number], regressors: Regressors, k: int, *, order: str = "given"
) -> Real:
    """Σ (y_t − ŷ_t)², where ŷ_t is fitted with k coefficients on the rows before t alone.

    The coefficients are the intercept and those of the first k − 1 regressors; k = 0 predicts 0.
    Every row is charged. While the rows seen cannot determine k coefficients, the fit uses the
    most leading ones that they can. `order` is "given", "greedy" for (2.6), or "best" for the
    least sum over all orders.

    >>> y, u = [1, 3, 2, 7, 6, 12], [[0], [1], [1], [3], [2], [4]]
    >>> predictive_least_squares(y, u, 2).as_fraction()
    Fraction(11527, 722)
    >>> predictive_least_squares(y, u, 2, order="best").as_fraction()
    Fraction(13399, 1058)
    """
    design, k = read_design(y, regressors), read_integer(k, "k")
    if k > len(design.columns):
        raise InvalidInput(
            f"k must be at most {len(design.columns)}: it counts the intercept and the "
            f"{len(design.columns) - 1} regressors."
        )
    return LinearFamily(design, {k: design.columns[:k]}, order, SquaredError()).squared_error(k)


def regression_complexity(
    y: Iterable[Number], regressors: Regressors, *, order: str = "given", variance: Number = 1
) -> RegressionComplexity[int]:
    """Choose how many leading regressors to use. The key is k, the number of coefficients.

    The errors are those of `predictive_least_squares`, coded as Gaussian with the given variance.
    `best` and the choices of the predictive code do not depend on it; the penalized choices do.

    >>> c = regression_complexity([1, 3, 2, 7, 6, 12], [[u, u * u] for u in (0, 1, 1, 3, 2, 4)])
    >>> c.best, c.estimate
    (2, (Fraction(3, 13), Fraction(35, 13)))
    """
    design = read_design(y, regressors)
    models = {k: design.columns[:k] for k in range(len(design.columns) + 1)}
    return _complexity(design, models, order, variance)


def polynomial_complexity(
    y: Iterable[Number],
    u: Iterable[Number],
    max_degree: int,
    *,
    order: str = "given",
    variance: Number = 1,
) -> RegressionComplexity[int | None]:
    """Choose the degree of a polynomial in u. The key is the degree, and None predicts 0.

    Degree d has k = d + 1 coefficients. Its curve is `fitted_values(estimate, powers(grid, d))`.

    >>> polynomial_complexity([u * u + u % 2 for u in range(9)], range(9), 4).best
    2
    """
    design = read_design(y, powers(u, read_integer(max_degree, "max_degree")), "u")
    return _complexity(design, _by_last_regressor(design), order, variance)


def autoregressive_complexity(
    series: Iterable[Number], max_order: int, *, order: str = "given", variance: Number = 1
) -> RegressionComplexity[int | None]:
    """Choose p in x_t = a0 + a1 x_(t−1) + … + ap x_(t−p). The key is p, and None predicts 0.

    The first `max_order` values serve only as lags, so that every order codes the same values.

    >>> c = autoregressive_complexity([1, 1, 2, 3, 5, 8, 13, 21, 34, 55], 3)
    >>> c.best, [int(a) for a in c.estimate]
    (2, [0, 1, 1])
    """
    values, max_order = read_values(series, "series"), read_integer(max_order, "max_order")
    design = read_design(values[max_order:], lags(values, max_order))
    return _complexity(design, _by_last_regressor(design), order, variance)


def subset_complexity(
    y: Iterable[Number], regressors: Regressors, *, order: str = "given", variance: Number = 1
) -> RegressionComplexity[tuple[int, ...] | None]:
    """Choose among all subsets of the regressors. A key is a tuple of their indices, from 0.

    Each subset is fitted with an intercept, so () predicts the mean. None predicts 0.

    >>> rows = [[3, 0], [1, 1], [4, 2], [1, 3], [5, 4], [9, 5]]
    >>> subset_complexity([0, 10, 21, 30, 39, 50], rows).best
    (1,)
    """
    design = read_design(y, regressors)
    count = len(design.columns) - 1
    limits.SUBSET_REGRESSORS.check(
        count, "regression_complexity still works on leading regressors."
    )
    models: dict[tuple[int, ...] | None, Columns] = {None: ()}
    for size in range(count + 1):
        for subset in combinations(range(count), size):
            models[subset] = (1, *(i + 2 for i in subset))
    return _complexity(design, models, order, variance)


def _by_last_regressor(design: Design) -> dict[int | None, Columns]:
    return {None: (), **{i: design.columns[: i + 1] for i in range(len(design.columns))}}


def _complexity(
    design: Design, models: Mapping[Key, Columns], order: str, variance: Number
) -> RegressionComplexity[Key]:
    return RegressionComplexity(LinearFamily(design, models, order, SquaredError(variance)))
