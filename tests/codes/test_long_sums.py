"""Sums over thousands of different counts, against mpmath and in exact ties."""

import pickle
import random
from decimal import Decimal

import mpmath
import pytest

from exactmdl import TooLarge, codes
from exactmdl.codes.long_sums import MANY_COUNTS

generator = random.Random(0)
TABLE = [[0, 1, *generator.choices(range(5000), k=38)] for _ in range(40)]
CELLS = [count for row in TABLE for count in row]


def x_log_x(values):
    return mpmath.fsum(x * mpmath.log(x) for x in values if x)


def test_the_values_of_a_table_agree_with_mpmath():
    assert len(CELLS) > len(set(CELLS)) > MANY_COUNTS
    rows, columns = list(map(sum, TABLE)), list(map(sum, zip(*TABLE, strict=True)))
    n, m = sum(CELLS), len(CELLS)
    with mpmath.workdps(80):
        given_row = x_log_x(rows) - x_log_x(CELLS)
        g = 2 * (x_log_x([n]) - x_log_x(columns) - given_row)
        factorials = mpmath.fsum(mpmath.loggamma(x + 1) for x in CELLS)
        laplace = mpmath.loggamma(n + m) - mpmath.loggamma(m) - factorials
        expected = [Decimal(mpmath.nstr(x, 50)) for x in (g, given_row / n, laplace)]
    found = (
        codes.g_statistic(TABLE),
        codes.conditional_entropy(TABLE).nats,
        codes.laplace(CELLS).nats,
    )
    assert [x.to_decimal(50) for x in found] == expected
    assert pickle.loads(pickle.dumps(found)) == found


def test_an_independent_table_ties_exactly():
    assert codes.g_statistic([[a * b for b in range(101, 141)] for a in range(301, 341)]) == 0


def test_the_order_of_the_counts_changes_nothing():
    assert codes.laplace(CELLS) == codes.laplace(CELLS[::-1])
    assert codes.maximum_likelihood(CELLS) == codes.maximum_likelihood(sorted(CELLS))


def test_the_probability_is_still_a_fraction():
    counts = list(range(MANY_COUNTS + 1))
    ratio = codes.laplace([*counts[:-1], MANY_COUNTS + 1]) - codes.laplace(counts)
    assert ratio.probability * (sum(counts) + len(counts)) == MANY_COUNTS + 1


def test_equal_terms_cancel_before_any_ball_gets_long():
    counts = list(range(MANY_COUNTS + 1))
    step = codes.laplace([*counts[:-1], MANY_COUNTS + 1]).nats - codes.laplace(counts).nats
    with mpmath.workdps(4100):
        expected = mpmath.log(mpmath.mpf(sum(counts) + len(counts)) / (MANY_COUNTS + 1))
        assert step.to_decimal(4000) == Decimal(mpmath.nstr(expected, 4000, strip_zeros=False))
    factor = 3**10**5
    assert codes.laplace(counts).nats * factor == codes.laplace(counts[::-1]).nats * factor


def test_a_tie_between_huge_multiples_meets_the_limit():
    one, other = (codes.laplace(cells).nats * 3**2_000_000 for cells in (CELLS, CELLS[::-1]))
    with pytest.raises(TooLarge, match="terms of a value"):
        assert one == other
