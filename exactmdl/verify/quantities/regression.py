"""Least squares, on all the rows and one step ahead. The data are whole numbers."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np
from flint import fmpq_mat

from exactmdl.complexity import least_squares, predictive_least_squares, regression_complexity
from exactmdl.exact import Real, to_fmpq, to_fraction, total
from exactmdl.filters.balls import Doubles
from exactmdl.verify.inputs.regions import ORDINARY, Region, Source, converted_draw, ladder
from exactmdl.verify.quantities.laws import never_negative
from exactmdl.verify.quantities.quantity import ENTRIES_PER_COST, Quantity, Variant, length_size

RegressorRows = list[list[int]]
RegressionInput = tuple[list[int], RegressorRows]

TIMESTAMP = 1_700_000_000  # Seconds since 1970, in 2023. Its square is past 2^53.
# Fits are worst conditioned just after their rows fix the coefficients, so those of up to so many
# more rows than coefficients are looked at. Each costs two singular value decompositions.
START_UP_ROWS = 4


def _with_response(source: Source, rows: RegressorRows) -> RegressionInput:
    """Draw a response that depends linearly on the rows, with noise. Return it and the rows."""
    slopes = source.integers(0, 3, len(rows[0]))
    lowest = [min(column) for column in zip(*rows, strict=True)]
    y = []
    for row in rows:
        trend = sum(a * (u - low) for a, u, low in zip(slopes, row, lowest, strict=True))
        y.append(trend + source.integer(0, 9))
    return y, rows


def _ordinary(source: Source, n: int) -> RegressionInput:
    """Draw n rows. The first lie near the corners of a simplex, for a well-conditioned start."""
    width = source.integer(1, min(3, n - 3))
    corners = [
        [source.integer(7, 9) if i == j else source.integer(0, 1) for j in range(width)]
        for i in range(-1, width)
    ]
    return _with_response(
        source, corners + [source.integers(0, 9, width) for _ in range(n - width - 1)]
    )


def _offset(source: Source, digits: int) -> RegressionInput:
    start = source.integer(10 ** (digits - 1), 10**digits)
    return _with_response(source, [[start + t] for t in range(source.integer(4, 8))])


def _powers(source: Source, degree: int) -> RegressionInput:
    rows = [[u**p for p in range(1, degree + 1)] for u in range(1, degree + 6)]
    return source.integers(0, 20, len(rows)), rows


def _collinear(source: Source, digits: int) -> RegressionInput:
    values = source.integers(0, 10**digits, 8)
    return source.integers(0, 20, 8), [[u, u + source.integer(0, 2)] for u in values]


def _timestamps(source: Source, start: int) -> RegressionInput:
    """Draw data with seconds or milliseconds since 1970, in a regressor or in the response."""
    y, rows = _ordinary(source, source.integer(5, 9))
    if source.choice(["response", "regressor", "regressor"]) == "regressor":
        step = source.choice([1, 60, 3600, 86400])
        return y, [[start + step * t, *row[1:]] for t, row in enumerate(rows)]
    return [start + value for value in y], rows


def _wide(source: Source, width: int) -> RegressionInput:
    corners = [
        [(8 if i == j else 0) + source.integer(0, 1) for j in range(width)]
        for i in range(-1, width)
    ]
    return _with_response(source, corners + [source.integers(0, 9, width) for _ in range(3)])


def _signed(source: Source, n: int) -> RegressionInput:
    """Draw values of both signs, or a response that the regressors give exactly."""
    y, rows = _ordinary(source, n)
    rows = [[u - 5 for u in row] for row in rows]
    falling = [9 - value for value in y]
    exact_fit = [1 - sum(row) for row in rows]
    return source.choice([falling, exact_fit]), rows


def _singular_start(source: Source, n: int) -> RegressionInput:
    """Draw data whose first row is repeated."""
    _, rows = _ordinary(source, n)
    return _with_response(source, rows[:1] * source.integer(1, 3) + rows)


REGIONS = (
    Region(ORDINARY, "the formula itself", _ordinary, sorted([*range(4, 14)] * 3)),
    Region(
        "large offset",
        "a ridge or a diffuse start or normal equations that lose digits",
        _offset,
        sorted([*range(2, 8)] * 2),
        [([1, 3, 2, 5, 4, 6], [[year] for year in range(2000, 2006)])],
    ),
    Region("powers", "ill-conditioned polynomials", _powers, [2, 3, 4, 5, 6]),
    Region("nearly collinear", "regressors that almost agree", _collinear, range(2, 8)),
    Region(
        "first rows singular",
        "a start-up that assumes the first rows fix the coefficients",
        _singular_start,
        range(4, 12),
        [([1, 3, 2, 5], [[1], [1], [2], [3]])],
    ),
    Region("long", "error that grows in a recursion", _ordinary, ladder(50, 300)),
    Region("signs", "negative values or an exact fit", _signed, range(5, 20), further=True),
    Region("wide", "a buffer for a few regressors", _wide, range(4, 18), further=True),
    Region(
        "timestamps",
        "sums of squares that cancel or overflow",
        _timestamps,
        [TIMESTAMP] * 9 + [1000 * TIMESTAMP] * 3,
        further=True,
    ),
    Region("longer", "a buffer of rows", _ordinary, [520, 1030], further=True),
)


def _with_k(region: Region) -> Region:
    """Return the region with a third argument: mostly all the coefficients, sometimes fewer."""

    def add_k(
        source: Source, y: list[int], rows: RegressorRows
    ) -> tuple[list[int], RegressorRows, int]:
        most = len(rows[0]) + 1
        return y, rows, source.choice([most, most, source.integer(1, most)])

    examples = [(*data, 2) for data in region.examples]
    return replace(region, draw=converted_draw(region, add_k), examples=examples)


def _minimum_norm_solution(gram: fmpq_mat, moment: fmpq_mat) -> fmpq_mat:
    """Return the minimum-norm a with Ga = Xᵀy, for the Gram matrix G and the moment Xᵀy.

    It lies in the range of G, so it is Gz where G²z = Xᵀy.
    """
    if gram.det():
        return gram.solve(moment)
    rows = [list(map(int, row)) for row in (gram * gram).tolist()]
    y = [int(entry) for [entry] in moment.tolist()]
    z = regression_complexity(y, rows, intercept=False).estimate_at(len(y))
    return gram * fmpq_mat([[to_fmpq(entry)] for entry in z])


def _minimum_norm_errors(y: list[int], rows: RegressorRows, updated: bool) -> Iterator[Fraction]:
    """Yield the errors of the minimum-norm fit to the earlier rows, and this one if `updated`."""
    k = len(rows[0])
    gram, moment = fmpq_mat(k, k), fmpq_mat(k, 1)
    for value, row in zip(y, rows, strict=True):
        x = fmpq_mat([row])
        new_gram = gram + x.transpose() * x
        new_moment = moment + x.transpose() * value
        if updated:
            fit = _minimum_norm_solution(new_gram, new_moment)
        else:
            fit = _minimum_norm_solution(gram, moment)
        yield value - to_fraction((x * fit)[0, 0])
        gram, moment = new_gram, new_moment


def _squared_errors(
    y: list[int],
    regressors: RegressorRows,
    k: int,
    skipped: Callable[[int], int] = lambda k: 0,
    fit: str = "before",
) -> Real:
    """Sum the squared errors with k coefficients, but for the first `skipped(k)` rows.

    A row is predicted by a `fit` to the rows "before" it, by the "shortest" such fit, by the
    shortest fit "after" it is added, or by one to "all rows".
    """
    if fit in ("shortest", "after") and k:
        design = [[1, *row][:k] for row in regressors]
        errors = list(_minimum_norm_errors(y, design, updated=fit == "after"))
    elif fit == "all rows":
        return Real(regression_complexity(y, regressors).residual(k))
    else:
        errors = list(regression_complexity(y, regressors).errors(k))
    return total(error**2 for error in errors[skipped(k) :])


def _rank(rows: RegressorRows) -> int:
    return fmpq_mat([[x if type(x) is int else to_fmpq(x) for x in row] for row in rows]).rank()


def _condition(design: Doubles) -> float:
    """Return how much a fit magnifies rounding errors, by the worse of two methods.

    For the condition number κ, that is κ² in normal equations with unit columns, and κ in an SVD.
    """
    scaled = np.linalg.cond(design / np.maximum(np.linalg.norm(design, axis=0), 1))
    return float(max(scaled**2, np.linalg.cond(design)))


def fit_condition(y: Sequence[int], regressors: Sequence[Sequence[int]]) -> float:
    return _condition(np.array([[1, *row] for row in regressors], float))


def _start_condition(y: Sequence[int], regressors: Sequence[Sequence[int]], k: int) -> float:
    """Return the worst condition among the first fits and the last.

    Each is taken on the leading columns whose coefficients its rows fix.
    """
    rows = [[1, *row][:k] for row in regressors]
    design = np.array(rows, float)
    worst = 1.0
    fixed = 0
    for t in [*range(1, min(len(y), k + START_UP_ROWS + 1)), len(y)]:
        while fixed < k and _rank([row[: fixed + 1] for row in rows[:t]]) > fixed:
            fixed += 1
        if fixed:
            worst = max(worst, _condition(design[:t, :fixed]))
    return worst


def squares(y: Sequence[float], *rest: object) -> float:
    return float(sum(value * value for value in y))


def regression_cost(
    y: Sequence[int], regressors: Sequence[Sequence[int]], k: int | None = None
) -> float:
    """Estimate the work of one fit or, if k is given, of the dearer one-step errors."""
    exponent = 1 if k is None else 1.5
    return 8 + len(y) * math.pow(len(regressors[0]) + 1, exponent) / ENTRIES_PER_COST


def determined(y: Sequence[int], regressors: Sequence[Sequence[int]], k: int = 0) -> bool:
    """Tell whether there are regressors, and more rows than it takes to fix their coefficients.

    With the intercept, there must be at least k coefficients.
    """
    width = len(regressors[0]) if regressors else 0
    has_columns = width >= max(1, k - 1)
    has_spare_row = len(y) > width + 1
    return has_columns and has_spare_row and _rank([[1, *row] for row in regressors]) > width


def _rotated_coefficients(y: list[int], regressors: RegressorRows, turn: int) -> list[Fraction]:
    """Return the least-squares coefficients, with the first `turn` of them moved to the end."""
    coefficients = least_squares(y, regressors)
    return [*coefficients[turn:], *coefficients[:turn]]


QUANTITIES = (
    Quantity(
        "least_squares",
        least_squares,
        {"y": list[int], "regressors": list[list[int]]},
        REGIONS,
        summary="the coefficients, intercept first",
        returns=list[float],
        conventions=[Variant("intercept last", "after the slopes", {"turn": 1})],
        formula=_rotated_coefficients,
        size=length_size,
        domain=determined,
        terms=lambda y, regressors: max(map(abs, y)),
        condition=fit_condition,
        cost=regression_cost,
        far=True,
    ),
    Quantity(
        "predictive_least_squares",
        predictive_least_squares,
        {"y": list[int], "regressors": list[list[int]], "k": int},
        [
            *map(_with_k, REGIONS),
            Region(
                "no coefficients",
                "the prediction 0 for k = 0",
                examples=[([1, 3, 2, 5], [[1], [1], [2], [3]], 0)],
            ),
        ],
        summary="the sum of the squared one-step errors with k coefficients",
        conventions=[
            Variant("skips the first k rows", "start-up is not charged", {"skipped": lambda k: k}),
            Variant("skips the first row", "it is not charged", {"skipped": lambda k: 1}),
            Variant(
                "minimum-norm start-up",
                "while the rows do not fix the coefficients, it takes the shortest solution",
                {"fit": "shortest"},
            ),
        ],
        mistakes=[
            Variant("residuals", "each row is predicted by a fit to all rows", {"fit": "all rows"}),
            Variant(
                "error after the update",
                "each fit has seen the row that it predicts",
                {"fit": "after"},
            ),
        ],
        formula=_squared_errors,
        laws=[never_negative("a sum of squares")],
        size=length_size,
        domain=determined,
        terms=squares,
        condition=_start_condition,
        cost=regression_cost,
        far=True,
    ),
)
