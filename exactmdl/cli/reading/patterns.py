"""What a row or a column of numbers looks like, whatever its heading says."""

import re
import string
from collections.abc import Hashable, Sequence
from itertools import pairwise
from statistics import median_high
from typing import TypeAlias

from exactmdl.cli.reading.numerals import is_number
from exactmdl.cli.reading.vocabulary import is_open_class
from exactmdl.codes import is_total

Cells: TypeAlias = Sequence[str]
WHOLE = re.compile(r"-?[0-9]{1,18}(?:\.0+)?")  # A longer number is no code, and is slow to read.
DECIMAL = re.compile(r"-?[0-9]+(?:[.,][0-9]+)?")
FRACTION = re.compile(r"-?[0-9]+[.,](?![0-9]{3}$|0+$)[0-9]+")  # 1.198 may be a count.
YEAR = re.compile(r"(?:1[89]|20)[0-9]{2}")
SHORTEST_PROGRESSION = 3  # Any two numbers are evenly spaced.
FAR = 3  # Counts of one table often differ by less than this factor.
SMALL = 10  # Rising numbers that start with two digits may be the counts of a rare category.
ROUND = 5  # Doses and ages go up in fives, and few counts are all multiples of five.
LONG_RISE = 6  # So many counts stand in rising order once in 6! = 720 times.


def whole_numbers(cells: Cells) -> list[int]:
    """The cells' values if all are small whole numbers, and otherwise nothing."""
    whole = all(map(WHOLE.fullmatch, cells))
    return [int(cell.partition(".")[0]) for cell in cells] if whole else []


def steps(cells: Cells) -> set[int]:
    """Return the differences between neighbours, or none unless all cells are whole numbers."""
    return {b - a for a, b in pairwise(whole_numbers(cells))}


def are_distinct(values: Sequence[Hashable]) -> bool:
    return len(set(values)) == len(values)


def are_rising(cells: Cells) -> bool:
    """Whether they are numbers in the order in which a program lists categories."""
    if len(cells) < 2 or not all(map(DECIMAL.fullmatch, cells)):
        return False
    values = (float(cell.replace(",", ".")) for cell in cells)
    return all(a < b for a, b in pairwise(values))


def are_years(cells: Cells) -> bool:
    """Whether they are years from 1800 to 2099, and not all the same."""
    return all(map(YEAR.fullmatch, cells)) and len(set(cells)) > 1


def are_serial(cells: Cells) -> bool:
    """Whether they count up from 0 or from 1."""
    return whole_numbers(cells[:2]) in ([0, 1], [1, 2]) and steps(cells) == {1}


def are_numbering(cells: Cells) -> bool:
    """Whether they are 0, 1, ... or 1, 2, ... in some order."""
    return are_serial([str(value) for value in sorted(whole_numbers(cells))])


def are_evident_labels(cells: Cells) -> bool:
    """Whether they are evenly spaced years, classes such as 0, 1, 2+, or stand beside Total."""
    if len(cells) >= SHORTEST_PROGRESSION and are_years(cells) and len(steps(cells)) == 1:
        return True
    if len(cells) > 1 and is_number(cells[0]) and is_open_class(cells[-1]):
        return True
    ends = *cells[:1], *cells[-1:]
    return any(map(is_total, ends))


def are_of_one_kind(headings: Cells) -> bool:
    """Whether the headings form a series, as 3, 4, 5 or V1, V2, V3 or A, B, C do."""
    are_alphabetical = "".join(headings).casefold() in string.ascii_lowercase
    without_numbers = {re.sub(r"[\d.]+", "0", heading) for heading in headings}
    return are_alphabetical or len(without_numbers) == 1


def are_round(values: Sequence[int]) -> bool:
    return all(value % ROUND == 0 for value in values)


def look_like_codes(cells: Cells, counts: Cells) -> bool:
    """Whether numbers show a pattern that codes have, and that these counts lack.

    >>> lines = "1 0", "3 4 5", "10 25", "2 7", "2019 2016", "0.5 2", "41 44", "22 31 38", "9 3 14"
    >>> [line for line in lines if not look_like_codes(line.split(), ["41", "27", "38"])]
    ['41 44', '22 31 38', '9 3 14']
    """
    values = whole_numbers(cells)
    if not values:
        return are_rising(cells) and any(map(FRACTION.fullmatch, cells))
    differences = steps(cells)
    are_consecutive = differences == {1}
    has_one_step = len(differences) == 1 and differences != {0}
    are_evenly_spaced = has_one_step and len(values) >= SHORTEST_PROGRESSION
    if are_consecutive or are_evenly_spaced or are_numbering(cells) or are_years(cells):
        return True
    if not are_rising(cells):
        return False
    others = whole_numbers(counts) or [0]
    are_far_below = values[0] < SMALL and FAR * median_high(values) < median_high(others)
    alone_are_round = are_round(values) and not are_round(others)
    return are_far_below or alone_are_round or len(values) >= LONG_RISE
