"""Reading arguments that may be sympy expressions. Text is a number, and is never sympified."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

import sympy

from exactmdl.codes.arguments import read_rows, read_strata, seen
from exactmdl.exact import (
    InvalidInput,
    brief,
    read_integer,
    read_list,
    read_number,
    read_positive,
    read_probability,
)
from exactmdl.exact.data import AlphabetLike, unread_counts

Expression: TypeAlias = Any
Reader: TypeAlias = Callable[[Any, str], Expression]


def _reader(number: Callable[[Any, str], int | Fraction], *assumptions: str) -> Reader:
    """Read a number as the exact functions do, or an expression that may meet the assumptions."""

    def read(value: Any, name: str) -> Expression:
        if not (isinstance(value, sympy.Expr) and value.free_symbols):
            return sympy.Rational(number(value, name))
        if value.has(sympy.Float):
            raise InvalidInput(f"{name} is {brief(value)}, which holds a float. Use a Rational.")
        for assumption in assumptions:
            if getattr(value, f"is_{assumption}") is False:
                raise InvalidInput(f"{name} is {brief(value)}, but it must be {assumption}.")
        return value

    return read


def _weight(value: Any, name: str) -> Fraction:
    if (number := read_number(value, name)) < 0:
        raise InvalidInput(f"{name} is {brief(number)}, but no weight is negative.")
    return number


count = _reader(read_integer, "integer", "nonnegative")
size = _reader(lambda value, name: read_integer(value, name, 1), "integer", "positive")
weight = _reader(_weight, "nonnegative")
positive = _reader(read_positive, "positive")
probability = _reader(read_probability, "nonnegative")
real = _reader(read_number, "real")


def each(
    read: Reader, values: Any, name: str, alphabet: AlphabetLike | None = None
) -> tuple[Expression, ...]:
    """Read an entry for each symbol."""
    entries = unread_counts(values, name, alphabet)
    return tuple(read(entry, f"{name}[{i}]") for i, entry in enumerate(entries))


def as_rows(table: Any) -> Any:
    """A sympy matrix iterates over its entries, and not over its rows."""
    return table.tolist() if isinstance(table, sympy.MatrixBase) else table


def table(read: Reader, rows: Any) -> tuple[tuple[Expression, ...], ...]:
    """Read r rows of s entries."""
    return read_rows(as_rows(rows), lambda row, name: each(read, row, name))


def strata(tables: Any) -> list[tuple[tuple[Expression, ...], ...]]:
    """Read a table of counts for each stratum."""
    listed = map(as_rows, read_list(seen(tables), "tables"))
    return read_strata(listed, lambda row, name: each(count, row, name))
