"""Reading arguments that may be sympy expressions. Text is a number, and is never sympified."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import sympy

from exactmdl.codes.kinds import EXACT_READERS, Entry, Reader
from exactmdl.exact import (
    InvalidInput,
    Number,
    Real,
    brief,
    read_integer,
    read_number,
    read_parameter,
    read_probability,
)

Expression: TypeAlias = sympy.Expr
SymbolicNumber: TypeAlias = Number | Expression
SymbolicVector: TypeAlias = Iterable[SymbolicNumber] | Mapping[Any, SymbolicNumber]


def _refuse_floats(expression: Expression, given: object, name: str) -> None:
    if expression.has(sympy.Float):
        raise InvalidInput(f"{name} is {brief(given)}, which holds a float. Use a Rational.")


def _reader(read_exact: Reader, *assumptions: str) -> Reader:
    """Make a reader of a number or an expression in symbols.

    A number is read by `read_exact`. An expression is refused if sympy knows that it breaks one of
    the assumptions, such as "integer".
    """

    def read(value: SymbolicNumber, name: str) -> Expression:
        if not isinstance(value, sympy.Expr) or not value.free_symbols or value.is_Matrix:
            return sympy.Rational(read_number(read_exact(value, name)))
        _refuse_floats(value, value, name)
        for assumption in assumptions:
            if getattr(value, f"is_{assumption}") is False:
                raise InvalidInput(f"{name} is {brief(value)}, but it must be {assumption}.")
        return value

    return read


count = _reader(EXACT_READERS["count"], "integer", "nonnegative")
size = _reader(lambda value, name: read_integer(value, name, 1), "integer", "positive")
positive = _reader(EXACT_READERS["parameter"], "positive")
probability = _reader(read_probability, "nonnegative")
READERS: dict[Entry, Reader] = {
    "count": count,
    "weight": _reader(EXACT_READERS["weight"], "nonnegative"),
    "real": _reader(EXACT_READERS["real"], "real"),
    "parameter": positive,
}


def factor(value: SymbolicNumber, name: str) -> Expression:
    """Read what a length is scaled by: an exact number, or an expression that holds no float."""
    if not isinstance(value, sympy.Expr | Real):
        return sympy.Rational(read_parameter(value, name))
    expression = sympy.sympify(value, strict=True)
    _refuse_floats(expression, value, name)
    return expression
