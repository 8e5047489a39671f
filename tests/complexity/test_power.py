from fractions import Fraction
from itertools import product
from math import comb, factorial, prod

import numpy as np
import pandas as pd
import pytest

from exactmdl import definitions
from exactmdl.complexity import (
    fair_coin_power,
    fair_coin_size,
    independence_power,
    independence_size,
    rejected_tables,
)
from exactmdl.exact import InvalidInput, TooLarge
from tests.truth import worst_log


@pytest.mark.parametrize("theta", ["0", "1/2", "3/10", "9/10", "1"])
def test_fair_coin_power_is_the_sum_over_rejected_counts(theta):
    p = Fraction(theta)
    for n in [*range(16), 101, 500]:
        rejected = [k for k in range(n + 1) if definitions.fair_coin_ratio(k, n - k) < 1]
        power = sum(comb(n, k) * p**k * (1 - p) ** (n - k) for k in rejected)
        assert float(fair_coin_power(n, theta)) == float(power)
        assert fair_coin_power(n, theta).as_fraction() == power


def test_the_size_of_the_fair_coin_test_falls_with_n():
    sizes = [f"{fair_coin_size(n):.4f}" for n in (10, 50, 100, 1000, 10_000)]
    assert sizes == ["0.1094", "0.0649", "0.0352", "0.0104", "0.0032"]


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


def test_the_size_is_the_power_under_independence():
    cells = [["1/12", "1/4"], ["1/6", "1/2"]]
    assert independence_size(9, ["1/3", "2/3"], ["1/4", "3/4"]) == independence_power(9, cells)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fair_coin_power(10, 2), "theta"),
        (lambda: independence_power(3, []), "sum to 1"),
        (lambda: independence_power(3, [["1/2"], ["1/4", "1/4"]]), "equally long"),
        (lambda: independence_size(3, [1], ["1/2"]), "columns must sum to 1"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: fair_coin_size(10**30),
        lambda: fair_coin_size(10**9).as_fraction(),
        lambda: independence_size(10**100, ["1/2"] * 2, ["1/2"] * 2),
        lambda: independence_size(60, ["1/3"] * 3, ["1/3"] * 3),
        lambda: independence_size(100, ["1e-3000", 1 - Fraction(1, 10**3000)], ["1/2"] * 2),
        lambda: independence_size(1, ["1e-4"] * 10**4, ["1e-4"] * 10**4),
    ],
)
def test_limits_are_checked_before_the_work(call):
    with pytest.raises(TooLarge):
        call()


def test_the_size_at_300_draws():
    # From a sum over all 4,590,551 tables.
    assert float(independence_size(300, ["1/2"] * 2, ["1/2"] * 2)) == 0.031166538129239946


def test_the_power_stands_when_rounded_logarithms_settle_nothing(monkeypatch):
    cells = [["0.1", "0.2"], ["0.3", "0.4"]]
    expected = independence_power(12, cells)
    monkeypatch.setattr(rejected_tables, "fixed_logs_up_to", lambda most: np.zeros(most, np.int64))
    assert independence_power(12, cells) == expected


def test_labelled_cells_are_matched_or_refused():
    frame = pd.DataFrame({"a": ["0.4", "0.1", 0], "b": ["0.1", "0.3", "0.1"]})
    assert independence_power(6, frame) == independence_power(6, frame.to_numpy().tolist())
    with pytest.raises(InvalidInput, match="different indexes"):
        independence_power(6, [frame.a, frame.b[::-1]])


def test_a_power_next_to_one_is_rounded_down():
    assert fair_coin_power(10**8, "3/4").to_float(rounding="down") == 1 - 2**-53
