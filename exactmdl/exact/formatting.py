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


def _digits(form: Form, style: str, precision: int) -> tuple[bool, str, int, str]:
    """Return the sign, the digits, how many of them follow the point, and what comes after."""
    if style in "f%":
        value = scale(form, 100) if style == "%" else form
        negative, mantissa, _ = round_to(value, Grid(10, least=-precision))
        return negative, str(mantissa), precision, "%" * (style == "%")
    count = precision + 1 if style == "e" else max(precision, 1)
    negative, mantissa, last = round_to(form, Grid(10, count))
    leading = last + count - 1 if mantissa else 0
    if style == "g" and -4 <= leading < count:
        return negative, str(mantissa), count - 1 - leading, ""
    return negative, str(mantissa), count - 1, f"e{Decimal(leading):+03f}"


def format_form(form: Form, infinity: int, spec: str) -> str:
    """Follow a float's format specification. With no type it is g, to 17 digits by default."""
    if not (match := _SPEC.fullmatch(spec)):
        raise InvalidInput(f"{spec!r} is not a format for a Real. Use one like .6f, .50e or .20g.")
    part = match.groupdict("")
    style = part["type"].lower() or "g"
    if infinity:
        negative, body = infinity < 0, "inf" + "%" * (style == "%")
    else:
        precision = int(part["precision"] or (6 if part["type"] else 17))
        negative, digits, decimals, suffix = _digits(form, style, precision)
        negative = negative and not (part["z"] and digits == "0")
        digits = digits.zfill(decimals + 1)
        whole, fraction = digits[: len(digits) - decimals], digits[len(digits) - decimals :]
        if style == "g" and not part["alternate"]:
            fraction = fraction.rstrip("0")
        if part["grouping"]:
            whole = format(Decimal(whole), ",f").replace(",", part["grouping"])
        body = whole + "." * bool(fraction or part["alternate"]) + fraction + suffix
    if part["type"].isupper():
        body = body.upper()
    sign = "-" if negative else part["sign"].strip("-")
    fill = part["fill"] or part["zero"] or " "
    align = part["align"] or ("=" if part["zero"] else ">")
    width = int(part["width"] or 0)
    if align == "=":
        return sign + body.rjust(width - len(sign), fill)
    return format(sign + body, f"{fill}{align}{width or ''}")
