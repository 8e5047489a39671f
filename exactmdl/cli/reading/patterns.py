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
WHOLE = re.compile(r"-?[0-9]{1,18}(?:\.0+)?")
DECIMAL = re.compile(r"-?[0-9]+(?:[.,][0-9]+)?")
FRACTION = re.compile(r"-?[0-9]+[.,](?![0-9]{3}$|0+$)[0-9]+")  # 1.198 may be a count.
YEAR = re.compile(r"(?:1[89]|20)[0-9]{2}")
FAR = 3  # Counts of one table often differ by less than this factor.
ROUND = 5  # Doses and ages go up in fives, and few counts are all multiples of five.
LONG_RISE = 6  # So many counts stand in rising order once in 6! = 720 times.


def whole_numbers(cells: Cells) -> list[int]:
    """The cells' values if all are small whole numbers, and otherwise nothing."""
    whole = all(map(WHOLE.fullmatch, cells))
    return [int(cell.partition(".")[0]) for cell in cells] if whole else []


def steps(cells: Cells) -> set[int]:
    return {b - a for a, b in pairwise(whole_numbers(cells))}


def are_distinct(values: Sequence[Hashable]) -> bool:
    return len(set(values)) == len(values)


def are_rising(cells: Cells) -> bool:
    """Whether they are numbers in the order in which a program lists categories."""
    if len(cells) < 2 or not all(map(DECIMAL.fullmatch, cells)):
        return False
    return all(a < b for a, b in pairwise(float(cell.replace(",", ".")) for cell in cells))


def are_years(cells: Cells) -> bool:
    return all(map(YEAR.fullmatch, cells)) and len(set(cells)) > 1


def are_serial(cells: Cells) -> bool:
    """Whether they count up from 0 or from 1."""
    return whole_numbers(cells[:2]) in ([0, 1], [1, 2]) and steps(cells) == {1}


def are_numbering(cells: Cells) -> bool:
    """Whether they are 0, 1, ... or 1, 2, ... in some order."""
    return are_serial([str(value) for value in sorted(whole_numbers(cells))])


def are_evident_labels(cells: Cells) -> bool:
    """Whether they are evenly spaced years, classes such as 0, 1, 2+, or stand beside Total."""
    years = len(cells) > 2 and are_years(cells) and len(steps(cells)) == 1
    classes = len(cells) > 1 and is_number(cells[0]) and is_open_class(cells[-1])
    return years or classes or any(map(is_total, (*cells[:1], *cells[-1:])))


def are_series(headings: Cells) -> bool:
    """Whether they are of one kind, as 3, 4, 5 or V1, V2, V3 or A, B, C."""
    letters = "".join(headings).casefold() in string.ascii_lowercase
    return letters or len({re.sub(r"[\d.]+", "0", heading) for heading in headings}) == 1


def look_like_codes(cells: Cells, counts: Cells) -> bool:
    """Whether numbers show a pattern that codes have, and that these counts lack.

    >>> lines = "1 0", "3 4 5", "10 25", "2 7", "2019 2016", "0.5 2", "41 44", "22 31 38", "9 3 14"
    >>> [line for line in lines if not look_like_codes(line.split(), ["41", "27", "38"])]
    ['41 44', '22 31 38', '9 3 14']
    """
    values, others = whole_numbers(cells), whole_numbers(counts) or [0]
    if not values:
        return are_rising(cells) and any(map(FRACTION.fullmatch, cells))
    evenly_spaced = len(values) > 2 and len(steps(cells)) == 1 and values[0] != values[1]
    if evenly_spaced or steps(cells) == {1} or are_numbering(cells) or are_years(cells):
        return True
    far_below = values[0] < 10 and FAR * median_high(values) < median_high(others)
    round_ = not any(value % ROUND for value in values) and any(n % ROUND for n in others)
    return are_rising(cells) and (far_below or round_ or len(values) >= LONG_RISE)
