from fractions import Fraction

import pytest

from exactmdl.exact import TooLarge, limits, log, sqrt
from exactmdl.models import Bernoulli, Markov
from exactmdl.prediction import ModelClass, example_8, expected_loss


def test_irrational_totals_are_known_exactly():
    models, truth = example_8(8)
    predictor = models.predictor("dynamic-normalized")
    assert expected_loss(truth, predictor, 50, loss="kl") == 7 * log(2)
    assert expected_loss(truth, predictor, 50, loss="hellinger") == 7 * (2 - sqrt(2))


def test_exact_work_counts_the_length_of_its_fractions(monkeypatch):
    monkeypatch.setattr(limits, "EXACT_VISITS", limits.Limit("visits", 5000))
    chain = Markov([[Fraction(1, 3**99), 1 - Fraction(1, 3**99)], ["1/2", "1/2"]])
    with pytest.raises(TooLarge, match="Rounded values still work"):
        expected_loss(chain, Bernoulli("1/3"), 1000).as_fraction()


def test_an_exact_value_past_the_limit_leaves_the_rounded_one():
    models = ModelClass([Bernoulli(Fraction(2**4753, 3**3000)), Bernoulli("1/2")], [0.5, 0.5])
    value = expected_loss(Bernoulli("1/2"), models.predictor("bayes"), 300)
    with pytest.raises(TooLarge, match="Rounded values still work"):
        value.as_fraction()
    assert 0 < float(value) < 1
