"""Reading and writing files. `-` is standard input."""

import os
import sys
from contextlib import suppress

import click

from exactmdl.exact import InvalidInput, limits


def inputs() -> list[str]:
    """The files named as input to the running command."""
    ctx = click.get_current_context(silent=True)
    found: list[str] = ctx.meta.setdefault("exactmdl.inputs", []) if ctx else []
    return found


class Input(click.ParamType):  # type: ignore[type-arg,unused-ignore]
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


def read_text(path: str, advice: str = "Save it as UTF-8.") -> str:
    """The text of a UTF-8 file, with or without a byte-order mark. Lines end in a line feed."""
    data = read_bytes(path)
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InvalidInput(f"{file_name(path)}, line {line}: not UTF-8 text. {advice}") from None
    if "\0" in text:
        raise InvalidInput(f"{file_name(path)} holds NUL bytes, so it is not UTF-8 text. {advice}")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def check_output(path: str) -> None:
    """Refuse, before any long work, a path that cannot be written or that is an input."""
    if not path or os.path.isdir(path):
        raise InvalidInput(f"Cannot write '{path}': name a file, not a folder.")
    if not os.path.isdir(os.path.dirname(path) or "."):
        raise InvalidInput(f"Cannot write {path}: its folder does not exist.")
    if not os.path.isfile(path):
        return
    if not os.access(path, os.W_OK):
        raise InvalidInput(f"Cannot write {path}: it is read-only.")
    for source in inputs():
        with suppress(OSError):  # A missing input is reported when it is read.
            status = os.fstat(sys.stdin.fileno()) if source == "-" else os.stat(source)
            if os.path.samestat(status, os.stat(path)):
                raise InvalidInput(f"Cannot write {path}: it is an input. Choose another name.")


def write_file(path: str, data: bytes) -> None:
    """Write all of the data or leave the file as it was. `-` is standard output."""
    from exactmdl.verify.writing import replace  # Most commands write nothing, and start sooner.

    if path == "-":
        click.echo(data, nl=False)
        return
    check_output(path)
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # A pipe or a device.
            with open(path, "wb") as stream:
                stream.write(data)
        else:
            replace(path, data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InvalidInput(f"Cannot write {path}: {error.strerror}.") from None
