from fractions import Fraction
from itertools import product
from math import factorial, prod

import numpy as np
import pytest

from exactmdl import definitions
from exactmdl.complexity import independence_power, independence_size, rejected_tables
from tests.truth import worst_log


@pytest.mark.parametrize(
    ("n", "weights"),
    [
        (0, [[1, 2], [3, 4]]),
        (7, [[1, 2], [3, 4]]),  # [[0, 1], [4, 2]] is an exact tie.
        (4, [[1, 0, 2], [5, 1, 1]]),
        (4, [[1, 2], [0, 0], [3, 1]]),
        (2, [[1, 2, 3], [3, 1, 2], [1, 1, 7]]),
        (3, [[1, 2, 3]]),
        (1, [[1, 2], [3, 4]]),
        (16, [[5, 1], [2, 0]]),
        (6, [[1, 2], [4, 1], [3, 1]]),
    ],
)
def test_independence_power_is_the_sum_over_rejected_tables(short_blocks, n, weights):
    whole = sum(map(sum, weights))
    cells = [[Fraction(w, whole) for w in row] for row in weights]
    assert independence_power(n, cells) == literal_power(n, cells)


def literal_power(n, cells):
    flat, s, power = [p for row in cells for p in row], len(cells[0]), 0
    for counts in product(range(n + 1), repeat=len(flat)):
        table = [counts[i : i + s] for i in range(0, len(flat), s)]
        if sum(counts) == n and definitions.independent_table(table) < definitions.free_table(
            table
        ):
            power += factorial(n) // prod(map(factorial, counts)) * prod(map(pow, flat, counts))
    return power


@pytest.mark.parametrize("places", range(4))
def test_the_power_stands_when_logarithms_have_few_places(monkeypatch, places):
    logs = np.array([worst_log(n, places) for n in range(1, 20)])
    monkeypatch.setattr(rejected_tables, "fixed_logs_up_to", lambda most: logs[:most])
    cells = [[Fraction(w, 10) for w in row] for row in ([1, 2], [3, 4])]
    assert independence_power(12, cells) == literal_power(12, cells)


def test_the_power_stands_when_rounded_logarithms_settle_nothing(monkeypatch):
    cells = [["0.1", "0.2"], ["0.3", "0.4"]]
    expected = independence_power(12, cells)
    monkeypatch.setattr(rejected_tables, "fixed_logs_up_to", lambda most: np.zeros(most, np.int64))
    assert independence_power(12, cells) == expected


def test_the_size_at_300_draws():
    # From a sum over all 4,590,551 tables.
    assert float(independence_size(300, ["1/2"] * 2, ["1/2"] * 2)) == 0.031166538129239946
