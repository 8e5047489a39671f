"""Whether the first row of a grid names its columns.

The tests here take that row for a header on trial, so a column's `name` is its first cell. The
flag `counts` says whether the file's numbers are counts, or else measurements.
"""

from itertools import takewhile

from exactmdl.cli.reading.files import FileText
from exactmdl.cli.reading.formats import check_delimited
from exactmdl.cli.reading.grid import CellGrid, read_grid
from exactmdl.cli.reading.layout import (
    MANY_LINES,
    SHORTEST_SIDE,
    Column,
    Layout,
    LayoutVerdict,
    some_cells,
)
from exactmdl.cli.reading.layout_options import Choice, LayoutOptions
from exactmdl.cli.reading.numerals import is_missing, is_number, is_text
from exactmdl.cli.reading.patterns import (
    SHORTEST_PROGRESSION,
    Cells,
    are_evident_labels,
    are_rising,
    are_serial,
    are_years,
    look_like_codes,
    steps,
)
from exactmdl.cli.reading.tally import MISSING_CHOICES
from exactmdl.cli.reading.totals import find_total, total_includes_first
from exactmdl.cli.reading.vocabulary import heads_labels, heads_pivot
from exactmdl.codes import is_total

HEADER = Choice("take the first row for a header", header=True)
NO_HEADER = Choice("take the first row for data", header=False)
SAMPLE_ROWS = 1000  # A category that recurs at all mostly does so early.
SIGNS_OF_A_CROSSTAB = 2  # Of three. A row of data may well show one, such as rising numbers.


def are_positions(cells: Cells) -> bool:
    """Tell whether the cells are 0, 1, ..., as pandas heads columns that have no name."""
    return list(cells) == [str(j) for j in range(len(cells))]


def heading_recurs(column: Column) -> bool:
    """Tell whether a column's heading comes again below, as a category does."""
    return column.name in column.levels and not column.is_distinct


def is_word_over_number(column: Column) -> bool:
    return is_text(column.name) and is_number(column.cells[0])


def words_are_headings(columns: list[Column]) -> LayoutVerdict:
    """Decide whether a first row with no number is a header."""
    categories = [column for column in columns if column.is_words and not column.is_distinct]
    recurring = list(filter(heading_recurs, categories))
    looks_like_data = bool(categories) and recurring == categories
    over_numbers = list(filter(is_word_over_number, columns))
    if over_numbers:
        may_be_slips = looks_like_data and not any(map(heading_recurs, over_numbers))
        return "ambiguous" if may_be_slips else "yes"  # A word may be a slip for a number.
    if looks_like_data:
        return "no"
    return "ambiguous" if recurring else "yes"


def may_name_variables(columns: list[Column]) -> bool:
    """Tell whether the first numbers of these columns of measurements are years, or count them."""
    headings = [column.name for column in columns]
    if are_positions(headings) and all("." in cell for cell in some_cells(columns)):
        return True  # pandas gives every float a decimal point.
    first = [columns[0].name, *columns[0].cells]
    if len(first) >= SHORTEST_PROGRESSION and len(steps(first)) == 1:  # Such as x = 1, 2, 3.
        return False
    return are_serial(headings) or are_years(headings)


def numbers_are_headings(layout: Layout, counts: bool) -> LayoutVerdict:
    """Decide whether a first row with numbers is a header.

    The *corner* is the columns at its start that are headed by words or by nothing. The tests run
    from the surest sign to the weakest, and the first that applies decides.
    """
    grid, columns = layout.grid, layout.columns
    corner = list(takewhile(lambda column: not column.name or is_text(column.name), columns))
    rest = columns[len(corner) :]
    headings = [column.name for column in rest if column.name]
    if grid.quotes_only_labels(grid.rows[0], len(columns)) or are_evident_labels(headings):
        return "yes"
    if are_positions(headings) and (len(corner) > 1 or any(c.is_words for c in rest)):
        return "yes"
    if corner and is_number(corner[-1].cells[0]):  # A crosstab has no count in its corner.
        return "yes" if looks_like_crosstab(corner, headings) else "ambiguous"
    if corner and not corner[0].name:
        return "yes"
    if any(map(is_word_over_number, rest)):
        return "ambiguous"
    if counts:
        return numbers_head_counts(layout, corner, headings)
    return "ambiguous" if rest and may_name_variables(rest) else "no"


def looks_like_crosstab(corner: list[Column], headings: Cells) -> bool:
    """Tell whether enough signs show that the numbers along both edges are categories."""
    signs = [
        heads_labels(corner[-1].name) or len(corner) > 1,
        are_rising(corner[-1].cells),
        are_rising(headings) or are_positions(headings),
    ]
    return signs.count(True) >= SIGNS_OF_A_CROSSTAB


