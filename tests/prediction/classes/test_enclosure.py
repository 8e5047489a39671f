from fractions import Fraction

import pytest

from exactmdl.prediction import Enclosure


@pytest.mark.parametrize(
    "value", [Fraction(2, 3) ** 100, 1 - Fraction(1, 3**40), Fraction(10**40, 7**20)]
)
def test_long_ends_are_printed_rounded_outwards(value):
    low, high = repr(Enclosure(value, value)).removeprefix("Enclosure(low=")[:-1].split(", high=")
    assert Fraction(low) < value < Fraction(high)
    assert Fraction(high) - Fraction(low) <= value / 10**9
