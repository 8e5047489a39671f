import pytest

from exactmdl.exact import InvalidInput
from tests.cli.reading.tables import lines, read


@pytest.mark.parametrize("codes", [(0, 1), (1, 0), (18, 19), (10, 20), (2, 7, 30), (4, 6, 8)])
def test_a_first_row_or_column_of_codes_is_in_doubt(codes):
    cells = [row[: len(codes)] for row in ([41, 22, 29], [28, 23, 42], [38, 32, 47])]
    across, down = lines([codes, *cells]), lines(zip(codes, *cells, strict=True))
    for text, option in (across, "--header"), (down, "--row-labels"):
        with pytest.raises(InvalidInput, match=option):
            read(text)
    assert read(across, header=True).cells == cells
    assert read(down, row_labels=True).transposed().cells == cells
