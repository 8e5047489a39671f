from decimal import Decimal
from fractions import Fraction
from math import factorial, prod

import mpmath

from tests.cli.commands.reference import EXAMPLES, bits, digits


def test_berkeley(cli):
    test = cli.json("table", EXAMPLES + "berkeley.csv")["test"]
    base = Fraction(6, factorial(4526 + 3))
    free = base * prod(map(factorial, [1198, 1493, 557, 1278]))
    independent = base**2 * prod(factorial(n + 1) for n in [2691, 1835, 1755, 2771])
    assert (Decimal(test["null"]), Decimal(test["alternative"])) == (bits(independent), bits(free))
    assert test["g_statistic"].startswith("93.4494071957309023")
    assert test["accepts_null"] is False


def test_the_report_shows_how_the_file_was_read(cli):
    text = cli.text("table", "-", stdin="Title\n;a;b\nm;1;2\nw;3;5\nTotal;4;7\n")
    for part in (
        "2 × 2",
        "semicolon",
        "Skipped lines    1",
        "first row, first column",
        "row 'Total'",
    ):
        assert part in text


def test_what_the_row_tells_of_the_column(cli):
    facts = cli.json("table", "-", stdin="2,0\n0,2")["information"]
    assert [facts[key] for key in ("entropy", "conditional_entropy", "mutual_information")] == [
        *"101"
    ]
    # The NML sums of 2 and 4 tosses are 5/2 and 103/32; that of 4 symbols among 4 is 437/32.
    expected = [Fraction(2, 103), Fraction(4, 25), Fraction(103, 437)]
    assert [Decimal(facts[key]) for key in ("nml", "fnml", "qnml")] == list(map(bits, expected))
    assert cli.json("table", "-", stdin="0,0\n0,0")["information"] == {}


def test_g_within_strata_is_the_sum_over_them(cli):
    text = "ward,sex,yes,no\nA,m,3,0\nA,w,0,3\nB,m,2,4\nB,w,5,10\nC,m,7,1\n"
    value = cli.json("table", "-", stdin=text)["test"]["conditional_g_statistic"]
    assert Decimal(value) == digits(lambda: 12 * mpmath.log(2))
