"""Each command against values worked out apart from the library."""

from decimal import Decimal
from fractions import Fraction
from math import factorial, prod

import mpmath
import pytest

from exactmdl.exact import Undecided
from exactmdl.prediction import bounds

EXAMPLES = "docs/examples/"
COINS = EXAMPLES + "coins.toml"


def digits(formula, count=20):
    """A formula in mpmath at a far higher precision, rounded as a report rounds it."""
    with mpmath.workdps(count + 100):
        return Decimal(mpmath.nstr(formula(), count))


def bits(p):
    return digits(lambda: -mpmath.log(mpmath.mpf(p.numerator) / p.denominator, 2))


def by(key, rows):
    return {row[key]: row for row in rows}


def test_integer(cli):
    report = cli.json("integer", 16, "--constant", 3)
    assert report["universal"]["log_star"] == "7"
    assert Decimal(report["universal"]["length"]) == bits(Fraction(1, 2**7 * 3))
    assert report["elias"] == {"gamma": "9", "delta": "9", "omega": "11"}
    assert (
        cli.json("integer", "1.6e1", "--digits", 14)["universal"]["constant"] == "2.8651084158399"
    )


@pytest.mark.parametrize(
    ("arguments", "length"),
    [(["275.233"], "24.8795"), (["-275.233", "--signed"], "25.8795"), (["1.0"], "4.84052")],
)
def test_a_decimal_number(cli, arguments, length):
    assert cli.json("integer", *arguments, "--digits", 6)["decimal"]["length"] == length


def test_counts(cli):
    report = cli.json("counts", 3, 7, "--alpha", "1,1")
    codes = by("code", report["codes"])
    assert codes["Laplace"]["probability"] == codes["Dirichlet"]["probability"] == "1/1320"
    assert Decimal(codes["Laplace"]["length"]) == bits(Fraction(1, 1320))
    assert Decimal(report["test"]["statistic"]) == bits(Fraction(1024, 1320))
    assert report["test"]["accepts_null"] is True
    assert cli.json("counts", 2, 8)["test"]["accepts_null"] is False


def test_huge_counts_in_nats_to_many_digits(cli):
    laplace = cli.json("counts", 0, "1e18", "--unit", "nats", "--digits", 500)["codes"][0]
    assert Decimal(laplace["length"]) == digits(lambda: mpmath.log(10**18 + 1), 500)
    assert laplace["probability"] == f"1/{10**18 + 1}"


def test_stirling_stands_beside_the_exact_value(cli):
    rows = by("name", cli.json("counts", 5, 5, "--stirling")["approximations"])
    assert Decimal(rows["Laplace, exact"]["value"]) == bits(Fraction(1, 11 * 252))
    printed = digits(lambda: 10 + mpmath.log(10, 2) / 2)
    assert Decimal(rows["Laplace, (2.8) as printed"]["value"]) == printed
    report = cli.json("table", EXAMPLES + "berkeley.csv", "--stirling-order", 4)
    first, *_, last = report["approximations"]
    assert (first["value"], last["name"]) == (report["test"]["statistic"], "independence, order 4")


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


def test_sequence(cli):
    report = cli.json("sequence", "-", "--max-order", 3, stdin="0110110110110100")
    denominators = [65536, 194480, 105840, 18000, 8000]
    assert [row["probability"] for row in report["models"]] == [f"1/{q}" for q in denominators]
    assert [row["shortest"] for row in report["models"]] == [False] * 4 + [True]
    assert Decimal(report["complexity"]["predictive"]) == bits(Fraction(1, 24000))
    assert "see --max-order" in report["conclusion"]


@pytest.mark.parametrize(
    "options", [["--degree", 2, "-x", "u"], [], ["-x", "u,v"], ["-x", "u", "-x", "v"]]
)
@pytest.mark.parametrize(
    ("order", "sums"),
    [
        ("given", ["243", "41921/400", "11527/722", "32981/1922"]),
        ("greedy", ["243", "10349/100", "9361/722", "27215/1922"]),
        ("best", ["243", "10349/100", "13399/1058", "433/36"]),
    ],
)
def test_regression(cli, options, order, sums):
    data = "u,y,v\n0,1,0\n1,3,1\n1,2,1\n3,7,9\n2,6,4\n4,12,16\n"
    models = cli.json("regression", "-", "--order", order, *options, stdin=data)["models"]
    sums = list(map(Fraction, sums))
    expected = [digits(lambda s=s: mpmath.mpf(s.numerator) / s.denominator) for s in sums]
    assert [Decimal(row["squared_errors"]) for row in models] == expected
    assert [row["shortest"] for row in models] == [s == min(sums) for s in sums]


