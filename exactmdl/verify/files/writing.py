"""Writing a file whole or not at all."""

import os
import shutil
from contextlib import suppress

# The random part of a temporary file's name. With 48 bits, two writers all but never choose alike.
RANDOM_NAME_BYTES = 6


def write_whole(path: str, data: bytes) -> None:
    """Put the data in the file, through any link, and keep the file's mode.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_whole(f"{folder}/a.txt", b"all or nothing")
    ...     os.listdir(folder)
    ['a.txt']
    """
    path = os.path.realpath(path)
    # Not click's atomic files: those move a half-written file into place after an error.
    draft_name = f".exactmdl-{os.urandom(RANDOM_NAME_BYTES).hex()}"
    draft = os.path.join(os.path.dirname(path), draft_name)
    try:
        with open(draft, "xb") as file:
            file.write(data)
        with suppress(FileNotFoundError):
            shutil.copymode(path, draft)
        os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)
