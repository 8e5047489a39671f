"""How large a sum of monomials can be while each variable stays in a range.

A *box* is a range for each variable. A monomial is positive, so it is enough to know its *peak* and
its *trough*: an upper and a lower bound on the box. ℓ_d is the logarithm iterated d times. All
numbers here are balls at flint's current precision. A bound that is not finite proves nothing.
"""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from flint import arb

from exactmdl.asymptotics.monomials import ONE, Monomial, RealCoefficient, Terms, Variable, is_small
from exactmdl.exact import Real, narrow_ball_of, to_fmpq
from exactmdl.exact.polynomials import Exponent
from exactmdl.exact.precision import FIRST_PRECISION

# A sum whose coefficients are only known to lie in balls
BallTerms: TypeAlias = dict[Monomial, arb]

_UNBOUNDED = arb.pos_inf()


class Range(NamedTuple):
    """The numbers from `low` to `high`, both included. With no `high` it has no end."""

    low: int
    high: int | None = None

    def holds(self, n: int) -> bool:
        return self.low <= n and (self.high is None or n <= self.high)


def as_ball(c: RealCoefficient, precision: int = FIRST_PRECISION) -> arb:
    """Enclose a coefficient. At least half the precision is left, however much a Real cancels."""
    return narrow_ball_of(c, precision // 2) if isinstance(c, Real) else arb(c)


def in_balls(terms: Terms, precision: int = FIRST_PRECISION) -> BallTerms:
    return {m: as_ball(c, precision) for m, c in terms.items()}


def negated(balls: BallTerms) -> BallTerms:
    return {m: -c for m, c in balls.items()}


def divided(balls: BallTerms, divisor: Monomial) -> BallTerms:
    return {m / divisor: c for m, c in balls.items()}


class Box:
    """A range for each variable: its own if it has one, and else the `common` one.

    Every ℓ_d that occurs in a monomial must be positive on the box.
    """

    def __init__(self, common: Range, own: Mapping[Variable, Range] | None = None) -> None:
        self.common = common
        self.own = own or {}
        self._peaks: dict[Monomial, arb] = {}
        self._levels: dict[int, list[arb]] = {}

    def range_of(self, variable: Variable) -> Range:
        return self.own.get(variable, self.common)

    def upper(self, balls: BallTerms) -> arb:
        """An upper bound on the sum."""
        bound = arb(0)
        for m, c in balls.items():
            most = c.upper()
            bound += most * (self.peak(m) if most > 0 else self.trough(m))
        return bound.upper() if bound.is_finite() else _UNBOUNDED

    def lower(self, balls: BallTerms) -> arb:
        """A lower bound on the sum."""
        return (-self.upper(negated(balls))).lower()

    def enclose(self, balls: BallTerms) -> arb:
        """A ball that holds the sum everywhere on the box."""
        return self.lower(balls).union(self.upper(balls))

    def trough(self, m: Monomial) -> arb:
        """A lower bound on a monomial."""
        inverse = self.peak(ONE / m)
        return 1 / inverse if inverse.is_finite() else arb(0)

    def peak(self, m: Monomial) -> arb:
        """An upper bound on a monomial."""
        if m not in self._peaks:
            if m.growing:
                peak = self._peak_by_logarithm(m)
            else:
                peak = arb(1)
                for variable, exponents in m.by_variable().items():
                    peak *= self._peak_of_powers(exponents, self.range_of(variable))
            self._peaks[m] = peak.upper() if peak.is_finite() else _UNBOUNDED
        return self._peaks[m]

    def _peak_by_logarithm(self, m: Monomial) -> arb:
        """Bound m through ln m, which is its largest monomial times a factor that has a limit."""
        logarithm = m.log()
        if not all(self.is_positive(variable, depth + 1) for variable, depth in m.powers):
            return _UNBOUNDED
        largest = max(logarithm)
        factor = self.upper(divided(in_balls(logarithm), largest))
        bound = factor * (self.trough(largest) if factor < 0 else self.peak(largest))
        return bound.upper().exp() if bound.is_finite() else _UNBOUNDED

    def _peak_of_powers(self, exponents: dict[int, Exponent], within: Range) -> arb:
        """Bound Π ℓ_d^e_d in one variable.

        Each ℓ_d rises, so each power peaks at an end of the range. If the product is monotone, all
        powers are taken at the end where its leading one peaks.
        """
        leading = next(iter(exponents.values()))
        is_monotone = self._is_monotone(exponents, within.low)
        peak = arb(1)
        for depth, e in exponents.items():
            falls = (leading if is_monotone else e) < 0
            end = within.low if falls else within.high
            if end is None:
                return _UNBOUNDED
            peak *= self.level(end, depth) ** to_fmpq(e)
        return peak

    def _is_monotone(self, exponents: dict[int, Exponent], low: int) -> bool:
        """Whether the first term of m′/m = Σ e_d/(ℓ₀ ⋯ ℓ_d) decides its sign, from `low` on."""
        first, leading = next(iter(exponents.items()))
        against = arb(0)  # the terms of the other sign, in units of the first one's denominator
        divisor = arb(1)
        for depth in range(first + 1, max(exponents) + 1):
            divisor *= self.level(low, depth)
            e = exponents.get(depth, 0)
            if e * leading < 0:
                against += abs(to_fmpq(e)) / divisor
        return bool(against <= abs(to_fmpq(leading)))

    def is_positive(self, variable: Variable, depth: int) -> bool:
        """Whether ℓ_depth of a variable is positive on the box."""
        return bool(self.level(self.range_of(variable).low, depth) > 0)

    def level(self, n: int, depth: int) -> arb:
        """ℓ_depth at n."""
        levels = self._levels.setdefault(n, [arb(n)])
        while len(levels) <= depth:
            levels.append(levels[-1].log())
        return levels[depth]


class PositivityTest:
    """Tells on which boxes a sum is surely positive.

    It is if, once divided by one of its largest positive terms, it has a positive lower bound.
    """

    def __init__(self, balls: BallTerms) -> None:
        positive = [m for m, c in balls.items() if c > 0]
        largest = [m for m in positive if not any(is_small(m / other) for other in positive)]
        self._quotients = [divided(balls, m) for m in largest]

    def passes(self, box: Box) -> bool:
        return any(box.lower(quotient) > 0 for quotient in self._quotients)
