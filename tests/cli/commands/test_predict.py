from decimal import Decimal
from fractions import Fraction
from math import prod

import pytest

from tests.cli.commands.reference import COINS, bits, by


def masses(ones, zeros):
    coins = [("1/2", "1/2"), ("1/4", "1/3"), ("1/4", "4/5")]
    return [Fraction(w) * Fraction(p) ** ones * (1 - Fraction(p)) ** zeros for w, p in coins]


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
