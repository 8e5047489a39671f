"""Numbers as integers in units of a power of 2. This module does not load numpy."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from flint import arb

from exactmdl.exact import Undecided
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.exact.refinement import MOST_BITS, magnitude

# The binary places of a logarithm. Arrays use few, so that 2^15 of them add up within 64 bits.
ARRAY_PLACES = 40
# Python's integers have no such bound. More places leave fewer near-ties to exact arithmetic, and
# these still fit a ball at the first precision.
FINE_PLACES = 80

_CACHED_BITS = 2048  # A longer integer belongs to one whole probability, and will not recur.
_CACHED_LOGS = 100_000  # With integers of that length, a full cache takes some tens of megabytes.


def in_fixed_point(ball: arb, places: int) -> int | None:
    """Return an integer less than 1 away from the value times 2^places.

    The radius may take up half a unit, and the rounding takes the other half. Return None if the
    ball is wider.
    """
    if not (ball.is_finite() and ball.rad() < arb((1, -places - 1))):
        return None
    mantissa, exponent = map(int, ball.mid().man_exp())
    shift = exponent + places + 1
    halves = mantissa << shift if shift >= 0 else mantissa >> -shift
    return (halves + 1) >> 1


def fixed_point(enclose: Callable[[], arb], places: int) -> int:
    """Return an integer less than 1 away from 2^places times the value that `enclose` gives.

    `enclose` is called at rising precisions, until its ball is narrow enough.
    """
    precision = FIRST_PRECISION
    while precision < 2 * MOST_BITS:
        scaled = in_fixed_point(at_precision(precision, enclose), places)
        if scaled is not None:
            return scaled
        precision *= 2
    raise Undecided("A ball stays wide at every precision. Is a thread setting flint.ctx.prec?")


def fixed_log(n: int, places: int = FINE_PLACES) -> int:
    """Return an integer less than 1 away from 2^places ln n."""
    if n.bit_length() < _CACHED_BITS:
        return _cached_log(n, places)
    return _log(n, places)


def _log(n: int, places: int) -> int:
    return fixed_point(lambda: arb(n).log(), places)


_cached_log = lru_cache(maxsize=_CACHED_LOGS)(_log)


class Sums(NamedTuple):
    """Σ u_j over j < n, and the sum of those partial sums Σ_(i<j) u_i over j < n."""

    once: arb
    twice: arb


def recurrence_sums(
    first: arb, last: arb, steps: Iterable[tuple[int, int, int]], bits: int
) -> tuple[Sums, Sums]:
    """Sum f_j, and m_j f_(j+1), where each step (p, q, m) gives f_(j+1) = f_j p/q and m is 0 or 1.

    All terms are positive, and the first and the last are known. The recurrence runs in integers
    of about `bits` bits, which take a tenth of the time of balls. Every floor rounds down, so a
    true term over its integer only grows from the first to the last.
    """
    fall = max(magnitude(first) - magnitude(last), 0)
    f = unit = 1 << (bits + fall)
    plain = marked = plain_twice = marked_twice = 0
    for top, bottom, mark in steps:
        plain_twice += plain
        marked_twice += marked
        plain += f
        f = f * top // bottom
        if mark:
            marked += f
    scale = (first / unit).union(last / f)
    return Sums(scale * plain, scale * plain_twice), Sums(scale * marked, scale * marked_twice)
