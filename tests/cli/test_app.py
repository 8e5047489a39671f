import pytest

from exactmdl.exact import Undecided
from tests.cli.commands.reference import COINS, EXAMPLES


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("nonsense", "No such command"),
        ("counts", "Missing argument"),
        ("counts 3", "a count for each symbol"),
        ("counts -3 7", "Count 1 is -3"),
        ("counts 3 2.7", "whole number"),
        ("counts 1/0 7", "divides by zero"),
        ("counts 1e999999999 7", "Too many digits"),
        ("counts 3 7 --digits 1e9", "Too many digits"),
        ("counts 3 7 --digits -1", "--digits is -1"),
        ("counts 3 7 --unit bytes", "'bits', 'nats'"),
        ("counts 3 7 --jsn", "--json"),
        ("integer -5", "--signed"),
        ("integer 0", "start at 1"),
        ("integer 1.5 --constant 3", "--constant"),
        ("table -3", "minus sign"),
        ("table missing\x1b.csv", r"Cannot read missing\x1b.csv"),
        ("table docs", "Cannot read docs"),
        (f"predict {COINS} 012", "'2'"),
        (f"predict {COINS} 0 --history-file x", "not both"),
        (f"predict {COINS} {'0' * 10_001} --trace", "steps in a trace"),
        ("loss", "either CLASS_FILE or --example"),
        ("loss --example 17 --size 2", "--size"),
        ("loss --example 8 --size 1e9", "Too many models"),
        ("loss --example 8 --horizon 1e999", "steps in a horizon"),
        (f"loss {COINS} --truth x", "fair, light, heavy"),
        ("predict - -", "not both"),
        (f"regression {EXAMPLES}nile.csv -y flow --lags 1 --degree 1", "only one"),
        (f"regression {EXAMPLES}stackloss.csv -y loss --degree 1", "one regressor"),
        (f"regression {EXAMPLES}nile.csv -y flow -x flow", "is the response"),
        (f"sequence {EXAMPLES}sunspots.txt --alphabet UX", "'D'"),
    ],
    ids=lambda text: text[:40],
)
def test_bad_input_gets_status_2_and_one_line(cli, line, message):
    assert message in cli.error(*line.split())


def test_an_undecided_digit_leaves_no_partial_report(cli, monkeypatch):
    def undecided(*arguments):
        raise Undecided("No proof\nwas found.")

    monkeypatch.setattr("exactmdl.cli.output.render.number_text", undecided)
    assert cli.error("counts", 3, 7) == "exactmdl: No proof was found.\n"


def test_version_and_help(cli):
    assert cli.text("--version").startswith("exactmdl 0.")
    assert cli.text() == cli.text("--help")
    assert "--digits" in cli.text("table", "-h")
