"""The series of `rising` as sympy expressions. A count may be a number or a symbol."""

import sympy

from exactmdl.codes.rising import Coefficients, RisingSum, series
from exactmdl.codes.terms import Value
from exactmdl.exact import to_fraction

# ln Γ(a) is written out as logarithms of numbers up to this a, where 19! still fits on a line.
_LARGEST_EVALUATED_SHIFT = 20


def _in_reciprocals(coefficients: Coefficients, x: Value) -> sympy.Expr:
    return sympy.Add(*(sympy.Rational(to_fraction(g)) / x**k for k, g in enumerate(coefficients)))


def entropy(rising: RisingSum) -> sympy.Expr:
    """Return Σ c x ln x."""
    return sympy.Add(*(c * x * sympy.log(x) for _, x, c in rising.triples))


def logarithmic(rising: RisingSum) -> sympy.Expr:
    """Return Σ c ((a − ½) ln x + ½ ln 2π − ln Γ(a))."""
    parts: list[sympy.Expr] = []
    for twice_shift, x, c in rising.triples:
        a = sympy.Rational(twice_shift, 2)
        log_gamma = sympy.loggamma(a, evaluate=False)
        if a <= _LARGEST_EVALUATED_SHIFT:
            log_gamma = sympy.expand_log(log_gamma.doit())
        parts += c * (a - sympy.S.Half) * sympy.log(x), c * sympy.log(2 * sympy.pi) / 2
        parts.append(-c * log_gamma)
    return sympy.Add(*parts)


def powers(rising: RisingSum, order: int) -> sympy.Expr:
    """Return the terms in 1/x to 1/x^order."""
    terms = (c * _in_reciprocals(series(a, order).kept, x) for a, x, c in rising.triples)
    return sympy.Add(*terms)


def remainder_bound(rising: RisingSum, order: int) -> sympy.Expr:
    """Return a bound on what the terms through 1/x^order leave out, from the first omitted ones."""
    sides = (
        sympy.Add(*(c * _in_reciprocals(p, x) for p, times in parts for x, c in times.items()))
        for parts in rising.omitted(order)
    )
    nonzero = {side for side in sides if side != 0}
    if not nonzero:
        return sympy.S.Zero
    return sympy.Max(*nonzero, evaluate=False)
