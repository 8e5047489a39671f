"""Labels are told from counts, even where they are numbers."""

import pytest

from exactmdl.exact import InvalidInput
from tests.cli.reading.tables import BERKELEY, TABLE, WORDS, cells, lines, read, saved


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        ("1198,1493\n557,1278", ["", ""], ["", ""]),
        ("1198 1493\n557 1278", ["", ""], ["", ""]),
        ("A title\n1198,1493\n557,1278", ["", ""], ["", ""]),
        ("a,b\n1198,1493\n557,1278", ["", ""], ["a", "b"]),
        ("m,1198,1493\nw,557,1278", ["m", "w"], ["", ""]),
        ("Year,a,b\n1973,1198,1493\n1974,557,1278", ["1973", "1974"], ["a", "b"]),
        (",a,b\n20,1198,1493\n5,557,1278", ["20", "5"], ["a", "b"]),
        (",0,1\n0,1198,1493\n1,557,1278", ["0", "1"], ["0", "1"]),
        (",1973,1974\nm,1198,1493\nw,557,1278", ["m", "w"], ["1973", "1974"]),
        ("x,1973,1974,Total\nm,1198,1493,2691\nw,557,1278,1835", ["m", "w"], ["1973", "1974"]),
        ("g\ta\tb\nGroup 1\t1198\t1493\nGroup 2\t557\t1278", ["Group 1", "Group 2"], ["a", "b"]),
        ("d,s,a,b\nA,m,1198,1493\nA,w,557,1278", ["A / m", "A / w"], ["a", "b"]),
        ("m,1198,1493\nw,557,1278\nTotal,1755,2771", ["m", "w"], ["", ""]),
        ("d,s,a,b\n1,m,1198,1493\n1,w,557,1278", ["1 / m", "1 / w"], ["a", "b"]),
        ("s,year,a,b\nm,1973,1198,1493\nw,1973,557,1278", ["m / 1973", "w / 1973"], ["a", "b"]),
        ("d,s,a,b\nA,m,1198,1493\n,w,557,1278", ["A / m", "A / w"], ["a", "b"]),
        ('"","4","8"\n"0.5",1198,1493\n"1.5",557,1278', ["0.5", "1.5"], ["4", "8"]),
        ('"4" "8"\n"m" 1198 1493\n"w" 557 1278', ["m", "w"], ["4", "8"]),
        (",s,4,8\n0,1,1198,1493\n1,2,557,1278", ["0 / 1", "1 / 2"], ["4", "8"]),
        ("x,0.5,1.0\n-1,1198,1493\n1,557,1278", ["-1", "1"], ["0.5", "1.0"]),
        (
            "Count of id,Column Labels,,\nRow Labels,0,1,Grand Total\n1,1198,1493,2691\n"
            "2,557,1278,1835\nGrand Total,1755,2771,4526",
            ["1", "2"],
            ["0", "1"],
        ),
        (
            "s * d Crosstabulation,,,,\nCount,,,,\n,,d,,Total\n,,0,1,\ns,1,1198,1493,2691\n"
            ",2,557,1278,1835\nTotal,,1755,2771,4526",
            ["s / 1", "s / 2"],
            ["0", "1"],
        ),
        ("|x|a|b|\n|---|---:|---|\n|m|1198|1493|\n|w|557|1278|", ["m", "w"], ["a", "b"]),
        ("grade,a,b\nK,1198,1493\n1,557,1278", ["K", "1"], ["a", "b"]),
        ("dose a b\nDay 1 1198 1493\nDay 7 557 1278", ["Day / 1", "Day / 7"], ["a", "b"]),
        ("x,a,b\n1,1198,1493\n2+,557,1278", ["1", "2+"], ["a", "b"]),
        ("x,0,1+\nm,1198,1493\nw,557,1278", ["m", "w"], ["0", "1+"]),
        ("index,a,b\n0,1198,1493\n1,557,1278", ["0", "1"], ["a", "b"]),
        ("Jahr;a;b\n73;1198;1493\n74;557;1278", ["73", "74"], ["a", "b"]),
        ("sex,0,1\n1,1198,1493\n2,557,1278", ["1", "2"], ["0", "1"]),
        ("s,d,count\n0,0,1198\n0,1,1493\n1,0,557\n1,1,1278", ["0", "1"], ["0", "1"]),
        (",s,d,n\n0,0,0,1198\n1,0,1,1493\n2,1,0,557\n3,1,1,1278", ["0", "1"], ["0", "1"]),
        ("s,wave,v\nm,1,1198\nm,2,1493\nw,1,557\nw,2,1278", ["m", "w"], ["1", "2"]),
        ("x,Average,Good\nm,1198,1493\nw,557,1278", ["m", "w"], ["Average", "Good"]),
        ("sex,y,n\nm,1198,1493\nw,557,1278", ["m", "w"], ["y", "n"]),
        ("a,b,sex\n1198,1493,m\n557,1278,w", ["", ""], ["a", "b"]),
        ("|x|a|b|\n|:-|-:|:-:|\n|m|1198|1493|\n|w|557|1278|", ["m", "w"], ["a", "b"]),
        ("x,a,b\nNone,1198,1493\nNA,557,1278", ["None", "NA"], ["a", "b"]),
    ],
)
def test_labels_are_never_counted(text, rows, columns):
    assert read(text) == (rows, columns, BERKELEY)


