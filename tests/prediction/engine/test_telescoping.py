from exactmdl.exact import limits
from exactmdl.prediction import example_15, loss_curve


def test_a_late_step_after_a_telescoped_total_needs_no_walk(monkeypatch):
    monkeypatch.setattr(limits, "VISITS", limits.Limit("visits", 20_000))
    models, truth = example_15(8)
    curve = loss_curve(truth, models.predictor("bayes"), 10**5, loss="kl")
    assert float(curve.total - curve.cumulative(10**5 - 1)) == float(curve.step(10**5))
