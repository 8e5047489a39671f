"""Reading lists of observations exactly."""

import math
from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from operator import methodcaller
from typing import Any, TypeAlias, TypeVar

from exactmdl.exact import InvalidInput, Number, limits, read_number
from exactmdl.exact.float_mode import flushes_subnormals
from exactmdl.inputs.lists import read_list

T = TypeVar("T")
Plain: TypeAlias = tuple[int | float | Fraction, ...]  # observations as Python's own numbers
Ratios: TypeAlias = tuple[list[int], list[int]]  # numerators and denominators


def list_observations(values: Iterable[T], name: str) -> list[T]:
    """List observations as they were given, within the limit on their number.

    An array is sized first, as a list of it can be 40 times as large.
    """
    shape = getattr(values, "shape", ())
    limits.OBSERVATIONS.check(math.prod(shape[:1]))
    listed = read_list(values, name, limits.OBSERVATIONS)
    limits.OBSERVATIONS.check(len(listed))
    return listed


def read_values(values: Iterable[Number], name: str, place: str = "[{}]") -> list[Fraction]:
    """Read a list of observations. `place` is how an error names one of them."""
    values = list_observations(values, name)
    try:
        return [read_number(value, name) for value in values]
    except InvalidInput:  # Naming every place beforehand would cost as much as reading it.
        return [read_number(value, name + place.format(i)) for i, value in enumerate(values)]


def read_plain(values: Iterable[Number], name: str, place: str = "[{}]") -> Plain:
    """Read observations, but leave a list of rationals, or of finite floats, as it is."""
    listed: list[Any] = list_observations(values, name)
    kinds = set(map(type, listed))
    if kinds <= {int, Fraction}:
        return tuple(listed)
    are_floats = all(issubclass(kind, float) for kind in kinds)
    if are_floats and all(map(math.isfinite, listed)) and not flushes_subnormals():
        return tuple(map(float, listed))
    return tuple(read_values(listed, name, place))


def as_ratios(values: Plain) -> Ratios:
    """Return the numerators and the denominators of the values."""
    pairs = map(methodcaller("as_integer_ratio"), values)
    parts = list(map(int, chain.from_iterable(pairs)))  # A Fraction can hold numpy's integers.
    return parts[::2], parts[1::2]
