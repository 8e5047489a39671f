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
from exactmdl.filters.balls import Ball, in_doubles, polynomial, table, where

# Below this size the series is no use, and values come from the exact path, once each.
SMALL_FOR_NML = 1024


def _is_known_whole(n: Ball) -> Any:
    """Where a whole number is known to be the `high` of its ball."""
    return (n.low == 0) & (n.radius < 0.5) & (n.high == np.rint(n.high))


def _from_exact(f: Callable[[int], terms.Formula], n: Ball) -> Ball:
    """f(n) by the exact path, once for each distinct whole number n."""
    held = (n.high >= 0) & _is_known_whole(n)
    distinct, places = np.unique(np.where(held, n.high, 0), return_inverse=True)
    ball = table([real(f(int(k))) for k in distinct])[places.reshape(held.shape)]
    return Ball(ball.high, ball.low, np.where(held, ball.radius, np.inf))


class _Memo:
    """f(n) for the n below a size, each computed exactly when it is first needed."""

    def __init__(self, f: Callable[[int], terms.Formula], size: int) -> None:
        self._f, self._size = f, size
        self._values, self._known = Ball(*np.zeros((3, size + 1))), np.zeros(size + 1, bool)
        self._values.radius[-1], self._known[-1] = np.inf, True  # for a negative or unknown n

    def or_else(self, n: Ball, large: Callable[[Ball], Ball]) -> Ball:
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


@lru_cache(maxsize=256)
def _rising_tables(a: int | fmpq) -> tuple[_Memo, Ball]:
    """ln (a)_n for small n, and ½ ln 2π − ln Γ(a)."""
    memo = _Memo(lambda n: terms.log_rising([a], [n]), stirling.LEAST)
    return memo, Ball.of((LN2 + LOG_PI) / 2 - log_gamma(to_fraction(a)))


def log_rising(n: Ball, a: int | fmpq, quick: bool) -> Ball:
    """ln Γ(a + n) − ln Γ(a)."""
    memo, constant = _rising_tables(a)
    return memo.or_else(n, lambda n: stirling.log_gamma_less_constant(n, a, quick) + constant)


@lru_cache(maxsize=2**16)
def _log_gamma_by_arb(high: float, low: float, radius: float) -> tuple[float, float, float]:
    """The three parts of `_log_gamma` for one ball."""

    def enclose() -> arb:
        return Ball(high, low, radius).to_arb().lgamma() - (2 * arb.pi()).log() / 2

    return in_doubles(at_precision(FIRST_PRECISION, enclose), FIRST_PRECISION)


def _small_log_gamma(x: Ball) -> Ball:
    """`_log_gamma` from Arb, once for each distinct midpoint, with the largest radius about it."""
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
    if (small := n.high < stirling.LEAST).any():
        result[small] = _small_log_gamma(x[small])
    return result


def log_rising_by_row(n: Ball, a: Ball, quick: bool) -> Ball:
    """ln Γ(a + n) − ln Γ(a), where each n has an a of its own."""
    return _log_gamma(a + n, quick) - _log_gamma(a, quick)


def x_log_x(x: Ball, _: None, quick: bool) -> Ball:
    """x ln x. An exact 0 is replaced by 1, which has the same value."""
    if not x.high.min() > 0:
        x = Ball(x.high + ((x.high == 0) & (x.radius == 0)), x.low, x.radius)
    return logarithms.x_log_x(x) if quick else x * logarithms.log(x)


def x_log_y(x: Ball, y: Ball, quick: bool) -> Ball:
    """x ln y. Where x is exactly 0, so is the result, and y is replaced by 1."""
    return x * logarithms.log(where(x.size() == 0, Ball(1.0), y))


def log(x: Ball, _: None, quick: bool) -> Ball:
    """ln x."""
    return logarithms.log(x)


@lru_cache(maxsize=64)
def _nml_memo(m: int) -> _Memo:
    return _Memo(lambda n: terms.log_nml_sum(n, m), SMALL_FOR_NML)


@cache
def _nml_series(count: int) -> list[Ball]:
    series = at_precision(FIRST_PRECISION, shtarkov.series, count, FIRST_PRECISION)
    return [Ball.of(c) for c in series.coeffs()]


def log_nml_sum(n: Ball, m: int, quick: bool) -> Ball:
    """ln C(n, m), by the series of `shtarkov`."""

    def large(n: Ball) -> Ball:
        if m * math.log2(n.high.max() / m + 3) > 1500:  # C is about the root of this power.
            return _from_exact(lambda k: terms.log_nml_sum(k, m), n)  # Doubles would overflow.
        least = max(int(n.high.min()), SMALL_FOR_NML)
        count = shtarkov.terms_needed(least.bit_length() - 1, 60 if quick else 100)
        binary = n * polynomial(_nml_series(count), Ball.of(1) / n.sqrt())
        return logarithms.log(shtarkov.for_symbols(m, n, binary))

    return _nml_memo(m).or_else(n, large) if m > 1 else Ball(np.zeros_like(n.high))


OPERATIONS: dict[str, Callable[[Ball, Any, bool], Ball]] = {
    "log_rising": log_rising,
    "x_log_x": x_log_x,
    "log": log,
    "log_nml_sum": log_nml_sum,
}
OF_TWO_COLUMNS: dict[str, Callable[[Ball, Ball, bool], Ball]] = {
    "log_rising": log_rising_by_row,
    "x_log_y": x_log_y,
}


def largest(counts: NDArray[np.int64]) -> int:
    """The largest count. A negative one, which no operation takes, is read as at least 2^63."""
    return int(counts.view(np.uint64).max())


def summed(operation: str, stacks: Sequence[Any], a: Any, quick: bool) -> Ball:
    """Σ f(x; a) down the columns of these stacks, which hold integers or balls."""
    if isinstance(stacks[0], Ball):
        balls = (stack.normalized() for stack in stacks)
    elif (
        operation == "x_log_x"
        and quick
        and sum(len(x) * max(largest(x), 1) for x in stacks) <= logarithms.SHORT_SUM
    ):
        return logarithms.sum_x_log_x(stacks)
    else:
        balls = (Ball.of(stack) for stack in stacks)
    sums = (OPERATIONS[operation](x, a, quick).sum() for x in balls)
    return sum(sums, next(sums))
