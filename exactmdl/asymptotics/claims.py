"""Reading a claim and its conditions."""

import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import sympy
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean, BooleanAtom

from exactmdl.asymptotics.domains import Domain, HalfPlane
from exactmdl.asymptotics.formulas import INEQUALITIES
from exactmdl.asymptotics.gaps import Gap
from exactmdl.asymptotics.wording import printable
from exactmdl.exact import InvalidInput, brief, read_number
from exactmdl.symbolic.arguments import Expression

# What a symbol may be assumed to be. All else would leave out some integers from 0 or 1 on.
_POSITIVE_INTEGER = sympy.Symbol("n", integer=True, positive=True).assumptions0
# A float that rounds a fraction with a denominator up to this, as 1/3 does, is taken to mean it in
# the advice of an error. With a much larger one, a typed decimal could match some odd fraction.
_SHORT_DENOMINATOR = 1000


class Inequality(NamedTuple):
    """One inequality of a claim. Its gap must be positive, or may be 0 too if it is not strict."""

    gap: Gap
    source: Relational  # as it was given. One with an absolute value is split into several parts.

    @property
    def is_strict(self) -> bool:
        return isinstance(self.source, sympy.Lt | sympy.Gt)

    def fails_at(self, sign: int) -> bool:
        return sign < 0 or (sign == 0 and self.is_strict)


def read_parts(claim: Boolean) -> list[Inequality]:
    """Return the inequalities that together make the claim."""
    if isinstance(claim, bool | BooleanAtom):
        raise InvalidInput(
            f"The claim is already {claim}: sympy or Python decided it, with no certificate. Use "
            "symbols with no assumptions, or write sympy.Ge(left, right, evaluate=False)."
        )
    inequalities = claim.args if isinstance(claim, sympy.And) else [claim]
    for inequality in inequalities:
        if not isinstance(inequality, INEQUALITIES):
            raise InvalidInput(
                f"{brief(inequality)} is not an inequality. A claim is one sympy inequality, or a "
                "sympy.And of them."
            )
    refuse_floats(claim, "The claim")
    return [
        Inequality(Gap.between(*sides), inequality)
        for inequality in inequalities
        for sides in _without_abs(inequality.gts, inequality.lts)
    ]


def _without_abs(larger: Expression, smaller: Expression) -> list[tuple[Expression, Expression]]:
    """Split an inequality into some that hold together with it, as pairs of their two sides.

    g ≥ |f| is g ≥ f and g ≥ −f, which needs no sign of f. That works for each term c·|f|, with a
    rational c, that lowers the gap.
    """
    for sign, side in (1, larger), (-1, smaller):
        for factor, c in side.as_coefficients_dict().items():
            if isinstance(factor, sympy.Abs) and sign * c < 0:
                rest = side - c * factor
                inner = c * factor.args[0]
                found = []
                for new_side in rest + inner, rest - inner:
                    sides = (new_side, smaller) if sign > 0 else (larger, new_side)
                    found += _without_abs(*sides)
                return found
    return [(larger, smaller)]


def read_expression(expression: object) -> Expression:
    """Return the expression if it is sympy's and holds no float, and else refuse it."""
    if not isinstance(expression, sympy.Expr):
        raise InvalidInput(
            f"{brief(expression)} is not a sympy expression. Of a symbolic length, take .bits or "
            ".nats."
        )
    refuse_floats(expression, "The expression")
    return expression


def refuse_floats(given: sympy.Basic, name: str) -> None:
    """Refuse a formula that holds a float, and say how to write the number exactly."""
    floats = sorted(given.atoms(sympy.Float))
    if not floats:
        return
    number = floats[0]
    is_double = number._prec <= sys.float_info.mant_dig
    decimal = repr(float(number)) if is_double else str(number)
    short = read_number(number).limit_denominator(_SHORT_DENOMINATOR)
    meant = short if float(short) == float(number) else read_number(decimal)
    if meant.denominator == 1:
        spelling = f"Integer({meant.numerator})"
    else:
        spelling = f"Rational({meant.numerator}, {meant.denominator})"
    raise InvalidInput(
        f"{name} holds the float {decimal}, which has been rounded. Write sympy.{spelling} if "
        f'you mean exactly that, or sympy.Rational("{decimal}") for the decimal.'
    )


