"""Which row or column adds up the others, and so is no data."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction

from exactmdl.cli.reading.dates import date_readings
from exactmdl.cli.reading.extent import FileRow
from exactmdl.cli.reading.grid import CellGrid
from exactmdl.cli.reading.layout import Layout
from exactmdl.cli.reading.layout_options import Choice
from exactmdl.cli.reading.numerals import is_number, is_text
from exactmdl.cli.reading.patterns import Cells, are_years, whole_numbers
from exactmdl.cli.reading.tally import LabelledCounts, joined
from exactmdl.cli.reading.vocabulary import heads_shares, is_average, is_summary
from exactmdl.codes import is_total, total_row
from exactmdl.exact import InvalidInput, brief

TOTALS = {"none": set(), "row": {"row"}, "column": {"column"}, "both": {"row", "column"}}
KEEP = Choice("keep every row", totals="none")
ROW_CHOICES = Choice("leave that row out", totals="row"), KEEP
FEW_TERMS = 2  # A number is often the sum of so few others by chance.


def find_total(rows: Sequence[FileRow], totals: str | None) -> FileRow | None:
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
                raise grid.ambiguity(
                    "the total is not the sum of the column.", ROW_CHOICES, total, j
                )
        return
    others = len(layout.rows) - 1
    if others <= FEW_TERMS or not any(values[-1] for values in columns.values()):
        return
    is_sum = is_mean = True
    for values in columns.values():
        above = sum(values[:-1])
        is_sum &= values[-1] == above
        is_mean &= others * values[-1] == above
        if not is_sum and not is_mean:
            return
    if is_sum:
        raise grid.ambiguity("it is the sum of the other rows, like a total.", ROW_CHOICES, last)
    if sum(len(set(values)) > 1 for values in columns.values()) > 1:  # In one it may be chance.
        raise grid.ambiguity("it is the mean of the other rows.", ROW_CHOICES, last)


def check_summaries(layout: Layout) -> None:
    """Refuse a row of means or subtotals, and a last one that alone has no time or no name."""
    first, last = layout.columns[0], layout.rows[-1]
    words = {w for w in first.levels if not is_number(w) and (is_summary(w) or is_total(w))}
    found = [row for row in layout.rows if row.cells[0] in words]
    *above, cell = first.cells
    if len(above) > FEW_TERMS and not (found or is_number(cell) or date_readings([cell], None)):
        are_times = are_years(above) or date_readings(above, None)
        if are_times or (not cell and all(map(is_text, above))):
            found = [last]
    if found:
        problem = f"{brief(found[0].cells[0])} looks like no observation. If it is none, delete it."
        choices = ROW_CHOICES if found == [last] and not layout.total else [KEEP]
        raise layout.grid.ambiguity(problem, choices, found[0])


def has_subtotals(rows: list[list[int]]) -> bool:
    """Whether the rows fall into groups, each headed by its sum, as in a compact pivot table."""
    groups, rest = 0, [0]
    for row in rows:
        if any(rest):
            rest = [a - b for a, b in zip(rest, row, strict=True)]
        else:
            groups, rest = groups + 1, row
    return not any(rest) and 1 < groups < len(rows) / 2


def counts_first(lines: Sequence[Cells]) -> bool | None:
    """Whether the last of these lines adds up all the others, or all but the first, if either."""
    columns = [whole_numbers(cells) for cells in zip(*lines, strict=True)]
    columns = [column for column in columns if column]
    with_first = all(2 * column[-1] == sum(column) for column in columns)
    without_first = all(2 * column[-1] == sum(column[1:]) for column in columns)
    return None if with_first == without_first else with_first


def requested_margin(table: LabelledCounts) -> int:
    """The row that `--totals` means: one so labelled, one that adds up, or else the last."""
    last = len(table.rows) - 1
    named = [i for i in range(last, -1, -1) if is_total(table.rows[i])]
    sums = [i for i in (last, 0) if last > 1 and table.is_sum_of_others(i)]
    return [*named, *sums, last][0]


def evident_margin(table: LabelledCounts, side: str) -> int | None:
    """The row that adds up the others, and is labelled so or alone has no label."""
    labels = [next(filter(is_total, label), joined(label)) for label in table.rows]
    if labels.count("") == 1 and len(labels) > FEW_TERMS and not is_total(tuple(labels)):
        i = labels.index("")
        if i in (0, len(labels) - 1) and table.is_sum_of_others(i):
            return i
    return total_row(table.cells, labels, side)


def totals_option(sides: Collection[str]) -> str:
    return next(name for name, named in TOTALS.items() if named == set(sides))


def evident_margins(grid: CellGrid, sides: Mapping[str, LabelledCounts]) -> dict[str, int]:
    """The row and the column of totals. One that may be totals or counts is a doubt."""
    found, doubts = {}, {}
    for side, table in sides.items():
        try:
            if (i := evident_margin(table, side)) is not None:
                found[side] = i
        except InvalidInput as error:
            doubts[side] = str(error).strip()
    keep = Choice("count it", totals=totals_option(found))
    for side, table in sides.items():
        names = [label[-1] for label in table.rows if label]
        # Between Poor and Good, Average is a category.
        for name in [*filter(heads_shares, names), *filter(is_average, names[-1:])]:
            problem = f"the {side} {brief(name)} holds no counts, by its label. If so, delete it."
            raise grid.ambiguity(problem, [] if doubts else [keep])
    labelled = zip(sides["row"].rows, sides["row"].cells, strict=True)
    if has_subtotals([counts for label, counts in labelled if not is_total(label)]):
        problem = "some rows add up those below them. If they are subtotals, delete them."
        raise grid.ambiguity(problem, [] if doubts else [keep])
    if doubts:
        problem = " ".join(doubts.values())
        drop = Choice("leave the totals out", totals=totals_option([*found, *doubts]))
        several = any(sum(map(is_total, table.rows)) > 1 for table in sides.values())
        raise grid.ambiguity(problem[0].lower() + problem[1:], [keep] if several else [drop, keep])
    return found


def without_margins(
    grid: CellGrid, table: LabelledCounts, totals: str | None
) -> tuple[LabelledCounts, list[str]]:
    """The table less its row and its column of totals, and the names of those."""
    sides = {"row": table, "column": table.transposed()}
    if totals is None:
        found = evident_margins(grid, sides)
    else:
        found = {side: requested_margin(sides[side]) for side in sides if side in TOTALS[totals]}
    names = []
    for side, i in found.items():
        label = joined(sides[side].rows[i])
        names.append(f"{side} {brief(label) if label else i + 1}")
    return table.without(found.get("row"), found.get("column")), names
