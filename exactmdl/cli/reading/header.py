"""Whether the first row of a grid names its columns."""

from itertools import takewhile

from exactmdl.cli.reading.files import FileText
from exactmdl.cli.reading.formats import check_delimited
from exactmdl.cli.reading.grid import CellGrid, read_grid
from exactmdl.cli.reading.layout import MANY_LINES, Column, Layout, some_cells
from exactmdl.cli.reading.layout_options import Choice, LayoutOptions
from exactmdl.cli.reading.numerals import is_missing, is_number, is_text
from exactmdl.cli.reading.patterns import (
    Cells,
    are_evident_labels,
    are_rising,
    are_serial,
    are_years,
    look_like_codes,
    steps,
)
from exactmdl.cli.reading.tally import MISSING_CHOICES
from exactmdl.cli.reading.totals import counts_first, find_total
from exactmdl.cli.reading.vocabulary import heads_labels, heads_pivot
from exactmdl.codes import is_total

HEADER = Choice("take the first row for a header", header=True)
NO_HEADER = Choice("take the first row for data", header=False)
SAMPLE_ROWS = 1000  # A category that recurs at all mostly does so early.


def are_positions(cells: Cells) -> bool:
    """Whether they are 0, 1, ..., as pandas heads columns that have no name."""
    return list(cells) == [str(j) for j in range(len(cells))]


def recurs(column: Column) -> bool:
    """Whether its heading comes again, as a category does."""
    return column.name in column.levels and not column.is_distinct


def heads_numbers(column: Column) -> bool:
    return is_text(column.name) and is_number(column.cells[0])


def words_are_headings(columns: list[Column]) -> bool | None:
    """Whether a row with no number is a header."""
    again = [recurs(column) for column in columns if column.is_words and not column.is_distinct]
    if numeric := list(filter(heads_numbers, columns)):  # The word may be a slip for a number.
        return None if again and all(again) and not any(map(recurs, numeric)) else True
    if any(again):
        return False if all(again) else None
    return True


def may_name_variables(columns: list[Column]) -> bool:
    """Whether the first numbers of these columns of measurements are years, or count them."""
    edge, first = [column.name for column in columns], [columns[0].name, *columns[0].cells]
    if are_positions(edge) and all("." in cell for cell in some_cells(columns)):
        return True  # pandas gives every float a decimal point.
    goes_on = len(first) > 2 and len(steps(first)) == 1  # Such as x = 1, 2, 3.
    return (are_serial(edge) or are_years(edge)) and not goes_on


def numbers_are_headings(layout: Layout, counts: bool) -> bool | None:
    """Whether a row of numbers is a header. Words or empty cells may lead it, in the corner."""
    grid, columns = layout.grid, layout.columns
    corner = list(takewhile(lambda column: not column.name or is_text(column.name), columns))
    numbered = columns[len(corner) :]
    edge = [column.name for column in numbered if column.name]
    if grid.marks_labels(grid.rows[0], len(columns)) or are_evident_labels(edge):
        return True
    if are_positions(edge) and (len(corner) > 1 or any(c.is_words for c in numbered)):
        return True
    if corner and is_number(corner[-1].cells[0]):  # A crosstab has no count in its corner.
        named = heads_labels(corner[-1].name) or len(corner) > 1
        signs = [named, are_rising(corner[-1].cells), are_rising(edge) or are_positions(edge)]
        return sum(signs) >= 2 or None
    if corner and not corner[0].name:
        return True
    if any(map(heads_numbers, numbered)):
        return None
    if not counts:
        return None if numbered and may_name_variables(numbered) else False
    if len(layout.rows) < 2 or len(edge) < 2 or any(map(is_missing, edge)):
        return False  # No table would remain.
    counted = counts_first([r.cells[len(corner) :] for r in grid.rows]) if layout.total else None
    if counted is not None:
        return not counted
    if corner and heads_labels(corner[-1].name):
        return are_rising(edge) or None
    codes = look_like_codes(edge, some_cells(numbered))
    return None if codes or (corner and (are_rising(edge) or len(corner) > 1)) else False


def is_header(grid: CellGrid, options: LayoutOptions, counts: bool) -> bool | None:
    """Whether the first row is a header, or None in a doubt."""
    top = grid.rows[0]
    if len(grid.rows) == 1:
        return top.is_text
    sample = grid._replace(rows=grid.rows[:SAMPLE_ROWS])
    layout = Layout.of(sample, True, find_total(sample.rows[1:], None))
    if top.is_text:
        return words_are_headings(layout.columns)
    again = list(filter(recurs, layout.columns))
    if any(is_text(column.name) for column in again):
        return False
    coded = options.columns or (counts and all(column.is_few for column in again))
    if again and coded and all(top.cells) and not are_positions(top.cells):
        return False
    return numbers_are_headings(layout, counts)


def may_be_title(grid: CellGrid, options: LayoutOptions, counts: bool) -> bool:
    """Whether a first row of words stands above what may be the true header."""
    lower = grid._replace(rows=grid.rows[1:SAMPLE_ROWS])
    if len(lower.rows) < 2 or not grid.rows[0].is_text:
        return False
    if not lower.rows[0].is_text:  # The title of a pivot table heads only its first columns.
        top = grid.rows[0].cells
        short = counts and not top[-1]
        return short and (heads_pivot(top[0]) or is_header(lower, options, counts) is not False)
    columns = Layout.of(lower, True).columns
    if any(column.name in column.levels for column in columns):
        return False
    categories = len(lower.rows) > MANY_LINES and not all(c.is_distinct for c in columns)
    return any(map(heads_numbers, columns)) or (counts and categories)


def find_header(source: FileText, options: LayoutOptions, counts: bool) -> Layout:
    """A file's rows, header and total. Its numbers are `counts`, or else measurements."""
    if options.skip is None:
        check_delimited(source.text, source.name)
    grid, header = read_grid(source, options), options.header
    if counts and len(grid.positions) > 2 and options.missing != "keep":
        lone = [
            r
            for r in grid.rows[1:]
            if r.cells[0] and not any(r.cells[1:]) and not is_total(r.cells)
        ]
        if lone and not options.missing:  # It may head a section, or name the row labels.
            raise grid.ambiguity(
                "the row holds nothing after its first cell.", MISSING_CHOICES, lone[0], 1
            )
        grid = grid.without(lone)
    if header is not False and options.skip is None and may_be_title(grid, options, counts):
        top, second = grid.rows[:2]
        choices = [
            Choice("take this row for the header", skip=second.line - 1, header=True),
            Choice("take it for data", skip=top.line - 1),
        ]
        raise grid.ambiguity("it may be the header, under a title.", choices, second)
    if header is None:
        names = [*options.rows, *options.columns, *options.regressors, options.response]
        by_name = any(name and not name.replace(",", "").isdigit() for name in names)
        header = by_name or is_header(grid, options, counts)
    if header is None:
        raise grid.ambiguity("it may be a header or data.", [HEADER, NO_HEADER], grid.rows[0])
    return Layout.of(grid, header, find_total(grid.rows[header:], options.totals))
