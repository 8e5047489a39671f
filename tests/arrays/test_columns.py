"""Many tables held as columns give the sums and cells that each gives as a list."""

import numpy as np
import pytest

from exactmdl.arrays.columns import StackedColumns
from exactmdl.codes.vectors import cells, each, margins, total
from exactmdl.filters.balls import Ball

TABLES = np.arange(24).reshape(4, 2, 3) ** 2


def by_input(vector):
    columns = [Ball.of(vector[i]).high for i in range(len(vector))]
    return np.transpose(columns).tolist()


@pytest.mark.parametrize("numbers", [TABLES, Ball.of(TABLES)], ids=["integers", "balls"])
def test_columns_act_as_the_entries_of_each_table(numbers):
    table = StackedColumns.of_rows(numbers)
    rows, columns = margins(table)
    assert by_input(table[1]) == TABLES[:, 1].tolist()
    assert by_input(rows) == TABLES.sum(axis=2).tolist()
    assert by_input(columns) == TABLES.sum(axis=1).tolist()
    assert by_input(cells(table)) == TABLES.reshape(4, 6).tolist()
    assert by_input(each(lambda x: x * 2, rows)) == (2 * TABLES.sum(axis=2)).tolist()
    assert Ball.of(total(rows)).high.tolist() == TABLES.sum(axis=(1, 2)).tolist()
