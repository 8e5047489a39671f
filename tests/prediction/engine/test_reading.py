import pickle

from exactmdl.exact import limits
from exactmdl.models import Bernoulli
from exactmdl.prediction import ModelClass, loss_curve


def test_equal_questions_have_equal_answers_with_no_exact_pass(monkeypatch):
    monkeypatch.setattr(limits, "EXACT_VISITS", limits.Limit("visits", 0))

    def curve(horizon):
        coins = ModelClass([Bernoulli("1/3"), Bernoulli("3/4")], ["1/3", "2/3"])
        return loss_curve(Bernoulli("1/3"), coins.predictor("bayes"), horizon, loss="kl")

    assert curve(100).total == curve(100).total == curve(120).cumulative(100)
    assert pickle.loads(pickle.dumps(curve(100).total)) == curve(100).total
    parts = curve(100)
    assert parts.cumulative(99) + parts.step(100) == parts.total == sum(parts)
