"""A sum of entries holds the exact sum of the numbers that they enclose."""

import numpy as np
import pytest

from exactmdl.filters.balls import Ball
from exactmdl.filters.lookup import Lookup
from tests.truth import misses, numbers, points


def repeated(table, times):
    """Each entry, added to itself."""
    return Lookup([table], [times]).sum([[np.arange(len(table.high))[None]] * times])


def test_sums_from_two_tables():
    tables, uses = [numbers(1, -5, 5)[:], -numbers(2, 0, 9)[:]], [3, 2]
    places = [np.random.default_rng(k).integers(0, 1000, (k, 200)) for k in uses]
    entries = [np.array(points(table))[at] for table, at in zip(tables, places, strict=True)]
    ball = Lookup(tables, uses).sum([at] for at in places)
    assert misses(ball, np.vstack(entries).sum(axis=0), bare=True) == []


@pytest.mark.parametrize("times", [1, 3, 1000])
def test_the_roundings_of_equal_entries_add_up(times):
    table = numbers(3, 0, 2)[:100]
    assert misses(repeated(table, times), [x * times for x in points(table)]) == []


@pytest.mark.parametrize("times", [1, 7])
def test_each_use_of_an_entry_brings_its_radius(times):
    table = Ball(np.array([1.0, 2.0]), 0.0, np.array([0, 0.25]))
    assert misses(repeated(table, times), [x * times for x in points(table, 1)]) == []


def test_high_parts_that_round_up_past_a_power_of_two_still_add_exactly():
    # Eleven of these stay below 2^113, but not once each is rounded to a multiple of 2^60.
    table = Ball(np.array([(2**53 // 11 + 5 / 8) * 2**60]), 0.0, np.zeros(1))
    assert misses(repeated(table, 11), [x * 11 for x in points(table)]) == []
