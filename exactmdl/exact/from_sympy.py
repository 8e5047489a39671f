"""A closed sympy constant as a Real. The tree is read node by node, and sympy evaluates nothing."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy

from exactmdl.exact.errors import InvalidInput, TooLarge
from exactmdl.exact.forms import single
from exactmdl.exact.functions import INFINITY, exp, log, log_gamma, pi, sqrt, total
from exactmdl.exact.rationals import brief, fold
from exactmdl.exact.real import Real
from exactmdl.exact.symbolic import Constant


def _power(base: Real, exponent: Real) -> Real:
    return sqrt(base) if exponent == Fraction(1, 2) else base**exponent


def _reciprocal_gamma(x: Real) -> Real:
    """Return 1/Γ(x), which is 0 at the poles."""
    if x > 0:
        return exp(-log_gamma(x))
    whole = math.floor(x)
    if x == whole:
        return Real(0)
    # Γ(x) Γ(1 − x) = π / sin πx changes only its sign when x moves by 1.
    size = exp(log_gamma(1 - x) - log_gamma(x - whole) - log_gamma(1 - x + whole))
    return -size if whole % 2 else size


def _gamma(x: Real) -> Real:
    return exp(log_gamma(x)) if x > 0 else 1 / _reciprocal_gamma(x)


def _rising(x: Real, k: Real) -> Real:
    if x <= 0 and x == math.floor(x) and k == (whole := math.floor(k)):  # Both gammas may be poles.
        return (-1 if whole % 2 else 1) * _gamma(1 - x) * _reciprocal_gamma(1 - x - k)
    return _gamma(x + k) * _reciprocal_gamma(x)


def _binomial(n: Real, k: Real) -> Real:
    inverse = _reciprocal_gamma(k + 1)
    return _rising(n - k + 1, k) * inverse if inverse else inverse


def _beta(a: Real, b: Real) -> Real:
    return _gamma(a) * _gamma(b) * _reciprocal_gamma(a + b)


_READERS: dict[type, Callable[..., Real]] = {
    type(sympy.pi): lambda: pi,
    type(sympy.E): lambda: exp(1),
    type(sympy.GoldenRatio): lambda: (1 + sqrt(5)) / 2,
    type(sympy.oo): lambda: INFINITY,
    type(-sympy.oo): lambda: -INFINITY,
    sympy.Add: lambda *terms: total(terms),
    sympy.Mul: lambda *factors: fold(operator.mul, factors),
    sympy.Pow: _power,
    sympy.exp: exp,
    sympy.log: lambda x, base=None: log(x) if base is None else log(x) / log(base),
    sympy.loggamma: log_gamma,
    sympy.gamma: _gamma,
    sympy.factorial: lambda n: _gamma(n + 1),
    sympy.binomial: _binomial,
    sympy.RisingFactorial: _rising,
    sympy.FallingFactorial: lambda x, k: _rising(x - k + 1, k),
    sympy.beta: lambda a, b=None: _beta(a, a if b is None else b),
    sympy.Abs: abs,
    sympy.Max: max,
    sympy.Min: min,
    sympy.floor: lambda x: Real(math.floor(x)),
    sympy.ceiling: lambda x: Real(math.ceil(x)),
    sympy.UnevaluatedExpr: Real,
}


def from_sympy(expression: Any) -> Real:
    """Return the value of a closed constant, or name the part that has no exact real value here."""
    seen: dict[int, Real] = {}  # by identity: a deep expression shares its parts

    def read(node: Any) -> Real:
        if id(node) not in seen:
            seen[id(node)] = read_afresh(node)
        return seen[id(node)]

    def read_afresh(node: Any) -> Real:
        if isinstance(node, sympy.Rational):
            return Real(node)
        if isinstance(node, Constant):
            return Real._of(single(node.atom))
        for kind in type(node).__mro__:
            if kind in _READERS:
                return _READERS[kind](*map(read, node.args))
        if isinstance(node, sympy.Float):
            raise InvalidInput(f"The float {node} has been rounded. Write it as a sympy.Rational.")
        raise InvalidInput(
            f"{brief(node)} has no exact value here. A constant may be made of rationals, π, e, "
            "powers, logarithms, factorials, binomials and gammas."
        )

    try:
        return read(expression)
    except ZeroDivisionError:
        raise InvalidInput(f"{brief(expression)} has a pole, or divides by zero.") from None
    except RecursionError:
        raise TooLarge("The expression is nested too deeply to read.") from None
