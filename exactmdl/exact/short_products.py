"""The probability of a short code length, multiplied out in Python's integers.

The general reduction first cancels what it can, which pays only when the numbers are long.
"""

import math
from fractions import Fraction
from functools import cache

from exactmdl.exact.forms import GAMMA, LOG, ONE, Form

# Past about these sizes, Python's quadratic gcd makes the general reduction the faster way.
_MOST_ARGUMENT = 1024
_MOST_DENOMINATOR = 16
_MOST_BITS = 2**14
_MOST_PRODUCT = 2**_MOST_BITS


@cache
def _rising(p: int, q: int) -> tuple[int, int]:
    """Return Γ(p/q) / Γ(r/q) as a numerator and a denominator, for the least r ≡ p in 1, …, q."""
    factors = range(p - q, 0, -q)
    return math.prod(factors), q ** len(factors)


def short_probability(nats: Form) -> Fraction | None:
    """Return e^−nats, if that is plainly a short fraction."""
    top = bottom = 1
    left_over: dict[tuple[int, int], int] = {}  # the power of each Γ(r/q), which must cancel
    for (kind, argument, power), c in nats.items():
        if type(c) is not int:
            return None
        if kind == GAMMA and not power:
            p, q = argument
            if p > _MOST_ARGUMENT or q > _MOST_DENOMINATOR:
                return None
            above, below = _rising(p, q)
            if q > 1:
                left_over[p % q, q] = left_over.get((p % q, q), 0) + c
        elif kind == LOG and not power:
            above, below = argument, 1
        elif kind == ONE and power == 1:
            above, below = 2, 1
        else:
            return None
        if c > 0:
            above, below = below, above
        times = abs(c)
        if times > 1:
            if times * (above + below).bit_length() > _MOST_BITS:
                return None
            above, below = above**times, below**times
        top, bottom = top * above, bottom * below
        if top > _MOST_PRODUCT or bottom > _MOST_PRODUCT:
            return None
    if left_over and any(left_over.values()):
        return None
    return Fraction(top, bottom)
