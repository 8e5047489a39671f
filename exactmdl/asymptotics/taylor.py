"""A formula on a finite range as a Taylor series in balls, which flint computes.

This serves below the start of an expansion, which for ln(n + 10⁹) is past 10⁹.
"""

from collections.abc import Callable, Iterable
from functools import partial, reduce
from operator import add, mul, sub
from typing import NamedTuple, TypeAlias

from flint import arb, arb_poly, arb_series, fmpq

from exactmdl.asymptotics.boxes import Range
from exactmdl.asymptotics.formulas import NumberSystem
from exactmdl.asymptotics.obstacles import Unreachable
from exactmdl.exact import Real, ball_of
from exactmdl.exact.precision import map_series
from exactmdl.exact.refinement import sign_of_ball

# More terms let a wider range be decided at once where large parts cancel, but slow every product.
_TERMS = 7


class _Series(NamedTuple):
    """A function's series at the middle of the range, and balls that hold it at any point."""

    middle: arb_series
    anywhere: arb_series


def _each(function: Callable[..., arb_series], *arguments: _Series) -> _Series:
    """Apply a function of series at the middle, and again on the whole range."""
    return _Series(*map(function, *arguments))


class _Scaled(NamedTuple):
    """factor · e^exponent. A ball cannot hold nⁿ on a range and still show that it is positive."""

    factor: _Series
    exponent: _Series | None = None


ScaledFunction: TypeAlias = Callable[[NumberSystem[_Scaled], _Scaled], _Scaled]


class _OnRange:
    """The `NumberSystem` of series with so many terms. The ball `step` holds each n − middle."""

    def __init__(self, terms: int, step: arb) -> None:
        self._terms, self._step = terms, step

    def narrowed(self, x: _Series) -> _Series:
        """Return the same series, with narrower balls on the range where possible.

        Terms that cancel leave wide balls. Taylor's theorem at the middle gives others.
        """
        last = self._terms - 1
        polynomial = arb_poly([*(x.middle[k] for k in range(last)), x.anywhere[last]])
        shifted = polynomial(arb_poly([self._step, 1]))
        best = [min(shifted[k], x.anywhere[k], key=arb.rad) for k in range(self._terms)]
        return _Series(x.middle, arb_series(best, prec=min(x.middle.prec, x.anywhere.prec)))

    def _constant_series(self, ball: arb) -> _Series:
        series = arb_series([ball], prec=self._terms)
        return _Series(series, series)

    def _over(self, x: _Scaled, exponent: _Series | None) -> _Series:
        """x/e^exponent."""
        if x.exponent is exponent:
            return x.factor
        zero = self._constant_series(arb(0))
        excess = self.narrowed(_each(sub, x.exponent or zero, exponent or zero))
        return _each(mul, x.factor, _each(arb_series.exp, excess))

    def _plain(self, x: _Scaled) -> _Series:
        """Multiply out factor · e^exponent."""
        return self.narrowed(self._over(x, None))

    def constant(self, value: Real) -> _Scaled:
        return _Scaled(self._constant_series(ball_of(value)))

    def exact(self, x: _Scaled) -> None:
        return None

    def add(self, parts: Iterable[_Scaled]) -> _Scaled:
        listed = list(parts)
        exponent = max(listed, key=_log_size).exponent
        factors = (self._over(part, exponent) for part in listed)
        return _Scaled(reduce(partial(_each, add), factors), exponent)

    def multiply(self, x: _Scaled, y: _Scaled) -> _Scaled:
        if x.exponent and y.exponent:
            return _Scaled(_each(mul, x.factor, y.factor), _each(add, x.exponent, y.exponent))
        return _Scaled(_each(mul, x.factor, y.factor), x.exponent or y.exponent)

    def sign(self, x: _Scaled) -> int:
        sign = sign_of_ball(self.narrowed(x.factor).anywhere[0])
        if not sign:
            raise Unreachable("a part of it may be 0")
        return sign

    def log(self, x: _Scaled) -> _Scaled:
        if self.sign(x) < 0:
            raise Unreachable("it takes a logarithm or a root of a negative number")
        logarithm = _each(arb_series.log, self.narrowed(x.factor))
        return _Scaled(_each(add, logarithm, x.exponent) if x.exponent else logarithm)

    def power(self, x: _Scaled, exponent: fmpq) -> _Scaled:
        if exponent == 2:
            return self.multiply(x, x)
        # x^α = ±e^(α ln|x|). A negative x needs a whole α, and keeps its sign if that is odd.
        sign = self.sign(x) if exponent.q == 1 else 1
        log_size = self.log(self.multiply(x, self.constant(Real(sign)))).factor
        power = _each(partial(mul, arb(exponent)), log_size)
        return _Scaled(self._constant_series(arb(sign if exponent.p % 2 else 1)), power)

    def exp(self, x: _Scaled) -> _Scaled:
        return _Scaled(self._constant_series(arb(1)), self._plain(x))

    def log_gamma(self, z: _Scaled) -> _Scaled:
        plain = self._plain(z)
        if not plain.anywhere[0] > 0:
            raise Unreachable("the argument of a gamma function may not be positive")
        return _Scaled(_Series(plain.middle.lgamma(), _log_gamma_of_wide(plain.anywhere)))

    def nml_sum(self, n: _Scaled, symbols: int) -> _Scaled:
        raise Unreachable("the NML sum is known only at whole numbers")

    def floor(self, x: _Scaled) -> _Scaled:
        """A floor has a slope only where it is constant. Its value is known everywhere."""
        plain = self._plain(x)
        whole = plain.anywhere[0].floor().unique_fmpz()
        if whole is not None:
            return _Scaled(self._constant_series(arb(whole)))
        if self._terms > 1:
            raise Unreachable("a floor jumps")
        return _Scaled(_each(sub, plain, self._constant_series(arb(0.5, 0.5))))


