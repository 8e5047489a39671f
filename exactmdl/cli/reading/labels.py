"""Telling labels from counts, when a label may be a number such as a year."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from math import prod

from exactmdl.cli.reading.grid import Grid
from exactmdl.cli.reading.numerals import is_number, is_text
from exactmdl.cli.reading.vocabulary import (
    heads_counts,
    heads_labels,
    heads_notes,
    heads_nothing,
    heads_numbering,
    is_open_class,
    is_total,
)


def whole_numbers(cells: Sequence[str]) -> list[int]:
    """The cells' values if all are small whole numbers, and otherwise nothing."""
    small = all(re.fullmatch(r"-?[0-9]{1,18}", cell) for cell in cells)
    return list(map(int, cells)) if small else []


def steps(cells: Sequence[str]) -> set[int]:
    return {b - a for a, b in pairwise(whole_numbers(cells))}


def are_years(cells: Sequence[str]) -> bool:
    return len(set(cells)) > 1 and all(
        re.fullmatch(r"(?:1[89]|20)[0-9]{2}", cell) for cell in cells
    )


def are_numbering(cells: Sequence[str]) -> bool:
    """Whether numbers with nothing around them to say so still look like labels."""
    # Short runs such as 1, 2, 3 are what people type as counts, unless they start at 0.
    return are_years(cells) or (steps(cells) == {1} and len(cells) > (2 if cells[0] == "0" else 4))


def are_evident_labels(cells: Sequence[str]) -> bool:
    """Whether they are three or more evenly spaced years, or classes such as 0, 1, 2+."""
    years = len(cells) > 2 and are_years(cells) and len(steps(cells)) == 1
    return years or (len(cells) > 1 and is_open_class(cells[-1]) and is_number(cells[0]))


def is_rising(cells: Sequence[str]) -> bool:
    return min(steps(cells), default=0) > 0


def is_index(grid: Grid, column: int) -> bool:
    """Whether a column only numbers the rows, as R, pandas and databases write it."""
    heading = grid.rows[0].cells[column]
    if not heads_numbering(heading) and not heads_nothing(heading):
        return False
    cells = [cell for cell in grid.cells(column) if cell and not is_total(cell)]
    if heads_numbering(heading):
        return steps(cells) == {1}
    return len(set(whole_numbers(cells))) == len(cells) > 1 and not are_years(cells)


def is_wordy(cells: Sequence[str]) -> bool:
    return not any(map(is_number, cells)) and any(map(is_text, cells))


def is_one_count_a_line(grid: Grid, row_labels: bool | None, first: int = 0) -> bool:
    """Whether the columns from `first` on are labels, which may be numbers, and then a count."""
    top = grid.rows[0]
    if not top.is_text or row_labels is False or len(top.cells) < first + 3:
        return False
    keys = [tuple(row.cells[first:-1]) for row in grid.rows[1:]]
    if not len({key[:-1] for key in keys}) < len(set(keys)) == len(keys):
        return False
    if heads_counts(top.cells[-1]):
        return True
    levels = [set(cells) for cells in zip(*keys, strict=True)]
    if min(map(len, levels)) < 2 or prod(map(len, levels)) != len(keys):
        return False
    if row_labels is None and not is_wordy(grid.cells(first)):
        raise grid.error(
            "all columns but the last may be labels, with one count a line. Pass --row-labels or"
            " --no-row-labels."
        )
    return True


def holds_remarks(grid: Grid, column: int) -> bool:
    """Whether a column is headed as notes, or holds words that never repeat as categories do."""
    cells = grid.cells(column)
    if heads_notes(grid.rows[0].cells[column]):  # In French and German a note is a mark.
        return not any(map(is_number, cells))
    wordy = all(is_text(cell) and not re.search(r"\d", cell) for cell in cells)
    return wordy and len(set(cells)) == len(cells) > 1


def idle_columns(grid: Grid, row_labels: bool | None) -> list[int]:
    """A table's columns that play no part: row numbers before its labels, remarks at its end."""
    size = len(grid.positions)
    remarks = list(takewhile(lambda j: holds_remarks(grid, j), range(size - 1, 1, -1)))
    numbered = size > 2 and row_labels is not False and is_index(grid, 0)
    if numbered and (is_wordy(grid.cells(1)) or is_one_count_a_line(grid, row_labels, first=1)):
        return [0, *reversed(remarks)]
    return remarks[::-1]


