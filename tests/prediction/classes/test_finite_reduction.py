from fractions import Fraction as F

import pytest

from exactmdl import definitions as d
from exactmdl.exact import Undecided
from exactmdl.models import Bernoulli
from exactmdl.prediction import RULES, CountableClass, RationalBernoulli, expected_loss
from tests.prediction.countable_coins import (
    COINS,
    SLOW,
    TRUTH,
    coin,
    halving_tail,
    slow_coin,
    strings,
)


@pytest.mark.parametrize("rule", [rule for rule in RULES if rule != "bayes"])
@pytest.mark.parametrize(
    "models", [COINS, SLOW, RationalBernoulli()], ids=["fast", "slow", "all rationals"]
)
def test_mdl_rules_have_the_loss_of_their_exact_rows(models, rule):
    def cost(x):
        return d.distance("square", list(TRUTH.probabilities), [*models.predict(x, rule).values()])

    theirs = sum(TRUTH.probability(x) * cost(x) for x in strings(4))
    value = expected_loss(TRUTH, models.predictor(rule), 4)
    assert (float(value), value.as_fraction()) == (float(theirs), theirs)


def test_a_budget_that_cannot_select_fails_before_the_histories_are_listed():
    models = CountableClass(slow_coin, lambda k: F(1, k + 1), budget=300)
    with pytest.raises(Undecided, match="first 300 members"):
        expected_loss(TRUTH, models.predictor("static"), 30)


def test_members_are_read_only_as_far_as_they_are_needed():
    def member(i):
        assert i < 8
        return coin(i)

    models = CountableClass(member, halving_tail)
    assert expected_loss(TRUTH, models.predictor("static"), 3) > 0
    sure = CountableClass(lambda i: member(i) if i else (Bernoulli(1), F(1, 2)), halving_tail)
    assert expected_loss(Bernoulli(1), sure.predictor("static"), 50) == 0
