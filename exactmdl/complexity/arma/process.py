"""Stationary Gaussian ARMA processes with rational parameters."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import islice, repeat

from flint import arb, arb_mat, fmpq, fmpq_mat

from exactmdl.complexity.arma.state_space import (
    Prediction,
    RationalVector,
    determinants,
    first_step,
    invertible_equivalent,
    is_stationary,
    kalman_filter,
    move,
)
from exactmdl.complexity.denominators import common_denominator
from exactmdl.complexity.measures import SquaredError
from exactmdl.exact import (
    CodeLength,
    InvalidInput,
    Number,
    Real,
    brief,
    check_fraction_bits,
    deferred,
    limits,
    log,
    read_integer,
    read_parameter,
    read_positive,
    to_fmpq,
    to_fraction,
)
from exactmdl.inputs import Plain, as_ratios, check_time_order, read_plain, read_unlabelled

_SHORTER = "Use fewer coefficients, or fewer digits in them."
_WORD_BITS = 64  # Even the shortest value counts as one machine word against the limit.
# A longer state makes each value dearer. So a value counts once at order 1, and once more for each
# so many further orders. It is a judgement.
_ORDERS_PER_EXTRA_VALUE = 4


@dataclass(frozen=True, init=False, repr=False)
class ARMA:
    """x_t − μ = Σ ar[i] (x_(t−1−i) − μ) + ε_t + Σ ma[j] ε_(t−1−j), with ε_t of variance σ².

    The process is in its stationary state from the first value on, so nothing is conditioned
    away. The AR part must be stationary. The MA part need not be invertible.

    >>> process = ARMA(ar=["1/2"], ma=["1/3"])
    >>> process.predictions([1, 0, 2])
    (Fraction(0, 1), Fraction(35, 52), Fraction(-105, 493))
    >>> f"{process.code_length([1, 0, 2]).nats:.15f}"
    '6.022918476458113'
    """

    ar: tuple[Fraction, ...]
    ma: tuple[Fraction, ...]
    variance: Fraction
    mean: Fraction

    def __init__(
        self,
        ar: Iterable[Number] = (),
        ma: Iterable[Number] = (),
        *,
        variance: Number = 1,
        mean: Number = 0,
    ) -> None:
        vars(self).update(
            ar=_read_coefficients(ar, "ar"),
            ma=_read_coefficients(ma, "ma"),
            variance=read_positive(variance, "variance"),
            mean=read_parameter(mean, "mean"),
        )
        # The stationary covariance solves a linear system of this order.
        limits.ARMA_BITS.check(self._order**3 * _bits_per_step(self.ar + self.ma), _SHORTER)
        if not is_stationary([to_fmpq(a) for a in self.ar]):
            raise InvalidInput(
                f"ar is {brief(list(self.ar))}, which is not stationary: the polynomial "
                "1 − ar[0] z − ar[1] z² − … has a root with |z| ≤ 1. For a unit root, difference "
                "the series first."
            )

    def __repr__(self) -> str:
        return (
            f"ARMA(ar={brief(list(self.ar))}, ma={brief(list(self.ma))}, "
            f"variance={brief(self.variance)}, mean={brief(self.mean)})"
        )

    def autocovariances(self, n: Number) -> tuple[Fraction, ...]:
        """The covariances of x_t and x_(t+h), for h = 0, …, n − 1."""
        n = read_integer(n, "n")
        self._check_values(n, n * _bits_per_step(self.ar), "Ask for fewer lags.")
        ar, ma = self._vectors()
        covariance, ahead = first_step(ar, ma)
        found = []
        for _ in range(n):
            found.append(to_fraction(covariance) * self.variance)
            covariance, ahead = ahead[0], move(ar, ahead)
        return tuple(found)

    def error_variances(self, n: Number) -> tuple[Fraction, ...]:
        """The variances of the first n one-step errors."""
        n = read_integer(n, "n")
        scale = to_fmpq(self.variance)
        self._check_values(n, n * _bits_per_step(self.ma), "Ask for fewer values.")
        steps = islice(kalman_filter(*self._vectors(), repeat(fmpq(0))), n)
        return tuple(to_fraction(fmpq(v, denominator) * scale) for _, v, denominator in steps)

    def predictions(self, series: Iterable[Number]) -> tuple[Fraction, ...]:
        """The mean of each value, given those before it."""
        return tuple(self._uncentered(self._filter(series)))[:-1]

    def predict(self, series: Iterable[Number]) -> Fraction:
        """The mean of the next value, given the series."""
        return next(self._uncentered(deque(self._filter(series), maxlen=1)))

    def code_length(self, series: Iterable[Number]) -> CodeLength:
        """−log of the density: Σ e_t²/(2v_t) + ½ ln 2πv_t nats, for errors e_t of variance v_t."""
        x = _read_series(series)
        limits.ARMA_WORK.check(len(x) * (self._order + 1) ** 3, "Use fewer of either.")
        ball, exact = partial(self._ball, x), partial(self._exact, x)
        size = _bits_per_step(self.ar + self.ma)
        varying = deferred(ball, exact, name="A", key=("ARMA", self, x), size=size)
        return CodeLength(nats=varying) + SquaredError(self.variance).normalizer * len(x)

    def _ball(self, x: Plain, precision: int) -> arb:
        """Return the code length less n/2 · ln 2πσ², in nats."""
        ar, ma = self._vectors()
        invertible_ma, factor = invertible_equivalent(ma)
        values = list(x) if x and isinstance(x[0], float) else _rationals(x)  # Arb reads floats.
        determinant, bordered = determinants(arb_mat, ar, invertible_ma, to_fmpq(self.mean), values)
        squares = bordered / determinant / factor / to_fmpq(self.variance)
        nats: arb = (determinant.log() + len(x) * factor.log() + squares) / 2
        return nats

    def _exact(self, x: Plain) -> Real:
        """Return exactly what `_ball` encloses."""
        mean, values = to_fmpq(self.mean), _rationals(x)
        denominators = sum(q.bit_length() for q in {value.q for value in [mean, *values]})
        check_fraction_bits(2 * (len(x) * _bits_per_step(self.ma) + denominators))
        determinant, bordered = determinants(fmpq_mat, *self._vectors(), mean, values)
        return (log(determinant) + Real(bordered / determinant) / self.variance) / 2

    def _filter(self, series: Iterable[Number]) -> Iterator[Prediction]:
        """Run the Kalman filter on the series less its mean, if the values stay short enough."""
        numerators, denominators = as_ratios(_read_series(series))
        n = len(numerators)
        growth = _bits_per_step(self.ma)
        longest = max(map(int.bit_length, numerators), default=0)

        def check(bits: int) -> None:
            self._check_values(n, n * growth + longest + bits, "code_length still works.")

        if growth:  # An MA part carries every value's denominator to the end.
            common_denominator(denominators, check)
        else:
            check(self._order * max(denominators, default=0).bit_length())
        mean = to_fmpq(self.mean)
        centered = (value - mean for value in map(fmpq, numerators, denominators))
        return kalman_filter(*self._vectors(), centered)

    def _check_values(self, n: int, gained_bits: int, advice: str) -> None:
        """Raise TooLarge if n exact values are too long, when the last has gained these bits."""
        first_bits = _bits_per_step(self.ar + self.ma)
        if any(self.ma):
            first_bits *= self._order
        bits = n * (_WORD_BITS + first_bits + gained_bits)
        for_the_state = bits * (self._order - 1) // _ORDERS_PER_EXTRA_VALUE
        limits.ARMA_BITS.check(bits + for_the_state, advice)

    def _uncentered(self, steps: Iterable[Prediction]) -> Iterator[Fraction]:
        mean = to_fmpq(self.mean)
        return (to_fraction(fmpq(offset, denominator) + mean) for offset, _, denominator in steps)

    @property
    def _order(self) -> int:
        return max(len(self.ar), len(self.ma), 1)

    def _vectors(self) -> tuple[RationalVector, RationalVector]:
        """The AR and MA coefficients, padded to one length."""
        return _padded(self.ar, self._order), _padded(self.ma, self._order)


def prediction_error_bound(
    p: Number, q: Number, n: Number, *, epsilon: Number = 0, variance: Number = 1
) -> Real:
    """σ² (1 + (p + q − ε) ln n / n), the right side of (3.6).

    Theorem 2: for ε > 0, no predictor of an ARMA(p, q) process has an expected mean squared error
    below it, except on a set of parameters whose volume goes to 0 as n grows.

    >>> f"{prediction_error_bound(1, 1, 100, epsilon='0.1'):.10f}"
    '1.0874982335'
    """
    n, epsilon = read_integer(n, "n", minimum=1), read_parameter(epsilon, "epsilon")
    if epsilon < 0:
        raise InvalidInput(f"epsilon is {brief(epsilon)}, but it must not be negative.")
    slope = read_integer(p, "p") + read_integer(q, "q") - epsilon
    return (1 + log(n) * (slope / n)) * read_positive(variance, "variance")


def _padded(coefficients: Sequence[Fraction], length: int) -> RationalVector:
    return [to_fmpq(c) for c in coefficients] + [fmpq(0)] * (length - len(coefficients))


def _read_series(series: Iterable[Number]) -> Plain:
    check_time_order(series, "series")
    return read_plain(series, "series")


def _rationals(x: Plain) -> RationalVector:
    return list(map(fmpq, *as_ratios(x)))


def _read_coefficients(values: Iterable[Number], name: str) -> tuple[Fraction, ...]:
    listed = read_unlabelled(values, name, "the lags 1, 2, …")
    limits.ARMA_ORDER.check(len(listed))
    return tuple(read_parameter(value, f"{name}[{i}]") for i, value in enumerate(listed))


def _bits_per_step(coefficients: Sequence[Fraction]) -> int:
    """About how many bits a value gains at each step of a recursion with these coefficients."""
    if not any(coefficients):
        return 0
    r = len(coefficients) // 2  # The order is at least this, as they may be both AR and MA.
    common = common_denominator(
        (c.denominator for c in coefficients),
        lambda bits: limits.ARMA_BITS.check(r**3 * bits, _SHORTER),
    )
    whole = sum(abs(c.numerator) * (common // c.denominator) for c in coefficients)
    return max(common, whole).bit_length()
