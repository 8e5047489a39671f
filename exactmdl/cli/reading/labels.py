"""Telling the labels of a table from its counts, when a label may be a number such as a year."""

from collections.abc import Sequence
from itertools import takewhile

from exactmdl.cli.reading.grid import Grid
from exactmdl.cli.reading.numerals import is_number, is_text
from exactmdl.cli.reading.shapes import (
    YEAR,
    Cells,
    are_distinct,
    are_evident_labels,
    are_like_counts,
    are_numbering,
    are_patterned,
    are_remarks,
    are_rising,
    are_serial,
    are_words,
    less_totals,
    steps,
    whole_numbers,
)
from exactmdl.cli.reading.vocabulary import (
    heads_labels,
    heads_notes,
    heads_nothing,
    heads_numbering,
)
from exactmdl.codes import is_total

SAMPLE = 20  # Rows or columns of counts, to see how large they are.
DOUBT = "its numbers may be labels or counts."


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


def holds_labels(lines: Sequence[Cells], across: Cells, headed: bool = False) -> bool | None:
    """Whether the first of these rows, or of these columns, holds labels. None is a doubt.

    `across` is the table's other edge, less the corner. A column is `headed` if it has a name.
    """
    (corner, *edge), *others = lines
    counts = [cell for line in others for cell in line[1:]]
    if not any(map(is_number, edge)):
        return any(map(is_text, edge)) or not is_number(corner)
    if any(map(is_total, edge)):
        return True
    if is_number(corner) and not headed:  # Nothing stands around these numbers.
        bare = [corner, *edge]
        if not all(map(is_number, bare)) or (len(across) > 1 and are_numbering(bare)):
            return are_evident_labels(bare) or None
        return False
    if are_evident_labels(edge):
        return True
    worded = headed or not all(map(is_number, less_totals(across)))
    if not corner or not worded:  # No count stands in the corner, so there are labels.
        crosstab = are_rising(edge) and are_rising(less_totals(across))
        return worded or crosstab or heads_labels(corner) or None
    if len(across) < 2:  # With labels there would be no table.
        return False
    sums = whole_numbers([line[1] for line in lines]) if is_total(across[-1]) else []
    if sums and sum(sums) == 2 * sums[-1]:  # The total counts this line in.
        return False
    plain = are_like_counts(edge, counts) if headed else not are_patterned(edge, counts)
    if plain or (whole_numbers(edge) and not are_distinct(edge)):
        return None if heads_labels(corner) else False
    return heads_labels(corner) or (heads_numbering(corner) and steps(edge) == {1}) or None


def has_row_labels(grid: Grid, header: bool | None) -> bool:
    top = grid.rows[0]
    columns = [grid.cells(j, header=False) for j in range(len(top.cells))[:SAMPLE]]
    headed = top.is_text if header is None else header
    if (found := holds_labels(columns, top.cells[1:], headed)) is not None:
        return found
    for row in grid.rows[headed or is_text(top.cells[0]) :]:
        if not is_number(row.cells[0]):
            raise grid.not_a_number(row, 0, "If this column holds labels, pass --row-labels.")
    raise grid.error(f"{DOUBT} Pass --row-labels or --no-row-labels.", column=0)


def has_header(grid: Grid, labels: int) -> bool:
    """Whether the first row holds labels, given that the first `labels` columns do."""
    top, corner = grid.rows[0], max(labels - 1, 0)
    if top.is_text or (labels and not top.cells[corner]):
        return True
    rows = [row.cells[corner:] for row in grid.rows]
    if (found := holds_labels(rows, grid.cells(corner))) is not None:
        return found
    for j, name in enumerate(top.cells[labels:], labels):
        if not is_number(name):
            raise grid.not_a_number(top, j, "If this row holds labels, pass --header.")
    raise grid.error(f"{DOUBT} Pass --header or --no-header.", top)


def continues_labels(grid: Grid, column: int, told: bool) -> bool:
    """Whether a column holds labels as well, given that those before it do."""
    cells, top = less_totals(grid.cells(column)), grid.rows[0]
    if are_words(cells or [top.cells[column]]) or not any(top.cells[: column + 1]):
        return True
    if len(grid.positions) - column < 3:
        return False
    if not top.is_text:  # As in a crosstab, a word may stand before labels that are numbers.
        return is_text(top.cells[column]) and are_rising(less_totals(top.cells[column + 1 :]))
    needed = not are_distinct([tuple(row.cells[:column]) for row in grid.rows[1:]])
    years, says_labels = all(map(YEAR.fullmatch, cells)), heads_labels(top.cells[column])
    if says_labels and (needed or years):
        return True
    # What was taken for labels may only number the rows.
    unnamed = heads_nothing(top.cells[0]) or heads_numbering(top.cells[0])
    numbered = column == 1 and unnamed and are_serial(grid.cells(0))
    graded = are_serial(cells) or (len(cells) > 2 and are_rising(cells))
    if not told and (says_labels or years or (numbered and graded)):
        advice = "Name all columns of labels with --rows, or pass --row-labels if it holds counts."
        raise grid.error(f"{DOUBT} {advice}", column=column)
    return False


def find_labels(grid: Grid, header: bool | None, row_labels: bool | None) -> tuple[bool, int]:
    """Whether there is a header, and how many columns of labels stand on the left."""
    size, told = len(grid.positions), row_labels is not None
    if are_words(grid.cells(-1)) and not all(are_words(grid.cells(j)) for j in range(size)):
        row = next(row for row in grid.rows[1:] if is_text(row.cells[-1]))
        advice = "If this column holds labels, name it with --rows; or delete it."
        raise grid.not_a_number(row, size - 1, advice)
    if row_labels is None:
        row_labels = (size > 1 and are_words(grid.cells(1))) or has_row_labels(grid, header)
    labels = int(row_labels)
    while 0 < labels < size and continues_labels(grid, labels, told):
        labels += 1
    if labels == size:
        raise grid.error("no column holds counts.")
    return has_header(grid, labels) if header is None else header, labels
