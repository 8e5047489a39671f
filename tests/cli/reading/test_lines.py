"""One observation, or one count, a line: read rightly, or refused with advice that works."""

import random

import pytest

from tests.saved_files.grading import advice

TABLE = [[9, 8], [3, 12]]


def cells(cli, text, *options):
    report = cli.json("table", "-", *options, stdin=text)
    return [list(map(int, row)) for row in report["table"]["cells"]]


def observations(rows="mw", columns=("yes", "no"), table=TABLE):
    return [
        (rows[i], columns[j])
        for i, counts in enumerate(table)
        for j, count in enumerate(counts)
        for _ in range(count)
    ]


def saved(header, lines, mark=","):
    return "".join(mark.join(map(str, line)) + "\n" for line in [header, *lines] if line)


def numbered(lines, name="{}"):
    return [(name.format(i), *line) for i, line in enumerate(lines, 1)]


WORDS, CODES = observations(), observations("12", "01")
RAW = saved(["sex", "cured"], WORDS)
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


def test_a_pair_that_is_not_listed_is_zero(cli):
    assert cells(cli, "treatment,outcome,patients\n0,0,9\n0,1,8\n1,1,12") == [[9, 8], [0, 12]]


def test_a_word_alone_only_raises_a_doubt(cli):
    lines = "14,0,16\n0,0,0\n4,1,9\n5,0,5\n14,0,20\n16,1,20"
    assert len(cells(cli, "p,q,r\n" + lines)) == 6
    assert "--count n" in cli.error("table", "-", stdin="n,q,r\n" + lines)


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


def test_the_options_name_any_columns(cli):
    lines = [(30 + i % 9, b, "ab"[i % 2], a) for i, (a, b) in enumerate(WORDS)]
    text = saved(["age", "Cured", "ward", "sex"], lines)
    assert cells(cli, text, "--rows", "sex", "--columns", "cured") == TABLE
    by_ward = cells(cli, text, "--rows", "ward,sex", "--columns", "cured")
    assert by_ward == [[5, 4], [4, 4], [2, 6], [1, 6]]
    assert cells(cli, saved([], lines), "--rows", 4, "--columns", 2) == TABLE
    assert cells(cli, "yes,no,sex\n9,8,m\n3,12,m2", "--rows", "sex") == TABLE


def test_what_only_looks_missing_or_misspelt_can_be_kept(cli):
    text = saved(["gene", "region"], observations(["Aa", "aa"], ["EU", "NA"]))
    assert cells(cli, text, "--missing", "keep", "--spellings", "keep") == TABLE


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


def test_an_unknown_word_never_selects_another_reading(cli):
    """Whatever its headings, a file of numbers has at most one reading that needs no option."""
    generator = random.Random(0)
    firsts, lasts = ["id", "index", "dose", "year", "rownames", "Qux"], ["n", "Freq", "Quux"]
    settled = 0
    for _ in range(40):
        size, width = generator.randint(3, 6), generator.randint(1, 2)
        first = generator.choice([range(1, size + 1), generator.sample(range(3, 20), size)])
        middle = [[generator.randint(0, 1 + i % 2) for _ in range(width)] for i in range(size)]
        lines = [(a, *b, generator.randint(5, 30)) for a, b in zip(first, middle, strict=True)]
        outcomes = [
            cli("table", "-", "--json", stdin=saved([a, *"pq"[:width], b], lines))
            for a, b in zip(firsts, lasts * 2, strict=True)
        ]
        readings = {out.partition('"cells"')[2] for status, out, _ in outcomes if not status}
        *known, unknown = (status for status, _, _ in outcomes)
        assert len(readings) <= 1 or unknown
        settled += bool(unknown) and not all(known)
    assert settled > 10


@pytest.mark.parametrize("mark", ["\t", ";"])
@pytest.mark.parametrize("answers", [("Source A", "It was fine, thanks."), ("1,5", "2,5")])
def test_no_line_of_a_survey_is_taken_for_a_title_or_a_note(cli, mark, answers):
    lines = [("", a, b, "") for a, b in observations(answers, ("none", "3"))]
    lines[-1] = (*lines[-1][:3], "Too long, I think.")
    text = saved(["town", "p", "q", "comment"], lines, mark)
    assert cells(cli, text, "--rows", "p", "--columns", "q") == TABLE
