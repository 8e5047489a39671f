"""The one reader of delimited files: text in, rows of cells out.

It finds the delimiter and sets aside titles, notes, and empty rows and columns. Whatever it set
aside goes into the report, and where a file can be read in two ways it stops and names the option.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import click

from exactmdl.cli.options import Whole, together
from exactmdl.cli.output.report import Fact
from exactmdl.cli.output.text import below, listing
from exactmdl.cli.reading.files import ENCODING, Text, normal, read_file
from exactmdl.cli.reading.layout import DELIMITERS, Row, find_delimiter, find_table, split
from exactmdl.cli.reading.numerals import MARKS, evident_mark, is_number, plain, short_decimals
from exactmdl.exact import ExactMDLError, InvalidInput, brief, read_number

SHORT_COUNT = 100  # Digits. Python refuses to read thousands of them.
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
FILE_OPTIONS = together(
    ENCODING, click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
)


class Grid(NamedTuple):
    """Rows of equal length, the header (if any) among them, and how they were found."""

    name: str
    rows: list[Row]
    delimiter: str
    decimal: str | None
    skipped: list[int]
    positions: list[int]  # Of each column in the file, from 1.
    source: Text | None = None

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
        wanted = normal(wanted)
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

    def columns(self, wanted: Sequence[str], names: Sequence[str], option: str) -> list[int]:
        """The indices of names that are given one by one, or as a,b,c."""
        parts = ([text] if normal(text) in names else text.split(",") for text in wanted)
        return [self.column(name, names, option) for part in parts for name in part]

    def names(self, header: bool) -> list[str]:
        """The names of the columns. Without a header they are 1, 2, ..."""
        if not header:
            return [str(j + 1) for j in range(len(self.positions))]
        first, *others = self.rows[0].cells
        return [first.removeprefix("# "), *others]

    def settled(self, rows: Sequence[Row], columns: Sequence[int], counts: bool = False) -> "Grid":
        """The grid with the decimal mark that these cells use. 1,198 alone does not tell."""
        marked = [row for row in rows if "." in (text := "".join(row.cells)) or "," in text]
        decimal = self.decimal or evident_mark(row.cells[j] for row in marked for j in columns)
        if decimal:
            return self._replace(decimal=decimal)
        # Spreadsheets that write 1.198 for a thousand separate cells with semicolons or tabs.
        doubtful = ".," if self.delimiter in ("semicolon", "tab") else ","
        for row in marked:
            for j in columns:
                cell = row.cells[j]
                if not set(cell) & set(doubtful) or not is_number(cell):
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

    def numbers(self, rows: Sequence[Row], column: int, advice: str = "") -> list[Fraction]:
        """A column's cells, exactly."""
        cells, mark = [row.cells[column] for row in rows], MARKS[self.decimal or "point"]
        return short_decimals(cells, mark) or [self.number(row, column, advice) for row in rows]

    def whole(self, row: Row, column: int) -> int:
        """One cell as a count."""
        cell = row.cells[column]
        if cell.isascii() and cell.isdigit() and len(cell) < SHORT_COUNT:
            return int(cell)
        value = self.number(row, column, "Write 0 for a count of zero.")
        if value < 0 or value.denominator != 1:
            grouped = cell[-4:-3] in (".", ",")
            advice = " If the mark separates thousands, see --decimal." * grouped
            raise self.error(f"{brief(cell)} is not a count (0, 1, 2, ...).{advice}", row, column)
        return value.numerator

    def wholes(self, row: Row, columns: Sequence[int]) -> list[int]:
        """Some cells of a row as counts."""
        cells = [row.cells[j] for j in columns]
        digits = all(map(str.isdigit, cells)) and "".join(cells).isascii()  # Nearly every row.
        if digits and max(map(len, cells)) < SHORT_COUNT:
            return list(map(int, cells))
        return [self.whole(row, j) for j in columns]

    def cells(self, column: int, header: bool = True) -> list[str]:
        """A column's cells, below the header if there is one."""
        return [row.cells[column] for row in self.rows[header:]]

    def without(self, columns: Sequence[int]) -> "Grid":
        """The grid less these columns."""
        if not columns:
            return self
        kept = [j for j in range(len(self.positions)) if j not in columns]
        rows = [Row(row.line, [row.cells[j] for j in kept]) for row in self.rows]
        return self._replace(rows=rows, positions=[self.positions[j] for j in kept])

    def facts(self) -> list[Fact]:
        """How the file was read, for the report."""
        source = self.source or Text(self.name, "")
        layout = f"{self.delimiter}-separated, decimal {self.decimal or 'point'}"
        empty = sorted(set(range(1, self.positions[-1])) - set(self.positions))
        return [
            *source.facts(),
            Fact("layout", "Read as", "workbook" if source.sheet else layout),
            Fact("skipped_lines", None, self.skipped),
            Fact(None, "Skipped lines", listing(self.skipped)),
            Fact("empty_columns", "Empty columns skipped", empty),
        ]


