import math
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from exactmdl import codes, fair_coin_test, independence_test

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


def test_a_test_between_infinite_lengths_prints():
    infinite = codes.gaussian_length([1, 1])
    assert "alternative=" in repr(codes.HypothesisTest(infinite, infinite))
