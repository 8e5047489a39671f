"""Telling the labels of a table from its counts, when a label may be a number such as a year."""

from itertools import takewhile

from exactmdl.cli.reading.grid import Grid
from exactmdl.cli.reading.numerals import is_number, is_text
from exactmdl.cli.reading.shapes import (
    are_distinct,
    are_evident_labels,
    are_like_counts,
    are_numbering,
    are_remarks,
    are_rising,
    are_serial,
    are_series,
    are_words,
    are_years,
    less_totals,
    steps,
    whole_numbers,
)
from exactmdl.cli.reading.vocabulary import heads_labels, heads_notes, heads_numbering
from exactmdl.codes import is_total

SAMPLE_COLUMNS = 20


def holds_remarks(grid: Grid, column: int) -> bool:
    """Whether a column is headed as notes, or holds words that never repeat."""
    if heads_notes(grid.rows[0].cells[column]):  # In French and German a note is a mark.
        return not any(map(is_number, grid.cells(column)))
    return are_remarks(grid.cells(column))


def remark_columns(grid: Grid) -> list[int]:
    """The columns of remarks at the end."""
    last = range(len(grid.positions) - 1, 1, -1)
    return sorted(takewhile(lambda j: holds_remarks(grid, j), last))


def has_row_numbers(grid: Grid) -> bool:
    """Whether row numbers stand before labels, as R, pandas and databases write them."""
    numbers = less_totals(grid.cells(0))
    return (
        len(grid.positions) > 2
        and are_words(grid.cells(1))
        and are_distinct(numbers)
        and (are_serial(numbers) or (bool(whole_numbers(numbers)) and are_distinct(grid.cells(1))))
    )


def is_crosstab(grid: Grid) -> bool:
    """Whether a word in the corner stands before sorted numbers both ways, as pandas writes."""
    corner, *names = grid.rows[0].cells
    worded = corner[:1].isalpha() and is_text(corner)
    return worded and are_rising(names) and are_rising(grid.cells(0))


def starts_with_counts(grid: Grid, header: bool | None) -> bool:
    """Whether nothing in the shape of a first column with numbers suggests labels."""
    _, *cells = column = grid.cells(0, header=False)
    if are_numbering(column) or are_years(cells):
        return False
    bare = not header and all(map(is_number, column))
    beside = [cell for row in grid.rows[1:] for cell in row.cells[1:SAMPLE_COLUMNS]]
    return (
        bare
        or not are_distinct([c for c in cells if is_number(c)])
        or are_like_counts(cells, beside)
    )


def has_row_labels(grid: Grid, header: bool | None) -> bool:
    """Whether the first column holds labels."""
    top, *body = grid.rows
    corner, names = top.cells[0], grid.cells(0)
    numbers = [name for name in names if is_number(name)]
    if not numbers:
        return bool(body) or is_text(corner)
    if any(map(is_total, names)) or is_crosstab(grid):
        return True
    if are_evident_labels(names if is_text(corner) else [corner, *names]):
        return True
    if not corner:
        series = are_series(top.cells[1:]) and (are_series(names) or len(numbers) < len(names))
        if top.is_text or header or series:
            return True
    elif len(top.cells) < 3:  # With labels there would be no table.
        return False
    elif starts_with_counts(grid, header):
        if not heads_labels(corner):
            return False
    elif heads_labels(corner) or (heads_numbering(corner) and steps(names) == {1}):
        return True
    for row in body if top.is_text or header else grid.rows:
        if not is_number(row.cells[0]):
            raise grid.not_a_number(row, 0, "If this column holds labels, pass --row-labels.")
    advice = "Pass --row-labels or --no-row-labels."
    raise grid.error(f"its numbers may be labels or counts. {advice}", column=0)


def starts_with_grades(grid: Grid, labels: int) -> bool:
    """Whether the first row may hold doses or codes: rising, evenly spaced, or far too large."""
    names, *rows = (row.cells[labels:] for row in grid.rows)
    gaps = steps(names)
    if not gaps or are_rising(names) or are_series(names) or len(gaps) == 1 < len(names) - 1:
        return True
    below = whole_numbers([cell for cells in rows for cell in cells[:SAMPLE_COLUMNS]])
    return bool(below) and min(whole_numbers(names)) > 5 * max(below)


def has_header(grid: Grid, labels: int) -> bool:
    """Whether the first row holds labels, given that the first `labels` columns do."""
    top = grid.rows[0]
    names = top.cells[labels:]
    corner = top.cells[0] if labels else None
    if top.is_text or corner == "" or any(map(is_total, names)):
        return True
    if are_evident_labels(names) or (labels and is_crosstab(grid)):
        return True
    for j, name in enumerate(names, labels):
        if not is_number(name):
            raise grid.not_a_number(top, j, "If this row holds labels, pass --header.")
    says_labels = bool(corner and heads_labels(corner))
    if len(grid.rows) < 3 or not are_distinct(names):
        return False
    if is_total(grid.rows[-1].cells[0]):
        *above, total = whole_numbers(grid.cells(labels, header=False)) or [-1]
        if sum(above) == total:  # The total counts the first row in.
            return False
    # A word in the corner, above numbers only, is no row's label.
    alone = labels and not is_number(top.cells[0]) and all(map(is_number, grid.cells(0)))
    doubtful = (labels and starts_with_grades(grid, labels)) or are_numbering(names)
    if alone or (doubtful and says_labels):
        return True
    if doubtful or says_labels:
        raise grid.error("its numbers may be labels or counts. Pass --header or --no-header.", top)
    return False


def continues_labels(grid: Grid, column: int) -> bool:
    """Whether a column holds labels as well, given that those before it do."""
    cells, heading = less_totals(grid.cells(column)), grid.rows[0].cells[column]
    if are_words(cells or [heading]):
        return True
    if not grid.rows[0].is_text or len(grid.positions) - column < 3:
        return False
    needed = not are_distinct([tuple(row.cells[:column]) for row in grid.rows[1:]])
    doubtful = needed or are_years(cells) or len(set(cells)) == 1
    if doubtful and heads_labels(heading):
        return True
    if are_years(cells) or heads_labels(heading):
        advice = "Name all columns of labels with --rows."
        raise grid.error(f"its numbers may be labels or counts. {advice}", column=column)
    return False


def find_labels(grid: Grid, header: bool | None, row_labels: bool | None) -> tuple[bool, int]:
    """Whether there is a header, and how many columns of labels stand on the left."""
    size = len(grid.positions)
    if are_words(grid.cells(-1)) and not all(are_words(grid.cells(j)) for j in range(size)):
        row = next(row for row in grid.rows[1:] if is_text(row.cells[-1]))
        advice = "If this column holds labels, name it with --rows; or delete it."
        raise grid.not_a_number(row, size - 1, advice)
    if row_labels is None:
        row_labels = (size > 1 and are_words(grid.cells(1))) or has_row_labels(grid, header)
    labels = int(row_labels)
    while 0 < labels < size and continues_labels(grid, labels):
        labels += 1
    if labels == size:
        raise grid.error("no column holds counts.")
    return has_header(grid, labels) if header is None else header, labels
