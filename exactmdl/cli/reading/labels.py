"""Which columns of a file hold labels, and which hold its numbers.

The labels of a table stand on its left, so its columns are tested from the left until one holds
counts. Labels may be numbers too. Those that show a pattern, such as 1, 2, 3, are called *codes*.
"""

import re
from itertools import groupby

from exactmdl.cli.reading.layout import SHORTEST_SIDE, Column, Layout, LayoutVerdict, some_cells
from exactmdl.cli.reading.layout_options import Choice, LayoutOptions
from exactmdl.cli.reading.lines import (
    COLUMNS_OF_A_TALLY,
    REPEATS,
    are_crossed,
    key_length,
    line_layouts,
    may_be_labels,
    with_outer_labels,
)
from exactmdl.cli.reading.numerals import is_amount, is_number, is_text
from exactmdl.cli.reading.patterns import (
    SHORTEST_PROGRESSION,
    YEAR,
    are_distinct,
    are_evident_labels,
    are_of_one_kind,
    are_rising,
    are_serial,
    are_years,
    look_like_codes,
    steps,
    whole_numbers,
)
from exactmdl.cli.reading.totals import total_includes_first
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
    """Tell whether a column is headed as notes, or holds words that never repeat."""
    if heads_notes(column.name):  # In French and German a note is a mark.
        return not any(map(is_number, column.levels))
    if len(column.cells) < 2:
        return False
    all_words = all(is_text(cell) and not re.search(r"\d", cell) for cell in column.cells)
    return all_words and column.is_distinct


def names_observations(layout: Layout, column: Column) -> LayoutVerdict:
    """Decide whether a column of a regression's data only names or numbers the rows."""
    if column.index == 0 and first_names_observations(layout, column):
        return "yes"
    if holds_remarks(column):
        return "yes"
    if heads_nothing(column.name):
        is_index = bool(whole_numbers(column.cells)) and column.is_distinct
        return "yes" if is_index else "no"
    if heads_numbering(column.name):
        if counts_up(column):
            return "yes"
        return "ambiguous" if may_be_identifiers(column) else "no"
    if counts_up(column) and not is_headed_as_variable(column):
        return "ambiguous"
    return "no"


def first_names_observations(layout: Layout, first: Column) -> bool:
    """Tell whether the first column is quoted as R's row names are, is unheaded, or is words."""
    if not layout.header and layout.grid.quotes_only_labels(layout.rows[0], 1):
        return True
    if heads_nothing(first.name):
        return True
    return first.is_words and not any(map(is_amount, first.cells))


def counts_up(column: Column) -> bool:
    """Tell whether a column counts from 0 or 1. The first may start anywhere but at a year."""
    cells = column.cells
    if len(cells) < SHORTEST_PROGRESSION:
        return False
    if are_serial(cells):
        return True
    return column.index == 0 and steps(cells) == {1} and not are_years(cells)


def may_be_identifiers(column: Column) -> bool:
    """Tell whether a column under a heading such as `id` holds numbers that never repeat."""
    if column.name.casefold() == "index":  # An index may be of prices.
        return False
    return is_number(column.cells[0]) and column.is_distinct


def is_headed_as_variable(column: Column) -> bool:
    """Tell whether a column's name is one such as `t` or `dose`, or a number after the first."""
    if column.index > 0:
        return heads_variable(column.name) or column.name.isdigit()
    # R heads row names X when it reads its own file back.
    return heads_variable(column.name) and column.name != "X"


def holds_labels(
    layout: Layout, columns: list[Column], at: int, options: LayoutOptions
) -> LayoutVerdict:
    """Decide whether the column at this index of a table holds labels, given that all before do.

    The tests run from the surest sign to the weakest, and the first that applies decides.
    """
    column, after = columns[at], columns[at + 1 :]
    if column.is_words or is_under_empty_corner(columns, at) or is_left_of_totals(layout, at):
        return "yes"
    if at == 0:
        if first_evidently_holds_labels(layout, column, after[0]):
            return "yes"
        if any(map(is_text, column.cells)):  # Grades such as K, 1, 2, or else a mistyped count.
            return "yes" if heads_labels(column.name) else "ambiguous"
    if len(after) < SHORTEST_SIDE:  # No table would remain.
        return "no"
    if is_total(after[-1].name):
        is_counted = total_includes_first([c.cells for c in columns[at:]])
        if is_counted is not None:
            return "no" if is_counted else "yes"
    if is_edge_of_crosstab(column, after, is_first=at == 0):
        return "yes"
    like_codes = look_like_codes(column.cells, some_cells(after))
    if at == 0:
        return first_numbers_are_labels(column, like_codes)
    return later_numbers_are_labels(columns, at, like_codes, options)


def is_under_empty_corner(columns: list[Column], at: int) -> bool:
    """Tell whether the header is empty above this column and all before it."""
    return not any(column.name for column in columns[: at + 1])


