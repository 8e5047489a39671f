"""Where the table lies in a text: its delimiter, its first row and its last.

`usual` is the number of filled cells that most rows of data have. `is_observation` tells whether a
row holds a word that recurs in its column, as no header, title or note does.
"""

import csv
import io
import re
import string
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from exactmdl.cli.reading.numerals import is_missing, is_number, is_text
from exactmdl.cli.reading.vocabulary import is_note
from exactmdl.codes import is_total
from exactmdl.exact import limits

if TYPE_CHECKING:
    from _csv import Reader

# In order of preference: a comma may be a decimal mark, and a space may be padding.
DELIMITERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
# The lines, and the characters of each, from which a layout is judged. They must reach past any
# titles and well into the data, and they are parsed once for each delimiter.
SAMPLE_LINES = 200
SAMPLE_WIDTH = 5000
SHORTEST_CAPTIONED = 3  # Rows: a caption, and two of a table.
COMMENT_STARTS = "#-=:`"  # A row that starts otherwise needs no closer look.
# A rule or a fence of Markdown.
RULE = re.compile(r"(?:[-=+]{3,}|:-+:?|-+:|```\w*)?")


@dataclass(slots=True, eq=False)
class FileRow:
    """The cells of one row, stripped, and the line of the file on which it starts."""

    line: int
    cells: tuple[str, ...]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def numbers(self) -> int:
        return len(list(filter(is_number, self.cells)))

    @property
    def has_number(self) -> bool:
        return any(map(is_number, self.cells))

    @property
    def is_text(self) -> bool:
        """Whether it can only be a header or a title."""
        rest = self.cells[1:] or self.cells
        return not self.has_number and not all(map(is_missing, rest))

    @property
    def is_numbers(self) -> bool:
        """Whether it holds numbers, with at most a label."""
        return self.numbers >= max(2, self.filled - 1)


RowTest: TypeAlias = Callable[[FileRow], bool]


def csv_reader(lines: Iterable[str], delimiter: str) -> "Reader":
    csv.field_size_limit(limits.FILE_BYTES.most)
    return csv.reader(lines, delimiter=DELIMITERS[delimiter], skipinitialspace=True)


