"""Tables as people save them give the clean table, or a message that names the cause."""

import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactmdl.cli.reading.extent import DELIMITERS
from exactmdl.exact import ExactMDLError, InvalidInput
from tests.cli.reading.tables import BERKELEY, CLEAN, PIECES, read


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


def test_a_category_of_zeros_is_kept():
    assert read("x,a,b,c\nm,1,0,2\nw,0,0,0\no,4,0,3").cells == [[1, 0, 2], [0, 0, 0], [4, 0, 3]]


def test_an_empty_cell_is_zero_where_a_total_proves_it():
    assert read("x,a,b\nm,,5\nw,3,4\nTotal,3,9").cells == [[0, 5], [3, 4]]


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
