"""A grid as a contingency table: counts, their labels, and no totals."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from exactmdl.cli.output.report import Fact
from exactmdl.cli.output.text import counted, listing
from exactmdl.cli.reading.grid import Grid
from exactmdl.cli.reading.labels import find_labels, idle_columns
from exactmdl.cli.reading.layout import Row
from exactmdl.cli.reading.vocabulary import heads_shares, is_average, is_total
from exactmdl.exact import brief, fraction_text

TOTALS = {"none": (), "row": ("row",), "column": ("column",), "both": ("row", "column")}


class Counts(NamedTuple):
    """A table of counts. An empty label is one that the file did not give."""

    rows: list[str]
    columns: list[str]
    cells: list[list[int]]

    def transposed(self) -> "Counts":
        return Counts(self.columns, self.rows, [list(c) for c in zip(*self.cells, strict=True)])

    def without_row(self, i: int) -> "Counts":
        rows, cells = self.rows, self.cells
        return Counts(rows[:i] + rows[i + 1 :], self.columns, cells[:i] + cells[i + 1 :])

    def is_sum_of_others(self, i: int) -> bool:
        return all(2 * column[i] == sum(column) for column in zip(*self.cells, strict=True))


def count(grid: Grid, row: Row, column: int) -> int:
    cell = row.cells[column]
    if cell.isascii() and cell.isdigit() and len(cell) < 100:  # Nearly every cell.
        return int(cell)
    value = grid.number(row, column, "Write 0 for a count of zero.")
    if value < 0 or value.denominator != 1:
        advice = (
            " If the mark separates thousands, see --decimal." if cell[-4:-3] in (".", ",") else ""
        )
        raise grid.error(f"{brief(cell)} is not a count (0, 1, 2, ...).{advice}", row, column)
    return value.numerator


def find_total(grid: Grid, table: Counts, side: str, told: bool | None) -> int | None:
    """The index of the row of totals, if there is one. `side` is what messages call a row."""
    labels, last = table.rows, len(table.rows) - 1
    named = [i for i, label in enumerate(labels) if is_total(label)]
    sums = [i for i in (last, 0) if last > 1 and any(table.cells[i]) and table.is_sum_of_others(i)]
    if told is not None:
        return [*named[::-1], *sums, last][0] if told else None
    advice = f"Pass --totals {side} (or both) to leave it out, or --totals none to count it."
    if len(named) > 1:
        raise grid.error(f"{len(named)} {side}s are totals. Delete the subtotals.")
    if named and not table.is_sum_of_others(named[0]):
        raise grid.error(f"{side} {brief(labels[named[0]])} is not the sum of the others. {advice}")
    if named:
        return named[0]
    if sums and (labels[sums[0]] or not all(labels[1:-1])):
        which = "last" if sums[0] else "first"
        raise grid.error(f"the {which} {side} is the sum of the others, like a total. {advice}")
    return sums[0] if sums else None


def without_totals(grid: Grid, table: Counts, totals: str | None) -> tuple[Counts, list[str]]:
    dropped = []
    for side in ("row", "column"):
        i = find_total(grid, table, side, None if totals is None else side in TOTALS[totals])
        if i is not None:
            dropped.append(f"{side} {brief(table.rows[i]) if table.rows[i] else i + 1}")
            table = table.without_row(i)
        if len(table.rows) < 2:
            raise grid.error(
                f"it has {counted(len(table.rows), side)} of counts, and a table needs two. See"
                " --no-header, --no-row-labels and --delimiter, or use 'exactmdl counts'."
            )
        table = table.transposed()
    return table, dropped


def row_label(grid: Grid, row: Row, columns: Sequence[int]) -> str:
    parts = [row.cells[j] for j in columns if row.cells[j]]
    if any(map(is_total, parts)) and row is not grid.rows[-1] and len(columns) > 1:
        raise grid.error("this is a subtotal. Delete it.", row)
    return next(filter(is_total, parts), " / ".join(parts))


def pivoted(grid: Grid, body: list[Row], labels: int, by: int | None) -> Counts:
    """One count a line: the last column of labels names the table's columns."""
    if is_total(row_label(grid, body[-1], range(labels))) and not body[-1].cells[labels - 1]:
        *body, total = body
        if count(grid, total, labels) != sum(count(grid, row, labels) for row in body):
            raise grid.error("the total is not the sum of the other rows.", total, labels)
    cells: dict[tuple[str, str], int] = {}
    seen = set()
    for row in body:
        *left, last = given = tuple(row.cells[:labels])
        if "" in given:
            raise grid.error("the label is missing.", row, given.index(""))
        if given in seen:
            raise grid.error(f"{brief(' / '.join(given))} has a count already.", row)
        if len(left) > 1 and any(map(is_total, left)):
            raise grid.error("this is a subtotal. Delete it.", row)
        seen.add(given)
        key = " / ".join(left) if by is None else given[by], last
        cells[key] = cells.get(key, 0) + count(grid, row, labels)
    rows, columns = (list(dict.fromkeys(key[side] for key in cells)) for side in (0, 1))
    if len(rows) * len(columns) > 1000 * len(cells):
        raise grid.error("nearly all pairs of labels lack a count. Is this a table?")
    return Counts(rows, columns, [[cells.get((r, c), 0) for c in columns] for r in rows])


