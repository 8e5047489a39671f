"""The rows of a series in the order of time, however the file lists them."""

from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import pairwise
from typing import Any, TypeVar

from exactmdl.cli.reading.dates import FIELD, date_readings, month_number
from exactmdl.cli.reading.grid import Grid
from exactmdl.cli.reading.layout import Row
from exactmdl.cli.reading.numerals import is_number
from exactmdl.cli.reading.shapes import YEAR, are_distinct, are_years, steps, whole_numbers
from exactmdl.exact import brief

T = TypeVar("T")
ADVICE = "Pass --reverse if the newest row is first, or --no-reverse to keep this order."


class Dates:
    """The columns of a grid that hold dates. `order` is one of ORDERS, or "none" for no dates."""

    def __init__(self, grid: Grid, body: list[Row], order: str | None) -> None:
        self.grid, self.body, self.order = grid, body, order
        columns = enumerate(
            zip(*(row.cells for row in body), strict=True) if order != "none" else ()
        )
        self.readings = {j: found for j, cells in columns if (found := date_readings(cells, order))}

    def are_text(self, column: int) -> bool:
        """Whether they are dates and nothing else. 20240105 and 1/2024 are numbers too."""
        numeric = (is_number(row.cells[column]) for row in self.body)
        return column in self.readings and not all(numeric)

    def check(self, column: int) -> None:
        """Refuse a regressor whose cells are dates in part, or that may be numbers instead."""
        if column in self.readings and self.order is None and not self.are_text(column):
            advice = "Pass --dates ymd for dates, or --dates none."
            raise self.grid.error(f"it may hold dates or numbers. {advice}", column=column)
        first = self.body[0].cells[column]
        if column not in self.readings and not is_number(first) and date_readings([first], None):
            for row in self.body:
                if not date_readings([first, row.cells[column]], self.order):
                    problem = f"{brief(row.cells[column])} is no date like {brief(first)}."
                    raise self.grid.error(problem, row, column)

    def agreed(self, column: int, use: Callable[[list[datetime]], T]) -> T:
        """What a column's dates give. The month of 01/02 need only be told if it matters."""
        (name, result), *others = ((n, use(dates)) for n, dates in self.readings[column].items())
        for other, rival in others:
            if rival != result:
                advice = f"Pass --dates {name} or --dates {other}."
                raise self.grid.error(f"day and month may be swapped. {advice}", column=column)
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


def may_run_backwards(cells: Sequence[str], first: bool) -> bool:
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
    if all(years) and never_rise(years):
        return True
    if numeric:
        return mostly_fall(whole_numbers(cells) or [time[:1] for time in times])
    return mostly_fall(times) or mostly_fall([time[::-1] for time in times])


def time_order(
    grid: Grid, body: list[Row], dates: Dates, chosen: Sequence[int], series: bool
) -> tuple[list[int], int | None]:
    """The indices of the rows from first to last, and the column that tells.

    Each row is predicted from those before it, so dates never run backwards, and years or labels
    that count down raise a doubt. In a `series` the rows are each other's regressors, so dates must
    rise, and any column that counts down raises a doubt.
    """
    others = {j: [row.cells[j] for row in body] for j in range(len(grid.positions))}
    del others[chosen[0]]
    years = (j for j, cells in others.items() if are_years(cells) and len(steps(cells)) == 1)
    if (j := next(iter(dates.readings), None)) is not None:
        order = dates.agreed(j, lambda times: order_of(times, series))
    elif len(body) > 2 and (j := next(years, None)) is not None:
        order = order_of(others[j], series)
    else:
        for j, cells in others.items():
            labels = j == 0 and j not in chosen and len(cells) > 3
            timed = series or labels or are_years(cells)
            if timed and may_run_backwards(cells, first=j == 0):
                raise grid.error(f"it falls, as if time ran backwards. {ADVICE}", column=j)
        return list(range(len(body))), None
    if order is None:
        raise grid.error(f"its dates repeat and do not run forwards. {ADVICE}", column=j)
    return order, j
