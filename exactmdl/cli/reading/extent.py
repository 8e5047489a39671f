"""Where the table lies in a text: its delimiter, its first row and its last."""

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
SAMPLE_LINES, SAMPLE_WIDTH = 200, 5000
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
        return sum(map(is_number, self.cells)) >= max(2, self.filled - 1)


RowTest: TypeAlias = Callable[[FileRow], bool]


def records(lines: Iterable[str], delimiter: str) -> "Reader":
    csv.field_size_limit(limits.FILE_BYTES.most)
    return csv.reader(lines, delimiter=DELIMITERS[delimiter], skipinitialspace=True)


def parse(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The index of each row's first line, and its cells less the empty ones at its end."""
    reader, index = records(lines, delimiter), 0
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
    return rows[:-1] if rows[-1].line == first_line + len(lines) - 1 else rows


def digits_in_numbers(rows: list[FileRow], delimiter: str) -> int:
    """The digits that stand in numbers, in the best run of two or more rows of equal length."""
    best = total = length = 0
    for cells in (row.cells for row in rows):
        if delimiter == "space" and any(
            cell.strip(",") != cell or set(cell) & set("\t;|") for cell in cells
        ):
            continue  # These spaces only pad another delimiter.
        numbers = "".join(filter(is_number, cells))
        digits = sum(map(numbers.count, string.digits))
        if len(cells) == length:
            total += digits
            best = max(best, total if length > 1 else 0)
        else:
            total, length = digits, len(cells)
    return best


def is_rectangle(sample: str, delimiter: str) -> bool:
    """Whether it cuts every line into as many cells as the first, which is all words."""
    first, *rest = filter(None, records(io.StringIO(sample), delimiter))
    padding = any(cell.endswith((",", ";")) for cell in first)
    even = {len(cells) for cells in rest} == {len(first)} != {1}
    words = all(re.search(r"[^\W\d]|^\W*$", cell) and not is_number(cell) for cell in first)
    return even and not padding and words


def head(text: str) -> str:
    """The start of each of the first lines, which is enough to see how a file is laid out."""
    return "\n".join(line[:SAMPLE_WIDTH] for line in text.split("\n", SAMPLE_LINES)[:SAMPLE_LINES])


def evidence(sample: str, delimiter: str) -> tuple[bool, int, int]:
    """What speaks for a delimiter: a rectangle, else numbers, else rows of one length."""
    if delimiter != "space" and is_rectangle(sample, delimiter):
        return True, 0, 0
    rows = split(sample, delimiter)
    even = max(Counter(len(r.cells) for r in rows if len(r.cells) > 1).values(), default=0)
    if delimiter == "space":  # Words have spaces between them anyway, in a heading too.
        even = 1 if even > 1 or len(rows) == 1 else -1
    return False, digits_in_numbers(rows, delimiter), even


def find_delimiter(text: str) -> str:
    sample = head(text)
    possible = [name for name, mark in DELIMITERS.items() if mark in sample or name == "comma"]
    return max(possible, key=lambda name: evidence(sample, name)) if sample.strip() else "comma"


def is_comment(row: FileRow, delimiter: str) -> bool:
    """Whether it is a # line, or a rule or fence of Markdown."""
    first = row.cells[0]
    if all(map(RULE.fullmatch, row.cells)):
        return True
    if delimiter == "space":
        return set(first) == {"#"}
    return first.startswith("#") and row.filled == 1 and not is_missing(first)


def categories(rows: list[FileRow]) -> set[tuple[int, str]]:
    """The words that recur in a column, with its index. No header, title or note holds one."""
    cells = Counter(cell for row in rows[:SAMPLE_LINES] for cell in enumerate(row.cells))
    return {cell for cell, times in cells.items() if times > 1 and is_text(cell[1])}


def tops_table(row: FileRow, last: FileRow) -> bool:
    """Whether it is words, or labels with Total after them or a wide empty corner before them."""
    cornered = not any(row.cells[:2]) and is_total(last.cells[0])
    return (row.is_text and row.filled > 1) or is_total(row.cells[-1]) or cornered


def is_title(rows: list[FileRow], i: int, usual: int, delimiter: str) -> bool:
    """Whether a row above data is too short or too long to belong to the table."""
    row = rows[i]
    if is_number(row.cells[-1]):
        return False
    if row.filled == 1 and (len(row.cells) == 1 or usual > 2):
        return not (i and rows[i - 1].filled >= usual > 2)  # Under a header, it lost its numbers.
    return delimiter == "space" and not 0 <= usual - row.filled <= 1


def is_caption(rows: list[FileRow], usual: int, observed: RowTest) -> bool:
    """Whether a first row such as `Table 1` is a title, though it ends in a number as data do."""
    if len(rows) < 3 or sum(map(is_number, rows[0].cells)) != 1 or observed(rows[0]):
        return False
    above_header = rows[1].is_text and rows[1].filled == usual and not observed(rows[1])
    apart = is_set_apart(rows, 1) and rows[0].filled != usual
    return is_text(rows[0].cells[0]) and (above_header or apart)


def find_start(rows: list[FileRow], usual: int, delimiter: str, observed: RowTest) -> int:
    """The index of the header, or else of the first row of data. Titles stand above it."""
    full = [i for i, row in enumerate(rows) if row.filled == usual or observed(row)]
    if delimiter == "space":  # A title may have as many words as the table has columns.
        full = [i for i in full if observed(rows[i]) or is_number(rows[i].cells[-1])] or full
    start = full[0] if usual > 1 else 0
    while start and (observed(rows[start]) or not tops_table(rows[start], rows[-1])):
        if is_title(rows, start - 1, usual, delimiter):
            break
        start -= 1
    # If a title is as wide as the header, only an empty line sets it apart.
    data = (i for i in range(start, len(rows)) if observed(rows[i]) or not rows[i].is_text)
    headers = range(start + 1, next(data, start))
    return max((i for i in headers if is_set_apart(rows, i)), default=start)


def is_set_apart(rows: list[FileRow], i: int) -> bool:
    return rows[i].line > rows[i - 1].line + 1


def is_announced(row: FileRow) -> bool:
    """Whether it starts as a note does, or is a sentence."""
    words = " ".join(row.cells)
    sentence = re.fullmatch(r"(?:\S+ ){2,}\S+[^\W\d]\)?\.", words)
    return is_note(words) or words.startswith("*") or bool(sentence)


def find_end(rows: list[FileRow], usual: int, delimiter: str, observed: RowTest) -> int:
    """The index at which notes under the table begin. A row that lost its numbers is no note."""
    end = len(rows)
    for i in range(len(rows) - 1, 0, -1):
        row = rows[i]
        first, words = row.cells[0], " ".join(row.cells)
        announced = is_announced(row)
        prose = row.filled == 1 or (announced and row.filled != usual) or delimiter == "space"
        prose |= row.is_text and any(cell.count(" ") > 1 for cell in row.cells)
        data = observed(row) or is_number(first) or (row.filled == usual and row.has_number)
        if data or not prose:
            break
        if announced or (is_set_apart(rows, i) and " " in words):
            end = i
    return end


def commented_header(found: list[FileRow], first: FileRow, delimiter: str) -> list[FileRow]:
    """The header in `# x y`, as numpy and gnuplot write it, if that stands above the first row."""
    above = found[found.index(first) - 1]
    header = FileRow(above.line, above.cells[1:])
    marked = delimiter == "space" and above.line < first.line and above.cells[0] == "#"
    fits = marked and header.filled == first.filled and header.is_text and not first.is_text
    return [header] if fits else []


def find_table(found: list[FileRow], delimiter: str, titles: bool) -> list[FileRow]:
    """The rows less comments and notes, and less the titles if there may be any."""
    rows = [
        row for row in found if row.cells[0][:1] not in "#-=:`" or not is_comment(row, delimiter)
    ]
    if not rows:
        return []
    known = categories(rows)

    def observed(row: FileRow) -> bool:
        return not known.isdisjoint(enumerate(row.cells))

    sample = rows[:SAMPLE_LINES]
    sizes = Counter(row.filled for row in sample if row.has_number or observed(row))
    usual = max(sizes, key=lambda size: (sizes[size], size), default=sample[-1].filled)
    start = 0
    if titles:
        start = 1 if delimiter == "space" and is_caption(sample, usual, observed) else 0
        start += find_start(sample[start:], usual, delimiter, observed)
    rows = rows[start:]
    header = commented_header(found, rows[0], delimiter)
    return header + rows[: find_end(rows, usual, delimiter, observed)]
