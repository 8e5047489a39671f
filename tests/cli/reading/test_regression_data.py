"""Regression data as people save it."""

from contextlib import suppress
from fractions import Fraction
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactmdl.cli.reading.files import FileText
from exactmdl.cli.reading.layout_options import LayoutOptions, read_or_advise
from exactmdl.cli.reading.regression_data import read_data
from exactmdl.exact import ExactMDLError, InvalidInput
from tests.cli.reading.tables import PIECES

CLEAN = "y,x\n0.1,1200\n-2.5,3\n4,5\n7,1\n"
Y, X = [Fraction(1, 10), Fraction(-5, 2), 4, 7], [1200, 3, 5, 1]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def read(text, **options):
    return read_or_advise(partial(read_data, FileText("d.csv", text)), LayoutOptions(**options))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        EUROPEAN,
        EUROPEAN.replace("1200", "1.200"),
        EUROPEAN.replace(";", "\t"),
        EUROPEAN.replace(";", " "),
        CLEAN.replace("1200", '"1,200"'),
        CLEAN.replace("1200", "1.2E+03").replace("-", "−"),
        CLEAN.replace("y,x", " Y , X "),
        "Measurements of 2024\n\n" + CLEAN,
        'y,x\n"0,1",1200\n"-2,5",3\n4,5\n7,1\n',
        "x,y\n1200,0.1\n3,-2.5\n5,4\n1,7\n",
        ",y,x\n0,0.1,1200\n1,-2.5,3\n2,4,5\n3,7,1\n",
        '"y" "x"\n"1" 0.1 1200\n"2" -2.5 3\n"3" 4 5\n"4" 7 1\n',
        "site,y,x\na,0.1,1200\nb,-2.5,3\nc,4,5\nd,7,1\nTotal,8.6,1209\n",
        "site,y,x\nTotal,8.6,1209\na,0.1,1200\nb,-2.5,3\nc,4,5\nd,7,1\n",
        ",Unnamed: 0,y,x\n0,0,0.1,1200\n1,1,-2.5,3\n2,2,4,5\n3,3,7,1\n",
        "rownames,y,x\n1,0.1,1200\n2,-2.5,3\n3,4,5\n4,7,1\n",
        '"y","x"\n"1",0.1,1200\n"2",-2.5,3\n"3",4,5\n"4",7,1\n',
        "ID,y,x\n1,0.1,1200\n2,-2.5,3\n3,4,5\n4,7,1\n",
        "y,x,Remarks\n0.1,1200,ok\n-2.5,3,\n4,5,ok\n7,1,\n",
        "y,x,site\n0.1,1200,a\n-2.5,3,b\n4,5,c\n7,1,d\n",
        "     y     x\n0  0.1  1200\n1 -2.5     3\n2    4     5\n3    7     1\n",
        "# " + CLEAN,
        "# " + CLEAN.replace(",", " "),
        "Date,2024-05-01\nOperator,Ann\n\n" + CLEAN,
        CLEAN + "\nMeasured by hand, twice\n",
    ],
)
def test_saved_forms_give_the_clean_columns(text):
    assert read(text).columns == [Y, X]


