"""ln x and x ln x on arrays, from one table that Arb computes. No maths library is called.

All start from the anchor A, which is x rounded to 13 bits, so that |x/A − 1| ≤ 2^−13 (1 + 2^−39).
"""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from exactmdl.exact.float_mode import check_defaults, two_to
from exactmdl.filters.balls import TINY, Ball, Doubles, is_zero, polynomial
from exactmdl.filters.fixed_point import ARRAY_PLACES, fixed_point
from exactmdl.filters.race import BLOCK

_ANCHOR_BITS = 12  # after the point
ANCHORS = 2**_ANCHOR_BITS  # in each binade
_SHIFT = 52 - _ANCHOR_BITS  # of a double's bits, to leave its exponent and those bits
SHIFT_RANGE = 10**90
_BIAS = 1023
_LOWEST, _HIGHEST = -64, 72  # the binades of the short table, in which |ln A| < 50
_TABLE_PLACES = 104
SHORT_SUM = 2**27  # n (ln n + 1) is then below 2^32.


def _fine_logs(numerators: Iterable[int], denominator: int) -> Ball:
    """ln of fractions from 1 to 2, each with a radius of 2^−104 whatever other threads do."""
    logs = (partial(_arb_log, fmpq(n, denominator)) for n in numerators)
    ball = Ball.of_fractions([fixed_point(log, _TABLE_PLACES) for log in logs], _TABLE_PLACES)
    return Ball(ball.high, ball.low, ball.radius + np.full(len(ball.high), two_to(-_TABLE_PLACES)))


def _arb_log(x: fmpq) -> arb:
    return arb(x).log()


@cache
def _mantissa_logs() -> Ball:
    """ln(1 + i/2^12)."""
    return _fine_logs(range(ANCHORS, 2 * ANCHORS), ANCHORS)


def _anchor(x: Doubles) -> tuple[Doubles, Any]:
    """A, and its number among all anchors. Adding half a step and cutting the bits rounds."""
    number = (x.view(np.int64) + (1 << _SHIFT - 1)) >> _SHIFT
    return (number << _SHIFT).view(np.float64), number


@cache
def _constants() -> tuple[Ball, list[Ball]]:
    return _fine_logs([2], 1)[0], [Ball.of(fmpq(2, k)) for k in (1, 3, 5, 7)]


def log(x: Ball) -> Ball:
    """ln x to about 100 bits: ln A + 2 (s + s³/3 + s⁵/5 + s⁷/7 + …), where s = (x − A)/(x + A)."""
    ln2, series = _constants()
    x = x.normalized()
    anchor, number = _anchor(x.high)
    s = (x - anchor) / (x + anchor)
    binade, place = number // ANCHORS - _BIAS, number % ANCHORS
    ball: Ball = ln2 * binade + _mantissa_logs()[place] + s * polynomial(series, s * s)
    size = s.size()
    cube = size * size * size
    # The rest of the series is below |s|⁹. Zero, negative and subnormal x have no anchor.
    ball.radius += np.where((size < 0.5) & (x.high > TINY), cube * cube * cube, np.inf)
    return ball


def fixed_logs(x: Doubles) -> NDArray[np.int64]:
    """2^40 ln x as integers, each less than 1 away from the truth, for 2^−700 < x < 2^700.

    With r = x/A − 1, ln x = ln A + r − r²/2 + r³/3 − …. The rest of that series and the low part
    of the table are below 2^−54 each, and four roundings of numbers below 2^9 add less than 2^−42.
    The last rounding adds half a unit. So x itself may be off by a factor 1 ± 2^−44.
    """
    check_defaults()
    anchor, number = _anchor(x)
    r = (x - anchor) / anchor
    logs = _mantissa_logs().high.take(number & (ANCHORS - 1))
    logs += r * (1 + r * (r / 3 - 0.5))
    logs += ((number >> _ANCHOR_BITS) - _BIAS) * _constants()[0].high
    scaled: NDArray[np.int64] = np.rint(logs * two_to(ARRAY_PLACES)).astype(np.int64)
    return scaled


def fixed_logs_up_to(most: int) -> NDArray[np.int64]:
    """`fixed_logs` of 1, …, most."""
    logs = np.empty(most, np.int64)
    for start in range(0, most, BLOCK):
        stop = min(start + BLOCK, most)
        logs[start:stop] = fixed_logs(np.arange(start + 1, stop + 1, dtype=np.float64))
    return logs


def fixed_log_quotients(
    tops: NDArray[Any], top_shifts: Doubles, bottoms: NDArray[Any], bottom_shift: float
) -> NDArray[np.int64]:
    """`fixed_logs` of (top + shift)/(bottom + shift), for counts and correctly rounded shifts.

    The quotient is in range if the shifts are within a factor `SHIFT_RANGE` of 1, or are sums of a
    million such. Its five roundings are well within 2^−44.
    """
    return fixed_logs((tops + top_shifts) / (bottoms + bottom_shift))


