import io
import re
from datetime import date, datetime
from zipfile import ZipFile

import openpyxl
import pandas as pd
import pytest

TABLE = [["g", "yes", "no"], ["a", 12, 5], ["b", 7, 9]]
CELLS = [["12", "5"], ["7", "9"]]


def workbook(hidden=(), **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def test_the_sheet_with_data_is_read(cli):
    data = workbook(about=[["Read me"]], counts=[["A title; long"], [], *TABLE])
    report = cli.json("table", "-", stdin=data)
    assert (report["table"]["cells"], report["input"]["sheet"]) == (CELLS, "counts")


def test_a_merged_label_heads_each_of_its_rows(cli):
    lines = pd.MultiIndex.from_product([["a", "b"], [0, 1]], names=["g", "cured"])
    pd.Series([12, 5, 7, 9], lines, name="people").to_excel(file := io.BytesIO())
    assert cli.json("table", "-", stdin=file.getvalue())["table"]["cells"] == CELLS


def test_several_sheets_need_a_choice(cli):
    data = workbook(old=[[1, 2], [4, 3]], new=TABLE)
    for options in [], ["--sheet", "newer"]:
        assert "'old', 'new'" in cli.error("table", "-", *options, stdin=data)
    assert cli.json("table", "-", "--sheet", "new", stdin=data)["table"]["cells"] == CELLS


def test_numbers_are_the_decimals_that_were_typed_and_dates_are_dates(cli):
    days = [datetime(2024, 1, 3, 12), date(2024, 1, 2), date(2024, 1, 1)]
    data = workbook(data=[["day", "y"], *zip(days, [1.253, 1.103, 1.003], strict=True)])
    report = cli.json("regression", "-", "-x", "day", "--fit", "largest", stdin=data)
    assert [row["exact"] for row in report["estimate"]] == ["1003/1000", "1/10"]


def test_a_hidden_sheet_is_read_only_by_name(cli):
    data = workbook(hidden=["lists"], lists=[[9, 2], [4, 3]], data=TABLE)
    assert cli.json("table", "-", stdin=data)["table"]["cells"] == CELLS
    assert cli.json("table", "-", "--sheet", "lists", stdin=data)["table"]["cells"][0] == ["9", "2"]
    words = workbook(hidden=["lists"], lists=TABLE, data=[["H"], ["T"], ["T"]])
    assert cli.json("sequence", "-", "--format", "words", stdin=words)["input"]["length"] == "3"


def test_an_error_is_a_missing_value_as_in_a_csv(cli):
    data = workbook(s=[["y", "x"], ["#N/A", "#N/A"], [1, 4], [2, 3], [7, "#DIV/0!"]])
    assert "cell A2: '#N/A'" in cli.error("regression", "-", stdin=data)
    assert cli.json("regression", "-", "--trim", stdin=data)["input"]["trimmed_rows"] == ["2", "5"]


def with_stored(data, cell, recalculate=True):
    """The workbook with its one formula's cell rewritten."""
    with ZipFile(io.BytesIO(data)) as old, ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            part = re.sub(r"><f>2\+2</f><v ?(/>|></v>)", cell, old.read(name).decode())
            new.writestr(name, part if recalculate else part.replace('fullCalcOnLoad="1"', ""))
    return file.getvalue()


def test_a_formula_is_read_only_if_its_value_was_stored(cli):
    data = workbook(s=[*TABLE, ["c", 1, "=2+2"]])
    for value, recalculate in ("4", True), ("0", False):
        stored = with_stored(data, f"><f>2+2</f><v>{value}</v>", recalculate)
        assert cli.json("table", "-", stdin=stored)["table"]["cells"][2] == ["1", value]
    for faulty in data, with_stored(data, "><f>2+2</f><v>0</v>"):  # XlsxWriter stores 0.
        assert "cell C4: its formula has no stored value" in cli.error("table", "-", stdin=faulty)
    empty = with_stored(workbook(s=[*TABLE, ["=2+2"]]), ' t="str"><f>""</f><v></v>')
    assert cli.json("table", "-", stdin=empty)["table"]["cells"] == CELLS


def test_an_opendocument_workbook(cli):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    rows = "".join(f"<table:table-row>{cell(a)}{cell(b)}</table:table-row>" for a, b in CELLS)
    with ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="s">{rows}</table:table>')
    assert cli.json("table", "-", stdin=file.getvalue())["table"]["cells"] == CELLS


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (
            workbook(s=[[], [None, *TABLE[0]], [None, "a", 1, 2.5], [None, *TABLE[2]]]),
            "row 3, column 4",
        ),
        (workbook(s=[[*row, "#DIV/0!"] for row in CELLS]), "cell C1: '#DIV/0!'"),
        (workbook(s=[["=1+1", "=A1"]]), "cell A1: its formula"),
        (workbook(), "no filled cell"),
        (workbook(s=TABLE)[:200], "no workbook that opens"),
    ],
    ids=["place", "errors", "only formulas", "empty", "cut short"],
)
def test_a_faulty_workbook_is_refused(cli, data, message):
    assert message in cli.error("table", "-", stdin=data)
