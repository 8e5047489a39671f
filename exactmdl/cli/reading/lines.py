"""Whether a file holds one count a line, or one observation a line, and not a table.

With one count a line, some columns (the *keys*) name a cell of the table, and another holds its
count. With one observation a line, two columns hold categories, and equal lines are counted.

A first column that tells the lines apart holds the *row names*, and is passed over. Unless it only
numbers the lines, it may hold the labels of a table instead.
"""

from collections.abc import Iterator, Sequence
from math import prod

from exactmdl.cli.reading.layout import MANY_LINES, Column, Layout, LayoutVerdict
from exactmdl.cli.reading.patterns import (
    are_distinct,
    are_numbering,
    are_rising,
    are_serial,
    steps,
    whole_numbers,
)
from exactmdl.cli.reading.vocabulary import heads_counts, heads_nothing, heads_numbering

LONGEST_KEY = 20  # No table has so many columns of labels, and each one costs a pass over the file.
# The least number of lines for each value, on average, at which values are said to repeat.
REPEATS = 2
# The same, beside row names that are words. Such a file is likely a table, and small counts of a
# table repeat too, so more is asked.
REPEATS_BESIDE_WORDS = 4
# Two variables and a count. Without a header, a wider file of numbers is taken for a table.
COLUMNS_OF_A_TALLY = 3


def combinations(columns: Sequence[Column]) -> int:
    """Count the ways to take one value from each column."""
    return prod(len(column.levels) for column in columns)


def identify_rows(columns: Sequence[Column]) -> bool:
    """Tell whether no two rows agree in all of these columns."""
    size = len(columns[0].cells)
    if combinations(columns) < size:
        return False
    rows = zip(*(column.cells for column in columns), strict=True)
    return len(set(rows)) == size


def key_length(columns: Sequence[Column]) -> int:
    """Return how many of the first columns it takes to tell all rows apart, or 0 if they cannot."""
    for length in range(1, min(len(columns), LONGEST_KEY) + 1):
        if identify_rows(columns[:length]):
            return length
    return 0


def are_mostly_listed(columns: Sequence[Column]) -> bool:
    """Tell whether there are rows for more than half of the combinations of their values."""
    return combinations(columns) < 2 * len(columns[0].cells)


def are_fully_listed(columns: Sequence[Column]) -> bool:
    """Tell whether there are just as many rows as combinations of their values."""
    return combinations(columns) == len(columns[0].cells)


def are_crossed(columns: Sequence[Column]) -> bool:
    """Tell whether each column repeats values, and most of their combinations have a row."""
    all_repeat = not any(column.is_distinct for column in columns)
    return all_repeat and are_mostly_listed(columns)


def is_coded(column: Column) -> bool:
    """Tell whether a column repeats words, or the numbers 0, 1, ... or 1, 2, ...."""
    return not column.is_distinct and (column.is_words or are_numbering(list(column.levels)))


def with_outer_labels(layout: Layout) -> Layout:
    """Fill in the first column, if each of its labels is written once above all of the second's.

    A pivot table writes `m,yes` and then `,no`, which becomes `m,no`.
    """
    outer, inner = layout.columns[:2]
    written = list(filter(None, outer.cells))
    if not outer.is_words or len(written) < 2 or not are_distinct(written):
        return layout
    group_size = len(inner.levels)
    if group_size < 2 or len(written) * group_size != len(outer.cells):
        return layout
    each_starts_a_group = list(outer.cells[::group_size]) == written
    cells = [label for label in written for _ in range(group_size)]
    filled = Column(outer.index, outer.heading, cells)
    if each_starts_a_group and key_length([filled, inner]):
        return layout._replace(columns=[filled, *layout.columns[1:]])
    return layout


def may_be_labels(row_names: Column | None) -> bool:
    """Tell whether there are row names that may do more than number the lines."""
    if row_names is None or heads_numbering(row_names.name):
        return False
    is_unnamed_index = heads_nothing(row_names.name) and are_rising(row_names.cells)
    return not is_unnamed_index


