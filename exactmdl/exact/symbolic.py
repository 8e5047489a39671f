"""Forms as sympy expressions. Nothing is evaluated, so 10^18! stays three nodes long."""

from contextlib import suppress
from itertools import count
from typing import Any, ClassVar
from weakref import WeakValueDictionary

import mpmath
import sympy
from flint import fmpz

from exactmdl.exact.deferral import Deferred
from exactmdl.exact.errors import TooLarge
from exactmdl.exact.forms import (
    GAMMA,
    LOG,
    LOG_PI,
    ONE,
    SQRT,
    UNIT,
    Coefficient,
    Form,
    single,
)
from exactmdl.exact.operations import Exp, Log, LogGamma, Product, Sqrt
from exactmdl.exact.real import Real
from exactmdl.exact.rounding import Grid, round_to

_PRINTABLE_BITS = 14_000  # Python refuses to print or parse an int of over 4,300 digits.
_LARGEST_FLOAT_FACTORIAL = 170


class Constant(sympy.AtomicExpr):  # type: ignore[misc]
    """c, or a sum too long to write out. sympy gets its digits from our balls.

    Equal atoms share one Constant, so that its serial number can stand for it in sympy's sorting.
    """

    is_number = is_real = is_finite = is_commutative = True
    _live: ClassVar[WeakValueDictionary[Deferred, Any]] = WeakValueDictionary()
    _serials = count()

    def __new__(cls, atom: Deferred) -> Any:
        self = super().__new__(cls)
        self.atom, self.serial = atom, next(cls._serials)
        return cls._live.setdefault(atom, self)

    def __getnewargs__(self) -> tuple[Deferred]:
        return (self.atom,)

    def _hashable_content(self) -> tuple[str, int]:
        return self.atom.name, self.serial

    def _eval_evalf(self, prec: int) -> Any:
        rounded = round_to(single(self.atom), Grid(2, prec))
        value = mpmath.libmp.from_man_exp(int(rounded.signed), rounded.exponent)
        return sympy.Float(mpmath.mp.make_mpf(value), precision=prec)

    def _sympystr(self, printer: Any) -> str:
        # A printer serves one formula, in which the constants of one letter are C, C_2, C_3, ….
        name = self.atom.name
        namesakes = vars(printer).setdefault("_constants", {}).setdefault(name, {})
        number = namesakes.setdefault(self, len(namesakes) + 1)
        return str(printer._print(sympy.Symbol(name if number == 1 else f"{name}_{number}")))

    def _pythoncode(self, printer: Any) -> str:
        return str(printer._print(self.evalf(max(mpmath.mp.dps, 20))))

    _latex = _sympystr
    _numpycode = _mpmathcode = _lambdacode = _pythoncode


class _Long:
    """A rational that prints, though it is past Python's limit."""

    p: int
    q: int

    def _sympystr(self, printer: Any) -> str:
        return str(fmpz(self.p)) if self.q == 1 else f"{fmpz(self.p)}/{fmpz(self.q)}"

    def _pythoncode(self, printer: Any) -> str:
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
    def func(self) -> Any:
        return sympy.log

    def _pythoncode(self, printer: Any) -> str:
        return repr(float(Real(self)))

    _numpycode = _pythoncode


def _number(p: int, q: int = 1) -> Any:
    if max(p.bit_length(), q.bit_length()) <= _PRINTABLE_BITS:
        return sympy.Rational.from_coprime_ints(p, q)
    return _LongInteger(p) if q == 1 else _LongFraction.from_coprime_ints(p, q)


def _times(c: Coefficient, factor: Any) -> Any:
    coefficient = _number(int(c.numerator), int(c.denominator))
    # sympy prints a leading coefficient by its own rules, so a long one goes last.
    long = isinstance(coefficient, _Long)
    return _product([factor, coefficient] if long else [coefficient, factor])


def _atom(kind: int, argument: Any, seen: dict[Any, Any]) -> Any:
    if kind == ONE:
        return sympy.S.One
    if kind == LOG:
        return (sympy.log if argument < 2**63 else log)(_number(argument), evaluate=False)
    if kind == GAMMA and argument[1] == 1:
        n = argument[0] - 1
        factorial = sympy.factorial(_number(n), evaluate=False)
        return (sympy.log if n <= _LARGEST_FLOAT_FACTORIAL else log)(factorial, evaluate=False)
    if kind == GAMMA:
        return sympy.loggamma(_number(*argument), evaluate=False)
    if kind == LOG_PI:
        return sympy.log(sympy.pi)
    if kind == SQRT:
        return sympy.sqrt(_number(argument), evaluate=argument < 2**64)  # Evaluating factors it.
    if argument not in seen:
        seen[argument] = _opaque(argument, seen)
    return seen[argument]


def _opaque(atom: Any, seen: dict[Any, Any]) -> Any:
    if isinstance(atom, Product):
        return _product([_power(to_sympy(dict(f), seen), e) for f, e in atom.exponents.items()])
    if isinstance(atom, Deferred):
        with suppress(TooLarge):
            if atom.exact and atom.written_out:
                return to_sympy(atom.value(), seen)
        return Constant(atom)
    if isinstance(atom, Exp) and all(key in ((LOG_PI, 1, 0), UNIT) for key in atom.argument):
        return sympy.exp(to_sympy(atom.argument, seen).doit()).expand()  # such as π, e or e√π
    function = {Log: sympy.log, Sqrt: sympy.sqrt, Exp: sympy.exp, LogGamma: sympy.loggamma}
    return function[type(atom)](to_sympy(atom.argument, seen), evaluate=False)


def _power(base: Any, exponent: int) -> Any:
    return base if exponent == 1 else sympy.Pow(base, exponent, evaluate=False)


def _product(factors: list[Any]) -> Any:
    return sympy.Mul(*(factor for factor in factors if factor is not sympy.S.One), evaluate=False)


def to_sympy(form: Form, seen: dict[Any, Any]) -> Any:
    """Return the exact value, grouped by powers of ln 2. `seen` holds the atoms done so far."""
    groups: dict[int, list[Any]] = {}
    for (kind, argument, power), c in form.items():
        groups.setdefault(power, []).append(_times(c, _atom(kind, argument, seen)))
    parts = [
        _product([sympy.Add(*terms, evaluate=False), sympy.log(2) ** power])
        for power, terms in groups.items()
    ]
    return sympy.Add(*parts, evaluate=False)
