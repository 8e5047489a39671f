"""Counts with their labels, gathered from the rows of a layout."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias, TypeVar
from unicodedata import normalize

from exactmdl.cli.reading.layout import Column, Layout
from exactmdl.cli.reading.layout_options import Ambiguity, Choice, LayoutOptions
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


def without_item(items: list[T], index: int | None) -> list[T]:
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
        cells = [without_item(counts, column) for counts in without_item(self.cells, row)]
        return LabelledCounts(
            without_item(self.rows, row), without_item(self.columns, column), cells
        )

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


def canonical_spelling(label: str) -> str:
    """What is left of a label whichever way it was typed.

    >>> canonical_spelling("Not  sure."), canonical_spelling("2.0")
    ('not sure', '2')
    """
    words = normalize("NFKC", label).casefold().split()
    return " ".join(words).removesuffix(".0").rstrip(".")


def categories(layout: Layout, column: Column, options: LayoutOptions) -> dict[str, str | None]:
    """The category of each label in a column, or None to leave its lines out.

    Yes and yes are one answer, but Aa and aa are two genotypes, and NA may be North America. Only
    the user can tell.
    """

    def ambiguity(problem: str, choices: Sequence[Choice], label: str) -> Ambiguity:
        row = layout.rows[column.cells.index(label)]
        return layout.grid.ambiguity(problem, choices, row, column.index)

    found: dict[str, str | None] = {}
    first_spellings: dict[str, str] = {}
    for label in dict.fromkeys(column.cells):
        usual = label
        if options.spellings != "keep":
            usual = first_spellings.setdefault(canonical_spelling(label), label)
        if is_absent(label):
            if not options.missing:
                problem = f"{brief(label)} may be no label." if label else "the label is missing."
                raise ambiguity(problem, MISSING_CHOICES, label)
            if options.missing == "drop":
                found[label] = None
                continue
        if usual != label and not options.spellings:
            raise ambiguity(f"{brief(label)} may mean {brief(usual)}.", SPELLING_CHOICES, label)
        found[label] = usual
    return found


def tallied(
    layout: Layout, counts: Sequence[int] | None, options: LayoutOptions
) -> tuple[LabelledCounts, int]:
    """The table of lines that are seen once each or `counts` times, and how many had no label.

    Categories come in the order in which they first occur.
    """
    columns = [*layout.labels, *layout.across]
    labels = [column.cells for column in columns]
    occurrences = Counter(zip(*labels, strict=True))
    frequencies = occurrences
    if counts is not None:
        frequencies = Counter()
        for line, count in zip(zip(*labels, strict=True), counts, strict=True):
            frequencies[line] += count
    category_maps = [categories(layout, column, options) for column in columns]
    row_parts = len(layout.labels)
    cells: Counter[tuple[Label, Label]] = Counter()
    unlabelled = 0
    for line, frequency in frequencies.items():
        parts = [category[cell] for cell, category in zip(line, category_maps, strict=True)]
        label = tuple(part for part in parts if part is not None)
        if None in parts:
            unlabelled += occurrences[line]
        else:
            cells[label[:row_parts], label[row_parts:]] += frequency
    down = list(dict.fromkeys(row for row, _ in cells))
    across = list(dict.fromkeys(column for _, column in cells))
    limits.CELLS.check(len(down) * len(across), "Do these columns hold categories?")
    for label in down + across:
        if len(label) > 1 and is_total(label):
            raise layout.grid.error(f"{brief(joined(label))} is a subtotal. Delete it.")
    table = [[cells[row, column] for column in across] for row in down]
    return LabelledCounts(down, across, table), unlabelled
