"""The only place that sets flint's precision, which is one setting for the whole process."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar, TypeVarTuple

from flint import ctx

Arguments = TypeVarTuple("Arguments")
T = TypeVar("T")

FIRST_PRECISION = 128  # Two words are enough for a double, or for 20 digits.
_LOCK = threading.RLock()


def at_precision(bits: int, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """Return work(*arguments), with the caller's precision put back afterwards."""
    with _LOCK:
        found = ctx.prec
        try:
            ctx.prec = bits
            return work(*arguments)
        finally:
            ctx.prec = found


@contextmanager
def series_length(terms: int) -> Iterator[None]:
    """Let power series have this many terms. flint cuts them at a global cap, and pads with 0."""
    with _LOCK:
        found = ctx.cap
        try:
            ctx.cap = terms
            yield
        finally:
            ctx.cap = found
