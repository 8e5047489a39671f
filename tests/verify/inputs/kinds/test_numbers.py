"""Rounding to few bits, against numpy's formats, and random steps within bounds."""

from decimal import Decimal

import numpy as np
import pytest

from exactmdl.verify import Source
from exactmdl.verify.inputs.kinds.numbers import nudged, plain, rounded


@pytest.mark.parametrize("x", [0.1, -1 / 3, 1000.7, 1 + 2.0**-11, 1 + 2.0**-24, 1 + 3 * 2.0**-24])
def test_rounding_agrees_with_half_and_single_precision(x):
    assert rounded(x, 11) == float(np.float16(x))
    assert rounded(x, 24) == float(np.float32(x))


@pytest.mark.parametrize("x", [0.1, -1 / 3, 1e-5, 12345.678, 1e17 / 7])
def test_a_plain_float_is_its_printed_decimal_and_lies_nearby(x):
    assert Decimal(plain(x)) == Decimal(repr(plain(x)))
    assert abs(plain(x) - x) < abs(x) / 4


def test_steps_from_an_integer_reach_all_of_a_short_range_and_nothing_else():
    source = Source.seeded("steps")
    assert {nudged(2, -3, 9, source) for _ in range(1000)} == set(range(-3, 10))
