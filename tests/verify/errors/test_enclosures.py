"""Two doubles and a radius hold their number, and only like inputs share a batch."""

import math
from fractions import Fraction

import pytest

from exactmdl.exact import Real
from exactmdl.verify.errors.enclosures import BULK_ROWS, batches, enclosed


@pytest.mark.parametrize("x", [Fraction(1, 3), Fraction(-(10**40), 7), Fraction(1, 10**200)])
def test_an_enclosure_holds_its_number_to_a_small_part_of_an_ulp(x):
    high, low, radius = map(Fraction, enclosed(Real(x)))
    assert high == float(x)
    assert abs(x - high - low) <= radius < Fraction(math.ulp(high)) / 2**17


@pytest.mark.parametrize("x", [Fraction(10**400), Fraction(1, 10**400)])
def test_a_number_outside_the_range_of_doubles_is_not_enclosed(x):
    high, _, _ = enclosed(Real(x))
    assert math.isnan(high)


def test_a_batch_has_one_shape_and_one_alpha():
    rows = range(BULK_ROWS)
    inputs = [((k, 1), alpha) for k in rows for alpha in (0.5, 2.0)] + [((1, 2, 3), 0.5)]
    found = [(places, counts.tolist(), alpha) for places, (counts, alpha) in batches(inputs)]
    counts = [[k, 1] for k in rows]
    assert found == [([2 * k for k in rows], counts, 0.5), ([2 * k + 1 for k in rows], counts, 2.0)]


def test_counts_past_int64_get_no_batch():
    assert list(batches([((2**64, k),) for k in range(BULK_ROWS)])) == []
