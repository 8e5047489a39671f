import pytest

from exactmdl.exact import InvalidInput
from exactmdl.models import Bernoulli
from exactmdl.prediction import ModelClass


def test_a_tie_rule_may_be_a_function():
    coins = [Bernoulli("1/2")] * 3
    models = ModelClass(coins, ["1/3"] * 3, tie=lambda ties, length: ties[length % 3])
    assert [models.selected_index("0" * n) for n in range(4)] == [0, 1, 2, 0]
    with pytest.raises(InvalidInput, match="tie rule returned 7"):
        ModelClass(coins, ["1/3"] * 3, tie=lambda ties, length: 7).select("")


def test_unknown_rules_are_refused():
    with pytest.raises(InvalidInput, match="alternate"):
        ModelClass([Bernoulli(0)], [1], tie="last")
    with pytest.raises(InvalidInput, match="dynamic-normalized"):
        ModelClass([Bernoulli(0)], [1]).predictor("dynamic_norm")
