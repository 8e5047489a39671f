"""ln x and x ln x on arrays, from one table that Arb computes. No maths library is called.

All start from the anchor A, which is x rounded to 13 bits, so that |x/A − 1| ≤ 2^−13 (1 + 2^−39).
The table gives ln A, and a short series gives the rest. A binade is the range from one power of 2
to the next.
"""

from collections.abc import Iterable, Sequence
from functools import cache, partial

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from exactmdl.exact.float_mode import check_defaults, two_to
from exactmdl.filters.balls import TINY, Ball, Doubles, is_zero, polynomial
from exactmdl.filters.fixed_point import ARRAY_PLACES, fixed_point
from exactmdl.filters.race import BLOCK

# An anchor's bits after the point. One more would double the tables, and every error bound below
# assumes this many.
_ANCHOR_BITS = 12
ANCHORS = 2**_ANCHOR_BITS  # in each binade
_SHIFT = 52 - _ANCHOR_BITS  # of a double's bits, to leave its exponent and those bits
_BIAS = 1023  # of a double's exponent
_TABLE_PLACES = 104  # as many as `Ball.of_fractions` keeps
# A quotient of shifted counts then lies within about 10^±186, and `fixed_logs` takes 2^±700.
SHIFT_RANGE = 10**90

# The short table holds ln A for the quick x ln x. Its binades take in every count of 64 bits.
_LOWEST, _HIGHEST = -64, 72  # In these, |ln A| < 50.
_SHORT_PLACES = 21  # ln A then has 27 bits, and its product with a number of 26 bits is exact.
_FIRST_26_BITS = -(1 << 27)  # This mask clears the last 27 of a double's 53 bits.
_X_LOG_X_ERROR = two_to(-70)  # in units of x. It is above 2^−72.4 + 3 · 2^−72; see `x_log_x`.
# The slope of x ln x is at most |ln x| + 1. That is below this on a ball whose midpoint is in the
# short table, and whose radius is less than half of the midpoint.
_MOST_SLOPE = 52
SHORT_SUM = 2**27  # n (ln n + 1) is then below 2^32.
_ADDITION_ERROR = 2.0**-74.8  # in units of Σ n. It is just above 2^−74.9; see `sum_x_log_x`.


def _fine_logs(numerators: Iterable[int], denominator: int) -> Ball:
    """Enclose ln of fractions from 1 to 2, each within 2^−104 whatever other threads do."""
    logs = (partial(_arb_log, fmpq(n, denominator)) for n in numerators)
    ball = Ball.of_fractions([fixed_point(log, _TABLE_PLACES) for log in logs], _TABLE_PLACES)
    return Ball(ball.high, ball.low, ball.radius + np.full(len(ball.high), two_to(-_TABLE_PLACES)))


def _arb_log(x: fmpq) -> arb:
    return arb(x).log()


@cache
def _mantissa_logs() -> Ball:
    """Return the table of ln(1 + i/2^12) for 0 ≤ i < 2^12."""
    return _fine_logs(range(ANCHORS, 2 * ANCHORS), ANCHORS)


def _anchor(x: Doubles) -> tuple[Doubles, NDArray[np.int64]]:
    """Return A, and its number among all anchors. Adding half a step and cutting bits rounds."""
    half_step = 1 << (_SHIFT - 1)
    number = (x.view(np.int64) + half_step) >> _SHIFT
    return (number << _SHIFT).view(np.float64), number


@cache
def _ln2() -> Ball:
    return _fine_logs([2], 1)[0]


@cache
def _series_coefficients() -> list[Ball]:
    """Return the first coefficients of ln((1 + s)/(1 − s)) = 2 (s + s³/3 + s⁵/5 + s⁷/7 + …)."""
    return [Ball.of(fmpq(2, k)) for k in (1, 3, 5, 7)]


def log(x: Ball) -> Ball:
    """Enclose ln x to about 100 bits.

    It is ln A + 2 (s + s³/3 + s⁵/5 + s⁷/7 + …), where s = (x − A)/(x + A).
    """
    x = x.normalized()
    anchor, number = _anchor(x.high)
    s = (x - anchor) / (x + anchor)
    binade = number // ANCHORS - _BIAS
    log_anchor = _ln2() * binade + _mantissa_logs()[number % ANCHORS]
    ball: Ball = log_anchor + s * polynomial(_series_coefficients(), s * s)
    size = s.size()
    cube = size * size * size
    # The rest of the series is below |s|⁹. Zero, negative and subnormal x have no anchor.
    ball.radius += np.where((size < 0.5) & (x.high > TINY), cube * cube * cube, np.inf)
    return ball


def fixed_logs(x: Doubles) -> NDArray[np.int64]:
    """Return 2^40 ln x as integers, each less than 1 away from the truth, for 2^−700 < x < 2^700.

    With r = x/A − 1, ln x = ln A + r − r²/2 + r³/3 − …. The rest of that series and the low part
    of the table are below 2^−54 each, and four roundings of numbers below 2^9 add less than 2^−42.
    The last rounding adds half a unit. So x itself may be off by a factor 1 ± 2^−44.
    """
    check_defaults()
    anchor, number = _anchor(x)
    r = (x - anchor) / anchor
    logs = _mantissa_logs().high.take(number & (ANCHORS - 1))
    logs += r * (1 + r * (r / 3 - 0.5))
    logs += ((number >> _ANCHOR_BITS) - _BIAS) * _ln2().high
    scaled: NDArray[np.int64] = np.rint(logs * two_to(ARRAY_PLACES)).astype(np.int64)
    return scaled


