"""Gaussian lengths with a fitted variance: of a sample, and as BIC."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TypedDict, Unpack

from exactmdl.codes import gaussian_length
from exactmdl.complexity import (
    RegressionComplexity,
    autoregressive_complexity,
    lags,
    regression_complexity,
)
from exactmdl.exact import LN2, LOG_PI, Real, log, log2
from exactmdl.verify.inputs.regions import ORDINARY, Region, Source, ladder
from exactmdl.verify.quantities import regression
from exactmdl.verify.quantities.closed_forms import added_term, closed_form
from exactmdl.verify.quantities.quantity import (
    LENGTH_CONVENTIONS,
    NEGATED,
    Quantity,
    Variant,
    length_size,
)

LOG_2PI = LN2 + LOG_PI
# An allowance for the terms that each value adds to a length: ln 2πe, which is near 3, and the
# logarithm of the variance.
TERMS_PER_VALUE = 8


# A sample, with its mean and variance fitted


def _sample(source: Source, n: int, offset: float = 0, exponent: int = -3) -> tuple[list[float]]:
    """Draw n values around `offset`, on a grid of step 2^`exponent`."""
    return ([offset + math.ldexp(x, exponent) for x in source.integers(-80, 80, n)],)


def _offset_ratio(values: Sequence[float]) -> float:
    """Return 1 plus how far the values reach from 0, in standard deviations."""
    deviations = [float(x - values[0]) for x in values]
    mean = math.fsum(deviations) / len(values)
    spread = math.hypot(*(d - mean for d in deviations)) / math.sqrt(len(values))
    if spread == 0:
        return math.inf
    return 1 + float(max(map(abs, values))) / spread


SAMPLE = closed_form(
    gaussian_length,
    "(n/2) log(2 pi e variance), with the mean and the variance fitted by maximum likelihood",
    {"values": list[float]},
    [
        Region(ORDINARY, "the formula itself", _sample, [*range(2, 32)], [([1.0, 2.0, 4.0],)]),
        Region(
            "large offset",
            "a variance that is the mean square less the squared mean",
            lambda source, digits: _sample(
                source, 9, float(regression.TIMESTAMP * 10**digits // 10**9)
            ),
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
        added_term(
            "constant left out",
            "it is (n/2) log variance",
            lambda x: -len(x) * (1 + LOG_2PI) / LN2 / 2,
        ),
    ],
    mistakes=[
        added_term(
            "unbiased variance",
            "the squares are divided by n - 1",
            lambda x: len(x) * log2(Fraction(len(x), len(x) - 1)) / 2,
        ),
        added_term(
            "unbiased variance",
            "the likelihood is taken at the squares over n - 1",
            lambda x: (len(x) * log2(Fraction(len(x), len(x) - 1)) - 1 / LN2) / 2,
        ),
    ],
    laws=(),
    size=length_size,
    domain=lambda values: len(set(values)) > 1,
    terms=lambda values: TERMS_PER_VALUE * len(values),
    condition=_offset_ratio,
    features={"pstdev(values)": lambda values: max(map(abs, values)) / (_offset_ratio(values) - 1)},
    bulk=None,
)


# BIC of a regression, and of each order of an autoregression


class _CriterionOptions(TypedDict, total=False):
    constant: Real | int
    counted: int
    divisor: Callable[[int, int], int]
    penalty: int


def _criterion(
    fit: RegressionComplexity[int] | RegressionComplexity[int | None],
    key: int,
    constant: Real | int = 0,
    counted: int = 0,
    divisor: Callable[[int, int], int] | None = None,
    penalty: int | None = None,
) -> Real:
    """Return `fit.bic(key)` under the options of its variants.

    `constant` is added for each observation, and `counted` more parameters are charged. RSS is
    divided by `divisor(n, k)` in place of n, and a parameter costs `penalty` in place of ln n.
    """
    n, k = fit.observations, fit.parameters[key]
    value = fit.bic(key) + n * constant + counted * log(n)
    if divisor is not None:
        value += n * log(Fraction(n, divisor(n, k)))
    if penalty is not None:
        value += (k + counted) * (penalty - log(n))
    return value


def _bic(y: list[int], regressors: list[list[int]], **options: Unpack[_CriterionOptions]) -> Real:
    return _criterion(regression_complexity(y, regressors), len(regressors[0]) + 1, **options)


def _bic_by_order(
    series: list[int],
    max_order: int,
    own_samples: bool = False,
    **options: Unpack[_CriterionOptions],
) -> list[Real]:
    common = autoregressive_complexity(series, max_order)
    fits = [
        autoregressive_complexity(series, p) if own_samples else common
        for p in range(max_order + 1)
    ]
    return [_criterion(fit, p, **options) for p, fit in enumerate(fits)]


def _order(
    series: list[int],
    max_order: int,
    *,
    own_samples: bool = False,
    **options: Unpack[_CriterionOptions],
) -> int:
    values = _bic_by_order(series, max_order, own_samples, **options)
    return values.index(min(values))


def _has_error(y: Sequence[int], regressors: Sequence[Sequence[int]]) -> bool:
    """Tell whether the rows fix the coefficients, and the fit leaves a residual."""
    # It does if y, taken as one more regressor, is independent of the others.
    joined = [[*row, value] for row, value in zip(regressors, y, strict=True)]
    return regression.determined(y, regressors) and regression.determined([*y, 0], joined)


def _lagged(series: Sequence[int], max_order: int) -> tuple[Sequence[int], list[list[int]]]:
    """Return the response and the regressors of the autoregression of the highest order."""
    return series[max_order:], [list(map(int, row)) for row in lags(series, max_order)]


def _residual_variance(y: Sequence[int], regressors: Sequence[Sequence[int]]) -> float:
    return float(regression_complexity(y, regressors).residual(len(regressors[0]) + 1)) / len(y)


def _bic_terms(y: Sequence[int], regressors: Sequence[Sequence[int]]) -> float:
    """Return the size of the terms of BIC.

    n ln RSS errs by n times the relative error of RSS, which is what the fit leaves of Σ y².
    """
    variance = _residual_variance(y, regressors)
    return TERMS_PER_VALUE * len(y) + regression.squares(y) / variance if variance else math.inf


def _series(source: Source, n: int, most: int = 3) -> tuple[list[int], int]:
    """Draw n values of a noisy AR(2) process, and a highest order of at most `most`."""
    a = source.integer(-3, 3)
    b = source.integer(-2, 0)
    series = source.integers(0, 9, 2)
    while len(series) < n:
        series.append((a * series[-1] + b * series[-2]) // 4 + source.integer(0, 9))
    # Below a third of n, an order leaves about two rows or more for each coefficient.
    highest = max(min(most, n // 3 - 1), 1)
    return series, source.integer(1, highest)


def _order_margin(series: Sequence[int], max_order: int) -> float:
    """Return the gap between the two least values of BIC, as a share of their terms."""
    first, second = sorted(map(float, _bic_by_order(list(series), max_order)))[:2]
    return (second - first) / (abs(first) + _bic_terms(*_lagged(series, max_order)))


BIC_OPTIONS = (
    Variant("full likelihood", "n ln 2 pi e is added", {"constant": 1 + LOG_2PI}),
    Variant("variance counted", "it is one more parameter", {"counted": 1}),
    Variant("intercept not counted", "k is the number of slopes", {"counted": -1}),
)
RSS_FOR_VARIANCE = Variant(
    "RSS for the variance", "it is not divided by n", {"divisor": lambda n, k: 1}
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
        RSS_FOR_VARIANCE,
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
    # RSS for the variance adds the same to every order, so it cannot change which one is least.
    mistakes=[variant for variant in _BY_ORDER.mistakes if variant is not RSS_FOR_VARIANCE],
    formula=_order,
    margin=_order_margin,
)


QUANTITIES = (SAMPLE, BIC, _BY_ORDER, ORDER)
