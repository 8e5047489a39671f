from fractions import Fraction

import pytest

from exactmdl.exact import TooLarge, limits
from exactmdl.models import IID, Bernoulli, FunctionModel
from exactmdl.prediction import ModelClass, expected_loss


def never_merging():
    def row(x):
        p = Fraction(1, 2 + sum(x))
        return [p, 1 - p]

    return ModelClass([FunctionModel(row, 2), Bernoulli("1/2")], [0.5, 0.5]).predictor("static")


@pytest.mark.parametrize(
    ("module", "name", "most", "fits"),
    [(limits, "STATES", 200, 8), (limits, "STATE_BYTES", 10**5, 7)],
)
def test_a_limit_names_the_horizon_that_fits(monkeypatch, module, name, most, fits):
    monkeypatch.setattr(module, name, limits.Limit("states", most))
    with pytest.raises(TooLarge, match=f"horizon of {fits} fits"):
        expected_loss(Bernoulli("1/2"), never_merging(), 50)
    assert expected_loss(Bernoulli("1/2"), never_merging(), fits) > 0


def test_states_that_never_merge_are_refused_long_before_they_fill_the_limit():
    rows = []
    model = FunctionModel(lambda x: rows.append(x) or ["1/3", "2/3"], 2)
    with pytest.raises(TooLarge, match=r"No histories merge\. A horizon of 20 fits"):
        expected_loss(Bernoulli("1/2"), model, 50)
    assert len(rows) < 30_000


def test_states_that_merge_late_are_not_refused():
    memory = FunctionModel(lambda x: ["1/4", "3/4"], 2, step=lambda x, a: (*x, a)[-12:])
    assert float(expected_loss(Bernoulli("1/2"), memory, 24)) == 3


def test_no_state_is_built_for_a_symbol_that_cannot_occur_or_after_the_horizon():
    stepped = []

    def step(state, symbol):
        stepped.append((state, symbol))
        return state + 1

    model = FunctionModel(lambda t: [Fraction(1, 50)] * 50, 50, start=0, step=step)
    expected_loss(IID([0, 1] + [0] * 48), model, 3)
    assert stepped == [(0, 1), (1, 1)]
