"""The only place that touches flint's settings, each of which holds for the whole process.

Our threads take turns through one lock. A thread that changes the precision behind that lock can
only widen a ball, which stays true.
"""

import os
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar, TypeVarTuple

from flint import arb, arb_series, ctx

from exactmdl.exact.errors import Undecided
from exactmdl.exact.float_mode import check_rounding

Ts = TypeVarTuple("Ts")
T = TypeVar("T")

FIRST_PRECISION = 128  # Two words are enough for a double, or for 20 digits.

# A series is computed again if another thread cut it short. A passing change is outlasted by a few
# tries, and a thread that keeps setting the cap must not hold us for ever.
_SERIES_ATTEMPTS = 20

_lock = threading.RLock()  # It is taken only once, but this kind knows its owner.
_holder: int | None = None  # the thread that has the lock
_found = ctx.prec, ctx.cap  # the settings that this thread found


def at_precision(bits: int, work: Callable[[*Ts], T], *arguments: *Ts) -> T:
    """Return work(*arguments), with the caller's precision put back afterwards.

    An interrupt can strike at any call, so the clean-up makes none before the last.
    """
    global _holder
    me = threading.get_ident()
    if _holder == me:
        outer = ctx.prec
        try:
            ctx.prec = bits
            return work(*arguments)
        finally:
            if _holder == me:
                ctx.prec = outer
    try:
        _take_over(me, bits)
        return work(*arguments)
    finally:
        if _holder == me:
            ctx.prec, _holder = _found[0], None
        try:  # noqa: SIM105
            _lock.release()
        except RuntimeError:  # An interrupt came while this thread waited for the lock.
            pass


def unlocked(work: Callable[[*Ts], T], *arguments: *Ts) -> T:
    """Return work(*arguments) with the lock free and the settings as we found them.

    A user's code is called through this, as it may wait for another thread that computes.
    """
    global _holder
    me = threading.get_ident()
    if _holder != me:
        return work(*arguments)
    bits = ctx.prec
    try:
        ctx.prec, _holder = _found[0], None
        _lock.release()
        return work(*arguments)
    finally:
        _take_over(me, bits)


def _take_over(me: int, bits: int) -> None:
    """Take the lock, note the settings that are to be put back, and set the precision."""
    global _holder, _found
    _lock.acquire()
    _found, _holder = (ctx.prec, ctx.cap), me
    check_rounding()
    ctx.prec = bits


def _after_fork() -> None:
    """Free the lock in a forked child, which has none of the other threads that may hold it."""
    global _lock, _holder
    if _holder != threading.get_ident():
        if _holder is not None:
            ctx.prec, ctx.cap = _found
        _lock, _holder = threading.RLock(), None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def map_series(
    function: Callable[[arb_series], arb_series], coefficients: Sequence[arb | int], terms: int
) -> list[arb]:
    """Return the first `terms` coefficients of function(Σ c_k x^k), for a polynomial Σ c_k x^k.

    flint cuts each series at a global cap and reads the rest as 0. A series knows where it was cut,
    so one that another thread's cap has shortened is computed again.

    >>> map_series(lambda s: 1 / s, [1, -1], 30)[29] == 1
    True
    """
    return at_precision(ctx.prec, _mapped, function, coefficients, terms)


def _mapped(
    function: Callable[[arb_series], arb_series], coefficients: Sequence[arb | int], terms: int
) -> list[arb]:
    outer = ctx.cap
    try:
        for _ in range(_SERIES_ATTEMPTS):
            ctx.cap = terms
            series = function(arb_series(list(coefficients), prec=terms))
            if series.prec >= terms:
                return [series[k] for k in range(terms)]
    finally:
        ctx.cap = outer
    raise Undecided("A power series came out short each time. Is a thread setting flint.ctx.cap?")
