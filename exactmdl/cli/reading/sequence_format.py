"""What a symbol is in a text that comes with no --format."""

import re
from collections import Counter
from fractions import Fraction

from exactmdl.cli.reading.records import RECORD_FORMATS
from exactmdl.exact import InvalidInput, brief

BASES = set("ACGTUN")
SEPARATORS = " \t,;\u00a0"
# The limits below are judgements. Each only decides whether a text is read as characters at once,
# or is refused until --format is given.
SAMPLE = 10_000  # Characters. They show a text's form, and a whole genome would take long.
SHORTEST_RUN = 10  # Letters with no space between them. Most words of prose are shorter.
MANY_RUNS = 3  # One or two runs of bases may be quoted in prose.
LEAST_SHARE_OF_BASES = Fraction(1, 3)  # It leaves room for titles, numbering and qualities.
LONGEST_WORD = 24  # A longer item is a line of symbols, and not the name of one.
MOST_WORDS = 32  # Prose soon has more different words.
FEWEST_ITEMS = 3  # Two items show no pattern.
LONGEST_PHRASE = 4  # So few words are a list only if each of them repeats.
FEWEST_LIST_LINES = 4  # Fewer lines with no space may be a short sequence that was wrapped.
AS_TEXT = "--format text to make every character a symbol"


def words(text: str) -> list[str]:
    """Symbols that white space, commas or semicolons separate."""
    return re.findall(r"[^\s,;]+", text)


def unquoted(word: str) -> str:
    """A word less the quotation marks and brackets that R, Python and JSON put around it."""
    return word.strip("\"'[]") or word


def without_padding(text: str) -> str:
    """Drop white space that only stands around lines. Prose, with spaces inside, keeps it."""
    has_spaces = any(space in text for space in " \t\u00a0")
    if not has_spaces or re.search(r"\S[^\S\n]+\S", text):
        return text
    return "\n".join(line.strip() for line in text.split("\n"))


def has_all_bases(letters: set[str]) -> bool:
    return letters >= set("ACG") and not letters.isdisjoint("TU")


def is_mostly_bases(sample: str) -> bool:
    """Whether runs of bases, which no prose has, fill a third of it or come again and again."""
    runs = re.findall(f"[{''.join(BASES)}]{{{SHORTEST_RUN},}}", sample.upper())
    letters = "".join(runs)
    if not has_all_bases(set(letters)):
        return False
    return len(letters) > LEAST_SHARE_OF_BASES * len(sample) or len(runs) >= MANY_RUNS


def has_title(lines: list[str]) -> bool:
    """Whether words or a comment stand above a run of symbols with no space in it."""
    first, *rest = lines
    if " " not in first and not first.startswith("#"):
        return False
    below = [line for line in rest if not line.startswith("#")]
    has_run = any(len(line) >= SHORTEST_RUN for line in below)
    return has_run and not any(" " in line for line in below)


def is_list(sample: str, lines: list[str]) -> bool:
    """Whether it is one short item a line, or a few words over and over."""
    items = words(sample)
    if len(items) < FEWEST_ITEMS or not 1 < max(map(len, items)) <= LONGEST_WORD:
        return False
    if len(lines) >= FEWEST_LIST_LINES and not any(" " in line for line in lines):
        return True
    times = Counter(map(unquoted, items))
    is_phrase = len(items) <= LONGEST_PHRASE and min(times.values()) == 1
    few_words_repeat = len(times) <= min(MOST_WORDS, len(items) / 2)
    return few_words_repeat and not is_phrase


def has_separated_symbols(text: str, symbols: set[str]) -> bool:
    """Tell whether what stands between the separators is numbers, or single characters."""
    return symbols <= set("0123456789-+.[]") or not re.search(r"[^\s,;]{2}", text)


def objection_to_text(text: str, seen: set[str]) -> str | None:
    """Say why the characters `seen` in a text may not be its symbols, and how else to read it."""
    separators = seen & set(SEPARATORS)
    symbols = seen - separators
    if hidden := [c for c in symbols if not c.isprintable()]:
        return f"holds the invisible character {brief(min(hidden))}. Delete it"
    sample = text[:SAMPLE].strip()
    lines = [line.strip() for line in sample.split("\n") if line.strip()]
    if not lines:
        return None
    if has_title(lines):
        return "starts with a line like a title. Pass --skip with the number of such lines"
    if {c.upper() for c in symbols} <= BASES:
        has_mixed_case = any(map(str.islower, symbols)) and any(map(str.isupper, symbols))
        if separators or has_mixed_case:
            return "may be bases with spacing or in mixed case. Pass --format bases to ignore both"
    elif is_mostly_bases(sample):
        return (
            "holds other characters among its bases. Save it as FASTA, or pass --skip for lines"
            " above the bases, or --format bases for codes such as R and Y"
        )
    elif separators and has_separated_symbols(text, symbols):
        mark = brief(min(separators))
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
    if "\n>" in text:
        start = text.index("\n>") + 1
        line = text.count("\n", 0, start) + 1
        raise InvalidInput(
            f"{name}, line {line}: it starts with > as in FASTA, but text stands above it. Pass"
            f" --format fasta to skip that text, or {AS_TEXT}."
        )
    seen = set(text) - {"\n"}
    letters = {c.upper() for c in seen - set(SEPARATORS)}
    if letters <= BASES and has_all_bases(letters):
        return "bases"
    if reason := objection_to_text(text, seen):
        raise InvalidInput(f"{name} {reason}, or pass {AS_TEXT}.")
    return "text"
