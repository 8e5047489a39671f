"""A sympy expression as a formula that can be evaluated in several kinds of number.

sympy only holds the tree. It evaluates nothing here, and decides no sign. Whatever is constant
stays an exact Real, and the rest is left to a `NumberSystem`: expansions, balls or algebra.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import Any, Generic, Protocol, TypeVar

import sympy
from flint import fmpq

from exactmdl import codes
from exactmdl.asymptotics.obstacles import Undefined, Unreachable
from exactmdl.asymptotics.wording import printable
from exactmdl.codes.elias import floor_log
from exactmdl.exact import (
    LN2,
    InvalidInput,
    Real,
    Undecided,
    exp,
    log,
    log_gamma,
    read_integer,
    total,
    visible_rational,
)
from exactmdl.exact.sympy_bridge import reader_of
from exactmdl.symbolic import functions
from exactmdl.symbolic.arguments import Expression

T = TypeVar("T")

NO_NUMBERS: Any = None  # Where every symbol has an exact value, none are needed.

_SHORT_BINOMIAL = 12  # Up to this k, C(n, k) is taken as a polynomial in n.
_MOST_SYMBOLS = 200  # of an NML sum, each of which costs a product


class NumberSystem(Protocol[T]):
    """Numbers that vary over a range. A function raises Unreachable unless it is defined on all."""

    def constant(self, value: Real) -> T: ...
    def exact(self, x: T) -> Real | None: ...
    def add(self, parts: Iterable[T]) -> T: ...
    def multiply(self, x: T, y: T) -> T: ...
    def sign(self, x: T) -> int: ...
    def log(self, x: T) -> T: ...
    def power(self, x: T, exponent: fmpq) -> T: ...
    def exp(self, x: T) -> T: ...
    def log_gamma(self, z: T) -> T: ...
    def nml_sum(self, n: T, symbols: int) -> T: ...
    def floor(self, x: T) -> T: ...


@dataclass(frozen=True, eq=False)
class Subformula:
    """A part of a formula. `value` is given if it has no symbol."""

    source: Expression
    parts: tuple["Subformula", ...] = ()
    value: Real | None = None
    gammas: tuple[tuple["Subformula", int], ...] = ()  # the z and e, if it is Π Γ(z)^e

    def is_a(self, *kinds: type) -> bool:
        return self.value is None and isinstance(self.source, kinds)


def _count(x: Real) -> int:
    return read_integer(x.as_fraction(), "a count")


# The functions of `exactmdl.symbolic`, on exact numbers
_OWN: dict[type, Callable[..., Real]] = {
    functions.xlogx: lambda x: x * log(x) if x else x,
    functions.weighted_log: lambda y, x: x * log(y) if x else x,
    functions.ln: log,
    functions.quotient: lambda p, q: p / q if q else q,
    functions.floor_log2: lambda n: Real(floor_log(_count(n))),
    functions.ceiling_log2: lambda x: Real(functions.ceiling_log(x)),
    functions.nml_sum: lambda n, m: codes.nml_sum(_count(n), _count(m)),
}
# The arguments of the gamma functions above the line, and those below it
_GAMMAS: dict[type, Callable[..., tuple[list[Expression], list[Expression]]]] = {
    sympy.gamma: lambda z: ([z], []),
    sympy.factorial: lambda n: ([n + 1], []),
    sympy.binomial: lambda n, k: ([n + 1], [k + 1, n - k + 1]),
    sympy.RisingFactorial: lambda x, k: ([x + k], [x]),
    sympy.FallingFactorial: lambda x, k: ([x + 1], [x - k + 1]),
    sympy.beta: lambda a, b=None: ([a, a], [2 * a]) if b is None else ([a, b], [a + b]),
    sympy.catalan: lambda n: ([2 * n + 1], [n + 1, n + 2]),
}
ORDERS = sympy.Lt, sympy.Le, sympy.Gt, sympy.Ge


def compiled(expression: Expression, known: dict[Expression, Subformula]) -> Subformula:
    """Read an expression. Equal parts become one node, and constants are evaluated."""
    if expression not in known:
        parts = tuple(compiled(part, known) for part in _inner(expression))
        if not expression.is_Symbol and all(part.value is not None for part in parts):
            value = Evaluation(NO_NUMBERS, {}).value(Subformula(expression, parts))
            known[expression] = Subformula(expression, value=value)
        else:
            gammas = tuple((compiled(z, known), e) for z, e in gammas_of(expression))
            known[expression] = Subformula(expression, parts, gammas=gammas)
    return known[expression]


def _inner(expression: Expression) -> Sequence[Expression]:
    if isinstance(expression, sympy.Piecewise):
        return [part for case in expression.args for part in _case(expression, *case.args)]
    is_plain = expression.is_Atom and not expression.is_NumberSymbol
    if not (is_plain or type(expression) in _OWN or reader_of(type(expression))):
        raise Undecided(
            f"No n was checked, as {type(expression).__name__} is not known here. A claim may "
            "hold π, e, powers, log, exp, Abs, Max, Min, floor, factorials, binomials, gammas, "
            "and the functions of exactmdl.symbolic."
        )
    return tuple(expression.args)


def gammas_of(expression: Expression) -> list[tuple[Expression, int]]:
    """The z and e, if it is a function that equals Π Γ(z)^e wherever each z is positive."""
    for kind, arguments in _GAMMAS.items():
        if kind in type(expression).__mro__:
            above, below = arguments(*expression.args)
            return [*((z, 1) for z in above), *((z, -1) for z in below)]
    return []


def _case(whole: Expression, value: Expression, condition: Expression) -> list[Expression]:
    """A case as its value, and two sides such that it applies where the first is the larger."""
    if condition is sympy.true:
        return [value, sympy.S.One, sympy.S.Zero]
    if not isinstance(condition, ORDERS):
        raise InvalidInput(f"Each case of {printable(whole)} must be set by one inequality.")
    return [value, condition.gts, condition.lts]


class Evaluation(Generic[T]):
    """Formulas at given values of their symbols."""

    def __init__(self, numbers: NumberSystem[T], values: Mapping[sympy.Symbol, Real | T]) -> None:
        self.numbers, self._values = numbers, values
        self._known: dict[Subformula, Real | T] = {}

    def value(self, node: Subformula) -> Real | T:
        if node.value is not None:
            return node.value
        if node not in self._known:
            self._known[node] = self._compute(node)
        return self._known[node]

    def log(self, node: Subformula) -> Real | T:
        """The logarithm of a node, by its factors where they are all positive.

        That keeps n! and nⁿ from being formed, only to have their logarithms taken.
        """
        with suppress(Unreachable, InvalidInput):
            if node.is_a(sympy.Mul):
                return self.add(map(self.log, node.parts))
            if node.is_a(sympy.Pow):
                return self.multiply(self.value(node.parts[1]), self.log(node.parts[0]))
            if node.is_a(sympy.exp):
                return self.value(node.parts[0])
            if node.gammas:
                return self._log_of_gammas(node)
        return self._log(self.value(node))

    def add(self, parts: Iterable[Real | T]) -> Real | T:
        listed = list(parts)
        constant = total(part for part in listed if isinstance(part, Real))
        if not (varying := [part for part in listed if not isinstance(part, Real)]):
            return constant
        return self._exact_if_constant(self.numbers.add([*varying, self._lifted(constant)]))

    def subtract(self, x: Real | T, y: Real | T) -> Real | T:
        return self.add([x, self.multiply(Real(-1), y)])

    def multiply(self, x: Real | T, y: Real | T) -> Real | T:
        if isinstance(x, Real) and isinstance(y, Real):
            return x * y
        if any(isinstance(factor, Real) and not factor for factor in (x, y)):
            return Real(0)
        return self._exact_if_constant(self.numbers.multiply(self._lifted(x), self._lifted(y)))

    def _lifted(self, x: Real | T) -> T:
        return self.numbers.constant(x) if isinstance(x, Real) else x

    def _exact_if_constant(self, x: T) -> Real | T:
        return x if (constant := self.numbers.exact(x)) is None else constant

    def _sign(self, x: Real | T) -> int:
        return x.sign() if isinstance(x, Real) else self.numbers.sign(x)

    def _log(self, x: Real | T) -> Real | T:
        if not isinstance(x, Real):
            return self.numbers.log(x)
        if x <= 0:
            raise Unreachable("it takes the logarithm of a number that is not positive")
        return log(x)

    def _exp(self, x: Real | T) -> Real | T:
        return exp(x) if isinstance(x, Real) else self.numbers.exp(x)

    def _log_gamma(self, z: Real | T) -> Real | T:
        if not isinstance(z, Real):
            return self.numbers.log_gamma(z)
        if z <= 0:
            raise Unreachable("it takes the gamma function of a number that is not positive")
        return log_gamma(z)

    def _log_of_gammas(self, node: Subformula) -> Real | T:
        logs = ((self._log_gamma(self.value(z)), Real(e)) for z, e in node.gammas)
        return self.add(self.multiply(*factors) for factors in logs)

    def _compute(self, node: Subformula) -> Real | T:
        if node.is_a(sympy.Symbol):
            return self._values[node.source]
        if node.is_a(sympy.Piecewise):
            return self._chosen_case(node)
        if node.is_a(sympy.log, functions.ln) and len(node.parts) == 1:
            with suppress(Unreachable):
                return self.log(node.parts[0])
        values = [self.value(part) for part in node.parts]
        if all(isinstance(value, Real) for value in values):
            return _on_constants(node.source, values)
        return self._on_varying(node, values)

    def _chosen_case(self, node: Subformula) -> Real | T:
        for i, (_, condition) in enumerate(node.source.args):
            value, larger, smaller = node.parts[3 * i : 3 * i + 3]
            sign = self._sign(self.subtract(self.value(larger), self.value(smaller)))
            if sign > 0 or (sign == 0 and isinstance(condition, sympy.Le | sympy.Ge)):
                return self.value(value)
        raise Undefined("no case applies")

    def _on_varying(self, node: Subformula, values: list[Real | T]) -> Real | T:
        x, y = values[0], values[-1]
        if node.is_a(sympy.Add):
            return self.add(values)
        if node.is_a(sympy.Mul):
            return reduce(self.multiply, values)
        if node.is_a(sympy.Pow):
            return self._power(node.parts[0], x, y)
        if node.is_a(sympy.exp):
            return self._exp(x)
        if node.is_a(sympy.log, functions.ln):
            return self._log(x) if len(values) == 1 else self._divide(self._log(x), self._log(y))
        if node.is_a(sympy.loggamma):
            return self._log_gamma(x)
        if node.is_a(sympy.binomial):
            return self._binomial(node, x, y)
        if node.gammas:
            return self._exp(self._log_of_gammas(node))
        if node.is_a(sympy.re):  # sympy writes |2ⁿ| with it.
            return x
        if node.is_a(sympy.Abs):
            return self.multiply(Real(self._sign(x)), x)
        if node.is_a(sympy.Max, sympy.Min):
            side = 1 if node.is_a(sympy.Max) else -1
            return reduce(lambda a, b: a if self._sign(self.subtract(a, b)) == side else b, values)
        if node.is_a(sympy.floor):
            return self._floor(x)
        if node.is_a(sympy.ceiling):
            return self._ceiling(x)
        return self._on_own_function(node, x, y)

    def _on_own_function(self, node: Subformula, x: Real | T, y: Real | T) -> Real | T:
        if node.is_a(functions.xlogx, functions.weighted_log):
            return y if isinstance(y, Real) and not y else self.multiply(y, self.log(node.parts[0]))
        if node.is_a(functions.quotient):
            return y if isinstance(y, Real) and not y else self._divide(x, y)
        if node.is_a(functions.floor_log2) and _is_whole(node.parts[0]):
            return self._floor(self.multiply(1 / LN2, self._log(x)))
        if node.is_a(functions.ceiling_log2) and self._sign(log_x := self._log(x)) > 0:
            return self._ceiling(self.multiply(1 / LN2, log_x))
        if node.is_a(functions.nml_sum) and _is_whole(node.parts[0]) and isinstance(y, Real):
            symbols = _count(y)
            if 1 < symbols <= _MOST_SYMBOLS:
                return self.numbers.nml_sum(self._lifted(x), symbols)
        raise Unreachable(f"no expansion of {printable(node.source)} is known")

    def _floor(self, x: Real | T) -> Real | T:
        return self._exact_if_constant(self.numbers.floor(self._lifted(x)))

    def _ceiling(self, x: Real | T) -> Real | T:
        return self.multiply(Real(-1), self._floor(self.multiply(Real(-1), x)))

    def _divide(self, x: Real | T, y: Real | T) -> Real | T:
        if isinstance(y, Real) and not y:
            raise Undefined("it divides by zero")
        return self.multiply(x, 1 / y if isinstance(y, Real) else self.numbers.power(y, fmpq(-1)))

    def _power(self, base: Subformula, x: Real | T, y: Real | T) -> Real | T:
        if isinstance(x, Real):
            if x < 0:
                raise Unreachable("a negative number has a varying exponent")
            if not x and self._sign(y) > 0:
                return x
        elif isinstance(y, Real) and (exponent := visible_rational(y)) is not None:
            return self.numbers.power(x, exponent) if exponent else Real(1)
        return self._exp(self.multiply(y, self.log(base)))

    def _binomial(self, node: Subformula, n: Real | T, k: Real | T) -> Real | T:
        if isinstance(k, Real) and visible_rational(k) in range(_SHORT_BINOMIAL + 1):
            short = _count(k)
            factors = [self.add([n, Real(-j)]) for j in range(short)]
            return reduce(self.multiply, [*factors, 1 / Real(math.factorial(short))])
        if all(map(_is_whole, node.parts)):
            half_past = (self._sign(self.add([z, Real("1/2")])) for z in (n, self.subtract(n, k)))
            if tuple(half_past) == (1, -1):  # 0 ≤ n < k
                return Real(0)
        return self._exp(self._log_of_gammas(node))


def _is_whole(node: Subformula) -> bool:
    """Whether it is a whole number wherever the symbols are."""
    if node.value is not None:
        return bool(node.source.is_Integer)
    if node.is_a(sympy.Pow):
        exponent = node.source.exp
        return bool(exponent.is_Integer and exponent.p > 0) and _is_whole(node.parts[0])
    if node.is_a(sympy.Add, sympy.Mul):
        return all(map(_is_whole, node.parts))
    return node.is_a(sympy.Symbol, sympy.floor, sympy.ceiling, functions.floor_log2)


def _on_constants(source: Expression, values: list[Any]) -> Real:
    function = _OWN.get(type(source)) or reader_of(type(source))
    try:
        value = function(*values) if function and not source.is_Atom else Real(source)
    except (InvalidInput, ZeroDivisionError):
        value = None
    if value is None or value.is_infinite:
        raise Undefined(f"{printable(source)} has no finite real value")
    return value