def is_left_of_totals(layout: Layout, at: int) -> bool:
    """Tell whether the row of totals has its label in this column or in a later one."""
    return layout.total is not None and any(map(is_total, layout.total.cells[at:]))


def first_evidently_holds_labels(layout: Layout, first: Column, second: Column) -> bool:
    """Tell whether its cells, its neighbour or its quotation marks show a first column's labels."""
    has_no_number = not any(map(is_number, first.cells))
    if has_no_number or are_evident_labels(first.cells):
        return True
    return second.is_words or layout.grid.quotes_only_labels(layout.rows[0], 1)


def is_edge_of_crosstab(column: Column, after: list[Column], is_first: bool) -> bool:
    """Tell whether a word heads the column, and rising numbers head those after it.

    A first column must also rise itself, or have a heading such as `year`.
    """
    headings = [c.name for c in after if not is_total(c.name)]
    if not is_text(column.name) or not are_rising(headings):
        return False
    return not is_first or are_rising(column.cells) or heads_labels(column.name)


def is_grouped(column: Column) -> bool:
    """Tell whether a column has several values, which repeat, and equal ones stand together."""
    runs = len(list(groupby(column.cells)))
    return runs == len(column.levels) and 1 < runs <= len(column.cells) / REPEATS


def first_numbers_are_labels(column: Column, like_codes: bool) -> LayoutVerdict:
    """Decide `holds_labels` for a first column of numbers that nothing around it explains."""
    under_word = is_text(column.name)
    if under_word and column.is_distinct:
        headed_as_labels = heads_labels(column.name) or heads_numbering(column.name)
        has_pattern = like_codes or are_rising(column.cells)
        return "yes" if headed_as_labels and has_pattern else "ambiguous"
    if like_codes or heads_labels(column.name):
        return "ambiguous"
    return "ambiguous" if under_word and is_grouped(column) else "no"


def later_numbers_are_labels(
    columns: list[Column], at: int, like_codes: bool, options: LayoutOptions
) -> LayoutVerdict:
    """Decide `holds_labels` for a column of numbers that follows some columns of labels."""
    column = columns[at]
    labels_repeat = key_length(columns[:at]) == 0
    holds_years = all(map(YEAR.fullmatch, column.cells))
    if heads_labels(column.name) and (labels_repeat or holds_years):
        return "yes"
    if labels_repeat:
        more_labels_would_do = key_length(columns[:-SHORTEST_SIDE]) > 0
        if more_labels_would_do and not repeats_are_pooled(columns[: at + 1], options):
            return "ambiguous"
    if options.row_labels:
        return "no"
    if at == 1 and holds_row_numbers(columns[0]) and column.is_distinct:
        # Then this column is as good as the first.
        headings_differ = not are_of_one_kind([c.name for c in columns[1:]])
        return "ambiguous" if like_codes or headings_differ else "no"
    if heads_labels(column.name) or (holds_years and is_text(column.name)):
        return "ambiguous"
    return "no"


def repeats_are_pooled(columns: list[Column], options: LayoutOptions) -> bool:
    """Tell whether --by accounts for repeated labels, so that the last column need not hold any."""
    if not options.by:
        return False
    return bool(options.row_labels) or not are_crossed(columns)


def holds_row_numbers(column: Column) -> bool:
    """Tell whether a column counts from 0 or 1, under an empty heading or one such as `id`."""
    return are_serial(column.cells) and not may_be_labels(column)


def only_names_rows(first: Column, second: Column) -> bool:
    """Tell whether a first column of numbers adds nothing to the words in the second."""
    if not second.is_words:
        return False
    if first.is_distinct and second.is_distinct and whole_numbers(first.cells):
        return True
    return are_serial(first.cells)


def has_letters(column: Column) -> bool:
    return any(map(str.isalpha, "".join(column.levels)))


def table_of(layout: Layout, columns: list[Column], size: int) -> Layout:
    """Return the table whose labels are the first `size` columns, and any later ones of words."""
    later_words = [column for column in columns[size:] if column.is_words and has_letters(column)]
    labels = columns[:size] + later_words
    if size > 1 and only_names_rows(labels[0], labels[1]):
        labels = labels[1:]
    values = [column for column in columns[size:] if column not in later_words]
    return layout._replace(labels=labels, values=values)


def choice_of(layout: Layout) -> Choice:
    """Return the options that ask for this layout."""
    rows = layout.references(layout.labels)
    columns = layout.references(layout.across)
    if columns and layout.values:
        (count,) = layout.references(layout.values)
        return Choice("read one count a line", rows=rows, columns=columns, count_column=count)
    if columns:
        return Choice("read one observation a line", rows=rows, columns=columns)
    if not rows:
        return Choice("count the first column", row_labels=False)
    if list(layout.labels) == layout.columns[:1]:
        return Choice("take the first column alone for labels", row_labels=True)
    return Choice("take those columns for labels", rows=rows)


