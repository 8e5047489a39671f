"""Reading lists of observations exactly."""

import math
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from typing import Any

from exactmdl.exact import InvalidInput, Number, limits, read_list, read_number

# An exact value takes up to 200 bytes.
OBSERVATIONS = limits.Limit("numbers in a list of observations", 10_000_000)
Ratios = tuple[list[int], list[int]]  # Numerators and denominators.


def list_observations(values: Iterable[Any], name: str) -> list[Any]:
    """List them unread. An array is sized first, as a list of it can be 40 times as large."""
    OBSERVATIONS.check(math.prod(getattr(values, "shape", ())[:1]))
    OBSERVATIONS.check(len(listed := read_list(values, name)))
    return listed


def read_values(values: Iterable[Number], name: str, place: str = "[{}]") -> list[Fraction]:
    """Read a list of observations. `place` is how an error names one of them."""
    values = list_observations(values, name)
    try:
        return [read_number(value, name) for value in values]
    except InvalidInput:  # Naming every place beforehand would cost as much as reading it.
        return [read_number(value, name + place.format(i)) for i, value in enumerate(values)]


def read_ratios(values: Iterable[Any], name: str, place: str = "[{}]") -> Ratios:
    """Read observations as numerators and denominators, which plain numbers give at once."""
    listed = list_observations(values, name)
    if all(kind in (int, Fraction) or issubclass(kind, float) for kind in set(map(type, listed))):
        with suppress(ValueError, OverflowError):  # NaN and infinity are named below.
            return _ratios(listed)
    return _ratios(read_values(listed, name, place))


def _ratios(values: Iterable[float | Fraction]) -> Ratios:
    # A Fraction can hold numpy's integers, which overflow.
    parts = list(map(int, chain.from_iterable(value.as_integer_ratio() for value in values)))
    return parts[::2], parts[1::2]
