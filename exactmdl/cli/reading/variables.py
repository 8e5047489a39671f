"""Telling a file with one observation, or one count, a line from a table of counts."""

from collections.abc import Mapping, Sequence
from math import prod
from shlex import quote
from typing import NamedTuple, TypeAlias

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

Columns: TypeAlias = Mapping[int, Cells]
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


def as_a_table(grid: Grid, header: bool, named: bool) -> str:
    """The advice for reading it as a table of counts. `named` lines differ in their first cell."""
    worded = are_words(grid.cells(0, header))
    if named:
        return "pass --row-labels" + " or --no-row-labels" * (not worded)
    return "add up rows of counts with --by" if worded else "pass --no-row-labels, or see --by"


def count_lines(grid: Grid, cells: Columns, header: bool, tabular: bool) -> Variables | None:
    """One count a line: the columns but the last name each cell once."""
    *keys, last = cells
    if len(keys) < 2 or are_words(cells[last]):
        return None
    labels, numbered = [cells[j] for j in keys], 0 not in cells
    found = Variables(header, keys[:-1], keys[-1:], last)
    once = tell_apart(labels) and not tell_apart(labels[:-1])
    if are_words(labels[-1]):  # One column of numbers makes no other table.
        if once:
            return found
        if are_serial(cells[last]):
            return None
        observations = found._replace(counts=None).options(grid)
        raise found.doubt(grid, f"pass {observations} for one observation a line")
    levels, lines = [len(set(column)) for column in labels], len(cells[last])
    if not once or not all(1 < level < lines for level in levels):
        return None
    if numbered and not are_rising(less_totals(grid.cells(0, header))):
        return None
    crossed, dense = prod(levels) == lines, prod(levels) < 2 * lines
    coded = all(are_words(column) or are_codes(column) for column in labels)
    says_counts = header and heads_counts(grid.rows[0].cells[last])
    plausible = crossed or (header and (coded or dense or 2 * max(levels) <= lines))
    if not plausible and not says_counts:
        return None
    # Rising numbers on the left may be row numbers, or the labels of a table of small counts.
    unlabelled = not numbered or are_words(labels[0]) or (crossed and says_row_numbers(grid))
    evident = unlabelled and (crossed or (coded and dense))
    if (header and evident) or (plausible and says_counts):
        return found
    if tabular:
        return None
    raise found.doubt(grid, as_a_table(grid, header, numbered))


def observation_lines(grid: Grid, cells: Columns, header: bool, tabular: bool) -> Variables | None:
    """One observation a line: there are categories, and no counts."""
    first, named = min(cells), 0 not in cells
    many = len(cells[first]) >= MANY_LINES
    wordy = [j for j in cells if are_words(cells[j])]
    coded = [j for j in cells if are_codes(cells[j])]
    numbered = named and are_serial(grid.cells(0, header))
    # Beside labels, small counts must repeat more before they look like codes.
    times = 4 if named and not numbered else 2
    few = [j for j in cells if j not in wordy and are_few(cells[j], times)]
    few = few if many else [j for j in few if j in coded and not named]
    categories = sorted(few + [j for j in wordy if not are_distinct(cells[j])])
    both = Variables(header, [first], [first + 1])
    if len(cells) == len(wordy + coded) == len(categories) == 2:
        alone = not named or says_row_numbers(grid)
        if wordy and (alone or not may_be_counts(grid.cells(0, header))):
            return both
        repeat = 2 * prod(len(set(column)) for column in cells.values()) <= len(cells[first])
        if header and repeat and alone and numbered == named and not tabular:
            return both
    if len(wordy) == len(cells) > 1:
        i, j, *_ = dict.fromkeys(categories + wordy)
        raise Variables(header, [i], [j]).doubt(grid, "name other columns")
    if tabular or (not header and len(cells) > 3):
        return None
    if len(categories) < 2:
        if len(cells) == 2 and numbered == named and many and few:
            raise both.doubt(grid, as_a_table(grid, header, named))
        return None
    found = Variables(header, categories[:1], categories[1:2])
    leading = wordy == list(cells)[: len(wordy)]
    if wordy and not (leading and tell_apart([cells[j] for j in wordy])):
        raise found.doubt(grid, "name other columns, or add up rows of counts with --by")
    if len(few) > 1:
        raise found.doubt(grid, "pass --row-labels" if wordy else as_a_table(grid, header, named))
    return None


def find_variables(
    grid: Grid, header: bool | None, row_labels: bool | None, pooling: bool
) -> Variables | None:
    """The variables of a file that is no table of counts."""
    headed = grid.rows[0].is_text if header is None else header
    lines = grid.rows[headed : len(grid.rows) - any(map(is_total, grid.rows[-1].cells[:2]))]
    if row_labels is False or len(lines) < 2:
        return None
    cells = {j: [line.cells[j] for line in lines] for j in range(len(grid.positions))}
    if len(cells) > 2 and are_distinct(cells[0]):  # It numbers or names the lines.
        del cells[0]
    tabular = bool(row_labels or pooling)
    found = count_lines(grid, cells, headed, tabular)
    found = found or observation_lines(grid, cells, headed, tabular)
    if found and header is None:
        return found._replace(header=has_header(grid, found.rows + found.columns))
    return found
