"""Gaussian lengths with a fitted variance: of a sample, and as BIC."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from exactmdl.codes import gaussian_length
from exactmdl.complexity import autoregressive_complexity, lags, regression_complexity
from exactmdl.exact import LN2, LOG_PI, Real, log, log2
from exactmdl.verify.inputs.regions import ORDINARY, Region, Source, ladder
from exactmdl.verify.quantities import regression
from exactmdl.verify.quantities.closed_forms import closed_form, plus
from exactmdl.verify.quantities.quantity import (
    LENGTH_CONVENTIONS,
    NEGATED,
    Quantity,
    Variant,
    length_size,
)

LOG_2PI = LN2 + LOG_PI
TIMESTAMP = 1_700_000_000


# A sample, with its mean and variance fitted


def _sample(source: Source, n: int, offset: float = 0, exponent: int = -3) -> tuple[list[float]]:
    return ([offset + math.ldexp(x, exponent) for x in source.integers(-80, 80, n)],)


def _offset_ratio(values: Sequence[float]) -> float:
    """How far the values lie from 0, in standard deviations."""
    deviations = [float(x - values[0]) for x in values]
    mean = math.fsum(deviations) / len(values)
    spread = math.hypot(*(d - mean for d in deviations)) / math.sqrt(len(values))
    return 1 + float(max(map(abs, values))) / spread if spread else math.inf


SAMPLE = closed_form(
    gaussian_length,
    "(n/2) log(2 pi e variance), with the mean and the variance fitted by maximum likelihood",
    {"values": list[float]},
    [
        Region(ORDINARY, "the formula itself", _sample, [*range(2, 32)], [([1.0, 2.0, 4.0],)]),
        Region(
            "large offset",
            "a variance that is the mean square less the squared mean",
            lambda source, digits: _sample(source, 9, float(TIMESTAMP * 10**digits // 10**9)),
            [*range(2, 13)] * 2,
        ),
        Region(
            "scales",
            "a floor on the variance or a constant added to it",
            lambda source, k: _sample(source, 7, 0, k - 40),
            range(0, 64, 2),
        ),
        Region("long", "error that grows in a sum", _sample, ladder(40, 3000)),
    ],
    conventions=[
        *LENGTH_CONVENTIONS,
        plus(
            "constant left out",
            "it is (n/2) log variance",
            lambda x: -len(x) * (1 + LOG_2PI) / LN2 / 2,
        ),
    ],
    mistakes=[
        plus(
            "unbiased variance",
            "the squares are divided by n - 1",
            lambda x: len(x) * log2(Fraction(len(x), len(x) - 1)) / 2,
        ),
        plus(
            "unbiased variance",
            "the likelihood is taken at the squares over n - 1",
            lambda x: (len(x) * log2(Fraction(len(x), len(x) - 1)) - 1 / LN2) / 2,
        ),
    ],
    laws=(),
    size=length_size,
    domain=lambda values: len(set(values)) > 1,
    terms=lambda values: 8 * len(values),
    condition=_offset_ratio,
    features={"pstdev(values)": lambda values: max(map(abs, values)) / (_offset_ratio(values) - 1)},
    bulk=None,
)


# BIC of a regression, and of each order of an autoregression


def _criterion(
    fit: Any,
    key: int,
    constant: Real | int = 0,
    counted: int = 0,
    divisor: Callable[[int, int], int] | None = None,
    penalty: int | None = None,
) -> Real:
    """`fit.bic(key)`, with what its variants add."""
    n, k = fit.observations, fit.parameters[key]
    value: Real = fit.bic(key) + n * constant + counted * log(n)
    value += n * log(Fraction(n, divisor(n, k))) if divisor else 0
    return value + (0 if penalty is None else (k + counted) * (penalty - log(n)))


def _bic(y: list[int], regressors: list[list[int]], **options: Any) -> Real:
    return _criterion(regression_complexity(y, regressors), len(regressors[0]) + 1, **options)


def _bic_by_order(
    series: list[int], max_order: int, own_samples: bool = False, **options: Any
) -> list[Real]:
    common = autoregressive_complexity(series, max_order)
    fits = [
        autoregressive_complexity(series, p) if own_samples else common
        for p in range(max_order + 1)
    ]
    return [_criterion(fit, p, **options) for p, fit in enumerate(fits)]


def _order(series: list[int], max_order: int, **options: Any) -> int:
    values = _bic_by_order(series, max_order, **options)
    return values.index(min(values))


def _has_error(y: Sequence[int], regressors: Sequence[Sequence[int]]) -> bool:
    """Whether the rows fix the coefficients, and do not fit exactly."""
    joined = [[*row, value] for row, value in zip(regressors, y, strict=True)]
    return regression.determined(y, regressors) and regression.determined([*y, 0], joined)


def _lagged(series: Sequence[int], max_order: int) -> tuple[Sequence[int], list[list[int]]]:
    return series[max_order:], [list(map(int, row)) for row in lags(series, max_order)]


def _residual_variance(y: Sequence[int], regressors: Sequence[Sequence[int]]) -> float:
    return float(regression_complexity(y, regressors).residual(len(regressors[0]) + 1)) / len(y)


def _bic_terms(y: Sequence[int], regressors: Sequence[Sequence[int]]) -> float:
    """n ln RSS errs by n times the relative error of RSS, which is left of the squares of y."""
    variance = _residual_variance(y, regressors)
    return 8 * len(y) + regression.squares(y) / variance if variance else math.inf


def _series(source: Source, n: int, most: int = 3) -> tuple[list[int], int]:
    a, b, series = source.integer(-3, 3), source.integer(-2, 0), source.integers(0, 9, 2)
    while len(series) < n:
        series.append((a * series[-1] + b * series[-2]) // 4 + source.integer(0, 9))
    return series, source.integer(1, max(min(most, n // 3 - 1), 1))


def _order_margin(series: Sequence[int], max_order: int) -> float:
    first, second = sorted(map(float, _bic_by_order(list(series), max_order)))[:2]
    return (second - first) / (abs(first) + _bic_terms(*_lagged(series, max_order)))


BIC_OPTIONS = (
    Variant("full likelihood", "n ln 2 pi e is added", {"constant": 1 + LOG_2PI}),
    Variant("variance counted", "it is one more parameter", {"counted": 1}),
    Variant("intercept not counted", "k is the number of slopes", {"counted": -1}),
)
BIC = Quantity(
    "bic",
    _bic,
    {"y": list[int], "regressors": list[list[int]]},
    regression.REGIONS,
    summary="n ln(RSS/n) + k ln n, where k counts the intercept",
    conventions=[
        Variant("halved", "it is a length in nats", scale=Real("1/2"), unit="nats"),
        Variant("halved in bits", "it is a length in bits", scale=1 / LN2 / 2, unit="bits"),
        replace(NEGATED, name="larger is better"),
        *BIC_OPTIONS,
    ],
    mistakes=[
        Variant("unbiased variance", "RSS is divided by n - k", {"divisor": lambda n, k: n - k}),
        Variant("RSS for the variance", "it is not divided by n", {"divisor": lambda n, k: 1}),
        Variant("AIC", "each parameter costs 2", {"penalty": 2}),
    ],
    formula=_bic,
    size=length_size,
    domain=_has_error,
    terms=_bic_terms,
    condition=regression.fit_condition,
    cost=regression.regression_cost,
    features={"variance": _residual_variance},
    far=True,
)
_BY_ORDER = replace(
    BIC,
    name="autoregressive_bic",
    reference=_bic_by_order,
    arguments={"series": list[int], "max_order": int},
    regions=[
        Region(
            ORDINARY,
            "the formula itself",
            _series,
            range(10, 70, 2),
            [([3, 9, 4, 6, 5, 7, 4, 8, 5, 6, 7, 5], 2)],
        ),
        Region(
            "many lags", "a buffer for a few lags", lambda s, n: _series(s, n, 12), range(40, 60, 2)
        ),
        Region("long", "error that grows in a sum", _series, ladder(70, 600)),
    ],
    summary="bic of each order from 0 to max_order, all on the values after the first max_order",
    returns=list[float],
    features={},
    mistakes=[
        Variant(
            "different samples", "order p is fitted to all but p values", {"own_samples": True}
        ),
        *BIC.mistakes,
    ],
    formula=_bic_by_order,
    domain=lambda series, most: 0 < most < len(series) and _has_error(*_lagged(series, most)),
    terms=lambda series, most: _bic_terms(*_lagged(series, most)),
    condition=lambda series, most: regression.fit_condition(*_lagged(series, most)),
    cost=lambda series, most: 12 + (most + 1) * (2 + len(series) / 6),
)
ORDER = replace(
    _BY_ORDER,
    name="autoregressive_order",
    reference=_order,
    summary="the order with the least autoregressive_bic, the lowest on a tie",
    returns=int,
    conventions=(),
    mistakes=[variant for variant in _BY_ORDER.mistakes if variant is not BIC.mistakes[1]],
    formula=_order,
    margin=_order_margin,
)


QUANTITIES = (SAMPLE, BIC, _BY_ORDER, ORDER)
