"""The kinds of argument. Each knows how to measure a value, and how to change it.

A `Quantity` infers its kinds from types. A user declares one of those that can also draw values.
"""

from fractions import Fraction
from typing import Any, get_args, get_origin

from exactmdl.verify.inputs.kinds.counts import Counts, Strata, Table
from exactmdl.verify.inputs.kinds.kind import Axis, Declared, Kind, Shape
from exactmdl.verify.inputs.kinds.numbers import AnyFloat, AnyInteger, Float, Integer
from exactmdl.verify.inputs.kinds.sequences import AnySequence, Rows, Sequence

__all__ = [
    "AnyFloat",
    "AnyInteger",
    "AnySequence",
    "Axis",
    "Counts",
    "Declared",
    "Float",
    "Integer",
    "Kind",
    "Rows",
    "Sequence",
    "Shape",
    "Strata",
    "Table",
    "kind_of",
]

_COUNTED: dict[type, type[Counts]] = {
    list[int]: Counts,
    list[list[int]]: Table,
    list[list[list[int]]]: Strata,
}


def kind_of(annotation: type, is_summed: bool) -> Kind[Any]:
    """Return the kind of an argument of this type.

    Lists of integers are counts if `is_summed`, that is, if their sum is the size of the input.

    >>> type(kind_of(list[int], True)).__name__, type(kind_of(list[int], False)).__name__
    ('Counts', 'AnySequence')
    """
    if is_summed and annotation in _COUNTED:
        return _COUNTED[annotation]()
    if annotation is int:
        return AnyInteger()
    if annotation in (float, Fraction):
        return AnyFloat(annotation)
    if annotation is str:
        return AnySequence(str)
    if get_origin(annotation) is not list:
        return Kind()
    [entry] = get_args(annotation)
    return Rows(entry) if get_origin(entry) is list else AnySequence(entry)
