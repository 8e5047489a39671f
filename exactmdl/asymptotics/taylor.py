"""A formula on a finite range as a Taylor series in balls, which flint computes.

This serves below the start of an expansion, which for ln(n + 10⁹) is past 10⁹.
"""

from collections.abc import Callable, Iterable

from flint import arb, arb_series, fmpq

from exactmdl.asymptotics.boxes import Range
from exactmdl.asymptotics.formulas import Numbers
from exactmdl.asymptotics.obstacles import Unreachable
from exactmdl.exact import Real, ball_of
from exactmdl.exact.precision import map_series
from exactmdl.exact.refinement import sign_of_ball

Function = Callable[[Numbers[arb_series], arb_series], arb_series]

_TERMS = 6


class _Series:
    """The `Numbers` that are series of so many terms, about any one point of a ball."""

    def __init__(self, terms: int) -> None:
        self._terms = terms

    def constant(self, value: Real) -> arb_series:
        return arb_series([ball_of(value)], prec=self._terms)

    def exact(self, x: arb_series) -> None:
        return None

    def add(self, parts: Iterable[arb_series]) -> arb_series:
        return sum(parts, arb_series([], prec=self._terms))

    def multiply(self, x: arb_series, y: arb_series) -> arb_series:
        return x * y

    def sign(self, x: arb_series) -> int:
        if not (sign := sign_of_ball(x[0])):
            raise Unreachable("a part of it may be 0")
        return sign

    def _positive(self, x: arb_series) -> arb_series:
        if self.sign(x) < 0:
            raise Unreachable("it takes a logarithm or a root of a negative number")
        return x

    def log(self, x: arb_series) -> arb_series:
        return self._positive(x).log()

    def power(self, x: arb_series, exponent: fmpq) -> arb_series:
        if exponent == 2:
            return x * x
        sign = self.sign(x) if exponent.q == 1 else 1
        size = (self.log(x * sign) * arb(exponent)).exp()
        return size * sign if exponent.p % 2 else size

    def exp(self, x: arb_series) -> arb_series:
        return x.exp()

    def log_gamma(self, z: arb_series) -> arb_series:
        return self._positive(z).lgamma()

    def nml_sum(self, n: arb_series, symbols: int) -> arb_series:
        raise Unreachable("the NML sum is known only at whole numbers")

    def floor(self, x: arb_series) -> arb_series:
        """A floor has a slope only where it is constant. Its value is known everywhere."""
        if (whole := x[0].floor().unique_fmpz()) is not None:
            return arb_series([whole], prec=self._terms)
        if self._terms > 1:
            raise Unreachable("a floor jumps")
        return x - arb(0.5, 0.5)


def _coefficients(f: Function, at: arb, terms: int) -> list[arb]:
    return map_series(lambda x: f(_Series(terms), x), [at, arb(1)][:terms], terms)


def values(f: Function, within: Range) -> arb:
    """A ball that holds f on the whole range."""
    assert within.high is not None
    return _coefficients(f, arb(within.low).union(arb(within.high)), 1)[0]


def value_and_slope(f: Function, within: Range, middle: int) -> tuple[arb, arb]:
    """f at the middle, and a ball that holds f′ on the whole range, by Taylor's theorem for f′."""
    assert within.high is not None
    anywhere = arb(within.low).union(arb(within.high))
    last = _coefficients(f, anywhere, _TERMS + 1)[_TERMS]
    value, *others = _coefficients(f, arb(middle), _TERMS)
    step, slope = arb(within.low - middle).union(arb(within.high - middle)), last * _TERMS
    for k in reversed(range(1, _TERMS)):
        slope = slope * step + others[k - 1] * k
    return value, slope
