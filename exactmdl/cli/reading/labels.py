"""Which columns of a file hold labels, and which hold its numbers."""

import re
from itertools import groupby

from exactmdl.cli.reading.layout import Column, Layout, some_cells
from exactmdl.cli.reading.layout_options import Choice, LayoutOptions
from exactmdl.cli.reading.lines import (
    are_crossed,
    key_length,
    line_layouts,
    may_be_labels,
    with_outer_labels,
)
from exactmdl.cli.reading.numerals import is_amount, is_number, is_text
from exactmdl.cli.reading.patterns import (
    YEAR,
    are_evident_labels,
    are_rising,
    are_serial,
    are_series,
    are_years,
    look_like_codes,
    steps,
    whole_numbers,
)
from exactmdl.cli.reading.totals import counts_first
from exactmdl.cli.reading.vocabulary import (
    heads_labels,
    heads_notes,
    heads_nothing,
    heads_numbering,
    heads_variable,
)
from exactmdl.codes import is_total
from exactmdl.exact import InvalidInput


def holds_remarks(column: Column) -> bool:
    """Whether it is headed as notes, or holds words that never repeat as categories would."""
    if heads_notes(column.name):  # In French and German a note is a mark.
        return not any(map(is_number, column.levels))
    wordy = (is_text(cell) and not re.search(r"\d", cell) for cell in column.cells)
    return len(column.cells) > 1 and all(wordy) and column.is_distinct


def names_observations(layout: Layout, column: Column) -> bool | None:
    """Whether a column of a regression only names or numbers the rows, or None in a doubt."""
    name, cells, first = column.name, column.cells, column.index == 0
    words = column.is_words and not any(map(is_amount, cells))
    quoted = first and not layout.header and layout.grid.marks_labels(layout.rows[0], 1)
    if quoted or (first and (words or heads_nothing(name))):
        return True
    if holds_remarks(column):
        return True
    if heads_nothing(name):
        return bool(whole_numbers(cells)) and column.is_distinct
    counting = are_serial(cells) or (first and steps(cells) == {1} and not are_years(cells))
    counting &= len(cells) > 2
    if heads_numbering(name):
        is_id = name.casefold() != "index" and is_number(cells[0])  # An index may be of prices.
        return counting or (None if is_id and column.is_distinct else False)
    # R heads row names X when it reads its own file back.
    is_variable = heads_variable(name) and (name, first) != ("X", True)
    return None if counting and not is_variable and (first or not name.isdigit()) else False


def holds_labels(
    layout: Layout, columns: list[Column], at: int, options: LayoutOptions
) -> bool | None:
    """Whether a column of a table holds labels, given that all before it do. None is a doubt."""
    column, after = columns[at], columns[at + 1 :]
    if column.is_words or not any(c.name for c in columns[: at + 1]):
        return True
    if layout.total and any(map(is_total, layout.total.cells[at:])):
        return True
    if at == 0 and (not any(map(is_number, column.cells)) or are_evident_labels(column.cells)):
        return True
    if at == 0 and (after[0].is_words or layout.grid.marks_labels(layout.rows[0], 1)):
        return True
    if at == 0 and any(map(is_text, column.cells)):
        return heads_labels(column.name) or None
    if len(after) < 2:  # No table would remain.
        return False
    counted = counts_first([c.cells for c in columns[at:]]) if is_total(after[-1].name) else None
    if counted is not None:
        return not counted
    headings = [c.name for c in after if not is_total(c.name)]
    in_order = at > 0 or are_rising(column.cells) or heads_labels(column.name)
    if is_text(column.name) and are_rising(headings) and in_order:  # As in a crosstab.
        return True
    codes = look_like_codes(column.cells, some_cells(after))
    if at == 0:
        return first_holds_labels(column, codes)
    return next_holds_labels(columns, at, codes, options)


def first_holds_labels(column: Column, codes: bool) -> bool | None:
    """Of a first column of numbers that nothing around it explains."""
    name, cells = column.name, column.cells
    if is_text(name) and column.is_distinct:
        known = heads_labels(name) or heads_numbering(name)
        return (known and (codes or are_rising(cells))) or None
    in_runs = len(list(groupby(cells))) == len(column.levels) <= len(cells) / 2
    grouped = is_text(name) and in_runs and len(column.levels) > 1
    return None if codes or grouped or heads_labels(name) else False


def next_holds_labels(
    columns: list[Column], at: int, codes: bool, options: LayoutOptions
) -> bool | None:
    """Of a later one. It is `needed` if the labels before it do not tell the rows apart."""
    first, column = columns[0], columns[at]
    needed, years = not key_length(columns[:at]), all(map(YEAR.fullmatch, column.cells))
    if heads_labels(column.name) and (needed or years):
        return True
    pooled = options.by and (options.row_labels or not are_crossed(columns[: at + 1]))
    if needed and key_length(columns[:-2]) and not pooled:
        return None
    if options.row_labels:
        return False
    numbered = are_serial(first.cells) and not may_be_labels(first)
    if at == 1 and numbered and column.is_distinct:  # Then this column is as good as the first.
        return None if codes or not are_series([c.name for c in columns[1:]]) else False
    return None if (years and is_text(column.name)) or heads_labels(column.name) else False


