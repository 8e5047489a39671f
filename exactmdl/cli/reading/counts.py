"""Counts with their labels, gathered from the rows of a grid."""

from collections import Counter
from collections.abc import Iterable, Sequence
from operator import attrgetter, itemgetter
from typing import NamedTuple, TypeAlias
from unicodedata import normalize

from exactmdl.cli.reading.grid import Grid
from exactmdl.cli.reading.layout import Row
from exactmdl.cli.reading.numerals import is_absent
from exactmdl.cli.reading.variables import MANY_LINES, Variables
from exactmdl.codes import is_total
from exactmdl.exact import brief, limits

Label: TypeAlias = tuple[str, ...]


class Told(NamedTuple):
    """What the options say of a file. None leaves it to the file's shape."""

    header: bool | None = None
    row_labels: bool | None = None
    totals: str | None = None
    by: str | None = None
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()
    counts: str | None = None
    missing: str | None = None
    spellings: str | None = None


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


def gist(label: str) -> str:
    """What is left of a label whichever way it was typed.

    >>> gist("Not  sure."), gist("2.0")
    ('not sure', '2')
    """
    return " ".join(normalize("NFKC", label).casefold().split()).removesuffix(".0").rstrip(".")


def categories(
    grid: Grid, lines: list[Row], j: int, labels: Iterable[str], told: Told
) -> dict[str, str | None]:
    """The category of each label in column j, or None to leave its lines out.

    Yes and yes are one answer, but Aa and aa are two genotypes, and NA may be North America. Only
    the user can tell.
    """
    found: dict[str, str | None] = {}
    first: dict[str, str] = {}
    for label in dict.fromkeys(labels):
        usual = label if told.spellings == "keep" else first.setdefault(gist(label), label)
        found[label] = None if is_absent(label) and told.missing == "drop" else usual
        if is_absent(label) and not told.missing:
            problem = f"{brief(label)} may be no label." if label else "the label is missing."
            advice = "--missing drop to leave such lines out, or --missing keep for a category"
        elif found[label] not in (label, None) and not told.spellings:
            problem = f"{brief(label)} may mean {brief(usual)}."
            advice = "--spellings merge or --spellings keep"
        else:
            continue
        row = next(row for row in lines if row.cells[j] == label)
        raise grid.error(f"{problem} Pass {advice}.", row, j)
    return found


def tallied(grid: Grid, lines: list[Row], variables: Variables, told: Told) -> tuple[Counts, int]:
    """The table of these lines, and how many had no label. Categories come as they first occur."""
    _, rows, columns, counts = variables
    keys = itemgetter(*rows, *columns)
    seen = times = Counter(map(keys, map(attrgetter("cells"), lines)))
    if counts is not None:
        times = Counter()
        for line in lines:
            times[keys(line.cells)] += grid.whole(line, counts)
    names = [
        categories(grid, lines, j, (key[i] for key in seen), told)
        for i, j in enumerate(rows + columns)
    ]
    cells: Counter[tuple[Label, Label]] = Counter()
    unlabelled = 0
    for key, n in times.items():
        label = tuple(
            c for part, name in zip(key, names, strict=True) if (c := name[part]) is not None
        )
        if len(label) < len(key):
            unlabelled += seen[key]
        else:
            cells[label[: len(rows)], label[len(rows) :]] += n
    left, top = (list(dict.fromkeys(key[side] for key in cells)) for side in (0, 1))
    limits.CELLS.check(len(left) * len(top), "Do these columns hold categories?")
    for labels in left + top:
        if len(labels) > 1 and is_total(labels):
            raise grid.error(f"{brief(joined(labels))} is a subtotal. Delete it.")
    return Counts(left, top, [[cells[r, c] for c in top] for r in left]), unlabelled
