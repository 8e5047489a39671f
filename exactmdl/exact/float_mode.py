"""Telling whether the processor still follows IEEE 754's defaults. We never change its mode.

The mode belongs to a thread, and any compiled library can change it at any time. So it is tested
where it matters, by arithmetic on variables, which Python cannot do ahead of time.
"""

import math
import sys

from exactmdl.exact.errors import Undecided


def two_to(exponent: int) -> float:
    """Return 2^exponent, exactly in any rounding mode.

    In another mode than the default `2.0**k` is inexact, and Python would store that in bytecode.
    """
    return math.ldexp(1.0, exponent)


LEAST_NORMAL = sys.float_info.min
_SMALL = two_to(-60)  # It is far below half an ulp of 1.


def check_rounding() -> None:
    """Raise Undecided unless doubles round to nearest, as our error bounds and FLINT's assume."""
    if not 1.0 + _SMALL == 1.0 == 1.0 - _SMALL:
        if 1.0 + _SMALL > 1.0:
            direction = "upward"
        elif -1.0 - _SMALL < -1.0:
            direction = "downward"
        else:
            direction = "toward zero"
        raise Undecided(
            f"The processor's rounding mode is {direction}, and no digit can be certified under "
            "it. Put it back with fesetround(FE_TONEAREST)."
        )


def flushes_subnormals() -> bool:
    """Tell whether numbers below the least normal double are written or read as 0."""
    return LEAST_NORMAL / 2 * 2 != LEAST_NORMAL


def check_subnormals() -> None:
    """Raise Undecided if subnormal numbers are flushed to zero."""
    if flushes_subnormals():
        raise Undecided(
            "The processor's floating-point mode flushes subnormal numbers to zero (FTZ or DAZ), "
            "so these floats cannot be certified. Loading a library that was linked with "
            "-ffast-math sets that mode. Integers, Fractions and format() still work."
        )


def check_defaults() -> None:
    """Raise Undecided unless doubles round to nearest and subnormal numbers are kept."""
    check_rounding()
    check_subnormals()