def holds_counts(count: Column, keys: list[Column], row_names: Column | None) -> LayoutVerdict:
    """Decide whether a column holds one count for each combination of the keys."""
    if len(keys) < 2 or count.is_words:
        return "no"
    if key_length(keys) < len(keys):  # A combination comes twice, or the last key is not needed.
        return "no"
    if keys[-1].is_words and count.index > 0:
        return holds_counts_beside_words(count, keys)
    if not are_crossed(keys):
        return "no"
    if row_names is not None and row_names.is_words:  # They label the rows of a table.
        return "no"
    if count.index == 0:
        return first_holds_counts(count, keys)
    return holds_counts_beside_numbers(count, keys, row_names)


def holds_counts_beside_words(count: Column, keys: list[Column]) -> LayoutVerdict:
    """Decide `holds_counts` if the last key is words. One column of numbers is no other table."""
    if heads_counts(count.name) or are_mostly_listed(keys):
        return "yes"
    return "yes" if all(key.is_words for key in keys) else "ambiguous"


def first_holds_counts(count: Column, keys: list[Column]) -> LayoutVerdict:
    """Decide `holds_counts` for the file's first column, whose numbers may as well be labels."""
    if heads_counts(count.name):
        return "yes" if are_fully_listed(keys) else "ambiguous"
    if are_fully_listed(keys) and not is_coded(count):
        return "ambiguous"
    return "no"


def holds_counts_beside_numbers(
    count: Column, keys: list[Column], row_names: Column | None
) -> LayoutVerdict:
    """Decide `holds_counts` if the last key is numbers, which may be counts of a table too."""
    if count.heading is None:
        return "ambiguous" if are_fully_listed(keys) else "no"
    if heads_counts(count.name):
        return "yes"
    keys_are_categories = are_fully_listed(keys) or all(map(is_coded, keys))
    if not keys_are_categories:
        return "ambiguous"
    if not keys[0].is_words and may_be_labels(row_names):  # Labels, and then nothing but numbers.
        return "ambiguous"
    return "yes"


def holds_categories(column: Column, row_names: Column | None) -> bool:
    """Tell whether a column's values repeat more than the counts of a table would."""
    size = len(column.cells)
    if column.is_words:  # Empty cells do not count: a pivot table leaves out a repeated label.
        return len(column.levels - {""}) < size - column.cells.count("")
    if size < MANY_LINES:
        return row_names is None and is_coded(column)
    beside_words = row_names is not None and row_names.is_words
    if beside_words and size < REPEATS_BESIDE_WORDS * len(column.levels):
        return False
    return column.has_few_levels


def are_observed(
    categories: list[Column], variables: list[Column], row_names: Column | None
) -> LayoutVerdict:
    """Decide whether each line is one observation of two variables.

    `variables` are all columns but the row names, and `categories` are those whose values repeat.
    The answer is yes only for two of each: among more, the user must name the pair.
    """
    if len(variables) == len(categories) == 2:
        return pair_is_observed(variables, row_names)
    if any(column.is_words for column in variables):
        possible = words_may_be_observed(categories, variables)
    else:
        possible = numbers_may_be_observed(categories, variables, row_names)
    return "ambiguous" if possible else "no"


def pair_is_observed(pair: list[Column], row_names: Column | None) -> LayoutVerdict:
    """Decide `are_observed` for a file of just two variables, which both hold categories."""
    if any(column.is_words for column in pair):
        return "ambiguous" if may_be_counts(row_names) else "yes"
    has_header = pair[0].heading is not None
    pairs_repeat = len(pair[0].cells) >= REPEATS * combinations(pair)
    if has_header and pairs_repeat and not may_be_labels(row_names):
        return "yes"
    return "ambiguous"


def may_be_counts(row_names: Column | None) -> bool:
    """Tell whether the row names are whole numbers that may say how often each line was seen."""
    if row_names is None or not whole_numbers(row_names.cells):
        return False
    are_consecutive = steps(row_names.cells) == {1}
    return not are_consecutive and may_be_labels(row_names)


