"""The table of quantities, from which checks, vectors and strategies are all driven."""

from collections.abc import Callable
from typing import Any, TypeAlias

from exactmdl.exact import InvalidInput, brief
from exactmdl.verify.quantities import (
    arma,
    counts,
    gaussian,
    integers,
    networks,
    prediction,
    regression,
    sequences,
    shtarkov,
    tables,
)
from exactmdl.verify.quantities.quantity import Quantity

QuantityLike: TypeAlias = str | Quantity | Callable[..., Any]

_TABLE: dict[str, Quantity] = {}


def register(quantity: Quantity) -> Quantity:
    """Add a quantity, and its other forms, to the table, so that it can be named.

    >>> register(find("laplace"))
    Quantity(laplace(counts))
    """
    if not isinstance(quantity, Quantity):
        raise InvalidInput(f"quantity is {brief(quantity)}, but it must be a Quantity.")
    for entry in quantity, *quantity.forms:
        if _TABLE.setdefault(entry.name, entry) is not entry:
            raise InvalidInput(f"A quantity named {entry.name} exists. Choose another name.")
    return quantity


def all_quantities() -> tuple[Quantity, ...]:
    """Every quantity in the table.

    >>> all_quantities()[0]
    Quantity(log_star(n))
    """
    return tuple(_TABLE.values())


def find(quantity: QuantityLike) -> Quantity:
    """The quantity of this name, or of this function of the library.

    >>> from exactmdl import kt
    >>> find(kt), [region.name for region in find("kt").regions[:4]]
    (Quantity(kt(counts)), ['ordinary', 'tiny', 'long', 'lopsided'])
    """
    if isinstance(quantity, Quantity):
        return quantity
    ours = str(getattr(quantity, "__module__", "")).startswith("exactmdl.")
    name = getattr(quantity, "__name__", None) if ours else quantity
    for entry in _TABLE.values():
        if entry.reference is quantity or (isinstance(name, str) and entry.name == name):
            return entry
    raise InvalidInput(f"quantity is {brief(quantity)}. Choose from: {', '.join(_TABLE)}.")


for _module in (
    integers,
    counts,
    shtarkov,
    tables,
    networks,
    sequences,
    regression,
    gaussian,
    arma,
    prediction,
):
    for _quantity in _module.QUANTITIES:
        register(_quantity)
