"""A grid as a contingency table: counts, their labels, and no totals."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from exactmdl.cli.output.report import Fact
from exactmdl.cli.output.text import counted, listing
from exactmdl.cli.reading.counts import (
    Counts,
    Label,
    Told,
    data_lines,
    joined,
    pooled,
    row_label,
    tallied,
)
from exactmdl.cli.reading.grid import Grid
from exactmdl.cli.reading.labels import find_labels, has_row_numbers, remark_columns
from exactmdl.cli.reading.layout import Row
from exactmdl.cli.reading.shapes import are_serial
from exactmdl.cli.reading.variables import Variables, find_variables, named_variables
from exactmdl.cli.reading.vocabulary import heads_nothing, heads_shares, is_average
from exactmdl.codes import is_total, total_row
from exactmdl.exact import InvalidInput, brief, fraction_text

TOTALS = {"none": (), "row": ("row",), "column": ("column",), "both": ("row", "column")}


class Reading(NamedTuple):
    """A table, the file's columns that it came from, their decimal mark, and the other facts."""

    table: Counts
    used: list[int]
    decimal: str | None
    facts: list[Fact]


def find_total(grid: Grid, table: Counts, side: str, told: bool | None) -> int | None:
    """The index of the row of totals, if there is one. `side` is what messages call a row."""
    labels, last = list(map(joined, table.rows)), len(table.rows) - 1
    named = [i for i, label in enumerate(table.rows) if is_total(label)]
    if told is not None:
        sums = [i for i in (last, 0) if last > 1 and table.is_sum_of_others(i)]
        return [*named[::-1], *sums, last][0] if told else None
    for i in named:
        labels[i] = next(filter(is_total, table.rows[i]))
    if not named and last > 1 and labels.count("") == 1 and (i := labels.index("")) in (0, last):
        labels[i] = "total" * table.is_sum_of_others(i)  # A sum that alone has no label.
    advice = f"Pass --totals {side} (or both) to leave it out, or --totals none to count it."
    try:
        return total_row(table.cells, labels, side, advice)
    except InvalidInput as error:
        raise grid.error(str(error)[0].lower() + str(error)[1:]) from None


def without_totals(grid: Grid, table: Counts, totals: str | None) -> tuple[Counts, list[str]]:
    dropped = []
    for side in ("row", "column"):
        i = find_total(grid, table, side, None if totals is None else side in TOTALS[totals])
        if i is not None:
            label = joined(table.rows[i])
            dropped.append(f"{side} {brief(label) if label else i + 1}")
            table = table.without_row(i)
        check_size(grid, table.rows, side)
        table = table.transposed()
    return table, dropped


def check_size(grid: Grid, labels: list[Label], side: str) -> None:
    if len(labels) < 2:
        raise grid.error(
            f"it has {counted(len(labels), side)} of counts, and a table needs two. See"
            " --no-header, --no-row-labels and --delimiter, or use 'exactmdl counts'."
        )


def check_derived(grid: Grid, header: bool, columns: Sequence[int], rows: dict[int, str]) -> None:
    """Refuse percentages and averages. Between Poor and Good, Average is a category."""
    message = "its label says that it holds no counts. Delete it, or pass --totals none."
    for j in columns if header else []:
        heading = grid.rows[0].cells[j]
        if heads_shares(heading) or (j == columns[-1] and is_average(heading)):
            raise grid.error(message, column=j)
    for i, label in rows.items():
        if heads_shares(label) or (i == len(grid.rows) - 1 and is_average(label)):
            raise grid.error(message, grid.rows[i])


def check_repeats(grid: Grid, table: Counts) -> None:
    for side, labels in ("row", table.rows), ("column", table.columns):
        again = [joined(label) for label, n in Counter(labels).items() if n > 1]
        if again and any(map(joined, labels)):
            advice = "Rename them" + (", or add them up with --by." if side == "row" else ".")
            raise grid.error(
                f"several {side}s are labelled {listing(map(brief, again), 3)}. {advice}"
            )


def pooling_column(grid: Grid, header: bool, labels: Sequence[int], by: str) -> int:
    names = grid.names(header)
    return labels[grid.column(by, [names[j] for j in labels], "--by")]


