"""The operations of a formula on arrays, each either quick (68 bits) or careful (100 bits)."""

import math
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from exactmdl.codes import shtarkov, terms
from exactmdl.codes.evaluation import real
from exactmdl.exact import LN2, LOG_PI, log_gamma, to_fraction
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.filters import logarithms, stirling
from exactmdl.filters.balls import Ball, Mask, in_doubles, polynomial, table, where

# Below this size the series is no use, and values come from the exact path, once each.
SMALL_FOR_NML = 1024
# The series of C(n, 2) is cut where it leaves out 2^−bits of C. The quick one has 7 bits more than
# a double, which lets most rows be rounded. The careful one has nearly all that two doubles hold.
_QUICK_NML_BITS = 60
_CAREFUL_NML_BITS = 100
# Doubles overflow at 2^1024. An estimate of log₂ C must stay below this, which leaves room for its
# own error and for the factor n in the recurrence.
_MOST_NML_BITS = 750
# The caches of exact values are bounded only so that a long run cannot fill the memory.
_CACHED_SHIFTS = 256  # each with a table of `stirling.LEAST` entries
_CACHED_ALPHABET_SIZES = 64  # each with a table of SMALL_FOR_NML entries
_CACHED_LOG_GAMMAS = 2**16  # each of three doubles


def _is_known_whole(n: Ball) -> Mask:
    """Tell for each ball, which holds a whole number, whether that number is surely its `high`."""
    known: Mask = (n.low == 0) & (n.radius < 0.5) & (n.high == np.rint(n.high))
    return known


def _from_exact(f: Callable[[int], terms.Formula], n: Ball) -> Ball:
    """Evaluate f(n) exactly, once for each distinct n. A negative or unknown n gets no bound."""
    is_count = (n.high >= 0) & _is_known_whole(n)
    distinct, places = np.unique(np.where(is_count, n.high, 0), return_inverse=True)
    ball = table([real(f(int(k))) for k in distinct])[places.reshape(is_count.shape)]
    return Ball(ball.high, ball.low, np.where(is_count, ball.radius, np.inf))


class _Memo:
    """f(n) for the n below a size, each computed exactly when it is first needed."""

    def __init__(self, f: Callable[[int], terms.Formula], size: int) -> None:
        self._f, self._size = f, size
        self._values = Ball(*np.zeros((3, size + 1)))
        self._known = np.zeros(size + 1, bool)
        # The entry at −1 has no bound. It stands for every n that is negative or not known exactly.
        self._values.radius[-1] = np.inf
        self._known[-1] = True

    def look_up(self, n: Ball, large: Callable[[Ball], Ball]) -> Ball:
        """Look up the small n, and pass the others to `large`."""
        small = n.high < self._size
        if not small.any():
            return large(n)
        places = np.where(_is_known_whole(n), np.maximum(n.high, -1), -1)[small].astype(np.intp)
        if not self._known[places].all():
            new = np.unique(places[~self._known[places]])
            self._values[new] = table([real(self._f(k)) for k in new.tolist()])
            self._known[new] = True
        result = Ball(*np.empty((3, *small.shape))) if small.all() else large(n)
        result[small] = self._values[places]
        return result


@lru_cache(maxsize=_CACHED_SHIFTS)
def _rising_tables(a: int | fmpq) -> tuple[_Memo, Ball]:
    """Return the table of ln (a)_n for small n, and the constant ½ ln 2π − ln Γ(a)."""
    memo = _Memo(lambda n: terms.log_rising([a], [n]), stirling.LEAST)
    return memo, Ball.of((LN2 + LOG_PI) / 2 - log_gamma(to_fraction(a)))


def log_rising(n: Ball, a: int | fmpq, quick: bool) -> Ball:
    """ln Γ(a + n) − ln Γ(a)."""
    memo, constant = _rising_tables(a)
    return memo.look_up(n, lambda n: stirling.log_gamma_less_constant(n, a, quick) + constant)


@lru_cache(maxsize=_CACHED_LOG_GAMMAS)
def _log_gamma_by_arb(high: float, low: float, radius: float) -> tuple[float, float, float]:
    """Enclose ln Γ(x) − ½ ln 2π for one ball x. Both are given by their three doubles."""

    def enclose() -> arb:
        return Ball(high, low, radius).to_arb().lgamma() - (2 * arb.pi()).log() / 2

    return in_doubles(at_precision(FIRST_PRECISION, enclose), FIRST_PRECISION)


def _small_log_gamma(x: Ball) -> Ball:
    """Enclose ln Γ(x) − ½ ln 2π by Arb, once for each distinct midpoint, at its largest radius."""
    # A complex number holds both parts of a midpoint, so that `unique` compares them together.
    midpoints, places = np.unique(x.high + 1j * x.low, return_inverse=True)
    radii = np.zeros(len(midpoints))
    np.maximum.at(radii, places, x.radius)
    found = map(_log_gamma_by_arb, midpoints.real.tolist(), midpoints.imag.tolist(), radii.tolist())
    return Ball(*np.array(list(found)).T)[places]


