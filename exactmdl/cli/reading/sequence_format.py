"""What a symbol is in a text that comes with no --format."""

import re
from collections import Counter

from exactmdl.cli.reading.records import RECORD_FORMATS
from exactmdl.exact import InvalidInput, brief

BASES = set("ACGTUN")
SEPARATORS = " \t,;\u00a0"
SAMPLE = 10_000
LONGEST_WORD, MOST_WORDS = 24, 32
AS_TEXT = "--format text to make every character a symbol"


def words(text: str) -> list[str]:
    """Symbols that white space, commas or semicolons separate."""
    return re.findall(r"[^\s,;]+", text)


def unquoted(word: str) -> str:
    """A word less the quotation marks and brackets that R, Python and JSON put around it."""
    return word.strip("\"'[]") or word


def without_padding(text: str) -> str:
    """Drop white space that only stands around lines. Prose, with spaces inside, keeps it."""
    if not any(space in text for space in " \t\u00a0") or re.search(r"\S[^\S\n]+\S", text):
        return text
    return "\n".join(line.strip() for line in text.split("\n"))


def has_all_bases(letters: set[str]) -> bool:
    return letters >= set("ACG") and not letters.isdisjoint("TU")


def is_mostly_bases(sample: str) -> bool:
    """Whether runs of bases, which no prose has, fill a third of it or come again and again."""
    runs = re.findall(f"[{''.join(BASES)}]{{10,}}", sample.upper())
    letters = "".join(runs)
    return has_all_bases(set(letters)) and (3 * len(letters) > len(sample) or len(runs) > 2)


def has_title(lines: list[str]) -> bool:
    """Whether words or a comment stand above a run of symbols with no space in it."""
    first, *rest = lines
    below = [line for line in rest if not line.startswith("#")]
    unspaced = any(len(line) > 9 for line in below) and not any(" " in line for line in below)
    return unspaced and (" " in first or first.startswith("#"))


def is_list(sample: str, lines: list[str]) -> bool:
    """Whether it is one short item a line, or a few words over and over."""
    items = words(sample)
    if len(items) < 3 or not 1 < max(map(len, items)) <= LONGEST_WORD:
        return False
    times = Counter(map(unquoted, items))
    phrase = len(items) < 5 and min(times.values()) == 1
    few = len(times) <= min(MOST_WORDS, len(items) / 2) and not phrase
    return few or (len(lines) > 3 and not any(" " in line for line in lines))


def doubt(text: str, seen: set[str]) -> str | None:
    """Why the characters of a text may not be its symbols, and the other way to read it."""
    if hidden := [c for c in seen - set(SEPARATORS) if not c.isprintable()]:
        return f"holds the invisible character {brief(min(hidden))}. Delete it"
    spacing, core = seen & set(SEPARATORS), seen - set(SEPARATORS)
    sample = text[:SAMPLE].strip()
    lines = [line.strip() for line in sample.split("\n") if line.strip()]
    if not lines:
        return None
    if has_title(lines):
        return "starts with a line like a title. Pass --skip with the number of such lines"
    if {c.upper() for c in core} <= BASES:
        if spacing or (any(map(str.islower, core)) and any(map(str.isupper, core))):
            return "may be bases with spacing or in mixed case. Pass --format bases to ignore both"
    elif is_mostly_bases(sample):
        return (
            "holds other characters among its bases. Save it as FASTA, or pass --skip for lines"
            " above the bases, or --format bases for codes such as R and Y"
        )
    elif spacing and (core <= set("0123456789-+.[]") or not re.search(r"[^\s,;]{2}", text)):
        mark = brief(min(spacing))
        return f"holds separators such as {mark}. Pass --format words if they separate the symbols"
    if is_list(sample, lines):
        return (
            "looks like a list. If it is one column or row, pass --format words (with --skip 1 for"
            " a heading)"
        )
    if re.fullmatch(r'"[^"]+"', sample):
        return "stands in quotation marks. Delete them"
    return None


def find_format(text: str, name: str) -> str:
    """A format of records, bases or text. Whatever can be read in two ways is refused."""
    for format, records in RECORD_FORMATS.items():
        if re.match(records.start, text):
            return format
    if start := text.find("\n>") + 1:
        line = text.count("\n", 0, start) + 1
        raise InvalidInput(
            f"{name}, line {line}: it starts with > as in FASTA, but text stands above it. Pass"
            f" --format fasta to skip that text, or {AS_TEXT}."
        )
    seen = set(text) - {"\n"}
    letters = {c.upper() for c in seen - set(SEPARATORS)}
    if letters <= BASES and has_all_bases(letters):
        return "bases"
    if reason := doubt(text, seen):
        raise InvalidInput(f"{name} {reason}, or pass {AS_TEXT}.")
    return "text"
