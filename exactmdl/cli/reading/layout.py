"""The part that each row and column of a grid plays."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from exactmdl.cli.output.report import Fact
from exactmdl.cli.output.text import listing
from exactmdl.cli.reading.extent import FileRow
from exactmdl.cli.reading.files import normal
from exactmdl.cli.reading.grid import CellGrid
from exactmdl.cli.reading.layout_options import Choice
from exactmdl.cli.reading.numerals import MARKS, are_words, evident_mark, is_number, plain
from exactmdl.cli.reading.patterns import Cells
from exactmdl.exact import brief

MANY_LINES = 8  # In fewer, small counts repeat by chance.
SAMPLE = 20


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
        return set(self.cells)

    @property
    def is_distinct(self) -> bool:
        return len(self.levels) == len(self.cells)

    @cached_property
    def is_words(self) -> bool:
        return not is_number(self.cells[0]) and are_words(self.levels)

    @cached_property
    def is_few(self) -> bool:
        """Whether it takes as few values as categories do. Digits need only occur twice each."""
        size, levels = len(self.cells), len(self.levels)
        digits = all(re.fullmatch(r"\d(?:\.0)?", cell) for cell in self.levels)
        return size >= MANY_LINES and 1 < levels <= size / (2 if digits else levels)


def some_cells(columns: Sequence[Column]) -> list[str]:
    """Enough of their cells to see how large the counts are."""
    return [cell for column in columns[:SAMPLE] for cell in column.cells[:SAMPLE]]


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
        labels, across, values = (
            [whole.columns[column.index] for column in part]
            for part in (self.labels, self.across, self.values)
        )
        return whole._replace(labels=labels, across=across, values=values)

    def with_mark(self, columns: Sequence[Column], counts: bool = False) -> "Layout":
        """The layout with the decimal mark that these columns use. 1,198 alone does not tell."""
        grid = self.grid
        marked = [c for c in columns if re.search("[.,]", "".join(c.cells))]
        decimal = grid.decimal or evident_mark(cell for c in marked for cell in c.cells)
        # Spreadsheets that write 1.198 for a thousand separate cells with semicolons or tabs.
        mark = re.compile("[.,]" if grid.delimiter in ("semicolon", "tab") else ",")
        unclear = ((c, x) for c in marked for x in c.cells if mark.search(x) and is_number(x))
        if not decimal and (found := next(unclear, None)):
            column, cell = found
            # A count is whole, and a column of three decimals would have them in every cell.
            bare = (cell.isdigit() for column in columns for cell in column.cells)
            if not counts or not (grid.delimiter == "comma" or any(bare)):
                choices = [Choice(f"read {plain(cell, name)}", decimal=name) for name in MARKS]
                row = self.rows[column.cells.index(cell)]
                raise grid.ambiguity(f"{cell} may be read in two ways.", choices, row, column.index)
            decimal = "point" if "," in cell else "comma"
        return self._replace(grid=grid._replace(decimal=decimal or "point"))

    def column(self, wanted: str, option: str) -> Column:
        """The column so named or numbered. Case and spacing count only to tell names apart."""
        wanted = normal(wanted)
        words = wanted.casefold().split()
        found = [c for c in self.columns if c.name == wanted]
        found = found or [c for c in self.columns if c.name.casefold().split() == words]
        if not found and not any(c.name.isdigit() for c in self.columns):
            found = [c for c in self.columns if str(c.index + 1) == wanted]
        if len(found) == 1:
            return found[0]
        problem = f"{len(found)} columns are" if found else "no column is"
        names = listing(brief(column.name) for column in self.columns)
        raise self.grid.error(f"{problem} named {brief(wanted)} ({option}). The names are {names}.")

    def named(self, wanted: Sequence[str], option: str) -> list[Column]:
        """The columns of names that are given one by one, or as a,b,c."""
        names = [column.name for column in self.columns]
        parts = ([text] if normal(text) in names else text.split(",") for text in wanted)
        return [self.column(name, option) for part in parts for name in part]

    def references(self, columns: Sequence[Column]) -> list[str]:
        """What an option can call these columns."""
        names = [column.name for column in self.columns]
        return [c.name if names.count(c.name) == 1 else str(c.index + 1) for c in columns]

    def header_fact(self) -> Fact:
        return Fact("header", "Header", f"row {self.grid.rows[0].line}" if self.header else "none")
