"""Forms as sympy expressions. Nothing is evaluated, so 10^18! stays three nodes long."""

from contextlib import suppress
from typing import Any

import mpmath
import sympy

from exactmdl.exact.deferral import Deferred
from exactmdl.exact.errors import TooLarge
from exactmdl.exact.forms import GAMMA, LOG, LOG_PI, ONE, SQRT, Form, single
from exactmdl.exact.operations import Exp, Log, Product, Sqrt
from exactmdl.exact.rounding import Grid, round_to


class Constant(sympy.AtomicExpr):  # type: ignore[misc]
    """c, or a sum too long to write out. sympy gets its digits from our balls."""

    is_number = is_real = is_finite = is_commutative = True

    def __new__(cls, atom: Deferred) -> Any:
        self = super().__new__(cls)
        self.atom = atom
        return self

    def __getnewargs__(self) -> tuple[Deferred]:
        return (self.atom,)

    def _hashable_content(self) -> tuple[str, int]:
        return self.atom.name, hash(self.atom)

    def _eval_evalf(self, prec: int) -> Any:
        rounded = round_to(single(self.atom), Grid(2, prec))
        value = mpmath.libmp.from_man_exp(int(rounded.signed), rounded.exponent)
        return sympy.Float(mpmath.mp.make_mpf(value), precision=prec)

    def _sympystr(self, printer: Any) -> str:
        return str(printer._print(sympy.Symbol(self.atom.name)))

    _latex = _sympystr


def _atom(kind: int, argument: Any, seen: dict[Any, Any]) -> Any:
    if kind == ONE:
        return sympy.S.One
    if kind == LOG:
        return sympy.log(argument, evaluate=False)
    if kind == GAMMA and argument[1] == 1:
        return sympy.log(sympy.factorial(argument[0] - 1, evaluate=False), evaluate=False)
    if kind == GAMMA:
        return sympy.loggamma(sympy.Rational(*argument), evaluate=False)
    if kind == LOG_PI:
        return sympy.log(sympy.pi)
    if kind == SQRT:
        return sympy.sqrt(argument, evaluate=argument < 2**64)  # Evaluating tries to factor.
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
    function = {Log: sympy.log, Sqrt: sympy.sqrt, Exp: sympy.exp}[type(atom)]
    return function(to_sympy(atom.argument, seen), evaluate=False)


def _power(base: Any, exponent: int) -> Any:
    return base if exponent == 1 else sympy.Pow(base, exponent, evaluate=False)


def _product(factors: list[Any]) -> Any:
    return sympy.Mul(*(factor for factor in factors if factor is not sympy.S.One), evaluate=False)


def to_sympy(form: Form, seen: dict[Any, Any]) -> Any:
    """Return the exact value, grouped by powers of ln 2. `seen` holds the atoms done so far."""
    groups: dict[int, list[Any]] = {}
    for (kind, argument, power), c in form.items():
        coefficient = sympy.Rational.from_coprime_ints(int(c.numerator), int(c.denominator))
        groups.setdefault(power, []).append(_product([coefficient, _atom(kind, argument, seen)]))
    parts = [
        _product([sympy.Add(*terms, evaluate=False), sympy.log(2) ** power])
        for power, terms in groups.items()
    ]
    return sympy.Add(*parts, evaluate=False)