def pooled(grid: Grid, table: Counts, body: list[Row], column: int) -> Counts:
    """Add up the rows that have the same label in this column."""
    groups: dict[str, list[list[int]]] = {}
    for row, label, cells in zip(body, table.rows, table.cells, strict=True):
        if not row.cells[column] and not is_total(label):
            raise grid.error("the label is missing.", row, column)
        groups.setdefault(label if is_total(label) else row.cells[column], []).append(cells)
    sums = [[sum(c) for c in zip(*group, strict=True)] for group in groups.values()]
    return Counts(list(groups), table.columns, sums)


def check_derived(grid: Grid, names: list[str], body: list[Row], labels: int) -> None:
    """Refuse percentages and averages. Between Poor and Good, Average is a category."""
    message = "its label says that it holds no counts. Delete it, or pass --totals none."
    for j in range(labels, len(names)):
        if heads_shares(names[j]) or (j == len(names) - 1 and is_average(names[j])):
            raise grid.error(message, column=j)
    for row in body if labels else []:
        label = row.cells[labels - 1]
        if heads_shares(label) or (row is body[-1] and is_average(label)):
            raise grid.error(message, row)


def read_counts_table(
    grid: Grid,
    header: bool | None = None,
    row_labels: bool | None = None,
    totals: str | None = None,
    by: str | None = None,
) -> tuple[Counts, list[Fact]]:
    """The table, and the facts of how it was read."""
    whole, idle = grid, idle_columns(grid, row_labels)
    grid = grid.without(idle)
    header, labels = find_labels(grid, header, row_labels)
    columns, body = range(labels, len(grid.positions)), grid.rows[header:]
    if not body:
        raise grid.error("it has a header and no counts.")
    names = grid.rows[0].cells if header else [""] * len(grid.positions)
    one_count_a_line = labels > 1 and len(columns) == 1
    if totals is None:
        check_derived(grid, names, [] if one_count_a_line else body, labels)
    grid = grid.settled(body, columns, counts=True)
    if is_total(names[-1]) and is_total(body[-1].cells[0]) and not body[-1].cells[-1]:
        # The corner where the totals meet is often left empty.
        body[-1].cells[-1] = fraction_text(sum(count(grid, body[-1], j) for j in columns[:-1]))
    places = ["first row"] * header + [f"first {counted(labels, 'column')}"] * (labels > 1)
    places += ["first column"] * (labels == 1)
    pool = None if by is None else grid.column(by, names[: labels - one_count_a_line], "--by")
    if one_count_a_line:
        table = pivoted(grid, body, labels, pool)
        places[-1] += " (one count a line; a pair not listed is 0)"
    else:
        cells = [[count(grid, row, j) for j in columns] for row in body]
        table = Counts([row_label(grid, row, range(labels)) for row in body], names[labels:], cells)
        table = table if pool is None else pooled(grid, table, body, pool)
    table, dropped = without_totals(grid, table, totals)
    for side, given in ("row", table.rows), ("column", table.columns):
        named = [label for label in given if label]
        if len(set(named)) < len(named):
            again = [label for label, times in Counter(named).items() if times > 1]
            advice = "Rename them" + (", or add them up with --by." if side == "row" else ".")
            raise grid.error(
                f"several {side}s are labelled {listing(map(brief, again), 3)}. {advice}"
            )
    return table, [
        *whole._replace(decimal=grid.decimal).facts(),
        Fact("unused_columns", "Columns not used", [whole.positions[j] for j in idle] or None),
        Fact("labels", "Labels", ", ".join(places) or "none"),
        Fact("pooled_by", "Rows added up by", by),
        Fact("totals", "Totals left out", dropped or None),
    ]