def named_layout(layout: Layout, options: LayoutOptions) -> Layout:
    """Return the layout that --rows, --columns and --count name."""
    labels = layout.named(options.rows, "--rows")
    across = layout.named(options.columns, "--columns")
    values = []
    if options.count_column is not None:
        values.append(layout.column(options.count_column, "--count"))
    named = labels + across + values
    if not are_distinct(named):
        raise InvalidInput("--rows, --columns and --count must name different columns.")
    if not across:  # It is a table. All else is counts, but for row numbers before the labels.
        first = layout.columns[0]
        may_number_rows = heads_nothing(first.name) or are_serial(first.cells)
        second_is_label = any(label.index == 1 for label in labels)
        start = 1 if may_number_rows and second_is_label else 0
        values = [column for column in layout.columns[start:] if column not in labels]
    return layout._replace(labels=labels, across=across, values=values)


def count_labels(layout: Layout, columns: list[Column], options: LayoutOptions) -> tuple[int, bool]:
    """Return how many of the first columns surely hold labels, and whether the next one may."""
    start = 1 if options.row_labels else 0
    for at in range(start, len(columns)):
        verdict = holds_labels(layout, columns, at, options)
        if verdict != "yes":
            return at, verdict == "ambiguous"
    return len(columns), False


def tables_with_more_labels(layout: Layout, columns: list[Column], size: int) -> list[Layout]:
    """Return the likely tables that have more than `size` columns of labels."""
    enough_to_tell_rows_apart = key_length(columns[:-SHORTEST_SIDE])
    sizes = {size + 1, enough_to_tell_rows_apart}
    if are_serial(columns[0].cells):
        sizes.add(2)  # Row numbers, and then the labels.
    return [table_of(layout, columns, more) for more in sorted(sizes) if more > size]


def has_labels_on_left(table: Layout) -> bool:
    """Tell whether at most one other column, such as row numbers, stands before the last label."""
    return all(column.index <= len(table.labels) for column in table.labels)


def table_layout(
    layout: Layout, columns: list[Column], options: LayoutOptions, rivals: list[Layout]
) -> Layout:
    """Return the layout of a table, or raise an Ambiguity.

    `rivals` are the layouts with one count or one observation a line that the file may have too.
    """
    grid = layout.grid
    size, next_may_be_labels = count_labels(layout, columns, options)
    table = table_of(layout, columns, size)
    alternatives = []
    if next_may_be_labels or (rivals and size == 0):
        alternatives = tables_with_more_labels(layout, columns, size)
    if rivals:
        kind = "count" if rivals[0].values else "observation"
        tables = list(filter(has_labels_on_left, [*alternatives, table]))
        choices = list(map(choice_of, rivals + tables))
        raise grid.ambiguity(f"it may hold one {kind} a line.", choices)
    unclear_column = size
    headed_as_labels = [column for column in table.values if heads_labels(column.name)]
    if headed_as_labels and not alternatives and not options.row_labels:
        alternatives = [table._replace(labels=[*table.labels, *headed_as_labels])]
        unclear_column = headed_as_labels[0].index
    choices = list(map(choice_of, [*alternatives, table]))
    if alternatives:
        raise grid.ambiguity("its numbers may be labels or counts.", choices, column=unclear_column)
    words_among_counts = [column for column in table.labels if column.index >= size]
    if words_among_counts:
        raise grid.not_a_number(layout.rows[0], words_among_counts[0].index, choices)
    return table


def is_headed_as_crosstab(columns: list[Column]) -> bool:
    """Tell whether a word starts the header, and two rising numbers end it, totals aside."""
    headings = [column.name for column in columns[1:] if not is_total(column.name)]
    return is_text(columns[0].name) and are_rising(headings[-SHORTEST_SIDE:])


def find_labels(layout: Layout, options: LayoutOptions) -> Layout:
    """Give each column its part, in a file of counts whose header and total have been found."""
    if len(layout.columns) == COLUMNS_OF_A_TALLY:
        layout = with_outer_labels(layout)
    if options.rows:
        return named_layout(layout, options)
    columns = list(layout.columns)
    while len(columns) > SHORTEST_SIDE and holds_remarks(columns[-1]):
        columns.pop()
    if options.row_labels is False or len(columns) < SHORTEST_SIDE:
        return layout._replace(values=columns)
    options_suggest_table = bool(options.row_labels or options.by)
    is_crosstab = is_headed_as_crosstab(columns)
    rivals: list[Layout] = []
    for candidate, verdict in line_layouts(layout, columns):
        if verdict == "no":
            continue
        is_overruled = options_suggest_table and not candidate.across[0].is_words
        is_evident = verdict == "yes" and not rivals
        has_one_count_a_line = bool(candidate.values)
        if is_evident and (has_one_count_a_line or not is_overruled):
            return candidate
        if not is_overruled and not is_crosstab:
            rivals.append(candidate)
    return table_layout(layout, columns, options, rivals)
