"""The only place that sets flint's precision, which is one setting for the whole process."""

import threading
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from flint import arb, arb_series, ctx

Arguments = TypeVarTuple("Arguments")
T = TypeVar("T")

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


def taylor(function: Callable[[arb_series], arb_series], x: int, terms: int) -> list[arb]:
    """Enclose the first Taylor coefficients of a function at x, at the current precision.

    flint cuts every series at a global cap, and the coefficients past it read as 0.
    """
    with _LOCK:
        found = ctx.cap
        try:
            ctx.cap = terms
            series = function(arb_series([x, 1], prec=terms))
            return [series[k] for k in range(terms)]
        finally:
            ctx.cap = found
