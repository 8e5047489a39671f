"""Each shortcut against the general engine, and against the definitions where they reach."""

from fractions import Fraction as F

import pytest
from hypothesis import example, given

from exactmdl.exact import TooLarge
from exactmdl.models import IID, KT, Bernoulli
from exactmdl.prediction import ModelClass, example_15, expected_loss
from exactmdl.verify.strategies import rules
from tests.prediction.engine.general_engine import (
    check_against_the_walk,
    coin_classes,
    iid_classes,
    inner,
    losses,
)


@given(models=coin_classes(), theta=inner, rule=rules(), loss=losses)
@example(
    models=ModelClass(map(Bernoulli, ["0.001", 1])), theta=F(1, 12), rule="bayes", loss="hellinger"
)
def test_a_shortcut_agrees_with_the_general_engine(models, theta, rule, loss):
    spans = [(0, 70), (0, 33), (0, 1), (4, 5), (60, 61)]
    check_against_the_walk(Bernoulli(theta), models.predictor(rule), 70, loss, spans)


@given(problem=iid_classes(), rule=rules(), loss=losses)
def test_members_may_leak_and_die_on_any_alphabet(problem, rule, loss):
    models, truth = problem
    check_against_the_walk(truth, models.predictor(rule), 14, loss, [(12, 13), (0, 14)])


def test_a_shortcut_refuses_early_what_it_cannot_finish():
    with pytest.raises(TooLarge, match="shorter horizon"):
        expected_loss(IID(["1/2", "1/3", "1/6"]), KT(3), 10**6, loss="hellinger")
    with pytest.raises(TooLarge, match="shorter horizon"):
        expected_loss(Bernoulli("1/3"), example_15(3).models.predictor("bayes"), 10**6)