def from_lines(grid: Grid, variables: Variables, told: Told) -> Reading:
    """The table of a file with one observation, or one count, a line."""
    if told.by is not None:
        pool = pooling_column(grid, variables.header, variables.rows, told.by)
        variables = variables._replace(rows=[pool])
    header, rows, columns, counts = variables
    if counts is not None:
        if told.totals is None and told.counts is None:
            check_derived(grid, header, [counts], {})
        grid = grid.settled(grid.rows[header:], [counts], counts=True)
    data = data_lines(grid, variables, told.totals)
    table, unlabelled = tallied(grid, data, variables, told)
    dropped = [f"row {grid.rows[-1].line}"] if len(data) < len(grid.rows) - header else []
    check_size(grid, table.rows, "row")
    check_size(grid, table.columns, "column")
    if counts is not None and not dropped:  # Otherwise no row or column can be totals.
        table, dropped = without_totals(grid, table, told.totals)
    names, line = grid.names(header), "observation" if counts is None else "count"
    facts = [
        Fact("labels", "Labels", f"one {line} a line"),
        Fact("rows", "Rows", [names[j] for j in rows]),
        Fact("columns", "Columns", [names[j] for j in columns]),
        Fact("counts", "Counts", None if counts is None else names[counts]),
        Fact("header", "Header", f"row {grid.rows[0].line}" if header else "none"),
        Fact("missing", "Lines with no label", unlabelled or None),
        Fact("totals", "Totals left out", dropped or None),
    ]
    used = [grid.positions[j] for j in (*rows, *columns, counts) if j is not None]
    return Reading(table, used, grid.decimal, facts)


def fill_gaps(
    grid: Grid, body: list[Row], labels: list[int], columns: list[int], checked: bool
) -> None:
    """Pivot tables leave cells empty: a label that goes on, a zero, or the total of totals.

    A count is taken to be 0 only if it will be `checked` against a total.
    """
    *others, last = body
    for j in labels[:-1]:
        for above, row in pairwise(body):
            if not row.cells[j] and row.cells[labels[-1]] and not is_total(tuple(row.cells)):
                row.cells[j] = above.cells[j]
    for j in columns if is_total(last.cells[0]) else []:
        for row in others if checked and last.cells[j] else []:
            row.cells[j] = row.cells[j] or "0"
        last.cells[j] = last.cells[j] or fraction_text(sum(grid.whole(row, j) for row in others))


def from_rows(grid: Grid, told: Told) -> Reading:
    """The table of a file that is laid out as one."""
    if told.rows:
        header = told.header is not False
        named = grid.columns(told.rows, grid.names(header), "--rows")
        unnamed = header and heads_nothing(grid.rows[0].cells[0])
        numbered = 0 not in named and 1 in named and (unnamed or are_serial(grid.cells(0, header)))
        grid, labels = grid.without([0] * numbered), [j - numbered for j in named]
        place = listing(grid.names(header)[j] for j in labels)
    else:
        numbered = told.row_labels is not False and has_row_numbers(grid)
        grid = grid.without([0] * numbered)
        header, size = find_labels(grid, told.header, told.row_labels)
        labels = list(range(size))
        place = f"first {size} columns" if size > 1 else "first column" * size
    columns, body = [j for j in range(len(grid.positions)) if j not in labels], grid.rows[header:]
    if not body or not columns:
        raise grid.error("it has labels and no counts.")
    if told.totals is None:
        last = dict(enumerate(grid.cells(labels[-1], header), header)) if labels else {}
        check_derived(grid, header, columns, last)
    grid = grid.settled(body, columns, counts=True)
    fill_gaps(grid, body, labels, columns, checked=told.totals is None)
    table = Counts(
        [row_label(grid, row, labels) for row in body],
        [(grid.rows[0].cells[j],) if header else () for j in columns],
        [grid.wholes(row, columns) for row in body],
    )
    if told.by is not None:
        table = pooled(grid, table, body, pooling_column(grid, header, labels, told.by))
    table, dropped = without_totals(grid, table, told.totals)
    check_repeats(grid, table)
    places = ", ".join(filter(None, ["first row" * header, place]))
    facts = [
        Fact("labels", "Labels", places or "none"),
        Fact("totals", "Totals left out", dropped or None),
    ]
    return Reading(table, grid.positions, grid.decimal, facts)


def read_counts_table(grid: Grid, told: Told) -> tuple[Counts, list[Fact]]:
    """The table, and the facts of how it was read."""
    if (told.columns and not told.rows) or (told.counts is not None and not told.columns):
        raise InvalidInput("--columns needs --rows, and --count needs both.")
    if told.columns:
        variables = named_variables(grid, told.header, told.rows, told.columns, told.counts)
        reading = from_lines(grid, variables, told)
    elif told.rows:
        reading = from_rows(grid, told)
    else:
        kept = grid.without(remark_columns(grid))
        found = find_variables(kept, told.header, told.row_labels, pooling=told.by is not None)
        reading = from_lines(kept, found, told) if found else from_rows(kept, told)
    unused = sorted(set(grid.positions) - set(reading.used))
    return reading.table, [
        *grid._replace(decimal=reading.decimal).facts(),
        Fact("unused_columns", "Columns not used", unused or None),
        *reading.facts,
        Fact("pooled_by", "Rows added up by", told.by),
    ]
