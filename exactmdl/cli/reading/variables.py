"""Telling a file with one observation, or one count, a line from a table of counts."""

from collections.abc import Sequence
from math import prod
from shlex import quote
from typing import NamedTuple

from exactmdl.cli.reading.grid import Grid
from exactmdl.cli.reading.shapes import (
    Cells,
    are_codes,
    are_distinct,
    are_few,
    are_rising,
    are_serial,
    are_words,
    less_totals,
    whole_numbers,
)
from exactmdl.cli.reading.vocabulary import heads_counts, heads_nothing, heads_numbering
from exactmdl.codes import is_total
from exactmdl.exact import InvalidInput

MANY_LINES = 8  # In fewer, small counts repeat by chance.


def may_be_counts(cells: Cells) -> bool:
    return bool(whole_numbers(cells)) and not are_serial(cells)


class Variables(NamedTuple):
    """The columns that name a line's row and column, and that hold its count if it is not 1."""

    header: bool
    rows: list[int]
    columns: list[int]
    counts: int | None = None

    def options(self, grid: Grid) -> str:
        """The options that ask for this reading."""
        names = grid.names(self.header)
        given = [("rows", j) for j in self.rows] + [("columns", j) for j in self.columns]
        given += [] if self.counts is None else [("count", self.counts)]
        return " ".join(f"--{option} {quote(names[j])}" for option, j in given)

    def doubt(self, grid: Grid, otherwise: str) -> InvalidInput:
        line = "observation" if self.counts is None else "count"
        advice, names = self.options(grid), grid.names(self.header)
        spare = (j for j in range(len(names)) if j not in self.rows + self.columns)
        counts = [j for j in spare if may_be_counts(grid.cells(j))]
        if counts and self.counts is None:
            advice += f" (and --count {quote(names[counts[-1]])} if that is a count)"
        return grid.error(
            f"it may hold one {line} a line. If so, pass {advice}; if not, {otherwise}."
        )


def has_header(grid: Grid, columns: Sequence[int]) -> bool:
    """Whether the first row names these columns of categories, which would recur below it."""
    top = grid.rows[0]
    recurs = [top.cells[j] in grid.cells(j) for j in columns]
    if not any(recurs) and top.is_text:
        return True
    if all(recurs) or (any(recurs) and not top.is_text):
        return False
    raise grid.error("it may hold names or data. Pass --header or --no-header.", top)


def named_variables(
    grid: Grid, header: bool | None, rows: Sequence[str], columns: Sequence[str], count: str | None
) -> Variables:
    """The variables that the options name."""
    if header is None:
        by_number = all(name.replace(",", "").isdigit() for name in (*rows, *columns))
        header = not by_number or has_header(
            grid, grid.columns([*rows, *columns], grid.names(False), "--rows, --columns")
        )
    names = grid.names(header)
    found = Variables(
        header,
        grid.columns(rows, names, "--rows"),
        grid.columns(columns, names, "--columns"),
        None if count is None else grid.column(count, names, "--count"),
    )
    if not are_distinct([*found.rows, *found.columns, found.counts]):
        raise InvalidInput("--rows, --columns and --count must name different columns.")
    return found


def tell_apart(columns: Sequence[Cells]) -> bool:
    """Whether no two lines are the same in all these columns."""
    return are_distinct(list(zip(*columns, strict=True)))


def says_row_numbers(grid: Grid) -> bool:
    return heads_numbering(grid.rows[0].cells[0]) or heads_nothing(grid.rows[0].cells[0])


def as_a_table(grid: Grid, header: bool, first: int) -> str:
    """The advice for reading it as a table of counts."""
    worded = are_words(grid.cells(0, header))
    if first:
        return "pass --row-labels" + " or --no-row-labels" * (not worded)
    return "add up rows of counts with --by" if worded else "pass --no-row-labels, or see --by"


