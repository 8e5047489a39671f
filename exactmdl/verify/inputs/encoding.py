"""Arguments as text, for files and for programs.

A number is a plain decimal. Spaces separate the entries of a list, semicolons the rows of a table,
and bars the tables of a list. On a program's line, tabs separate the arguments.
"""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, get_args, get_origin

from exactmdl.exact import InvalidInput, brief, fraction_text, read_number
from exactmdl.verify.inputs.arguments import Arguments, frozen
from exactmdl.verify.quantities.quantity import Quantity

_SEPARATORS = " ;|"
_NAMES = {int: "integer", float: "number", Fraction: "number", str: "text"}


def _entry_type(kind: Any) -> Any:
    return get_args(kind)[0] if get_origin(kind) is list else None


def _rank(kind: Any) -> int:
    return 1 + _rank(entry) if (entry := _entry_type(kind)) else 0


def type_name(kind: Any) -> str:
    """The name of an argument's type in stored files.

    >>> type_name(list[list[int]])
    'integer[][]'
    """
    if (entry := _entry_type(kind)) and _rank(kind) <= len(_SEPARATORS):
        return type_name(entry) + "[]"
    if kind not in _NAMES:
        raise InvalidInput(
            f"{kind} cannot be stored. Use int, float, Fraction, str, or lists up to three deep."
        )
    return _NAMES[kind]


def number_text(value: int | float | Fraction) -> str:
    """The exact decimal, or p/q where there is none.

    >>> number_text(Fraction(3, 10)), number_text(2.0), number_text(Fraction(1, 3))
    ('0.3', '2', '1/3')
    """
    if isinstance(value, int) and value.bit_length() < 64:
        return str(int(value))
    number = Fraction(value)
    places = number.denominator.bit_length() - 1
    scaled = abs(number) * 10**places
    if not places or scaled.denominator > 1:
        return fraction_text(number)
    digits = fraction_text(scaled).zfill(places + 1)
    return f"{'-' * (number < 0)}{digits[:-places]}.{digits[-places:].rstrip('0')}"


def as_strings(value: Any) -> Any:
    """An argument for JSON: lists of strings, since many readers round a long number."""
    if isinstance(value, tuple):
        return list(map(as_strings, value))
    return value if isinstance(value, str) else number_text(value)


def _depth(value: Any) -> int:
    return 1 + _depth(value[0] if value else 0) if isinstance(value, tuple) else 0


def as_text(value: Any) -> str:
    """
    >>> as_text(((1, 2), (3, 4)))
    '1 2;3 4'
    """
    if isinstance(value, tuple):
        return _SEPARATORS[_depth(value) - 1].join(map(as_text, value))
    return str(as_strings(value))


def input_line(arguments: Sequence[Any]) -> str:
    r"""What a program reads for one input.

    >>> input_line([[[1, 2], [3, 4]], 0.5])
    '1 2;3 4\t0.5'
    """
    return "\t".join(map(as_text, frozen(arguments)))


def read_argument(value: Any, kind: Any, name: str, plain: Callable[[str], str] = str) -> Any:
    """Read an argument of this type. A list may also be in brackets, as Python prints it.

    `plain` takes local spelling out of a number.

    >>> read_argument("1 2;3 4", list[list[int]], "table")
    ((1, 2), (3, 4))
    """
    if entry := _entry_type(kind):
        if isinstance(value, str) and value.lstrip().startswith("["):
            with suppress(ValueError, RecursionError):
                value = json.loads(value, parse_int=str, parse_float=str)
                plain = str
        if isinstance(value, str):
            if entry is int and "," in value:  # 1,200 could be one entry or two.
                raise InvalidInput(
                    f"{name} holds {brief(value)}. Write a list as 1 200 or as [1, 200]."
                )
            value = value.split(_SEPARATORS[depth]) if (depth := _rank(entry)) else value.split()
        if isinstance(value, list):
            return tuple(read_argument(part, entry, name, plain) for part in value)
    elif isinstance(value, str):
        if kind is str:
            return value
        text = plain(value.strip())
        if kind is int and not re.fullmatch(r"[-+]?[0-9]+(\.0*)?", text):
            raise InvalidInput(
                f"{name} holds {brief(value)}, but it must be a whole number with all its digits."
            )
        try:
            return kind(read_number(text, name))
        except OverflowError:
            raise InvalidInput(f"{name} holds {brief(value)}, which no float can.") from None
    raise InvalidInput(f"{name} holds {brief(value)}, but its type is {type_name(kind)}.")


def read_inputs(inputs: Mapping[str, Any], quantity: Quantity) -> Arguments:
    """The arguments of a stored case, which may lack the optional ones."""
    if inputs and inputs.keys().isdisjoint(quantity.arguments):
        raise InvalidInput(
            f"it has the arguments {brief(list(inputs))}, not those of {quantity.signature}."
        )
    required = len(quantity.arguments) - quantity.optional
    kinds = list(quantity.arguments.items())[: max(len(inputs), required)]
    return tuple(read_argument(inputs[name], kind, name) for name, kind in kinds)
