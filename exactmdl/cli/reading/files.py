"""From a path to bytes, and from bytes to text. `-` is standard input."""

import unicodedata
from typing import NamedTuple

import click

from exactmdl.cli.output.report import Fact
from exactmdl.cli.reading.formats import WORKBOOK, check_not_binary
from exactmdl.exact import InvalidInput, limits

ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}

ENCODING = click.option(
    "--encoding", metavar="NAME", help="Such as cp1251. Default: UTF-8, UTF-16 or Windows-1252."
)


class FileText(NamedTuple):
    """A file's text, and where it came from: an encoding, or a sheet of a workbook."""

    name: str
    text: str
    encoding: str | None = None
    sheet: str | None = None

    def facts(self) -> list[Fact]:
        return [
            Fact("file", "File", self.name),
            Fact("encoding", "Encoding", self.encoding),
            Fact("sheet", "Sheet", self.sheet),
        ]


def inputs() -> list[str]:
    """The files named as input to the running command."""
    ctx = click.get_current_context(silent=True)
    found: list[str] = ctx.meta.setdefault("exactmdl.inputs", []) if ctx else []
    return found


class InputPath(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    """The path of an input file. It is remembered, so that no output overwrites it."""

    name = "file"

    def convert(self, value: str, param: object, ctx: object) -> str:
        inputs().append(value)
        return value


def file_name(path: str) -> str:
    return "standard input" if path == "-" else path


def read_bytes(path: str) -> bytes:
    try:
        with click.open_file(path, "rb") as file:
            data: bytes = file.read(limits.FILE_BYTES.most + 1)
    except OSError as error:
        raise InvalidInput(f"Cannot read {file_name(path)}: {error.strerror}.") from None
    limits.FILE_BYTES.check(len(data), f"{file_name(path)} is larger.")
    return data


def normal(text: str) -> str:
    r"""One spelling for each line ending and each letter: é is also typed as e and an accent.

    >>> normal("e\u0301\r\n")
    'é\n'
    """
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))


def decoded(data: bytes, name: str, encoding: str | None, advice: str) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    if encoding:
        try:
            return data.decode(encoding), encoding
        except LookupError:
            raise InvalidInput(f"--encoding: {encoding!r} is no text encoding.") from None
        except ValueError as error:
            raise InvalidInput(f"{name} is not {encoding} text: {error}.") from None
    from charset_normalizer import from_bytes

    # With no chunk to judge as language, the first that fits wins, so UTF-8 is never misread.
    match = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=[*ENCODINGS], preemptive_behaviour=False
    ).best()
    if match is None:
        raise InvalidInput(
            f"{name} is not UTF-8, UTF-16 or Windows-1252 text. Name its --encoding{advice}."
        )
    return str(match), ENCODINGS[match.encoding]


def read_file(
    path: str, encoding: str | None = None, sheet: str | None = None, advice: str = ""
) -> FileText:
    """The text of a file. A sheet of a workbook is given as comma-separated text.

    `advice` ends the message if the file is no text, as in ", or pass --format bytes".
    """
    data = read_bytes(path)
    name = file_name(path)
    check_not_binary(data, name, advice)
    if data.startswith(WORKBOOK):
        from exactmdl.cli.reading.workbook import sheet_as_csv

        text, sheet = sheet_as_csv(data, name, sheet)
        encoding = None
    elif sheet is not None:
        raise InvalidInput(f"--sheet is for workbooks, and {name} is none.")
    else:
        text, encoding = decoded(data, name, encoding, advice)
    if "\0" in text:
        raise InvalidInput(f"{name} holds NUL bytes. If it is text, name its --encoding{advice}.")
    return FileText(name, normal(text.removeprefix("\ufeff")), encoding, sheet)
