"""The one reader of delimited files: text in, rows of cells out.

It finds the delimiter and sets aside titles, notes, and empty rows and columns. Whatever it set
aside goes into the report, and where a file can be read in two ways it stops and names the option.
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import click

from exactmdl.cli.options import Whole, together
from exactmdl.cli.output.report import Fact
from exactmdl.cli.output.text import below, listing
from exactmdl.cli.reading.files import file_name, read_text
from exactmdl.cli.reading.layout import (
    DELIMITERS,
    SAMPLE_LINES,
    Row,
    commented_header,
    find_delimiter,
    find_end,
    find_start,
    is_comment,
    split,
)
from exactmdl.cli.reading.numerals import MARKS, evident_mark, is_number, plain
from exactmdl.exact import ExactMDLError, InvalidInput, brief, read_number

GRID_OPTIONS = together(
    click.option(
        "--delimiter",
        type=click.Choice(list(DELIMITERS)),
        help="What separates cells. By default it is found from the file.",
    ),
    click.option("--decimal", type=click.Choice(list(MARKS)), help="The decimal mark."),
    click.option("--skip", type=Whole(), help="The number of lines above the table."),
    click.option(
        "--header/--no-header", default=None, help="Whether the first row names the columns."
    ),
)


class Grid(NamedTuple):
    """Rows of equal length, the header (if any) among them, and how they were found."""

    name: str
    rows: list[Row]
    delimiter: str
    decimal: str | None
    skipped: list[int]
    positions: list[int]  # Of each column in the file, from 1.

    def error(
        self, message: str, row: Row | None = None, column: int | None = None
    ) -> InvalidInput:
        place = self.name + (f", row {row.line}" if row else "")
        if column is not None:
            heading = self.rows[0].cells[column] if self.rows[0].is_text else ""
            place += f", column {self.positions[column]}"
            place += f" ({brief(heading)})" if heading and row is not self.rows[0] else ""
        return InvalidInput(f"{place}: {message}")

    def column(self, wanted: str, names: Sequence[str], option: str = "") -> int:
        """The index of a name. Letter case and spacing count only where they tell names apart."""
        found = [j for j, name in enumerate(names) if name == wanted] or [
            j
            for j, name in enumerate(names)
            if name.casefold().split() == wanted.casefold().split()
        ]
        if len(found) == 1:
            return found[0]
        problem = f"{len(found)} columns are" if found else "no column is"
        choice = f"The names are {listing(map(brief, names))}." if any(names) else "See --header."
        raise self.error(f"{problem} named {brief(wanted)}{option and f' ({option})'}. {choice}")

    def settled(self, rows: Sequence[Row], columns: Sequence[int], counts: bool = False) -> "Grid":
        """The grid with the decimal mark that these cells use. 1,198 alone does not tell."""
        decimal = self.decimal or evident_mark(row.cells[j] for row in rows for j in columns)
        if decimal:
            return self._replace(decimal=decimal)
        # Spreadsheets that write 1.198 for a thousand separate cells with semicolons or tabs.
        doubtful = ".," if self.delimiter in ("semicolon", "tab") else ","
        for row in rows:
            for j in columns:
                cell = row.cells[j]
                if cell.isdigit() or not set(cell) & set(doubtful) or not is_number(cell):
                    continue
                # A count is whole, and a column of three decimals would have them in every cell.
                bare = (r.cells[k].isdigit() for r in rows for k in columns)
                if counts and (self.delimiter == "comma" or any(bare)):
                    return self._replace(decimal="point" if "," in cell else "comma")
                as_point, as_comma = (plain(cell, name) for name in MARKS)
                advice = f"{as_point} (--decimal point) or {as_comma} (--decimal comma)"
                raise self.error(f"{cell} may mean {advice}.", row, j)
        return self._replace(decimal="point")

    def not_a_number(self, row: Row, column: int, advice: str) -> InvalidInput:
        cell = row.cells[column]
        problem = f"{brief(cell)} is not a number" if cell else "the cell is empty"
        wordy = row.is_text and (row.filled > 1 or len(row.cells) == 1)
        if wordy and self.rows[0].line < row.line < self.rows[-1].line:
            advice = f"Delete the row, or pass --skip {row.line - 1} if the table starts in it."
        elif is_number(cell):
            problem += f" with the decimal {self.decimal} of this file"
            advice = "Correct it, or see --decimal."
        return self.error(f"{problem}. {advice}".strip(), row, column)

    def number(self, row: Row, column: int, advice: str = "") -> Fraction:
        """One cell, exactly. The decimal mark must have been settled."""
        text = plain(row.cells[column], self.decimal or "point")
        if text is None:
            raise self.not_a_number(row, column, advice)
        try:
            return read_number(text, "The cell")
        except ExactMDLError as error:
            raise type(error)(str(self.error(str(error), row, column))) from None

    def cells(self, column: int) -> list[str]:
        """A column's cells below the first row."""
        return [row.cells[column] for row in self.rows[1:]]

    def without(self, columns: Sequence[int]) -> "Grid":
        """The grid less these columns."""
        if not columns:
            return self
        kept = [j for j in range(len(self.positions)) if j not in columns]
        rows = [Row(row.line, [row.cells[j] for j in kept]) for row in self.rows]
        return self._replace(rows=rows, positions=[self.positions[j] for j in kept])

    def facts(self) -> list[Fact]:
        """How the file was read, for the report."""
        layout = f"{self.delimiter}-separated, decimal {self.decimal or 'point'}"
        empty = sorted(set(range(1, self.positions[-1])) - set(self.positions))
        return [
            Fact("file", "File", self.name),
            Fact("layout", "Read as", layout),
            Fact("skipped_lines", None, self.skipped),
            Fact(None, "Skipped lines", listing(self.skipped)),
            Fact("empty_columns", "Empty columns skipped", empty),
        ]


