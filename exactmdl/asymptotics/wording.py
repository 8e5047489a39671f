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

_LONGEST_WHOLE = 40  # digits are printed in full, so that a sentence with a number fits a line.
_SHOWN_DIGITS = 8  # at each end of a longer number, which is enough to recognise it
_TOO_LONG = 10**1000  # for a formula. Python refuses to print a number of over 4,300 digits.


def format_integer(n: int) -> str:
    """Write an integer. Of a very long one, give only both ends and the length."""
    digits = str(fmpz(n))
    is_power_of_ten = n == 10 ** (len(digits) - 1)
    if is_power_of_ten and len(digits) > _SHOWN_DIGITS:
        return f"10^{len(digits) - 1}"
    if len(digits) <= _LONGEST_WHOLE:
        return digits
    return f"{digits[:_SHOWN_DIGITS]}...{digits[-_SHOWN_DIGITS:]} ({len(digits)} digits)"


def printable(formula: sympy.Basic) -> sympy.Basic:
    """The formula, with a name in place of each number that is too long to print."""
    long = (x for x in formula.atoms(sympy.Rational) if max(abs(x.p), x.q) > _TOO_LONG)
    return formula.xreplace({x: sympy.sign(x) * _named(abs(x.p)) / _named(x.q) for x in long})


def _named(n: int) -> Expression:
    return sympy.Symbol(f"({format_integer(n)})") if n > _TOO_LONG else sympy.Integer(n)


def format_point(point: Point) -> str:
    """Write a point, as in "a = 1, b = 2"."""
    return ", ".join(f"{symbol} = {format_integer(n)}" for symbol, n in point.items())


def format_line(line: Line) -> str:
    """Write the equation of a line in two symbols."""
    a, b = line.symbols
    p, q = line.direction
    form = q * a - p * b if q else b
    return f"{form} = {printable(form.subs(line.point(0), simultaneous=True))}"


def as_sum(terms: Terms, names: VariableNames) -> Expression:
    return sympy.Add(*(as_term(c, m, names) for m, c in terms.items()))


def as_term(c: RealCoefficient, m: Monomial, names: VariableNames) -> Expression:
    """Return c·m as a sympy expression, with the variables replaced by the user's symbols."""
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
    """Round the bound of each error up to a decimal with so many digits."""
    return {m: _exactly(b).to_decimal(digits, "up") for m, b in errors.items()}


def _exactly(bound: arb) -> Real:
    mantissa, exponent = bound.upper().man_exp()
    return Real(int(mantissa)) * Real(2) ** int(exponent)
