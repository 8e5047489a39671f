from decimal import Decimal

import numpy as np
import pytest

from exactmdl import InvalidInput, fair_coin_test, g_statistic, independence_test
from exactmdl.codes import bdeu, family_counts


@pytest.mark.parametrize(
    ("table", "digits"),
    [
        ([[1198, 1493], [557, 1278]], "93.4494071957309023453174381920"),
        ([[4721, 4722], [4720, 4721]], "2.37595393955556107707996481062e-12"),
        ([[4, 0], [1, 3]], "6.08633065357724615534383455440"),
        (np.array([[200, 1], [2, 0]]), "0.0198513203451528004322666246062"),
        ([[0, 0], [0, 0]], "0"),
    ],
)
def test_g_statistic(table, digits):
    assert g_statistic(table).to_decimal(30) == Decimal(digits)


@pytest.mark.parametrize("offset", [1, 10**6, 10**30])
def test_exact_independence_is_exactly_zero(offset):
    table = [[(offset + i) * (offset + 7 * j) for j in range(12)] for i in range(12)]
    assert g_statistic(table).as_fraction() == 0


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: independence_test([[1, 2], [3]]), r"table\[1\] has 1 cells"),
        (lambda: independence_test([1, 2]), "a list"),
        (lambda: g_statistic([]), "no rows"),
        (lambda: g_statistic([[1, -2]]), r"table\[0\]\[1\]"),
        (lambda: fair_coin_test([1, 2, 3]), "two counts"),
        (lambda: bdeu([[1]], 0), "positive"),
        (lambda: family_counts([[0, 2]], [[0, 1]]), "not a state"),
        (lambda: family_counts([[0], [0, 1]], [[0, 1]] * 2), "2 rows"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(InvalidInput, match=cause):
        call()