def fixed_logs_up_to(most: int) -> NDArray[np.int64]:
    """Return `fixed_logs` of 1, …, most."""
    logs = np.empty(most, np.int64)
    for start in range(0, most, BLOCK):
        stop = min(start + BLOCK, most)
        logs[start:stop] = fixed_logs(np.arange(start + 1, stop + 1, dtype=np.float64))
    return logs


def fixed_log_quotients(
    tops: NDArray[np.integer] | Doubles,
    top_shifts: Doubles,
    bottoms: NDArray[np.integer] | Doubles,
    bottom_shift: float,
) -> NDArray[np.int64]:
    """Take `fixed_logs` of (top + shift)/(bottom + shift), for counts and correctly rounded shifts.

    The quotient is in range if the shifts are within a factor `SHIFT_RANGE` of 1, or are sums of a
    million such. Its five roundings are well within 2^−44.
    """
    return fixed_logs((tops + top_shifts) / (bottoms + bottom_shift))


def sign_is_uncertain(total: NDArray[np.int64], terms: int) -> NDArray[np.bool_]:
    """Tell where a signed sum of at most so many `fixed_logs` does not show the true sum's sign."""
    in_doubt: NDArray[np.bool_] = abs(total) < terms
    return in_doubt


@cache
def _short_logs() -> tuple[Doubles, Doubles]:
    """Return the short table: ln A = L₁ + L₂, where L₁ is a multiple of 2^−21 and |L₂| ≤ 2^−22.

    L₂ errs by under 2^−74. That is one rounding of 2^−75, and the radii, which `_fine_logs` keeps
    below 2^−96.
    """
    binades = _ln2() * np.arange(_LOWEST, _HIGHEST + 1)[:, None]
    logs = binades + _mantissa_logs()
    short = np.rint(logs.high * two_to(_SHORT_PLACES)) * two_to(-_SHORT_PLACES)
    return short.ravel(), ((logs.high - short) + logs.low).ravel()


def _about_anchor(x: Ball) -> tuple[Doubles, Doubles, Doubles]:
    """Return A, L₁ and s with x ln x − x = x L₁ − A + s.

    Here |s| < 2^−21.9 x, and s errs by under 2^−72.4 x.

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
    """Enclose x ln x, or x ln x − x, to about 68 bits of x, ten times as fast as by `log`.

    x must be normalised. Adding 1 to L₁ adds x. Split x = x₁ + x₂, where x₁ has 26 bits. For x in
    the binade 2^e, x₁L₁ and A are multiples of 2^(e−46) below 2^(e+7), so x₁L₁ − A is exact.
    x₂L₁ < 2^−19.3 x is rounded twice and its sum with s once, by at most 2^−72 x each time.
    """
    anchor, l1, low = _about_anchor(x)
    if not less_x:
        l1 += 1
    x1 = (x.high.view(np.int64) & _FIRST_26_BITS).view(np.float64)
    x2 = x.high - x1 if is_zero(x.low) else x.high - x1 + x.low
    x2 *= l1
    low += x2
    x1 *= l1
    x1 -= anchor
    radius = _X_LOG_X_ERROR * x.high
    if is_zero(x.radius) and two_to(_LOWEST) <= x.high.min() <= x.high.max() <= two_to(_HIGHEST):
        return Ball(x1, low, radius)
    in_table = (x.high >= two_to(_LOWEST)) & (x.high <= two_to(_HIGHEST))
    is_narrow = x.radius < x.high / 2
    return Ball(x1, low, np.where(in_table & is_narrow, radius + _MOST_SLOPE * x.radius, np.inf))


def sum_x_log_x(stacks: Sequence[NDArray[np.int64]]) -> Ball:
    """Enclose Σ n ln n down each column of these matrices, taken as standing on one another.

    The k counts of a column must have a sum of at most SHORT_SUM.

    Here A is whole, so the parts n L₁ − A + n are multiples of 2^−21. Their sums stay below 2^32,
    so they are exact. Each of the k − 1 additions of an s errs by at most 2^−74.9 Σ n. The s
    themselves err by 2^−72.4 Σ n together, which is less than 6 more. That makes k + 5.
    """
    high, low, whole = np.zeros((3, stacks[0].shape[1]))
    for stack in stacks:
        n = np.maximum(stack, 1).astype(np.float64)  # 0 ln 0 = 1 ln 1
        anchor, l1, s = _about_anchor(Ball(n))
        l1 *= n
        l1 -= anchor
        for sums, terms in (high, l1), (low, s), (whole, n):
            sums += terms[0] if len(terms) == 1 else terms.sum(0)
    k = sum(map(len, stacks))
    return Ball(high + whole, low, (k + 5) * _ADDITION_ERROR * whole)
