"""A grid as named columns of numbers, one observation a row."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from exactmdl.cli.output.report import Fact
from exactmdl.cli.reading.grid import Grid
from exactmdl.cli.reading.labels import are_numbering, holds_remarks, is_index
from exactmdl.cli.reading.layout import Row
from exactmdl.cli.reading.numerals import is_amount, is_number, is_text
from exactmdl.cli.reading.vocabulary import heads_nothing, is_summary, is_total
from exactmdl.exact import brief

ONE_COLUMN = "--delimiter semicolon if this is one column with decimal commas"


class Data(NamedTuple):
    """The response, then each regressor: names, values, and how they were read."""

    names: list[str]
    columns: list[list[Fraction]]
    facts: list[Fact]


def may_be_one_column(grid: Grid) -> bool:
    """A column of decimal commas looks like two columns."""
    joined = (",".join(row.cells).rstrip(",") for row in grid.rows)
    return grid.delimiter == "comma" and len(grid.positions) == 2 and all(map(is_number, joined))


def has_header(grid: Grid) -> bool:
    top, *body = grid.rows
    if top.is_text and len(body) > 1 and body[0].is_text and body[0].filled == top.filled:
        raise grid.not_a_number(body[0], len(top.cells) - 1, "")  # A title above, or units below.
    if top.is_text or (is_index(grid, 0) and grid.cells(0)[0] == "0" and not top.cells[0]):
        return True
    # A word above a number is a heading or a fault; words all the way down are labels.
    odd = [
        j
        for j, cell in enumerate(top.cells)
        if body and is_number(body[0].cells[j]) > is_number(cell)
    ]
    if odd:
        raise grid.not_a_number(top, odd[0], "If this row names the columns, pass --header.")
    # pandas heads columns that have no name 0, 1, ..., and gives every float a decimal point.
    unnamed = top.cells == [str(j) for j in range(len(top.cells))] and all(
        "." in cell for row in body for cell in row.cells
    )
    if (unnamed and body) or are_numbering([cell for cell in top.cells if is_number(cell)]):
        raise grid.error("its numbers may be names or data. Pass --header or --no-header.", top)
    if top.line - 1 in grid.skipped and may_be_one_column(grid):
        advice = f"Pass --no-header if it is a title, or {ONE_COLUMN}."
        raise grid.error(f"the line above is no header for these columns. {advice}", top)
    return False


def is_idle(grid: Grid, name: str, column: int) -> bool:
    """Whether a column holds labels or notes. Categories and amounts such as 12% are neither."""
    if is_index(grid, column) or holds_remarks(grid, column):
        return True
    labels = (is_text(cell) and not is_amount(cell) for cell in grid.cells(column))
    return column == 0 and (heads_nothing(name) or all(labels))


def choose(
    grid: Grid, names: list[str], response: str | None, regressors: Sequence[str] | None
) -> list[int]:
    """The columns to use. By default, all but labels and notes."""
    idle = [len(grid.rows) > 1 and is_idle(grid, name, j) for j, name in enumerate(names)]
    usable = [j for j in range(len(names)) if not idle[j] or all(idle)]
    if response is None and len(usable) == 1:
        y = usable[0]
    elif response is None:
        hint = f", or pass {ONE_COLUMN}" * may_be_one_column(grid)
        y = grid.column("y", names, f"name the response with --response{hint}")
    else:
        y = grid.column(response, names, "--response")
    if regressors is None:
        return [y, *(j for j in usable if j != y)]
    chosen = [grid.column(name, names, "--regressors") for name in regressors]
    if y in chosen:
        raise grid.error(f"{brief(names[y])} is the response, so it cannot be a regressor.")
    return [y, *chosen]


def check_gaps(grid: Grid, body: list[Row]) -> None:
    """In a file of one column, an empty line is a missing value, unless all lines are spaced."""
    gaps = [b for a, b in pairwise(body) if b.line > a.line + 1 and b.line - 1 not in grid.skipped]
    if 0 < len(gaps) < len(body) - 1:
        raise grid.error("the row above is empty. Give its value or delete it.", gaps[0])


def find_total(grid: Grid, body: list[Row], totals: str | None) -> Row | None:
    """The row of totals: the first or the last, if it is labelled so or `totals` says so."""
    if totals == "none":
        return None
    labelled = (row for row in (body[-1], body[0]) if any(map(is_total, row.cells)))
    total = next(labelled, body[-1] if totals else None) if len(body) > 1 else None
    for row in body:
        word = row.cells[0]
        if row is not total and not is_number(word) and (is_summary(word) or is_total(word)):
            advice = "Delete it, or pass --totals none if it is one."
            raise grid.error(f"{brief(word)} looks like no observation. {advice}", row)
    return total


def check_total(
    grid: Grid, total: Row | None, last: Row, columns: dict[int, list[Fraction]]
) -> None:
    """A row labelled as a total must be one, and a last row with no such label must not."""
    advice = "Pass --totals row to leave it out, or --totals none to keep it."
    if total:
        for j, column in columns.items():
            if is_number(total.cells[j]) and grid.number(total, j) != sum(column):
                raise grid.error(f"the total is not the sum of the column. {advice}", total, j)
    elif any(c[-1] for c in columns.values()) and all(
        len(c) > 3 and 2 * c[-1] == sum(c) for c in columns.values()
    ):
        raise grid.error(f"it is the sum of the other rows, like a total. {advice}", last)


def read_data(
    grid: Grid,
    response: str | None = None,
    regressors: Sequence[str] | None = None,
    header: bool | None = None,
    totals: str | None = None,
) -> Data:
    """The chosen columns. Without a header they are named 1, 2, ..."""
    header = has_header(grid) if header is None else header
    first, *others = grid.rows[0].cells if header else map(str, range(1, len(grid.positions) + 1))
    names = [first.removeprefix("# "), *others]
    body, chosen = grid.rows[header:], choose(grid, names, response, regressors)
    if not body:
        raise grid.error("it has a header and no data.")
    if len(names) == 1:
        check_gaps(grid, body)
    total = find_total(grid, body, totals)
    body = [row for row in body if row is not total]
    grid = grid.settled(body, chosen)
    advice = "" if regressors is not None else "To leave a column out, name the --regressors."
    rows = [[grid.number(row, j, advice * (j != chosen[0])) for j in chosen] for row in body]
    columns = [list(column) for column in zip(*rows, strict=True)]
    if not totals:
        check_total(grid, total, body[-1], dict(zip(chosen, columns, strict=True)))
    unused = [name or "(no name)" for j, name in enumerate(names) if j not in chosen]
    facts = [
        *grid.facts(),
        Fact("header", "Header", f"row {grid.rows[0].line}" if header else "none"),
        Fact("unused_columns", "Columns not used", unused or None),
        Fact("totals", "Totals left out", [f"row {total.line}"] if total else None),
    ]
    return Data([names[j] for j in chosen], columns, facts)
