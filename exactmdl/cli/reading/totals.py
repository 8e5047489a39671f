"""Which row or column adds up the others, and so is no data.

A *margin* is such a row or column of a contingency table, and its *side* is "row" or "column".
"""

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

# The sides that have a margin, for each value of --totals.
TOTALS = {"none": set(), "row": {"row"}, "column": {"column"}, "both": {"row", "column"}}
KEEP = Choice("keep every row", totals="none")
ROW_CHOICES = Choice("leave that row out", totals="row"), KEEP
FEW_TERMS = 2  # A number is often the sum of so few others by chance.


def find_total(rows: Sequence[FileRow], totals: str | None) -> FileRow | None:
    """The last or the first row, if it alone is labelled as a total, or if `totals` says so."""
    if len(rows) < 2:
        return None
    if totals and "row" not in TOTALS[totals]:
        return None
    for row in rows[-1], rows[0]:
        for j, cell in enumerate(row.cells):
            if is_total(cell) and [other.cells[j] for other in rows].count(cell) == 1:
                return row
    return rows[-1] if totals else None


def check_total(layout: Layout, columns: Mapping[int, Sequence[Fraction | int]]) -> None:
    """Refuse a row that is labelled as a total and is none, or an unlabelled one that is.

    `columns` holds the numbers of the other rows, under the index of each column.
    """
    grid, total = layout.grid, layout.total
    if total is None:
        check_last_row(layout, columns.values())
        return
    for j, values in columns.items():
        if is_number(total.cells[j]) and grid.number(total, j) != sum(values):
            raise grid.ambiguity("the total is not the sum of the column.", ROW_CHOICES, total, j)


def check_last_row(layout: Layout, columns: Collection[Sequence[Fraction | int]]) -> None:
    """Refuse a last row that is the sum or the mean of the others in every column."""
    grid, last = layout.grid, layout.rows[-1]
    others = len(layout.rows) - 1
    if others <= FEW_TERMS or all(values[-1] == 0 for values in columns):
        return
    is_sum = is_mean = True
    for values in columns:
        above = sum(values[:-1])
        is_sum = is_sum and values[-1] == above
        is_mean = is_mean and others * values[-1] == above
        if not is_sum and not is_mean:
            return
    if is_sum:
        raise grid.ambiguity("it is the sum of the other rows, like a total.", ROW_CHOICES, last)
    varying = [values for values in columns if len(set(values)) > 1]
    if len(varying) > 1:  # In one column it may be chance.
        raise grid.ambiguity("it is the mean of the other rows.", ROW_CHOICES, last)


def last_label_stands_out(labels: Cells) -> bool:
    """Tell whether the last label alone is no time, or alone is empty among names."""
    *above, last = labels
    if len(above) <= FEW_TERMS or is_number(last) or date_readings([last], None):
        return False
    if are_years(above) or date_readings(above, None):
        return True
    return not last and all(map(is_text, above))


def check_summaries(layout: Layout) -> None:
    """Refuse a row of means or subtotals, and a last one that alone has no time or no name."""
    first, last = layout.columns[0], layout.rows[-1]
    words = (label for label in first.levels if not is_number(label))
    summary_words = {word for word in words if is_summary(word) or is_total(word)}
    found = [row for row in layout.rows if row.cells[0] in summary_words]
    if not found and last_label_stands_out(first.cells):
        found = [last]
    if found:
        problem = f"{brief(found[0].cells[0])} looks like no observation. If it is none, delete it."
        choices = ROW_CHOICES if found == [last] and not layout.total else [KEEP]
        raise layout.grid.ambiguity(problem, choices, found[0])


def has_subtotals(rows: list[list[int]]) -> bool:
    """Whether the rows fall into groups, each headed by its sum, as in a compact pivot table."""
    groups = 0
    remainder = [0]  # The latest subtotal, less the rows that have followed it.
    for row in rows:
        if any(remainder):
            remainder = [a - b for a, b in zip(remainder, row, strict=True)]
        else:
            groups += 1
            remainder = row
    # Groups of one row are only rows that come twice.
    return not any(remainder) and 1 < groups < len(rows) / 2


def total_includes_first(lines: Sequence[Cells]) -> bool | None:
    """Tell whether the last of these rows or columns adds up all others, or all but the first.

    Return None if neither is so, or both.
    """
    columns = [whole_numbers(cells) for cells in zip(*lines, strict=True)]
    columns = [column for column in columns if column]
    # Each sum takes in the total itself, and so is twice the total.
    with_first = all(2 * column[-1] == sum(column) for column in columns)
    without_first = all(2 * column[-1] == sum(column[1:]) for column in columns)
    return None if with_first == without_first else with_first


def requested_margin(table: LabelledCounts) -> int:
    """Return the row that --totals means: one so labelled, one that adds up, or else the last."""
    last = len(table.rows) - 1
    for i in range(last, -1, -1):
        if is_total(table.rows[i]):
            return i
    if last > 1:
        for i in last, 0:
            if table.is_sum_of_others(i):
                return i
    return last


def evident_margin(table: LabelledCounts, side: str) -> int | None:
    """Return the row that adds up the others, and is labelled so or alone has no label."""
    labels = [next(filter(is_total, label), joined(label)) for label in table.rows]
    if labels.count("") == 1 and len(labels) > FEW_TERMS and not any(map(is_total, labels)):
        i = labels.index("")
        if i in (0, len(labels) - 1) and table.is_sum_of_others(i):
            return i
    return total_row(table.cells, labels, side)


def totals_option(sides: Collection[str]) -> str:
    """Return the value of --totals that leaves out the margins of just these sides."""
    return next(name for name, named in TOTALS.items() if named == set(sides))


def check_all_are_counts(
    grid: CellGrid, sides: Mapping[str, LabelledCounts], choices: Sequence[Choice]
) -> None:
    """Refuse a row or column that is labelled as shares or averages, and rows of subtotals."""
    for side, table in sides.items():
        names = [label[-1] for label in table.rows if label]
        derived = list(filter(heads_shares, names))
        derived += filter(is_average, names[-1:])  # Between Poor and Good, Average is a category.
        if derived:
            name = brief(derived[0])
            problem = f"the {side} {name} holds no counts, by its label. If so, delete it."
            raise grid.ambiguity(problem, choices)
    labelled = zip(sides["row"].rows, sides["row"].cells, strict=True)
    if has_subtotals([counts for label, counts in labelled if not is_total(label)]):
        problem = "some rows add up those below them. If they are subtotals, delete them."
        raise grid.ambiguity(problem, choices)


def evident_margins(grid: CellGrid, sides: Mapping[str, LabelledCounts]) -> dict[str, int]:
    """Return the index of each side's margin. Raise an Ambiguity if one may as well be counts."""
    found: dict[str, int] = {}
    problems: dict[str, str] = {}
    for side, table in sides.items():
        try:
            margin = evident_margin(table, side)
        except InvalidInput as error:
            problems[side] = str(error).strip()
            continue
        if margin is not None:
            found[side] = margin
    keep = Choice("count it", totals=totals_option(found))
    check_all_are_counts(grid, sides, [] if problems else [keep])
    if not problems:
        return found
    choices = [keep]
    if not any(map(has_several_totals, sides.values())):  # --totals drops only one on a side.
        drop = Choice("leave the totals out", totals=totals_option([*found, *problems]))
        choices = [drop, keep]
    problem = " ".join(problems.values())
    raise grid.ambiguity(problem[0].lower() + problem[1:], choices)


def has_several_totals(table: LabelledCounts) -> bool:
    return len(list(filter(is_total, table.rows))) > 1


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
