"""Which row or column adds up the others, and so is no data."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction

from exactmdl.cli.reading.extent import Row
from exactmdl.cli.reading.grid import Grid
from exactmdl.cli.reading.layout import Layout
from exactmdl.cli.reading.numerals import is_number
from exactmdl.cli.reading.patterns import Cells, whole_numbers
from exactmdl.cli.reading.tally import Counts, joined
from exactmdl.cli.reading.told import Choice
from exactmdl.cli.reading.vocabulary import heads_shares, is_average, is_summary
from exactmdl.codes import is_total, total_row
from exactmdl.exact import InvalidInput, brief

TOTALS = {"none": set(), "row": {"row"}, "column": {"column"}, "both": {"row", "column"}}
KEEP = Choice("keep every row", totals="none")
ROW_CHOICES = Choice("leave that row out", totals="row"), KEEP
FEW_TERMS = 2  # A number is often the sum of so few others by chance.


def find_total(rows: Sequence[Row], totals: str | None) -> Row | None:
    """The last or the first row, if it alone is labelled as a total, or if `totals` says so."""
    if len(rows) < 2 or (totals and "row" not in TOTALS[totals]):
        return None
    for row in rows[-1], rows[0]:
        for j, cell in enumerate(row.cells):
            if is_total(cell) and sum(other.cells[j] == cell for other in rows) == 1:
                return row
    return rows[-1] if totals else None


def check_total(layout: Layout, columns: Mapping[int, Sequence[Fraction | int]]) -> None:
    """A row labelled as a total must be one, and a last row with no such label must not."""
    grid, total, last = layout.grid, layout.total, layout.rows[-1]
    if total:
        for j, values in columns.items():
            if is_number(total.cells[j]) and grid.number(total, j) != sum(values):
                raise grid.doubt("the total is not the sum of the column.", ROW_CHOICES, total, j)
        return
    telling = len(layout.rows) - 1 > FEW_TERMS and any(values[-1] for values in columns.values())
    if telling and all(2 * values[-1] == sum(values) for values in columns.values()):
        raise grid.doubt("it is the sum of the other rows, like a total.", ROW_CHOICES, last)


def check_summaries(layout: Layout) -> None:
    """Refuse a row of means, or one of subtotals, among observations."""
    first = layout.columns[0]
    words = {w for w in first.levels if not is_number(w) and (is_summary(w) or is_total(w))}
    if found := [row for row in layout.rows if row.cells[0] in words]:
        is_only_total = found == layout.rows[-1:] and not layout.total
        problem = f"{brief(found[0].cells[0])} looks like no observation. If it is none, delete it."
        raise layout.grid.doubt(problem, ROW_CHOICES if is_only_total else [KEEP], found[0])


def counts_first(lines: Sequence[Cells]) -> bool | None:
    """Whether the last of these lines adds up all the others, or all but the first, if either."""
    columns = [whole_numbers(cells) for cells in zip(*lines, strict=True)]
    columns = [column for column in columns if column]
    with_first = all(2 * column[-1] == sum(column) for column in columns)
    without_first = all(2 * column[-1] == sum(column[1:]) for column in columns)
    return None if with_first == without_first else with_first


def told_margin(table: Counts) -> int:
    """The row that `--totals` means: one so labelled, one that adds up, or else the last."""
    last = len(table.rows) - 1
    named = [i for i in range(last, -1, -1) if is_total(table.rows[i])]
    sums = [i for i in (last, 0) if last > 1 and table.is_sum_of_others(i)]
    return [*named, *sums, last][0]


def evident_margin(table: Counts, side: str) -> int | None:
    """The row that adds up the others, and is labelled so or alone has no label."""
    labels = [next(filter(is_total, label), joined(label)) for label in table.rows]
    if labels.count("") == 1 and len(labels) > FEW_TERMS and not is_total(tuple(labels)):
        i = labels.index("")
        if i in (0, len(labels) - 1) and table.is_sum_of_others(i):
            return i
    return total_row(table.cells, labels, side)


def totals_option(sides: Collection[str]) -> str:
    return next(name for name, named in TOTALS.items() if named == set(sides))


def evident_margins(grid: Grid, sides: Mapping[str, Counts]) -> dict[str, int]:
    """The row and the column of totals. One that may be totals or counts is a doubt."""
    found, doubts = {}, {}
    for side, table in sides.items():
        try:
            if (i := evident_margin(table, side)) is not None:
                found[side] = i
        except InvalidInput as error:
            doubts[side] = str(error).strip()
    keep = Choice("count it", totals=totals_option(found))
    if doubts:
        problem = " ".join(doubts.values())
        drop = Choice("leave the totals out", totals=totals_option([*found, *doubts]))
        raise grid.doubt(problem[0].lower() + problem[1:], [drop, keep])
    for side, table in sides.items():
        labels = [label[-1] for label in table.rows if label]
        # Between Poor and Good, Average is a category.
        for label in [*filter(heads_shares, labels), *filter(is_average, labels[-1:])]:
            problem = f"the {side} {brief(label)} holds no counts, by its label. If so, delete it."
            raise grid.doubt(problem, [keep])
    return found


def without_margins(grid: Grid, table: Counts, totals: str | None) -> tuple[Counts, list[str]]:
    """The table less its row and its column of totals, and the names of those."""
    sides = {"row": table, "column": table.transposed()}
    if totals is None:
        found = evident_margins(grid, sides)
    else:
        found = {side: told_margin(sides[side]) for side in sides if side in TOTALS[totals]}
    names = []
    for side, i in found.items():
        label = joined(sides[side].rows[i])
        names.append(f"{side} {brief(label) if label else i + 1}")
    return table.without(found.get("row"), found.get("column")), names
