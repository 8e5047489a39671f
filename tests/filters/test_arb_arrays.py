"""flint's arithmetic is exact on short binary fractions, so each ball here is one point."""

import operator

import numpy as np
import pytest
from flint import arb, fmpq

from exactmdl.filters.arb_arrays import Arbs, maximum

LEFT = [fmpq(3, 4), fmpq(-5), fmpq(0)]
RIGHT = [fmpq(1, 2), fmpq(-4), fmpq(8)]


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_arithmetic_is_that_of_each_entry(operation):
    found = operation(Arbs.of(LEFT), Arbs.of(RIGHT))
    assert found.to_arbs() == list(map(operation, LEFT, RIGHT))


def test_sums_and_maxima():
    left, right = Arbs.of(LEFT), Arbs.of(RIGHT)
    assert maximum(left, right).to_arbs() == list(map(max, LEFT, RIGHT))
    both = Arbs.concatenated([left, right])
    assert both.run_sums(np.array([0, 3])).to_arbs() == [sum(LEFT), sum(RIGHT)]
    rows = both.take(np.arange(6).reshape(2, 3))
    assert rows.sum().to_arbs() == list(map(operator.add, LEFT, RIGHT))
    assert rows.max().to_arbs() == list(map(max, LEFT, RIGHT))


def test_a_mask_holds_only_where_it_is_certain():
    balls = Arbs.of([arb(0), arb(0, 1), arb(2, 1), arb.nan()])
    assert balls.is_zero().tolist() == [True, False, False, False]
    assert balls.is_positive().tolist() == [False, False, True, False]
    assert balls.is_below(arb(2)).tolist() == [True, True, False, False]
    assert balls.is_finite().tolist() == [True, True, True, False]
