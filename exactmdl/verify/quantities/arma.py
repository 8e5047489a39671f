"""The likelihood of an ARMA process."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from exactmdl.complexity import ARMA
from exactmdl.exact import LN2, CodeLength, Real, log2, total
from exactmdl.verify.inputs.regions import ORDINARY, Region, Source, ladder
from exactmdl.verify.quantities import regression
from exactmdl.verify.quantities.closed_forms import added_term, closed_form, other_formula
from exactmdl.verify.quantities.gaussian import LOG_2PI
from exactmdl.verify.quantities.quantity import LENGTH_CONVENTIONS, Variant, length_size

CACHED_PROCESSES = 64  # Derived inputs reuse the coefficients of drawn ones, so these recur.
# An MA root on or near the unit circle makes the condition number grow like n². The allowance stops
# growing at this n, or it would excuse real faults on long series.
LONGEST_MA_GROWTH = 16
TERMS_PER_VALUE = 4  # An allowance for ln 2π and the logarithm of a variance, at each value.


@lru_cache(maxsize=CACHED_PROCESSES)
def _process(ar: tuple[float, ...], ma: tuple[float, ...], variance: float) -> ARMA:
    return ARMA(map(Fraction, ar), map(Fraction, ma), variance=Fraction(variance))


def _arma_length(
    series: list[int], ar: list[float], ma: list[float], variance: float
) -> CodeLength:
    return _process(tuple(ar), tuple(ma), variance).code_length(series)


def _determinant(series: list[int], ar: list[float], ma: list[float], variance: float) -> Real:
    """Return ½ Σ log(v_t / σ²), for the variances v_t of the one-step errors."""
    variances = _process(tuple(ar), tuple(ma), variance).error_variances(len(series))
    return total(log2(v / Fraction(variance)) for v in variances) / 2


def _conditional(
    series: list[int], ar: list[float], ma: list[float], variance: float
) -> CodeLength:
    """Return the length if all values and shocks before the first are 0."""
    shocks: list[Fraction] = []
    for t, value in enumerate(series):
        prediction = Fraction(0)
        for lag, c in enumerate(ar[:t], 1):
            prediction += Fraction(c) * series[t - lag]
        for c, shock in zip(ma, reversed(shocks), strict=False):
            prediction += Fraction(c) * shock
        shocks.append(value - prediction)
    return _process((), (), variance).code_length(shocks)


def _coefficients(source: Source, order: int, sign: int) -> list[float]:
    """Draw a polynomial whose inverse roots are quarters inside the unit circle.

    Return its coefficients after the constant 1, times `sign`.
    """
    polynomial = [1.0]
    for _ in range(order):
        root = source.choice([-3, -2, -1, 1, 2, 3]) / 4
        polynomial = [a - root * b for a, b in zip([*polynomial, 0], [0, *polynomial], strict=True)]
    return [sign * c + 0.0 for c in polynomial[1:]]  # Adding 0.0 turns −0.0 into 0.0.


def _arma(
    source: Source, n: int, most: int = 2
) -> tuple[list[int], list[float], list[float], float]:
    ar = _coefficients(source, source.integer(0, most), sign=-1)
    ma = _coefficients(source, source.integer(0, most), sign=1)
    return source.integers(-9, 9, n), ar, ma, source.choice([1.0, 1.0, 0.25, 2.0, 9.0])


def _arma_condition(
    series: Sequence[int], ar: tuple[float, ...], ma: tuple[float, ...], variance: float
) -> float:
    """Estimate the covariance matrix's condition: the spectrum's largest value over its least."""
    gain = float(_process(ar, ma, 1.0).autocovariances(1)[0])
    condition = gain * (1 + sum(map(abs, ar))) ** 2
    if ma:
        condition *= min(len(series), LONGEST_MA_GROWTH) ** 2
    return condition


def _arma_cost(
    series: Sequence[int], ar: Sequence[float], ma: Sequence[float], variance: float
) -> float:
    """Estimate the work of the reference and its variants.

    With an MA part, the exact shocks of the conditional length get longer at each step.
    """
    n = len(series)
    return 8 + n * (1 + len(ar) + len(ma)) / 6 + n * n * len(ma) / 1000


ARMA_LENGTH = closed_form(
    _arma_length,
    "minus the exact log-likelihood of a stationary ARMA process with mean 0",
    {"series": list[int], "ar": list[float], "ma": list[float], "variance": float},
    [
        Region(
            ORDINARY,
            "the formula itself",
            _arma,
            [*range(1, 17)] * 2,
            [([1, -2, 3], [], [0.5], 1.0)],
        ),
        Region(
            "near a unit root",
            "a start that is not the stationary one",
            lambda source, k: (source.integers(-9, 9, 8), [1 - 2.0**-k], [], 1.0),
            range(3, 16),
        ),
        Region(
            "not invertible",
            "a recursion for the shocks that diverges",
            lambda source, n: (
                source.integers(-9, 9, n),
                [],
                [source.choice([1.0, -1.0, 2.0])],
                1.0,
            ),
            range(2, 20, 2),
        ),
        Region(
            "high orders", "a state of fixed length", lambda s, n: _arma(s, n, 4), range(3, 23, 2)
        ),
        Region(
            "scales",
            "a tolerance that does not scale with the variance",
            lambda source, k: (*_arma(source, 12)[:3], 2.0 ** (k - 23)),
            range(0, 48, 2),
        ),
        Region("long", "a filter that takes its steady state too soon", _arma, ladder(20, 300)),
    ],
    conventions=[
        *LENGTH_CONVENTIONS,
        other_formula(
            "MA signs reversed",
            "as Box and Jenkins write them",
            lambda series, ar, ma, variance: _arma_length(series, ar, [-c for c in ma], variance),
        ),
        other_formula("conditional", "all values and shocks before the first are 0", _conditional),
        added_term(
            "constant left out",
            "(n/2) log 2 pi is missing",
            lambda x, *rest: -len(x) * LOG_2PI / LN2 / 2,
        ),
    ],
    mistakes=[
        Variant(
            "determinant left out",
            "the one-step errors are weighted, but their variances are not charged",
            {"code": lambda *arguments: _arma_length(*arguments).bits - _determinant(*arguments)},
        )
    ],
    laws=(),
    size=length_size,
    terms=lambda series, ar, ma, variance: (
        TERMS_PER_VALUE * len(series) + regression.squares(series) / variance
    ),
    condition=_arma_condition,
    cost=_arma_cost,
)

QUANTITIES = (ARMA_LENGTH,)
