"""Decimal text for an exact value, laid out as Python lays out a float."""

import re
from decimal import Decimal

from exactmdl.exact.errors import InvalidInput
from exactmdl.exact.forms import Form, scale
from exactmdl.exact.rounding import Grid, round_to

_SPEC = re.compile(
    r"(?:(?P<fill>.)?(?P<align>[<>=^]))?(?P<sign>[-+ ])?(?P<z>z)?(?P<alternate>#)?(?P<zero>0)?"
    r"(?P<width>[0-9]{1,6})?(?P<grouping>[,_])?(?:\.(?P<precision>[0-9]{1,18}))?(?P<type>[eEfFgG%])?",
    re.DOTALL,
)


# These two are Python's rules for a float.
_DEFAULT_PRECISION = 6
_LEAST_POSITIONAL_EXPONENT = -4  # The g format writes 0.0001, but 1e-05.
DEFAULT_DIGITS = 17  # These are enough to tell any two doubles apart.


def _digits(form: Form, style: str, precision: int) -> tuple[bool, str, int, str]:
    """Return the sign, the digits, how many of them follow the point, and what comes after."""
    if style == "f":
        negative, mantissa, _ = round_to(form, Grid(10, least=-precision))
        return negative, str(mantissa), precision, ""
    if style == "%":
        negative, mantissa, _ = round_to(scale(form, 100), Grid(10, least=-precision))
        return negative, str(mantissa), precision, "%"
    count = precision + 1 if style == "e" else max(precision, 1)
    negative, mantissa, last = round_to(form, Grid(10, count))
    leading = last + count - 1 if mantissa else 0  # the exponent of the first digit
    if style == "g" and _LEAST_POSITIONAL_EXPONENT <= leading < count:
        return negative, str(mantissa), count - 1 - leading, ""
    return negative, str(mantissa), count - 1, f"e{Decimal(leading):+03f}"


def _finite_text(form: Form, style: str, fields: dict[str, str]) -> tuple[bool, str]:
    """Return whether a minus sign is due, and the text that follows the sign."""
    default = _DEFAULT_PRECISION if fields["type"] else DEFAULT_DIGITS
    precision = int(fields["precision"] or default)
    negative, digits, decimals, suffix = _digits(form, style, precision)
    if fields["z"] and digits == "0":
        negative = False
    digits = digits.zfill(decimals + 1)
    point = len(digits) - decimals
    whole, fraction = digits[:point], digits[point:]
    if style == "g" and not fields["alternate"]:
        fraction = fraction.rstrip("0")
    if fields["grouping"]:
        whole = format(Decimal(whole), ",f").replace(",", fields["grouping"])
    if fraction or fields["alternate"]:
        return negative, f"{whole}.{fraction}{suffix}"
    return negative, whole + suffix


def format_form(form: Form, infinity: int, spec: str) -> str:
    """Follow a float's format specification. With no type it is g, to 17 digits by default."""
    if not (match := _SPEC.fullmatch(spec)):
        raise InvalidInput(f"{spec!r} is not a format for a Real. Use one like .6f, .50e or .20g.")
    fields = match.groupdict("")
    style = fields["type"].lower() or "g"
    if infinity:
        negative = infinity < 0
        body = "inf%" if style == "%" else "inf"
    else:
        negative, body = _finite_text(form, style, fields)
    if fields["type"].isupper():
        body = body.upper()
    sign = "-" if negative else fields["sign"].strip("-")
    width = int(fields["width"] or 0)
    fill = fields["fill"] or fields["zero"] or " "
    default_align = "=" if fields["zero"] else ">"
    align = fields["align"] or default_align
    if align == "=":
        return sign + body.rjust(width - len(sign), fill)
    return format(sign + body, f"{fill}{align}{width or ''}")
