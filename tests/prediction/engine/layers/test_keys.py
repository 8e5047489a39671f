import pytest

from exactmdl.exact import limits
from exactmdl.models import IID
from exactmdl.prediction import ModelClass, expected_loss


@pytest.mark.parametrize(
    ("rows", "states"),
    [
        ([["1/2", "1/4", "1/4"], ["1/2", "1/8", "3/8"], ["1/2", "1/4", "1/4"]], 500),
        ([["1/3", "2/3", 0], ["1/5", "2/5", "2/5"], ["1/7", "2/7", "4/7"]], 62),
    ],
    ids=["a symbol that tells nothing", "a member that dies"],
)
def test_masses_in_one_proportion_merge(monkeypatch, at_once, rows, states):
    monkeypatch.setattr(limits, "STATES", limits.Limit("live states", states))
    truth, bayes = IID(["1/3"] * 3), ModelClass(map(IID, rows)).predictor("bayes")
    assert 0 < expected_loss(truth, bayes, 30) < 60
