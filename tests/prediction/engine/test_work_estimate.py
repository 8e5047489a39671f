import pytest

from exactmdl.exact import TooLarge, limits
from exactmdl.models import IID, KT, Bernoulli, FunctionModel, Product
from exactmdl.prediction import ModelClass, expected_loss
from exactmdl.prediction.engine import work_estimate
from tests.prediction.literal_sums import COINS


def test_work_that_cannot_finish_is_refused_early():
    with pytest.raises(TooLarge, match="shorter horizon"):
        expected_loss(Bernoulli("2/5"), COINS.predictor("hybrid"), 10**6)
    with pytest.raises(TooLarge, match="steps in a horizon"):
        expected_loss(Bernoulli("1/2"), Bernoulli("1/2"), 10**6 + 1)


def test_work_that_keeps_growing_is_refused_long_before_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "VISITS", limits.Limit("visits", 2_000_000))
    monkeypatch.setattr(work_estimate, "_TRIAL_VISITS", 20_000)
    with pytest.raises(TooLarge, match=r"at step \d,\d\d\d\. "):
        expected_loss(Bernoulli("2/5"), KT(2), 30_000, loss="absolute")
    with pytest.raises(TooLarge, match=r"1 are live at step \d,\d\d\d\. "):
        expected_loss(Bernoulli(1), FunctionModel(lambda x: [0, 1], 2), 50_000)


def test_states_that_keep_growing_are_refused_long_before_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "STATES", limits.Limit("live states", 4000))
    monkeypatch.setattr(work_estimate, "_TRIAL_STATES", 100)
    rule = ModelClass([IID(["1/2", "1/3", "1/6"]), IID(["1/5", "1/7", "23/35"])]).predictor("bayes")
    with pytest.raises(TooLarge, match=r"live states.* (1,)?\d\d\d are live"):
        expected_loss(IID(["1/3"] * 3), rule, 300)


def test_a_costly_opening_does_not_refuse_a_cheap_sequel(monkeypatch):
    monkeypatch.setattr(limits, "VISITS", limits.Limit("visits", 1_000_000))
    mortal = Product([["1/3", "2/3"]] * 30 + [[0, 0]])
    models = ModelClass([Bernoulli("1/2"), mortal], ["1/2", "1/1000000"])
    assert expected_loss(Bernoulli("1/2"), models.predictor("static"), 20_000) == 0
