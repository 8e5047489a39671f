"""A sympy expression as a function of its symbols. exactmdl computes the value, and not sympy."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

import mpmath
import sympy

from exactmdl.exact import InvalidInput, Real, brief, total
from exactmdl.exact.sympy_bridge import reader_of
from exactmdl.verify.inputs.kinds.numbers import prints_exactly

SMALL_POWER = 64  # A larger power of a fraction is left to Real, which does not multiply it out.
_LENGTHS = "len({})", "len({}[0])"  # The symbols for the length of a list, and of a table's rows.

# These work on fractions as they are, so that a run on stand-ins sees each step.
_PLAIN: dict[type, Callable[..., Any]] = {
    sympy.Add: lambda *terms: sum(terms),
    sympy.Mul: lambda *factors: math.prod(factors),
    sympy.Indexed: lambda entries, *places: _entry(entries, places),
    sympy.IndexedBase: lambda entries, *shape: entries,
    sympy.Eq: operator.eq,
    sympy.Ne: operator.ne,
    sympy.Lt: operator.lt,
    sympy.Le: operator.le,
    sympy.Gt: operator.gt,
    sympy.Ge: operator.ge,
    sympy.And: lambda *conditions: all(conditions),
    sympy.Or: lambda *conditions: any(conditions),
    sympy.Not: operator.not_,
}


def _whole(x: Any) -> int:
    if x != (whole := math.floor(x)):
        raise InvalidInput(f"{brief(x)} is an index, but it is not whole.")
    return int(whole)


def _entry(entries: Any, places: Sequence[Any]) -> Any:
    for place in places:
        entries = entries[_whole(place)]
    return entries


@lru_cache(maxsize=1024)
def _constant(node: Any) -> Any:
    if node in (sympy.true, sympy.false):
        return bool(node)
    return Fraction(node.p, node.q) if node.is_Rational else Real(node)


def _value(node: Any, values: Mapping[str, Any]) -> Any:
    if isinstance(node, sympy.Symbol):
        return values[node.name]
    if not node.args:
        return _constant(node)
    if isinstance(node, sympy.Piecewise):
        return next(_value(part, values) for part, holds in node.args if _value(holds, values))
    if isinstance(node, sympy.Sum | sympy.Product):
        *inner, (index, first, last) = node.limits
        term = node.func(node.function, *inner) if inner else node.function
        places = range(_whole(_value(first, values)), _whole(_value(last, values)) + 1)
        terms = [_value(term, {**values, index.name: i}) for i in places]
        return total(terms) if isinstance(node, sympy.Sum) else math.prod(terms)
    operands = [_value(part, values) for part in node.args]
    if plain := _PLAIN.get(node.func):
        return plain(*operands)
    if node.is_Pow and node.exp.is_Integer and abs(node.exp) <= SMALL_POWER:
        return (operands[0] * Fraction(1)) ** int(node.exp)
    if reader := reader_of(type(node)):
        return reader(*map(Real, operands))
    # Some functions, as those of `exactmdl.symbolic` do, become known ones once given numbers.
    return Real(node.func(*(Real(x)._sympy_() for x in operands)))


def _without_floats(expression: Any) -> Any:
    """A float such as 0.5 is taken, by the library's rule, if it is the decimal that it shows."""
    floats = expression.atoms(sympy.Float)
    for x in floats:
        if not prints_exactly(float(x)) or sympy.Rational(x) != Fraction(float(x)):
            raise InvalidInput(
                f"The reference holds the float {x}, which is rounded."
                f" Write it as a sympy.Rational."
            )
    return expression.xreplace({x: sympy.Rational(x) for x in floats})


def read_expression(expression: Any, names: Sequence[str]) -> Any:
    """The expression, if its symbols are among these names."""
    symbols = (x for x in expression.free_symbols if isinstance(x, sympy.Symbol))
    lengths = {text.format(name) for name in names for text in _LENGTHS}
    if unknown := sorted({x.name for x in symbols} - set(names) - lengths):
        raise InvalidInput(
            f"The reference has the symbol {brief(unknown[0])}, but the arguments are"
            f" {', '.join(names)}. The length of a list x is Symbol('len(x)')."
        )
    return _without_floats(expression)


def _lengths(values: Mapping[str, Any]) -> dict[str, int]:
    lengths = {}
    for name, value in values.items():
        for text in _LENGTHS:
            if isinstance(value, list):
                lengths[text.format(name)] = len(value)
                value = value[0] if value else None
    return lengths


def exact_function(expression: Any, names: Sequence[str]) -> Callable[..., Any]:
    """
    >>> n, k = sympy.symbols("n k")
    >>> exact_function(sympy.log(sympy.binomial(n, k), 2), ["n", "k"])(8, 1) == 3
    True
    """

    def function(*arguments: Any) -> Any:
        values = dict(zip(names, arguments, strict=True))
        return _value(expression, values | _lengths(values))

    return function


def mpmath_function(expression: Any, names: Sequence[str]) -> Callable[..., Any]:
    """The same in mpmath, for an expression with a function that has no exact value here."""
    places = {name: sympy.Dummy() for name in names}
    renamed = expression.xreplace({x: places.get(str(x), x) for x in expression.free_symbols})
    function = sympy.lambdify(list(places.values()), renamed, "mpmath")
    return lambda *arguments: function(*map(mpmath.mp.convert, arguments))