def parse(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The index of each row's first line, and its cells less the empty ones at its end."""
    reader = csv_reader(lines, delimiter)
    index = 0
    for raw in reader:
        cells = [*map(str.strip, raw)]
        while cells and not cells[-1]:
            cells.pop()
        yield index, tuple(cells)
        index = reader.line_num


def split(text: str, delimiter: str, first_line: int = 1) -> list[FileRow]:
    """The rows that are not empty. If a quotation is never closed, the last one ends in NUL."""
    lines = list(io.StringIO(text + "\n\0"))
    distinct = dict.fromkeys(lines)  # Most lines of a survey repeat, and are parsed only once.
    parsed = [cells for _, cells in parse(distinct, delimiter)]
    if len(parsed) == len(distinct):
        cells_of = dict(zip(distinct, parsed, strict=True))
        found: Iterable[tuple[int, tuple[str, ...]]] = enumerate(map(cells_of.__getitem__, lines))
    else:  # A cell in quotation marks spans several lines.
        found = parse(lines, delimiter)
    rows = [FileRow(first_line + index, cells) for index, cells in found if cells]
    nul_has_own_row = rows[-1].line == first_line + len(lines) - 1
    return rows[:-1] if nul_has_own_row else rows


def holds_other_delimiter(cell: str) -> bool:
    """Tell whether a word has a comma at either end, or a tab, semicolon or bar anywhere."""
    return cell.strip(",") != cell or any(mark in cell for mark in "\t;|")


def digits_in_numbers(rows: list[FileRow], delimiter: str) -> int:
    """The digits that stand in numbers, in the best run of two or more rows of equal length."""
    best = run_digits = run_width = 0
    for row in rows:
        if delimiter == "space" and any(map(holds_other_delimiter, row.cells)):
            continue  # These spaces only pad another delimiter.
        numbers = "".join(filter(is_number, row.cells))
        digits = sum(map(numbers.count, string.digits))
        if len(row.cells) != run_width:
            run_width = len(row.cells)
            run_digits = digits
        elif run_width > 1:
            run_digits += digits
            best = max(best, run_digits)
    return best


def may_be_heading(cell: str) -> bool:
    """Tell whether a cell has a letter, or no digit, and is no number."""
    return bool(re.search(r"[^\W\d]|^\W*$", cell)) and not is_number(cell)


def is_rectangle(sample: str, delimiter: str) -> bool:
    """Whether a delimiter cuts every line into as many cells as the first, which is all words."""
    first, *rest = filter(None, csv_reader(io.StringIO(sample), delimiter))
    if len(first) == 1 or {len(cells) for cells in rest} != {len(first)}:
        return False
    only_pads = any(cell.endswith((",", ";")) for cell in first)
    return not only_pads and all(map(may_be_heading, first))


def head(text: str) -> str:
    """The start of each of the first lines, which is enough to see how a file is laid out."""
    lines = text.split("\n", SAMPLE_LINES)[:SAMPLE_LINES]
    return "\n".join(line[:SAMPLE_WIDTH] for line in lines)


def evidence(sample: str, delimiter: str) -> tuple[bool, int, int]:
    """Score a delimiter: by a rectangle, then by digits in numbers, then by rows of one length."""
    if delimiter != "space" and is_rectangle(sample, delimiter):
        return True, 0, 0
    rows = split(sample, delimiter)
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    even_rows = max(widths.values(), default=0)
    if delimiter == "space":
        # Words have spaces between them anyway, in a heading too. So at best spaces count as one
        # row does, and otherwise they lose even to a delimiter that never occurs.
        even_rows = 1 if even_rows > 1 or len(rows) == 1 else -1
    return False, digits_in_numbers(rows, delimiter), even_rows


def find_delimiter(text: str) -> str:
    """Return the name of the delimiter with the best evidence."""
    sample = head(text)
    if not sample.strip():
        return "comma"
    possible = [name for name, mark in DELIMITERS.items() if mark in sample or name == "comma"]
    return max(possible, key=lambda name: evidence(sample, name))


def is_comment(row: FileRow, delimiter: str) -> bool:
    """Whether it is a # line, or a rule or fence of Markdown."""
    first = row.cells[0]
    if all(map(RULE.fullmatch, row.cells)):
        return True
    if delimiter == "space":
        return set(first) == {"#"}
    return first.startswith("#") and row.filled == 1 and not is_missing(first)


def recurring_words(rows: list[FileRow]) -> set[tuple[int, str]]:
    """Return the words that recur in a column, each after the index of that column."""
    cells = Counter(cell for row in rows[:SAMPLE_LINES] for cell in enumerate(row.cells))
    return {(j, cell) for (j, cell), times in cells.items() if times > 1 and is_text(cell)}


def looks_like_header(row: FileRow, last: FileRow) -> bool:
    """Tell whether a row is words, or labels before Total, or labels after a wide empty corner."""
    if row.is_text and row.filled > 1:
        return True
    has_wide_corner = not any(row.cells[:2]) and is_total(last.cells[0])
    return has_wide_corner or is_total(row.cells[-1])


def is_title(rows: list[FileRow], i: int, usual: int, delimiter: str) -> bool:
    """Whether a row above data is too short or too long to belong to the table."""
    row = rows[i]
    if is_number(row.cells[-1]):
        return False
    table_is_wide = usual > 2  # In two columns, a lone cell may head the second.
    if row.filled == 1 and (len(row.cells) == 1 or table_is_wide):
        is_under_header = table_is_wide and i > 0 and rows[i - 1].filled >= usual
        return not is_under_header  # There it is a row that has lost its numbers.
    fits_as_header = row.filled in (usual, usual - 1)  # A header may lack its corner.
    return delimiter == "space" and not fits_as_header


def is_caption(rows: list[FileRow], usual: int, is_observation: RowTest) -> bool:
    """Whether a first row such as `Table 1` is a title, though it ends in a number as data do."""
    if len(rows) < SHORTEST_CAPTIONED:
        return False
    first, second = rows[:2]
    if not is_text(first.cells[0]) or first.numbers != 1 or is_observation(first):
        return False
    is_above_header = second.is_text and second.filled == usual and not is_observation(second)
    return is_above_header or (is_set_apart(rows, 1) and first.filled != usual)


def first_full_row(rows: list[FileRow], usual: int, delimiter: str, is_observation: RowTest) -> int:
    """Return the index of the first row that is as wide as the data, or is an observation."""
    full = [i for i, row in enumerate(rows) if row.filled == usual or is_observation(row)]
    if delimiter == "space":  # A title may have as many words as the table has columns.
        for i in full:
            if is_observation(rows[i]) or is_number(rows[i].cells[-1]):
                return i
    return full[0]


def find_start(rows: list[FileRow], usual: int, delimiter: str, is_observation: RowTest) -> int:
    """The index of the header, or else of the first row of data. Titles stand above it."""
    start = first_full_row(rows, usual, delimiter, is_observation) if usual > 1 else 0
    while start > 0:
        at_header = not is_observation(rows[start]) and looks_like_header(rows[start], rows[-1])
        if at_header or is_title(rows, start - 1, usual, delimiter):
            break
        start -= 1
    # If a title is as wide as the header, only an empty line sets it apart.
    data = (i for i in range(start, len(rows)) if is_observation(rows[i]) or not rows[i].is_text)
    first_data = next(data, start)
    later_headers = [i for i in range(start + 1, first_data) if is_set_apart(rows, i)]
    return max(later_headers, default=start)


def is_set_apart(rows: list[FileRow], i: int) -> bool:
    """Tell whether a line that is empty, or was left out, stands above row i."""
    return rows[i].line > rows[i - 1].line + 1


def reads_as_note(row: FileRow) -> bool:
    """Tell whether a row starts as a note does, or is a sentence of at least three words."""
    words = " ".join(row.cells)
    sentence = re.fullmatch(r"(?:\S+ ){2,}\S+[^\W\d]\)?\.", words)
    return is_note(words) or words.startswith("*") or bool(sentence)


def may_be_prose(row: FileRow, usual: int, delimiter: str) -> bool:
    """Tell whether a row may be running text, which the delimiter has cut only by chance."""
    if row.filled == 1 or delimiter == "space":
        return True
    if reads_as_note(row) and row.filled != usual:
        return True
    has_long_phrase = any(cell.count(" ") > 1 for cell in row.cells)
    return row.is_text and has_long_phrase


def find_end(rows: list[FileRow], usual: int, delimiter: str, is_observation: RowTest) -> int:
    """The index at which notes under the table begin. A row that lost its numbers is no note."""
    end = len(rows)
    for i in range(len(rows) - 1, 0, -1):
        row = rows[i]
        is_full_of_data = row.filled == usual and row.has_number
        is_data = is_full_of_data or is_observation(row) or is_number(row.cells[0])
        if is_data or not may_be_prose(row, usual, delimiter):
            break
        has_several_words = " " in " ".join(row.cells)
        if reads_as_note(row) or (is_set_apart(rows, i) and has_several_words):
            end = i
    return end


def commented_header(found: list[FileRow], first: FileRow, delimiter: str) -> list[FileRow]:
    """The header in `# x y`, as numpy and gnuplot write it, if that stands above the first row."""
    position = found.index(first)
    if delimiter != "space" or position == 0 or first.is_text:
        return []
    above = found[position - 1]
    header = FileRow(above.line, above.cells[1:])
    if above.cells[0] == "#" and header.filled == first.filled and header.is_text:
        return [header]
    return []


def find_table(found: list[FileRow], delimiter: str, titles: bool) -> list[FileRow]:
    """The rows less comments and notes, and less the titles if there may be any."""
    rows = [
        row
        for row in found
        if row.cells[0][:1] not in COMMENT_STARTS or not is_comment(row, delimiter)
    ]
    if not rows:
        return []
    categories = recurring_words(rows)

    def is_observation(row: FileRow) -> bool:
        return not categories.isdisjoint(enumerate(row.cells))

    sample = rows[:SAMPLE_LINES]
    sizes = Counter(row.filled for row in sample if row.has_number or is_observation(row))
    usual = max(sizes, key=lambda size: (sizes[size], size), default=sample[-1].filled)
    start = 0
    if titles:
        if delimiter == "space" and is_caption(sample, usual, is_observation):
            start = 1
        start += find_start(sample[start:], usual, delimiter, is_observation)
    rows = rows[start:]
    header = commented_header(found, rows[0], delimiter)
    return header + rows[: find_end(rows, usual, delimiter, is_observation)]
