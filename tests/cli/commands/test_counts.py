from decimal import Decimal
from fractions import Fraction

import mpmath

from tests.cli.commands.reference import bits, by, digits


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


def test_entropy_and_the_multinomial_coefficient(cli):
    facts = cli.json("counts", 1, 1, 2)["input"]
    assert (facts["entropy"], Decimal(facts["log_multinomial"])) == ("1.5", bits(Fraction(1, 12)))
    assert cli.json("counts", 0, 0)["input"]["entropy"] is None
