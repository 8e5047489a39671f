"""An asymptotic expansion with an explicit error, and its arithmetic.

An expansion of f says that, at every point of a box that reaches to infinity,

    f = Σ c·m + θ·Σ b·m′,   where |θ| ≤ 1.

The m and m′ are monomials. The coefficients c are exact, so terms that cancel are seen to cancel.
The bounds b are numbers rounded up. Each function below writes its argument as c·m·(1 + u), moves
the start of the box up until u is small, and uses Taylor's series with Lagrange's remainder. So an
expansion also shows that f is defined on the whole box.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

from flint import arb, fmpq

from exactmdl.asymptotics.boxes import BallTerms, Box, Range, as_ball, in_balls
from exactmdl.asymptotics.monomials import (
    ONE,
    Monomial,
    RealCoefficient,
    Terms,
    Variable,
    as_coefficient,
    as_exponent,
    collected,
    dominant,
    exponential,
    is_small,
)
from exactmdl.asymptotics.obstacles import Cancelled, Clock, Unreachable
from exactmdl.exact import Real, exp, log
from exactmdl.exact.precision import FIRST_PRECISION, at_precision

ErrorTerms: TypeAlias = Iterable[tuple[Monomial, arb]]

# A start that is too early grows by half, and doubles once more for every so many of its bits. So
# any start is reached in few steps, and is passed by about an eighth of its digits at most.
_BITS_A_DOUBLING = 8
SMALL = fmpq(3, 8)  # the largest |u| in a Taylor series, whose terms then fall at least by 3/5


class AsymptoticExpansion(NamedTuple):
    """The terms c·m, and the errors b·m′."""

    terms: Terms
    errors: BallTerms

    def balls(self, precision: int = FIRST_PRECISION) -> BallTerms:
        """One sum that holds both, with an error as the coefficient 0 ± b."""
        balls = in_balls(self.terms, precision)
        for m, bound in self.errors.items():
            balls[m] = balls.get(m, arb(0)) + arb(0, bound)
        return balls

    def times(self, c: RealCoefficient, m: Monomial = ONE) -> "AsymptoticExpansion":
        """Its product with one term, which is not 0."""
        terms = {m * other: as_coefficient(c * d) for other, d in self.terms.items()}
        size = as_ball(c).abs_upper() if self.errors else 0
        return AsymptoticExpansion(
            terms, {m * other: (size * b).upper() for other, b in self.errors.items()}
        )

    def as_error(self, factor: arb | int = 1) -> "AsymptoticExpansion":
        """An expansion of anything that is at most `factor` times this in size."""
        return AsymptoticExpansion(
            {}, {m: (factor * c).abs_upper() for m, c in self.balls().items()}
        )

    def leading(self) -> Monomial | None:
        """The monomial beside which all other terms and all errors are small, if there is one."""
        largest = dominant([*self.terms, *self.errors])
        return largest if largest in self.terms and largest not in self.errors else None


def term(c: RealCoefficient | int, m: Monomial = ONE) -> AsymptoticExpansion:
    """c·m, with no error."""
    return AsymptoticExpansion(collected([(m, fmpq(c) if isinstance(c, int) else c)]), {})


class Expander:
    """The arithmetic of expansions. Its Taylor series have `order` terms.

    The variables run from `start` to infinity, apart from those with a `fixed` range. A start
    only ever moves up, as far as `latest`, so all earlier expansions stay true.
    """

    def __init__(
        self,
        order: int,
        start: int,
        latest: int,
        clock: Clock,
        fixed: Mapping[Variable, Range] | None = None,
    ) -> None:
        self.order = order
        self.box = Box(Range(start), fixed)
        self._latest = latest
        self._clock = clock
        self._fixed = set(fixed or ())

    def start_of(self, variable: Variable) -> int:
        return self.box.range_of(variable).low

    def require(self, holds: Callable[[], bool], concerned: Iterable[Monomial], why: str) -> None:
        """Move up the start of the variables concerned, until a condition holds on the box."""
        variables = {variable for m in concerned for variable in m.variables()} - self._fixed
        while not holds():
            starts = {variable: self.start_of(variable) for variable in variables}
            least = min(starts.values(), default=self._latest)
            if least >= self._latest:
                raise Unreachable(why)
            doublings = least.bit_length() // _BITS_A_DOUBLING
            later = Range((least + least // 2) << doublings)
            moved = {variable: later for variable, start in starts.items() if start < later.low}
            self.box = Box(self.box.common, {**self.box.own, **moved})

    # Sums and products

    def constant(self, value: Real) -> AsymptoticExpansion:
        return term(value)

    def exact(self, x: AsymptoticExpansion) -> Real | None:
        """Return the value of x if it is a constant, and else None."""
        is_constant = not x.errors and x.terms.keys() <= {ONE}
        return Real(x.terms.get(ONE, 0)) if is_constant else None

    def add(self, parts: Iterable[AsymptoticExpansion]) -> AsymptoticExpansion:
        listed = list(parts)
        terms = collected(item for part in listed for item in part.terms.items())
        return self._tidied(terms, [item for part in listed for item in part.errors.items()])

    def multiply(self, x: AsymptoticExpansion, y: AsymptoticExpansion) -> AsymptoticExpansion:
        """(A + α)(B + β) = AB + Aβ + α(B + β). Only the largest terms of AB are kept."""
        self._clock.check()
        pairs = product(x.terms.items(), y.terms.items())
        terms = collected((m * other, c * d) for (m, c), (other, d) in pairs)
        errors = _error_of_product(y.errors, AsymptoticExpansion(x.terms, {}))
        errors += _error_of_product(x.errors, y)
        return self.shortened(terms, errors, 2 * self.order)

    def shortened(self, terms: Terms, errors: ErrorTerms, kept: int) -> AsymptoticExpansion:
        """Keep so many of the largest terms, and count the others as errors."""
        ranked = sorted(terms, reverse=True)
        dropped = [(m, as_ball(terms[m]).abs_upper()) for m in ranked[kept:]]
        return self._tidied({m: terms[m] for m in ranked[:kept]}, [*errors, *dropped])

    def _tidied(self, terms: Terms, errors: ErrorTerms) -> AsymptoticExpansion:
        """Make an expansion in which each error has absorbed the smaller errors and terms."""
        bounds: BallTerms = {}
        for m, b in sorted(errors, key=lambda error: error[0], reverse=True):
            if m in bounds or not self._absorb(bounds, m, b):
                bounds[m] = (bounds.get(m, arb(0)) + b).upper()
        kept = {m: c for m, c in terms.items() if not self._absorb(bounds, m, c)}
        return AsymptoticExpansion(kept, bounds)

    def _absorb(self, bounds: BallTerms, m: Monomial, c: RealCoefficient | arb) -> bool:
        """Add c·m to the bound of a larger error m′, and tell whether there was one.

        That is sound as m ≤ m′ times the peak of m/m′.
        """
        for larger, bound in bounds.items():
            ratio = m / larger
            if not is_small(ratio):
                continue
            peak = self.box.peak(ratio)
            if peak.is_finite():
                size = c if isinstance(c, arb) else as_ball(c).abs_upper()
                bounds[larger] = (bound + size * peak).upper()
                return True
        return False

    # Functions

    def factored(
        self, x: AsymptoticExpansion
    ) -> tuple[RealCoefficient, Monomial, AsymptoticExpansion]:
        """Write x as c·m·(1 + u), with |u| ≤ SMALL on the box."""
        m = x.leading()
        if m is None:
            if x.errors and dominant([*x.terms, *x.errors]) in x.errors:
                raise Cancelled("all terms of a part of it cancel, up to the error")
            raise Unreachable("a part of it has no one largest term")
        c = x.terms[m]
        rest = AsymptoticExpansion(
            {other: d for other, d in x.terms.items() if other != m}, x.errors
        )
        u = rest.times(1 / c, ONE / m)
        self.require_small(u)
        return c, m, u

    def require_small(self, u: AsymptoticExpansion) -> None:
        """Move up the start until |u| ≤ SMALL on the box."""
        balls = u.balls()
        self.require(
            lambda: self.box.lower(balls) >= -SMALL and self.box.upper(balls) <= SMALL,
            balls,
            "the largest term of a part of it takes over too late",
        )

    def sign(self, x: AsymptoticExpansion) -> int:
        """The sign that x has on the whole box."""
        return 1 if self.factored(x)[0] > 0 else -1

    def log(self, x: AsymptoticExpansion) -> AsymptoticExpansion:
        """ln x = ln c + ln m + u − u²/2 + u³/3 − …."""
        c, m, u = self._factored_positive(x)
        self.require(
            lambda: all(self.box.is_positive(variable, d + 1) for variable, d in m.powers),
            [m],
            "its logarithms are nested too deeply",
        )
        K = self.order
        coefficients = [fmpq(0), *(fmpq((-1) ** (k + 1), k) for k in range(1, K))]
        series = self.taylor(u, coefficients, lambda xi: (1 + xi) ** -K / K)
        return self.add([term(log(c)), AsymptoticExpansion(m.log(), {}), series])

    def power(self, x: AsymptoticExpansion, exponent: fmpq) -> AsymptoticExpansion:
        """x^α = c^α m^α Σ C(α, k) u^k. Unless α is whole, x must be positive."""
        if exponent.q == 1 and 0 < exponent <= self.order:
            power = x
            for _ in range(int(exponent.p) - 1):
                power = self.multiply(power, x)
            return power
        c, m, u = self.factored(x) if exponent.q == 1 else self._factored_positive(x)
        if abs(exponent) > self.order:  # The series then falls only where αu is small.
            self.require_small(u.times(exponent / self.order))
        binomials = [fmpq(1)]
        for k in range(self.order):
            binomials.append(binomials[-1] * (exponent - k) / (k + 1))
        last = binomials.pop()
        series = self.taylor(u, binomials, lambda xi: (1 + xi) ** (exponent - self.order) * last)
        return series.times(as_coefficient(Real(c) ** exponent), m ** as_exponent(exponent))

    def _factored_positive(
        self, x: AsymptoticExpansion
    ) -> tuple[RealCoefficient, Monomial, AsymptoticExpansion]:
        c, m, u = self.factored(x)
        if c < 0:
            raise Unreachable("it takes a logarithm or a root of what ends up negative")
        return c, m, u

    def exp(self, x: AsymptoticExpansion) -> AsymptoticExpansion:
        """e^x = e^G e^c (1 + u + u²/2 + …), for x = G + c + u with growing G and small u."""
        if not all(map(is_small, x.errors)):
            raise Cancelled("an exponent is not known to within a small error")
        u = AsymptoticExpansion({m: c for m, c in x.terms.items() if is_small(m)}, x.errors)
        growing = {m: c for m, c in x.terms.items() if m != ONE and m not in u.terms}
        self.require_small(u)
        coefficients = [fmpq(1, math.factorial(k)) for k in range(self.order + 1)]
        last = coefficients.pop()
        series = self.taylor(u, coefficients, lambda xi: xi.exp() * last)
        return series.times(as_coefficient(exp(x.terms.get(ONE, 0))), exponential(growing))

    def taylor(
        self,
        u: AsymptoticExpansion,
        coefficients: Sequence[RealCoefficient],
        next_at: Callable[[arb], arb],
    ) -> AsymptoticExpansion:
        """g(u) = Σ a_k u^k + a_K(ξ) u^K, for the first K coefficients and a ξ between 0 and u.

        `next_at` gives a_K(ξ) = g^(K)(ξ)/K!, which must be monotone in ξ.
        """
        parts = []
        power = term(1)
        for a in coefficients:
            if a:
                parts.append(power.times(a))
            power = self.multiply(power, u)
        balls = u.balls()
        ends = arb(0), self.box.lower(balls), self.box.upper(balls)
        largest = max(next_at(end).abs_upper() for end in ends)
        return self.add([*parts, power.as_error(largest)] if largest != 0 else parts)


def _error_of_product(errors: BallTerms, factor: AsymptoticExpansion) -> list[tuple[Monomial, arb]]:
    """Return the errors times a bound on the size of the factor, term by term."""
    sizes = factor.as_error().errors if errors else {}
    pairs = product(errors.items(), sizes.items())
    return [(m * other, (b * c).upper()) for (m, b), (other, c) in pairs]


def shortened(
    x: AsymptoticExpansion, terms: int, start: int, fixed: Mapping[Variable, Range] | None = None
) -> AsymptoticExpansion:
    """The same expansion with fewer terms, from a start that is no earlier than its own."""
    expander = Expander(terms, start, start, Clock(), fixed)
    return at_precision(FIRST_PRECISION, expander.shortened, x.terms, x.errors.items(), terms)
