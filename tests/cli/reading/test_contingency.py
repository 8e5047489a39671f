"""Tables as people save them give the clean table, or a message that names the cause."""

import csv
import io
from contextlib import suppress
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactmdl.cli.reading.contingency import read_counts_table
from exactmdl.cli.reading.extent import DELIMITERS
from exactmdl.cli.reading.files import FileText
from exactmdl.cli.reading.layout_options import LayoutOptions, read_or_advise
from exactmdl.cli.reading.tally import LabelledCounts, joined
from exactmdl.exact import ExactMDLError, InvalidInput, TooLarge

BERKELEY = [[1198, 1493], [557, 1278]]
CLEAN = "sex,admitted,rejected\nmen,1198,1493\nwomen,557,1278\n"


def lines(rows):
    return "\n".join(",".join(map(str, row)) for row in rows)


def read(text, **options):
    reader = partial(read_counts_table, FileText("t.csv", text))
    (rows, columns, cells), _ = read_or_advise(reader, LayoutOptions(**options))
    return LabelledCounts(list(map(joined, rows)), list(map(joined, columns)), cells)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.strip(),
        *(CLEAN.replace(",", mark) for mark in (";", "\t", " ", "   ", "|", " , ", ",\t", " ; ")),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Admissions in 1973\n" + CLEAN,
        "Admissions, 1973\n\n" + CLEAN,
        "Admissions,,\n,,\n" + CLEAN,
        "Berkeley; graduate admissions\n,Decision,\n" + CLEAN,
        "Admissions at Berkeley\n" + CLEAN.replace(",", " "),
        "Table 1\n" + CLEAN.replace(",", " "),
        "Results of 1973\n\n" + CLEAN.replace(",", " "),
        "# made in 1973\n" + CLEAN.replace(",", " "),
        CLEAN + "Source: Bickel, 1975\n",
        CLEAN + "\nAll six departments\n",
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", ",,\n,,,,\n"),
        ",sex,,admitted,rejected\n,men,,1198,1493\n,women,,557,1278\n",
        ',admitted,rejected\nmen,"1,198","1,493"\nwomen,557,"1,278"\n',
        ";admitted;rejected\nmen;1198,0;1.493,0\nwomen;557,0;1278,0\n",
        ";admitted;rejected\nmen;1 198;1\u202f493\nwomen;557;1'278\n",
        '"admitted" "rejected"\n"men" 1198 1493\n"women" 557 1278\n',
        CLEAN + "Total,1755,2771\n",
        CLEAN + ",1755,2771\n",
        "sex,admitted,rejected\nAll,1755,2771\nmen,1198,1493\nwomen,557,1278\n",
        ",admitted,rejected,TOTAL\nmen,1198,1493,2691\nwomen,557,1278,1835\nSum,1755,2771,4526\n",
        ",admitted,rejected,Total\nmen,1198,1493,2691\nwomen,557,1278,1835\nTotal,1755,2771,\n",
        "sex,decision,n\nmen,admitted,1198\nmen,rejected,1493\nwomen,admitted,557\n"
        "women,rejected,1278\nTotal,,4526",
        '"","sex","decision","Freq"\n"1","men","admitted",1198\n"2","women","admitted",557\n'
        '"3","men","rejected",1493\n"4","women","rejected",1278\n',
        "id,sex,decision,n\n1,men,admitted,1198\n2,men,rejected,1493\n3,women,admitted,557\n"
        "4,women,rejected,1278\n",
        ",sex,admitted,rejected\n0,men,1198,1493\n1,women,557,1278\n",
        "Berkeley, graduates, autumn\n\n" + CLEAN,
        CLEAN + "n = 4526\n",
        CLEAN + "Counts are of applications.\n",
        CLEAN + "\nAs counted by Bickel, Hammel, O'Connell\n",
        CLEAN + "Quelle: Bickel\n",
        *(CLEAN + f"{total},1755,2771" for total in ("Yhteensä", "Итого", "合計", "Razem")),
        ";admitted;rejected\nmen;1.198;1.493\nwomen;557;1.278\n",
        "\tadmitted\trejected\nmen\t1,198\t1,493\nwomen\t557\t1,278\n",
        "sex,admitted,rejected,Notes\nmen,1198,1493,checked\nwomen,557,1278,\n",
    ],
)
def test_saved_forms_give_the_clean_table(text):
    assert read(text) == (["men", "women"], ["admitted", "rejected"], BERKELEY)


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
    ("text", "message", "options"),
    [
        ("x,1973,1974\nm,1198,1493\nw,557,1278", "--header", {"header": True}),
        ("x,Like,Share\nm,1198,1493\nw,557,1278", "--totals none", {"totals": "none"}),
        ("1973,1974\n1198,1493\n557,1278", "--header", {"header": True}),
        ("x,a,b\n10,1198,1493\n20,557,1278", "--row-labels", {"row_labels": True}),
        ("1973,1198,1493\n1974,557,1278", "--row-labels", {"row_labels": True}),
        ("1198,1493\n557,1278\n1755,2771", "last row is the sum", {"totals": "row"}),
        ("1198,1493,2691\n557,1278,1835", "last column is the sum", {"totals": "column"}),
        ("1198,1493,2691\n557,1278,1835\n1755,2771,4526", "--totals", {"totals": "both"}),
        ("ward,a,b\n104,1198,1493\n17,557,1278", "--row-labels", {"row_labels": True}),
        ("s,Aufnahme,a,b\nm,1973,1198,1493\nw,1974,557,1278", "--rows", {"rows": ["s,Aufnahme"]}),
        ("s,year,a,b\nm,73,1198,1493\nw,73,557,1278", "--rows", {"rows": ["s,year"]}),
        (",s,a,b\n0,1,1198,1493\n1,2,557,1278", "--rows", {"rows": ["s"]}),
        (CLEAN + "Everyone,1755,2771", "last row is the sum", {"totals": "row"}),
        (CLEAN + "Total,1755,2770", "'Total' is not the sum", {"totals": "row"}),
        ("Berkeley, graduates, autumn\n" + CLEAN, "--skip", {"skip": 1}),
        ("d,s,a,b\nA,m,1000,1400\nA,w,557,1278\nB,m,198,93", None, {"by": "S"}),
        ("d,s,r,n\nA,m,y,1000\nA,m,n,1493\nA,w,y,557\nB,w,n,1278\nB,m,y,198", None, {"by": "s"}),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(text, message, options):
    if message:
        with pytest.raises(InvalidInput, match=message):
            read(text)
    assert read(text, **options).cells == BERKELEY


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("557", ""), r"row 3, column 2 \('admitted'\): the cell is empty"),
        (CLEAN.replace("1493", "14g3"), r"row 2, column 3 \('rejected'\): '14g3' is not a number"),
        (CLEAN.replace("1198,1493", "n/a,n/a"), "row 2, column 2"),
        (CLEAN.replace("557", "-557"), "row 3, column 2.*not a count"),
        (CLEAN.replace("557", "55.7"), "row 3, column 2.*not a count"),
        (CLEAN.replace("557", "55%"), "row 3, column 2"),
        (CLEAN.replace("1198", "1,198"), "row 2: it has 4 cells"),
        ("s,a,b\nm,1,198,493\nw,1,557,278", "row 2: it has 4 cells"),
        (CLEAN + "other\n", "row 4, column 2"),
        (CLEAN + "other;3;4\n", "row 4, column 2"),
        (CLEAN + '"other,3,4\n', "row 4: a quotation mark is never closed"),
        (CLEAN + "\n" + CLEAN, "row 5, column 2"),
        (CLEAN + "\nx,a,b,c\nm,1,2,4\nw,4,5,6\no,3,3,3", "row 2: numbers stand above"),
        (CLEAN + "men,3,4", "several rows are labelled 'men'"),
        ("x,a,b,c\nm,?,1,2\nw,?,3,5", "row 2, column 2"),
        (",7,3\n4,5,6\n9,8,2", "row 1, column 1: the cell is empty"),
        ("1,\n3,4\n5,6", "row 1, column 2: the cell is empty"),
        ("1,2\n3,4,9\n5,6,1", "row 2: it has 3 cells, but row 1 has 2"),
        ("1,2\nx,4\n5,6", "row 2, column 1"),
        ("d,s,a,b\nA,m,1,2\nA,w,3,4\nA,Total,4,6\nB,m,1,1", "row 4: this is a subtotal"),
        (CLEAN + "Total applicants,1755,2770", "is not the sum"),
        (CLEAN + "%,39,61", "row '%' holds no counts"),
        (CLEAN + "Mean,878,1386", "row 'Mean' holds no counts"),
        ("x,a,b,% a\nm,1,2,33\nw,3,4,43", "column '% a' holds no counts"),
        ("x,a,b,c\nm,1,2,few\nw,3,4,few", "row 2, column 4.*--rows"),
        ("m;1.198;1.493\nw;2.557;1.278", "--decimal comma"),
        ("m\t1,198\t1,493\nw\t2,557\t1,278", "--decimal point"),
        (",sex,n\n0,m,5\n1,w,7", "1 column of counts"),
        ("yr,a,b\n2019,1,2\n2019,3,5\n2020,3,9", "--by"),
        ("rating,5,3,1\nm,5,7,1\nw,4,4,9", "--header"),
        ("x,a,b\nm\nw,3,4\no,5,7", "row 2, column 2"),
        ("x,a,b\nm,,5\nw,3,4\nTotal,4,9", "row 2, column 2.*the cell is empty"),
        ("g,a,b,pct_a\nm,1,2,33\nw,3,4,43", "column 'pct_a' holds no counts"),
        ("g,a,b\nNorth,5,7\nLeeds,1,4\nYork,4,3\nSouth,2,6\nBath,2,6", "subtotals"),
        ("a,b\n1,2", "1 row of counts"),
        ("a,b\nc,d", "no column holds counts"),
        ("", "no rows"),
    ],
)
def test_a_faulty_file_is_refused_with_its_place(text, message):
    with pytest.raises(InvalidInput, match=message):
        read(text)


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


