"""Second opinions that share no code with the package."""

from decimal import Context
from fractions import Fraction

import mpmath


def second_opinion(formula, digits=40, working=400):
    """The Decimal digits of formula(mp), from a private mpmath context at far higher precision."""
    mp = mpmath.mp.clone()
    mp.dps = working
    value = Fraction(*map(int, mpmath.libmp.to_rational(mp.mpf(formula(mp))._mpf_)))
    return Context(prec=digits).divide(value.numerator, value.denominator)
