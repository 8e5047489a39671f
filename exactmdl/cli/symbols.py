"""A file as a sequence of symbols: text, words, FASTA or bytes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from exactmdl.cli.files import file_name, read_bytes, read_text
from exactmdl.cli.report import Fact
from exactmdl.cli.text import counted, listing
from exactmdl.exact import InvalidInput, brief

FORMATS = ("text", "words", "bases", "fasta", "bytes")
BASES = set("ACGTUN")
SEPARATORS = " \t,;\u00a0"


class Symbols(NamedTuple):
    """A sequence, the format it was read in, and the facts of that reading."""

    sequence: str | bytes | list[str]
    format: str
    facts: list[Fact]


def words(text: str) -> list[str]:
    """Symbols that white space, commas or semicolons separate."""
    return re.findall(r"[^\s,;]+", text)


def split_history(text: str, alphabet: Sequence[object]) -> list[str]:
    """The symbols of `0110`, `0 1 1 0` or `sun,rain`. A separator that is a symbol stays."""
    spellings = set(map(str, alphabet))
    if any(len(spelling) != 1 for spelling in spellings):
        return words(text)
    return list(text.translate({ord(c): None for c in SEPARATORS + "\n" if c not in spellings}))


def without_padding(text: str) -> str:
    """Drop white space that only stands around lines. Prose, with spaces inside, keeps it."""
    if not any(space in text for space in " \t\u00a0") or re.search(r"\S[^\S\n]+\S", text):
        return text
    return "\n".join(line.strip() for line in text.split("\n"))


def find_format(text: str, name: str) -> str:
    if text.lstrip().startswith(">"):
        return "fasta"
    if text.startswith(">", start := text.find("\n>") + 1) and start:
        line = text.count("\n", 0, start) + 1
        raise InvalidInput(
            f"{name}, line {line}: it starts with > as in FASTA, but text stands above it. Pass"
            " --format fasta to skip that text, or --format text."
        )
    seen = set(text) - {"\n"}
    if hidden := [c for c in seen - set(SEPARATORS) if not c.isprintable()]:
        raise InvalidInput(
            f"{name} holds the invisible character {brief(min(hidden))}. Delete it, or pass"
            " --format text to make every character a symbol."
        )
    spacing, core = seen & set(SEPARATORS), seen - set(SEPARATORS)
    if {c.upper() for c in core} <= BASES:
        if spacing or (any(map(str.islower, core)) and any(map(str.isupper, core))):
            raise InvalidInput(
                f"{name} looks like bases with spacing or in mixed case. Pass --format bases to"
                " ignore both, or --format text to make every character a symbol."
            )
    elif spacing and (core <= set("0123456789-+.") or not re.search(r"[^\s,;]{2}", text)):
        raise InvalidInput(
            f"{name} holds separators such as {brief(min(spacing))}. Pass --format words if they"
            " separate the symbols, or --format text to make every character a symbol."
        )
    return "text"


def bases(text: str, name: str) -> str:
    letters = "".join(text.split()).replace(",", "")
    if odd := re.search(r"[^A-Za-z*.-]", letters):
        raise InvalidInput(f"{name}: {brief(odd[0])} is not a base or residue. See --format.")
    return letters.upper()


def fasta(text: str, name: str, record: str | None) -> tuple[str, str]:
    """The title and the residues of one record, chosen by its identifier or its number."""
    records = [part.partition("\n") for part in re.split(r"\n[ \t]*>", "\n" + text)[1:]]
    if not records:
        raise InvalidInput(f"{name} is not FASTA: no line starts with >.")
    names = [[*title.split(), ""][0] for title, _, _ in records]
    numbers = [str(i + 1) for i in range(len(records))]
    if record is None and len(records) == 1:
        index = 0
    elif record is not None and (names.count(record) == 1 or record in numbers):
        index = (names if names.count(record) == 1 else numbers).index(record)
    else:
        raise InvalidInput(
            f"{name} holds {counted(len(records), 'record')}: {listing(map(brief, names), 4)}."
            " Choose one with --record, by its identifier or its number."
        )
    title, _, residues = records[index]
    return title.strip(), bases(
        re.sub(r"\n;.*", "", "\n" + residues), f"{name}, record {index + 1}"
    )


def read_symbols(
    path: str, format: str | None = None, line_breaks: bool = False, record: str | None = None
) -> Symbols:
    """The sequence in a file. Line breaks are symbols only in bytes, or in text when asked for."""
    name, title = file_name(path), None
    sequence: str | bytes | list[str]
    if format == "bytes":
        sequence, how = read_bytes(path), "bytes"
    else:
        text = read_text(path, "Save it as UTF-8, or pass --format bytes.")
        if format is None and not line_breaks:
            text = without_padding(text)
            format = find_format(text, name)
        format = format or "text"
        if format == "fasta":
            (title, sequence), how = fasta(text, name, record), "FASTA, in upper case"
        elif format == "bases":
            sequence, how = bases(text, name), "bases, in upper case"
        elif format == "words":
            sequence, how = words(text), "words"
        else:
            sequence = text if line_breaks else text.replace("\n", "")
            how = f"text, {'with' if line_breaks else 'without'} its line breaks"
    if record is not None and format != "fasta":
        raise InvalidInput(f"--record is for FASTA, but {name} was read as {how}.")
    if line_breaks and format not in ("text", "bytes"):
        raise InvalidInput(f"--line-breaks is for text, but {name} was read as {how}.")
    facts = [Fact("file", "File", name), Fact("layout", "Read as", how)]
    return Symbols(sequence, format, [*facts, Fact("record", "Record", title)])


def symbol_name(symbol: object) -> str:
    """A symbol for a list in which a space or a comma would be lost."""
    text = str(symbol)
    return repr(text) if text != text.strip(" ,'\n\t") or not text else text


def alphabet_facts(alphabet: Sequence[object], source: str) -> list[Fact]:
    shown = (
        f"{listing(map(symbol_name, alphabet), 100)} ({counted(len(alphabet), 'symbol')}, {source})"
    )
    return [Fact("alphabet", None, list(map(str, alphabet))), Fact(None, "Alphabet", shown)]