def _log_gamma(x: Ball, quick: bool) -> Ball:
    """ln Γ(x) − ½ ln 2π, for x > 0."""
    # The series runs in n + a − ½. With a = ½ that is n itself, which so need not be whole.
    half = fmpq(1, 2)
    n = (x - half).normalized()
    result = stirling.log_gamma_less_constant(n, half, quick)
    small = n.high < stirling.LEAST
    if small.any():
        result[small] = _small_log_gamma(x[small])
    return result


def log_rising_by_row(n: Ball, a: Ball, quick: bool) -> Ball:
    """ln Γ(a + n) − ln Γ(a), where each n has an a of its own."""
    return _log_gamma(a + n, quick) - _log_gamma(a, quick)


def x_log_x(x: Ball, _: None, quick: bool) -> Ball:
    """x ln x. An exact 0 is replaced by 1, which has the same value."""
    if not x.high.min() > 0:
        is_zero = (x.high == 0) & (x.radius == 0)
        x = Ball(x.high + is_zero, x.low, x.radius)
    return logarithms.x_log_x(x) if quick else x * logarithms.log(x)


def x_log_y(x: Ball, y: Ball, quick: bool) -> Ball:
    """x ln y. Where x is exactly 0, so is the result, and y is replaced by 1."""
    return x * logarithms.log(where(x.size() == 0, Ball(1.0), y))


def log(x: Ball, _: None, quick: bool) -> Ball:
    """ln x."""
    return logarithms.log(x)


@lru_cache(maxsize=_CACHED_ALPHABET_SIZES)
def _nml_memo(m: int) -> _Memo:
    return _Memo(lambda n: terms.log_nml_sum(n, m), SMALL_FOR_NML)


@cache
def _nml_series(count: int) -> list[Ball]:
    series = at_precision(FIRST_PRECISION, shtarkov.series, count, FIRST_PRECISION)
    return [Ball.of(c) for c in series.coeffs()]


def log_nml_sum(n: Ball, m: int, quick: bool) -> Ball:
    """ln C(n, m), by the series of `shtarkov`."""

    if m <= 1:
        return Ball(np.zeros_like(n.high))
    return _nml_memo(m).look_up(n, lambda n: _log_of_large_nml_sum(n, m, quick))


def _log_of_large_nml_sum(n: Ball, m: int, quick: bool) -> Ball:
    estimated_bits = m * math.log2(n.high.max() / m + 3) / 2  # C is about (n/m + 3)^(m/2).
    if estimated_bits > _MOST_NML_BITS:
        return _from_exact(lambda k: terms.log_nml_sum(k, m), n)
    least = max(int(n.high.min()), SMALL_FOR_NML)
    bits = _QUICK_NML_BITS if quick else _CAREFUL_NML_BITS
    count = shtarkov.terms_needed(least.bit_length() - 1, bits)
    binary = n * polynomial(_nml_series(count), Ball.of(1) / n.sqrt())
    return logarithms.log(shtarkov.for_symbols(m, n, binary))


# Each takes a column x, the operation's one parameter or None, and whether to be quick.
OPERATIONS: dict[str, Callable[[Ball, Any, bool], Ball]] = {
    "log_rising": log_rising,
    "x_log_x": x_log_x,
    "log": log,
    "log_nml_sum": log_nml_sum,
}
# For these the parameter is a column too.
OF_TWO_COLUMNS: dict[str, Callable[[Ball, Ball, bool], Ball]] = {
    "log_rising": log_rising_by_row,
    "x_log_y": x_log_y,
}


def largest(counts: NDArray[np.int64]) -> int:
    """Return the largest count. A negative one, which no operation takes, is read as ≥ 2^63."""
    return int(counts.view(np.uint64).max())


def _is_short_sum(stacks: Sequence[NDArray[np.int64]]) -> bool:
    """Tell whether each row's counts add up to so little that `logarithms.sum_x_log_x` applies."""
    return sum(len(x) * max(largest(x), 1) for x in stacks) <= logarithms.SHORT_SUM


def summed(operation: str, stacks: Sequence[Any], a: int | fmpq | None, quick: bool) -> Ball:
    """Return Σ f(x; a) for each row, over the columns x of stacks of integers or of balls."""
    if isinstance(stacks[0], Ball):
        balls = (stack.normalized() for stack in stacks)
    elif operation == "x_log_x" and quick and _is_short_sum(stacks):
        return logarithms.sum_x_log_x(stacks)
    else:
        balls = (Ball.of(stack) for stack in stacks)
    sums = (OPERATIONS[operation](x, a, quick).sum() for x in balls)
    return sum(sums, next(sums))
