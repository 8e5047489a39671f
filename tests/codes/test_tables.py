import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import InvalidInput, fair_coin_test, g_statistic, independence_test
from exactmdl.codes import bdeu, family_counts, k2

TABLES = st.integers(1, 3).flatmap(
    lambda s: st.lists(st.lists(st.integers(0, 9), min_size=s, max_size=s), min_size=1, max_size=3)
)


@given(TABLES)
def test_the_test_compares_the_two_factorial_formulas(table):
    f = math.factorial
    r, s, n = len(table), len(table[0]), sum(map(sum, table))
    shared = Fraction(f(r * s - 1), f(n + r * s - 1))
    free = shared * math.prod(f(cell) for row in table for cell in row)
    rows = math.prod(f(sum(row) + s - 1) // f(s - 1) for row in table)
    columns = math.prod(f(sum(column) + r - 1) // f(r - 1) for column in zip(*table, strict=True))
    independent = shared**2 * rows * columns
    test = independence_test(table)
    assert (test.null.probability, test.alternative.probability) == (independent, free)
    assert test.statistic.probability == free / independent
    assert test.accepts_null == (independent >= free)


def test_the_null_stands_on_an_exact_tie():
    for test in independence_test([[0, 1], [4, 2]]), fair_coin_test([0, 1]):
        assert test.statistic == 0
        assert test.accepts_null
        assert str(float(test.statistic.bits)) == "0.0"


def test_an_empty_row_is_a_category():
    assert independence_test([[1, 2], [3, 1], [0, 0]]) != independence_test([[1, 2], [3, 1]])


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


def test_network_scores_count_unseen_states():
    four = [0, 1, 2, 3]
    assert k2(family_counts([four] * 3, [four] * 3)).probability == Fraction(1, 256)
    table = family_counts([[0, 0, 1, 1], [0, 1, 0, 1]], [[0, 1], [0, 1, 2]])
    assert bdeu(table).nats.to_decimal(30) == Decimal("6.59167373200865814837147142154")


def test_a_data_frame_gives_its_columns():
    frame = pytest.importorskip("pandas").DataFrame({"parent": [0, 0], "child": [1, 1]})
    assert family_counts(frame, [[0, 1], [0, 1]]) == ((0, 2), (0, 0))


def test_mirror_graphs_tie_under_bdeu():
    def graph(parent, child):
        return bdeu(family_counts([parent], [["0", "1"]])) + bdeu(
            family_counts([parent, child], [["0", "1"]] * 2)
        )

    x, y = list("00111"), list("01111")
    assert graph(x, y) == graph(y, x)
    assert graph(x, y).probability == Fraction(3, 8192)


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