@pytest.mark.parametrize("codes", [(0, 1), (1, 0), (18, 19), (10, 20), (2, 7, 30), (4, 6, 8)])
def test_a_first_row_or_column_of_codes_is_in_doubt(codes):
    cells = [row[: len(codes)] for row in ([41, 22, 29], [28, 23, 42], [38, 32, 47])]
    across, down = lines([codes, *cells]), lines(zip(codes, *cells, strict=True))
    for text, option in (across, "--header"), (down, "--row-labels"):
        with pytest.raises(InvalidInput, match=option):
            read(text)
    assert read(across, header=True).cells == cells
    assert read(down, row_labels=True).transposed().cells == cells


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


def test_a_table_that_pandas_printed():
    assert read("b   3   4\na        \n4  41  22\n6  28  23") == (
        ["4", "6"],
        ["3", "4"],
        [[41, 22], [28, 23]],
    )


def test_equal_lines_are_still_separate_rows():
    text = 'd,s,a,b\nA,m,5,7\n,w,1,2\n"B",m,5,9\n,w,1,2'
    for form, outer in (text, "B"), (text.replace("B", "B\nC"), "B\nC"):
        assert read(form).rows == ["A / m", "A / w", f"{outer} / m", f"{outer} / w"]


def test_a_category_of_zeros_is_kept():
    assert read("x,a,b,c\nm,1,0,2\nw,0,0,0\no,4,0,3").cells == [[1, 0, 2], [0, 0, 0], [4, 0, 3]]


