"""The columns that make up a vector are found, and no fewer will do."""

import numpy as np
import pytest

from exactmdl.verify.diagnosis.subsets import fitting_subsets

MATRIX = np.random.default_rng(0).normal(size=(40, 7))


@pytest.mark.parametrize("columns", [[4], [1, 5], [2, 3, 6], [0, 2, 4, 5]])
def test_a_sum_of_columns_gives_just_those(columns):
    y = 1000 * MATRIX[:, columns].sum(axis=1)
    assert fitting_subsets(MATRIX, y, len(columns)) == [columns]
    assert [size for size in range(1, len(columns)) if fitting_subsets(MATRIX, y, size)] == []
