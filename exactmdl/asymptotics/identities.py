"""Showing by algebra that a formula in one symbol is 0 from some n on.

No expansion can show that, as it always keeps an error. Here each logarithm, exponential and ln Γ
is written in a few unknowns, by equalities alone. If the result is 0 whatever the unknowns are,
that is a proof. The formula must already be known to be defined at every real n from the start on.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable

import sympy
from flint import fmpq

from exactmdl.asymptotics.obstacles import Unreachable
from exactmdl.asymptotics.polynomials import factors_of, is_short, multiplied_out
from exactmdl.codes import shtarkov
from exactmdl.exact import LN2, LOG_PI, Real, exp, log, to_fraction, total
from exactmdl.symbolic.arguments import Expression

# ln Γ(z + j) is written in ln Γ(z) up to this j. That takes j logarithms, and their product must
# stay short enough to be multiplied out.
_LONGEST_SHIFT = 40


class RationalFunctions:
    """The `NumberSystem` of rational functions of n and of unknowns, for n from `start` on."""

    def __init__(self, start: int) -> None:
        self.n = sympy.Dummy("n")
        self._start = start
        self._unknowns: dict[Hashable, Expression] = {}
        self._exponents: dict[Expression, Expression] = {}  # of the unknowns e^x
        self._logged: dict[Expression, Expression] = {}  # the positive p of the unknowns ln p
        self._gammas: list[Expression] = []  # the z of the unknowns ln Γ(z)

    def is_zero(self, x: Expression) -> bool:
        """Tell whether x is 0 whatever the unknowns are. False does not show that x is not 0."""
        numerator, _ = sympy.together(x).as_numer_denom()
        numerator = multiplied_out(numerator)
        coefficients = defaultdict(list)
        for term in sympy.Add.make_args(numerator):
            constant, varying = term.as_independent(*numerator.free_symbols, as_Add=False)
            coefficients[varying].append(Real(constant))
        return all(not total(constants) for constants in coefficients.values())

    def _unknown(self, *name: Hashable) -> Expression:
        return self._unknowns.setdefault(name, sympy.Dummy())

    def constant(self, value: Real) -> Expression:
        return sympy.sympify(value)

    def exact(self, x: Expression) -> Real | None:
        return None if x.free_symbols else Real(x)

    def add(self, parts: Iterable[Expression]) -> Expression:
        return sympy.Add(*parts)

    def multiply(self, x: Expression, y: Expression) -> Expression:
        return x * y

    def sign(self, x: Expression) -> int:
        raise Unreachable("algebra knows no signs")

    def power(self, x: Expression, exponent: fmpq) -> Expression:
        rational = sympy.Rational(to_fraction(exponent))
        if rational.is_Integer and (abs(rational) == 1 or is_short(x, rational.p)):
            return x**rational
        if rational.is_Integer and rational % 2:  # The logarithm below would lose its sign.
            return x * self.power(x, exponent - 1)
        return self.exp(rational * self.log(x))

    def log(self, x: Expression) -> Expression:
        """ln|x|, as a sum over the factors of x."""
        logs = []
        for polynomial, side in zip(sympy.together(x).as_numer_denom(), (1, -1), strict=True):
            logs += [side * times * self._log_of_factor(f) for f, times in factors_of(polynomial)]
        return sympy.Add(*logs)

    def _log_of_factor(self, factor: Expression) -> Expression:
        if not factor.free_symbols:
            return self.constant(log(abs(Real(factor))))
        if factor in self._exponents:
            return self._exponents[factor]
        unknown = self._unknown("log", factor)
        if is_short(factor) and self._is_positive(factor):
            self._logged[unknown] = factor
        return unknown

    def _is_positive(self, factor: Expression) -> bool:
        """Whether it is a polynomial in n − start with no negative coefficient, and not 0 there."""
        polynomial = factor.as_poly(self.n)
        if polynomial is None or not (polynomial.domain.is_ZZ or polynomial.domain.is_QQ):
            return False
        coefficients = polynomial.shift(self._start).all_coeffs()
        at_start = coefficients[-1]
        return bool(min(coefficients) >= 0 and at_start > 0)

    def exp(self, x: Expression) -> Expression:
        """Return e^x as a product, with a factor for each term of x."""
        factors = []
        for term in sympy.Add.make_args(multiplied_out(x)):
            times, rest = term.as_coeff_Mul()
            if not term.free_symbols:
                factors.append(self.constant(exp(Real(term))))
            elif rest in self._logged and times.q == 1 and is_short(self._logged[rest], times.p):
                factors.append(self._logged[rest] ** times)  # e^(k ln p) = p^k
            else:
                unknown = self._unknown("exp", rest / times.q)
                self._exponents[unknown] = rest / times.q
                factors.append(unknown**times.p)
        return sympy.Mul(*factors)

    def log_gamma(self, z: Expression) -> Expression:
        """Write ln Γ(z) in an earlier unknown where possible, and else make it a new one.

        That uses Γ(z + 1) = z Γ(z), and for half-integers Legendre's duplication formula.
        """
        z = multiplied_out(z)
        constant_term, _ = z.as_coeff_Add()
        if constant_term.q == 2:
            twos = (1 - 2 * z) * self.constant(LN2) + self.constant(LOG_PI / 2)
            return twos + self.log_gamma(2 * z) - self.log_gamma(z + sympy.S.Half)
        for known in self._gammas:
            shift = z - known
            if shift.is_Integer and abs(shift) <= _LONGEST_SHIFT:
                lower = known if shift > 0 else z
                rising = sympy.Add(*(self.log(lower + j) for j in range(abs(shift))))
                return self._unknown("log_gamma", known) + sympy.sign(shift) * rising
        self._gammas.append(z)
        return self._unknown("log_gamma", z)

    def nml_sum(self, n: Expression, symbols: int) -> Expression:
        binary = self._unknown("nml_sum", multiplied_out(n))
        return shtarkov.for_symbols(symbols, n, binary)

    def floor(self, x: Expression) -> Expression:
        return self._unknown("floor", multiplied_out(x))
