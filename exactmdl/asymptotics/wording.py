"""Points, ranges and expansions in the user's own symbols."""

from collections.abc import Mapping
from decimal import Decimal

import sympy
from flint import arb, fmpz

from exactmdl.asymptotics.boxes import BallTerms
from exactmdl.asymptotics.domains import Line, Point
from exactmdl.asymptotics.monomials import Monomial, RealCoefficient, Terms, Variable
from exactmdl.exact import Real
from exactmdl.symbolic.arguments import Expression

VariableNames = Mapping[Variable, Expression]

_LONGEST_WHOLE = 40  # digits
_SHOWN_DIGITS = 8  # at each end of a longer number
_TOO_LONG = 10**1000  # for a formula. Python refuses to print a number of over 4,300 digits.


def whole(n: int) -> str:
    """An integer. Of a very long one it gives both ends and the length."""
    digits = str(fmpz(n))
    if n == 10 ** (len(digits) - 1) and len(digits) > _SHOWN_DIGITS:
        return f"10^{len(digits) - 1}"
    if len(digits) <= _LONGEST_WHOLE:
        return digits
    return f"{digits[:_SHOWN_DIGITS]}...{digits[-_SHOWN_DIGITS:]} ({len(digits)} digits)"


def printable(formula: Expression) -> Expression:
    """The formula, with a name in place of each number that is too long to print."""
    long = (x for x in formula.atoms(sympy.Rational) if max(abs(x.p), x.q) > _TOO_LONG)
    return formula.xreplace({x: sympy.sign(x) * _named(abs(x.p)) / _named(x.q) for x in long})


def _named(n: int) -> Expression:
    return sympy.Symbol(f"({whole(n)})") if n > _TOO_LONG else sympy.Integer(n)


def at(point: Point) -> str:
    return ", ".join(f"{symbol} = {whole(n)}" for symbol, n in point.items())


def along(line: Line) -> str:
    """The equation of a line in two symbols."""
    (a, b), (p, q) = line.symbols, line.direction
    form = q * a - p * b if q else b
    return f"{form} = {printable(form.subs(line.point(0), simultaneous=True))}"


def as_sum(terms: Terms, names: VariableNames) -> Expression:
    return sympy.Add(*(as_term(c, m, names) for m, c in terms.items()))


def as_term(c: RealCoefficient, m: Monomial, names: VariableNames) -> Expression:
    factors = [_tidy(sympy.sympify(Real(c)))]
    for (variable, depth), e in m.powers.items():
        level = names[variable]
        for _ in range(depth):
            level = sympy.log(level)
        factors.append(level ** sympy.Rational(e))
    product = sympy.Mul(*factors, sympy.exp(as_sum(m.growing, names)))
    return sympy.Mul(*sympy.Mul.make_args(product))  # A root may have become a product.


def _tidy(constant: Expression) -> Expression:
    """Let sympy sort sums and products. It must not evaluate more, as 10^18! may stand there."""
    if constant.is_Add or constant.is_Mul:
        return constant.func(*map(_tidy, constant.args))
    return constant


def rounded_up(errors: BallTerms, digits: int) -> dict[Monomial, Decimal]:
    """The bounds of some errors as short decimals."""
    return {m: _exactly(b).to_decimal(digits, "up") for m, b in errors.items()}


def _exactly(bound: arb) -> Real:
    mantissa, exponent = bound.upper().man_exp()
    return Real(int(mantissa)) * Real(2) ** int(exponent)
