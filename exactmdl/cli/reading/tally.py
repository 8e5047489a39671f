"""Counts with their labels, gathered from the rows of a layout."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias, TypeVar
from unicodedata import normalize

from exactmdl.cli.reading.layout import Column, Layout
from exactmdl.cli.reading.layout_options import Choice, LayoutOptions
from exactmdl.cli.reading.numerals import is_absent
from exactmdl.codes import is_total
from exactmdl.exact import brief, limits

Label: TypeAlias = tuple[str, ...]
T = TypeVar("T")
MISSING_CHOICES = (
    Choice("leave such lines out", missing="drop"),
    Choice("make it a category", missing="keep"),
)
SPELLING_CHOICES = (
    Choice("make them one category", spellings="merge"),
    Choice("tell them apart", spellings="keep"),
)


def less(items: list[T], index: int | None) -> list[T]:
    return items if index is None else items[:index] + items[index + 1 :]


class LabelledCounts(NamedTuple):
    """A table of counts. A label has a part from each column of labels, and may have none."""

    rows: list[Label]
    columns: list[Label]
    cells: list[list[int]]

    def transposed(self) -> "LabelledCounts":
        return LabelledCounts(
            self.columns, self.rows, [list(c) for c in zip(*self.cells, strict=True)]
        )

    def without(self, row: int | None, column: int | None) -> "LabelledCounts":
        cells = [less(counts, column) for counts in less(self.cells, row)]
        return LabelledCounts(less(self.rows, row), less(self.columns, column), cells)

    def is_sum_of_others(self, i: int) -> bool:
        return all(2 * column[i] == sum(column) for column in zip(*self.cells, strict=True))

    def grouped(self, keys: Sequence[Label]) -> dict[Label, list[list[int]]]:
        """The rows of counts under each key, given a key for each row."""
        groups: dict[Label, list[list[int]]] = {}
        for key, counts in zip(keys, self.cells, strict=True):
            groups.setdefault(key, []).append(counts)
        return groups

    def strata(self) -> list[list[list[int]]]:
        """The tables of the rows whose labels differ in their last part alone."""
        return list(self.grouped([label[:-1] for label in self.rows]).values())

    def pooled(self, part: int) -> "LabelledCounts":
        """The table in which rows are added up if this part of their labels is the same."""
        groups = self.grouped([row if is_total(row) else (row[part],) for row in self.rows])
        sums = [[sum(c) for c in zip(*group, strict=True)] for group in groups.values()]
        return LabelledCounts(list(groups), self.columns, sums)


def joined(labels: Sequence[str]) -> str:
    """One label for a combination."""
    return " / ".join(filter(None, labels))


def gist(label: str) -> str:
    """What is left of a label whichever way it was typed.

    >>> gist("Not  sure."), gist("2.0")
    ('not sure', '2')
    """
    return " ".join(normalize("NFKC", label).casefold().split()).removesuffix(".0").rstrip(".")


def categories(layout: Layout, column: Column, options: LayoutOptions) -> dict[str, str | None]:
    """The category of each label in a column, or None to leave its lines out.

    Yes and yes are one answer, but Aa and aa are two genotypes, and NA may be North America. Only
    the user can tell.
    """
    found: dict[str, str | None] = {}
    first: dict[str, str] = {}
    for label in dict.fromkeys(column.cells):
        usual = label if options.spellings == "keep" else first.setdefault(gist(label), label)
        found[label] = None if is_absent(label) and options.missing == "drop" else usual
        if is_absent(label) and not options.missing:
            problem = f"{brief(label)} may be no label." if label else "the label is missing."
            choices = MISSING_CHOICES
        elif found[label] not in (label, None) and not options.spellings:
            problem, choices = f"{brief(label)} may mean {brief(usual)}.", SPELLING_CHOICES
        else:
            continue
        row = layout.rows[column.cells.index(label)]
        raise layout.grid.ambiguity(problem, choices, row, column.index)
    return found


def tallied(
    layout: Layout, counts: Sequence[int] | None, options: LayoutOptions
) -> tuple[LabelledCounts, int]:
    """The table of lines that are seen once each or `counts` times, and how many had no label.

    Categories come in the order in which they first occur.
    """
    columns, size = [*layout.labels, *layout.across], len(layout.labels)
    labels = [column.cells for column in columns]
    seen = times = Counter(zip(*labels, strict=True))
    if counts is not None:
        times = Counter()
        for line, count in zip(zip(*labels, strict=True), counts, strict=True):
            times[line] += count
    names = [categories(layout, column, options) for column in columns]
    cells: Counter[tuple[Label, Label]] = Counter()
    unlabelled = 0
    for line, n in times.items():
        parts = [name[cell] for cell, name in zip(line, names, strict=True)]
        label = tuple(part for part in parts if part is not None)
        if None in parts:
            unlabelled += seen[line]
        else:
            cells[label[:size], label[size:]] += n
    left, top = (list(dict.fromkeys(key[side] for key in cells)) for side in (0, 1))
    limits.CELLS.check(len(left) * len(top), "Do these columns hold categories?")
    for label in left + top:
        if len(label) > 1 and is_total(label):
            raise layout.grid.error(f"{brief(joined(label))} is a subtotal. Delete it.")
    return LabelledCounts(left, top, [[cells[r, c] for c in top] for r in left]), unlabelled
