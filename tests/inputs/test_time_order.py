from fractions import Fraction

import pandas as pd
import pytest

from exactmdl import InvalidInput, complexity
from tests.inputs.samples import CHAIN

DAYS = pd.date_range("2024-01-30", periods=4)


@pytest.mark.parametrize(
    "index",
    [
        DAYS,
        DAYS.to_period(),
        DAYS.astype(str),
        DAYS - DAYS[0],
        pd.CategoricalIndex(DAYS),
        pd.MultiIndex.from_arrays([["a"] * 4, DAYS]),
        pd.MultiIndex.from_product([["a", "b"], DAYS[:2]]),
    ],
)
def test_time_must_run_forwards_however_it_is_written(index):
    series = pd.Series([0, 0, 0, 1], index)
    assert CHAIN.probability(series) == CHAIN.probability("0001")
    for read in CHAIN.probability, lambda x: complexity.lags(x, 1):
        with pytest.raises(InvalidInput, match="do not run forwards"):
            read(series[::-1])
        assert read(series[::-1].sort_index()) == read(series)


def test_other_labels_do_not_order_a_series():
    assert CHAIN.probability(pd.Series([1, 0], ["b", "a"])) == Fraction(1, 4)
