"""A formula as a sympy expression. Each of its terms is the logarithm of a power."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import sympy
from flint import fmpq
from sympy.logic.boolalg import Boolean

from exactmdl.codes.terms import Formula, Value
from exactmdl.exact import Real, check_fraction_bits, to_fraction
from exactmdl.symbolic import arguments
from exactmdl.symbolic.arguments import Expression, SymbolicNumber
from exactmdl.symbolic.functions import (
    gamma,
    ln,
    lngamma,
    nml_sum,
    overflow_safe,
    weighted_log,
    xlogx,
)


class Power(NamedTuple):
    """A term `exponent` · ln `base` of a length.

    `log` is ln `base`, written so that zeros and huge numbers can be put into it.
    """

    base: Expression
    exponent: Expression
    log: Expression

    @staticmethod
    def of(base: Expression, exponent: Expression) -> "Power":
        """Make a term whose base is safe in sympy's own logarithm."""
        return Power(base, exponent, sympy.log(base))

    def times(self, factor: Expression) -> "Power":
        """Return this term times a factor."""
        return self._replace(exponent=self.exponent * factor)


def _expression(x: Value) -> Expression:
    return sympy.Rational(to_fraction(x)) if isinstance(x, int | fmpq) else x


def _powers(formula: Formula) -> Iterator[Power]:
    """Yield the formula's terms, with one for each entry of a sum."""
    for coefficient, operation, values, parameters in formula.terms:
        c, xs = _expression(coefficient), list(map(_expression, values))
        if operation == "log_rising":
            for n, a in zip(xs, map(_expression, parameters), strict=True):
                yield Power(gamma(a + n, a.is_Integer), c, lngamma(a + n))
                yield Power(gamma(a, a.is_Integer), -c, lngamma(a))
        elif operation == "x_log_x":
            for x in xs:
                if not x.is_number:
                    yield Power(x**x, c, xlogx(x))
                elif x != 0:  # Its power stays unbuilt until `probability` has checked the size.
                    yield Power.of(x, c * x)
        elif operation == "x_log_y":
            pairs = zip(xs, map(_expression, parameters), strict=True)
            yield from (Power(y**x, c, weighted_log(y, x)) for x, y in pairs if x != 0)
        elif operation == "log":
            yield Power(xs[0], c, ln(xs[0]))
        elif operation == "log_nml_sum":
            yield Power.of(nml_sum(*xs, *parameters), c)
        else:
            yield Power.of(2 * sympy.pi * sympy.E, c)


@dataclass(frozen=True, repr=False)
class SymbolicLength:
    """A code length Σ e log b, whose `nats`, `bits` and `probability` are sympy expressions.

    Lengths add, subtract and scale. To compare two gives a claim for `prove`.

    >>> from exactmdl import symbolic
    >>> n = sympy.Symbol("n")
    >>> (symbolic.laplace([n, 1]) - symbolic.laplace([n, 0])).probability.simplify()
    1/(n + 2)
    """

    _powers: tuple[Power, ...]
    _divisor: Expression = sympy.S.One

    @classmethod
    def of(cls, formula: Formula) -> "SymbolicLength":
        """Evaluate a formula on expressions."""
        divisor = 1 if formula.divisor is None else formula.divisor
        return cls(tuple(_powers(formula)), _expression(divisor))

    @property
    def nats(self) -> Expression:
        """The length in nats, −ln p."""
        terms = (overflow_safe(e) * log for _, e, log in self._powers)
        return sympy.Add(*terms) / overflow_safe(self._divisor)

    @property
    def bits(self) -> Expression:
        """The length in bits, −log₂ p."""
        return self.nats / sympy.log(2)

    @property
    def probability(self) -> Expression:
        """The probability p that has this length, as a product of powers."""
        factors = [(b, -e / self._divisor) for b, e, _ in self._powers]
        numbers = [(b, e) for b, e in factors if b.is_Rational and e.is_Rational]
        bits = sum(int(abs(e)) * (b.p * b.q - 1).bit_length() for b, e in numbers)
        check_fraction_bits(bits, "Its bits and nats still work.")
        return sympy.Mul(*(b**e for b, e in factors))

    def __add__(self, other: "SymbolicLength") -> "SymbolicLength":
        if not isinstance(other, SymbolicLength):
            return NotImplemented
        return SymbolicLength((*self._divided_powers(), *other._divided_powers()))

    def _divided_powers(self) -> Iterator[Power]:
        """Yield the terms, with the divisor taken into each."""
        reciprocal = 1 / overflow_safe(self._divisor)
        return (power.times(reciprocal) for power in self._powers)

    def __neg__(self) -> "SymbolicLength":
        return SymbolicLength(tuple(p.times(-1) for p in self._powers), self._divisor)

    def __sub__(self, other: "SymbolicLength") -> "SymbolicLength":
        return self + -other if isinstance(other, SymbolicLength) else NotImplemented

    def __mul__(self, factor: SymbolicNumber) -> "SymbolicLength":
        if isinstance(factor, SymbolicLength):
            return NotImplemented
        scalar = arguments.factor(factor, "factor")
        return SymbolicLength(tuple(p.times(scalar) for p in self._powers), self._divisor)

    __rmul__ = __mul__

    def __truediv__(
        self, divisor: "SymbolicLength | SymbolicNumber"
    ) -> "SymbolicLength | Expression":
        if isinstance(divisor, SymbolicLength):
            return self.nats / divisor.nats
        scalar = arguments.factor(divisor, "divisor")
        if scalar == 0:
            raise ZeroDivisionError("division by an exact zero")
        return SymbolicLength(self._powers, self._divisor * scalar)

    def _compare(self, other: object, relation: Callable[..., Boolean]) -> Boolean:
        if isinstance(other, SymbolicLength):
            return relation(self.nats, other.nats, evaluate=False)
        if other == 0:
            return relation(self.nats, sympy.S.Zero, evaluate=False)
        raise TypeError("A length is no number until it has a unit. Take .bits or .nats.")

    def __lt__(self, other: "SymbolicLength") -> Boolean:
        return self._compare(other, sympy.Lt)

    def __le__(self, other: "SymbolicLength") -> Boolean:
        return self._compare(other, sympy.Le)

    def __gt__(self, other: "SymbolicLength") -> Boolean:
        return self._compare(other, sympy.Gt)

    def __ge__(self, other: "SymbolicLength") -> Boolean:
        return self._compare(other, sympy.Ge)

    def __repr__(self) -> str:
        return f"SymbolicLength({self.nats} nats)"

    def _repr_latex_(self) -> str:
        return rf"${sympy.latex(self.nats, ln_notation=True)} \text{{ nats}}$"


@dataclass(frozen=True)
class SymbolicTest:
    """The lengths of the same data under two hypotheses, in symbols.

    >>> from exactmdl import symbolic
    >>> n = sympy.Symbol("n")
    >>> symbolic.fair_coin_test([n, 0]).accepts_null
    2**n*factorial(n)/factorial(n + 1) <= 1
    """

    null: SymbolicLength
    alternative: SymbolicLength

    @property
    def statistic(self) -> SymbolicLength:
        """D = alternative − null."""
        return self.alternative - self.null

    @property
    def accepts_null(self) -> Boolean:
        """D ≥ 0, as a comparison that is between rationals once the counts are numbers."""
        nats = self.statistic.nats
        if nats.is_number:
            return sympy.sympify(Real(nats) >= 0)
        ratio = self.statistic.probability
        return sympy.Le(ratio, 1, evaluate=False)
