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
from exactmdl.asymptotics.wording import format_point
from exactmdl.exact import InvalidInput, Real
from exactmdl.symbolic import functions
from exactmdl.symbolic.arguments import Expression

T = TypeVar("T")


class Gap(NamedTuple):
    """The difference larger − smaller between the two sides of an inequality.

    With `in_logs` it is ln larger − ln smaller, which has the same sign.

    The larger side is evaluated at n + `ahead`, which serves for f(n + 1) − f(n). `cancelled` are
    terms that stood on both sides. They change no sign, but they too must be defined.
    """

    larger: Subformula
    smaller: Subformula
    cancelled: tuple[Subformula, ...] = ()
    ahead: int = 0
    in_logs: bool = False

    @staticmethod
    def between(larger: Expression, smaller: Expression) -> "Gap":
        """Make a gap. Terms that both sides share are cancelled, as their errors would not be."""
        known: dict[Expression, Subformula] = {}
        larger_terms = larger.as_coefficients_dict()
        smaller_terms = smaller.as_coefficients_dict()
        shared = [
            x for x, c in larger_terms.items() if smaller_terms.get(x) == c and x.free_symbols
        ]
        cancelled = sympy.Add(*(larger_terms[x] * x for x in shared))
        if shared:
            larger, smaller = larger - cancelled, smaller - cancelled
        sides = compiled(larger, known), compiled(smaller, known)
        return Gap(*sides, tuple(compiled(x, known) for x in shared))

    def variants(self) -> list["Gap"]:
        """Return ways to write the gap, best first. Exponential sides compare in logarithms."""
        if _is_exponential(self.larger) or _is_exponential(self.smaller):
            return [*self._without_shared_gammas(), self._replace(in_logs=True), self]
        return [self]

    def _without_shared_gammas(self) -> list["Gap"]:
        """Return the gap in logarithms with each Γ(z) of both sides cancelled, if there is any.

        An example is the k! in C(n, k) ≤ nᵏ/k!.
        """
        larger, above = _split_off_gammas(self.larger.source)
        smaller, below = _split_off_gammas(self.smaller.source)
        if self.ahead or above.keys().isdisjoint(below):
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
        """Return the gap at these values of its symbols, as a number of the system."""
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
        """Return the gap at step n of a line, as a number of the system."""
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
                f"At {format_point(point)}, {error}. Leave that out with a condition."
            ) from None
        assert isinstance(value, Real)
        return value

    def sign_at(self, point: Point) -> int:
        return self.at(point).sign()


def _split_off_gammas(side: Expression) -> tuple[Expression, Counter[Expression]]:
    """Write a product as the rest times Π Γ(z)^e, and return the rest and the e of each z."""
    rest = []
    exponents: Counter[Expression] = Counter()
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
