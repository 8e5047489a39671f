"""Twenty-five classes whose values come from a separate brute-force program.

A line of cases.jsonl gives, by history, [ξ, ρ, ties, selected, the six rows], and by horizon the
square, absolute, Hellinger and KL loss of the six rules. Decimals have 40 significant digits.
"""

import json
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

from exactmdl.models import IID, FunctionModel, Markov, Product
from exactmdl.prediction import LOSSES, RULES, ModelClass, expected_loss

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").open()]
every_case = pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])


def build_model(spec):
    mass = spec.get("mass", 1)
    match spec["kind"]:
        case "iid":
            return IID(spec["probs"], mass=mass)
        case "markov":
            return Markov(spec["next"], spec["first"], mass=mass)
        case "steps":
            return Product(spec["rows"], mass=mass)
    rows, default = spec["rows"], spec["default"]
    return FunctionModel(lambda x: rows.get("".join(map(str, x)), default), len(default), mass=mass)


def build_class(case):
    return ModelClass(map(build_model, case["models"]), case["weights"], tie=case["tie"])


def test_no_case_is_missing():
    assert len(CASES) == 25


@every_case
def test_predictions(case):
    models = build_class(case)
    for x, (mixture, two_part, ties, selected, rows) in case["predictions"].items():
        assert models.mixture(x) == Fraction(mixture)
        assert models.two_part(x) == Fraction(two_part)
        assert models.ties(x) == tuple(ties)
        assert models.selected_index(x) == selected
        assert models.select(x) is models.models[selected]
        for rule, text in zip(RULES, rows, strict=True):
            row = tuple(map(Fraction, text.split()))
            assert list(models.predict(x, rule).items()) == list(enumerate(row))
            predictor = models.predictor(rule)
            assert predictor.row(list(predictor.states(x))[-1]) == row


@every_case
def test_losses(case):
    models = build_class(case)
    truth = models.models[case["true"]]
    for horizon, lines in case["losses"].items():
        for rule, line in zip(RULES, lines, strict=True):
            for loss, text in zip(LOSSES, line.split(), strict=True):
                value = expected_loss(truth, models.predictor(rule), int(horizon), loss=loss)
                if text == "inf" or "." in text:
                    assert value.to_decimal(40) == Decimal(text), (horizon, rule, loss)
                else:
                    assert value.as_fraction() == Fraction(text), (horizon, rule, loss)
                    assert float(value) == float(Fraction(text))
