"""A file as named columns of numbers, one observation a row."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from exactmdl.cli.output.report import Fact
from exactmdl.cli.output.text import listing
from exactmdl.cli.reading.dates import days
from exactmdl.cli.reading.files import FileText
from exactmdl.cli.reading.header import find_header
from exactmdl.cli.reading.labels import names_observations
from exactmdl.cli.reading.layout import Column, Layout, LayoutVerdict
from exactmdl.cli.reading.layout_options import Choice, LayoutOptions, UnnamedResponse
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


def check_no_empty_line(layout: Layout) -> None:
    """Refuse an empty line within a file of one column, where it is a missing value."""
    if len(layout.columns) != 1:
        return
    rows, skipped = layout.rows, set(layout.grid.skipped)
    after_gaps = [
        row
        for above, row in pairwise(rows)
        if row.line > above.line + 1 and row.line - 1 not in skipped
    ]
    all_are_spaced = len(after_gaps) == len(rows) - 1
    if after_gaps and not all_are_spaced:
        message = "the row above is empty. Give its value or delete it."
        raise layout.grid.error(message, after_gaps[0])


def check_no_decimal_commas(layout: Layout, options: LayoutOptions) -> None:
    """Raise an Ambiguity if what was read as two columns may be one with decimal commas."""
    grid = layout.grid
    if grid.delimiter != "comma" or len(layout.columns) != 2:
        return
    if layout.header or options.header is not None:
        return
    follows_skipped_line = layout.rows[0].line - 1 in grid.skipped  # It may be the one heading.
    if options.response is not None and not follows_skipped_line:
        return
    if all(is_number(",".join(row.cells).rstrip(",")) for row in grid.rows):
        one_column = Choice("read one column with decimal commas", delimiter="semicolon")
        two_columns = Choice("read two columns", header=False)
        raise grid.ambiguity("its commas may be decimal marks.", [one_column, two_columns])


def choice_of(layout: Layout, regressors: Sequence[Column], purpose: str) -> Choice:
    """Return the options that ask for just these regressors."""
    if regressors:
        return Choice(purpose, regressors=layout.references(regressors))
    return Choice("fit no regressor", lags=0)


def label_verdicts(
    layout: Layout, dates: Dates, options: LayoutOptions
) -> dict[Column, LayoutVerdict]:
    """Decide of each column whether it only labels the rows, with names, numbers or dates."""
    verdicts: dict[Column, LayoutVerdict] = {}
    for column in layout.columns:
        verdicts[column] = "yes" if dates.are_text(column) else names_observations(layout, column)
    if options.row_labels is not None:
        verdicts[layout.columns[0]] = "yes" if options.row_labels else "no"
    return verdicts


def find_response(layout: Layout, usable: Sequence[Column], options: LayoutOptions) -> Column:
    """Return the column that --response names, or the only usable one, or the one headed y."""
    if options.response is not None:
        return layout.column(options.response, "--response")
    if len(usable) == 1:
        return usable[0]
    if any(column.name.casefold() == "y" for column in layout.columns):
        return layout.column("y", "--response")
    names = listing(brief(column.name) for column in layout.columns)
    raise UnnamedResponse(f"{layout.grid.source.name}: choose one of {names} with --response.")


def check_all_numeric(layout: Layout, regressors: Sequence[Column], dates: Dates) -> None:
    """Refuse a regressor that holds no number and no date."""
    numeric = [c for c in regressors if c in dates.readings or any(map(is_number, c.cells))]
    if words := [column for column in regressors if column not in numeric]:
        choice = choice_of(layout, numeric, "leave out the columns that hold no number")
        raise layout.grid.not_a_number(layout.rows[0], words[0].index, [choice])


def check_no_row_numbers(
    layout: Layout, is_label: Mapping[Column, LayoutVerdict], options: LayoutOptions
) -> None:
    """Raise an Ambiguity if a column may be a regressor, or may only number the rows."""
    response, *regressors = layout.values
    for column in layout.columns:
        if column is response:
            continue
        if regressors:
            # A lone regressor 1, 2, 3 is a trend.
            is_unclear = is_label[column] == "ambiguous" and len(regressors) > 1
        else:
            # It was left out for its heading, but nothing else is there to predict from.
            is_numbering = heads_numbering(column.name) and is_number(column.cells[0])
            is_unclear = is_numbering and options.row_labels is None
        if is_unclear:
            others = [other for other in regressors if other is not column]
            choices = [
                choice_of(layout, others, "leave it out"),
                choice_of(layout, regressors or [column], "make it a regressor"),
            ]
            problem = "it may only number the rows."
            raise layout.grid.ambiguity(problem, choices, column=column.index)


def choose_columns(layout: Layout, dates: Dates, options: LayoutOptions) -> Layout:
    """Return the layout whose values are the response and then the regressors.

    By default they are all columns but row numbers, labels, dates and notes.
    """
    is_label = label_verdicts(layout, dates, options)
    usable = [column for column in layout.columns if is_label[column] != "yes"]
    if not usable:
        usable = layout.columns
    y = find_response(layout, usable, options)
    if options.regressors or options.lags is not None:
        regressors = layout.named(options.regressors, "--regressors")
        if y in regressors:
            raise layout.grid.error(
                f"{brief(y.name)} is the response, so it cannot be a regressor."
            )
        return layout._replace(values=[y, *regressors])
    regressors = [column for column in usable if column is not y]
    check_all_numeric(layout, regressors, dates)
    layout = layout._replace(values=[y, *regressors])
    check_no_row_numbers(layout, is_label, options)
    return layout


def find_gaps(columns: Sequence[Column]) -> dict[int, Column]:
    """Map the index of each row that lacks a value to the first column in which it does."""
    gaps: dict[int, Column] = {}
    for column in reversed(columns):
        # Most cells end in a digit, and that test is the quicker.
        missing = {cell for cell in column.cells if not cell[-1:].isdigit() and is_missing(cell)}
        if missing:
            gaps |= {i: column for i, cell in enumerate(column.cells) if cell in missing}
    return gaps


def trimmed(layout: Layout, order: list[int], options: LayoutOptions) -> list[int]:
    """The order less the rows at either end of time that lack a value. Other gaps are refused."""
    gaps = find_gaps(layout.values)
    complete = [place for place, i in enumerate(order) if i not in gaps]
    kept = order[complete[0] : complete[-1] + 1] if complete else order
    if inner_gaps := gaps.keys() & kept:
        i = min(inner_gaps)
        raise layout.grid.not_a_number(layout.rows[i], gaps[i].index)
    if gaps and not options.trim:
        i = min(gaps)
        raise layout.grid.not_a_number(layout.rows[i], gaps[i].index, [TRIM])
    return kept


def order_fact(order: list[int], time_column: Column | None) -> Fact:
    """Say how the rows were put in order, if they were moved."""
    if order == sorted(order):
        how = None
    elif time_column is None:
        how = "last to first"
    else:
        how = f"in the order of {time_column.name or 'time'}"
    return Fact("time_order", "Rows taken", how)


def omission_facts(layout: Layout, trimmed_lines: list[int]) -> list[Fact]:
    """Say which columns and rows were left out."""
    unused = [c.name or "(no name)" for c in layout.columns if c not in layout.values]
    return [
        Fact("unused_columns", "Columns not used", unused or None),
        Fact("totals", "Totals left out", [f"row {layout.total.line}"] if layout.total else None),
        Fact("trimmed_rows", None, trimmed_lines),
        Fact(None, "Rows trimmed", listing(trimmed_lines)),
    ]


def read_data(source: FileText, options: LayoutOptions) -> RegressionData:
    """The response and the regressors, with their rows in the order of time."""
    layout = find_header(source, options, counts=False)
    check_no_empty_line(layout)
    check_no_decimal_commas(layout, options)
    if options.totals != "none":
        check_summaries(layout)

    dates = Dates(layout, options.dates)
    layout = choose_columns(layout, dates, options)
    y, *regressors = layout.values
    dates.readings.pop(y, None)  # The response is a number, even if 20240105 is a date too.
    for column in regressors:
        dates.check(column)

    order, time_column = time_order(layout, dates, options)
    order = trimmed(layout, order, options)
    rows = [layout.rows[i] for i in order]
    trimmed_lines = sorted({row.line for row in layout.rows} - {row.line for row in rows})

    numeric = [column for column in layout.values if column not in dates.readings]
    layout = layout.with_decimal_mark(numeric)._replace(rows=rows)
    numbers = {column.index: layout.grid.numbers(rows, column.index) for column in numeric}
    if not options.totals:
        check_total(layout, numbers)
    origins = []
    for column in regressors:
        if column in dates.readings:
            elapsed = dates.agreed(column, lambda times: days([times[i] for i in order]))
            earliest = rows[elapsed.index(Fraction(0))]
            origins.append(f"{column.name} in days since {earliest.cells[column.index]}")
            numbers[column.index] = elapsed

    facts = [
        *layout.grid.facts(),
        layout.header_fact(),
        *omission_facts(layout, trimmed_lines),
        Fact("dates", "Dates", origins or None),
        order_fact(order, time_column),
    ]
    names = [column.name for column in layout.values]
    columns = [numbers[column.index] for column in layout.values]
    return RegressionData(names, columns, facts, origins)
