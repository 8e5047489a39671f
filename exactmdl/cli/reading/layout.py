"""The part that each row and column of a grid plays."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from exactmdl.cli.output.report import Fact
from exactmdl.cli.output.text import listing
from exactmdl.cli.reading.extent import FileRow
from exactmdl.cli.reading.files import normal
from exactmdl.cli.reading.grid import CellGrid
from exactmdl.cli.reading.layout_options import Choice
from exactmdl.cli.reading.numerals import MARKS, are_words, evident_mark, is_number, plain
from exactmdl.cli.reading.patterns import Cells
from exactmdl.exact import brief

# The answer to a question about a file's layout. Only an option resolves an ambiguous one.
LayoutVerdict: TypeAlias = Literal["yes", "no", "ambiguous"]

SHORTEST_SIDE = 2  # A contingency table has at least so many rows, and so many columns.
MANY_LINES = 8  # In fewer, small counts repeat by chance.
# The rows, and the columns, that show how large a table's counts are. Only their median and their
# form are asked for, so more would cost time and tell little.
SAMPLE_SIDE = 20


@dataclass(eq=False)
class Column:
    """A column's cells, less its heading and its total. Without a header, `heading` is None."""

    index: int
    heading: str | None
    cells: Cells

    @property
    def name(self) -> str:
        return str(self.index + 1) if self.heading is None else self.heading

    @cached_property
    def levels(self) -> set[str]:
        """The different values of its cells."""
        return set(self.cells)

    @property
    def is_distinct(self) -> bool:
        return len(self.levels) == len(self.cells)

    @cached_property
    def is_words(self) -> bool:
        return not is_number(self.cells[0]) and are_words(self.levels)

    @cached_property
    def has_few_levels(self) -> bool:
        """Whether it takes as few values as categories do.

        Single digits need only occur twice each, on average. Other values must occur as often as
        there are values.
        """
        size, levels = len(self.cells), len(self.levels)
        if size < MANY_LINES or levels < 2:
            return False
        are_digits = all(re.fullmatch(r"\d(?:\.0)?", cell) for cell in self.levels)
        repeats_needed = 2 if are_digits else levels
        return levels <= size / repeats_needed


def some_cells(columns: Sequence[Column]) -> list[str]:
    """Return enough of the columns' cells to see how large the counts are."""
    return [cell for column in columns[:SAMPLE_SIDE] for cell in column.cells[:SAMPLE_SIDE]]


class Layout(NamedTuple):
    """How a grid is read. `rows` lie below the header, and `total` is labelled as their total.

    `labels` name a row, and `values` hold its numbers. In a file with one observation or one count
    a line, `across` are the labels that name a column of the table.
    """

    grid: CellGrid
    header: bool
    rows: list[FileRow]
    total: FileRow | None
    columns: list[Column]
    labels: Sequence[Column] = ()
    across: Sequence[Column] = ()
    values: Sequence[Column] = ()

    @classmethod
    def of(cls, grid: CellGrid, header: bool, total: FileRow | None = None) -> "Layout":
        """The layout in which no column plays a part yet."""
        rows = grid.rows[1:] if header else grid.rows
        if not rows:
            raise grid.error("it has a header and no data.")
        if total:
            rows = [row for row in rows if row is not total]
        first, *others = grid.rows[0].cells
        headings = [first.removeprefix("# "), *others]
        columns = [
            Column(j, headings[j] if header else None, [row.cells[j] for row in rows])
            for j in range(len(headings))
        ]
        return cls(grid, header, rows, total, columns)

    def with_total(self) -> "Layout":
        """The layout in which the total is a row like any other."""
        if self.total is None:
            return self
        whole = Layout.of(self.grid, self.header)
        return whole._replace(
            labels=[whole.columns[column.index] for column in self.labels],
            across=[whole.columns[column.index] for column in self.across],
            values=[whole.columns[column.index] for column in self.values],
        )

    def with_decimal_mark(self, columns: Sequence[Column], counts: bool = False) -> "Layout":
        """The layout with the decimal mark that these columns use, unless one was given."""
        decimal = self.grid.decimal or self._find_decimal_mark(columns, counts)
        return self._replace(grid=self.grid._replace(decimal=decimal))

    def _find_decimal_mark(self, columns: Sequence[Column], counts: bool) -> str:
        """Return "point" or "comma". 1,198 alone does not tell, and may raise an Ambiguity."""
        marked = [column for column in columns if re.search("[.,]", "".join(column.cells))]
        if evident := evident_mark(cell for column in marked for cell in column.cells):
            return evident
        unclear = self._first_unclear_number(marked)
        if unclear is None:
            return "point"
        column, cell = unclear
        if counts:
            # A count is whole, and a column of three decimals would have them in every cell.
            some_lack_a_mark = any(other.isdigit() for c in columns for other in c.cells)
            if self.grid.delimiter == "comma" or some_lack_a_mark:
                return "point" if "," in cell else "comma"  # The cell's mark groups thousands.
        choices = [Choice(f"read {plain(cell, name)}", decimal=name) for name in MARKS]
        row = self.rows[column.cells.index(cell)]
        raise self.grid.ambiguity(f"{cell} may be read in two ways.", choices, row, column.index)

    def _first_unclear_number(self, columns: Sequence[Column]) -> tuple[Column, str] | None:
        """Return the first number whose mark may group thousands, with its column."""
        # Spreadsheets that write 1.198 for a thousand separate cells with semicolons or tabs.
        mark = re.compile("[.,]" if self.grid.delimiter in ("semicolon", "tab") else ",")
        for column in columns:
            for cell in column.cells:
                if mark.search(cell) and is_number(cell):
                    return column, cell
        return None

    def column(self, wanted: str, option: str) -> Column:
        """The column so named or numbered. Case and spacing count only to tell names apart."""
        wanted = normal(wanted)
        found = [c for c in self.columns if c.name == wanted]
        if not found:
            words = wanted.casefold().split()
            found = [c for c in self.columns if c.name.casefold().split() == words]
        if not found and not any(c.name.isdigit() for c in self.columns):
            found = [c for c in self.columns if str(c.index + 1) == wanted]
        if len(found) == 1:
            return found[0]
        problem = f"{len(found)} columns are" if found else "no column is"
        names = listing(brief(column.name) for column in self.columns)
        raise self.grid.error(f"{problem} named {brief(wanted)} ({option}). The names are {names}.")

    def named(self, wanted: Sequence[str], option: str) -> list[Column]:
        """The columns of names that are given one by one, or as a,b,c."""
        known = [column.name for column in self.columns]
        names = []
        for text in wanted:
            names += [text] if normal(text) in known else text.split(",")
        return [self.column(name, option) for name in names]

    def references(self, columns: Sequence[Column]) -> list[str]:
        """What an option can call each column: its name, or its number if the name is shared."""
        names = [column.name for column in self.columns]
        return [c.name if names.count(c.name) == 1 else str(c.index + 1) for c in columns]

    def header_fact(self) -> Fact:
        return Fact("header", "Header", f"row {self.grid.rows[0].line}" if self.header else "none")