def is_crosstab(grid: Grid) -> bool:
    """Whether a word in the corner stands before sorted numbers both ways, as pandas writes."""
    corner, *names = grid.rows[0].cells
    return (
        corner[:1].isalpha() and is_text(corner) and is_rising(names) and is_rising(grid.cells(0))
    )


def has_row_labels(grid: Grid, header: bool | None) -> bool:
    """Whether the first column holds labels."""
    top, *body = grid.rows
    corner, names = top.cells[0], [row.cells[0] for row in body]
    numbers = [name for name in names if is_number(name)]
    if not numbers:
        return bool(body) or is_text(corner)
    if any(map(is_total, names)) or heads_labels(corner) or is_crosstab(grid):
        return True
    if are_evident_labels(names if is_text(corner) else [corner, *names]):
        return True
    if not corner:
        series = is_series(top.cells[1:]) and (is_series(names) or len(numbers) < len(names))
        if top.is_text or header or series:
            return True
    else:
        bare = is_number(corner) and not header and len(numbers) == len(names)
        numbering = are_numbering([corner, *names]) or are_years(names)
        repeats = len(set(numbers)) < len(numbers)
        if len(top.cells) < 3 or ((bare or repeats) and not numbering):
            return False
    for row in body if top.is_text or header else grid.rows:
        if not is_number(row.cells[0]):
            raise grid.not_a_number(row, 0, "If this column holds labels, pass --row-labels.")
    advice = "Pass --row-labels or --no-row-labels."
    raise grid.error(f"its numbers may be labels or counts. {advice}", column=0)


def is_series(cells: Sequence[str]) -> bool:
    cells = [cell for cell in cells if not is_total(cell)]
    return are_years(cells) or steps(cells) in ({1}, {-1})


def has_header(grid: Grid, labels: int) -> bool:
    """Whether the first row holds labels, given that the first `labels` columns do."""
    top = grid.rows[0]
    names = top.cells[labels:]
    corner = top.cells[0] if labels else None
    if top.is_text or corner == "" or any(map(is_total, names)):
        return True
    if are_evident_labels(names) or (labels and is_crosstab(grid)):
        return True
    numbers = [name for name in names if is_number(name)]
    if len(numbers) < len(names):
        column = labels + next(j for j, name in enumerate(names) if not is_number(name))
        raise grid.not_a_number(top, column, "If this row holds labels, pass --header.")
    if corner and heads_labels(corner):
        return True
    if len(grid.rows) < 3 or len(set(names)) < len(names):
        return False
    if is_total(grid.rows[-1].cells[0]):
        *above, total = whole_numbers([row.cells[labels] for row in grid.rows]) or [-1]
        if sum(above) == total:  # The total counts the first row in.
            return False
    # Beside a word in the corner, rising or evenly spaced numbers may be doses, sizes or scores.
    gaps = steps(names)
    graded = not gaps or is_rising(names) or is_series(names) or len(gaps) == 1 < len(names) - 1
    if (labels and graded) or are_numbering(names):
        raise grid.error("its numbers may be labels or counts. Pass --header or --no-header.", top)
    return False


def find_labels(grid: Grid, header: bool | None, row_labels: bool | None) -> tuple[bool, int]:
    """Whether there is a header, and how many columns of labels stand on the left."""
    if header is not False and is_one_count_a_line(grid, row_labels):
        return True, len(grid.positions) - 1
    body = grid.rows[1:] or grid.rows
    wordy = list(map(is_wordy, zip(*(row.cells for row in body), strict=True)))
    if wordy[-1] and not all(wordy):
        row = next(row for row in body if is_text(row.cells[-1]))
        advice = "Labels belong to the left of the counts: move this column or delete it."
        raise grid.not_a_number(row, len(wordy) - 1, advice)
    if row_labels is None:
        row_labels = any(wordy[1:2]) or has_row_labels(grid, header)
    labels, headings = int(row_labels), grid.rows[0].cells
    while 0 < labels < len(wordy) and (wordy[labels] or heads_labels(headings[labels])):
        labels += 1
    if labels == len(grid.positions):
        raise grid.error("no column holds counts.")
    return has_header(grid, labels) if header is None else header, labels
