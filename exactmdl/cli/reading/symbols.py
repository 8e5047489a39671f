"""A file as a sequence of symbols: text, words, bases or bytes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from exactmdl.cli.output.report import Fact
from exactmdl.cli.output.text import below, counted, listing
from exactmdl.cli.reading.files import FileText, file_name, normal, read_bytes, read_file
from exactmdl.cli.reading.records import RECORD_FORMATS, read_record
from exactmdl.cli.reading.sequence_format import (
    SEPARATORS,
    find_format,
    has_all_bases,
    unquoted,
    without_padding,
    words,
)
from exactmdl.exact import InvalidInput, brief, read_integer

BASE_FORMATS = ("bases", *RECORD_FORMATS)
FORMATS = ("text", "words", *BASE_FORMATS, "bytes")
NUCLEOTIDE_CODES = set("ACGTUNRYSWKMBDHV")
GAPS = set("*.-")
LISTED_SYMBOLS = 100  # Enough for all 95 printable characters of ASCII.


class SymbolSequence(NamedTuple):
    """A sequence, the format it was read in, and the facts of that reading."""

    sequence: str | bytes | list[str]
    format: str
    facts: list[Fact]


def split_history(text: str, alphabet: Sequence[object]) -> list[str]:
    """The symbols of `0110`, `0 1 1 0` or `sun,rain`. A separator that is a symbol stays."""
    text = normal(text)
    spellings = {normal(str(symbol)): str(symbol) for symbol in alphabet}
    if any(len(spelling) != 1 for spelling in spellings):
        found = [word if word in spellings else unquoted(word) for word in words(text)]
    else:
        found = [c for c in text if c in spellings or c not in SEPARATORS + "\n"]
    return [spellings.get(symbol, symbol) for symbol in found]


def bases(text: str, name: str) -> str:
    """Return the bases or residues of a text, in upper case and without separators."""
    letters = "".join(words(text))
    if odd := re.search(r"[^A-Za-z*.-]", letters):
        raise InvalidInput(f"{name}: {brief(odd[0])} is not a base or residue. See --format.")
    return letters.upper()


def unknown_residues(letters: set[str]) -> list[str]:
    """The gaps and stops, and among bases the codes for an unknown one, such as N."""
    if has_all_bases(letters) and letters <= NUCLEOTIDE_CODES | GAPS:
        return sorted(letters - set("ACGTU"))
    return sorted(letters & GAPS)


def split_text(text: str, format: str, line_breaks: bool, name: str) -> tuple[str | list[str], str]:
    """Return the symbols of a text in the format bases, words or text, and words that say so."""
    if format == "bases":
        return bases(text, name), "bases, in upper case"
    if format == "words":
        return [unquoted(word) for word in words(text)], "words"
    if line_breaks:
        return text, "text, with its line breaks"
    return text.replace("\n", ""), "text, without its line breaks"


def read_symbols(
    path: str,
    format: str | None,
    line_breaks: bool,
    record: str | None,
    skip: int,
    encoding: str | None,
) -> SymbolSequence:
    """The sequence in a file. Line breaks are symbols only in bytes, or in text when asked for."""
    name = file_name(path)
    title = None
    sequence: str | bytes | list[str]
    if format == "bytes":
        if skip:
            raise InvalidInput("--skip counts lines, and --format bytes knows none.")
        source = FileText(name, "")
        sequence = read_bytes(path)
        how = "bytes"
    else:
        source = read_file(path, encoding, advice=", or pass --format bytes")
        if source.sheet and format is None:
            raise InvalidInput(f"{name} is a workbook. Pass --format words to read its cells.")
        text = below(source.text, skip)
        if format is None and not line_breaks:
            text = without_padding(text)
            format = find_format(text, name)
        format = format or "text"
        if format in RECORD_FORMATS:
            title, letters = read_record(text, name, format, record)
            sequence = bases(letters, name)
            how = f"{RECORD_FORMATS[format].title}, in upper case"
        else:
            sequence, how = split_text(text, format, line_breaks, name)
    if record is not None and format not in RECORD_FORMATS:
        raise InvalidInput(f"--record is for files of records, but {name} was read as {how}.")
    if line_breaks and format not in ("text", "bytes"):
        raise InvalidInput(f"--line-breaks is for text, but {name} was read as {how}.")
    facts = [
        *source.facts(),
        Fact("layout", "Read as", how),
        Fact("skipped", "Lines skipped", skip or None),
        Fact("record", "Record", title),
    ]
    return SymbolSequence(sequence, format, facts)


def named_symbols(given: str, format: str) -> list[str] | list[int]:
    """The symbols of an option, written as ACGT, as sun,rain or as the values of bytes."""
    if format == "bytes":
        return [read_integer(word, "A byte") for word in words(given)]
    given = given.upper() if format in BASE_FORMATS else normal(given)
    has_commas_between = set(given[1::2]) == {","} and set(given[::2]) != {","}
    return words(given) if format == "words" or has_commas_between else list(given)


def without(symbols: SymbolSequence, ignored: str) -> SymbolSequence:
    """The sequence less these symbols."""
    x = symbols.sequence
    unwanted = named_symbols(ignored, symbols.format)
    kept: str | bytes | list[str]
    if isinstance(x, str):
        kept = x.translate({ord(str(c)): None for c in unwanted})
    elif isinstance(x, bytes):
        kept = bytes(byte for byte in x if byte not in unwanted)
    else:
        kept = [word for word in x if word not in unwanted]
    left_out = Fact("ignored", "Symbols left out", len(x) - len(kept))
    return SymbolSequence(kept, symbols.format, [*symbols.facts, left_out])


def symbol_name(symbol: object) -> str:
    """A symbol for a list in which a space or a comma would be lost."""
    text = str(symbol)
    return repr(text) if text != text.strip(" ,'\n\t") or not text else text


def alphabet_facts(alphabet: Sequence[object], source: str) -> list[Fact]:
    """Give an alphabet in full for JSON, and briefly for text. `source` says where it is from."""
    names = listing(map(symbol_name, alphabet), LISTED_SYMBOLS)
    shown = f"{names} ({counted(len(alphabet), 'symbol')}, {source})"
    return [Fact("alphabet", None, list(map(str, alphabet))), Fact(None, "Alphabet", shown)]
