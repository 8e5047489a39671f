from decimal import Decimal
from fractions import Fraction
from math import factorial, prod

from tests.cli.commands.reference import EXAMPLES, bits


def test_berkeley(cli):
    test = cli.json("table", EXAMPLES + "berkeley.csv")["test"]
    base = Fraction(6, factorial(4526 + 3))
    free = base * prod(map(factorial, [1198, 1493, 557, 1278]))
    independent = base**2 * prod(factorial(n + 1) for n in [2691, 1835, 1755, 2771])
    assert (Decimal(test["null"]), Decimal(test["alternative"])) == (bits(independent), bits(free))
    assert test["g_statistic"].startswith("93.4494071957309023")
    assert test["accepts_null"] is False


def test_an_exact_tie_is_reported(cli):
    report = cli.json("table", "-", stdin="\ufeff0,1\r\n4,2\r\n")
    assert (report["test"]["statistic"], report["test"]["null_probability"]) == ("0", "1/12600")
    assert "tie exactly" in report["conclusion"]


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
