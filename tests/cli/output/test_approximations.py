from decimal import Decimal
from fractions import Fraction

import mpmath

from tests.cli.commands.reference import EXAMPLES, bits, by, digits


def test_stirling_stands_beside_the_exact_value(cli):
    rows = by("name", cli.json("counts", 5, 5, "--stirling")["approximations"])
    assert Decimal(rows["Laplace, exact"]["value"]) == bits(Fraction(1, 11 * 252))
    printed = digits(lambda: 10 + mpmath.log(10, 2) / 2)
    assert Decimal(rows["Laplace, (2.8) as printed"]["value"]) == printed
    report = cli.json("table", EXAMPLES + "berkeley.csv", "--stirling-order", 4)
    first, *_, last = report["approximations"]
    assert (first["value"], last["name"]) == (report["test"]["statistic"], "independence, order 4")
