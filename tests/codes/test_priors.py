from collections import Counter
from fractions import Fraction

import pandas as pd
import pytest

from exactmdl import InvalidInput, TooLarge, codes


@pytest.mark.parametrize(
    ("counts", "alpha"),
    [
        (pd.Series([1, 1, 1, 0]).value_counts(), [2, 5]),
        (Counter([1, 1, 1, 0]), iter([2, 5])),
        (iter([1, 3]), {1: 5, 0: 2}),
        (pd.Series([1, 3]), pd.Series({1: 5, 0: 2})),
        (pd.Series({"b": 3, "a": 1}), pd.Series({"a": 2, "b": 5})),
        (Counter("bbba"), {"a": 2, "b": 5}),
    ],
)
def test_counts_meet_alpha_by_label(counts, alpha):
    assert codes.dirichlet(counts, alpha).probability == Fraction(2 * 5 * 6 * 7, 7 * 8 * 9 * 10)


@pytest.mark.parametrize(
    ("counts", "alpha"),
    [
        (pd.Series({"b": 3, "a": 1}), [2, 5]),
        ([1, 3], {"a": 2, "b": 5}),
        (Counter("bbba"), {"a": 2}),
        ([1, 3], {0: 2}),
        (pd.Series([3, 1], ["a", "a"]), {"a": 2}),
    ],
)
def test_labels_that_cannot_be_matched_are_refused(counts, alpha):
    with pytest.raises(InvalidInput):
        codes.dirichlet(counts, alpha)


def test_long_priors_on_many_cells_are_refused_at_once():
    with pytest.raises(TooLarge, match="fewer digits"):
        codes.dirichlet(range(10**4), "1e-99999")
    with pytest.raises(TooLarge, match="fewer digits"):
        codes.bdeu([[1, 2]] * 10**4, "1e-99999")