@pytest.mark.parametrize(
    ("data", "options", "estimate"),
    [
        ("1 1 2 3 5 8 13 21 34 55", ["--lags", 3], {"intercept": "0", "lag 1": "1", "lag 2": "1"}),
        ("a,b,y 3,0,1 1,1,11 4,2,21 1,3,31 5,4,41", ["--subsets"], {"intercept": "1", "b": "10"}),
        ("y 0 0 0", [], {}),
    ],
)
def test_the_estimate_names_its_terms(cli, data, options, estimate):
    arguments = "regression", "-", *options
    rows = cli.json(*arguments, stdin=data.replace(" ", "\n"))["estimate"]
    assert {row["term"]: row["exact"] for row in rows} == estimate
    assert "Shortest code" in cli.text(*arguments, stdin=data.replace(" ", "\n"))


def masses(ones, zeros):
    coins = [("1/2", "1/2"), ("1/4", "1/3"), ("1/4", "4/5")]
    return [Fraction(w) * Fraction(p) ** ones * (1 - Fraction(p)) ** zeros for w, p in coins]


@pytest.mark.parametrize("model", ["largest", "degree 2"])
def test_any_model_can_be_fitted(cli, model):
    data = "y,x\n1,0\n0,1\n5,2\n"
    report = cli.json("regression", "-", "--degree", 2, "--fit", model, stdin=data)
    assert report["complexity"]["best"] != report["input"]["fit"] == "degree 2"
    assert [row["exact"] for row in report["estimate"]] == ["1", "-4", "3"]


@pytest.mark.parametrize("history", [["1101"], ["1, 1, 0, 1"], ["-"], ["--history-file", "-"]])
def test_predict(cli, history):
    report = cli.json("predict", COINS, *history, "--trace", stdin="11\r\n01\r\n")
    ones = by("rule", [row for row in report["predictions"] if row["symbol"] == "1"])
    for rule, joint in ("bayes", sum), ("dynamic", max):
        assert Fraction(ones[rule]["exact"]) == joint(masses(4, 1)) / joint(masses(3, 1))
        assert prod(Fraction(step[rule]) for step in report["trace"]) == joint(
            masses(3, 1)
        ) / joint(masses(0, 0))
    assert [step["selected"] for step in report["trace"]] == ["fair", "fair", "heavy", "fair"]
    assert [Decimal(row["length"]) for row in report["models"]] == list(map(bits, masses(3, 1)))


def test_predict_reports_ties_and_impossible_histories(cli):
    certain = (
        'alphabet = ["sun", "rain"]\n' + '[[model]]\ntype = "iid"\nprobabilities = [1, 0]\n' * 2
    )
    assert "ties exactly with model 2" in cli.text("predict", "-", "sun,sun", stdin=certain)
    assert "probability 0" in cli.text("predict", "-", "rain", "--trace", stdin=certain)


def test_loss_of_example_8(cli):
    report = cli.json("loss", "--example", 8, "--size", 3)
    rows = by("rule", report["losses"])
    assert {rule: (row["loss"], row["bound"]) for rule, row in rows.items() if rule != "bayes"} == {
        "dynamic": ("2", "24"),
        "dynamic-normalized": ("1", "6"),
        "static": ("4", "63"),
        "static-normalized": ("4", "96"),
        "hybrid": ("2", None),
    }
    assert Decimal(rows["bayes"]["loss"]) == digits(lambda: mpmath.mpf(13) / 18)
    assert {row["verdict"] for row in report["bounds"]} == {"holds"}
    (kl, _) = cli.json("loss", "--example", 8, "--rule", "bayes", "--loss", "kl")["bounds"]
    assert (kl["bound"], kl["verdict"]) == ("2", "attained")


def test_loss_follows_the_truth_and_the_tie_rule(cli):
    def static(*options, stdin=""):
        report = cli.json("loss", *options, "--rule", "static", "--horizon", 1, stdin=stdin)
        return report["losses"][0]["loss"], report["losses"][0]["bound"]

    assert static(COINS) == ("0.18", "84")
    assert static(COINS, "--truth", "fair") == ("0", "42")
    outside = '[truth]\ntype = "kt"\n[[model]]\ntype = "bernoulli"\ntheta = 0.4'
    assert static("-", stdin=outside) == ("0.02", None)
    arguments = "loss", "--example", 17, "--rule", "hybrid"
    assert cli.json(*arguments, "--tie", "weight")["losses"][0]["loss"] == "0"
    assert Decimal(cli.json(*arguments)["losses"][0]["loss"]) > 1


def test_a_broken_bound_gives_status_1(cli, monkeypatch):
    monkeypatch.setitem(bounds.CONSTANTS, "static", (1, "A false claim"))
    status, out, _ = cli("loss", "--example", 8, "--rule", "static")
    assert (status, out.splitlines()[-1]) == (1, "A bound fails.")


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
