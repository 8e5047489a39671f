"""Results files: vectors, or any table of inputs, with a `result` for each."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from exactmdl.cli.output.report import Fact
from exactmdl.cli.reading.extent import DELIMITERS, head, split
from exactmdl.cli.reading.files import FileText
from exactmdl.cli.reading.grid import CellGrid, read_grid
from exactmdl.cli.reading.layout import Layout
from exactmdl.cli.reading.layout_options import Choice, LayoutOptions, read_or_advise
from exactmdl.cli.reading.numerals import is_number, plain
from exactmdl.exact import ExactMDLError, InvalidInput, brief
from exactmdl.verify import Printed, Quantity, read_argument, read_results

RESULT, REGION = "result", "region"


class ResultsFile(NamedTuple):
    """Rows for `check_results`, the conventions that the file declares, and how it was read."""

    quantity: Quantity
    rows: list[tuple[Any, ...]]
    conventions: tuple[str, ...]
    facts: list[Fact]
    grid: CellGrid | None = None

    @contextmanager
    def locating_errors(self) -> Iterator[None]:
        """If the body fails over an input that has no exact value, name that input's row."""
        try:
            yield
        except ExactMDLError:
            if self.grid is None:
                raise
            body = self.grid.rows[-len(self.rows) :]
            for row, (arguments, *_) in zip(body, self.rows, strict=True):
                try:
                    self.quantity.evaluate(arguments, self.quantity.reading(self.conventions))
                except ExactMDLError as error:
                    raise self.grid.error(f"the input has no reference: {error}", row) from None
            raise


def _headed_layout(grid: CellGrid, quantity: Quantity, header: bool) -> Layout:
    """Return a layout with a column of results. With no header, columns are taken in order."""
    layout = Layout.of(grid, header)
    expected = [*quantity.arguments, RESULT]
    if not header and len(layout.columns) == len(expected):
        for column, name in zip(layout.columns, expected, strict=True):
            column.heading = name
    if not _has_column(layout, RESULT):
        problem = (
            f"it needs the headings {', '.join(quantity.arguments)} and {RESULT}. Its first row is"
            f" {brief(list(grid.rows[0].cells))}."
        )
        choices = [] if grid.rows[0].is_text else [Choice("take them in that order", header=False)]
        raise grid.ambiguity(problem, choices)
    return layout


def _has_column(layout: Layout, name: str) -> bool:
    return any(column.name.casefold() == name.casefold() for column in layout.columns)


def _from_table(
    source: FileText, quantity: Quantity, printed: Printed, options: LayoutOptions
) -> ResultsFile:
    """Read a delimited file with a column for each argument, and one for the result."""
    grid = read_grid(source, _with_heading(source, quantity, options))
    layout = _headed_layout(grid, quantity, header=options.header is not False)
    required = len(quantity.arguments) - quantity.optional
    kinds = {
        name: kind
        for i, (name, kind) in enumerate(quantity.arguments.items())
        if i < required or _has_column(layout, name)
    }
    columns = {name: layout.column(name, "--results").index for name in (*kinds, RESULT)}
    region = layout.column(REGION, "--results").index if _has_column(layout, REGION) else None
    scalars = [columns[name] for name, kind in kinds.items() if kind in (int, float)]
    grid = layout.with_decimal_mark([layout.columns[j] for j in (columns[RESULT], *scalars)]).grid
    decimal = grid.decimal or "point"

    def respelled(number: str) -> str:
        text = plain(number, decimal)
        if text is None and is_number(number):
            raise InvalidInput(f"{brief(number)} lacks the decimal {decimal} of this file.")
        return text or number

    def read(name: str, cell: str) -> object:
        if name in kinds:
            return read_argument(cell, kinds[name], name, respelled)
        if quantity.returns != list[float] and is_number(cell):
            cell = "".join(cell.split())  # In a lone number, spaces can only separate thousands.
        return printed.read(cell, respelled)

    rows = []
    for row in layout.rows:
        values = []
        for name, j in columns.items():
            try:
                values.append(read(name, row.cells[j]))
            except ExactMDLError as error:
                raise grid.error(str(error), row, j) from None
        label = "" if region is None else row.cells[region].casefold()
        *arguments, result = values
        rows.append((tuple(arguments), result, label))
    return ResultsFile(quantity, rows, (), grid.facts(), grid)


def _with_heading(source: FileText, quantity: Quantity, options: LayoutOptions) -> LayoutOptions:
    """Add to the options the delimiter of the row of headings, and the lines above that row.

    The cells below may all be lists, whose spaces and semicolons say nothing of the layout.
    """
    arguments = {name.casefold() for name in quantity.arguments}
    without_result = None
    for mark in DELIMITERS:
        if mark == "space" or options.delimiter not in (None, mark):  # A title has spaces too.
            continue
        for row in split(head(source.text), mark):
            if row.line <= (options.skip or 0):
                continue
            headings = {cell.casefold() for cell in row.cells if cell}
            starting_here = options._replace(delimiter=mark, skip=row.line - 1)
            if RESULT in headings and row.filled > 1:
                return starting_here
            if without_result is None and headings == arguments and options.header is not False:
                without_result = starting_here
    return without_result or options


def read_results_file(
    source: FileText, quantity: Quantity, printed: Printed, options: LayoutOptions
) -> ResultsFile:
    """Read JSON vectors, a delimited file or a workbook."""
    if source.text.lstrip().startswith(("{", "[")) and options.header is not False:
        results = read_results(source.text, quantity, printed, source.name)
        return ResultsFile(quantity, *results, source.facts())
    return read_or_advise(partial(_from_table, source, quantity, printed), options)
