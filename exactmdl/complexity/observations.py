"""Reading lists of observations exactly."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import chain
from typing import Any

from exactmdl.exact import InvalidInput, Number, check_time_order, limits, read_list, read_number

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


def read_ratios(values: Sequence[Any], name: str, place: str = "[{}]") -> Ratios:
    """Read observations as numerators and denominators. Ints and Fractions need no reading."""
    if not set(map(type, values)) <= {int, Fraction}:
        values = read_values(values, name, place)
    # A Fraction can hold numpy's integers, which overflow.
    parts = list(map(int, chain.from_iterable(value.as_integer_ratio() for value in values)))
    return parts[::2], parts[1::2]


def read_series(series: Iterable[Number]) -> list[Fraction]:
    """Read observations in the order of time."""
    check_time_order(series, "series")
    return read_values(series, "series")
