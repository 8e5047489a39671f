import pytest

from exactmdl.exact import TooLarge
from tests.cli.reading.tables import CLEAN, read


def test_a_table_that_pandas_printed():
    assert read("b   3   4\na        \n4  41  22\n6  28  23") == (
        ["4", "6"],
        ["3", "4"],
        [[41, 22], [28, 23]],
    )


def test_a_huge_cell_is_refused_with_its_place():
    with pytest.raises(TooLarge, match="row 3, column 2"):
        read(CLEAN.replace("557", "1e999999999"))
