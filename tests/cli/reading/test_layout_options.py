"""Advice works: every choice that a message offers can be followed, and gives what it says."""

import ast
from pathlib import Path

import pytest

from exactmdl.cli import reading
from tests.saved_files.grading import advice, outcome

TABLE, REGRESSION = ["table", "-"], ["regression", "-"]
SERIES, VERIFY = [*REGRESSION, "--lags", "1"], ["verify", "log_binomial", "--results", "-"]
SURVEY = "m,yes\n" * 4 + "m,no\n" * 2 + "w,yes\n" + "w,no\n" * 3
ASKED = "sex,cured\n" + SURVEY
SURVEYED = [[4, 2], [1, 3]]

# A command, a file, and what each of the choices gives in turn: a table, or a clean file.
# None is a further question for the response, and ... stands for choices that are not followed.
CASES = [
    (TABLE, "0,1\n41,38\n36,45", [[41, 38], [36, 45]], [[0, 1], [41, 38], [36, 45]]),
    (TABLE, "clinic,a,b\n14,9,21\n7,12,5", [[9, 21], [12, 5]], [[14, 9, 21], [7, 12, 5]]),
    (
        TABLE,
        ",clinic,a,b\n0,14,9,21\n1,7,12,5",
        [[9, 21], [12, 5]],
        [[14, 9, 21], [7, 12, 5]],
    ),
    (TABLE, "3\t4\n4\t41\t22\n6\t28\t23", [[41, 22], [28, 23]]),
    (TABLE, "b   3   4\na\n4  41  22\n6  28  23\n", [[41, 22], [28, 23]]),
    (TABLE, "ok,0,1\nsex,,\n1,11,25\n2,30,12", [[11, 25], [30, 12]]),
    (
        TABLE,
        "g,a,b\nMen,,\nold,9,8\nyoung,3,1\nAll,12,9",
        [[9, 8], [3, 1]],
        [[0, 0], [9, 8], [3, 1]],
    ),
    (TABLE, "g,a,b,Year\nm,9,8,2019\nw,3,1,2021", [[9, 8], [3, 1]], [[9, 8, 2019], [3, 1, 2021]]),
    (TABLE, "g,h,n,pct\nm,a,9,53\nm,b,8,47\nw,a,3,75\nw,b,1,25", [[9, 8], [3, 1]], ...),
    (TABLE, "g,a,b\nTotal knee,9,8\nTotal hip,3,1\nPartial,7,9", [[9, 8], [3, 1], [7, 9]]),
    (REGRESSION, "x,y\n2,3\n5,4\n3,5\n10,8\n5,5", "x,y\n2,3\n5,4\n3,5\n10,8", ...),
    (SERIES, "t,y\n2001,8\n2002,3\n2003,2\nChange,-6", "y\n8\n3\n2", "y\n8\n3\n2\n-6"),
    (TABLE, "Count of b,b,\na,14,7\nm,9,8\nw,3,1", [[9, 8], [3, 1]], [[14, 7], [9, 8], [3, 1]]),
    (TABLE, "Table 1\n41 22 7\n28 23 5", [[41, 22, 7], [28, 23, 5]]),
    (
        TABLE,
        "p,1,2\nq,3,5\n\nx,a,b,c\nm,1,2,4\nw,4,5,6\no,3,3,3",
        [[1, 2, 4], [4, 5, 6], [3, 3, 3]],
    ),
    (
        TABLE,
        "Count,Labels,\n,3,4\n0,42,33\n1,2,52",
        [[42, 33], [2, 52]],
        [[3, 4], [42, 33], [2, 52]],
    ),
    (TABLE, "m;1.000;2.000\nw;3.000;5.000", [[1, 2], [3, 5]], [[1000, 2000], [3000, 5000]]),
    (TABLE, "m,1.198,4.000\nw,3.000,5.000", [[1198, 4000], [3000, 5000]]),
    (TABLE, "a,b,sex\n9,8,m\n3,12,m2", [[9, 8], [3, 12]]),
    (TABLE, "g,a,b\nm,9,8\nw,3,12\nm,1,1", [[10, 9], [3, 12]]),
    (
        TABLE,
        "9,8,17\n3,12,15\n12,20,32",
        [[9, 8], [3, 12]],
        [[9, 8, 17], [3, 12, 15], [12, 20, 32]],
    ),
    (
        TABLE,
        "g,a,b,Total\nm,9,8,17\nw,3,1,4\no,12,9,21",
        [[9, 8], [3, 1]],
        [[9, 8], [3, 1], [12, 9]],
    ),
    (TABLE, "g,Like,Share\nm,9,8\nw,3,1\nTotal,12,9", [[9, 8], [3, 1]]),
    (TABLE, "g,h,share\nm,a,9\nm,b,8\nw,a,3\nw,b,1", [[9, 8], [3, 1]]),
    (TABLE, SURVEY.replace("\n", ",T\n"), SURVEYED),
    (TABLE, "Survey,May\n" + ASKED, SURVEYED, [[1, 0, 0], [0, 4, 2], [0, 1, 3]]),
    (TABLE, "Table,1\n" + SURVEY, SURVEYED, [[1, 0, 0], [0, 4, 2], [0, 1, 3]]),
    (TABLE, ASKED + "Total,10", SURVEYED, [[4, 2, 0], [1, 3, 0], [0, 0, 1]]),
    (TABLE, ASKED + "w,NA\nm,no", [[4, 3], [1, 3]], [[4, 3, 0], [1, 3, 1]]),
    (TABLE, ASKED + "w,No", [[4, 2], [1, 4]], [[4, 2, 0], [1, 3, 1]]),
    (REGRESSION, "1,5\n2,25\n4,5", "y\n1.5\n2.25\n4.5", None),
    (REGRESSION, "y,x,sex\n1,2,m\n3,7,m\n4,4,w", "y,x\n1,2\n3,7\n4,4"),
    (
        REGRESSION,
        "Lfd,x,y\n1,5,2\n2,3,4\n3,9,7",
        "x,y\n5,2\n3,4\n9,7",
        "t,x,y\n1,5,2\n2,3,4\n3,9,7",
    ),
    (REGRESSION, "s,y\na,1\nb,3\nMean,2", "y\n1\n3", "y\n1\n3\n2"),
    (REGRESSION, "x,y\n20240131,0\n20240202,3", "x,y\n0,0\n2,3", "x,y\n20240131.0,0\n20240202.0,3"),
    ([*REGRESSION, "-x", "d"], "d,y\n1/1/24,0\n1/2/24,3", "x,y\n0,0\n31,3", "x,y\n0,0\n1,3"),
    (SERIES, "t,y\n3,8\n2,3\n1,2\n0,1", "y\n1\n2\n3\n8", "y\n8\n3\n2\n1"),
    (SERIES, "t,y\n0,NA\n1,8\n2,3\n3,2\n4,***", "y\n8\n3\n2"),
]


