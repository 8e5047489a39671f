import io
from datetime import date, datetime

import openpyxl
import pandas as pd
import pytest

TABLE = [["g", "yes", "no"], ["a", 12, 5], ["b", 7, 9]]
CELLS = [["12", "5"], ["7", "9"]]


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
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


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (
            workbook(s=[[], [None, *TABLE[0]], [None, "a", 1, 2.5], [None, *TABLE[2]]]),
            "row 3, column 4",
        ),
        (workbook(), "no filled cell"),
        (workbook(s=TABLE)[:200], "no workbook that opens"),
    ],
    ids=["place", "empty", "cut short"],
)
def test_a_faulty_workbook_is_refused(cli, data, message):
    assert message in cli.error("table", "-", stdin=data)
