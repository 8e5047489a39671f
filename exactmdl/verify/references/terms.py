"""The terms of an exact value: how large the numbers are that its formula adds up.

Floats lose about ε times those terms, so they set the rounding envelope: the error that a
straightforward evaluation may have. They are an estimate, and decide no digit.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from flint import arb

from exactmdl.exact import Real
from exactmdl.exact.composite import UnaryFunction
from exactmdl.exact.forms import GAMMA, LOG, OPAQUE, Coefficient, Form, Opaque, TermKey, evaluate
from exactmdl.exact.operations import Exp, Log, ProductOfForms, Sqrt
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.verify.inputs.kinds.numbers import LARGEST_BOUND

# A number whose terms are so many times its size has no digit left in doubles: the least envelope
# is 16 ε = 2^−48 times the terms.
ALL_LOST = 2**48

# The terms of the atoms that have been met. Atoms share their operands, so each is measured once.
TermsByAtom = dict[Opaque, arb]


class TermSizes(NamedTuple):
    """The terms have the size `absolute` + `relative` · |value|. A product's are relative to it."""

    absolute: float = 0.0
    relative: float = 0.0


def largest(all_terms: Iterable[TermSizes]) -> TermSizes:
    """Return the largest absolute size with the largest relative one."""
    absolute = relative = 0.0
    for terms in all_terms:
        absolute = max(absolute, terms.absolute)
        relative = max(relative, terms.relative)
    return TermSizes(absolute, relative)


def factorial_terms(x: float) -> float:
    """Return the size of the terms of ln Γ(x), which stays above 0 near its zeros too."""
    return (x + 1) * (1 + abs(math.log(x + 1)))


def terms_of_real(value: Real) -> TermSizes:
    """Read the terms of a value from its normal form.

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
    """Tell whether the atom is an exponential, or a product with one in some factor."""
    if isinstance(atom, ProductOfForms):
        return any(_is_product(inner) for factor in atom.operands for _, inner, _ in factor)
    return isinstance(atom, Exp)


def _double(ball: arb) -> float:
    return float(ball) if ball.is_finite() else math.inf


def _absolute(form: Form, seen: TermsByAtom) -> arb:
    """Return the sum of the sizes of the form's terms."""
    return sum((_of_term(key, coefficient, seen) for key, coefficient in form.items()), arb())


def _of_term(key: TermKey, coefficient: Coefficient, seen: TermsByAtom) -> arb:
    kind, atom, power = key
    weight = abs(arb(coefficient)) * arb.const_log2() ** power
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


def _of_atom(atom: Opaque, seen: TermsByAtom) -> arb:
    """Return the atom's size, and the terms of each operand times the derivative by it."""
    size = abs(atom.ball())
    if isinstance(atom, ProductOfForms):
        factors = zip(atom.operands, atom.exponents.values(), strict=True)
        return size * sum(
            abs(exponent) * _relative(factor, seen, is_divisor=exponent < 0)
            for factor, exponent in factors
        )
    if isinstance(atom, Exp):
        return size * (1 + _absolute(atom.argument, seen))
    if isinstance(atom, Log):
        return size + _relative(atom.argument, seen, is_divisor=True)
    if isinstance(atom, Sqrt):
        return size * _relative(atom.argument, seen, is_divisor=True)
    if isinstance(atom, UnaryFunction):  # ln Γ
        return size + abs(evaluate(atom.argument).digamma()) * _absolute(atom.argument, seen)
    return size


def _relative(form: Form, seen: TermsByAtom, is_divisor: bool = False) -> arb:
    """Return the form's terms as a multiple of its value.

    A sum that cancels to nothing may be taken for 0. If it divides, in the formula or in its
    derivative, the derivative then says too little, and the result is infinite.
    """
    ratio = _absolute(form, seen) / abs(evaluate(form))
    is_lost = is_divisor and len(form) > 1 and not ratio < ALL_LOST
    return arb.pos_inf() if is_lost else ratio
