from decimal import Decimal
from fractions import Fraction

import pytest

from tests.cli.commands.reference import bits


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