def sign_in_doubt(total: NDArray[np.int64], terms: int) -> NDArray[np.bool_]:
    """Where a signed sum of at most so many `fixed_logs` does not show the sign of the true sum."""
    in_doubt: NDArray[np.bool_] = abs(total) < terms
    return in_doubt


@cache
def _short_logs() -> tuple[Doubles, Doubles]:
    """ln A as a multiple of 2^−21, and the rest of at most 2^−22, which errs by under 2^−74.

    That is one rounding of 2^−75, and the radii, which `_fine_logs` keeps below 2^−96.
    """
    binades = _constants()[0] * np.arange(_LOWEST, _HIGHEST + 1)[:, None]
    logs = binades + _mantissa_logs()
    short = np.rint(logs.high * two_to(21)) * two_to(-21)
    return short.ravel(), ((logs.high - short) + logs.low).ravel()


def _about_anchor(x: Ball) -> tuple[Doubles, Doubles, Doubles]:
    """A, L₁ and s with x ln x − x = x L₁ − A + s, where |s| < 2^−21.9 x errs by under 2^−72.4 x.

    With D = x − A and r = D/A, x ln x − x = x ln A − A + D r (1/2 − r/6 + r²/12 − r³/20 + …), and
    ln A = L₁ + L₂ as in the table. In units of x, xL₂ ≤ 2^−22 and D r (…) < 2^−26.9. The table errs
    by 2^−74. The first term's rounding, its neglect of x.low and the sum add 2^−74.9 each. The
    second term's roundings and the rest of its series, r⁶/30, stay under 2^−76.
    """
    short, rest = _short_logs()
    anchor, number = _anchor(x.high)
    number -= (_BIAS + _LOWEST) * ANCHORS
    d = x.high - anchor if is_zero(x.low) else x.high - anchor + x.low
    r = d / anchor
    s = r * (-1 / 20)  # In place from here on, which keeps the work in the processor's cache.
    for coefficient in 1 / 12, -1 / 6, 1 / 2:
        s += coefficient
        s *= r
    s *= d
    l2 = rest.take(number, mode="clip")
    l2 *= x.high
    s += l2
    return anchor, short.take(number, mode="clip"), s


def x_log_x(x: Ball, less_x: bool = False) -> Ball:
    """x ln x, or x ln x − x, to about 68 bits of x, ten times as fast as by `log`.

    x must be normalised. Adding 1 to L₁ adds x. Split x = x₁ + x₂, where x₁ has 26 bits. For x in
    the binade 2^e, x₁L₁ and A are multiples of 2^(e−46) below 2^(e+7), so x₁L₁ − A is exact.
    x₂L₁ < 2^−19.3 x is rounded twice and its sum with s once, by at most 2^−72 x each time.
    """
    anchor, l1, low = _about_anchor(x)
    if not less_x:
        l1 += 1
    x1 = (x.high.view(np.int64) & -(1 << 27)).view(np.float64)
    x2 = x.high - x1 if is_zero(x.low) else x.high - x1 + x.low
    x2 *= l1
    low += x2
    x1 *= l1
    x1 -= anchor
    radius = two_to(-70) * x.high
    if not (
        is_zero(x.radius) and two_to(_LOWEST) <= x.high.min() <= x.high.max() <= two_to(_HIGHEST)
    ):
        inside = (
            (x.high >= two_to(_LOWEST)) & (x.high <= two_to(_HIGHEST)) & (x.radius < x.high / 2)
        )
        slope = 52  # above |ln x| + 1 on such a ball
        radius = np.where(inside, radius + slope * x.radius, np.inf)
    return Ball(x1, low, radius)


def sum_x_log_x(stacks: Sequence[NDArray[np.int64]]) -> Ball:
    """Σ n ln n down the columns of these stacks, whose k counts have a sum of at most SHORT_SUM.

    Here A is whole, so the parts n L₁ − A + n are multiples of 2^−21. Their sums stay below 2^32,
    so they are exact. Each of the k − 1 additions of an s errs by at most 2^−74.9 Σ n.
    """
    high, low, whole = np.zeros((3, stacks[0].shape[1]))
    for stack in stacks:
        n = np.maximum(stack, 1).astype(np.float64)  # 0 ln 0 = 1 ln 1
        anchor, l1, s = _about_anchor(Ball(n))
        l1 *= n
        l1 -= anchor
        for sums, terms in (high, l1), (low, s), (whole, n):
            sums += terms[0] if len(terms) == 1 else terms.sum(0)
    return Ball(high + whole, low, (sum(map(len, stacks)) + 5) * 2.0**-74.8 * whole)
