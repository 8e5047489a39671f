"""Where the table lies in a text: its delimiter, its first row and its last."""

import csv
import io
import re
import string
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from exactmdl.cli.reading.numerals import is_missing, is_number
from exactmdl.cli.reading.vocabulary import is_note
from exactmdl.codes import is_total
from exactmdl.exact import InvalidInput, limits

# In order of preference: a comma may be a decimal mark, and a space may be padding.
DELIMITERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
SAMPLE_LINES, SAMPLE_WIDTH = 200, 5000
RULE = re.compile(r"(?:[-=]{3,}|:-+:?|-+:|```\w*)?")
MOST_TITLES = 4  # Lines above a table of words.


@dataclass(slots=True, eq=False)
class Row:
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
    line, strip = first_line, str.strip
    for raw in reader:
        cells = [*map(strip, raw)]
        while cells and not cells[-1]:
            cells.pop()
        if cells and raw[0] != "\0":
            yield Row(line, cells)
        line = first_line + reader.line_num


def score(sample: str, delimiter: str) -> int:
    """The digits that stand in numbers, in the best run of rows of equal length."""
    best = total = length = 0
    for cells in (row.cells for row in split(sample, delimiter)):
        if delimiter == "space" and any(
            cell.strip(",") != cell or set(cell) & set("\t;|") for cell in cells
        ):
            continue  # These spaces only pad another delimiter.
        numbers = "".join(filter(is_number, cells))
        digits = sum(map(numbers.count, string.digits))
        total, length = digits + (total if len(cells) == length else 0), len(cells)
        best = max(best, total if length > 1 else 0)
    return best


def even_rows(sample: str, delimiter: str) -> int:
    """How many rows have the most usual number of cells: all that words can tell."""
    sizes = Counter(len(row.cells) for row in split(sample, delimiter) if len(row.cells) > 1)
    most = max(sizes.values(), default=0)
    return min(most, 1) if delimiter == "space" else most  # Words have spaces between them anyway.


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
    return max(present, key=lambda name: even_rows(sample, name), default="comma")


def is_comment(row: Row, delimiter: str) -> bool:
    """Whether it is a # line, or a rule or fence of Markdown."""
    first = row.cells[0]
    if all(map(RULE.fullmatch, row.cells)):
        return True
    if delimiter == "space":
        return set(first) == {"#"}
    return first.startswith("#") and row.filled == 1 and not is_missing(first)


def is_header(row: Row, last: Row) -> bool:
    """Whether it is words, or labels with Total after them or a wide empty corner before them."""
    cornered = not any(row.cells[:2]) and is_total(last.cells[0])
    return row.is_text or is_total(row.cells[-1]) or cornered


def find_start(rows: list[Row], usual: int, delimiter: str) -> int:
    """The index of the header, or else of the first row of data. Titles stand above it."""
    start = next(i for i, row in enumerate(rows) if row.filled == usual)
    if usual == 1:
        return past_titles(rows, 0)
    if delimiter == "space":  # A title may have as many words as the table has columns.
        full = (i for i, row in enumerate(rows) if row.filled == usual and is_number(row.cells[-1]))
        start = next(full, start)
    while start and not is_header(rows[start], rows[-1]):
        above = rows[start - 1]
        words = above.cells[-1]
        lone = above.filled == 1 and not is_number(words) and (len(above.cells) == 1 or usual > 2)
        if lone and not (start > 1 and rows[start - 2].filled >= usual > 2):
            break
        prose = delimiter == "space" and not lone and not is_number(words)
        if prose and not 0 <= usual - above.filled <= 1:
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


def is_announced(row: Row) -> bool:
    """Whether it starts as a note does, or is a sentence."""
    words = " ".join(row.cells)
    sentence = re.fullmatch(r"(?:\S+ ){2,}\S+[^\W\d]\)?\.", words)
    return is_note(words) or words.startswith("*") or bool(sentence)


