"""The bridge to sympy, in both directions. sympy evaluates nothing, so 10^18! stays short."""

import math
import operator
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from itertools import count
from typing import ClassVar
from weakref import WeakValueDictionary

import mpmath
import sympy
from flint import fmpz
from sympy.printing.printer import Printer

from exactmdl.exact import functions
from exactmdl.exact.composite import UnaryFunction
from exactmdl.exact.deferral import Deferred
from exactmdl.exact.errors import InvalidInput, TooLarge
from exactmdl.exact.forms import (
    GAMMA,
    LOG,
    LOG_PI,
    ONE,
    SQRT,
    UNIT,
    Coefficient,
    Form,
    Opaque,
    TermKey,
    single,
)
from exactmdl.exact.functions import INFINITY, exp, log_gamma, pi, sqrt, total
from exactmdl.exact.machine_numbers import INT64_LIMIT
from exactmdl.exact.operations import Exp, Log, LogGamma, ProductOfForms, Sqrt
from exactmdl.exact.rationals import brief, fold
from exactmdl.exact.real import Real
from exactmdl.exact.rounding import Grid, round_to

_PRINTABLE_BITS = 14_000  # Python refuses to print or parse an int of over 4,300 digits.
_LARGEST_FLOAT_FACTORIAL = 170  # 171! overflows a double.
_EVALUATED_ROOT_BOUND = 2**64  # To evaluate √n, sympy factors n, which is slow for a long one.
_LEAST_CODE_DIGITS = 20  # A constant in generated code has a few digits more than a double's 17.


class Constant(sympy.AtomicExpr):  # type: ignore[misc]
    """A deferred value as a sympy atom: Rissanen's constant c, or a sum too long to write out.

    sympy gets its digits from our balls.

    Equal atoms share one Constant, so that its serial number can stand for it in sympy's sorting.
    """

    is_number = is_real = is_finite = is_commutative = True
    _live: ClassVar[WeakValueDictionary[Deferred, "Constant"]] = WeakValueDictionary()
    _serials = count()
    atom: Deferred
    serial: int

    def __new__(cls, atom: Deferred) -> "Constant":
        self = super().__new__(cls)
        self.atom = atom
        self.serial = next(cls._serials)
        return cls._live.setdefault(atom, self)

    def __getnewargs__(self) -> tuple[Deferred]:
        return (self.atom,)

    def _hashable_content(self) -> tuple[str, int]:
        return self.atom.name, self.serial

    def _eval_evalf(self, prec: int) -> sympy.Float:
        rounded = round_to(single(self.atom), Grid(2, prec))
        value = mpmath.libmp.from_man_exp(int(rounded.signed), rounded.exponent)
        return sympy.Float(mpmath.mp.make_mpf(value), precision=prec)

    def _sympystr(self, printer: Printer) -> str:
        # A printer serves one formula, in which the constants of one letter are C, C_2, C_3, ….
        name = self.atom.name
        namesakes = vars(printer).setdefault("_constants", {}).setdefault(name, {})
        number = namesakes.setdefault(self, len(namesakes) + 1)
        return str(printer._print(sympy.Symbol(name if number == 1 else f"{name}_{number}")))

    def _pythoncode(self, printer: Printer) -> str:
        return str(printer._print(self.evalf(max(mpmath.mp.dps, _LEAST_CODE_DIGITS))))

    _latex = _sympystr
    _numpycode = _mpmathcode = _lambdacode = _pythoncode


class _Long:
    """A rational that prints, though it is past Python's limit."""

    p: int
    q: int

    def _sympystr(self, printer: Printer) -> str:
        return str(fmpz(self.p)) if self.q == 1 else f"{fmpz(self.p)}/{fmpz(self.q)}"

    def _pythoncode(self, printer: Printer) -> str:
        return hex(self.p) if self.q == 1 else f"({self.p:#x}/{self.q:#x})"

    _latex = _sympystr
    _numpycode = _mpmathcode = _lambdacode = _pythoncode


class _LongInteger(_Long, sympy.Integer):  # type: ignore[misc]
    pass


class _LongFraction(_Long, sympy.Rational):  # type: ignore[misc]
    pass


