"""What a row or a column of cells looks like, whatever its heading says."""

import re
from collections.abc import Hashable, Sequence
from itertools import pairwise

from exactmdl.cli.reading.numerals import is_number, is_text
from exactmdl.cli.reading.vocabulary import is_open_class
from exactmdl.codes import is_total

Cells = Sequence[str]
WHOLE = re.compile(r"-?[0-9]{1,18}(?:\.0+)?")
SAMPLE = 1000  # A long column that repeats mostly does so early.
DECIMAL = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
YEAR = re.compile(r"(?:1[89]|20)[0-9]{2}")


def whole_numbers(cells: Cells) -> list[int]:
    """The cells' values if all are small whole numbers, and otherwise nothing."""
    whole = all(map(WHOLE.fullmatch, cells))
    return [int(cell.partition(".")[0]) for cell in cells] if whole else []


def steps(cells: Cells) -> set[int]:
    return {b - a for a, b in pairwise(whole_numbers(cells))}


def less_totals(cells: Cells) -> list[str]:
    """The cells less a first or last one that is empty or says Total."""
    start, cut = (any(not c or is_total(c) for c in end) for end in (cells[:1], cells[-1:]))
    return list(cells[start : len(cells) - cut])


def are_words(cells: Cells) -> bool:
    if any(map(is_number, cells[:1])):  # Spare a long column of numbers the search.
        return False
    return not any(map(is_number, set(cells))) and any(map(is_text, cells))


def are_distinct(cells: Sequence[Hashable]) -> bool:
    return all(len(set(part)) == len(part) for part in (cells[:SAMPLE], cells))


def are_remarks(cells: Cells) -> bool:
    """Whether they are words that never repeat, as categories would."""
    wordy = (is_text(cell) and not re.search(r"\d", cell) for cell in cells)
    return len(cells) > 1 and are_distinct(cells) and all(wordy)


def are_rising(cells: Cells) -> bool:
    """Whether they are numbers in the order in which a program lists categories."""
    values = [float(cell) for cell in cells if DECIMAL.fullmatch(cell)]
    return len(values) == len(cells) > 1 and all(a < b for a, b in pairwise(values))


def are_years(cells: Cells) -> bool:
    return all(map(YEAR.fullmatch, cells)) and len(set(cells)) > 1


def are_serial(cells: Cells) -> bool:
    """Whether they count the rows, from 0 or from 1."""
    return whole_numbers(cells[:2]) in ([0, 1], [1, 2]) and steps(cells) == {1}


def are_codes(cells: Cells) -> bool:
    """Whether they repeat the numbers 0, 1, ... or 1, 2, ..., and leave none out."""
    levels = sorted(whole_numbers(list(set(cells))))
    return len(levels) < len(cells) and are_serial(list(map(str, levels)))


def are_few(cells: Cells, times: int) -> bool:
    """Whether they take as few values as categories. Digits need only occur `times` each."""
    levels = set(cells)
    lines_each = times if max(whole_numbers(list(levels)), default=10) < 10 else len(levels)
    return len(levels) > 1 and len(cells) >= lines_each * len(levels)


def are_numbering(cells: Cells) -> bool:
    """Whether numbers with nothing around them to say so still look like labels."""
    # Short runs such as 1, 2, 3 are what people type as counts, unless they start at 0.
    return are_years(cells) or (steps(cells) == {1} and len(cells) > (2 if cells[0] == "0" else 4))


def are_evident_labels(cells: Cells) -> bool:
    """Whether they are three or more evenly spaced years, or classes such as 0, 1, 2+."""
    years = len(cells) > 2 and are_years(cells) and len(steps(cells)) == 1
    return years or (len(cells) > 1 and is_open_class(cells[-1]) and is_number(cells[0]))


def are_patterned(cells: Cells, counts: Cells) -> bool:
    """Whether numbers may be labels: no counts, rising, evenly spaced, or far too large.

    >>> [are_patterned(c.split(), ["7", "14"]) for c in ("12 5 9", "5 9 12", "9 6 3", "107 91")]
    [False, True, True, True]
    """
    values, gaps = whole_numbers(cells), steps(cells)
    if not values or min(values) < 0 or are_rising(cells) or are_years(cells):
        return True
    largest = max(whole_numbers(counts), default=max(values))
    return gaps == {-1} or len(gaps) == 1 < len(values) - 1 or min(values) > 5 * largest


def are_like_counts(cells: Cells, counts: Cells) -> bool:
    """Whether numbers show no sign at all of being labels, in whatever order they stand.

    >>> [are_like_counts(c.split(), "7 14 6".split()) for c in ("12 5 9", "12 9 5", "10 5 20")]
    [True, False, False]
    """
    values, others = whole_numbers(cells), whole_numbers(counts)
    if not values or not others:
        return False
    ordered = sorted(values)
    gaps = {b - a for a, b in pairwise(ordered)}
    stepped = len(gaps) == 1 or all(value % 5 == 0 for value in values)
    sized = min(others) <= ordered[len(values) // 2] and ordered[-1] <= max(others)
    return sized and not stepped and values not in (ordered, ordered[::-1])
