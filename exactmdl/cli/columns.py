"""A grid as named columns of numbers, one observation a row."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from exactmdl.cli.grid import Grid
from exactmdl.cli.labels import are_numbering, is_text, is_total
from exactmdl.cli.numerals import is_number
from exactmdl.cli.report import Fact
from exactmdl.exact import brief

SUMMARIES = {"mean", "average", "median", "min", "max", "sd", "std", "stdev", "count"}


class Data(NamedTuple):
    """The response, then each regressor: names, values, and how they were read."""

    names: list[str]
    columns: list[list[Fraction]]
    facts: list[Fact]


def has_header(grid: Grid) -> bool:
    top, *body = grid.rows
    if top.is_text:
        return True
    # A word above a number is a heading or a fault; words all the way down are labels.
    odd = [
        j
        for j, cell in enumerate(top.cells)
        if body and is_number(body[0].cells[j]) > is_number(cell)
    ]
    if odd:
        raise grid.not_a_number(top, odd[0], "If this row names the columns, pass --header.")
    if are_numbering([cell for cell in top.cells if is_number(cell)]):
        raise grid.error("its numbers may be names or data. Pass --header or --no-header.", top)
    if top.line - 1 in grid.skipped:
        # As in a single column of decimal commas, which looks like two columns under a title.
        raise grid.error(
            "the line above is no header for these columns. Pass --no-header if it is a title, or"
            " --delimiter semicolon if this is one column with decimal commas.",
            top,
        )
    return False


def choose(
    grid: Grid, names: list[str], response: str | None, regressors: Sequence[str] | None
) -> list[int]:
    """The columns to use. By default, all but a first column of labels."""
    labelled = not names[0] or all(is_text(row.cells[0]) for row in grid.rows[1:])
    usable = list(range(labelled and len(names) > 1, len(names)))
    if response is None and len(usable) == 1:
        y = usable[0]
    elif response is None:
        y = grid.column("y", names, "name the response with --response")
    else:
        y = grid.column(response, names, "--response")
    if regressors is None:
        return [y, *(j for j in usable if j != y)]
    chosen = [grid.column(name, names, "--regressors") for name in regressors]
    if y in chosen:
        raise grid.error(f"{brief(names[y])} is the response, so it cannot be a regressor.")
    return [y, *chosen]


def read_data(
    grid: Grid,
    response: str | None = None,
    regressors: Sequence[str] | None = None,
    header: bool | None = None,
    totals: str | None = None,
) -> Data:
    """The chosen columns. Without a header they are named 1, 2, ..."""
    header = has_header(grid) if header is None else header
    names = grid.rows[0].cells if header else [str(j + 1) for j in range(len(grid.positions))]
    body, chosen = grid.rows[header:], choose(grid, names, response, regressors)
    if not body:
        raise grid.error("it has a header and no data.")
    if len(names) == 1:
        gaps = [
            b for a, b in pairwise(body) if b.line > a.line + 1 and b.line - 1 not in grid.skipped
        ]
        if 0 < len(gaps) < len(body) - 1:
            raise grid.error("the row above is empty. Give its value or delete it.", gaps[0])
    label = next(filter(is_total, body[-1].cells), None)
    last = body.pop() if len(body) > 1 and (totals == "row" or (label and not totals)) else None
    for row in body if totals != "none" else []:
        word = row.cells[0]
        if word.casefold() in SUMMARIES or is_total(word):
            advice = "Delete it, or pass --totals none if it is one."
            raise grid.error(f"{brief(word)} looks like no observation. {advice}", row)
    grid = grid.settled(body, chosen)
    advice = "" if regressors is not None else "To leave a column out, name the --regressors."
    rows = [[grid.number(row, j, advice * (j != chosen[0])) for j in chosen] for row in body]
    columns = [list(column) for column in zip(*rows, strict=True)]
    advice = "Pass --totals row to leave it out, or --totals none to keep it."
    if last and not totals:
        for j, column in zip(chosen, columns, strict=True):
            if is_number(last.cells[j]) and grid.number(last, j) != sum(column):
                raise grid.error(f"{brief(label)} is not the sum of the column. {advice}", last, j)
    elif (
        not totals and len(body) > 3 and any(rows[-1]) and all(2 * c[-1] == sum(c) for c in columns)
    ):
        raise grid.error(f"it is the sum of the other rows, like a total. {advice}", body[-1])
    unused = [name or "(no name)" for j, name in enumerate(names) if j not in chosen]
    facts = [
        *grid.facts(),
        Fact("header", "Header", f"row {grid.rows[0].line}" if header else "none"),
        Fact("unused_columns", "Columns not used", unused or None),
        Fact("totals", "Totals left out", [f"row {last.line}"] if last else None),
    ]
    return Data([names[j] for j in chosen], columns, facts)
