from fractions import Fraction

import pytest

from exactmdl import definitions
from exactmdl.exact import limits
from exactmdl.models import IID, KT, Bernoulli, Dirichlet, Laplace
from exactmdl.models.counting import CountingModel
from exactmdl.prediction import RULES, ModelClass


def test_a_model_far_behind_can_still_win_the_next_symbol():
    models = ModelClass([Bernoulli(Fraction(1, 2**400)), Bernoulli("1/2")], ["1/2", "1/2"])
    x = (0,) * 350
    assert list(models.predict(x, "dynamic").values()) == definitions.predict(
        definitions.Class.of(models), "dynamic", x
    )
    assert models.selected_index(x) == 0 != models.selected_index((*x, 1))


def test_a_leader_with_a_zero_still_rules_out_those_behind(monkeypatch):
    monkeypatch.setattr(limits, "MASS_BITS", limits.Limit("bits", 10))
    models = ModelClass([IID(["1/3", "2/3", 0]), IID(["1/7", "1/2", 0])], [0.5, 0.5])
    row = models.predict([0] * 1000, "dynamic")
    assert row == {0: Fraction(1, 3), 1: Fraction(2, 3), 2: 0}


def test_masses_that_balls_cannot_part_are_compared_exactly():
    third, gap = Fraction(1, 3), Fraction(1, 10**60)
    models = ModelClass([Bernoulli(third + k * gap) for k in (-1, 0, 1)], ["1/3"] * 3)
    assert [models.ties("001" * 200 + end) for end in ("0", "", "1")] == [(0,), (1,), (2,)]


def test_a_table_of_logarithms_keeps_what_it_cannot_part():
    coins = [Bernoulli(Fraction(1, 3) + Fraction(k, 10**13)) for k in range(-10, 11)]
    assert ModelClass(coins).ties("001" * 1000) == (10,)


@pytest.mark.parametrize("rule", RULES)
def test_a_prediction_builds_no_state_after_the_history(rule, monkeypatch):
    monkeypatch.setattr(CountingModel, "step", None)
    row = ModelClass([KT(2000), Laplace(2000)]).predict([1, 2, 3], rule)
    assert row[1] > row[0] == row[1999] > 0
    if rule == "static":
        assert row[0] == Fraction(1, 2003)


def test_many_adaptive_rules_mix_exactly_on_a_long_history():
    rules = [Dirichlet(Fraction(k, 3), 2) for k in range(1, 6)]
    x = "0" * 9000 + "1" * 11_000
    assert ModelClass(rules).mixture(x) == sum(rule.probability(x) for rule in rules) / 5
