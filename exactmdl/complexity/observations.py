"""Reading lists of observations as Fractions."""

from collections.abc import Iterable
from fractions import Fraction

from exactmdl.exact import InvalidInput, Number, check_time_order, read_list, read_number


def read_values(values: Iterable[Number], name: str, place: str = "[{}]") -> list[Fraction]:
    """Read a list of observations. `place` is how an error names one of them."""
    values = read_list(values, name)
    try:
        return [read_number(value, name) for value in values]
    except InvalidInput:  # Naming every place beforehand would cost as much as reading it.
        return [read_number(value, name + place.format(i)) for i, value in enumerate(values)]


def read_series(series: Iterable[Number]) -> list[Fraction]:
    """Read observations in the order of time."""
    check_time_order(series, "series")
    return read_values(series, "series")