def find_end(rows: list[Row], usual: int, delimiter: str) -> int:
    """The index at which notes under the table begin. A row that lost its numbers is no note."""
    end = len(rows)
    for i in range(len(rows) - 1, 0, -1):
        row = rows[i]
        first, words = row.cells[0], " ".join(row.cells)
        announced = is_announced(row)
        prose = row.filled == 1 or (announced and row.filled != usual) or delimiter == "space"
        prose |= row.is_text and any(cell.count(" ") > 1 for cell in row.cells)
        if not prose or is_number(first) or (row.filled == usual and row.has_number):
            break
        if announced or (is_set_apart(rows, i) and " " in words):
            end = i
    return end


def among_numbers(rows: list[Row], delimiter: str, name: str, titles: bool) -> list[Row]:
    """The table as wide as most rows of numbers, with its header."""
    usual = usual_size(row.filled for row in rows[:SAMPLE_LINES] if row.has_number)
    start = find_start(rows, usual, delimiter) if titles else 0
    for row in rows[:start]:
        if sum(map(is_number, row.cells)) >= max(2, row.filled - 1):
            raise InvalidInput(
                f"{name}, row {row.line}: numbers stand above the table that starts in row"
                f" {rows[start].line}. Pass --skip {rows[start].line - 1} to leave them out."
            )
    rows = rows[start:]
    return rows[: find_end(rows, usual, delimiter)]


def heads_words(rows: list[Row], i: int) -> bool:
    """Whether no word down to this row recurs below it, as the labels of data would."""
    below = {cell for row in rows[i + 1 : SAMPLE_LINES] for cell in row.cells if cell}
    return bool(below) and below.isdisjoint(cell for row in rows[: i + 1] for cell in row.cells)


def among_words(rows: list[Row], titles: bool) -> list[Row]:
    """A table with few numbers or none. Only width and empty lines set titles and notes apart."""
    usual = usual_size(len(row.cells) for row in rows[:SAMPLE_LINES])
    spaced = rows[-1].line - rows[0].line >= len(rows)
    gaps = [i for i in range(1, len(rows)) if is_set_apart(rows, i)] if spaced else []
    if len(gaps) > 2:  # They space the table itself.
        gaps = []
    start, end = 0, len(rows)
    if titles:
        start = max((i for i in gaps if i <= MOST_TITLES and heads_words(rows, i)), default=0)
        # R's header is one cell short, and a title is one cell.
        while start < end - 1 and rows[start].filled < max(2, usual - 1) <= usual:
            start += 1
    for i in range(end - 1, start, -1):
        row = rows[i]
        odd = row.filled != usual or ":" in row.cells[0]
        if (odd and is_announced(row)) or (i in gaps and " " in row.cells[0]):
            end = i
        elif row.filled == usual:
            break
    return rows[start:end]


def usual_size(sizes: Iterable[int]) -> int:
    times = Counter(sizes)
    return max(times, key=lambda size: (times[size], size))


def find_table(found: list[Row], delimiter: str, name: str, titles: bool) -> list[Row]:
    """The rows less comments and notes, and less the titles if there may be any."""
    rows = [
        row for row in found if row.cells[0][:1] not in "#-=:`" or not is_comment(row, delimiter)
    ]
    if not rows:
        raise InvalidInput(f"{name} holds no rows.")
    sample = rows[:SAMPLE_LINES]
    numeric = sum(row.has_number for row in sample)
    wordy = Counter(len(row.cells) for row in sample if not row.has_number and row.filled > 1)
    if not numeric or max(wordy.values(), default=0) > numeric + 1:
        return among_words(rows, titles)
    rows = among_numbers(rows, delimiter, name, titles)
    if not rows[0].is_text and (at := found.index(rows[0])):
        header = commented_header(found[at - 1], rows[0].filled, delimiter)
        return [header, *rows] if header else rows
    return rows
