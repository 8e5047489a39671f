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
from sympy.logic.boolalg import Boolean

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

NO_NUMBERS: Any = None  # the `NumberSystem` where all symbols have exact values, so none is used

# Up to this k, C(n, k) is taken as a polynomial in n, which is exact and holds at every n. A larger
# k would take too many products, and goes through gamma functions.
_SHORT_BINOMIAL = 12
# An NML sum is expanded up to this many symbols. Each costs a slow product of expansions.
_MOST_SYMBOLS = 200
_PARTS_OF_A_CASE = 3  # as `_case` gives them


class NumberSystem(Protocol[T]):
    """An arithmetic of numbers that vary over a range, such as expansions or balls.

    An operation raises Unreachable unless it is defined on the whole range, and `sign` unless the
    sign is the same on all of it. `exact` gives the value of a constant, and else None.
    """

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
        """Tell whether it has a symbol, and is an expression of one of these sympy classes."""
        return self.value is None and isinstance(self.source, kinds)


def _count(x: Real) -> int:
    return read_integer(x.as_fraction(), "a count")


# The functions of `exactmdl.symbolic`, on exact numbers
_OWN_FUNCTIONS: dict[type, Callable[..., Real]] = {
    functions.xlogx: lambda x: x * log(x) if x else x,
    functions.weighted_log: lambda y, x: x * log(y) if x else x,
    functions.ln: log,
    functions.quotient: lambda p, q: p / q if q else q,
    functions.floor_log2: lambda n: Real(floor_log(_count(n))),
    functions.ceiling_log2: lambda x: Real(functions.ceiling_log(x)),
    functions.nml_sum: lambda n, m: codes.nml_sum(_count(n), _count(m)),
}
# The arguments of the gamma functions in the numerator, and of those in the denominator
_GAMMAS: dict[type, Callable[..., tuple[list[Expression], list[Expression]]]] = {
    sympy.gamma: lambda z: ([z], []),
    sympy.factorial: lambda n: ([n + 1], []),
    sympy.binomial: lambda n, k: ([n + 1], [k + 1, n - k + 1]),
    sympy.RisingFactorial: lambda x, k: ([x + k], [x]),
    sympy.FallingFactorial: lambda x, k: ([x + 1], [x - k + 1]),
    sympy.beta: lambda a, b=None: ([a, a], [2 * a]) if b is None else ([a, b], [a + b]),
    sympy.catalan: lambda n: ([2 * n + 1], [n + 1, n + 2]),
}
INEQUALITIES = sympy.Lt, sympy.Le, sympy.Gt, sympy.Ge


def compiled(expression: Expression, known: dict[Expression, Subformula]) -> Subformula:
    """Read an expression as a tree. Constants are evaluated, and equal parts become one node.

    `known` holds the nodes that have been read so far.
    """
    if expression not in known:
        parts = tuple(compiled(part, known) for part in _parts_of(expression))
        if not expression.is_Symbol and all(part.value is not None for part in parts):
            value = Evaluation(NO_NUMBERS, {}).value(Subformula(expression, parts))
            known[expression] = Subformula(expression, value=value)
        else:
            gammas = tuple((compiled(z, known), e) for z, e in gammas_of(expression))
            known[expression] = Subformula(expression, parts, gammas=gammas)
    return known[expression]


def _parts_of(expression: Expression) -> Sequence[Expression]:
    """Return the arguments of an expression, and refuse a function that is not known here."""
    if isinstance(expression, sympy.Piecewise):
        return [part for case in expression.args for part in _case(expression, *case.args)]
    is_symbol_or_number = expression.is_Atom and not expression.is_NumberSymbol
    kind = type(expression)
    if not (is_symbol_or_number or kind in _OWN_FUNCTIONS or reader_of(kind)):
        raise Undecided(
            f"No n was checked, as {kind.__name__} is not known here. A claim may "
            "hold π, e, powers, log, exp, Abs, Max, Min, floor, factorials, binomials, gammas, "
            "and the functions of exactmdl.symbolic."
        )
    return tuple(expression.args)


def gammas_of(expression: Expression) -> list[tuple[Expression, int]]:
    """Return the pairs (z, e) of a function that is Π Γ(z)^e wherever each z > 0, or else []."""
    for kind, arguments in _GAMMAS.items():
        if kind in type(expression).__mro__:
            above, below = arguments(*expression.args)
            return [*((z, 1) for z in above), *((z, -1) for z in below)]
    return []


def _case(whole: Expression, value: Expression, condition: Boolean) -> list[Expression]:
    """Return a case of a Piecewise as its value, and its condition's larger and smaller side."""
    if condition is sympy.true:
        return [value, sympy.S.One, sympy.S.Zero]
    if not isinstance(condition, INEQUALITIES):
        raise InvalidInput(f"Each case of {printable(whole)} must be set by one inequality.")
    return [value, condition.gts, condition.lts]


