"""Results files: vectors, or any table of inputs, with a `result` for each."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

from exactmdl.cli.output.report import Fact
from exactmdl.cli.reading.files import read_file
from exactmdl.cli.reading.grid import Grid, parse_grid
from exactmdl.cli.reading.layout import DELIMITERS, SAMPLE_LINES, split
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
    grid: Grid | None = None

    @contextmanager
    def locating_errors(self) -> Iterator[None]:
        """If the body fails over an input that has no exact value, name that input's row."""
        try:
            yield
        except ExactMDLError:
            if self.grid is None:
                raise
            for row, (arguments, *_) in zip(
                self.grid.rows[-len(self.rows) :], self.rows, strict=True
            ):
                try:
                    self.quantity.evaluate(arguments, self.quantity.reading(self.conventions))
                except ExactMDLError as error:
                    raise self.grid.error(f"the input has no reference: {error}", row) from None
            raise


def _from_grid(grid: Grid, header: bool, quantity: Quantity, printed: Printed) -> ResultsFile:
    names = grid.names(header) if header else [*quantity.arguments, RESULT]
    body, named = grid.rows[header:], [name.casefold() for name in names]
    if not body or len(names) != len(grid.positions) or RESULT not in named:
        raise grid.error(
            f"it needs rows under the headings {', '.join(quantity.arguments)} and {RESULT}, or"
            f" just those columns and --no-header. Its first row is {brief(grid.rows[0].cells)}."
        )
    required = len(quantity.arguments) - quantity.optional
    kinds = {
        name: kind
        for i, (name, kind) in enumerate(quantity.arguments.items())
        if i < required or name.casefold() in named
    }
    columns = {name: grid.column(name, names) for name in (*kinds, RESULT)}
    region = grid.column(REGION, names) if REGION in named else None
    scalars = [columns[name] for name, kind in kinds.items() if kind in (int, float)]
    grid = grid.settled(body, [columns[RESULT], *scalars])
    decimal, rows = grid.decimal or "point", []

    def respelled(number: str) -> str:
        if (text := plain(number, decimal)) is None and is_number(number):
            raise InvalidInput(f"{brief(number)} lacks the decimal {decimal} of this file.")
        return text or number

    def read(name: str, cell: str) -> Any:
        if name in kinds:
            return read_argument(cell, kinds[name], name, respelled)
        if quantity.returns != list[float] and is_number(cell):
            cell = "".join(cell.split())  # In a lone number, spaces can only separate thousands.
        return printed.read(cell, respelled)

    for row in body:
        values = []
        for name, j in columns.items():
            try:
                values.append(read(name, row.cells[j]))
            except ExactMDLError as error:
                raise grid.error(str(error), row, j) from None
        label = "" if region is None else row.cells[region].casefold()
        rows.append((tuple(values[:-1]), values[-1], label))
    return ResultsFile(quantity, rows, (), grid.facts(), grid)


def _heading(text: str, delimiter: str | None, skip: int | None) -> tuple[str | None, int | None]:
    """The delimiter of the row with the heading `result`, and the number of lines above it.

    The cells below may all be lists, whose spaces and semicolons say nothing of the layout.
    """
    for mark in DELIMITERS:
        if mark != "space" and delimiter in (None, mark):  # A title has spaces too.
            for row in islice(split(text, mark), SAMPLE_LINES):
                named = RESULT in map(str.casefold, row.cells) and row.filled > 1
                if named and row.line > (skip or 0):
                    return mark, row.line - 1
    return delimiter, skip


def read_results_file(
    path: str,
    quantity: Quantity,
    printed: Printed,
    *,
    header: bool | None,
    delimiter: str | None,
    decimal: str | None,
    skip: int | None,
    encoding: str | None,
    sheet: str | None,
) -> ResultsFile:
    """Read JSON vectors, a delimited file or a workbook."""
    source = read_file(path, encoding, sheet)
    if source.text.lstrip().startswith(("{", "[")) and header is not False:
        results = read_results(source.text, quantity, printed, source.name)
        return ResultsFile(quantity, *results, source.facts())
    delimiter, skip = _heading(source.text, "comma" if source.sheet else delimiter, skip)
    grid = parse_grid(source.text, source.name, delimiter, decimal, skip)._replace(source=source)
    return _from_grid(grid, header is not False, quantity, printed)