def table_of(layout: Layout, columns: list[Column], size: int) -> Layout:
    """The table whose labels are so many of the first columns, and any later ones of words."""
    later = [c for c in columns[size:] if c.is_words and any(map(str.isalpha, "".join(c.levels)))]
    labels = columns[:size] + later
    if size > 1 and labels[1].is_words:  # Numbers before words may only name the rows.
        first, second = labels[:2]
        named = first.is_distinct and second.is_distinct and whole_numbers(first.cells)
        labels = labels[1:] if named or are_serial(first.cells) else labels
    return layout._replace(labels=labels, values=[c for c in columns[size:] if c not in later])


def choice_of(reading: Layout) -> Choice:
    """The options that ask for a reading."""
    rows, columns = reading.references(reading.labels), reading.references(reading.across)
    if columns and reading.values:
        (count,) = reading.references(reading.values)
        return Choice("read one count a line", rows=rows, columns=columns, count_column=count)
    if columns:
        return Choice("read one observation a line", rows=rows, columns=columns)
    if not rows:
        return Choice("count the first column", row_labels=False)
    if list(reading.labels) == reading.columns[:1]:
        return Choice("take the first column alone for labels", row_labels=True)
    return Choice("take those columns for labels", rows=rows)


def named_layout(layout: Layout, options: LayoutOptions) -> Layout:
    """The layout that --rows, --columns and --count name."""
    labels, across = (
        layout.named(options.rows, "--rows"),
        layout.named(options.columns, "--columns"),
    )
    values = (
        [] if options.count_column is None else [layout.column(options.count_column, "--count")]
    )
    if len({*labels, *across, *values}) < len(labels + across + values):
        raise InvalidInput("--rows, --columns and --count must name different columns.")
    if not across:
        first = layout.columns[0]
        numbered = heads_nothing(first.name) or are_serial(first.cells)
        start = 1 if numbered and any(label.index == 1 for label in labels) else 0
        values = [column for column in layout.columns[start:] if column not in labels]
    return layout._replace(labels=labels, across=across, values=values)


def table_layout(
    layout: Layout, columns: list[Column], options: LayoutOptions, rivals: list[Layout]
) -> Layout:
    """The layout of a table, unless its labels are in doubt or it has rivals of another kind."""
    grid, verdict = layout.grid, None
    size = 1 if options.row_labels else 0
    while size < len(columns) and (verdict := holds_labels(layout, columns, size, options)):
        size += 1
    table = table_of(layout, columns, size)
    tables = []  # with more labels
    if verdict is None or (rivals and size == 0):
        past_row_numbers = 2 if are_serial(columns[0].cells) else 0
        sizes = sorted({size + 1, key_length(columns[:-2]), past_row_numbers})
        tables = [table_of(layout, columns, more) for more in sizes if more > size]
    if rivals:
        line = "count" if rivals[0].values else "observation"
        on_left = [t for t in (*tables, table) if all(c.index <= len(t.labels) for c in t.labels)]
        raise grid.ambiguity(
            f"it may hold one {line} a line.", list(map(choice_of, rivals + on_left))
        )
    named = [column for column in table.values if heads_labels(column.name)]
    if named and not tables and not options.row_labels:
        tables, size = [table._replace(labels=[*table.labels, *named])], named[0].index
    choices = list(map(choice_of, [*tables, table]))
    if tables:
        raise grid.ambiguity("its numbers may be labels or counts.", choices, column=size)
    if words := [column for column in table.labels if column.index >= size]:
        raise grid.not_a_number(layout.rows[0], words[0].index, choices)
    return table


def find_labels(layout: Layout, options: LayoutOptions) -> Layout:
    """The layout of a file of counts, whose header and total have been found."""
    if len(layout.columns) == 3:  # They may be two of labels and one of counts.
        layout = with_outer_labels(layout)
    if options.rows:
        return named_layout(layout, options)
    columns = list(layout.columns)
    while len(columns) > 2 and holds_remarks(columns[-1]):
        columns.pop()
    if options.row_labels is False or len(columns) < 2:
        return layout._replace(values=columns)
    headings = [column.name for column in columns[1:] if not is_total(column.name)]
    is_crosstab = is_text(columns[0].name) and are_rising(headings[-2:])
    rivals: list[Layout] = []
    for reading, verdict in line_layouts(layout, columns):
        overruled = (options.row_labels or options.by) and not reading.across[0].is_words
        if verdict and not rivals and (reading.values or not overruled):
            return reading
        if verdict is not False and not overruled and not is_crosstab:
            rivals.append(reading)
    return table_layout(layout, columns, options, rivals)