def test_an_empty_cell_is_zero_where_a_total_proves_it():
    assert read("x,a,b\nm,,5\nw,3,4\nTotal,3,9").cells == [[0, 5], [3, 4]]


def test_a_row_that_only_happens_to_be_a_sum_can_be_counted():
    assert read("1,3\n3,4\n4,7", totals="none").cells == [[1, 3], [3, 4], [4, 7]]


@pytest.mark.parametrize(
    "cells", [[[1, 2, 4], [4, 5, 6]], [[0, 1], [4, 2]], [[0, 0], [0, 0]], [[13, 3, 7], [3, 3, 1]]]
)
def test_small_typed_tables_are_all_counts(cells):
    assert read("\n".join(",".join(map(str, row)) for row in cells)).cells == cells


def test_a_huge_cell_is_refused_with_its_place():
    with pytest.raises(TooLarge, match="row 3, column 2"):
        read(CLEAN.replace("557", "1e999999999"))


@st.composite
def saved_tables(draw):
    r, s = draw(st.integers(2, 4)), draw(st.integers(2, 4))
    line = st.lists(st.integers(0, 9) | st.integers(0, 10**7), min_size=s, max_size=s)
    cells = draw(st.lists(line, min_size=r, max_size=r))
    rows = [list(row) for row in cells]
    names = [f"column {j}" for j in range(s)], [f"row, {i}" for i in range(r)]
    if draw(st.booleans()):
        rows.append([sum(column) for column in zip(*rows, strict=True)])
        names[1].append("Total")
    if draw(st.booleans()):
        rows = [[*row, sum(row)] for row in rows]
        names[0].append("Total")
    group = draw(st.sampled_from(["", ",", " "]))
    rows = [[f"{n:,}".replace(",", group) for n in row] for row in rows]
    rows = [["", *names[0]], *([name, *row] for name, row in zip(names[1], rows, strict=True))]
    title = draw(st.sampled_from([[], [["Table 1"]], [["Counts, 2020; final"], []]]))
    file = io.StringIO()
    delimiter = draw(st.sampled_from(list(DELIMITERS.values())))
    quoting = csv.QUOTE_ALL if delimiter == " " else csv.QUOTE_MINIMAL
    csv.writer(file, delimiter=delimiter, lineterminator="\n", quoting=quoting).writerows(
        title + rows
    )
    return file.getvalue(), cells


@settings(max_examples=5 * settings().max_examples)
@given(saved_tables())
def test_a_labelled_table_is_read_rightly_or_the_message_names_an_option(saved):
    text, cells = saved
    try:
        assert read(text).cells == cells
    except InvalidInput as error:
        assert "--totals" in str(error) or "--decimal" in str(error)


PIECES = [*',,,;\t \n\n\n"|#.-', "1", "20", "0", "1,5", "2019", "a", "b c", "Total", "NA", "1e9"]
PIECES += ["id", "n", "note", "2+"]


@settings(max_examples=20 * settings().max_examples)
@given(
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join),
    st.fixed_dictionaries(
        {},
        optional={
            "header": st.booleans(),
            "row_labels": st.booleans(),
            "skip": st.integers(0, 3),
            "totals": st.sampled_from(["none", "both"]),
            "by": st.just("a"),
        },
    ),
)
def test_any_text_gives_a_table_or_our_own_error(text, options):
    with suppress(ExactMDLError):
        rows, columns, cells = read(text, **options)
        assert len(rows) > 1 < len(columns)
        assert [len(row) for row in cells] == [len(columns)] * len(rows)
