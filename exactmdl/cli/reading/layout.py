"""Where the table lies in a text: its delimiter, its first row and its last."""

import csv
import io
import re
import string
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from exactmdl.cli.reading.numerals import is_missing, is_number
from exactmdl.cli.reading.vocabulary import is_note
from exactmdl.exact import limits

# In order of preference: a comma may be a decimal mark, and a space may be padding.
DELIMITERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
SAMPLE_LINES, SAMPLE_WIDTH = 200, 5000


class Row(NamedTuple):
    """The cells of one row, stripped, and the line of the file on which it starts."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def has_number(self) -> bool:
        return any(map(is_number, self.cells))

    @property
    def is_text(self) -> bool:
        """Whether it can only be a header or a title."""
        rest = self.cells[1:] or self.cells
        return not self.has_number and not all(map(is_missing, rest))


def split(text: str, delimiter: str, first_line: int = 1) -> Iterator[Row]:
    """The rows that are not empty, less their trailing empty cells."""
    csv.field_size_limit(limits.FILE_BYTES.most)
    # Text holds no NUL, so this last line is a row of its own unless a quotation swallowed it.
    lines = io.StringIO(text + "\n\0")
    reader = csv.reader(lines, delimiter=DELIMITERS[delimiter], skipinitialspace=True)
    line = first_line
    for raw in reader:
        cells = [cell.strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells and raw != ["\0"]:
            yield Row(line, cells)
        line = first_line + reader.line_num


def score(sample: str, delimiter: str) -> int:
    """The digits that stand in numbers, in the best run of rows of equal length."""
    best = total = length = 0
    for _, cells in split(sample, delimiter):
        if delimiter == "space" and any(
            cell.strip(",") != cell or set(cell) & set("\t;|") for cell in cells
        ):
            continue  # These spaces only pad another delimiter.
        numbers = "".join(filter(is_number, cells))
        digits = sum(map(numbers.count, string.digits))
        total, length = digits + (total if len(cells) == length else 0), len(cells)
        best = max(best, total if length > 1 else 0)
    return best


def find_delimiter(text: str) -> str:
    lines = islice(io.StringIO(text), SAMPLE_LINES)
    sample = "".join(line[:SAMPLE_WIDTH] + "\n" for line in lines)
    present = [name for name, mark in DELIMITERS.items() if mark in sample]
    if len(present) == 1 and present != ["space"]:
        return present[0]
    scores = {name: score(sample, name) for name in present}
    rows = list(split(sample, "comma"))
    if (
        len(rows) > 1
        and rows[0].is_text
        and all(len(row.cells) == len(rows[0].cells) > 1 for row in rows)
    ):
        scores["space"] = 0  # Under a header with commas, `site 1,25` is not `site` and 1,25.
    if any(scores.values()):
        return max(scores, key=scores.__getitem__)
    return next((name for name in present if name != "space"), "comma")


def is_comment(row: Row, delimiter: str) -> bool:
    """Whether it is a # line, or a rule or fence of Markdown."""
    first = row.cells[0]
    if all(re.fullmatch(r"(?:[-=]{3,}|:-+:?|-+:|```\w*)?", cell) for cell in row.cells):
        return True
    if delimiter == "space":
        return set(first) == {"#"}
    return first.startswith("#") and row.filled == 1 and not is_missing(first)


def find_start(rows: list[Row], usual: int, delimiter: str) -> int:
    """The index of the header, or else of the first row of data. Titles stand above it."""
    start = next(i for i, row in enumerate(rows) if row.filled == usual)
    if usual == 1:
        return past_titles(rows, 0)
    if delimiter == "space":  # A title may have as many words as the table has columns.
        full = (i for i, row in enumerate(rows) if row.filled == usual and is_number(row.cells[-1]))
        start = next(full, start)
    while start and not rows[start].is_text:
        above = rows[start - 1]
        words = above.cells[-1]
        if above.filled == 1 and not is_number(words) and (len(above.cells) == 1 or usual > 2):
            break
        if delimiter == "space" and not is_number(words) and not 0 <= usual - above.filled <= 1:
            break
        start -= 1
    return past_titles(rows, start)


def commented_header(row: Row, width: int, delimiter: str) -> Row | None:
    """The header in `# x y`, as numpy and gnuplot write it."""
    if delimiter != "space" or row.cells[0] != "#":
        return None
    header = Row(row.line, row.cells[1:])
    return header if header.filled == width and header.is_text else None


def past_titles(rows: list[Row], start: int) -> int:
    """A title may be as wide as the header. Then only an empty line sets it apart."""
    data = next(i for i in range(start, len(rows)) if not rows[i].is_text)
    return max((i for i in range(start + 1, data) if is_set_apart(rows, i)), default=start)


def is_set_apart(rows: list[Row], i: int) -> bool:
    return rows[i].line > rows[i - 1].line + 1


def is_sentence(text: str) -> bool:
    return bool(re.fullmatch(r"(?:\S+ ){2,}\S+[^\W\d]\)?\.", text))


def find_end(rows: list[Row], usual: int, delimiter: str) -> int:
    """The index at which notes under the table begin. A row that lost its numbers is no note."""
    end = len(rows)
    for i in range(len(rows) - 1, 0, -1):
        row = rows[i]
        first, words = row.cells[0], " ".join(row.cells)
        announced = is_note(first) or first.startswith("*") or is_sentence(words)
        prose = row.filled == 1 or (announced and row.filled != usual) or delimiter == "space"
        prose |= row.is_text and any(cell.count(" ") > 1 for cell in row.cells)
        if not prose or is_number(first) or (row.filled == usual and row.has_number):
            break
        if announced or (is_set_apart(rows, i) and " " in words):
            end = i
    return end
