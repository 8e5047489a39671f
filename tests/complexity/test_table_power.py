from fractions import Fraction

import pandas as pd
import pytest

from exactmdl.complexity import (
    fair_coin_power,
    fair_coin_size,
    independence_power,
    independence_size,
)
from exactmdl.exact import InvalidInput, TooLarge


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


def test_labelled_cells_are_matched_or_refused():
    frame = pd.DataFrame({"a": ["0.4", "0.1", 0], "b": ["0.1", "0.3", "0.1"]})
    assert independence_power(6, frame) == independence_power(6, frame.to_numpy().tolist())
    with pytest.raises(InvalidInput, match="different indexes"):
        independence_power(6, [frame.a, frame.b[::-1]])
