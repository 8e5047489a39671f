import pytest

from exactmdl.cli.reading.files import FileText
from exactmdl.cli.reading.grid import read_grid
from exactmdl.cli.reading.layout import Layout
from exactmdl.cli.reading.layout_options import LayoutOptions
from exactmdl.exact import InvalidInput


def layout_of(text):
    return Layout.of(read_grid(FileText("t.csv", text), LayoutOptions(skip=0)), header=True)


def test_a_column_is_found_by_its_name_then_in_any_case_then_by_number():
    layout = layout_of('x,X,Body  mass,"a,b"\n1,2,3,4')
    found = layout.named(["X", "body mass,1", "a,b"], "--rows")
    assert [column.index for column in found] == [1, 2, 0, 3]


def test_a_number_is_no_position_where_a_heading_is_a_number():
    layout = layout_of("g,3,4\nm,5,6")
    assert layout.column("3", "--rows").index == 1
    with pytest.raises(InvalidInput, match="no column is named '1'"):
        layout.column("1", "--rows")


def test_each_reference_leads_back_to_its_column():
    layout = layout_of("a,b,a\n1,2,3")
    assert layout.named(layout.references(layout.columns), "--rows") == layout.columns
