from fractions import Fraction

import pytest

from exactmdl.exact import limits
from exactmdl.models import Bernoulli
from exactmdl.prediction import ModelClass, expected_loss


@pytest.mark.parametrize("rule", ["bayes", "dynamic"])
def test_members_that_die_at_different_times_still_merge(monkeypatch, rule):
    monkeypatch.setattr(limits, "STATES", limits.Limit("live states", 63))
    grid = ModelClass([Bernoulli(Fraction(i, 4)) for i in range(5)], ["1/5"] * 5)
    value = expected_loss(Bernoulli("1/2"), grid.predictor(rule), 50)
    assert float(value) == float(value.as_fraction())
