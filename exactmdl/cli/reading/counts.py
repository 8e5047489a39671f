"""Counts with their labels, gathered from the rows of a grid."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias
from unicodedata import normalize

from exactmdl.cli.reading.grid import Grid
from exactmdl.cli.reading.layout import Row
from exactmdl.cli.reading.numerals import is_absent
from exactmdl.cli.reading.variables import MANY_LINES, Variables
from exactmdl.codes import is_total
from exactmdl.exact import brief, limits

Label: TypeAlias = tuple[str, ...]


class Counts(NamedTuple):
    """A table of counts. A label has a part from each column of labels, and may have none."""

    rows: list[Label]
    columns: list[Label]
    cells: list[list[int]]

    def transposed(self) -> "Counts":
        return Counts(self.columns, self.rows, [list(c) for c in zip(*self.cells, strict=True)])

    def without_row(self, i: int) -> "Counts":
        rows, cells = self.rows, self.cells
        return Counts(rows[:i] + rows[i + 1 :], self.columns, cells[:i] + cells[i + 1 :])

    def is_sum_of_others(self, i: int) -> bool:
        return all(2 * column[i] == sum(column) for column in zip(*self.cells, strict=True))

    def strata(self) -> list[list[list[int]]]:
        """The tables of the rows whose labels differ in their last part alone."""
        groups: dict[Label, list[list[int]]] = {}
        for label, cells in zip(self.rows, self.cells, strict=True):
            groups.setdefault(label[:-1], []).append(cells)
        return list(groups.values())


def joined(labels: Sequence[str]) -> str:
    """One label for a combination."""
    return " / ".join(filter(None, labels))


def row_label(grid: Grid, row: Row, columns: Sequence[int]) -> Label:
    label = tuple(row.cells[j] for j in columns)
    if is_total(label) and row is not grid.rows[-1] and len(columns) > 1:
        raise grid.error("this is a subtotal. Delete it.", row)
    return label


def pooled(grid: Grid, table: Counts, body: list[Row], column: int) -> Counts:
    """Add up the rows that have the same label in this column."""
    groups: dict[Label, list[list[int]]] = {}
    for row, label, cells in zip(body, table.rows, table.cells, strict=True):
        if not row.cells[column] and not is_total(label):
            raise grid.error("the label is missing.", row, column)
        groups.setdefault(label if is_total(label) else (row.cells[column],), []).append(cells)
    sums = [[sum(c) for c in zip(*group, strict=True)] for group in groups.values()]
    return Counts(list(groups), table.columns, sums)


def is_stray(line: Row, lines: list[Row], keys: Sequence[int]) -> bool:
    """Whether a line shares no label with any other."""
    return not any(row.cells[j] == line.cells[j] for row in lines if row is not line for j in keys)


def data_lines(grid: Grid, variables: Variables, totals: str | None) -> list[Row]:
    """The lines less a last one of totals. A first or last line that strays raises a doubt."""
    lines, keys = grid.rows[variables.header :], variables.rows + variables.columns
    if not lines:
        raise grid.error("it has a header and no data.")
    *others, last = lines
    many = variables.counts is None and len(lines) > MANY_LINES
    if totals is None and many and is_stray(lines[0], lines, keys):
        advice = (
            f"Pass --skip {lines[0].line - 1} --header if it is one, or --totals none to count it."
        )
        raise grid.error(f"its labels occur nowhere else, like a header. {advice}", lines[0])
    if totals == "none" or not is_stray(last, lines, keys):
        return lines
    if totals is not None:
        return others
    advice = "Pass --totals row to leave it out, or --totals none to count it."
    said = any(map(is_total, last.cells))
    if (j := variables.counts) is not None:
        is_sum = len(others) > 2 and grid.whole(last, j) == sum(grid.whole(r, j) for r in others)
        if said and is_sum:
            return others
        if said or is_sum:
            raise grid.error(f"it is {'not ' * said}the sum of the other rows. {advice}", last)
    elif said or many:
        raise grid.error(f"its labels occur nowhere else, like a note. {advice}", last)
    return lines


def labelled_lines(
    grid: Grid, lines: list[Row], keys: Sequence[int], missing: str | None
) -> list[Row]:
    """The lines whose labels count. Is NA a category, or unknown? Only `missing` can tell."""
    absent = {cell for j in keys for cell in {row.cells[j] for row in lines} if is_absent(cell)}
    if not absent or missing == "keep":
        return lines
    if missing == "drop":
        return [row for row in lines if absent.isdisjoint(row.cells[j] for j in keys)]
    row, j = next((row, j) for row in lines for j in keys if row.cells[j] in absent)
    problem = f"{brief(row.cells[j])} may be no label" if row.cells[j] else "the label is missing"
    advice = "Pass --missing drop to leave such lines out, or --missing keep for a category."
    raise grid.error(f"{problem}. {advice}", row, j)


def gist(label: str) -> str:
    """What is left of a label whichever way it was typed.

    >>> gist("Not  sure."), gist("2.0")
    ('not sure', '2')
    """
    return " ".join(normalize("NFKC", label).casefold().split()).removesuffix(".0").rstrip(".")


def unify_spellings(grid: Grid, lines: list[Row], keys: Sequence[int], told: str | None) -> None:
    """Yes and yes are one answer, but Aa and aa are two genotypes. Only the user can tell."""
    for j in keys if told != "keep" else []:
        first: dict[str, str] = {}
        labels = dict.fromkeys(row.cells[j] for row in lines)
        usual = {label: first.setdefault(gist(label), label) for label in labels}
        for row in lines if len(first) < len(usual) else []:
            if (label := row.cells[j]) != usual[label] and told is None:
                problem = f"{brief(label)} may mean {brief(usual[label])}."
                raise grid.error(f"{problem} Pass --spellings merge or --spellings keep.", row, j)
            row.cells[j] = usual[label]


def tallied(grid: Grid, lines: list[Row], variables: Variables) -> Counts:
    """The table of these lines, with its categories in the order in which they first occur."""
    _, rows, columns, counts = variables
    down, across = ([[line.cells[j] for line in lines] for j in side] for side in (rows, columns))
    keys = zip(zip(*down, strict=True), zip(*across, strict=True), strict=True)
    cells = Counter(keys if counts is None else ())
    if counts is not None:
        for key, line in zip(keys, lines, strict=True):
            cells[key] += grid.whole(line, counts)
    left, top = (list(dict.fromkeys(key[side] for key in cells)) for side in (0, 1))
    limits.CELLS.check(len(left) * len(top), "Do these columns hold categories?")
    for labels in left + top:
        if len(labels) > 1 and is_total(labels):
            raise grid.error(f"{brief(joined(labels))} is a subtotal. Delete it.")
    return Counts(left, top, [[cells[r, c] for c in top] for r in left])
