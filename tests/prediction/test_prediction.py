import random
from decimal import Decimal
from fractions import Fraction

import pytest

from exactmdl import Bernoulli, TooLarge
from exactmdl.models import ContextTree, Laplace
from exactmdl.prediction import LOSSES, RULES, ModelClass, dead_mass, expected_loss
from tests.prediction.cases import CASES, build_class

every_case = pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])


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


def thousand_coins():
    return ModelClass([Bernoulli(Fraction(i, 1009)) for i in range(1, 1001)], ["1/1000"] * 1000)


@pytest.mark.parametrize(
    ("question", "limit"),
    [
        (lambda: dead_mass(1001), "dead string"),
        (lambda: ModelClass([Laplace(2)], [1]).predict("0" * 3_000_001, "bayes"), "Dirichlet rule"),
        (lambda: thousand_coins().predict("01" * 500_000, "bayes"), "masses of a class"),
        (
            lambda: ContextTree(100, 2).probability(random.Random(0).choices((0, 1), k=50_000)),
            "nodes",
        ),
    ],
)
def test_just_past_a_limit_the_refusal_names_it(question, limit):
    with pytest.raises(TooLarge, match=limit):
        question()