def _log_gamma_of_wide(z: arb_series) -> arb_series:
    """Return ln Γ of a series whose first coefficient is a wide ball.

    flint's own function loses all accuracy there. But each derivative of ln Γ is monotone, so it
    lies between its values at the two ends.
    """
    low, high = z[0].lower(), z[0].upper()
    terms = z.prec
    at_low, at_high = (arb_series([end, 1], prec=terms + 1).lgamma() for end in (low, high))
    others = [at_low[k].union(at_high[k]) for k in range(1, terms + 1)]
    value = at_low[0] + others[0] * (high - low).union(arb(0))
    composed = arb_poly([value, *others])(arb_poly([0, *z.coeffs()[1:]]))
    return arb_series(composed.coeffs()[:terms], prec=min(at_low.prec, at_high.prec) - 1)


def _log_size(x: _Scaled) -> arb:
    """Estimate ln|x| at the middle. It only picks the exponent of a sum, and any would do."""
    size = x.factor.middle[0].abs_upper()
    exponent = x.exponent.middle[0] if x.exponent else 0
    return (size.log() + exponent).mid() if size > 0 else arb.neg_inf()


class RangeBalls(NamedTuple):
    """Balls for a function that has the sign of f: on the range, at its middle, and its slope."""

    anywhere: arb
    middle: arb
    slope: arb


def enclosure(f: ScaledFunction, within: Range, middle: int) -> RangeBalls:
    """Enclose f on a range. It raises Unreachable unless f is defined on all of it."""
    try:
        return _enclosure(f, within, middle, _TERMS)
    except Unreachable:  # One term needs no derivative.
        return _enclosure(f, within, middle, 1)._replace(slope=arb.nan())


def _enclosure(f: ScaledFunction, within: Range, middle: int, terms: int) -> RangeBalls:
    assert within.high is not None
    step = arb(within.low - middle).union(arb(within.high - middle))
    numbers = _OnRange(terms, step)

    def packed(n: arb_series) -> arb_series:
        """Return the three balls as the coefficients of one series, as `map_series` needs.

        If another thread's setting has cut any series short, so is this, and it is computed again.
        """
        n = arb_series(n.coeffs()[:terms], prec=terms)
        at, anywhere = numbers.narrowed(f(numbers, _Scaled(_Series(n, n + step))).factor)
        lost = terms - anywhere.prec
        return arb_series([anywhere[0], at[0], anywhere[1]], prec=_TERMS + 1 - lost)

    anywhere, at_middle, slope, *_ = map_series(packed, [middle, 1], _TERMS + 1)
    return RangeBalls(anywhere, at_middle, slope)
