"""A formula as a sympy expression. Each of its terms is the logarithm of a power."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import sympy
from flint import fmpq

from exactmdl import codes
from exactmdl.codes.terms import Formula, Value
from exactmdl.exact import check_fraction_bits, to_fraction
from exactmdl.symbolic.arguments import Expression

LARGEST_EVALUATED = 1000  # sympy would multiply out any factorial of a number.


class nml_sum(sympy.Function):  # type: ignore[misc]
    """C(n, m), the normaliser of NML. It takes its value when n and m become numbers.

    >>> n = sympy.Symbol("n")
    >>> nml_sum(n, 2).subs(n, 2), nml_sum(n, 2).rewrite(sympy.Sum).subs(n, 2).doit()
    (5/2, 5/2)
    """

    nargs = 2
    is_positive = True

    @classmethod
    def eval(cls, n: Expression, m: Expression) -> Expression:
        if n.is_number and m.is_number:
            exact = codes.nml_sum(n, m)
            return sympy.sympify(exact.as_fraction() if n <= LARGEST_EVALUATED else exact)
        return sympy.S.One if m == 1 or n == 0 else None

    def _eval_rewrite_as_Sum(self, n: Expression, m: Expression, **_: Any) -> Expression:
        k = sympy.Dummy("k", integer=True, nonnegative=True)
        return sympy.Sum(sympy.binomial(n, k) * sympy.rf(m - 1, k) / n**k, (k, 0, n))

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        power = f"^{{{exp}}}" if exp else ""
        return rf"C{power}\left({', '.join(map(printer._print, self.args))}\right)"


def _expression(x: Value) -> Expression:
    return sympy.Rational(to_fraction(x)) if isinstance(x, int | fmpq) else x


def _gamma(x: Expression, as_factorial: bool) -> Expression:
    small = not (x.is_number and x > LARGEST_EVALUATED)
    if as_factorial:
        return sympy.factorial(x - 1, evaluate=small)
    return sympy.gamma(x, evaluate=small)


def _powers(formula: Formula) -> Iterator[tuple[Expression, Expression]]:
    """Yield each (b, e) of a formula Σ e ln b."""
    for coefficient, operation, arguments, parameters in formula.terms:
        c, xs = _expression(coefficient), list(map(_expression, arguments))
        if operation == "log_rising":
            for n, a in zip(xs, map(_expression, parameters), strict=True):
                yield _gamma(a + n, a.is_Integer), c
                yield _gamma(a, a.is_Integer), -c
        elif operation == "x_log_x":
            # x^x is 1 at x = 0, where x ln x would be NaN.
            yield from ((x, c * x) if x.is_number else (x**x, c) for x in xs if x != 0)
        elif operation == "log":
            yield xs[0], c
        elif operation == "log_nml_sum":
            yield nml_sum(*xs, *parameters), c
        else:
            yield 2 * sympy.pi * sympy.E, c


@dataclass(frozen=True, repr=False)
class SymbolicLength:
    """A code length Σ e log b, whose `nats`, `bits` and `probability` are sympy expressions.

    Lengths add and subtract.

    >>> from exactmdl import symbolic
    >>> n = sympy.Symbol("n")
    >>> (symbolic.laplace([n, 1]) - symbolic.laplace([n, 0])).probability.simplify()
    1/(n + 2)
    """

    _powers: tuple[tuple[Expression, Expression], ...]
    _divisor: Expression = 1

    @classmethod
    def of(cls, formula: Formula) -> "SymbolicLength":
        """Evaluate a formula on expressions."""
        return cls(tuple(_powers(formula)), 1 if formula.divisor is None else formula.divisor)

    @classmethod
    def in_nats(cls, nats: Expression) -> "SymbolicLength":
        """The length of this many nats."""
        return cls(((sympy.E, nats),))

    @property
    def nats(self) -> Expression:
        """−ln p."""
        return sympy.Add(*(e * sympy.log(b) for b, e in self._powers)) / self._divisor

    @property
    def bits(self) -> Expression:
        """−log₂ p."""
        return self.nats / sympy.log(2)

    @property
    def probability(self) -> Expression:
        """p, as a product."""
        factors = [(b, -e / self._divisor) for b, e in self._powers]
        numbers = [(b, e) for b, e in factors if b.is_Rational and e.is_Rational]
        bits = sum(int(abs(e)) * (b.p * b.q - 1).bit_length() for b, e in numbers)
        check_fraction_bits(bits, "Its bits and nats still work.")
        return sympy.Mul(*(b**e for b, e in factors))

    def __add__(self, other: "SymbolicLength") -> "SymbolicLength":
        if not isinstance(other, SymbolicLength):
            return NotImplemented
        parts = (self, other)
        return SymbolicLength(tuple((b, e / x._divisor) for x in parts for b, e in x._powers))

    def __neg__(self) -> "SymbolicLength":
        return SymbolicLength(tuple((b, -e) for b, e in self._powers), self._divisor)

    def __sub__(self, other: "SymbolicLength") -> "SymbolicLength":
        return self + -other if isinstance(other, SymbolicLength) else NotImplemented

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
    def accepts_null(self) -> Expression:
        """D ≥ 0, as a comparison that is between rationals once the counts are numbers."""
        ratio = self.statistic.probability
        return sympy.Le(ratio, 1, evaluate=ratio.is_Rational)
