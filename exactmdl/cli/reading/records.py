"""The records of a FASTA, FASTQ, GenBank or EMBL file."""

import re
from collections.abc import Callable
from typing import NamedTuple

from exactmdl.cli.output.text import counted, listing
from exactmdl.exact import InvalidInput, brief

FASTQ_LINES = 4
LISTED_RECORDS = 4  # Enough to show the form of the identifiers, which may be long.


class Record(NamedTuple):
    """A title, whose first word identifies it, and letters with whatever spaces them."""

    title: str
    letters: str

    @property
    def identifier(self) -> str:
        words = self.title.split()
        return words[0] if words else ""


def fasta(text: str, name: str) -> list[Record]:
    """A line of > and a title starts each record. A line that starts with ; is a comment."""
    records = []
    for entry in re.split(r"\n[ \t]*>", "\n" + text)[1:]:
        title, _, body = entry.partition("\n")
        records.append(Record(title.strip(), re.sub(r"\n;.*", "", "\n" + body)))
    return records


def fastq(text: str, name: str) -> list[Record]:
    """Four lines a read: @title, the bases, +, and a quality for each base."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    reads = []
    for number, start in enumerate(range(0, len(lines), FASTQ_LINES), 1):
        read = lines[start : start + FASTQ_LINES]
        title, letters, plus, qualities = read + [""] * (FASTQ_LINES - len(read))
        if title[0] != "@" or plus[:1] != "+" or len(letters) != len(qualities):
            raise InvalidInput(
                f"{name}, read {number}: FASTQ has four lines a read: @title, the bases, +,"
                " and a quality for each base."
            )
        reads.append(Record(title[1:], letters))
    return reads


def genbank(text: str, name: str) -> list[Record]:
    """Numbered lines of letters from ORIGIN to //. EMBL writes ID for LOCUS and SQ for ORIGIN."""
    records = []
    for i, entry in enumerate(re.split(r"\n(?:LOCUS|ID  )\s", "\n" + text.lstrip())[1:], 1):
        parts = re.split(r"\n(?:ORIGIN|SQ  ).*", entry, maxsplit=1)
        letters, end, _ = parts[-1].partition("\n//")
        if len(parts) < 2 or not end:
            raise InvalidInput(f"{name}, record {i}: it has no sequence from ORIGIN to //.")
        title = " ".join(entry.partition("\n")[0].replace(";", " ").split())
        records.append(Record(title, re.sub(r"[0-9]+", "", letters)))
    return records


class Format(NamedTuple):
    """A format's name, how a file in it starts, and its reader."""

    title: str
    start: str
    read: Callable[[str, str], list[Record]]


RECORD_FORMATS = {
    "fasta": Format("FASTA", r"(?:\s*+[;#].*+)*+\s*>", fasta),
    "fastq": Format("FASTQ", r"\s*@.*\n+[A-Za-z.*-]+ *\n+\+", fastq),
    "genbank": Format("GenBank or EMBL", r"\s*(?:LOCUS|ID  )\s.*\d\s+(?i:bp|aa)\b", genbank),
}


def read_record(text: str, name: str, format: str, wanted: str | None) -> Record:
    """One record, by its identifier or its number. The reads of FASTQ are joined by default."""
    records = RECORD_FORMATS[format].read(text, name)
    if not records:
        raise InvalidInput(f"{name} holds no {RECORD_FORMATS[format].title} record.")
    if wanted is None and len(records) == 1:
        return records[0]
    if wanted is None and format == "fastq":
        title = f"{counted(len(records), 'read')}, joined end to end"
        return Record(title, "".join(record.letters for record in records))
    names = [record.identifier for record in records]
    numbers = [str(i + 1) for i in range(len(records))]
    for keys in names, numbers:
        if wanted is not None and keys.count(wanted) == 1:
            return records[keys.index(wanted)]
    listed = listing(map(brief, names), LISTED_RECORDS)
    raise InvalidInput(
        f"{name} holds {counted(len(records), 'record')}: {listed}."
        " Choose one with --record, by its identifier or its number."
    )
