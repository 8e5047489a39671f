"""Reading a claim and its conditions."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import sympy

from exactmdl.asymptotics.domains import Domain, HalfPlane
from exactmdl.asymptotics.formulas import ORDERS
from exactmdl.asymptotics.gaps import Gap
from exactmdl.asymptotics.wording import printable
from exactmdl.exact import InvalidInput, brief, read_number
from exactmdl.symbolic.arguments import Expression

# What a symbol may be assumed to be. All else would leave out some integers from 0 or 1 on.
_POSITIVE_INTEGER = sympy.Symbol("n", integer=True, positive=True).assumptions0
_SHORT_DENOMINATOR = 1000


class Inequality(NamedTuple):
    """One inequality of a claim: its gap is positive, or unless it is strict, 0."""

    gap: Gap
    source: Expression  # Where that has an absolute value, several parts share it.

    @property
    def is_strict(self) -> bool:
        return isinstance(self.source, sympy.Lt | sympy.Gt)

    def fails_at(self, sign: int) -> bool:
        return sign < 0 or (sign == 0 and self.is_strict)


def read_parts(claim: Any) -> list[Inequality]:
    """The inequalities that together make the claim."""
    if isinstance(claim, bool | sympy.logic.boolalg.BooleanAtom):
        raise InvalidInput(
            f"The claim is already {claim}: sympy or Python decided it, with no certificate. Use "
            "symbols with no assumptions, or write sympy.Ge(left, right, evaluate=False)."
        )
    inequalities = claim.args if isinstance(claim, sympy.And) else [claim]
    for inequality in inequalities:
        if not isinstance(inequality, ORDERS):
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
    """g ≥ |f| is g ≥ f and g ≥ −f, which needs no sign of f. A rational factor may stand before."""
    for sign, side in (1, larger), (-1, smaller):
        for size, c in side.as_coefficients_dict().items():
            if isinstance(size, sympy.Abs) and sign * c < 0:
                rest, inner = side - c * size, c * size.args[0]
                signed = rest + inner, rest - inner
                pairs = [(x, smaller) if sign > 0 else (larger, x) for x in signed]
                return [sides for pair in pairs for sides in _without_abs(*pair)]
    return [(larger, smaller)]


def read_expression(expression: Any) -> Expression:
    """Check an expression whose size is asked about."""
    if not isinstance(expression, sympy.Expr):
        raise InvalidInput(
            f"{brief(expression)} is not a sympy expression. Of a symbolic length, take .bits or "
            ".nats."
        )
    refuse_floats(expression, "The expression")
    return expression


def refuse_floats(given: Expression, name: str) -> None:
    for number in sorted(given.atoms(sympy.Float)):
        decimal = repr(float(number)) if number._prec <= 53 else str(number)
        short = read_number(number).limit_denominator(_SHORT_DENOMINATOR)
        meant = short if float(short) == float(number) else read_number(decimal)
        parts = (meant.numerator,) if meant.denominator == 1 else meant.as_integer_ratio()
        spelling = f"{'Rational' if len(parts) > 1 else 'Integer'}({', '.join(map(str, parts))})"
        raise InvalidInput(
            f"{name} holds the float {decimal}, which has been rounded. Write sympy.{spelling} if "
            f'you mean exactly that, or sympy.Rational("{decimal}") for the decimal.'
        )


def read_domain(subject: Expression, conditions: Sequence[Any]) -> Domain:
    """The domain of a claim or an expression."""
    relations = list(_relations(conditions))
    found = subject.free_symbols.union(*(relation.free_symbols for relation in relations))
    symbols = tuple(sorted(found, key=sympy.default_sort_key))
    if not subject.free_symbols:
        raise InvalidInput(f"{brief(subject)} has no symbol. Real(...) certifies a constant.")
    if len({symbol.name for symbol in symbols}) < len(symbols):
        raise InvalidInput(f"Two different symbols among {symbols} have one name.")
    floors = [
        HalfPlane(tuple(int(s == symbol) for s in symbols), -_least(symbol)) for symbol in symbols
    ]
    given = [plane for relation in relations for plane in _half_planes(relation, symbols)]
    return Domain(symbols, (*floors, *given))


def _relations(conditions: Iterable[Any]) -> Iterator[Expression]:
    for condition in conditions:
        if isinstance(condition, sympy.And):
            yield from _relations(condition.args)
        elif isinstance(condition, (*ORDERS, sympy.Eq)):
            refuse_floats(condition, "A condition")
            yield condition
        elif condition is not sympy.true:  # as n ≥ 1 is for a positive integer
            raise InvalidInput(
                f"The condition {brief(condition)} is not a linear inequality such as n >= 1."
            )


def _least(symbol: sympy.Symbol) -> int:
    """sympy may have simplified the claim by a symbol's assumptions, so they narrow the domain."""
    assumed = symbol.assumptions0
    for name, value in assumed.items():
        if _POSITIVE_INTEGER.get(name) != value:
            raise InvalidInput(
                f"The symbol {symbol} is assumed to have {name}={value}, but a claim is about all "
                "integers from 0 or 1 on. Use a plain symbol, and substitute 2*k for an even one."
            )
    return int(assumed.get("zero") is False)


def _half_planes(relation: Expression, symbols: Sequence[sympy.Symbol]) -> list[HalfPlane]:
    is_equation = isinstance(relation, sympy.Eq)
    larger, smaller = relation.args if is_equation else (relation.gts, relation.lts)
    polynomial = (larger - smaller).as_poly(*symbols)
    is_linear = polynomial is not None and polynomial.total_degree() <= 1
    if not is_linear or not all(c.is_Rational for c in polynomial.coeffs()):
        raise InvalidInput(
            f"The condition {printable(relation)} is not linear with rational coefficients."
        )
    rationals = [polynomial.coeff_monomial(x) for x in (*symbols, 1)]
    *slopes, constant = (int(c * math.lcm(*(r.q for r in rationals))) for c in rationals)
    if is_equation:
        return [HalfPlane(tuple(slopes), constant), HalfPlane(tuple(-s for s in slopes), -constant)]
    return [HalfPlane(tuple(slopes), constant - isinstance(relation, sympy.Lt | sympy.Gt))]
