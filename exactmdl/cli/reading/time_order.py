"""The rows of a series in the order of time, however the file lists them.

The flag `series` says that the rows are each other's regressors, as under --lags.
"""

from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import pairwise
from typing import TypeVar

from exactmdl.cli.reading.dates import FIELD, date_readings, month_number
from exactmdl.cli.reading.layout import Column, Layout
from exactmdl.cli.reading.layout_options import Choice, LayoutOptions
from exactmdl.cli.reading.numerals import is_number
from exactmdl.cli.reading.patterns import (
    SHORTEST_PROGRESSION,
    YEAR,
    are_distinct,
    are_years,
    steps,
    whole_numbers,
)
from exactmdl.exact import brief

T = TypeVar("T")
# A date, a year as it is written, a number, or the numbers or the years that a cell holds.
Time = TypeVar("Time", datetime, str, int, list[int], tuple[str, ...])
# Falls must outnumber rises by more than this factor. In no order, they are about as many.
FALLS_PER_RISE = 2
FEWEST_FALLING_LABELS = 4  # Three labels in no order fall once in 3! = 6 times.
LONGEST_TIME = 99  # Characters. No time is longer, and Python refuses to read thousands of digits.
MONTH_LETTERS = 3  # Many languages start a month's name as English does, as in novembre.
ORDER_CHOICES = (
    Choice("take the rows last to first", reverse=True),
    Choice("keep their order", reverse=False),
)
FIRST_FIELD = {"dmy": "day", "mdy": "month", "ymd": "year"}
DATE_CHOICES = Choice("read dates", dates="ymd"), Choice("read numbers", dates="none")


class Dates:
    """The columns that hold dates. `order` is one of ORDERS, or "none" for no dates."""

    def __init__(self, layout: Layout, order: str | None) -> None:
        self.grid = layout.grid
        self.rows = layout.rows
        self.order = order
        self.readings: dict[Column, dict[str, list[datetime]]] = {}
        if order != "none":
            for column in layout.columns:
                if readings := date_readings(column.cells, order):
                    self.readings[column] = readings

    def are_text(self, column: Column) -> bool:
        """Whether a column can only be dates. 20240105 and 1/2024 are numbers too."""
        return column in self.readings and not all(map(is_number, column.cells))

    def check(self, column: Column) -> None:
        """Refuse a regressor whose cells are dates in part, or that may be numbers instead."""
        j, first = column.index, column.cells[0]
        if column in self.readings:
            if self.order is None and not self.are_text(column):
                raise self.grid.ambiguity("it may hold dates or numbers.", DATE_CHOICES, column=j)
        elif not is_number(first) and date_readings([first], None):
            for row, cell in zip(self.rows, column.cells, strict=True):
                if not date_readings([first, cell], self.order):
                    raise self.grid.error(f"{brief(cell)} is no date like {brief(first)}.", row, j)

    def agreed(self, column: Column, use: Callable[[list[datetime]], T]) -> T:
        """Apply `use` to a column's dates. 01/02 is ambiguous only if that changes the result."""
        readings = self.readings[column]
        result, *rivals = map(use, readings.values())
        if any(rival != result for rival in rivals):
            choices = [
                Choice(f"put the {FIRST_FIELD[order]} first", dates=order) for order in readings
            ]
            raise self.grid.ambiguity("day and month may be swapped.", choices, column=column.index)
        return result


def never_rise(times: Sequence[Time]) -> bool:
    """Tell whether the times fall somewhere, and rise nowhere."""
    return len(set(times)) > 1 and all(a >= b for a, b in pairwise(times))


def order_of(times: Sequence[Time], series: bool) -> list[int] | None:
    """The rows from first to last, or None if a series has no such order."""
    rows = list(range(len(times)))
    if not series:
        return rows[::-1] if never_rise(times) else rows
    if len(set(times)) == len(times):
        return sorted(rows, key=times.__getitem__)
    # Rows of one date may run either way, or belong to several series.
    return rows if list(times) == sorted(times) else None


