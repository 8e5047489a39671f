"""A closed form as a quantity, and the three ways in which others vary one."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from exactmdl import arrays
from exactmdl.exact import CodeLength
from exactmdl.verify.inputs.regions import Region
from exactmdl.verify.quantities.laws import never_negative
from exactmdl.verify.quantities.quantity import LENGTH_CONVENTIONS, Quantity, Variant

NEVER_NEGATIVE = never_negative("a length")


def instead(name: str, meaning: str, code: Callable[..., Any], unit: str | None = None) -> Variant:
    """A variant that is another function of the arguments."""
    return Variant(name, meaning, {"code": code}, unit=unit)


def on(name: str, meaning: str, edit: Callable[[Any], Any]) -> Variant:
    """A variant that edits the first argument."""
    return Variant(name, meaning, {"edit": edit})


def plus(name: str, meaning: str, term: Callable[..., Any]) -> Variant:
    """A variant that adds a function of the arguments, in the reference's unit."""
    return Variant(name, meaning, {name: term})


def varied(
    first: Any,
    *rest: Any,
    code: Callable[..., Any],
    edit: Callable[[Any], Any] | None = None,
    **terms: Callable[..., Any],
) -> Any:
    """The formula that takes the options of those variants."""
    value = code(edit(first) if edit else first, *rest)
    value = value.bits if isinstance(value, CodeLength) and terms else value
    return sum((term(first, *rest) for term in terms.values()), value)


def closed_form(
    code: Callable[..., Any],
    summary: str,
    arguments: Mapping[str, Any],
    regions: Sequence[Region],
    unit: str = ", in bits",
    **fields: Any,
) -> Quantity:
    """The quantity of this function's name. Unless `fields` say otherwise, it is a length."""
    name = code.__name__.lstrip("_")
    usual: dict[str, Any] = {
        "conventions": LENGTH_CONVENTIONS,
        "formula": partial(varied, code=code),
        "laws": [NEVER_NEGATIVE],
        "far": True,
        "bulk": name if name in arrays.__all__ else None,
    }
    return Quantity(name, code, arguments, regions, summary=summary + unit, **usual | fields)
