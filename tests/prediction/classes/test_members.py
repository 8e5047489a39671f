from fractions import Fraction

import pandas as pd
import pytest

from exactmdl.exact import InvalidInput
from exactmdl.models import KT, Bernoulli
from exactmdl.prediction import ModelClass

COIN, LEARNER = Bernoulli("1/3"), KT(2)
NAMED = {"coin": COIN, "learner": LEARNER}


@pytest.mark.parametrize(
    ("models", "weights"),
    [
        (iter([COIN, LEARNER]), iter([0.25, 0.75])),
        ([COIN, LEARNER], {1: 0.75, 0: 0.25}),
        ([COIN, LEARNER], {LEARNER: 0.75, COIN: 0.25}),
        ([COIN, LEARNER], pd.Series([1, 1, 1, 0]).value_counts(normalize=True)),
        (NAMED, {"learner": 0.75, "coin": 0.25}),
        (NAMED, [0.25, 0.75]),
        (pd.Series(NAMED), pd.Series({"learner": 0.75, "coin": 0.25})),
        (pd.Series([COIN, LEARNER], [1, 0]), pd.Series([0.75, 0.25])),
    ],
)
def test_weights_are_matched_to_models_by_label(models, weights):
    built = ModelClass(models, weights)
    assert (built.models, built.weights) == ((COIN, LEARNER), (Fraction(1, 4), Fraction(3, 4)))


@pytest.mark.parametrize(
    ("models", "weights"),
    [
        ([COIN, LEARNER], pd.Series({"learner": 0.75, "coin": 0.25})),
        (NAMED, {"coin": 1}),
        (NAMED, {"coin": 0.5, "learner": 0.25, "other": 0.25}),
        ([COIN, COIN], {COIN: 0.5}),
    ],
)
def test_labels_that_do_not_match_are_refused(models, weights):
    with pytest.raises(InvalidInput, match="weights has the labels"):
        ModelClass(models, weights)


def test_weights_are_equal_and_names_are_indices_by_default():
    models = ModelClass(map(Bernoulli, [0, "1/2", 1]))
    assert (models.weights, models.names) == ((Fraction(1, 3),) * 3, (0, 1, 2))
    assert ModelClass(NAMED).names == ("coin", "learner")