def words_may_be_observed(categories: list[Column], variables: list[Column]) -> bool:
    """Tell whether the lines may be observations, where some variable is words."""
    words = [column for column in variables if column.is_words]
    if words == variables:  # No column is left for the counts of a table.
        return True
    words_label_rows = words == variables[: len(words)] and key_length(words) > 0
    if words_label_rows:  # It is a table, unless two of its columns of numbers repeat like codes.
        codes = [column for column in categories if not column.is_words]
        return len(codes) >= 2
    if len(variables) == 2:
        return bool(categories)
    return len(categories) >= 2


def numbers_may_be_observed(
    categories: list[Column], variables: list[Column], row_names: Column | None
) -> bool:
    """Tell whether the lines may be observations, where no variable is words."""
    if len(variables) > 2:
        has_header = variables[0].heading is not None
        return len(categories) >= 2 and (has_header or len(variables) == COLUMNS_OF_A_TALLY)
    if row_names is not None and row_names.is_words:  # They label the rows of a table.
        return False
    size = len(variables[0].cells)
    if categories and size >= MANY_LINES:
        return True
    if not all(1 < len(column.levels) <= size / REPEATS for column in variables):
        return False
    # A few counts repeat by chance only if they are small.
    has_large_value = any(len(cell) > 1 for column in variables for cell in column.levels)
    return has_large_value or row_names is not None


def count_layouts(
    layout: Layout, columns: list[Column], variables: list[Column], row_names: Column | None
) -> Iterator[tuple[Layout, LayoutVerdict]]:
    """Yield each layout with one count a line, and whether the file has it."""
    first, last = columns[0], columns[-1]
    # The counts may stand at either edge, unless a heading says that they come last.
    candidates = [last] if heads_counts(last.name) else [first, last]
    for count in candidates:
        keys = [column for column in variables if column is not count]
        candidate = layout._replace(labels=keys[:-1], across=keys[-1:], values=[count])
        yield candidate, holds_counts(count, keys, row_names)
    if any(column.name.casefold() == "y" for column in variables):  # Then the heading n means no.
        return
    for j, count in enumerate(variables[:-1]):  # Shares or means may follow the counts.
        keys = variables[:j]
        if heads_counts(count.name) and holds_counts(count, keys, row_names) == "yes":
            yield layout._replace(labels=keys[:-1], across=keys[-1:], values=[count]), "ambiguous"


def observation_layouts(
    layout: Layout, columns: list[Column], variables: list[Column], row_names: Column | None
) -> Iterator[tuple[Layout, LayoutVerdict]]:
    """Yield the likeliest layout with one observation a line, and whether the file has it.

    If that is ambiguous and just one column of numbers is left over, that column may say how often
    each line was seen. The layout that takes it so comes first.
    """
    categories = [column for column in variables if holds_categories(column, row_names)]
    words = [column for column in variables if column.is_words]
    likeliest_first = list(dict.fromkeys([*categories, *words, *variables]))
    down, across = sorted(likeliest_first[:2], key=variables.index)
    candidate = layout._replace(labels=[down], across=[across])
    verdict = are_observed(categories, variables, row_names)
    if verdict == "ambiguous":
        left_over = [column for column in columns if column not in (down, across)]
        counts = [c for c in left_over if not c.is_words and not are_serial(c.cells)]
        if len(counts) == 1:
            yield candidate._replace(values=counts), "ambiguous"
    yield candidate, verdict


def line_layouts(layout: Layout, columns: list[Column]) -> Iterator[tuple[Layout, LayoutVerdict]]:
    """Yield each layout with one count or one observation a line, and whether the file has it."""
    has_row_names = len(columns) > 2 and columns[0].is_distinct
    row_names = columns[0] if has_row_names else None
    variables = columns[1:] if has_row_names else columns
    yield from count_layouts(layout, columns, variables, row_names)
    yield from observation_layouts(layout, columns, variables, row_names)