def mostly_fall(times: Sequence[Time]) -> bool:
    falls = sum(1 for a, b in pairwise(times) if a > b)
    rises = sum(1 for a, b in pairwise(times) if a < b)
    return falls > FALLS_PER_RISE * rises


def time_fields(cell: str) -> list[int]:
    """Return the numbers in a cell, with a month as its number and any other word as 0."""
    return [
        int(digits) if digits else month_number(word[:MONTH_LETTERS])
        for digits, word in FIELD.findall(cell[:LONGEST_TIME])
    ]


def years_are_out_of_order(cells: Sequence[str], series: bool) -> bool:
    """Tell whether each cell holds a year, and these count down, or are shuffled in a series."""
    years = [tuple(YEAR.findall(cell)) for cell in cells]
    if not all(years):
        return False
    are_shuffled = series and are_distinct(years) and years != sorted(years)
    return are_shuffled or never_rise(years)


def may_run_backwards(column: Column, series: bool) -> bool:
    """Tell whether a column counts down: as numbers, or as times that are not read as dates."""
    cells = column.cells
    are_numbers = all(map(is_number, cells))
    if are_numbers and column.index > 0:  # It is likely a measurement, so every step must fall.
        return never_rise(whole_numbers(cells)) and are_distinct(cells)
    if years_are_out_of_order(cells, series):
        return True
    if are_numbers:
        if values := whole_numbers(cells):
            return mostly_fall(values)
        whole_parts = [time_fields(cell)[:1] for cell in cells]
        return mostly_fall(whole_parts)
    times = [fields for fields in map(time_fields, cells) if any(fields)]
    if 2 * len(times) <= len(cells):  # They are names, of which a few start as months do.
        return False
    # The largest unit of time may come first or last.
    return mostly_fall(times) or mostly_fall([fields[::-1] for fields in times])


def holds_evenly_spaced_years(column: Column) -> bool:
    """Tell whether a column would be evenly spaced years if it were sorted."""
    cells = column.cells
    if len(cells) < SHORTEST_PROGRESSION or not are_years(cells):
        return False
    return len(steps(sorted(cells))) == 1


def check_none_runs_backwards(layout: Layout, columns: Sequence[Column], series: bool) -> None:
    """Raise an Ambiguity if one of these columns may tell the time, and counts down."""
    for column in columns:
        holds_labels = column.index == 0 and column not in layout.values
        has_enough_labels = holds_labels and len(layout.rows) >= FEWEST_FALLING_LABELS
        may_tell_time = series or has_enough_labels or are_years(column.cells)
        if may_tell_time and may_run_backwards(column, series):
            problem = (
                "it falls, as if time ran backwards. Rows that run neither way must be sorted."
            )
            raise layout.grid.ambiguity(problem, ORDER_CHOICES, column=column.index)


def time_order(
    layout: Layout, dates: Dates, options: LayoutOptions
) -> tuple[list[int], Column | None]:
    """The indices of the rows from first to last, and the column that tells.

    Each row is predicted from those before it, so dates never run backwards, and years or labels
    that count down are ambiguous. In a series the rows are each other's regressors, so dates must
    rise, and any column that counts down is ambiguous.
    """
    as_given = list(range(len(layout.rows)))
    if options.reverse is not None:
        order_asked_for = as_given[::-1] if options.reverse else as_given
        return order_asked_for, None
    series = options.lags is not None
    response = layout.values[0]
    others = [column for column in layout.columns if column is not response]
    if dates.readings:
        time_column = next(iter(dates.readings))
        order = dates.agreed(time_column, lambda times: order_of(times, series))
    elif years := list(filter(holds_evenly_spaced_years, others)):
        time_column = years[0]
        order = order_of(time_column.cells, series)
    else:
        check_none_runs_backwards(layout, others, series)
        return as_given, None
    if order is None:
        problem = "its dates repeat and do not run forwards."
        raise layout.grid.ambiguity(problem, ORDER_CHOICES, column=time_column.index)
    return order, time_column