def numbers_head_counts(layout: Layout, corner: list[Column], headings: Cells) -> LayoutVerdict:
    """Decide `numbers_are_headings` for a table, where the row may as well be one of counts."""
    if len(layout.rows) < SHORTEST_SIDE or len(headings) < SHORTEST_SIDE:
        return "no"  # No table would remain.
    if any(map(is_missing, headings)):
        return "no"
    if layout.total:
        is_counted = total_includes_first([row.cells[len(corner) :] for row in layout.grid.rows])
        if is_counted is not None:
            return "no" if is_counted else "yes"
    if corner and heads_labels(corner[-1].name):
        return "yes" if are_rising(headings) else "ambiguous"
    if look_like_codes(headings, some_cells(layout.columns[len(corner) :])):
        return "ambiguous"
    if len(corner) > 1 or (corner and are_rising(headings)):
        return "ambiguous"
    return "no"


def is_observation(layout: Layout, options: LayoutOptions, counts: bool) -> bool:
    """Tell whether a first row with numbers holds categories that come again below it."""
    recurring = list(filter(heading_recurs, layout.columns))
    if not recurring:
        return False
    if any(is_text(column.name) for column in recurring):
        return True
    top = layout.grid.rows[0].cells
    if not all(top) or are_positions(top):
        return False
    if options.columns:  # The user has said that the columns hold categories.
        return True
    return counts and all(column.has_few_levels for column in recurring)


def is_header(grid: CellGrid, options: LayoutOptions, counts: bool) -> LayoutVerdict:
    """Decide whether the first row is a header."""
    top = grid.rows[0]
    if len(grid.rows) == 1:
        return "yes" if top.is_text else "no"
    sample = grid._replace(rows=grid.rows[:SAMPLE_ROWS])
    layout = Layout.of(sample, header=True, total=find_total(sample.rows[1:], None))
    if top.is_text:
        return words_are_headings(layout.columns)
    if is_observation(layout, options, counts):
        return "no"
    return numbers_are_headings(layout, counts)


def may_be_title(grid: CellGrid, options: LayoutOptions, counts: bool) -> bool:
    """Tell whether a first row of words stands above what may be the true header."""
    top = grid.rows[0]
    lower = grid._replace(rows=grid.rows[1:SAMPLE_ROWS])
    if len(lower.rows) < 2 or not top.is_text:
        return False
    if not lower.rows[0].is_text:
        # The title of a pivot table heads only its first columns.
        if not counts or top.cells[-1]:
            return False
        return heads_pivot(top.cells[0]) or is_header(lower, options, counts) != "no"
    columns = Layout.of(lower, header=True).columns
    if any(column.name in column.levels for column in columns):
        return False
    if any(map(is_word_over_number, columns)):
        return True
    has_categories = len(lower.rows) > MANY_LINES and not all(c.is_distinct for c in columns)
    return counts and has_categories


def without_lone_labels(grid: CellGrid, options: LayoutOptions) -> CellGrid:
    """Leave out the rows that hold only a first cell, if --missing says so.

    Such a row may head a section or name the row labels, or it may be a category with no counts.
    """
    if len(grid.positions) <= 2 or options.missing == "keep":
        return grid
    lone = [row for row in grid.rows[1:] if row.cells[0] and not any(row.cells[1:])]
    lone = [row for row in lone if not is_total(row.cells)]
    if lone and not options.missing:
        problem = "the row holds nothing after its first cell."
        raise grid.ambiguity(problem, MISSING_CHOICES, lone[0], column=1)
    return grid.without(lone)


def names_a_heading(options: LayoutOptions) -> bool:
    """Tell whether an option calls a column by its heading, and not by its number."""
    names = [*options.rows, *options.columns, *options.regressors, options.response]
    return any(name and not name.replace(",", "").isdigit() for name in names)


def has_header(grid: CellGrid, options: LayoutOptions, counts: bool) -> bool:
    """Tell whether the first row is a header, by the options or by its cells, or else raise."""
    if options.header is False:
        return False
    if options.skip is None and may_be_title(grid, options, counts):
        top, second = grid.rows[:2]
        choices = [
            Choice("take this row for the header", skip=second.line - 1, header=True),
            Choice("take it for data", skip=top.line - 1),
        ]
        raise grid.ambiguity("it may be the header, under a title.", choices, second)
    if options.header or names_a_heading(options):
        return True
    verdict = is_header(grid, options, counts)
    if verdict == "ambiguous":
        raise grid.ambiguity("it may be a header or data.", [HEADER, NO_HEADER], grid.rows[0])
    return verdict == "yes"


def find_header(source: FileText, options: LayoutOptions, counts: bool) -> Layout:
    """Return a file's layout with its header and its total found, but no part for any column."""
    if options.skip is None:
        check_delimited(source.text, source.name)
    grid = read_grid(source, options)
    if counts:
        grid = without_lone_labels(grid, options)
    header = has_header(grid, options, counts)
    body = grid.rows[1:] if header else grid.rows
    return Layout.of(grid, header, find_total(body, options.totals))
