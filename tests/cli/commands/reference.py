"""Values worked out apart from the library."""

from decimal import Decimal

import mpmath

EXAMPLES = "docs/examples/"
COINS = EXAMPLES + "coins.toml"


def digits(formula, count=20):
    """A formula in mpmath at a far higher precision, rounded as a report rounds it."""
    with mpmath.workdps(count + 100):
        return Decimal(mpmath.nstr(formula(), count))


def bits(p):
    return digits(lambda: -mpmath.log(mpmath.mpf(p.numerator) / p.denominator, 2))


def by(key, rows):
    return {row[key]: row for row in rows}
