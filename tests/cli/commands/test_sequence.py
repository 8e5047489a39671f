from decimal import Decimal
from fractions import Fraction

from tests.cli.commands.reference import bits


def test_sequence(cli):
    report = cli.json("sequence", "-", "--max-order", 3, stdin="0110110110110100")
    denominators = [65536, 194480, 105840, 18000, 8000]
    assert [row["probability"] for row in report["models"]] == [f"1/{q}" for q in denominators]
    assert [row["shortest"] for row in report["models"]] == [False] * 4 + [True]
    assert Decimal(report["complexity"]["predictive"]) == bits(Fraction(1, 24000))
    assert "see --max-order" in report["conclusion"]
