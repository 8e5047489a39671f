"""ln Γ on arrays, by Stirling's series about the half-integers.

    ln Γ(y + ½) = y ln y − y + ½ ln 2π + g_1/y + g_2/y³ + …

This is Stirling's series at 2y less that at y. Each has a remainder between 0 and its first
omitted term, so the difference errs by less than the larger of them, c_(k+1)/y^(2k+1).
"""

from functools import cache

from flint import fmpq

from exactmdl.exact import to_fraction
from exactmdl.exact.float_mode import two_to
from exactmdl.exact.gamma import stirling_coefficient
from exactmdl.filters import logarithms
from exactmdl.filters.balls import Ball, is_zero, polynomial

LEAST = 256  # The bounds below hold for x ≥ this, where y > 255.
_TERMS = 7  # They leave a remainder far below the 100 bits of the careful result.
_REMAINDER = two_to(-120)  # above c_8/y^15, which is about 2^−125 at y = 255
_EXACT_HALVES = 2**51  # Whole numbers below this and their halves add exactly.


def _coefficient(k: int) -> fmpq:
    """Return g_k."""
    return stirling_coefficient(k) * (fmpq(2, 4**k) - 1)


@cache
def _coefficients() -> tuple[list[float], list[Ball]]:
    """Return the g_k, as correctly rounded doubles and as balls."""
    exact = [_coefficient(k) for k in range(1, _TERMS + 1)]
    return [float(to_fraction(g)) for g in exact], list(map(Ball.of, exact))


def log_gamma_less_constant(n: Ball, a: int | fmpq, quick: bool) -> Ball:
    """Enclose ln Γ(n + a) − ½ ln 2π for n ≥ LEAST and a > 0, to 68 bits if quick and else to 100.

    n must be whole unless a = ½.
    """
    shift = a - fmpq(1, 2)
    are_halves = is_zero(n.low) and shift.q <= 2
    if are_halves and int(n.high.max()) + shift < _EXACT_HALVES:
        y = Ball(n.high + float(shift), 0.0, n.radius)
    else:
        y = (n + shift).normalized()
    return _quick(y) if quick else _careful(y)


def _quick(y: Ball) -> Ball:
    # Three terms leave 2^−66, and the roundings of a sum below 2^−12.5 add 2^−62. With the addition
    # to `low` that is below 2^−69 y, so thrice the radius of y ln y − y covers all.
    doubles, _ = _coefficients()
    g1, g2, g3 = doubles[:3]
    ball = logarithms.x_log_x(y, less_x=True)
    t = 1 / y.high
    square = t * t
    return Ball(ball.high, ball.low + t * (g1 + square * (g2 + square * g3)), 3 * ball.radius)


def _careful(y: Ball) -> Ball:
    _, coefficients = _coefficients()
    t = Ball.of(1) / y
    tail = t * polynomial(coefficients, t * t)
    tail.radius += _REMAINDER
    return y * logarithms.log(y) - y + tail
