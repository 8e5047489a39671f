"""Writing files: whole or not at all, and never over an input."""

import os
import sys
from contextlib import suppress

import click

from exactmdl.cli.reading.files import inputs
from exactmdl.exact import InvalidInput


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
    from exactmdl.verify import write_whole  # Most commands write nothing, and start sooner.

    if path == "-":
        click.echo(data, nl=False)
        return
    check_output(path)
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # A pipe or a device.
            with open(path, "wb") as stream:
                stream.write(data)
        else:
            write_whole(path, data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InvalidInput(f"Cannot write {path}: {error.strerror}.") from None
