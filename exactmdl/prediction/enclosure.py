"""The result for a quantity that can only be bounded."""

from fractions import Fraction
from typing import NamedTuple

from exactmdl.exact import brief


class Enclosure(NamedTuple):
    """Two Fractions with low ≤ the true value ≤ high.

    >>> Enclosure(Fraction(1, 3), Fraction(1, 2))
    Enclosure(low=1/3, high=1/2)
    """

    low: Fraction
    high: Fraction

    def __repr__(self) -> str:
        return f"Enclosure(low={brief(self.low)}, high={brief(self.high)})"
