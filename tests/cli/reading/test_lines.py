"""One observation, or one count, a line: read rightly, or refused with advice that works."""

import pytest

from tests.cli.reading.tables import CODES, RAW, TABLE, WORDS, cells, observations, saved
from tests.saved_files.grading import advice


def numbered(lines, name="{}"):
    return [(name.format(i), *line) for i, line in enumerate(lines, 1)]


COUNTS = [("m", "yes", 9), ("m", "no", 8), ("w", "yes", 3), ("w", "no", 12)]
CODED_COUNTS = [(1, 1, 9), (1, 2, 8), (2, 1, 3), (2, 2, 12)]


@pytest.mark.parametrize(
    "text",
    [
        RAW,
        *(RAW.replace(",", mark) for mark in ("\t", ";", " ", " | ")),
        "A survey\n" + RAW + "Source: a survey, of course\n",
        "A survey, in May\n\n" + RAW + "\nAll were asked, twice\n",
        RAW.replace("\n", "\n\n", 1),
        RAW.replace("m,yes\n", "m,yes\n\n", 1),
        saved([], WORDS),
        saved(["treated", "cured"], CODES),
        saved(["treated", "cured"], observations(["0.0", "1.0"], ["0.0", "1.0"])),
        saved(["sex", "cured"], observations("mw", "01")),
        saved(["", "treated", "cured"], numbered(CODES)),
        saved(["Lfd", "sex", "cured"], numbered(WORDS)),
        saved(["patient", "sex", "cured"], numbered(WORDS, "P{}")),
        saved(["sex", "cured", "patients"], COUNTS),
        saved([], COUNTS),
        "sex,cured,n\nm,yes,9\n,no,8\nw,yes,3\n,no,12",
        saved(["sex", "cured", 0], COUNTS),
        saved(["dose", "Jahr der Impfung"], observations([10, 20], [2019, 2020])),
        saved(["n", "sex", "cured"], [(n, a, b) for a, b, n in COUNTS]),
        saved(["dose", "year", "fish"], [(10 * a, 2000 + b, n) for a, b, n in CODED_COUNTS]),
        saved(["Zeile", "sex", "cured", "Leute"], numbered(COUNTS)),
        saved(["Zeile", "before", "after", "Freq"], numbered(CODED_COUNTS)),
        saved(["rownames", "before", "after", "Leute"], numbered(CODED_COUNTS)),
        saved(['"Var1"', '"Var2"', '"Freq"'], numbered(COUNTS, '"{}"')),
        saved(["Var1", "Var2", "Freq"], numbered(COUNTS)),
        saved(["sex", "cured", "n"], [*COUNTS, ("Sum", "yes", 12), ("Sum", "no", 20)]),
    ],
)
def test_the_shape_tells(cli, text):
    assert cells(cli, text) == TABLE


def test_codes_are_observations_and_not_twenty_rows_of_counts(cli):
    text = saved(["treated", "cured"], observations("12", "12", [[9, 1], [1, 9]]))
    test = cli.json("table", "-", "--digits", 6, stdin=text)["test"]
    assert (test["g_statistic"], test["accepts_null"]) == ("14.7226", False)
    assert len(cells(cli, text, "--no-row-labels")) == 20


@pytest.mark.parametrize(
    "text",
    [
        saved([], CODES),
        saved([], CODED_COUNTS),
        saved(["Lfd", "treated", "cured"], numbered(CODES)),
        saved(["patient", "treated", "cured"], numbered(CODES, "P{}")),
        saved(["Zeile", "before", "after", "Leute"], numbered(CODED_COUNTS)),
        saved(["sex", "cured", "ward"], [(*line, "east") for line in WORDS]),
        saved(["Leute", "sex", "cured"], [(n, a, b) for a, b, n in COUNTS]),
        saved(["Leute", "sex", "cured"], [(n, a, b) for a, b, n in CODED_COUNTS]),
        saved(["sex", "cured", "n"], [("m", "yes", 4), ("m", "yes", 5), *COUNTS[1:]]),
        saved(["a", "b", "n"], [(1, 1, 4), (1, 1, 5), *CODED_COUNTS[1:]]),
        saved(["sex", "cured", "n"], [*COUNTS, ("Everyone", "", 32)]),
        "A survey, in May\n" + RAW,
        RAW + "Total,32\n",
        RAW + "w,\nNA,no\n",
        RAW + "Asked by Ann,in May\n",
        RAW.replace("w,no", "W,no.", 1),
    ],
)
def test_following_the_advice_gives_the_table(cli, text):
    assert cells(cli, text, *advice(cli.error("table", "-", stdin=text))[0]) == TABLE


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--columns sex", "needs --rows"),
        ("--rows sex --count cured", "needs both"),
        ("--rows sex --columns sex", "different columns"),
        ("--rows age --columns sex", "The names are 'sex', 'cured'"),
    ],
)
def test_options_that_cannot_be_followed(cli, options, message):
    assert message in cli.error("table", "-", *options.split(), stdin=RAW)
