"""A grid as named columns of numbers, one observation a row."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from shlex import quote
from typing import NamedTuple

from exactmdl.cli.output.report import Fact
from exactmdl.cli.reading.dates import days
from exactmdl.cli.reading.grid import Grid
from exactmdl.cli.reading.labels import holds_remarks
from exactmdl.cli.reading.layout import Row
from exactmdl.cli.reading.numerals import is_amount, is_number, is_text
from exactmdl.cli.reading.shapes import (
    are_distinct,
    are_numbering,
    are_serial,
    are_years,
    steps,
    whole_numbers,
)
from exactmdl.cli.reading.time_order import Dates, time_order
from exactmdl.cli.reading.vocabulary import (
    heads_nothing,
    heads_numbering,
    heads_variable,
    is_summary,
)
from exactmdl.codes import is_total
from exactmdl.exact import brief

ONE_COLUMN = "--delimiter semicolon if this is one column with decimal commas"


class Data(NamedTuple):
    """The response, then each regressor: names, values, and how they were read."""

    names: list[str]
    columns: list[list[Fraction]]
    facts: list[Fact]
    dated: list[str]  # How each column of dates became numbers.


class Told(NamedTuple):
    """What the options say of a file. None leaves it to the file's shape."""

    response: str | None = None
    regressors: Sequence[str] = ()
    header: bool | None = None
    totals: str | None = None
    dates: str | None = None
    reverse: bool | None = None


def may_be_one_column(grid: Grid) -> bool:
    """A column of decimal commas looks like two columns."""
    joined = (",".join(row.cells).rstrip(",") for row in grid.rows)
    return grid.delimiter == "comma" and len(grid.positions) == 2 and all(map(is_number, joined))


def has_header(grid: Grid) -> bool:
    top, *body = grid.rows
    if top.is_text and len(body) > 1 and body[0].is_text and body[0].filled == top.filled:
        raise grid.not_a_number(body[0], len(top.cells) - 1, "")  # A title above, or units below.
    if top.is_text or (not top.cells[0] and are_serial(grid.cells(0))):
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


def counts_rows(cells: list[str], first: bool) -> bool:
    """Whether a column has the shape of row numbers."""
    rising = first and steps(cells) == {1} and not are_years(cells)
    return len(cells) > 2 and (rising or are_serial(cells))


def is_idle(grid: Grid, body: list[Row], name: str, column: int) -> bool:
    """Whether a column holds row numbers, labels or notes. Categories and 12% are none of these."""
    cells = [row.cells[column] for row in body]
    if heads_nothing(name) and (column == 0 or (whole_numbers(cells) and are_distinct(cells))):
        return True
    if heads_numbering(name) and counts_rows(cells, column == 0):
        return True
    labels = column == 0 and all(is_text(cell) and not is_amount(cell) for cell in cells)
    return labels or holds_remarks(grid, column)


def may_number_rows(cells: list[str], name: str, first: bool) -> bool:
    """Whether a column may only number the rows, and its heading does not tell."""
    if heads_numbering(name) and name.casefold() != "index":  # An index may be one of prices.
        return len(cells) > 1 and all(map(is_number, cells)) and are_distinct(cells)
    # R heads row names X when it reads its own file back.
    named = (heads_variable(name) and (name, first) != ("X", True)) or name.isdigit()
    return counts_rows(cells, first) and not named


def choose(
    grid: Grid, body: list[Row], names: list[str], dates: Dates, told: Told, series: bool
) -> list[int]:
    """The response and regressors: by default, all but row numbers, labels, dates and notes."""
    everything = range(len(names))
    usable = [
        j for j in everything if not dates.are_text(j) and not is_idle(grid, body, names[j], j)
    ] or list(everything)
    if told.response is not None:
        y = grid.column(told.response, names, "--response")
    elif len(usable) == 1:
        y = usable[0]
    else:
        hint = f", or pass {ONE_COLUMN}" * may_be_one_column(grid)
        y = grid.column("y", names, f"name the response with --response{hint}")
    if told.regressors or series:
        chosen = grid.columns(told.regressors, names, "--regressors")
        if y in chosen:
            raise grid.error(f"{brief(names[y])} is the response, so it cannot be a regressor.")
        return [y, *chosen]
    chosen = [j for j in usable if j != y]
    for j in everything if not chosen else []:  # With another heading it would be a trend.
        if j != y and heads_numbering(names[j]) and is_number(body[0].cells[j]):
            advice = f"Pass -x {quote(names[j])} for a trend, or --lags 0 for no regressor."
            raise grid.error(f"it may only number the rows. {advice}", column=j)
    for j in chosen if len(chosen) > 1 else []:
        if may_number_rows([row.cells[j] for row in body], names[j], first=j == 0):
            less, every = (
                " ".join(f"-x {quote(names[k])}" for k in chosen if k != out) for out in (j, None)
            )
            advice = f"If so, pass {less}; if not, pass {every}."
            raise grid.error(f"it may only number the rows. {advice}", column=j)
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


def read_data(grid: Grid, told: Told, series: bool = False) -> Data:
    """The chosen columns in the order of time. A `series` is a response with no regressors."""
    header = has_header(grid) if told.header is None else told.header
    names, body = grid.names(header), grid.rows[header:]
    if not body:
        raise grid.error("it has a header and no data.")
    if len(names) == 1:
        check_gaps(grid, body)
    total = find_total(grid, body, told.totals)
    body = [row for row in body if row is not total]
    dates = Dates(grid, body, told.dates)
    chosen = choose(grid, body, names, dates, told, series)
    dates.readings.pop(chosen[0], None)  # The response is a number, even if 20240105 is a date too.
    for j in chosen[1:]:
        dates.check(j)
    numeric = [j for j in chosen if j not in dates.readings]
    grid = grid.settled(body, numeric)
    advice = "" if told.regressors else "To leave a column out, name the --regressors."
    columns = {j: grid.numbers(body, j, advice * (j != chosen[0])) for j in numeric}
    if not told.totals:
        check_total(grid, total, body[-1], columns)
    origins = []
    for j in set(chosen) & dates.readings.keys():
        columns[j] = dates.agreed(j, days)
        origins.append(f"{names[j]} in days since {body[columns[j].index(Fraction(0))].cells[j]}")
    given = list(range(len(body)))
    if told.reverse is None:
        order, j_time = time_order(grid, body, dates, chosen, series)
    else:
        order, j_time = given[::-1] if told.reverse else given, None
    moved = "last to first" if j_time is None else f"in the order of {names[j_time] or 'time'}"
    unused = [name or "(no name)" for j, name in enumerate(names) if j not in chosen]
    facts = [
        *grid.facts(),
        Fact("header", "Header", f"row {grid.rows[0].line}" if header else "none"),
        Fact("unused_columns", "Columns not used", unused or None),
        Fact("totals", "Totals left out", [f"row {total.line}"] if total else None),
        Fact("dates", "Dates", origins or None),
        Fact("time_order", "Rows taken", None if order == given else moved),
    ]
    values = [[columns[j][i] for i in order] for j in chosen]
    return Data([names[j] for j in chosen], values, facts, origins)
