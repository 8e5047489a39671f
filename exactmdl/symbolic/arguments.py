"""Reading arguments that may be sympy expressions. Text is a number, and is never sympified."""

from collections.abc import Callable
from typing import Any, TypeAlias

import sympy

from exactmdl.codes.kinds import EXACT_READERS, Entry, Reader
from exactmdl.exact import (
    InvalidInput,
    Real,
    brief,
    read_integer,
    read_number,
    read_parameter,
    read_probability,
)

Expression: TypeAlias = Any


def _reader(number: Callable[[Any, str], Any], *assumptions: str) -> Reader:
    """Read a number as the exact functions do, or an expression that may meet the assumptions."""

    def read(value: Any, name: str) -> Expression:
        if not (isinstance(value, sympy.Expr) and value.free_symbols) or value.is_Matrix:
            return sympy.Rational(read_number(number(value, name)))
        if value.has(sympy.Float):
            raise InvalidInput(f"{name} is {brief(value)}, which holds a float. Use a Rational.")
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


def factor(value: Any, name: str) -> Expression:
    """Read what a length is scaled by: an exact number, or an expression that holds no float."""
    if not isinstance(value, sympy.Expr | Real):
        return sympy.Rational(read_parameter(value, name))
    if (expression := sympy.sympify(value, strict=True)).has(sympy.Float):
        raise InvalidInput(f"{name} is {brief(value)}, which holds a float. Use a Rational.")
    return expression