class log(sympy.log):  # type: ignore[misc]
    """sympy's log, of a number too large for numpy. In float code it is written as its double."""

    __hash__ = sympy.log.__hash__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, sympy.log) and bool(self.args == other.args)

    @property
    def func(self) -> sympy.FunctionClass:
        return sympy.log

    def _pythoncode(self, printer: Printer) -> str:
        return repr(float(Real(self)))

    _numpycode = _pythoncode


_FUNCTIONS = {Log: sympy.log, Sqrt: sympy.sqrt, Exp: sympy.exp, LogGamma: sympy.loggamma}


def _number(p: int, q: int = 1) -> sympy.Rational:
    """Return p/q, given in lowest terms, as a rational that prints however long it is."""
    if max(p.bit_length(), q.bit_length()) <= _PRINTABLE_BITS:
        return sympy.Rational.from_coprime_ints(p, q)
    return _LongInteger(p) if q == 1 else _LongFraction.from_coprime_ints(p, q)


def _times(c: Coefficient, factor: sympy.Expr) -> sympy.Expr:
    coefficient = _number(int(c.numerator), int(c.denominator))
    # sympy prints a leading coefficient by its own rules, so a long one goes last.
    if isinstance(coefficient, _Long):
        return _product([factor, coefficient])
    return _product([coefficient, factor])


def _atom(key: TermKey, seen: dict[Opaque, sympy.Expr]) -> sympy.Expr:
    """Return the atom of a term, without its power of ln 2."""
    kind, argument, _ = key
    if kind == ONE:
        return sympy.S.One
    if kind == LOG:
        logarithm = sympy.log if argument < INT64_LIMIT else log
        return logarithm(_number(argument), evaluate=False)
    if kind == GAMMA and argument[1] == 1:
        n = argument[0] - 1
        logarithm = sympy.log if n <= _LARGEST_FLOAT_FACTORIAL else log
        return logarithm(sympy.factorial(_number(n), evaluate=False), evaluate=False)
    if kind == GAMMA:
        return sympy.loggamma(_number(*argument), evaluate=False)
    if kind == LOG_PI:
        return sympy.log(sympy.pi)
    if kind == SQRT:
        return sympy.sqrt(_number(argument), evaluate=argument < _EVALUATED_ROOT_BOUND)
    if argument not in seen:
        seen[argument] = _opaque(argument, seen)
    return seen[argument]


def _opaque(
    atom: ProductOfForms | Deferred | UnaryFunction, seen: dict[Opaque, sympy.Expr]
) -> sympy.Expr:
    if isinstance(atom, ProductOfForms):
        return _product([_power(to_sympy(dict(f), seen), e) for f, e in atom.exponents.items()])
    if isinstance(atom, Deferred):
        with suppress(TooLarge):
            if atom.exact and atom.written_out:
                return to_sympy(atom.value(), seen)
        return Constant(atom)
    if isinstance(atom, Exp) and all(key in ((LOG_PI, 1, 0), UNIT) for key in atom.argument):
        return sympy.exp(to_sympy(atom.argument, seen).doit()).expand()  # such as π, e or e√π
    return _FUNCTIONS[type(atom)](to_sympy(atom.argument, seen), evaluate=False)


def _power(base: sympy.Expr, exponent: int) -> sympy.Expr:
    return base if exponent == 1 else sympy.Pow(base, exponent, evaluate=False)


def _product(factors: list[sympy.Expr]) -> sympy.Expr:
    return sympy.Mul(*(factor for factor in factors if factor is not sympy.S.One), evaluate=False)


def to_sympy(form: Form, seen: dict[Opaque, sympy.Expr]) -> sympy.Expr:
    """Return the exact value, grouped by powers of ln 2. `seen` holds the atoms done so far."""
    groups: dict[int, list[sympy.Expr]] = {}
    for key, c in form.items():
        _, _, power = key
        groups.setdefault(power, []).append(_times(c, _atom(key, seen)))
    parts = [
        _product([sympy.Add(*terms, evaluate=False), sympy.log(2) ** power])
        for power, terms in groups.items()
    ]
    return sympy.Add(*parts, evaluate=False)


def _real_power(base: Real, exponent: Real) -> Real:
    return sqrt(base) if exponent == Fraction(1, 2) else base**exponent


def _logarithm(x: Real, base: Real | None = None) -> Real:
    return functions.log(x) if base is None else functions.log(x) / functions.log(base)


