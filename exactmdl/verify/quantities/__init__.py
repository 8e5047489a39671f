"""The table of quantities, from which checks, vectors and strategies are all driven."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from exactmdl.exact import InvalidInput, brief
from exactmdl.verify.inputs.kinds import Declared
from exactmdl.verify.quantities import (
    arma,
    counts,
    gammas,
    gaussian,
    integers,
    networks,
    prediction,
    regression,
    sequences,
    shtarkov,
    tables,
)
from exactmdl.verify.quantities.formulas import formula
from exactmdl.verify.quantities.quantity import Quantity

QuantityLike: TypeAlias = str | Quantity | Callable[..., object] | Any  # The last is sympy's.
NamedKinds: TypeAlias = Mapping[str, Declared[Any]] | None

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
    is_of_library = str(getattr(quantity, "__module__", "")).startswith("exactmdl.")
    name = getattr(quantity, "__name__", None) if is_of_library else quantity
    for entry in _TABLE.values():
        if entry.reference is quantity or (isinstance(name, str) and entry.name == name):
            return entry
    if not isinstance(quantity, str):
        raise InvalidInput(
            f"quantity is {brief(quantity)}. For a reference of your own, give the kinds of its"
            ' arguments, as in arguments={"n": verify.Integer(1, 1000)}'
            ' (--argument "n=Integer(1, 1000)").'
        )
    raise InvalidInput(f"quantity is {brief(quantity)}. Choose from: {', '.join(_TABLE)}.")


def read_quantity(
    quantity: QuantityLike, arguments: NamedKinds, where: Callable[..., bool] | None = None
) -> Quantity:
    """Return a quantity from the table or, if `arguments` are given, from the user's reference."""
    if arguments is None:
        return find(quantity)
    if isinstance(quantity, str | Quantity):
        raise InvalidInput(
            f"arguments go with a reference of your own, but {find(quantity).name} has its"
            " arguments already. To narrow them, use where or max_size."
        )
    return formula(quantity, arguments, where=where)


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
    gammas,
):
    for _quantity in _module.QUANTITIES:
        register(_quantity)
