"""A sum over the counts is the same in doubles and in symbols."""

import math

import pytest
import sympy

from exactmdl import verify
from exactmdl.verify.diagnosis.terms import CELLS, COLUMNS, ROWS, NumericInput, SymbolicInput

TABLE = (3, 0, 2), (1, 2, 4)


@pytest.mark.parametrize(
    ("over", "low", "high", "squares"),
    [
        (CELLS, 0, math.inf, 9 + 4 + 1 + 4 + 16),
        (CELLS, 3, math.inf, 9 + 16),
        (CELLS, 2, 2, 4 + 4),
        (ROWS, 0, math.inf, 25 + 49),
        (COLUMNS, 0, math.inf, 16 + 4 + 36),
    ],
)
def test_a_sum_of_squares_over_a_table(over, low, high, squares):
    quantity = verify.find("g_statistic")
    assert NumericInput(quantity, (TABLE,), 0.0).sum(lambda c: c * c, over, low, high) == squares
    symbols = SymbolicInput(quantity)
    total = symbols.sum(lambda c: c * c, over, low, high).subs({symbols.rows: 2, symbols.m: 3})
    table = sympy.IndexedBase("table")
    cells = {table[i, j]: c for i, row in enumerate(TABLE) for j, c in enumerate(row)}
    assert total.doit().subs(cells) == squares
