import math
import tracemalloc

import numpy as np
import pytest

from exactmdl import InvalidInput, arrays
from exactmdl.arrays import rounding
from exactmdl.codes import formulas
from exactmdl.codes.kinds import kinds_of
from tests.arrays.samples import DRAWS, ROWS, assert_right


@pytest.mark.parametrize("name", ["laplace", "kt", "nml", "entropy", "g_statistic", "bdeu"])
@pytest.mark.parametrize("most", [200, 10**6, 10**15, 2**63 - 1])
def test_nearly_all_rows_are_settled_in_doubles(name, most, left):
    shape = (2000, 2, 2) if name in ("g_statistic", "bdeu") else (2000, 3)
    getattr(arrays, name)(np.random.default_rng(0).integers(1, most, shape))
    assert len(left) < rounding.FEW_ROWS


@pytest.mark.parametrize("form", [f for f in formulas.LENGTHS if f.__code__.co_argcount == 1])
def test_one_wide_input_is_settled_in_doubles(form, left):
    [kind] = kinds_of(form).values()
    shape = (1, 600) if kind.axes == 1 else (1, 20, 30)
    data = np.random.default_rng(10).integers(0, 10**4, shape)
    assert_right(form.__name__, data if kind.entry == "count" else data / 7)
    assert not left


def test_the_hardest_rows_of_many():
    data = np.random.default_rng(11).integers(0, 10**6, (10**5, 2, 2))
    for name, rows in ("g_statistic", data), ("kt", data[:, 0]):
        high, low, _ = arrays.enclose(name, rows)
        assert_right(name, rows[np.argsort(abs(low) / np.spacing(high))[-ROWS:]])


def test_shapes_chunks_and_rounds(monkeypatch):
    monkeypatch.setattr(rounding, "BLOCK", 40)
    monkeypatch.setattr(rounding, "ROUND_ROWS", 130)
    data = DRAWS["any size"](np.random.default_rng(6), (300, 2))
    assert_right("kt", data)
    assert arrays.kt(data.reshape(3, 100, 2)).tolist() == arrays.kt(data).reshape(3, 100).tolist()
    assert arrays.kt(np.asfortranarray(data)[::-1]).tolist() == arrays.kt(data)[::-1].tolist()
    assert arrays.kt(np.zeros((0, 2), int)).shape == (0,)
    assert arrays.kt([1, 2]).shape == ()


@pytest.mark.parametrize(
    ("bad", "cause"),
    [(-1, "at least 0"), (0.5, "whole"), (math.nan, "finite"), (math.inf, "finite")],
)
def test_a_bad_entry_is_named_with_its_place(bad, cause):
    data = np.ones((10, 10, 2), type(bad))
    data[7, 3, 1] = bad
    with pytest.raises(InvalidInput, match=rf"At \[7, 3\]: counts\[1\] .*{cause}"):
        arrays.laplace(data)


def test_memory_stays_near_the_output():
    data = np.random.default_rng(7).integers(0, 10**9, (10**6, 2))
    arrays.laplace(data[:100])
    tracemalloc.start()
    arrays.laplace(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * 8 * 10**6
