from decimal import Decimal
from fractions import Fraction

import mpmath

from tests.cli.commands.reference import EXAMPLES, bits, by, digits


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


def test_entropy_and_the_multinomial_coefficient(cli):
    facts = cli.json("counts", 1, 1, 2)["input"]
    assert (facts["entropy"], Decimal(facts["log_multinomial"])) == ("1.5", bits(Fraction(1, 12)))
    assert cli.json("counts", 0, 0)["input"]["entropy"] is None
