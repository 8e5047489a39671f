"""The terms of an exact value: how large the numbers are that its formula adds up.

Floats lose about ε times those terms, so they set the rounding envelope. They are an estimate, and
decide no digit.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from flint import arb

from exactmdl.exact import Real
from exactmdl.exact.composite import UnaryFunction
from exactmdl.exact.forms import GAMMA, LOG, OPAQUE, Form, Opaque, TermKey, evaluate
from exactmdl.exact.operations import Exp, Log, ProductOfForms, Sqrt
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.verify.inputs.kinds.numbers import LARGEST_BOUND

ALL_LOST = 2**48  # A number whose terms are so many times its size has no digit left in doubles.


class TermSizes(NamedTuple):
    """Their size is `absolute` + `relative` · |value|. A product's terms are relative to it."""

    absolute: float = 0.0
    relative: float = 0.0


def largest(all_terms: Iterable[TermSizes]) -> TermSizes:
    return TermSizes(*map(max, zip(TermSizes(), *all_terms, strict=True)))


def factorial_terms(x: float) -> float:
    """Those of ln Γ(x), near its zeros too."""
    return (x + 1) * (1 + abs(math.log(x + 1)))


def terms_of_real(value: Real) -> TermSizes:
    """Read from its normal form.

    >>> from exactmdl.exact import log
    >>> f"{terms_of_real(1000 * log(1001) - 1000 * log(999)).absolute:.0f}"
    '15816'
    """
    return at_precision(FIRST_PRECISION, _of_form, value._form)


def _of_form(form: Form) -> TermSizes:
    atoms = [atom for _, atom, _ in form]
    is_product = len(atoms) == 1 and _is_product(atoms[0])
    if is_product or abs(evaluate(form)) > LARGEST_BOUND:  # Doubles could not hold its terms.
        return TermSizes(relative=_double(_relative(form, {})))
    return TermSizes(absolute=_double(_absolute(form, {})))


def _is_product(atom: object) -> bool:
    if isinstance(atom, ProductOfForms):
        return any(_is_product(inner) for factor in atom.operands for _, inner, _ in factor)
    return isinstance(atom, Exp)


def _double(ball: arb) -> float:
    return float(ball) if ball.is_finite() else math.inf


Seen = dict[Opaque, arb]  # Atoms share their operands, so each is measured once.


def _absolute(form: Form, seen: Seen) -> arb:
    return sum((_of_term(key, c, seen) for key, c in form.items()), arb())


def _of_term(key: TermKey, coefficient: object, seen: Seen) -> arb:
    kind, atom, power = key
    weight = abs(arb(coefficient)) * arb.const_log2() ** power  # type: ignore[arg-type]
    if kind == LOG:  # The rounding of its argument adds 1.
        return weight * (math.log(atom) + 1)
    if kind == GAMMA:
        p, q = atom
        return weight * (factorial_terms(p / q) + abs(math.log(p) - math.log(q)))
    if kind != OPAQUE:
        return weight * abs(evaluate({(kind, atom, 0): 1}))
    if atom not in seen:
        seen[atom] = _of_atom(atom, seen)
    return weight * seen[atom]


def _of_atom(atom: Opaque, seen: Seen) -> arb:
    """The value, and the terms of each operand times the derivative with respect to it."""
    size = abs(atom.ball())
    if isinstance(atom, ProductOfForms):
        factors = zip(atom.operands, atom.exponents.values(), strict=True)
        return size * sum(abs(e) * _relative(f, seen, is_divisor=e < 0) for f, e in factors)
    if isinstance(atom, Exp):
        return size * (1 + _absolute(atom.argument, seen))
    if isinstance(atom, Log):
        return size + _relative(atom.argument, seen, is_divisor=True)
    if isinstance(atom, Sqrt):
        return size * _relative(atom.argument, seen, is_divisor=True)
    if isinstance(atom, UnaryFunction):  # ln Γ
        return size + abs(evaluate(atom.argument).digamma()) * _absolute(atom.argument, seen)
    return size


def _relative(form: Form, seen: Seen, is_divisor: bool = False) -> arb:
    """A sum that cancels to nothing may be taken for 0, and then a derivative says too little."""
    ratio = _absolute(form, seen) / abs(evaluate(form))
    is_lost = is_divisor and len(form) > 1 and not ratio < ALL_LOST
    return arb.pos_inf() if is_lost else ratio
