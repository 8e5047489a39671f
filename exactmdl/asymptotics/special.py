"""The expansions of ln Γ, of the NML sum and of a floor."""

import math
from functools import cache, partial

import sympy
from flint import arb, arb_poly, arb_series, fmpq

from exactmdl.asymptotics.boxes import as_ball
from exactmdl.asymptotics.expansions import AsymptoticExpansion, Expander, term
from exactmdl.asymptotics.monomials import ONE, RealCoefficient, as_coefficient, is_small
from exactmdl.asymptotics.obstacles import Unreachable
from exactmdl.codes import shtarkov
from exactmdl.codes.rising import HALF_LOG_2PI
from exactmdl.exact import Real, ball_of, deferred, log_gamma, pi, sqrt
from exactmdl.exact.gamma import stirling_coefficient
from exactmdl.exact.precision import at_precision, map_series

# The error of the series of C(n, 2) is computed at each n below this, which takes a moment once.
_NML_TRIED = 256
# From there on it is bounded by so many more terms. The loose bound on the rest then gains
# a factor 1/√n ≤ 1/16 for each of them.
_NML_MORE_TERMS = 32
# That error is what is left when K terms cancel, which at n = 255 loses about 4K bits.
_NML_BITS = 512


class SpecialExpander(Expander):
    """An `Expander` that also has ln Γ, the NML sum and floors, and so is a `NumberSystem`."""

    def log_gamma(self, z: AsymptoticExpansion) -> AsymptoticExpansion:
        """ln Γ(z) = (z − ½) ln z − z + ½ ln 2π + Σ c_k/z^(2k−1), for a z that grows.

        For every z > 0 the remainder is smaller than the first omitted term (DLMF 5.11(ii)).
        """
        log_z = self.log(z)  # This shows that z > 0.
        _, largest, _ = self.factored(z)
        if not is_small(ONE / largest):  # z does not grow, so use Γ(z) = Γ(1 + z)/z.
            return self.add([self._log_factorial_near_limit(z), log_z.times(fmpq(-1))])
        leading = self.multiply(self.add([z, term(fmpq(-1, 2))]), log_z)
        parts = [leading, z.times(fmpq(-1)), term(HALF_LOG_2PI)]
        power, square = self.power(z, fmpq(-1)), self.power(z, fmpq(-2))
        omitted = self.order // 2
        for k in range(1, omitted):
            parts.append(power.times(stirling_coefficient(k)))
            power = self.multiply(power, square)
        return self.add([*parts, power.as_error(arb(stirling_coefficient(omitted)))])

    def _log_factorial_near_limit(self, z: AsymptoticExpansion) -> AsymptoticExpansion:
        """ln Γ(1 + z) for a z that tends to a limit c ≥ 0, by Taylor's series at 1 + c."""
        limit = z.terms.get(ONE, fmpq(0))
        u = self.add([z, term(-limit)])
        if not all(map(is_small, [*u.terms, *u.errors])):
            raise Unreachable("the argument of a gamma function neither grows nor has a limit")
        self.require_small(u)
        center = Real(limit) + 1
        K = self.order
        coefficients: list[RealCoefficient] = [log_gamma(center)]
        written = sympy.sympify(center)
        for k in range(1, K):
            ball = partial(_derivative_of_log_gamma, center, k)
            name = f"polygamma({k - 1}, {written})"
            derivative = deferred(ball, name=name, key=("ln Γ", written, k))
            coefficients.append(derivative / math.factorial(k))
        # The K-th coefficient is ±ζ(K, x)/K, which is monotone in x.
        return self.taylor(u, coefficients, lambda xi: arb(K).zeta(ball_of(center) + xi) / K)

    def nml_sum(self, n: AsymptoticExpansion, symbols: int) -> AsymptoticExpansion:
        """C(n, 2) = Σ c_k n^(1 − k/2) for a whole n, and C(n, m) from it."""
        terms = self.order + 2
        step = self.power(n, fmpq(-1, 2))
        parts = []
        power = n
        for c in _nml_coefficients(terms)[1:-1]:
            power = self.multiply(power, step)
            parts.append(power.times(as_coefficient(Real(c))))
        error = self.multiply(power, step).as_error(at_precision(_NML_BITS, _nml_error, terms))
        # The recurrence of `shtarkov`, from C(n, 1) = 1 and C(n, 2)
        previous, current = term(1), self.add([*parts, error])
        for k in range(1, symbols - 1):
            added = self.multiply(n, previous).times(fmpq(1, k))
            previous, current = current, self.add([current, added])
        return current

    def floor(self, x: AsymptoticExpansion) -> AsymptoticExpansion:
        """⌊x⌋ = x − ½ + θ/2."""
        return self.add([x, AsymptoticExpansion({ONE: fmpq(-1, 2)}, {ONE: arb(fmpq(1, 2))})])


def _derivative_of_log_gamma(center: Real, k: int, precision: int) -> arb:
    return map_series(arb_series.lgamma, [ball_of(center), 1], k + 1)[k] * math.factorial(k)


@cache
def _nml_coefficients(terms: int) -> list[RealCoefficient]:
    """c_0 to c_(K−1), and then the bound that `codes/shtarkov.py` proves for the rest."""
    u = [fmpq(0), fmpq(1)]
    while len(u) < terms:
        u.append(shtarkov.next_coefficient(u))
    return shtarkov.with_moments([*u, shtarkov.remainder_factor(terms)], sqrt(pi / 2))


@cache
def _nml_error(terms: int) -> arb:
    """A b such that K terms miss C(n, 2) by at most b n^(1 − K/2), at every n ≥ 1.

    The proved bound is loose. So small n are tried one by one, and the others get more terms.
    """
    *longer, rest = (as_ball(c, _NML_BITS) for c in _nml_coefficients(terms + _NML_MORE_TERMS))
    series = arb_poly(longer[:terms])
    later = arb_poly([*map(abs, longer[terms:]), rest])
    bounds = [later(arb(_NML_TRIED).rsqrt())]
    for n in range(1, _NML_TRIED):
        step = arb(n).rsqrt()
        bounds.append((ball_of(shtarkov.nml_sum(n, 2)) / n - series(step)) / step**terms)
    return max(bound.abs_upper() for bound in bounds)