def read_grid(
    path: str,
    delimiter: str | None = None,
    decimal: str | None = None,
    skip: int | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Grid:
    """Read a delimited file or a workbook. With `skip`, the table starts after that many lines."""
    source = read_file(path, encoding, sheet)
    delimiter = "comma" if source.sheet else delimiter
    return parse_grid(source.text, source.name, delimiter, decimal, skip)._replace(source=source)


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
    rows = find_table(found, delimiter, name, titles=skip is None)
    kept = {row.line for row in rows} if len(rows) < len(found) else None
    skipped = [*range(1, above + 1), *(r.line for r in found if kept and r.line not in kept)]
    return squared(
        Grid(name, rows, delimiter, decimal, skipped, []), below(text, rows[0].line - above - 1)
    )


def lacks_corner(grid: Grid, text: str) -> bool:
    """Whether the header is one cell short, as R and pandas print no heading above row names.

    Between commas, the extra cell may also come from a number such as 1,198 or 2,5.
    """
    (first, *body), names = grid.rows, grid.cells(0)
    quoted = text.count('\n"') >= len(body)  # R quotes names, and no number.
    if not first.is_text:
        return quoted and text.count('"') == 2 * (len(first.cells) + len(body))
    numbered = names in ([str(i) for i in range(start, start + len(body))] for start in (0, 1))
    if grid.delimiter == "comma":
        return quoted or (numbered and not any(map(is_number, grid.cells(1))))
    return quoted or numbered or not any(map(is_number, names))


def squared(grid: Grid, text: str) -> Grid:
    """Give all rows one length, and drop the empty columns. `text` starts at the first row."""
    first, sizes = grid.rows[0], {len(row.cells) for row in grid.rows}
    size, mark = max(sizes), DELIMITERS[grid.delimiter]
    if len(first.cells) < size:
        head, next_line, *_ = text.split("\n", 2)  # Spreadsheets give all lines as many cells.
        padded = head.endswith(mark) and head.count(mark) == next_line.count(mark) and mark != " "
        one_short = all(len(row.cells) == len(first.cells) + 1 for row in grid.rows[1:])
        if one_short and not padded and lacks_corner(grid, text):
            first.cells.insert(0, "")
        elif not padded and (first.is_text or not one_short):
            raise grid.error(
                f"it has {size} cells, but row {first.line} has {len(first.cells)}. Quote a cell"
                f" that holds a {grid.delimiter}, name every column, or see --delimiter and"
                " --skip.",
                next(row for row in grid.rows if len(row.cells) == size),
            )
    for row in grid.rows if len(sizes) > 1 else []:
        row.cells.extend([""] * (size - len(row.cells)))
    empty = [j for j in range(size) if not any(row.cells[j] for row in grid.rows)]
    return grid._replace(positions=list(range(1, size + 1))).without(empty)
