"""Comparing a Real with a value from mpmath."""

from decimal import Context
from fractions import Fraction

import mpmath


def digits(value, places=40):
    """A Real, or an mpmath value of far higher precision, to this many significant digits."""
    if isinstance(value, mpmath.mpf):
        return Context(prec=places).create_decimal(mpmath.nstr(value, 3 * places))
    return value.to_decimal(places)


def mp(q):
    q = Fraction(q)
    return mpmath.mpf(q.numerator) / q.denominator