def _reciprocal_gamma(x: Real) -> Real:
    """Return 1/Γ(x), which is 0 at the poles."""
    if x > 0:
        return exp(-log_gamma(x))
    whole = math.floor(x)
    if x == whole:
        return Real(0)
    # Γ(x) Γ(1 − x) = π / sin πx changes only its sign when x moves by 1.
    size = exp(log_gamma(1 - x) - log_gamma(x - whole) - log_gamma(1 - x + whole))
    return -size if whole % 2 else size


def _gamma(x: Real) -> Real:
    return exp(log_gamma(x)) if x > 0 else 1 / _reciprocal_gamma(x)


def _rising(x: Real, k: Real) -> Real:
    """Return the rising factorial Γ(x + k)/Γ(x), by reflection where both gammas may be poles."""
    is_pole = x <= 0 and x == math.floor(x)
    if is_pole and k == math.floor(k):
        sign = -1 if math.floor(k) % 2 else 1
        return sign * _gamma(1 - x) * _reciprocal_gamma(1 - x - k)
    return _gamma(x + k) * _reciprocal_gamma(x)


def _binomial(n: Real, k: Real) -> Real:
    inverse = _reciprocal_gamma(k + 1)
    return _rising(n - k + 1, k) * inverse if inverse else inverse


def _beta(a: Real, b: Real) -> Real:
    return _gamma(a) * _gamma(b) * _reciprocal_gamma(a + b)


_READERS: dict[type, Callable[..., Real]] = {
    type(sympy.pi): lambda: pi,
    type(sympy.E): lambda: exp(1),
    type(sympy.GoldenRatio): lambda: (1 + sqrt(5)) / 2,
    type(sympy.oo): lambda: INFINITY,
    type(-sympy.oo): lambda: -INFINITY,
    sympy.Add: lambda *terms: total(terms),
    sympy.Mul: lambda *factors: fold(operator.mul, factors),
    sympy.Pow: _real_power,
    sympy.exp: exp,
    sympy.log: _logarithm,
    sympy.loggamma: log_gamma,
    sympy.gamma: _gamma,
    sympy.factorial: lambda n: _gamma(n + 1),
    sympy.binomial: _binomial,
    sympy.RisingFactorial: _rising,
    sympy.FallingFactorial: lambda x, k: _rising(x - k + 1, k),
    sympy.beta: lambda a, b=None: _beta(a, a if b is None else b),
    sympy.catalan: lambda n: _gamma(2 * n + 1) / _gamma(n + 1) * _reciprocal_gamma(n + 2),
    sympy.Abs: abs,
    sympy.re: Real,
    sympy.Max: max,
    sympy.Min: min,
    sympy.floor: lambda x: Real(math.floor(x)),
    sympy.ceiling: lambda x: Real(math.ceil(x)),
    sympy.UnevaluatedExpr: Real,
}


def reader_of(kind: type) -> Callable[..., Real] | None:
    """Return the exact function that a kind of sympy node stands for, if there is one."""
    return next((_READERS[base] for base in kind.__mro__ if base in _READERS), None)


def from_sympy(expression: sympy.Expr) -> Real:
    """Return the value of a closed constant, or name the part that has no exact real value here."""
    seen: dict[int, Real] = {}  # by identity: a deep expression shares its parts

    def read(node: sympy.Basic) -> Real:
        if id(node) not in seen:
            seen[id(node)] = read_afresh(node)
        return seen[id(node)]

    def read_afresh(node: sympy.Basic) -> Real:
        if isinstance(node, sympy.Rational):
            return Real(node)
        if isinstance(node, Constant):
            return Real._of(single(node.atom))
        if reader := reader_of(type(node)):
            return reader(*map(read, node.args))
        if isinstance(node, sympy.Float):
            raise InvalidInput(f"The float {node} has been rounded. Write it as a sympy.Rational.")
        raise InvalidInput(
            f"{brief(node)} has no exact value here. A constant may be made of rationals, π, e, "
            "powers, logarithms, factorials, binomials and gammas."
        )

    try:
        return read(expression)
    except ZeroDivisionError:
        raise InvalidInput(f"{brief(expression)} has a pole, or divides by zero.") from None
    except RecursionError:
        raise TooLarge("The expression is nested too deeply to read.") from None