@pytest.mark.parametrize(
    "text",
    [
        "x,2019,2020,2021\na,5,1,9\nb,3,8,2\nc,7,4,4",
        "1990,2000,2010\n5,1,9\n3,8,2\n7,4,4",
        "wave,a,b,c\n2021,5,1,9\n2020,3,8,2\n2019,7,4,4",
        "2019,5,1,9\n2020,3,8,2\n2021,7,4,4",
    ],
)
def test_three_evenly_spaced_years_are_labels(text):
    assert read(text).cells == [[5, 1, 9], [3, 8, 2], [7, 4, 4]]


@pytest.mark.parametrize("heading", ["index", "thumb", "id", "clinic"])
@pytest.mark.parametrize("first", [(12, 5, 9), (14, 7, 19), (14, 7, 22)])
def test_distinct_numbers_under_a_heading_are_in_doubt(heading, first):
    cells = [[a, *rest] for a, rest in zip(first, [[7, 9], [14, 8], [6, 15]], strict=True)]
    text = f"{heading},middle,ring\n" + lines(cells)
    with pytest.raises(InvalidInput, match=r"--row-labels.*--no-row-labels"):
        read(text)
    assert read(text, row_labels=False).cells == cells
    assert read(text, row_labels=True).cells == [row[1:] for row in cells]


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ('"2","7"\n30,31\n45,39', [[30, 31], [45, 39]]),
        ('"14" 30 31\n"7" 45 39', [[30, 31], [45, 39]]),
        ('"1,198"\t"1,493"\n557\t278\n31\t9', [[1198, 1493], [557, 278], [31, 9]]),
        ('"14","7"\n"30","31"\n"45","39"', [[14, 7], [30, 31], [45, 39]]),
        ("x,14,7\nm,30,31\nw,45,39\nAll,75,70", [[30, 31], [45, 39]]),
        ("x,a,b,All\n14,30,31,61\n7,45,39,84", [[30, 31], [45, 39]]),
        ("x,a,b,All\n14,30,31,75\n7,45,39,91", [[14, 30, 31], [7, 45, 39]]),
    ],
)
def test_quotation_marks_and_totals_tell_labels_from_counts(text, cells):
    assert read(text).cells == cells


def test_a_crosstab_with_two_columns_of_labels_is_no_list_of_observations():
    text = "sex,class,0,1\nF,1,18,12\nF,2,16,15\nM,1,16,17\nM,2,21,14"
    assert read(text).cells == [[18, 12], [16, 15], [16, 17], [21, 14]]


@pytest.mark.parametrize(
    "cells", [[[1, 2, 4], [4, 5, 6]], [[0, 1], [4, 2]], [[0, 0], [0, 0]], [[13, 3, 7], [3, 3, 1]]]
)
def test_small_typed_tables_are_all_counts(cells):
    assert read("\n".join(",".join(map(str, row)) for row in cells)).cells == cells


def test_the_options_name_any_columns(cli):
    lines = [(30 + i % 9, b, "ab"[i % 2], a) for i, (a, b) in enumerate(WORDS)]
    text = saved(["age", "Cured", "ward", "sex"], lines)
    assert cells(cli, text, "--rows", "sex", "--columns", "cured") == TABLE
    by_ward = cells(cli, text, "--rows", "ward,sex", "--columns", "cured")
    assert by_ward == [[5, 4], [4, 4], [2, 6], [1, 6]]
    assert cells(cli, saved([], lines), "--rows", 4, "--columns", 2) == TABLE
    assert cells(cli, "yes,no,sex\n9,8,m\n3,12,m2", "--rows", "sex") == TABLE
