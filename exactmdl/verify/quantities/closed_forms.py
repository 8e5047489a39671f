"""A closed form as a quantity, and the three ways in which others vary one."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from exactmdl import arrays
from exactmdl.exact import CodeLength, Real
from exactmdl.verify.inputs.regions import Region
from exactmdl.verify.quantities.laws import never_negative
from exactmdl.verify.quantities.quantity import LENGTH_CONVENTIONS, Quantity, Variant

T = TypeVar("T")

NEVER_NEGATIVE = never_negative("a length")


def other_formula(
    name: str, meaning: str, code: Callable[..., object], unit: str | None = None
) -> Variant:
    """Return a variant that is another function of the arguments."""
    return Variant(name, meaning, {"code": code}, unit=unit)


def edited_input(name: str, meaning: str, edit: Callable[[T], T]) -> Variant:
    """Return a variant that edits the first argument, and then applies the formula."""
    return Variant(name, meaning, {"edit": edit})


def added_term(name: str, meaning: str, term: Callable[..., Real | int]) -> Variant:
    """Return a variant that adds a function of the arguments, in the reference's unit."""
    return Variant(name, meaning, {name: term})


def _with_variants(
    first: T,
    *rest: object,
    code: Callable[..., Any],
    edit: Callable[[T], T] | None = None,
    **terms: Callable[..., Real | int],
) -> object:
    """Evaluate `code` under the options that those three kinds of variant set."""
    value = code(edit(first) if edit else first, *rest)
    if terms and isinstance(value, CodeLength):
        value = value.bits
    for term in terms.values():
        value = value + term(first, *rest)
    return value


def closed_form(
    code: Callable[..., object],
    summary: str,
    arguments: Mapping[str, type],
    regions: Sequence[Region],
    unit: str = ", in bits",
    **fields: Any,
) -> Quantity:
    """Return the quantity whose reference is `code`, under that function's name.

    It is a code length, unless further `fields` of `Quantity` say otherwise.
    """
    name = code.__name__.lstrip("_")
    usual: dict[str, Any] = {
        "conventions": LENGTH_CONVENTIONS,
        "formula": partial(_with_variants, code=code),
        "laws": [NEVER_NEGATIVE],
        "far": True,
        "bulk": name if name in arrays.__all__ else None,
    }
    return Quantity(name, code, arguments, regions, summary=summary + unit, **(usual | fields))
