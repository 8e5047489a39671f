from collections import Counter

from flint import fmpq

from exactmdl.codes.vectors import by_multiplicity, cells, margins, total_prior


def test_cells_go_row_by_row_and_margins_give_rows_first():
    table = [[1, 2, 3], [40, 50, 60]]
    assert cells(table) == [1, 2, 3, 40, 50, 60]
    assert margins(table) == ([6, 150], [41, 52, 63])


def test_priors_add_up_whether_or_not_they_are_equal():
    third = fmpq(1, 3)
    assert total_prior([third] * 4) == fmpq(4, 3)
    assert total_prior([third, 2, third]) == fmpq(8, 3)


def test_values_are_grouped_by_how_often_they_occur():
    tally = Counter({7: 2, 5: 1, 9: 2, 4: 0, 3: -1})
    assert dict(by_multiplicity(tally)) == {2: [7, 9], 1: [5], -1: [3]}
