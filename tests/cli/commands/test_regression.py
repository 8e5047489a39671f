from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest

from tests.cli.commands.reference import EXAMPLES, digits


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


@pytest.mark.parametrize("model", ["largest", "degree 2"])
def test_any_model_can_be_fitted(cli, model):
    data = "y,x\n1,0\n0,1\n5,2\n"
    report = cli.json("regression", "-", "--degree", 2, "--fit", model, stdin=data)
    assert report["complexity"]["best"] != report["input"]["fit"] == "degree 2"
    assert [row["exact"] for row in report["estimate"]] == ["1", "-4", "3"]


def choices(report):
    complexity = report["complexity"]
    named = [complexity[key] for key in ("best", "semi_predictive_model", "nonpredictive_model")]
    return named, report["start_up"], report["conclusion"]


def test_no_choice_changes_with_the_unit_of_the_response(cli):
    header, *rows = Path(EXAMPLES + "nile.csv").read_text().split()

    def chosen(unit, *options):
        text = "\n".join([header, *(row + unit for row in rows)])
        return choices(
            cli.json("regression", "-", "-y", "flow", "--degree=3", *options, stdin=text)
        )

    assert chosen("") == chosen("e-6") == chosen("e9")
    assert chosen("", "--variance", 1) != chosen("e-6", "--variance", 1)


def test_the_fitted_variance_is_the_mean_squared_error(cli):
    zero, mean = cli.json("regression", "-", "--unit", "nats", stdin="y\n1\n3\n5\n")["models"]
    for model, errors in (zero, 1 + 9 + 25), (mean, 1 + 4 + 9):
        length = digits(lambda s=errors: 1.5 * mpmath.log(2 * mpmath.pi * mpmath.e * s / 3))
        assert Decimal(model["length"]) == length


def test_no_intercept_gives_the_slope_of_nist_noint1(cli):
    data = "y,x\n" + "".join(f"{130 + i},{60 + i}\n" for i in range(11))
    (slope,) = cli.json("regression", "-", "--no-intercept", "--digits=15", stdin=data)["estimate"]
    assert (slope["term"], slope["coefficient"]) == ("x", "2.07438016528926")


def test_the_report_says_when_start_up_rows_decide(cli):
    # The line through the first two points is steep, and misses the third by far.
    data = "x,y\n0,0\n0.001,1\n" + "".join(f"{x},{x + x % 2}\n" for x in range(1, 12))
    report = cli.json("regression", "-", stdin=data)
    rows, best = report["start_up"]["rows"], report["start_up"]["best"]
    assert (report["complexity"]["best"], best) == ("intercept", "up to x")
    assert f"with --start {rows}, the shortest" in cli.text("regression", "-", stdin=data)
    later = cli.json("regression", "-", "--start", rows, stdin=data)
    assert (later["complexity"]["best"], later["start_up"]) == (best, {})
