"""A parameter for each row gives the doubles that the exact functions give row by row."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from exactmdl import InvalidInput, arrays, codes
from exactmdl.arrays import rounding
from tests.arrays.samples import DRAWS

ROWS = 40
VALUES = ["1/3", "0.1", 0.5, 1, 255, "256.5", Fraction(1025, 3), "1e-30", "1e17", "1e-400", 10**400]


def rounded(function, *arguments):
    return [float(function(*row).bits) for row in zip(*arguments, strict=True)]


@pytest.mark.parametrize("draw", DRAWS)
@pytest.mark.parametrize("width", [1, 3])
@pytest.mark.parametrize("name", ["dirichlet", "dirichlet_regret"])
def test_an_alpha_for_each_row_or_cell_is_correctly_rounded(name, width, draw):
    rng = np.random.default_rng(list(f"{name} {width} {draw}".encode()))
    counts = DRAWS[draw](rng, (ROWS, 3))
    alpha = rng.choice(np.array(VALUES, object), (ROWS, width))
    ball = arrays.enclose(name, counts, alpha, unit="nats")
    cells = np.broadcast_to(alpha, counts.shape)
    assert getattr(arrays, name)(counts, alpha).tolist() == rounded(
        getattr(codes, name), counts, cells
    )
    for row, a, high, low, radius in zip(counts, cells, *(x.tolist() for x in ball), strict=True):
        truth = getattr(codes, name)(row, a).nats
        assert high == float(truth)
        assert abs(truth - high - low) <= radius <= max(math.ulp(high) / 512, 5e-324)


@pytest.mark.parametrize("draw", DRAWS)
def test_a_sample_size_for_each_table(draw):
    rng = np.random.default_rng(1)
    tables, sizes = DRAWS[draw](rng, (ROWS, 2, 3)), rng.choice(["0.1", "1", "5000"], ROWS)
    assert arrays.bdeu(tables, sizes).tolist() == rounded(codes.bdeu, tables, sizes)


@pytest.mark.parametrize("most", [10, 600, 10**9])
def test_nearly_all_rows_are_settled_in_doubles(most, monkeypatch):
    left, exactly = [], rounding._exactly
    monkeypatch.setattr(rounding, "_exactly", lambda *a: left.extend(a[1]) or exactly(*a))
    rng = np.random.default_rng(2)
    counts, alpha = rng.integers(1, most, (1000, 3)), rng.integers(1, 40, (1000, 3)) / 8
    assert arrays.dirichlet(counts, alpha).tolist() == rounded(codes.dirichlet, counts, alpha)
    assert len(left) < rounding.FEW_ROWS


def test_shapes_broadcast_and_one_axis_runs_over_the_symbols():
    counts, grid = np.array([[3, 7], [1, 0]]), [1, 2, 5]
    expected = [rounded(codes.dirichlet, counts, [a, a]) for a in grid]
    assert arrays.dirichlet(counts, np.reshape(grid, (3, 1, 1))).tolist() == expected
    assert arrays.dirichlet(counts[0], [[a] for a in grid]).tolist() == [x[0] for x in expected]
    by_symbol = rounded(codes.dirichlet, counts, [[1, 2]] * 2)
    assert arrays.dirichlet(counts, [1, 2]).tolist() == by_symbol
    assert arrays.dirichlet(counts, [[1, 2]]).tolist() == by_symbol
    assert arrays.bdeu(counts, grid).tolist() == rounded(codes.bdeu, [counts] * 3, grid)
    assert arrays.dirichlet(np.zeros((0, 2), int), np.ones((0, 1))).shape == (0,)


@pytest.mark.parametrize(
    "row", [np.uint64([2**64 - 1, 1]), np.float16([3, 7]), np.longdouble([3, 7]), [10**30, "1"]]
)
def test_any_kind_of_count_stays_exact_beside_its_alpha(row):
    counts, alpha = [row] * ROWS, np.arange(1, ROWS + 1)
    expected = rounded(codes.dirichlet, counts, alpha)
    assert arrays.dirichlet(counts, alpha[:, None]).tolist() == expected


def test_pandas_objects_that_agree_are_paired():
    counts = pd.DataFrame({"a": [3, 1], "b": [7, 0]}, ["x", "y"])
    expected = rounded(codes.dirichlet, counts.to_numpy(), counts.to_numpy() + 1)
    assert arrays.dirichlet(counts, counts + 1).tolist() == expected
    expected = rounded(codes.dirichlet, counts.to_numpy(), [3, 1])
    assert arrays.dirichlet(counts, counts[["a"]]).tolist() == expected
    table = pd.crosstab(pd.Series([0, 0, 1, 1, 1]), pd.Series([0, 1, 1, 1, 0]), margins=True)
    expected = rounded(codes.bdeu, [[[1, 1], [1, 2]]] * 2, [1, 2])
    assert arrays.bdeu(table, [1, 2]).tolist() == expected


FRAME = pd.DataFrame({"a": [3, 1], "b": [7, 2]})


@pytest.mark.parametrize(
    ("counts", "alpha", "cause"),
    [
        ([3, 7], [[1], [0.1]], r"alpha\[1, 0\] is the float 0.1"),
        ([3, 7], [[Fraction(0.1)], [0.1]], r"alpha\[1, 0\] is the float 0.1"),
        ([3, 7], np.float32([[2**-20]]), "not exactly that decimal"),
        ([3, 7], [[1, 0]], r"alpha\[0, 1\] is 0, but it must be positive"),
        ([3, 7], [[math.nan]], "finite"),
        ([3, 7], np.ma.masked_equal([[1], [2]], 2), "masked"),
        ([3, 7], [[1, 2, 3]], "each of the 2 symbols"),
        ([[3], [7]], [[1, 2]], "each of the 1 symbols"),
        (np.ones((3, 2)), np.ones((2, 1)), "do not fit together"),
        (np.arange(-1, 99).reshape(50, 2), np.ones((50, 1)), r"At \[0\]: counts\[0\] is -1"),
        (FRAME, FRAME[["b", "a"]], "different columns"),
        (FRAME, FRAME.to_numpy(), "different columns"),
        (FRAME, FRAME[::-1], "different indexes"),
    ],
)
def test_refusals(counts, alpha, cause):
    with pytest.raises(InvalidInput, match=cause):
        arrays.dirichlet(counts, alpha)