def read_domain(subject: sympy.Basic, conditions: Sequence[Boolean]) -> Domain:
    """Return the domain of a claim or an expression, from its symbols and the conditions."""
    relations = list(_relations(conditions))
    found = subject.free_symbols.union(*(relation.free_symbols for relation in relations))
    symbols = tuple(sorted(found, key=sympy.default_sort_key))
    if not subject.free_symbols:
        raise InvalidInput(f"{brief(subject)} has no symbol. Real(...) certifies a constant.")
    if len({symbol.name for symbol in symbols}) < len(symbols):
        raise InvalidInput(f"Two different symbols among {symbols} have one name.")
    lower_bounds = []
    for symbol in symbols:
        slopes = tuple(1 if other == symbol else 0 for other in symbols)
        lower_bounds.append(HalfPlane(slopes, -_least(symbol)))
    given = []
    for relation in relations:
        planes = _half_planes(relation, symbols)
        if any(map(_starts_below_0, planes)):
            raise InvalidInput(
                f"The condition {printable(relation)} takes in negative integers, but a claim is "
                "about those from 0 on. Shift the symbol: for n >= -5, write n - 5 in its place."
            )
        given += planes
    return Domain(symbols, (*lower_bounds, *given))


def _starts_below_0(plane: HalfPlane) -> bool:
    """Tell whether the half-plane is a lower bound on one symbol that lets it be −1."""
    slopes = [slope for slope in plane.slopes if slope != 0]
    return len(slopes) == 1 and 0 < slopes[0] <= plane.constant


def _relations(conditions: Iterable[Boolean]) -> Iterator[Relational]:
    for condition in conditions:
        if isinstance(condition, sympy.And):
            yield from _relations(condition.args)
        elif isinstance(condition, (*INEQUALITIES, sympy.Eq)):
            refuse_floats(condition, "A condition")
            yield condition
        elif condition is not sympy.true:  # as n ≥ 1 is for a positive integer
            raise InvalidInput(
                f"The condition {brief(condition)} is not a linear inequality such as n >= 1."
            )


def _least(symbol: sympy.Symbol) -> int:
    """Return 1 for a symbol that is assumed not to be 0, and else 0.

    sympy may have simplified the claim by a symbol's assumptions, so they narrow the domain.
    """
    assumed = symbol.assumptions0
    for name, value in assumed.items():
        if _POSITIVE_INTEGER.get(name) != value:
            raise InvalidInput(
                f"The symbol {symbol} is assumed to have {name}={value}, but a claim is about all "
                "integers from 0 or 1 on. Use a plain symbol, and substitute 2*k for an even one."
            )
    if symbol.is_real and not (symbol.is_integer or symbol.is_nonnegative):
        raise InvalidInput(
            f"The symbol {symbol} is assumed to be real, but a claim is about integers only. Use a "
            "plain symbol if you mean the integers from 0 on."
        )
    return 1 if assumed.get("zero") is False else 0


def _half_planes(relation: Relational, symbols: Sequence[sympy.Symbol]) -> list[HalfPlane]:
    """Write a linear condition in integers: an inequality as one half-plane, an equation as two."""
    is_equation = isinstance(relation, sympy.Eq)
    larger, smaller = relation.args if is_equation else (relation.gts, relation.lts)
    polynomial = (larger - smaller).as_poly(*symbols)
    is_linear = polynomial is not None and polynomial.total_degree() <= 1
    if not is_linear or not all(c.is_Rational for c in polynomial.coeffs()):
        raise InvalidInput(
            f"The condition {printable(relation)} is not linear with rational coefficients."
        )
    rationals = [polynomial.coeff_monomial(x) for x in (*symbols, 1)]
    denominator = math.lcm(*(c.q for c in rationals))
    *slopes, constant = (int(c * denominator) for c in rationals)
    if is_equation:
        return [HalfPlane(tuple(slopes), constant), HalfPlane(tuple(-s for s in slopes), -constant)]
    if isinstance(relation, sympy.Lt | sympy.Gt):
        constant -= 1  # On integers, > 0 is ≥ 1.
    return [HalfPlane(tuple(slopes), constant)]
