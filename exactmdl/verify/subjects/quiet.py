"""Ignoring one thread's warnings. `warnings.catch_warnings` would reach into all the others."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any


class _ThisThread:
    """A filter's pattern for the message, which matches any message in the thread that made it."""

    def __init__(self) -> None:
        self._thread = threading.get_ident()

    def match(self, message: str) -> bool:
        return threading.get_ident() == self._thread


@contextmanager
def warnings_ignored() -> Iterator[None]:
    """Add one filter for this thread, and take that same one out again."""
    filters: Any = warnings.filters  # Its declared type is read-only, and wants a real pattern.
    entry = ("ignore", _ThisThread(), Warning, None, 0)
    try:
        filters.insert(0, entry)
        yield
    finally:
        with suppress(ValueError):  # The body may have reset the filters.
            filters.remove(entry)
