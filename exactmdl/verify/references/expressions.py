"""A sympy expression as a function of its symbols. exactmdl computes the value, and not sympy."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, SupportsFloat

import mpmath
import sympy

from exactmdl.exact import InvalidInput, Real, brief, total
from exactmdl.exact.sympy_bridge import reader_of
from exactmdl.verify.inputs.kinds.numbers import prints_exactly

# A power multiplies the length of a fraction by its exponent. One above this is left to Real, which
# does not multiply it out.
SMALL_POWER = 64
# Every evaluation meets the same few constants. The bound only keeps the cache from growing.
CACHED_CONSTANTS = 1024
# The names of the symbols for the length of a list, and for that of a table's rows.
_LENGTH_NAMES = "len({})", "len({}[0])"

# These work on fractions as they are, so that the numbers of `tracing` see each step.
_PLAIN_OPERATIONS: dict[type, Callable[..., object]] = {
    sympy.Add: lambda *terms: sum(terms),
    sympy.Mul: lambda *factors: math.prod(factors),
    sympy.Indexed: lambda entries, *indices: _entry(entries, indices),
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


def _as_index(x: SupportsFloat) -> int:
    whole = math.floor(x)
    if x != whole:
        raise InvalidInput(f"{brief(x)} is an index, but it is not whole.")
    return int(whole)


def _entry(entries: Any, indices: Sequence[SupportsFloat]) -> object:
    """Return entries[i][j]… for the indices i, j, …."""
    for index in indices:
        entries = entries[_as_index(index)]
    return entries


@lru_cache(maxsize=CACHED_CONSTANTS)
def _constant(node: sympy.Basic) -> bool | Fraction | Real:
    if node in (sympy.true, sympy.false):
        return bool(node)
    return Fraction(node.p, node.q) if node.is_Rational else Real(node)


def _value(node: sympy.Basic, values: Mapping[str, object]) -> Any:
    """Evaluate a node, given the symbols' values by name, to a number, a list or a bool."""
    if isinstance(node, sympy.Symbol):
        return values[node.name]
    if not node.args:
        return _constant(node)
    if isinstance(node, sympy.Piecewise):
        return next(_value(part, values) for part, holds in node.args if _value(holds, values))
    if isinstance(node, sympy.Sum | sympy.Product):
        return _sum_or_product(node, values)
    operands = [_value(part, values) for part in node.args]
    if operation := _PLAIN_OPERATIONS.get(node.func):
        return operation(*operands)
    if node.is_Pow and node.exp.is_Integer and abs(node.exp) <= SMALL_POWER:
        base = operands[0] * Fraction(1)  # A negative power of an int would be a float.
        return base ** int(node.exp)
    if reader := reader_of(type(node)):
        return reader(*map(Real, operands))
    # Some functions, as those of `exactmdl.symbolic` do, become known ones once given numbers.
    return Real(node.func(*(Real(x)._sympy_() for x in operands)))


def _sum_or_product(node: sympy.Sum | sympy.Product, values: Mapping[str, object]) -> object:
    """Run through the outermost index. Any inner ones stay in the term."""
    *inner_limits, (index, first, last) = node.limits
    term = node.func(node.function, *inner_limits) if inner_limits else node.function
    indices = range(_as_index(_value(first, values)), _as_index(_value(last, values)) + 1)
    terms = [_value(term, {**values, index.name: i}) for i in indices]
    return total(terms) if isinstance(node, sympy.Sum) else math.prod(terms)


def _without_floats(expression: sympy.Basic) -> sympy.Basic:
    """Replace each float by a fraction. Like 0.5, it must be exactly the decimal that it shows."""
    floats = expression.atoms(sympy.Float)
    for x in floats:
        if not prints_exactly(float(x)) or sympy.Rational(x) != Fraction(float(x)):
            raise InvalidInput(
                f"The reference holds the float {x}, which is rounded."
                f" Write it as a sympy.Rational."
            )
    return expression.xreplace({x: sympy.Rational(x) for x in floats})


def read_expression(expression: sympy.Basic, names: Sequence[str]) -> sympy.Basic:
    """Return the expression without floats. Its symbols must be these names, or their lengths."""
    symbols = {x.name for x in expression.free_symbols if isinstance(x, sympy.Symbol)}
    lengths = {template.format(name) for name in names for template in _LENGTH_NAMES}
    unknown = symbols - set(names) - lengths
    if unknown:
        raise InvalidInput(
            f"The reference has the symbol {brief(min(unknown))}, but the arguments are"
            f" {', '.join(names)}. The length of a list x is Symbol('len(x)')."
        )
    return _without_floats(expression)


def _lengths(values: Mapping[str, object]) -> dict[str, int]:
    """Return the length of each list among the values, and of its first row, by symbol name."""
    lengths = {}
    for name, value in values.items():
        for template in _LENGTH_NAMES:
            if isinstance(value, list):
                lengths[template.format(name)] = len(value)
                value = value[0] if value else None
    return lengths


def exact_function(expression: sympy.Basic, names: Sequence[str]) -> Callable[..., object]:
    """Return the function of the named arguments that gives the expression's exact value.

    >>> n, k = sympy.symbols("n k")
    >>> exact_function(sympy.log(sympy.binomial(n, k), 2), ["n", "k"])(8, 1) == 3
    True
    """

    def function(*arguments: object) -> object:
        values = dict(zip(names, arguments, strict=True))
        return _value(expression, values | _lengths(values))

    return function


def mpmath_function(expression: sympy.Basic, names: Sequence[str]) -> Callable[..., object]:
    """Return the function of the named arguments that evaluates the expression in mpmath."""
    dummies = {name: sympy.Dummy() for name in names}
    renamed = expression.xreplace({x: dummies.get(str(x), x) for x in expression.free_symbols})
    function = sympy.lambdify(list(dummies.values()), renamed, "mpmath")
    return lambda *arguments: function(*map(mpmath.mp.convert, arguments))