def result(report):
    if "table" in report:
        return [list(map(int, row)) for row in report["table"]["cells"]]
    return [model["squared_errors"] for model in report["models"]], [
        row["exact"] for row in report["estimate"]
    ]


@pytest.mark.parametrize("case", CASES, ids=[text[:20] for _, text, *_ in CASES])
def test_each_choice_gives_what_it_says(case):
    command, text, *expected = case
    command = command if command is TABLE else [*command, "--fit", "largest"]
    offers = advice(outcome(command, text.encode()))
    if expected[-1] is ...:
        offers, expected = offers[:1], expected[:1]
    for options, right in zip(offers, expected, strict=True):
        report = outcome(command + options, text.encode())
        if right is None:
            assert "with --response" in report
        elif isinstance(right, str):
            clean = [word for word in command if word not in ("-x", "d")]
            assert result(report) == result(outcome(clean, right.encode()))
        else:
            assert result(report) == right


RESULTS = b"10,3,6.906890595608519\n5,2,3.321928094887362"
ROW_NUMBERS = b"id,y\n1,2\n2,4\n3,9"


def test_results_can_be_taken_in_order():
    (options,) = advice(outcome(VERIFY, RESULTS))
    assert outcome(VERIFY + options, RESULTS)["conclusion"].startswith("It is within 4 ulps")


def test_row_numbers_are_left_out_or_are_a_trend():
    reports = [
        outcome(REGRESSION + o, ROW_NUMBERS) for o in advice(outcome(REGRESSION, ROW_NUMBERS))
    ]
    assert [(r["input"]["regressors"], r["input"]["observations"]) for r in reports] == [
        ([], "3"),
        (["id"], "3"),
    ]


def purposes():
    """What each choice in the source says it does, up to the first part that varies."""
    for path in Path(reading.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "Choice":
                purpose = getattr(node.args[0], "values", node.args)[0]
                if isinstance(purpose, ast.Constant):
                    yield purpose.value


def test_every_choice_in_the_source_is_offered_by_some_case():
    cases = [(command, text.encode()) for command, text, *_ in CASES]
    cases += [(VERIFY, RESULTS), (REGRESSION, ROW_NUMBERS)]
    messages = "".join(outcome(*case) for case in cases)
    found = set(purposes())
    assert len(found) > 30
    assert [purpose for purpose in found if purpose not in messages] == []


def test_two_doubts_are_settled_at_once():
    text = b"0,1,2\n1,15,26\n2,37,18"
    offers = advice(outcome(TABLE, text))
    assert result(outcome(TABLE + offers[0], text)) == [[15, 26], [37, 18]]
    assert all(isinstance(outcome(TABLE + options, text), dict) for options in offers)


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ("--rows a --columns b --count n", "a,b,n\nyes,yes,n/a\nyes,no,1\nno,yes,2\nno,no,8"),
        ("", "g,a,b\nm,1,2\nw,3,4\ng,a,b\no,5,6"),
        ("", "g,a,b\nm,9,8\nw,3,1\nTotal,12,9\nPercent,57,43"),
        ("", "g,a,b,c\nm,9,8,<5\nw,3,1,*"),
        ("", "g,a,b\nNorth,5,7\nLeeds,1,4\nYork,4,3\nSouth,2,6\nBath,2,6\nTotal,7,13"),
        ("", "g,a,b\nm,1,2\nw,few,many\no,5,6"),
    ],
)
def test_no_advice_is_given_where_none_would_work(cli, options, text):
    assert "--" not in cli.error("table", "-", *options.split(), stdin=text)
