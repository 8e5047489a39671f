"""The gap between the two sides of an inequality, whose sign is the question."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import sympy

from exactmdl.asymptotics.domains import Line, Point
from exactmdl.asymptotics.formulas import (
    NO_NUMBERS,
    Evaluation,
    NumberSystem,
    Subformula,
    compiled,
    gammas_of,
)
from exactmdl.asymptotics.obstacles import Undefined
from exactmdl.asymptotics.wording import at
from exactmdl.exact import InvalidInput, Real
from exactmdl.symbolic import functions
from exactmdl.symbolic.arguments import Expression

T = TypeVar("T")


class Gap(NamedTuple):
    """larger − smaller, or in logarithms ln larger − ln smaller, which has the same sign.

    The larger side is taken `ahead` steps further on. `cancelled` are terms that stood on both
    sides. They change no sign, but they too must be defined.
    """

    larger: Subformula
    smaller: Subformula
    cancelled: tuple[Subformula, ...] = ()
    ahead: int = 0
    in_logs: bool = False

    @staticmethod
    def between(larger: Expression, smaller: Expression) -> "Gap":
        """Terms that both sides share are cancelled now, as their errors would not cancel later."""
        known: dict[Expression, Subformula] = {}
        terms = [side.as_coefficients_dict() for side in (larger, smaller)]
        shared = [x for x, c in terms[0].items() if terms[1].get(x) == c and x.free_symbols]
        cancelled = sympy.Add(*(terms[0][x] * x for x in shared))
        if shared:
            larger, smaller = larger - cancelled, smaller - cancelled
        sides = compiled(larger, known), compiled(smaller, known)
        return Gap(*sides, tuple(compiled(x, known) for x in shared))

    def forms(self) -> list["Gap"]:
        """The ways to write it, best first. Sides that grow or fall fast compare in logarithms."""
        if _is_exponential(self.larger) or _is_exponential(self.smaller):
            return [*self._without_shared_gammas(), self._replace(in_logs=True), self]
        return [self]

    def _without_shared_gammas(self) -> list["Gap"]:
        """The form in logarithms with any Γ(z) cancelled, as the k! in C(n, k) ≤ nᵏ/k! is."""
        larger, above = _split_off_gammas(self.larger.source)
        smaller, below = _split_off_gammas(self.smaller.source)
        if self.ahead or not above.keys() & below.keys():
            return []
        above.subtract(below)
        larger *= sympy.Mul(*(sympy.gamma(z, evaluate=False) ** e for z, e in above.items()))
        known: dict[Expression, Subformula] = {}
        sides = compiled(larger, known), compiled(smaller, known)
        # The split holds where each z is positive, which is where ln Γ(z) is defined.
        checks = [compiled(sympy.loggamma(z, evaluate=False), known) for z in above]
        return [Gap(*sides, (*self.cancelled, *checks), in_logs=True)]

    def if_defined(self) -> "Gap":
        """A gap that is 1 wherever this one is defined."""
        one, zero = (compiled(sympy.Integer(k), {}) for k in (1, 0))
        return Gap(one, zero, (self.larger, self.smaller, *self.cancelled))

    def evaluate(self, numbers: NumberSystem[T], values: Mapping[sympy.Symbol, Real | T]) -> T:
        """The gap in some kind of number."""
        value = self._value(numbers, values)
        return numbers.constant(value) if isinstance(value, Real) else value

    def _value(self, numbers: NumberSystem[T], values: Mapping[sympy.Symbol, Real | T]) -> Real | T:
        here = there = Evaluation(numbers, values)
        if self.ahead:
            later = {symbol: here.add([x, Real(self.ahead)]) for symbol, x in values.items()}
            there = Evaluation(numbers, later)
        for node in self.cancelled:
            here.value(node)
        if self.in_logs:
            return here.subtract(there.log(self.larger), here.log(self.smaller))
        return here.subtract(there.value(self.larger), here.value(self.smaller))

    def along(self, line: Line, numbers: NumberSystem[T], n: T) -> T:
        """The gap along a line, in some kind of number."""
        values: dict[sympy.Symbol, Real | T] = {}
        for symbol, origin, direction in zip(*line, strict=True):
            values[symbol] = Real(origin)
            if direction:
                moved = numbers.multiply(numbers.constant(Real(direction)), n)
                values[symbol] = numbers.add([numbers.constant(Real(origin)), moved])
        return self.evaluate(numbers, values)

    def at(self, point: Point) -> Real:
        """The gap at a point, exactly."""
        try:
            value = self._value(NO_NUMBERS, {symbol: Real(n) for symbol, n in point.items()})
        except Undefined as error:
            if self.ahead:  # The error must name the point at which it arises.
                for step in 0, self.ahead:
                    self._replace(ahead=0).at({symbol: n + step for symbol, n in point.items()})
            raise InvalidInput(
                f"At {at(point)}, {error}. Leave that out with a condition."
            ) from None
        assert isinstance(value, Real)
        return value

    def sign_at(self, point: Point) -> int:
        return self.at(point).sign()


def _split_off_gammas(side: Expression) -> tuple[Expression, Counter[Expression]]:
    """Write a product as the rest times Π Γ(z)^e, and return the rest and the e of each z."""
    rest, exponents = [], Counter[Expression]()
    for factor in sympy.Mul.make_args(side):
        base, power = factor.as_base_exp()
        gammas = gammas_of(base) if power.is_Integer else []
        if gammas and all(z.free_symbols for z, _ in gammas):
            for z, e in gammas:
                exponents[z] += e * int(power)
        else:
            rest.append(factor)
    return sympy.Mul(*rest), exponents


def _is_exponential(node: Subformula) -> bool:
    """Whether it holds a gamma function or a varying exponent, outside any logarithm."""
    if node.gammas or node.is_a(sympy.exp):
        return True
    if node.is_a(sympy.Pow) and node.parts[1].value is None:
        return True
    return not node.is_a(sympy.log, functions.ln) and any(map(_is_exponential, node.parts))
