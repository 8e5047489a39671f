"""Telling a file with one observation, or one count, a line from a table of counts."""

from collections.abc import Mapping, Sequence
from itertools import islice
from math import prod
from shlex import quote
from typing import NamedTuple, TypeAlias

from exactmdl.cli.reading.grid import Grid
from exactmdl.cli.reading.layout import Row
from exactmdl.cli.reading.shapes import (
    SAMPLE,
    Cells,
    are_codes,
    are_distinct,
    are_few,
    are_rising,
    are_serial,
    are_words,
    steps,
    whole_numbers,
)
from exactmdl.cli.reading.vocabulary import heads_counts, heads_nothing, heads_numbering
from exactmdl.codes import is_total
from exactmdl.exact import InvalidInput

Columns: TypeAlias = Mapping[int, Cells]
MANY_LINES = 8  # In fewer, small counts repeat by chance.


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
        spare = {j: grid.cells(j) for j in range(len(names)) if j not in self.rows + self.columns}
        counts = [j for j, cells in spare.items() if whole_numbers(cells) and not are_serial(cells)]
        if counts and self.counts is None:
            advice += f" (and --count {quote(names[counts[-1]])} if that is a count)"
        return grid.error(
            f"it may hold one {line} a line. If so, pass {advice}; if not, {otherwise}."
        )


def may_be_header(row: Row) -> bool:
    """Whether it is all words. pandas heads a last column that has no name 0."""
    *others, last = row.cells
    return row.is_text or (last == "0" and len(others) > 1 and Row(row.line, others).is_text)


def has_header(grid: Grid, columns: Sequence[int]) -> bool:
    """Whether the first row names these columns of categories, which would recur below it."""
    top = grid.rows[0]
    recurs = [top.cells[j] in grid.cells(j) for j in columns]
    if not any(recurs) and may_be_header(top):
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
    return all(are_distinct(list(islice(zip(*columns, strict=True), n))) for n in (SAMPLE, None))


# A reading that the shape allows, and whether it is evident. If not, it is a doubt.
Reading: TypeAlias = tuple[Variables, bool] | None


class Lines(NamedTuple):
    """The columns of a file by their index, less a first one that only names the lines."""

    headings: Cells  # Empty if there is no header.
    columns: Columns
    names: Cells  # That first column, if there is one.

    @property
    def size(self) -> int:
        return len(self.columns[max(self.columns)])

    @property
    def may_have_labels(self) -> bool:
        """Whether the names may be the labels of a table, and not row numbers."""
        heading = self.headings[0] if self.headings else "unknown"
        numbered = heads_numbering(heading) or (heads_nothing(heading) and are_rising(self.names))
        return bool(self.names) and not numbered

    def combinations(self, keys: Sequence[int]) -> int:
        return prod(len(set(self.columns[j])) for j in keys)

    def says_counts(self, j: int) -> bool:
        return bool(self.headings) and heads_counts(self.headings[j])


def as_counts(lines: Lines, counts: int) -> Reading:
    """One count a line: the other columns name each cell once, and all of them are needed."""
    keys = [j for j in lines.columns if j != counts]
    labels = [lines.columns[j] for j in keys]
    if len(keys) < 2 or not tell_apart(labels) or tell_apart(labels[:-1]):
        return None
    numbers = lines.columns.get(counts, lines.names)
    if are_words(numbers):
        return None
    found = Variables(bool(lines.headings), keys[:-1], keys[-1:], counts)
    full, dense = (lines.combinations(keys) < most for most in (lines.size + 1, 2 * lines.size))
    repeat = not any(map(are_distinct, labels))
    if counts == 0:  # These may as well be labels, so they only raise a doubt.
        said, doubtful = lines.says_counts(0), full and repeat and not are_codes(numbers)
        return (found, said and doubtful) if doubtful or (said and dense) else None
    if are_words(labels[-1]):  # One column of numbers makes no other table.
        return found, dense or all(map(are_words, labels)) or lines.says_counts(counts)
    if not repeat or (lines.names and not are_rising(lines.names)):
        return None
    if not full and not (dense and found.header):
        return (found, False) if lines.says_counts(counts) else None
    coded = all(are_words(column) or are_codes(column) for column in labels)
    alone = not lines.names or are_words(labels[0]) or (full and not lines.may_have_labels)
    return found, lines.says_counts(counts) or (found.header and alone and (full or coded))


def as_observations(lines: Lines) -> Reading:
    """One observation a line: two columns hold categories, where a table would have counts."""
    columns, many = lines.columns, lines.size >= MANY_LINES
    words = [j for j in columns if are_words(columns[j])]
    times = 4 if are_words(lines.names) else 2  # Beside labels, small counts must repeat more.
    codes = [
        j
        for j, cells in columns.items()
        if j not in words
        and (are_few(cells, times) if many else are_codes(cells) and not lines.names)
    ]
    repeated = [j for j in words if not are_distinct(list(filter(None, columns[j])))]
    categories = sorted(codes + repeated)
    i, j = sorted(list(dict.fromkeys([*categories, *words, *columns]))[:2])
    found = Variables(bool(lines.headings), [i], [j])
    if len(columns) == len(categories) == 2:
        if words:  # Then there is no table, but numbers on the left may be counts.
            counted = whole_numbers(lines.names) and steps(lines.names) != {1}
            return found, not (counted and lines.may_have_labels)
        recur = 2 * lines.combinations(categories) <= lines.size
        return found, found.header and recur and not lines.may_have_labels
    # The labels of a table stand on the left, and tell its rows apart.
    labelled = words == list(columns)[: len(words)] and tell_apart([columns[j] for j in words])
    if len(words) == len(columns) or (words and len(categories) > 1 and not labelled):
        return found, False
    if many and codes and len(columns) == 2 and not words and not are_words(lines.names):
        return found, False
    return (found, False) if len(codes) > 1 and (found.header or len(columns) < 4) else None


def otherwise(lines: Lines) -> str:
    """The advice for a file that holds something other than it seems to."""
    first, *others = lines.columns.values()
    if are_words(first) or any(map(are_words, others)):
        return "name other columns, or see --row-labels and --by"
    if not lines.names:
        return "pass --no-row-labels, or see --by"
    return "pass --row-labels" + " or --no-row-labels" * (not are_words(lines.names))


def find_variables(
    grid: Grid, header: bool | None, row_labels: bool | None, pooling: bool
) -> Variables | None:
    """The variables of a file that is no table of counts."""
    top, last = grid.rows[0], grid.rows[-1]
    headed = may_be_header(top) if header is None else header
    body = grid.rows[headed : len(grid.rows) - any(map(is_total, last.cells[:2]))]
    if row_labels is False or len(body) < 2 or len(top.cells) < 2:
        return None
    columns = {j: [row.cells[j] for row in body] for j in range(len(top.cells))}
    names = columns.pop(0) if len(columns) > 2 and are_distinct(columns[0]) else []
    lines, end = Lines(top.cells * headed, columns, names), max(columns)
    places = [end] if lines.says_counts(end) else [0, end]
    readings = (reading for j in places if (reading := as_counts(lines, j)))
    if not (reading := next(readings, None) or as_observations(lines)):
        return None
    found, evident = reading
    told_table = (row_labels or pooling) and not are_words(columns[found.columns[0]])
    if told_table and not (evident and found.counts):
        return None
    if not evident:
        raise found.doubt(grid, otherwise(lines))
    if header is None:
        return found._replace(header=has_header(grid, found.rows + found.columns))
    return found
