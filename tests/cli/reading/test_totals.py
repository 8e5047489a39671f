from tests.cli.reading.tables import read


def test_a_row_that_only_happens_to_be_a_sum_can_be_counted():
    assert read("1,3\n3,4\n4,7", totals="none").cells == [[1, 3], [3, 4], [4, 7]]
