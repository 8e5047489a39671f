"""Telling a file with one count, or one observation, a line from a table.

A first column that tells the lines apart holds their `names`, and is passed over. Unless it only
numbers the lines, it may hold the labels of a table instead.
"""

from collections.abc import Iterator, Sequence
from math import prod

from exactmdl.cli.reading.layout import MANY_LINES, Column, Layout
from exactmdl.cli.reading.patterns import (
    are_distinct,
    are_numbering,
    are_rising,
    are_serial,
    steps,
    whole_numbers,
)
from exactmdl.cli.reading.vocabulary import heads_counts, heads_nothing, heads_numbering

LONGEST_KEY = 20  # No table has so many columns of labels.
BESIDE_LABELS = 4  # Small counts of a table repeat too, so there a code must occur this often.


def combinations(columns: Sequence[Column]) -> int:
    return prod(len(column.levels) for column in columns)


def key_length(columns: Sequence[Column]) -> int:
    """How many of the first columns it takes to tell all rows apart, or 0 if they cannot."""
    for length in range(1, min(len(columns), LONGEST_KEY) + 1):
        key, size = columns[:length], len(columns[0].cells)
        if combinations(key) >= size == len(set(zip(*(c.cells for c in key), strict=True))):
            return length
    return 0


def are_crossed(columns: Sequence[Column]) -> bool:
    """Whether each repeats, and most of their combinations have a row."""
    repeat = not any(column.is_distinct for column in columns)
    return repeat and combinations(columns) < 2 * len(columns[0].cells)


def is_coded(column: Column) -> bool:
    """Whether it repeats words, or the numbers 0, 1, ... or 1, 2, ...."""
    return not column.is_distinct and (column.is_words or are_numbering(list(column.levels)))


def with_outer_labels(layout: Layout) -> Layout:
    """Where each first label is written once, and heads all the second ones, fill it in."""
    outer, inner = layout.columns[:2]
    written = list(filter(None, outer.cells))
    once = outer.is_words and are_distinct(written)
    if not once or not 1 < len(written) < len(written) * len(inner.levels) == len(outer.cells):
        return layout
    filled = [label for label in written for _ in inner.levels]
    columns = [Column(outer.index, outer.heading, filled), *layout.columns[1:]]
    aligned = list(outer.cells[:: len(inner.levels)]) == written
    return layout._replace(columns=columns) if aligned and key_length(columns[:2]) else layout


def may_be_labels(names: Column | None) -> bool:
    """Whether the names may do more than number the lines."""
    if names is None or heads_numbering(names.name):
        return False
    return not (heads_nothing(names.name) and are_rising(names.cells))


def holds_counts(count: Column, keys: list[Column], names: Column | None) -> bool | None:
    """Whether a column has a count for each combination of the keys, or None in a doubt."""
    if len(keys) < 2 or count.is_words or key_length(keys) < len(keys):
        return False
    size, headed, said = len(count.cells), count.heading is not None, heads_counts(count.name)
    if keys[-1].is_words and count.index > 0:  # One column of numbers makes no other table.
        return said or combinations(keys) < 2 * size or all(key.is_words for key in keys) or None
    full = combinations(keys) == size
    if not are_crossed(keys) or (names and names.is_words):
        return False
    if count.index == 0:  # These may as well be labels.
        return (said and full) or (None if said or (full and not is_coded(count)) else False)
    if not headed:
        return None if full else False
    coded = full or all(map(is_coded, keys))
    return said or (coded and (keys[0].is_words or not may_be_labels(names))) or None


def holds_categories(column: Column, names: Column | None) -> bool:
    """Whether its values repeat more than the counts of a table would."""
    if column.is_words:  # A pivot table leaves a label out where it goes on.
        return len(column.levels - {""}) < len(column.cells) - column.cells.count("")
    if len(column.cells) < MANY_LINES:
        return names is None and is_coded(column)
    if names and names.is_words and len(column.cells) < BESIDE_LABELS * len(column.levels):
        return False
    return column.is_few


def are_observed(categories: list[Column], rest: list[Column], names: Column | None) -> bool | None:
    """Whether each line is one observation of two of these categories, or None in a doubt."""
    words = [column for column in rest if column.is_words]
    size, headed = len(rest[0].cells), rest[0].heading is not None
    if len(rest) == len(categories) == 2:
        if not words:
            return (headed and 2 * combinations(rest) <= size and not may_be_labels(names)) or None
        counted = names and whole_numbers(names.cells) and steps(names.cells) != {1}
        return not (counted and may_be_labels(names)) or None
    codes = [column for column in categories if not column.is_words]
    if words == rest[: len(words)] and key_length(words):  # Words label the rows of a table.
        return None if words == rest or len(codes) > 1 else False
    if words:
        enough = len(categories) > 1 or (categories and len(rest) == 2)
        return None if enough or words == rest else False
    if len(rest) > 2:
        return None if len(codes) > 1 and (headed or len(rest) == 3) else False
    if names and names.is_words:
        return False
    # A few counts repeat by chance only if they are small.
    large = any(len(cell) > 1 for column in rest for cell in column.levels)
    repeat = all(1 < len(column.levels) <= size / 2 for column in rest)
    return None if (codes and size >= MANY_LINES) or (repeat and (large or names)) else False


def line_layouts(layout: Layout, columns: list[Column]) -> Iterator[tuple[Layout, bool | None]]:
    """Each layout of this kind, and whether the file has it."""
    first, last = columns[0], columns[-1]
    names = first if len(columns) > 2 and first.is_distinct else None
    rest = [column for column in columns if column is not names]
    # The counts may stand at either edge, unless a heading says that they come last.
    candidates = [last] if heads_counts(last.name) else [first, last]
    for count in candidates:
        keys = [column for column in rest if column is not count]
        reading = layout._replace(labels=keys[:-1], across=keys[-1:], values=[count])
        yield reading, holds_counts(count, keys, names)
    n_means_no = any(column.name.casefold() == "y" for column in rest)
    for j, count in enumerate(rest[:-1]):  # Shares or means may follow the counts.
        if heads_counts(count.name) and not n_means_no and holds_counts(count, rest[:j], names):
            yield layout._replace(labels=rest[: j - 1], across=[rest[j - 1]], values=[count]), None
    categories = [column for column in rest if holds_categories(column, names)]
    likeliest = dict.fromkeys([*categories, *(c for c in rest if c.is_words), *rest])
    left, top = sorted(list(likeliest)[:2], key=rest.index)
    reading = layout._replace(labels=[left], across=[top])
    verdict = are_observed(categories, rest, names)
    spare = [c for c in columns if c not in (left, top) and not are_serial(c.cells)]
    counts = [column for column in spare if not column.is_words]
    if verdict is None and len(counts) == 1:
        yield reading._replace(values=counts), None
    yield reading, verdict