def read_grid(
    path: str, delimiter: str | None = None, decimal: str | None = None, skip: int | None = None
) -> Grid:
    """Read a delimited file. With `skip`, the table starts right after that many lines."""
    return parse_grid(read_text(path), file_name(path), delimiter, decimal, skip)


def parse_grid(
    text: str,
    name: str,
    delimiter: str | None = None,
    decimal: str | None = None,
    skip: int | None = None,
) -> Grid:
    """`read_grid` for text that has been read already."""
    above = min(skip or 0, text.count("\n") + 1)
    if skip is None and text.lower().startswith("sep="):  # Excel's own declaration.
        above = 1
    text = below(text, above)
    delimiter = delimiter or find_delimiter(text)
    found = list(split(text, delimiter, above + 1))
    if found and found[-1].cells[-1].endswith("\0"):
        raise InvalidInput(f"{name}, row {found[-1].line}: a quotation mark is never closed.")
    rows = [row for row in found if not is_comment(row, delimiter)]
    sizes = Counter(row.filled for row in rows[:SAMPLE_LINES] if row.has_number)
    if not sizes:
        raise InvalidInput(f"{name} holds no rows of numbers.")
    usual = max(sizes, key=lambda size: (sizes[size], size))
    start = find_start(rows, usual, delimiter) if skip is None else 0
    for row in rows[:start]:
        if sum(map(is_number, row.cells)) >= max(2, row.filled - 1):
            raise InvalidInput(
                f"{name}, row {row.line}: numbers stand above the table that starts in row"
                f" {rows[start].line}. Pass --skip {rows[start].line - 1} to leave them out."
            )
    rows = rows[start:]
    rows = rows[: find_end(rows, usual, delimiter)]
    if not rows[0].is_text and (at := found.index(rows[0])):
        header = commented_header(found[at - 1], usual, delimiter)
        rows = [header, *rows] if header else rows
    kept = {row.line for row in rows}
    skipped = [*range(1, above + 1), *(row.line for row in found if row.line not in kept)]
    return squared(Grid(name, rows, delimiter, decimal, skipped, []))


def squared(grid: Grid) -> Grid:
    """Give all rows one length, and drop the columns that are empty throughout."""
    first, *body = grid.rows
    if body and len(first.cells) < len(longest := max(body, key=lambda r: len(r.cells)).cells):
        row = next(row for row in body if len(row.cells) == len(longest))
        # R and pandas print no heading above their row names.
        names = [r.cells[0] for r in body]
        numbered = ([str(i) for i in range(start, start + len(body))] for start in (0, 1))
        named = not any(map(is_number, names)) or names in numbered
        even = all(len(r.cells) == len(first.cells) + 1 for r in body)
        if first.is_text and named and even and grid.delimiter != "comma":
            first.cells.insert(0, "")
        elif first.is_text or not even:
            raise grid.error(
                f"it has {len(row.cells)} cells, but row {first.line} has {len(first.cells)}. Quote"
                f" a cell that holds a {grid.delimiter}, name every column, or see --delimiter and"
                " --skip.",
                row,
            )
    size = max(len(row.cells) for row in grid.rows)
    for row in grid.rows:
        row.cells.extend([""] * (size - len(row.cells)))
    empty = [j for j in range(size) if not any(row.cells[j] for row in grid.rows)]
    return grid._replace(positions=list(range(1, size + 1))).without(empty)
