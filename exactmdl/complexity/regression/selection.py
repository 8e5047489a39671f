"""Predictive least squares (Example 2): how many regressors, which ones, what degree, what lag."""

from collections.abc import Iterable
from itertools import combinations

from exactmdl.complexity.regression.design import ColumnIndices, Design
from exactmdl.complexity.regression.family import LinearFamily
from exactmdl.complexity.regression.fitting import lagged, powers
from exactmdl.complexity.regression.reading import Regressors, read_design
from exactmdl.complexity.regression.result import RegressionComplexity
from exactmdl.exact import InvalidInput, Number, Real, limits, read_integer
from exactmdl.inputs import check_same_rows, check_time_order, read_plain


def predictive_least_squares(
    y: Iterable[Number],
    regressors: Regressors,
    k: int,
    *,
    order: str = "given",
    intercept: bool = True,
    start: int = 0,
) -> Real:
    """Σ (y_t − ŷ_t)², where ŷ_t is fitted with k coefficients on the rows before t alone.

    The coefficients are the intercept, if any, and those of the first regressors; k = 0 predicts
    0. A column that depends on those before it over all rows is passed over. Until the rows seen
    determine the others, the fit keeps the leading ones, as in Section 2. The first `start` rows
    are learned from but not charged. `order` is "given", "greedy" for (2.6), or "best" for the
    least sum of all.

    >>> y, u = [1, 3, 2, 7, 6, 12], [[0], [1], [1], [3], [2], [4]]
    >>> predictive_least_squares(y, u, 2).as_fraction()
    Fraction(11527, 722)
    >>> predictive_least_squares(y, u, 2, order="best").as_fraction()
    Fraction(13399, 1058)
    """
    _check_dates(y, regressors, order, start)
    design = read_design(y, regressors, intercept)
    k = read_integer(k, "k")
    if k > len(design.columns):
        the_intercept_and = "the intercept and " if design.intercept else ""
        raise InvalidInput(
            f"k must be at most {len(design.columns)}: it counts "
            f"{the_intercept_and}the {len(design.regressor_columns)} regressors."
        )
    return LinearFamily(design, {k: design.columns[:k]}, order, start).squared_error(k)


def regression_complexity(
    y: Iterable[Number],
    regressors: Regressors,
    *,
    order: str = "given",
    variance: Number = 1,
    intercept: bool = True,
    start: int = 0,
) -> RegressionComplexity[int]:
    """Choose how many leading regressors to use. The key is k, the number of coefficients.

    The errors are those of `predictive_least_squares`, coded as Gaussian with the given variance.
    `best` and the choices of the predictive code do not depend on it; the penalized choices do.
    With `variance="fitted"` each code takes the variance that makes it shortest, and then no
    choice depends on the unit of y.

    >>> c = regression_complexity([1, 3, 2, 7, 6, 12], [[u, u * u] for u in (0, 1, 1, 3, 2, 4)])
    >>> c.best, c.estimate
    (2, (Fraction(3, 13), Fraction(35, 13)))
    """
    _check_dates(y, regressors, order, start)
    design = read_design(y, regressors, intercept)
    models = {k: design.columns[:k] for k in range(len(design.columns) + 1)}
    return RegressionComplexity(LinearFamily(design, models, order, start, variance))


def polynomial_complexity(
    y: Iterable[Number],
    u: Iterable[Number],
    max_degree: int,
    *,
    order: str = "given",
    variance: Number = 1,
    intercept: bool = True,
    start: int = 0,
) -> RegressionComplexity[int | None]:
    """Choose the degree of a polynomial in u. The key is the degree, and None predicts 0.

    Degree d has k = d + 1 coefficients. Its curve is `fitted_values(estimate, powers(grid, d))`.
    Without an intercept k = d, and the degrees start at 1.

    >>> polynomial_complexity([u * u + u % 2 for u in range(9)], range(9), 4).best
    2
    """
    check_same_rows({"y": y, "u": u})
    _check_dates(y, u, order, start)
    design = read_design(y, powers(u, read_integer(max_degree, "max_degree")), intercept, "u")
    return RegressionComplexity(LinearFamily(design, _nested(design), order, start, variance))


def autoregressive_complexity(
    series: Iterable[Number],
    max_order: int,
    *,
    order: str = "given",
    variance: Number = 1,
    intercept: bool = True,
    start: int = 0,
) -> RegressionComplexity[int | None]:
    """Choose p in x_t = a0 + a1 x_(t−1) + … + ap x_(t−p). The key is p, and None predicts 0.

    The first `max_order` values serve only as lags, so that every order codes the same values.
    `start` leaves so many more uncharged.

    >>> c = autoregressive_complexity([1, 1, 2, 3, 5, 8, 13, 21, 34, 55], 3)
    >>> c.best, [int(a) for a in c.estimate]
    (2, [0, 1, 1])
    """
    check_time_order(series, "series")
    values, max_order = read_plain(series, "series"), read_integer(max_order, "max_order")
    design = read_design(values[max_order:], lagged(values, max_order), intercept)
    return RegressionComplexity(LinearFamily(design, _nested(design), order, start, variance))


def subset_complexity(
    y: Iterable[Number],
    regressors: Regressors,
    *,
    order: str = "given",
    variance: Number = 1,
    intercept: bool = True,
    start: int = 0,
) -> RegressionComplexity[tuple[int, ...] | None]:
    """Choose among all subsets of the regressors. A key is a tuple of their indices, from 0.

    None predicts 0, and () is the intercept alone, if there is one.

    >>> rows = [[3, 0], [1, 1], [4, 2], [1, 3], [5, 4], [9, 5]]
    >>> subset_complexity([0, 10, 21, 30, 39, 50], rows).best
    (1,)
    """
    _check_dates(y, regressors, order, start)
    design = read_design(y, regressors, intercept)
    always = design.columns[:1] if design.intercept else ()
    optional = design.regressor_columns
    limits.SUBSET_REGRESSORS.check(
        len(optional), "regression_complexity still works on leading regressors."
    )
    models: dict[tuple[int, ...] | None, ColumnIndices] = {None: ()}
    smallest = 0 if design.intercept else 1  # Without an intercept, None is the empty subset.
    for size in range(smallest, len(optional) + 1):
        for subset in combinations(range(len(optional)), size):
            models[subset] = (*always, *(optional[i] for i in subset))
    return RegressionComplexity(LinearFamily(design, models, order, start, variance))


def _nested(design: Design) -> dict[int | None, ColumnIndices]:
    """Each run of leading columns, by the number of regressors in it."""
    models: dict[int | None, ColumnIndices] = {None: ()}
    for k in range(1, len(design.columns) + 1):
        regressors = k - 1 if design.intercept else k
        models[regressors] = design.columns[:k]
    return models


def _check_dates(y: object, regressors: object, order: str, start: int) -> None:
    """Where the order of the rows matters, their dates must run forwards."""
    if order == "given" or read_integer(start, "start"):
        check_time_order(y, "y")
        check_time_order(regressors, "regressors")