class Evaluation(Generic[T]):
    """Evaluates formulas at given values of their symbols, each node once.

    A result is a Real if it is constant, and else a number of the `NumberSystem`.
    """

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
        varying = [part for part in listed if not isinstance(part, Real)]
        if not varying:
            return constant
        return self._exact_if_constant(self.numbers.add([*varying, self._lifted(constant)]))

    def subtract(self, x: Real | T, y: Real | T) -> Real | T:
        return self.add([x, self.multiply(Real(-1), y)])

    def multiply(self, x: Real | T, y: Real | T) -> Real | T:
        if isinstance(x, Real) and isinstance(y, Real):
            return x * y
        if _is_exact_zero(x) or _is_exact_zero(y):
            return Real(0)
        return self._exact_if_constant(self.numbers.multiply(self._lifted(x), self._lifted(y)))

    def _lifted(self, x: Real | T) -> T:
        """Return x as a number of the system, even if it is a constant."""
        return self.numbers.constant(x) if isinstance(x, Real) else x

    def _exact_if_constant(self, x: T) -> Real | T:
        constant = self.numbers.exact(x)
        return x if constant is None else constant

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
        return self.add(
            self.multiply(self._log_gamma(self.value(z)), Real(e)) for z, e in node.gammas
        )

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
            first = _PARTS_OF_A_CASE * i
            value, larger, smaller = node.parts[first : first + _PARTS_OF_A_CASE]
            sign = self._sign(self.subtract(self.value(larger), self.value(smaller)))
            if sign > 0 or (sign == 0 and isinstance(condition, sympy.Le | sympy.Ge)):
                return self.value(value)
        raise Undefined("no case applies")

    def _on_varying(self, node: Subformula, values: list[Real | T]) -> Real | T:
        """Apply the node's function to the values of its parts, of which some are not constant."""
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
            return self._extreme(values, side=1 if node.is_a(sympy.Max) else -1)
        if node.is_a(sympy.floor):
            return self._floor(x)
        if node.is_a(sympy.ceiling):
            return self._ceiling(x)
        return self._on_own_function(node, x, y)

    def _extreme(self, values: list[Real | T], side: int) -> Real | T:
        """Return the largest value if `side` is 1, and the least if it is −1."""
        best, *others = values
        for other in others:
            if self._sign(self.subtract(best, other)) != side:
                best = other
        return best

    def _on_own_function(self, node: Subformula, x: Real | T, y: Real | T) -> Real | T:
        """Apply a function of `exactmdl.symbolic` to its first argument x and its last y."""
        if node.is_a(functions.xlogx, functions.weighted_log):
            return y if _is_exact_zero(y) else self.multiply(y, self.log(node.parts[0]))
        if node.is_a(functions.quotient):
            return y if _is_exact_zero(y) else self._divide(x, y)
        if node.is_a(functions.floor_log2) and _is_whole(node.parts[0]):
            return self._floor(self.multiply(1 / LN2, self._log(x)))
        if node.is_a(functions.ceiling_log2):
            log_x = self._log(x)
            if self._sign(log_x) > 0:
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
        if _is_exact_zero(y):
            raise Undefined("it divides by zero")
        reciprocal = 1 / y if isinstance(y, Real) else self.numbers.power(y, fmpq(-1))
        return self.multiply(x, reciprocal)

    def _power(self, base: Subformula, x: Real | T, y: Real | T) -> Real | T:
        """Return x^y, where x is the value of the node `base`."""
        if isinstance(x, Real):
            if x < 0:
                raise Unreachable("a negative number has a varying exponent")
            if not x and self._sign(y) > 0:
                return x
        elif isinstance(y, Real):
            exponent = visible_rational(y)
            if exponent is not None:
                return self.numbers.power(x, exponent) if exponent else Real(1)
        return self._exp(self.multiply(y, self.log(base)))

    def _binomial(self, node: Subformula, n: Real | T, k: Real | T) -> Real | T:
        if isinstance(k, Real) and visible_rational(k) in range(_SHORT_BINOMIAL + 1):
            short = _count(k)
            factors = [self.add([n, Real(-j)]) for j in range(short)]
            return reduce(self.multiply, [*factors, 1 / Real(math.factorial(short))])
        if all(map(_is_whole, node.parts)):
            # C(n, k) is 0 for 0 ≤ n < k. A whole z is tested as z + ½, which cannot be 0.
            n_sign, rest_sign = (
                self._sign(self.add([z, Real("1/2")])) for z in (n, self.subtract(n, k))
            )
            if n_sign > 0 and rest_sign < 0:
                return Real(0)
        return self._exp(self._log_of_gammas(node))


def _is_exact_zero(x: object) -> bool:
    return isinstance(x, Real) and not x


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


def _on_constants(source: Expression, values: Sequence[object]) -> Real:
    """Apply the function of `source` to values that are all Reals."""
    function = _OWN_FUNCTIONS.get(type(source)) or reader_of(type(source))
    try:
        value = function(*values) if function and not source.is_Atom else Real(source)
    except (InvalidInput, ZeroDivisionError):
        value = None
    if value is None or value.is_infinite:
        raise Undefined(f"{printable(source)} has no finite real value")
    return value
