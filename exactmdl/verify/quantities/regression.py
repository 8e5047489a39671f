"""Least squares, on all the rows and one step ahead. The data are whole numbers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from flint import fmpq_mat, fmpz_mat

from exactmdl.complexity import least_squares, predictive_least_squares, regression_complexity
from exactmdl.exact import Real, to_fraction, total
from exactmdl.verify.laws import never_negative
from exactmdl.verify.quantity import Quantity, Variant, length_size
from exactmdl.verify.sampling import ORDINARY, Region, Source, ladder

Rows = list[list[int]]
Data = tuple[list[int], Rows]


def _data(source: Source, rows: Rows) -> Data:
    """A response that depends on the rows, with noise."""
    slopes = source.integers(0, 3, len(rows[0]))
    lowest = [min(column) for column in zip(*rows, strict=True)]
    trend = (zip(slopes, row, lowest, strict=True) for row in rows)
    return [sum(a * (u - low) for a, u, low in t) + source.integer(0, 9) for t in trend], rows


def _ordinary(source: Source, n: int) -> Data:
    """The first rows lie near the corners of a simplex, so that start-up is well conditioned."""
    width = source.integer(1, min(3, n - 3))
    corners = [
        [source.integer(7, 9) if i == j else source.integer(0, 1) for j in range(width)]
        for i in range(-1, width)
    ]
    return _data(source, corners + [source.integers(0, 9, width) for _ in range(n - width - 1)])


def _offset(source: Source, digits: int) -> Data:
    start = source.integer(10 ** (digits - 1), 10**digits)
    return _data(source, [[start + t] for t in range(source.integer(4, 8))])


def _powers(source: Source, degree: int) -> Data:
    rows = [[u**p for p in range(1, degree + 1)] for u in range(1, degree + 6)]
    return source.integers(0, 20, len(rows)), rows


def _collinear(source: Source, digits: int) -> Data:
    values = source.integers(0, 10**digits, 8)
    return source.integers(0, 20, 8), [[u, u + source.integer(0, 2)] for u in values]


def _singular_start(source: Source, n: int) -> Data:
    _, rows = _ordinary(source, n)
    return _data(source, rows[:1] * source.integer(1, 3) + rows)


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
)


def _with_k(region: Region) -> Region:
    """The region with a third argument: mostly all the coefficients, and sometimes fewer."""

    def draw(inner: Callable[..., Any], source: Source, size: int) -> tuple[Any, ...]:
        data = inner(source, size)
        most = len(data[1][0]) + 1
        return (*data, source.choice([most, most, source.integer(1, most)]))

    examples = [(*data, 2) for data in region.examples]
    return replace(region, draw=region.draw and partial(draw, region.draw), examples=examples)


def _minimum_norm_error(y: list[int], rows: Rows) -> Fraction:
    """The last row's error under the shortest least-squares solution for the rows before it."""
    if len(rows) == 1 or not rows[0]:
        return Fraction(y[-1])
    past, k = fmpq_mat(rows[:-1]), len(rows[0])
    gram, moment = past.transpose() * past, past.transpose() * fmpq_mat([[v] for v in y[:-1]])
    # The shortest solution lies in the range of the Gram matrix G: it is Gz, where G²z = Xᵀy.
    system = zip((gram * gram).tolist(), moment.tolist(), strict=True)
    reduced, rank = fmpq_mat([left + right for left, right in system]).rref()
    z = fmpq_mat(k, 1)
    for row in reduced.tolist()[:rank]:
        z[next(j for j, entry in enumerate(row) if entry), 0] = row[-1]
    return y[-1] - to_fraction((fmpq_mat(rows[-1:]) * gram * z)[0, 0])


def _squared_errors(
    y: list[int],
    regressors: Rows,
    k: int,
    skipped: Callable[[int], int] = lambda k: 0,
    minimum_norm: bool = False,
    in_sample: bool = False,
) -> Real:
    if minimum_norm:
        rows = [[1, *row][:k] for row in regressors]
        errors = [_minimum_norm_error(y[:t], rows[:t]) for t in range(1, len(y) + 1)]
    else:
        complexity = regression_complexity(y, regressors)
        if in_sample:
            return Real(complexity.residual(k))
        errors = list(complexity.errors(k))
    return total(error**2 for error in errors[skipped(k) :])


def _determined(y: Sequence[int], regressors: Sequence[Sequence[int]], *k: int) -> bool:
    """Whether there are regressors, and more rows than it takes to fix all their coefficients."""
    width = len(regressors[0]) if regressors else 0
    return 0 < width < len(y) - 1 and fmpz_mat([[1, *row] for row in regressors]).rank() > width


QUANTITIES = (
    Quantity(
        "least_squares",
        least_squares,
        {"y": list[int], "regressors": list[list[int]]},
        REGIONS,
        summary="the coefficients, intercept first",
        returns=list[float],
        conventions=[Variant("intercept last", "after the slopes", {"turn": 1})],
        formula=lambda y, regressors, turn: [
            *(a := least_squares(y, regressors))[turn:],
            *a[:turn],
        ],
        size=length_size,
        domain=_determined,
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
                {"minimum_norm": True},
            ),
        ],
        mistakes=[
            Variant("residuals", "each row is predicted by a fit to all rows", {"in_sample": True})
        ],
        formula=_squared_errors,
        laws=[never_negative("a sum of squares")],
        size=length_size,
        domain=_determined,
    ),
)
