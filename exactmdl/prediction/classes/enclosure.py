"""The result for a quantity that can only be bounded."""

from fractions import Fraction
from typing import Literal, NamedTuple

from exactmdl.exact import Real, brief

# An end prints as a fraction only while that is about as short as its rounded decimal.
_LEAST_LONG_DENOMINATOR = 10**12
_SHOWN_DIGITS = 10  # With many more, both ends would not fit on a line.


class Enclosure(NamedTuple):
    """Two Fractions with low ≤ the true value ≤ high. Long ones print rounded outwards.

    >>> Enclosure(Fraction(1, 3), Fraction(1, 2))
    Enclosure(low=1/3, high=1/2)
    >>> Enclosure(Fraction(2, 3) ** 100, Fraction(2, 3) ** 100)
    Enclosure(low=2.459654426e-18, high=2.459654427e-18)
    """

    low: Fraction
    high: Fraction

    def __repr__(self) -> str:
        return f"Enclosure(low={_shown(self.low, 'down')}, high={_shown(self.high, 'up')})"


def _shown(end: Fraction, rounding: Literal["down", "up"]) -> str:
    if end.denominator < _LEAST_LONG_DENOMINATOR:
        return brief(end)
    return f"{Real(end).to_decimal(_SHOWN_DIGITS, rounding):g}"