def count_lines(grid: Grid, header: bool, first: int, tabular: bool) -> Variables | None:
    """One count a line: from `first` on, the columns but the last name each cell once."""
    *keys, last = range(first, len(grid.positions))
    if len(keys) < 2 or are_words(grid.cells(last)):
        return None
    *lines, end = grid.rows[header:]
    lines += [] if any(map(is_total, end.cells[: first + 1])) else [end]
    labels = [[row.cells[j] for row in lines] for j in keys]
    found, wordy = Variables(header, keys[:-1], keys[-1:], last), list(map(are_words, labels))
    if wordy[-1]:  # One column of numbers makes no other table.
        if tell_apart(labels) and not tell_apart(labels[:-1]):
            return found
        if are_serial(grid.cells(last, header)):
            return None
        observations = found._replace(counts=None).options(grid)
        raise found.doubt(grid, f"pass {observations} for one observation a line")
    levels = [len(set(cells)) for cells in labels]
    if not tell_apart(labels) or tell_apart(labels[:-1]) or min(levels) < 2:
        return None
    if tell_apart(labels[-1:]) or (first and not are_rising([row.cells[0] for row in lines])):
        return None
    crossed, dense = prod(levels) == len(lines), prod(levels) < 2 * len(lines)
    coded = all(are_words(cells) or are_codes(cells) for cells in labels)
    if not crossed and not (header and (coded or dense or not first)):
        return None
    # Rising numbers on the left may be row numbers, or the labels of a table of small counts.
    unlabelled = not first or wordy[0] or (crossed and says_row_numbers(grid))
    evident = unlabelled and (crossed or (coded and dense))
    if header and (evident or heads_counts(grid.rows[0].cells[last])):
        return found
    if tabular:
        return None
    raise found.doubt(grid, as_a_table(grid, header, first))


def observation_lines(grid: Grid, header: bool, first: int, tabular: bool) -> Variables | None:
    """One observation a line: from `first` on there are categories, and no counts."""
    cells = {j: grid.cells(j, header) for j in range(first, len(grid.positions))}
    many = len(grid.rows) - header >= MANY_LINES
    wordy = [j for j in cells if are_words(cells[j])]
    coded = [j for j in cells if are_codes(cells[j])]
    few = [j for j in cells if j not in wordy and are_few(cells[j])]
    few = few if many else [j for j in few if j in coded and not first]
    categories = sorted(few + [j for j in wordy if not are_distinct(cells[j])])
    both = Variables(header, [first], [first + 1])
    if len(cells) == len(wordy + coded) == len(categories) == 2:
        unlabelled = not first or says_row_numbers(grid)
        counted = first and may_be_counts(grid.cells(0, header)) and not says_row_numbers(grid)
        if wordy and not counted:
            return both
        if header and many and unlabelled and not tabular:
            return both
    if len(wordy) == len(cells) > 1:
        i, j, *_ = dict.fromkeys(categories + wordy)
        raise Variables(header, [i], [j]).doubt(grid, "name other columns")
    if tabular or (not header and len(cells) > 3):
        return None
    if len(categories) < 2:
        if len(grid.positions) == 2 and many and set(few) & set(coded):
            raise both.doubt(grid, as_a_table(grid, header, first))
        return None
    found = Variables(header, categories[:1], categories[1:2])
    leading = wordy == list(cells)[: len(wordy)]
    if wordy and not (leading and tell_apart([cells[j] for j in wordy])):
        raise found.doubt(grid, "name other columns, or add up rows of counts with --by")
    if len(few) > 1:
        raise found.doubt(grid, "pass --row-labels" if wordy else as_a_table(grid, header, first))
    return None


def find_variables(
    grid: Grid, header: bool | None, row_labels: bool | None, pooling: bool
) -> Variables | None:
    """The variables of a file that is no table of counts. Row numbers or names may stand first."""
    named = grid.rows[0].is_text if header is None else header
    if row_labels is False or len(grid.rows) - named < 2:
        return None
    first = int(len(grid.positions) > 2 and are_distinct(less_totals(grid.cells(0, named))))
    tabular = bool(row_labels or pooling)
    found = count_lines(grid, named, first, tabular)
    found = found or observation_lines(grid, named, first, tabular)
    if found and header is None:
        return found._replace(header=has_header(grid, found.rows + found.columns))
    return found
