"""sympy's algebra, kept to small polynomials, as it cannot be stopped when the time is up."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import sympy
from sympy.core.exprtools import decompose_power

from exactmdl.asymptotics.obstacles import Unreachable
from exactmdl.symbolic.arguments import Expression

# Larger values of these let algebra prove more identities, and overrun the time limit further.
_SHORT = 200  # the most terms, and the highest degree, of a power that is formed
_FACTORED_DEGREE = 48  # At a degree of 1,000, factoring can take many minutes.
_MOST_TERMS = 5000  # of anything that is multiplied out


class _Size(NamedTuple):
    """Bounds on a polynomial once it is multiplied out. sympy counts π or √2 as an unknown."""

    terms: int
    degree: int
    unknowns: frozenset[Expression]


def _size(x: Expression) -> _Size:
    if x.is_Rational:
        return _Size(1, 0, frozenset())
    if x.is_Add or x.is_Mul:
        counts, degrees, sets = zip(*map(_size, x.args), strict=True)
        if x.is_Add:
            terms, degree = sum(counts), max(degrees)
        else:
            terms, degree = math.prod(counts), sum(degrees)
        unknowns = frozenset().union(*sets)
        monomials = math.comb(degree + len(unknowns), degree)  # all that there are up to the degree
        return _Size(min(terms, monomials), degree, unknowns)
    base, exponent = decompose_power(x)
    return _Size(1, 1, frozenset([x])) if exponent == 1 else _power(_size(base), abs(exponent))


def _power(size: _Size, exponent: int) -> _Size:
    """Bound the size of a power. Any base with too many terms counts as just over the limit."""
    terms = math.comb(min(size.terms, _MOST_TERMS + 1) + exponent - 1, exponent)
    return _Size(max(terms, size.terms), size.degree * exponent, size.unknowns)


def is_short(x: Expression, exponent: int = 1) -> bool:
    """Whether a power of x has few terms and a low degree."""
    size = _power(_size(x), abs(exponent))
    return max(size.terms, size.degree) <= _SHORT


def multiplied_out(x: Expression) -> Expression:
    if _size(x).terms > _MOST_TERMS:
        raise Unreachable("it is too long to multiply out")
    return sympy.expand(x)


def factors_of(polynomial: Expression) -> Iterator[tuple[Expression, int]]:
    """Yield the factors of a polynomial with their exponents. A long one is left whole."""
    for factor in sympy.Mul.make_args(polynomial):
        is_whole_power = factor.is_Pow and factor.exp.is_Integer
        base, exponent = factor.args if is_whole_power else (factor, 1)
        if is_short(base) and _size(base).degree <= _FACTORED_DEGREE:
            content, found = sympy.factor_list(base)
            yield content, exponent
            yield from ((f, times * exponent) for f, times in found)
        else:
            yield base, exponent
