"""A file as named columns of numbers, one observation a row."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from exactmdl.cli.output.report import Fact
from exactmdl.cli.output.text import listing
from exactmdl.cli.reading.dates import days
from exactmdl.cli.reading.files import FileText
from exactmdl.cli.reading.header import find_header
from exactmdl.cli.reading.labels import names_observations
from exactmdl.cli.reading.layout import Column, Layout
from exactmdl.cli.reading.layout_options import Choice, LayoutOptions, Unnamed
from exactmdl.cli.reading.numerals import is_missing, is_number
from exactmdl.cli.reading.time_order import Dates, time_order
from exactmdl.cli.reading.totals import check_summaries, check_total
from exactmdl.cli.reading.vocabulary import heads_numbering
from exactmdl.exact import brief

TRIM = Choice("leave out the first and last rows that lack a value", trim=True)


class RegressionData(NamedTuple):
    """The response, then each regressor: names, values, and how they were read."""

    names: list[str]
    columns: list[list[Fraction]]
    facts: list[Fact]
    dated: list[str]  # How each column of dates became numbers.


def check_one_column(layout: Layout, options: LayoutOptions) -> None:
    """In one column a missing value is an empty line, and decimal commas look like a second."""
    grid, rows, skipped = layout.grid, layout.rows, set(layout.grid.skipped)
    if len(layout.columns) == 1:
        gaps = [b for a, b in pairwise(rows) if b.line > a.line + 1 and b.line - 1 not in skipped]
        if 0 < len(gaps) < len(rows) - 1:  # Otherwise all lines are spaced.
            raise grid.error("the row above is empty. Give its value or delete it.", gaps[0])
    unsure = options.header is None and (options.response is None or rows[0].line - 1 in skipped)
    two = grid.delimiter == "comma" and len(layout.columns) == 2
    numbers = (is_number(",".join(row.cells).rstrip(",")) for row in grid.rows)
    if two and unsure and not layout.header and all(numbers):
        one_column = Choice("read one column with decimal commas", delimiter="semicolon")
        two_columns = Choice("read two columns", header=False)
        raise grid.ambiguity("its commas may be decimal marks.", [one_column, two_columns])


def choice_of(layout: Layout, regressors: Sequence[Column], purpose: str) -> Choice:
    if regressors:
        return Choice(purpose, regressors=layout.references(regressors))
    return Choice("fit no regressor", lags=0)


def choose(layout: Layout, dates: Dates, options: LayoutOptions) -> Layout:
    """The response and the regressors: by default, all but row numbers, labels, dates and notes."""
    grid, columns = layout.grid, layout.columns
    is_label = {c: dates.are_text(c) or names_observations(layout, c) for c in columns}
    if options.row_labels is not None:
        is_label[columns[0]] = options.row_labels
    usable = [column for column in columns if not is_label[column]] or columns
    if options.response is not None:
        y = layout.column(options.response, "--response")
    elif len(usable) == 1:
        y = usable[0]
    elif any(column.name.casefold() == "y" for column in columns):
        y = layout.column("y", "--response")
    else:
        names = listing(brief(column.name) for column in columns)
        raise Unnamed(f"{grid.source.name}: choose one of {names} with --response.")
    if options.regressors or options.lags is not None:
        regressors = layout.named(options.regressors, "--regressors")
        if y in regressors:
            raise grid.error(f"{brief(y.name)} is the response, so it cannot be a regressor.")
        return layout._replace(values=[y, *regressors])
    regressors = [column for column in usable if column is not y]
    numeric = [c for c in regressors if c in dates.readings or any(map(is_number, c.cells))]
    if words := [column for column in regressors if column not in numeric]:
        choice = choice_of(layout, numeric, "leave out the columns that hold no number")
        raise grid.not_a_number(layout.rows[0], words[0].index, [choice])
    for column in columns:
        # A lone regressor 1, 2, 3 is a trend, unless it is headed as row numbers.
        lone = not regressors and heads_numbering(column.name) and is_number(column.cells[0])
        suspect = is_label[column] is None and len(regressors) > 1
        if column is not y and (suspect or (lone and options.row_labels is None)):
            less = choice_of(layout, [c for c in regressors if c is not column], "leave it out")
            every = choice_of(layout, regressors or [column], "make it a regressor")
            raise grid.ambiguity("it may only number the rows.", [less, every], column=column.index)
    return layout._replace(values=[y, *regressors])


def trimmed(layout: Layout, order: list[int], options: LayoutOptions) -> list[int]:
    """The order less the rows at either end of time that lack a value. Other gaps are refused."""
    gaps: dict[int, Column] = {}
    for column in reversed(layout.values):
        if missing := {c for c in column.cells if not c[-1:].isdigit() and is_missing(c)}:
            gaps |= {i: column for i, cell in enumerate(column.cells) if cell in missing}
    complete = [place for place, i in enumerate(order) if i not in gaps]
    kept = order[complete[0] : complete[-1] + 1] if complete else order
    inner = gaps.keys() & kept
    if inner or (gaps and not options.trim):
        i = min(inner or gaps)
        raise layout.grid.not_a_number(layout.rows[i], gaps[i].index, [] if inner else [TRIM])
    return kept


def read_data(source: FileText, options: LayoutOptions) -> RegressionData:
    """The response and the regressors, with their rows in the order of time."""
    layout = find_header(source, options, counts=False)
    check_one_column(layout, options)
    if options.totals != "none":
        check_summaries(layout)
    dates = Dates(layout, options.dates)
    layout = choose(layout, dates, options)
    y, *regressors = layout.values
    dates.readings.pop(y, None)  # The response is a number, even if 20240105 is a date too.
    for column in regressors:
        dates.check(column)
    order, clock = time_order(layout, dates, options)
    order = trimmed(layout, order, options)
    lines = {row.line for row in layout.rows}
    numeric = [column for column in layout.values if column not in dates.readings]
    layout = layout.with_mark(numeric)._replace(rows=[layout.rows[i] for i in order])
    numbers = {c.index: layout.grid.numbers(layout.rows, c.index) for c in numeric}
    if not options.totals:
        check_total(layout, numbers)
    origins = []
    for column in filter(dates.readings.__contains__, regressors):
        since = dates.agreed(column, lambda times: days([times[i] for i in order]))
        origin = layout.rows[since.index(Fraction(0))].cells[column.index]
        origins.append(f"{column.name} in days since {origin}")
        numbers[column.index] = since
    moved = "last to first" if clock is None else f"in the order of {clock.name or 'time'}"
    unused = [c.name or "(no name)" for c in layout.columns if c not in layout.values]
    left_out = sorted(lines - {row.line for row in layout.rows})
    facts = [
        *layout.grid.facts(),
        layout.header_fact(),
        Fact("unused_columns", "Columns not used", unused or None),
        Fact("totals", "Totals left out", [f"row {layout.total.line}"] if layout.total else None),
        Fact("trimmed_rows", None, left_out),
        Fact(None, "Rows trimmed", listing(left_out)),
        Fact("dates", "Dates", origins or None),
        Fact("time_order", "Rows taken", None if order == sorted(order) else moved),
    ]
    names = [column.name for column in layout.values]
    return RegressionData(
        names, [numbers[column.index] for column in layout.values], facts, origins
    )