@pytest.mark.parametrize(
    ("text", "message", "options", "columns"),
    [
        (CLEAN + "8.6,1209", "row 6: it is the sum", {"totals": "row"}, [Y, X]),
        ("s,y\na,1\nb,2\nTotal,4", "not the sum", {"totals": "row"}, [[1, 2]]),
        ("s,y\na,1\nb,2\nMean,9", "no observation", {"totals": "row"}, [[1, 2]]),
        ("y;x\n1,200;3", "--decimal", {"decimal": "comma"}, [[Fraction(6, 5)], [3]]),
        ("y\n1,5\n2,5", "--delimiter", {"delimiter": "semicolon"}, [[1.5, 2.5]]),
        ("y,x,sex\n1,2,m\n3,4,m", "Pass -x x to", {"regressors": ["x"]}, [[1, 3], [2, 4]]),
        ("0\n2.5\n3.0", "--header", {"header": True}, [[2.5, 3]]),
        ("1,5\n2,5", "--delimiter", {"delimiter": "semicolon"}, [[1.5, 2.5]]),
        ("s,y\na,1\nb,2\nMoyenne,1.5", "no observation", {"totals": "row"}, [[1, 2]]),
        (
            "Lfd,x,y\n1,5,2\n2,3,4\n3,9,7",
            "Pass -x x to",
            {"regressors": ["x"]},
            [[2, 4, 7], [5, 3, 9]],
        ),
        (
            "x,y,Lfd\n5,2,1\n3,4,2\n9,7,3",
            "Pass -x x to",
            {"regressors": ["x"]},
            [[2, 4, 7], [5, 3, 9]],
        ),
        ("id,x,y\n7,5,2\n4,3,4", "Pass -x x to", {"regressors": ["x"]}, [[2, 4], [5, 3]]),
        (
            "X,x,y\n1,5,2\n2,3,4\n3,9,7",
            "Pass -x x to",
            {"regressors": ["x"]},
            [[2, 4, 7], [5, 3, 9]],
        ),
        ("id,y\n1,2\n2,4\n3,9", "-x id", {"regressors": ["id"]}, [[2, 4, 9], [1, 2, 3]]),
        ("a,b\n1,2", "--response", {"response": "B"}, [[2], [1]]),
        ("2019,2020\n1,2", "--header", {"header": True, "response": "2020"}, [[2], [1]]),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(text, message, options, columns):
    with pytest.raises(InvalidInput, match=message):
        read(text)
    assert read(text, **options).columns == columns


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace(",3", ","), r"row 3, column 2 \('x'\): the cell is empty"),
        (CLEAN.replace("-2.5", "NaN"), r"row 3, column 1 \('y'\): 'NaN' is not a number"),
        (CLEAN.replace("-2.5", '"-2,5"'), "row 3, column 1.*decimal point"),
        (CLEAN.replace(".", ","), "row 2: it has 3 cells"),
        ("y,x\n1,2,5\n2,3,5", "row 2: it has 3 cells"),
        ("y\n1\n2\n\n3\n4", "row 5: the row above is empty"),
        ("y\noops\n1\n2", "row 2, column 1"),
        ("x,y\n12%,1\n15%,2", "row 2, column 1.*'12%' is not a number"),
        ("x,y\n$12,1\n$15,2", "row 2, column 1"),
        ("x,y\n1.5 kg,1\n2 kg,2", "row 2, column 1"),
        ("Run 3, Monday\n" + CLEAN, "row 2.*--skip 1"),
        ("y,y\n1,2", "2 columns are named 'y'"),
    ],
)
def test_a_faulty_file_is_refused_with_its_place(text, message):
    with pytest.raises(InvalidInput, match=message):
        read(text)


def test_the_ends_of_a_series_are_trimmed_in_the_order_of_time():
    text = "month,y\n2003-03,4\n2003-01,#N/A\n2003-05,\n2003-02,1\n2003-04,9"
    assert read(text, trim=True, lags=1).columns == [[1, 4, 9]]


@pytest.mark.parametrize("trim", [None, True])
def test_a_gap_inside_a_series_is_never_closed(trim):
    with pytest.raises(InvalidInput, match=r"row 4, column 2 \('y'\): 'NA' is not a number.$"):
        read("t,y\n1,NA\n2,5\n3,NA\n4,7", trim=trim, lags=1)


def test_without_a_header_columns_go_by_number():
    assert read("1,5\n2,7", response="2").columns == [[5, 7], [1, 2]]
    assert read("1\n5\n2").columns == [[1, 5, 2]]
    assert read("# A note\n1.5,5.5\n2,7", response="2").columns == [[5.5, 7], [1.5, 2]]


def test_a_series_saved_by_pandas_loses_its_index():
    assert read(",0\n0,2.5\n1,4\n").columns == [[2.5, 4]]


def test_an_index_that_does_not_number_the_rows_is_a_regressor():
    assert read("index,y\n100,1\n104,2").columns == [[1, 2], [100, 104]]


def test_a_label_that_ends_in_a_digit_joins_no_number():
    assert read("site,y\nsite 1,25\nsite 2,5").columns == [[25, 5]]


@settings(max_examples=20 * settings().max_examples)
@given(
    st.lists(st.sampled_from([*PIECES, "y"]), max_size=30).map("".join),
    st.sampled_from([None, "1", "a"]),
    st.sampled_from([None, True, False]),
    st.sampled_from([None, "row", "none"]),
)
def test_any_text_gives_columns_or_our_own_error(text, response, header, totals):
    with suppress(ExactMDLError):
        names, columns, *_ = read(text, response=response, header=header, totals=totals)
        assert [len(column) for column in columns] == [len(columns[0])] * len(names)
        assert columns[0]
