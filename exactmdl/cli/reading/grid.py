"""The one reader of delimited files: text in, rows of cells out, and cells as numbers."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import takewhile
from string import ascii_uppercase
from typing import NamedTuple

from exactmdl.cli.output.report import Fact
from exactmdl.cli.output.text import below, listing
from exactmdl.cli.reading.extent import (
    DELIMITERS,
    FileRow,
    find_delimiter,
    find_table,
    is_comment,
    split,
)
from exactmdl.cli.reading.files import FileText
from exactmdl.cli.reading.layout_options import Ambiguity, Choice, LayoutOptions
from exactmdl.cli.reading.numerals import MARKS, are_words, is_number, plain, short_decimals
from exactmdl.cli.reading.patterns import are_distinct, are_serial
from exactmdl.exact import ExactMDLError, InvalidInput, brief, read_number

SHORT_COUNT = 100  # Digits. Python refuses to read thousands of them.
NO_CORNER = Choice("take the first row for the names of all columns but the first", header=True)
# pandas prints the name of the row labels on a padded line of its own, under the header.
PANDAS_PRINTOUT = re.compile(
    r"\A(?:\S+(?: \S+)*|)(  .*)\n[^\s\d]\S*(?: [^\s\d]\S*)*   +\n(?=\S.*  )"
)


def column_letters(position: int) -> str:
    """A spreadsheet's name for a column.

    >>> column_letters(1), column_letters(28)
    ('A', 'AB')
    """
    before, letter = divmod(position - 1, len(ascii_uppercase))
    return (column_letters(before) if before else "") + ascii_uppercase[letter]


class CellGrid(NamedTuple):
    """Rows of equal length, the header (if any) among them, and how they were found."""

    source: FileText
    rows: list[FileRow]
    delimiter: str
    decimal: str | None
    skipped: list[int]
    positions: list[int]  # Of each column in the file, from 1.

    def error(
        self, message: str, row: FileRow | None = None, column: int | None = None
    ) -> InvalidInput:
        """An error whose message starts with its place in the file."""
        place = [self.source.name]
        if row:
            place.append(f"row {row.line}")
        if column is not None:
            top, position = self.rows[0], self.positions[column]
            is_headed = top.is_text and top.cells[column] and row is not top
            heading = f" ({brief(top.cells[column])})" if is_headed else ""
            place.append(f"column {position}{heading}")
            if row and self.source.sheet:
                place.append(f"cell {column_letters(position)}{row.line}")
        return InvalidInput(f"{', '.join(place)}: {message}")

    def ambiguity(
        self,
        message: str,
        choices: Sequence[Choice],
        row: FileRow | None = None,
        column: int | None = None,
    ) -> Ambiguity:
        return Ambiguity(str(self.error(message, row, column)), choices)

    def line(self, row: FileRow) -> str:
        """The line of the file on which a row starts."""
        return below(self.source.text, row.line - 1).partition("\n")[0]

    def quotes_only_labels(self, row: FileRow, size: int) -> bool:
        """Whether just so many of a row's first cells stand in quotation marks, as R's labels do.

        The marks say nothing if a cell needs them, or if all cells of the file have them.
        """
        labels = list(filter(None, row.cells[:size]))
        quoted = list(filter(None, re.findall(r'"([^"]*)"', self.line(row))))
        if not labels or labels != quoted:
            return False
        marks_are_needed = any(is_number(cell) and ("," in cell or " " in cell) for cell in labels)
        second = self.rows[1] if len(self.rows) > 1 else self.rows[0]
        all_are_quoted = self.line(second).count('"') >= 2 * second.filled
        return not marks_are_needed and not all_are_quoted

    def without(self, rows: Sequence[FileRow]) -> "CellGrid":
        lines = {row.line for row in rows}
        kept = [row for row in self.rows if row.line not in lines]
        return self._replace(rows=kept, skipped=sorted([*self.skipped, *lines]))

    def not_a_number(self, row: FileRow, column: int, choices: Sequence[Choice] = ()) -> Ambiguity:
        cell = row.cells[column]
        problem = f"{brief(cell)} is not a number" if cell else "the cell is empty"
        if is_number(cell):
            problem += f" with the decimal {self.decimal} of this file"
        return self.ambiguity(f"{problem}.", choices, row, column)

    def number(self, row: FileRow, column: int) -> Fraction:
        """One cell, exactly. The decimal mark must have been settled."""
        text = plain(row.cells[column], self.decimal or "point")
        if text is None:
            raise self.not_a_number(row, column)
        try:
            return read_number(text, "The cell")
        except ExactMDLError as error:
            raise type(error)(str(self.error(str(error), row, column))) from None

    def numbers(self, rows: Sequence[FileRow], column: int) -> list[Fraction]:
        """A column's cells, exactly."""
        cells = [row.cells[column] for row in rows]
        decimal_mark = MARKS[self.decimal or "point"]
        values = short_decimals(cells, decimal_mark)
        if values:
            return values
        return [self.number(row, column) for row in rows]

    def whole(self, row: FileRow, column: int) -> int:
        """One cell as a count."""
        cell = row.cells[column]
        if cell.isascii() and cell.isdigit() and len(cell) < SHORT_COUNT:
            return int(cell)
        if not cell:
            raise self.error("the cell is empty. Write 0 for a count of zero.", row, column)
        value = self.number(row, column)
        if value < 0 or value.denominator != 1:
            other = "comma" if self.decimal == "point" else "point"
            otherwise = plain(cell, other)
            choices = [Choice(f"read {otherwise}", decimal=other)] if otherwise else []
            problem = f"{brief(cell)} is not a count (0, 1, 2, ...)."
            raise self.ambiguity(problem, choices, row, column)
        return value.numerator

    def facts(self) -> list[Fact]:
        """How the file was read, for the report."""
        layout = f"{self.delimiter}-separated, decimal {self.decimal or 'point'}"
        empty = sorted(set(range(1, self.positions[-1])) - set(self.positions))
        return [
            *self.source.facts(),
            Fact("layout", "Read as", "workbook" if self.source.sheet else layout),
            Fact("skipped_lines", None, self.skipped),
            Fact(None, "Skipped lines", listing(self.skipped)),
            Fact("empty_columns", "Empty columns skipped", empty),
        ]


