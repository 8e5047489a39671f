import pytest

from exactmdl.models import FunctionModel, Markov
from exactmdl.prediction import RULES, ModelClass, expected_loss


@pytest.mark.parametrize("rule", RULES)
def test_arrays_and_scaled_integers_agree_on_markov_chains(rule):
    chains = [
        Markov([["9/10", "1/10"], [0, 1]]),
        Markov([["4/5", "1/5"], ["1/4", "3/4"]]),
        Markov([["1/2", "1/3"], ["6/7", "1/7"]], mass="1/2"),
    ]
    wrapped = [FunctionModel(m.row, 2, mass=m.mass, start=m.start, step=m.step) for m in chains]
    truth = Markov([["1/2", "1/2"], [1, 0]], [1, 0])
    fast, plain = (
        expected_loss(truth, ModelClass(members, ["1/3"] * 3).predictor(rule), 40)
        for members in (chains, wrapped)
    )
    assert float(fast) == float(plain)
