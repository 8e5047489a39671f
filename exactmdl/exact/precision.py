"""The only place that touches flint's settings, each of which holds for the whole process.

A thread that changes the precision behind the lock can only widen a ball, which stays true.
"""

import threading
from collections.abc import Callable, Sequence
from typing import TypeVar, TypeVarTuple

from flint import arb, arb_series, ctx

from exactmdl.exact.errors import Undecided

Arguments = TypeVarTuple("Arguments")
T = TypeVar("T")

FIRST_PRECISION = 128  # Two words are enough for a double, or for 20 digits.
_SERIES_ATTEMPTS = 20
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


def map_series(
    function: Callable[[arb_series], arb_series], coefficients: Sequence[arb | int], terms: int
) -> list[arb]:
    """Return the first `terms` coefficients of function(Σ c_k x^k), for a polynomial Σ c_k x^k.

    flint cuts each series at a global cap and reads the rest as 0. A series knows where it was cut,
    so one that another thread's cap has shortened is computed again.

    >>> map_series(lambda s: 1 / s, [1, -1], 30)[29] == 1
    True
    """
    with _LOCK:
        found = ctx.cap
        try:
            for _ in range(_SERIES_ATTEMPTS):
                ctx.cap = terms
                series = function(arb_series(list(coefficients), prec=terms))
                if series.prec >= terms:
                    return [series[k] for k in range(terms)]
        finally:
            ctx.cap = found
    raise Undecided("A power series came out short each time. Is a thread setting flint.ctx.cap?")
