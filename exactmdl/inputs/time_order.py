"""Telling whether the dates of a pandas object run forwards."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from exactmdl.exact import InvalidInput, limits
from exactmdl.inputs.lists import is_pandas, read_list

# A year from 1600 to 2199 and a month, then perhaps a day and a time, as in 2024-01-30T12:00.
_ISO_DATE = re.compile(r"(?:1[6-9]|2[01])\d\d-[01]\d(?:-[0-3]\d(?:[T ]\d\d:[\d:.]+Z?)?)?")


def read_sequence(items: Iterable[object], name: str, limit: limits.Limit) -> Sequence[Any]:
    """Read items in the order of time, within a limit. Text and ranges are not copied."""
    check_time_order(items, name)
    if isinstance(items, range):
        items = items[: limit.most + 1]  # A huge range has no len().
    if not isinstance(items, str | bytes | bytearray | range):
        items = read_list(items, name, limit)
    limit.check(len(items))
    return items


def check_time_order(values: Any, name: str) -> None:
    """Refuse a pandas object whose order matters, if its index holds dates that do not rise.

    An index of several levels may also be sorted as a whole, as by station and then by date.
    """
    if not is_pandas(values):
        return
    index = values.index
    if index.nlevels > 1 and index.is_monotonic_increasing:
        return
    for level in map(index.get_level_values, range(index.nlevels)):
        labels = level.astype(object) if level.dtype == "category" else level
        if _are_times(labels) and not labels.is_monotonic_increasing:
            raise InvalidInput(
                f"The dates of {name} do not run forwards. Pass its .sort_index(), or its "
                ".to_numpy() to keep this order."
            )


def _are_times(labels: Any) -> bool:
    """Tell whether an index holds dates or durations, or dates as text that sorts as they do."""
    if labels.inferred_type == "string":
        return all(_ISO_DATE.fullmatch(str(label)) for label in labels)
    return str(labels.inferred_type).startswith(("date", "period", "timedelta"))
