"""Telling labels from counts, when a label may be a number such as a year."""

import re
from collections.abc import Sequence
from itertools import pairwise

from exactmdl.cli.grid import Grid
from exactmdl.cli.numerals import is_missing, is_number

# Headings of a column of labels, never of a column of counts.
LABEL_HEADINGS = {"age", "code", "dose", "grade", "group", "id", "index", "level", "year"}
TOTAL = re.compile(
    r"(?:.*[ _-]|sub|row|col)?totals?(?:[ _(].*)?|(?:row|col|column)?[ _]?sums?"
    r"|all|overall|margins?|σ|∑|gesamt|insgesamt|summe|totale|totaal|suma|somme"
)
DERIVED = re.compile(r"\D*%\D*|percent(?:age)?|pct|proportion|share|rate|mean|average")


def is_total(label: str) -> bool:
    """Whether a label announces a total.

    >>> is_total("Grand Total:"), is_total("Totally agree")
    (True, False)
    """
    return bool(TOTAL.fullmatch(label.casefold().strip(" :.*()")))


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


def is_text(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)


def has_row_labels(grid: Grid, header: bool | None) -> bool:
    """Whether the first column holds labels."""
    top, *body = grid.rows
    corner, names = top.cells[0], [row.cells[0] for row in body]
    numbers = [name for name in names if is_number(name)]
    if not numbers:
        return bool(body) or is_text(corner)
    if any(map(is_total, names)) or corner.casefold() in LABEL_HEADINGS:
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
    corner = top.cells[0].casefold() if labels else None
    if top.is_text or corner == "" or any(map(is_total, names)):
        return True
    numbers = [name for name in names if is_number(name)]
    if len(numbers) < len(names):
        column = labels + next(j for j, name in enumerate(names) if not is_number(name))
        raise grid.not_a_number(top, column, "If this row holds labels, pass --header.")
    if corner in LABEL_HEADINGS:
        return True
    if len(grid.rows) < 3 or len(set(names)) < len(names):
        return False
    if is_total(grid.rows[-1].cells[0]):
        *above, total = whole_numbers([row.cells[labels] for row in grid.rows]) or [-1]
        if sum(above) == total:  # The total counts the first row in.
            return False
    # Beside a word in the corner, rising or evenly spaced numbers may be doses, sizes or scores.
    gaps = steps(names)
    graded = min(gaps, default=1) > 0 or is_series(names) or len(gaps) == 1 < len(names) - 1
    if (labels and graded) or are_numbering(names):
        raise grid.error("its numbers may be labels or counts. Pass --header or --no-header.", top)
    return False


def find_labels(grid: Grid, header: bool | None, row_labels: bool | None) -> tuple[bool, int]:
    """Whether there is a header, and how many columns of labels stand on the left."""
    body = grid.rows[1:] or grid.rows
    columns = zip(*(row.cells for row in body), strict=True)
    wordy = [not any(map(is_number, cells)) and any(map(is_text, cells)) for cells in columns]
    if wordy[-1] and not all(wordy):
        row = next(row for row in body if is_text(row.cells[-1]))
        advice = "Labels belong to the left of the counts: move this column or delete it."
        raise grid.not_a_number(row, len(wordy) - 1, advice)
    if row_labels is None:
        row_labels = any(wordy[1:2]) or has_row_labels(grid, header)
    labels, headings = int(row_labels), [cell.casefold() for cell in grid.rows[0].cells]
    while 0 < labels < len(wordy) and (wordy[labels] or headings[labels] in LABEL_HEADINGS):
        labels += 1
    if labels == len(grid.positions):
        raise grid.error("no column holds counts.")
    return has_header(grid, labels) if header is None else header, labels