def lines_to_skip(text: str, skip: int | None) -> int:
    """Return how many lines --skip leaves out, or else 1 for Excel's declaration `sep=;`."""
    if skip is not None:
        return min(skip, text.count("\n") + 1)
    declaration = "sep="
    return 1 if text[: len(declaration)].lower() == declaration else 0


def read_grid(source: FileText, options: LayoutOptions) -> CellGrid:
    """The table in a text, less titles, notes, and empty rows and columns."""
    above = lines_to_skip(source.text, options.skip)
    text = PANDAS_PRINTOUT.sub(r'""\1\n\n', below(source.text, above))  # Make an empty corner.
    given_delimiter = "comma" if source.sheet else options.delimiter
    delimiter = given_delimiter or find_delimiter(text)
    found = split(text, delimiter, above + 1)
    if found and found[-1].cells[-1].endswith("\0"):
        place = f"{source.name}, row {found[-1].line}"
        raise InvalidInput(f"{place}: a quotation mark is never closed.")
    rows = find_table(found, delimiter, titles=options.skip is None)
    if not rows:
        raise InvalidInput(f"{source.name} holds no rows.")
    skipped = list(range(1, above + 1))
    if len(rows) < len(found):
        skipped += sorted({row.line for row in found} - {row.line for row in rows})
    grid = CellGrid(source, rows, delimiter, options.decimal, skipped, [])
    for row in takewhile(lambda row: row.line < rows[0].line, found):
        if row.is_numbers and not is_comment(row, delimiter):
            skip = Choice("leave out all that is above it", skip=rows[0].line - 1)
            problem = f"numbers stand above the table that starts in row {rows[0].line}."
            raise grid.ambiguity(problem, [skip], row)
    return rectangular(grid, options)


def lacks_corner(grid: CellGrid, options: LayoutOptions) -> bool:
    """Whether a first row that is one cell short lacks only a heading above the row names.

    R and pandas print none. But the extra cell may also come from a number such as 1,198 or 2,5.
    """
    top, *body = grid.rows
    names = [row.cells[0] for row in body]
    quoted = all(grid.line(row).startswith('"') for row in (top, body[0]))  # As R writes names.
    if (options.header or quoted) and are_distinct(names):
        return True
    if grid.delimiter == "comma":
        return top.is_text and are_serial(names) and are_words([row.cells[1] for row in body])
    return top.is_text and (are_serial(names) or are_words(names))


def complete_first_row(grid: CellGrid, options: LayoutOptions, size: int) -> None:
    """Give a first row of fewer than `size` cells the empty corner that it lacks, or refuse it.

    A row whose last cells are written out as empty is left as it is.
    """
    top, *body = grid.rows
    mark = DELIMITERS[grid.delimiter]
    first_line, second_line = grid.line(top), grid.line(body[0])
    ends_in_empty_cell = mark != " " and first_line.endswith(mark)
    if ends_in_empty_cell and first_line.count(mark) == second_line.count(mark):
        return  # Spreadsheets give all lines as many cells.
    is_one_short = all(len(row.cells) == len(top.cells) + 1 for row in body)
    if is_one_short and lacks_corner(grid, options):
        top.cells = ("", *top.cells)
        return
    problem = (
        f"it has {size} cells, but row {top.line} has {len(top.cells)}. Fill in a missing"
        f" cell, or quote one that holds a {grid.delimiter}."
    )
    choices = [NO_CORNER] if is_one_short else []
    if mark == " " and top.has_number and not top.is_numbers:  # Such as Table 1.
        choices = [Choice("take that row for a title", skip=top.line)]
    longest = next(row for row in body if len(row.cells) == size)
    raise grid.ambiguity(problem, choices, longest)


def rectangular(grid: CellGrid, options: LayoutOptions) -> CellGrid:
    """Give all rows one length, and drop the empty columns."""
    rows = grid.rows
    sizes = {len(row.cells) for row in rows}
    size = max(sizes)
    if len(rows[0].cells) < size:
        complete_first_row(grid, options, size)
    if len(sizes) > 1:
        for row in rows:
            row.cells += ("",) * (size - len(row.cells))
    kept = [j for j in range(size) if any(row.cells[j] for row in rows)]
    if len(kept) < size:
        rows = [FileRow(row.line, tuple(row.cells[j] for j in kept)) for row in rows]
    return grid._replace(rows=rows, positions=[j + 1 for j in kept])
