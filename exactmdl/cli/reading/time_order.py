"""The rows of a series in the order of time, however the file lists them."""

from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import pairwise
from typing import Any, TypeVar

from exactmdl.cli.reading.dates import FIELD, date_readings, month_number
from exactmdl.cli.reading.layout import Column, Layout
from exactmdl.cli.reading.layout_options import Choice, LayoutOptions
from exactmdl.cli.reading.numerals import is_number
from exactmdl.cli.reading.patterns import YEAR, are_distinct, are_years, steps, whole_numbers
from exactmdl.exact import brief

T = TypeVar("T")
ORDER_CHOICES = (
    Choice("take the rows last to first", reverse=True),
    Choice("keep their order", reverse=False),
)
FIRST = {"dmy": "day", "mdy": "month", "ymd": "year"}
DATE_CHOICES = Choice("read dates", dates="ymd"), Choice("read numbers", dates="none")


class Dates:
    """The columns that hold dates. `order` is one of ORDERS, or "none" for no dates."""

    def __init__(self, layout: Layout, order: str | None) -> None:
        self.grid, self.rows, self.order = layout.grid, layout.rows, order
        columns = [] if order == "none" else layout.columns
        self.readings = {c: found for c in columns if (found := date_readings(c.cells, order))}

    def are_text(self, column: Column) -> bool:
        """Whether they are dates and nothing else. 20240105 and 1/2024 are numbers too."""
        return column in self.readings and not all(map(is_number, column.cells))

    def check(self, column: Column) -> None:
        """Refuse a regressor whose cells are dates in part, or that may be numbers instead."""
        j, first = column.index, column.cells[0]
        if column in self.readings and self.order is None and not self.are_text(column):
            raise self.grid.ambiguity("it may hold dates or numbers.", DATE_CHOICES, column=j)
        if column not in self.readings and not is_number(first) and date_readings([first], None):
            for row, cell in zip(self.rows, column.cells, strict=True):
                if not date_readings([first, cell], self.order):
                    raise self.grid.error(f"{brief(cell)} is no date like {brief(first)}.", row, j)

    def agreed(self, column: Column, use: Callable[[list[datetime]], T]) -> T:
        """What a column's dates give. The month of 01/02 need only be told if it matters."""
        readings = self.readings[column]
        result, *rivals = map(use, readings.values())
        if any(rival != result for rival in rivals):
            choices = [Choice(f"put the {FIRST[order]} first", dates=order) for order in readings]
            raise self.grid.ambiguity("day and month may be swapped.", choices, column=column.index)
        return result


def never_rise(values: Sequence[Any]) -> bool:
    return len(set(values)) > 1 and all(a >= b for a, b in pairwise(values))


def order_of(times: Sequence[Any], series: bool) -> list[int] | None:
    """The rows from first to last, or None if a series has no such order."""
    rows = list(range(len(times)))
    if series and are_distinct(times):
        return sorted(rows, key=times.__getitem__)
    if series:  # Rows of one date may run either way, or belong to several series.
        return rows if list(times) == sorted(times) else None
    return rows[::-1] if never_rise(times) else rows


def mostly_fall(values: Sequence[Any]) -> bool:
    return sum(a > b for a, b in pairwise(values)) > 2 * sum(a < b for a, b in pairwise(values))


def may_run_backwards(cells: Sequence[str], first: bool, series: bool) -> bool:
    """Whether they count down: as numbers, or as times in a form that is not read as a date."""
    numeric = all(map(is_number, cells))
    if numeric and not first:
        return never_rise(whole_numbers(cells)) and are_distinct(cells)
    times = [
        [
            int(digits) if digits else month_number(word[:3])
            for digits, word in FIELD.findall(c[:99])
        ]
        for c in cells
    ]
    years = [tuple(YEAR.findall(cell)) for cell in cells]
    shuffled = series and are_distinct(years) and years != sorted(years)
    if all(years) and (never_rise(years) or shuffled):
        return True
    if numeric:
        return mostly_fall(whole_numbers(cells) or [time[:1] for time in times])
    times = list(filter(any, times))
    if 2 * len(times) <= len(cells):  # They are names, of which a few start as months do.
        return False
    return mostly_fall(times) or mostly_fall([time[::-1] for time in times])


def time_order(
    layout: Layout, dates: Dates, options: LayoutOptions
) -> tuple[list[int], Column | None]:
    """The indices of the rows from first to last, and the column that tells.

    Each row is predicted from those before it, so dates never run backwards, and years or labels
    that count down raise a doubt. In a series the rows are each other's regressors, so dates must
    rise, and any column that counts down raises a doubt.
    """
    grid, given, series = layout.grid, list(range(len(layout.rows))), options.lags is not None
    if options.reverse is not None:
        return given[::-1] if options.reverse else given, None
    others = [column for column in layout.columns if column is not layout.values[0]]
    years = (c for c in others if are_years(c.cells) and len(steps(sorted(c.cells))) == 1)
    if clock := next(iter(dates.readings), None):
        order = dates.agreed(clock, lambda times: order_of(times, series))
    elif len(given) > 2 and (clock := next(years, None)):
        order = order_of(clock.cells, series)
    else:
        for column in others:
            first = column.index == 0
            labels = first and column not in layout.values and len(given) > 3
            timed = series or labels or are_years(column.cells)
            if timed and may_run_backwards(column.cells, first, series):
                problem = (
                    "it falls, as if time ran backwards. Rows that run neither way must be sorted."
                )
                raise grid.ambiguity(problem, ORDER_CHOICES, column=column.index)
        return given, None
    if order is None:
        problem = "its dates repeat and do not run forwards."
        raise grid.ambiguity(problem, ORDER_CHOICES, column=clock.index)
    return order, clock
