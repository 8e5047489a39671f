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

_SEPARATORS = " ;|"  # Between the parts of a list that is nested 1, 2 or 3 deep.
_NAMES = {int: "integer", float: "number", Fraction: "number", str: "text"}
_SHORT_BITS = 64  # A shorter integer goes straight to `str`, which refuses very long ones.


def _entry_type(kind: type) -> type | None:
    """Return the type of a list's entries, or None if the type is not that of a list."""
    return get_args(kind)[0] if get_origin(kind) is list else None


def _type_depth(kind: type) -> int:
    """Return how deeply lists are nested in the type."""
    entry = _entry_type(kind)
    return 1 + _type_depth(entry) if entry else 0


def type_name(kind: type) -> str:
    """The name of an argument's type in stored files.

    >>> type_name(list[list[int]])
    'integer[][]'
    """
    entry = _entry_type(kind)
    if entry and _type_depth(kind) <= len(_SEPARATORS):
        return type_name(entry) + "[]"
    if kind not in _NAMES:
        raise InvalidInput(
            f"{kind} cannot be stored. Use int, float, Fraction, str, or lists up to three deep."
        )
    return _NAMES[kind]


def number_text(value: int | float | Fraction) -> str:
    """Return the exact decimal, or p/q where there is none.

    >>> number_text(Fraction(3, 10)), number_text(2.0), number_text(Fraction(1, 3))
    ('0.3', '2', '1/3')
    """
    if isinstance(value, int) and value.bit_length() < _SHORT_BITS:
        return str(int(value))
    number = Fraction(value)
    # A denominator 2^a 5^b needs max(a, b) places, and this is at least that.
    places = number.denominator.bit_length() - 1
    scaled = abs(number) * 10**places
    if not places or scaled.denominator > 1:
        return fraction_text(number)
    digits = fraction_text(scaled).zfill(places + 1)
    sign = "-" if number < 0 else ""
    return f"{sign}{digits[:-places]}.{digits[-places:].rstrip('0')}"


def as_strings(value: Any) -> Any:
    """Return an argument for JSON. Numbers become strings, since many readers round a long one."""
    if isinstance(value, tuple):
        return list(map(as_strings, value))
    return value if isinstance(value, str) else number_text(value)


def _value_depth(value: object) -> int:
    """Return how deeply tuples are nested in the value."""
    if not isinstance(value, tuple):
        return 0
    return 1 + _value_depth(value[0]) if value else 1


def as_text(value: object) -> str:
    """Return an argument as one text.

    >>> as_text(((1, 2), (3, 4)))
    '1 2;3 4'
    """
    if isinstance(value, tuple):
        return _SEPARATORS[_value_depth(value) - 1].join(map(as_text, value))
    return str(as_strings(value))


def input_line(arguments: Sequence[object]) -> str:
    r"""What a program reads for one input.

    >>> input_line([[[1, 2], [3, 4]], 0.5])
    '1 2;3 4\t0.5'
    """
    return "\t".join(map(as_text, frozen(arguments)))


def read_argument(value: object, kind: type, name: str, plain: Callable[[str], str] = str) -> Any:
    """Read an argument of this type. A list may also be in brackets, as Python prints it.

    `plain` takes local spelling out of a number.

    >>> read_argument("1 2;3 4", list[list[int]], "table")
    ((1, 2), (3, 4))
    """
    entry = _entry_type(kind)
    if entry:
        if isinstance(value, str) and value.lstrip().startswith("["):
            with suppress(ValueError, RecursionError):
                value = json.loads(value, parse_int=str, parse_float=str)
                plain = str  # JSON has no local spelling.
        if isinstance(value, str):
            value = _split(value, entry, name)
        if isinstance(value, list):
            return tuple(read_argument(part, entry, name, plain) for part in value)
    elif isinstance(value, str):
        return value if kind is str else _read_scalar(value, kind, name, plain)
    raise InvalidInput(f"{name} holds {brief(value)}, but its type is {type_name(kind)}.")


def _split(text: str, entry: type, name: str) -> list[str]:
    """Split the text of a list into those of its entries, which have the type `entry`."""
    if entry is int and "," in text:  # 1,200 could be one entry or two.
        raise InvalidInput(f"{name} holds {brief(text)}. Write a list as 1 200 or as [1, 200].")
    depth = _type_depth(entry)
    return text.split(_SEPARATORS[depth]) if depth else text.split()


def _read_scalar(written: str, kind: type, name: str, plain: Callable[[str], str]) -> object:
    """Read one number, and return it as an int, a float or a Fraction, as `kind` says."""
    text = plain(written.strip())
    if kind is int and not re.fullmatch(r"[-+]?[0-9]+(\.0*)?", text):
        raise InvalidInput(
            f"{name} holds {brief(written)}, but it must be a whole number with all its digits."
        )
    try:
        return kind(read_number(text, name))
    except OverflowError:
        raise InvalidInput(f"{name} holds {brief(written)}, which no float can.") from None


def read_inputs(inputs: Mapping[str, object], quantity: Quantity) -> Arguments:
    """Read the arguments of a stored case, which may lack the optional ones."""
    if inputs and inputs.keys().isdisjoint(quantity.arguments):
        raise InvalidInput(
            f"it has the arguments {brief(list(inputs))}, not those of {quantity.signature}."
        )
    required = len(quantity.arguments) - quantity.optional
    kinds = list(quantity.arguments.items())[: max(len(inputs), required)]
    return tuple(read_argument(inputs[name], kind, name) for name, kind in kinds)
