"""The operations of a formula on arrays, each either quick (68 bits) or careful (100 bits)."""

import math
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from exactmdl.arrays import logarithms
from exactmdl.arrays.balls import Ball, is_zero, polynomial, table
from exactmdl.codes import shtarkov, terms
from exactmdl.codes.evaluation import real
from exactmdl.exact import LN2, LOG_PI, log_gamma, to_fraction
from exactmdl.exact.gamma import stirling_coefficient
from exactmdl.exact.precision import FIRST_PRECISION, at_precision

# Below these sizes a series is no use, and values come from the exact path, once each.
SMALL_FOR_STIRLING = 256
SMALL_FOR_NML = 1024


def _from_exact(f: Callable[[int], terms.Formula], n: Ball) -> Ball:
    """f(n) by the exact path, once for each distinct whole number n."""
    held = (n.high >= 0) & (n.low == 0) & (n.radius < 0.5)
    distinct, places = np.unique(np.where(held, n.high, 0), return_inverse=True)
    ball = table([real(f(int(k))) for k in distinct])[places.reshape(held.shape)]
    return Ball(ball.high, ball.low, np.where(held, ball.radius, np.inf))


class _Memo:
    """f(n) for the n below a size, each computed exactly when it is first needed."""

    def __init__(self, f: Callable[[int], terms.Formula], size: int) -> None:
        self._f, self._size = f, size
        self._values, self._known = Ball(*np.zeros((3, size + 1))), np.zeros(size + 1, bool)
        self._values.radius[-1], self._known[-1] = np.inf, True  # for every negative n

    def or_else(self, n: Ball, large: Callable[[Ball], Ball]) -> Ball:
        """Look up the small n, and pass the others to `large`."""
        small = n.high < self._size
        if not small.any():
            return large(n)
        places = np.rint(np.maximum(n.high[small], -1)).astype(np.intp)
        if not self._known[places].all():
            new = np.unique(places[~self._known[places]])
            self._values[new] = table([real(self._f(k)) for k in new.tolist()])
            self._known[new] = True
        result = Ball(*np.empty((3, *small.shape))) if small.all() else large(n)
        result[small] = self._values[places]
        return result


@lru_cache(maxsize=256)
def _rising_tables(a: int | fmpq) -> tuple[_Memo, Ball, Ball]:
    """ln (a)_n for small n, a − ½, and ½ ln 2π − ln Γ(a)."""
    memo = _Memo(lambda n: terms.log_rising([a], [n]), SMALL_FOR_STIRLING)
    constant = (LN2 + LOG_PI) / 2 - log_gamma(to_fraction(a))
    return memo, Ball.of(a - fmpq(1, 2)), Ball.of(constant)


@cache
def _stirling_series() -> list[Ball]:
    """The g_k of ln Γ(y + ½) = y ln y − y + ½ ln 2π + g_1/y + g_2/y³ + ….

    This is Stirling's series at 2y less that at y. Each has a remainder between 0 and its first
    omitted term, so the difference errs by less than the larger of them, c_(k+1)/y^(2k+1).
    """
    return [Ball.of(stirling_coefficient(k) * (fmpq(2, 4**k) - 1)) for k in range(1, 8)]


def _quick_stirling(y: Ball) -> Ball:
    # For y ≥ 255, three terms leave 2^−66, and the roundings of a sum below 2^−12.5 add 2^−62.
    # With the addition to `low` that is below 2^−69 y, so thrice the radius covers all.
    g1, g2, g3 = (g.high for g in _stirling_series()[:3])
    ball, t = logarithms.x_log_x(y, less_x=True), 1 / y.high
    square = t * t
    return Ball(ball.high, ball.low + t * (g1 + square * (g2 + square * g3)), 3 * ball.radius)


def _careful_stirling(y: Ball) -> Ball:
    t = Ball.of(1) / y
    tail = t * polynomial(_stirling_series(), t * t)
    tail.radius += 2.0**-120  # c_8/y^15 for y ≥ 255
    return y * logarithms.log(y) - y + tail


def log_rising(n: Ball, a: int | fmpq, quick: bool) -> Ball:
    """ln Γ(a + n) − ln Γ(a)."""
    memo, shift, constant = _rising_tables(a)
    stirling = _quick_stirling if quick else _careful_stirling

    def large(n: Ball) -> Ball:
        # Whole numbers below 2^51 and their halves add exactly.
        exact = is_zero(n.low) and a.denominator <= 2 and n.high.max() + shift.high < 2**51
        y = Ball(n.high + shift.high, 0.0, n.radius) if exact else (n + shift).normalized()
        return stirling(y) + constant

    return memo.or_else(n, large)


def x_log_x(x: Ball, _: None, quick: bool) -> Ball:
    """x ln x. An exact 0 is replaced by 1, which has the same value."""
    if not x.high.min() > 0:
        x = Ball(x.high + ((x.high == 0) & (x.radius == 0)), x.low, x.radius)
    return logarithms.x_log_x(x) if quick else x * logarithms.log(x)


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
