from fractions import Fraction
from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions as d
from exactmdl.exact import InvalidInput, log, sqrt
from exactmdl.models import Bernoulli, Laplace, Markov, Product
from exactmdl.prediction import LossTable, ModelClass, decision_loss, regret, regret_bounds
from exactmdl.verify.strategies import problems, rules

ZERO_ONE = [[0, 1], [1, 0]]


def tables(size):
    entries = st.sampled_from([Fraction(k, 2) for k in (0, 0, 1, 2, 2, -3, 7)])
    return st.lists(st.lists(entries, min_size=3, max_size=3), min_size=size, max_size=size)


@given(example=problems(), rule=rules(), varies=st.booleans(), data=st.data())
def test_losses_follow_the_definition_and_keep_their_bounds(example, rule, varies, data):
    models, truth = example
    c, mu = d.Class.of(models), d.semimeasure(truth)
    pair = [data.draw(tables(len(models.alphabet))) for _ in range(2)]

    def at(x):
        return pair[sum(x) % 2 if varies else 0]

    def exact(row):
        def cost(x):
            return d.risk(d.conditional(mu, c.alphabet, x), at(x), d.action(row(x), at(x)))

        return sum(d.expectations(mu, c.alphabet, 4, cost))

    table = LossTable(at, within=(-2, 4)) if varies else LossTable(pair[0])
    predictor = models.predictor(rule)
    theirs = exact(lambda x: d.predict(c, rule, x))
    excess = theirs - exact(lambda x: d.conditional(mu, c.alphabet, x))
    for function, value in (decision_loss, theirs), (regret, excess):
        ours = function(truth, predictor, 4, table)
        assert (float(ours), ours.as_fraction()) == (float(value), value)
    assert table.action(predictor, "10") == d.action(d.predict(c, rule, (1, 0)), at((1, 0)))
    assert all(
        b.left == excess and b.holds for b in regret_bounds(models, truth, 4, table, rule=rule)
    )


def test_the_right_sides_are_the_stated_ones():
    truth = Bernoulli("1/4")
    models = ModelClass([truth, Bernoulli("3/4")], ["1/4", "1/2"])

    def sides(rule, table=ZERO_ONE):  # The truth's own loss is 2.
        return [(b.bound, b.ours) for b in regret_bounds(models, truth, 8, table, rule=rule)]

    def hellinger(c):
        return 8 * c + 2 * sqrt(16 * c)

    def through_kl(paper, ours):
        return [(2 * paper + 2 * sqrt(2 * paper), False), (ours + sqrt(ours**2 + 8 * ours), True)]

    normalized = [(hellinger(2), False), *through_kl(4 + log(4), 1 + log(2))]
    assert sides("bayes") == through_kl(log(4), log(3))
    assert sides("dynamic-normalized") == normalized
    assert sides("dynamic") == [(hellinger(8), False), *[(side, True) for side, _ in normalized]]
    sharp = hellinger((log(2) + 2) / 4)
    assert sides("static") == [(hellinger(21), False), (sharp, True)]
    assert sides("static-normalized") == [
        (hellinger(32), False),
        (hellinger(21), True),
        (sharp, True),
    ]
    assert sides("hybrid") == []
    assert sides("static", [[-1, 4], [4, -1]]) == [(5 * hellinger(21), False), (5 * sharp, True)]


def test_no_regret_is_told_from_a_tiny_one():
    truth = Bernoulli("1/10")
    agreeing = ModelClass([truth, Bernoulli("1/3")], [0.5, 0.5])
    assert regret(truth, agreeing.predictor("bayes"), 100, ZERO_ONE) == 0
    # Only 60 ones in a row select the second model, which then errs by 4/5.
    unlikely = ModelClass([truth, Bernoulli(1)], [0.5, Fraction(1, 10**60)])
    tiny = regret(truth, unlikely.predictor("static"), 61, ZERO_ONE)
    assert tiny.as_fraction() == Fraction(4, 5 * 10**60)


def test_a_function_that_changes_later_changes_nothing():
    losses = [
        decision_loss(Bernoulli("3/4"), Laplace(2), 2, lambda x: [[0, k], [k, 0]])  # noqa: B023
        for k in (1, Fraction(1, 3))
    ]
    assert [loss.as_fraction() for loss in losses] == [Fraction(9, 8), Fraction(3, 8)]


def test_regret_over_all_time():
    coin = Bernoulli("1/5")
    coins = ModelClass([Bernoulli(1), coin], ["1/2", "1/2"])
    # The rival leads after t ones, which have probability 5⁻ᵗ, and then errs by 3/5.
    for bound in regret_bounds(coins, coin, inf, ZERO_ONE, rule="static"):
        assert f"{bound.left:.30f}" == f"{0.75:.30f}" and bound.bound.is_infinite and bound.holds
    for bound in regret_bounds(ModelClass([coin], [1]), coin, inf, ZERO_ONE, rule="bayes"):
        assert bound.bound == 0 and bound.attained
    with pytest.raises(InvalidInput, match="fixed loss table"):
        regret_bounds(coins, coin, inf, lambda x: ZERO_ONE, rule="static")


@pytest.mark.parametrize(
    ("truth", "own"),
    [
        (Bernoulli(1), 0),
        (Product([[0, 1], ["1/2", "1/2"], ["1/3", "2/3"], [1, 0]]), Fraction(5, 6)),
        (Markov([["1/4", "3/4"], [0, 1]], [1, 0]), Fraction(1, 3)),  # 4/3 steps that cost 1/4
    ],
)
def test_a_truth_that_ends_in_certainty_has_a_finite_loss_for_ever(truth, own):
    models = ModelClass([truth, Bernoulli(0)], ["1/2", "1/2"])
    paper, ours = regret_bounds(models, truth, inf, [[-1, 2], [2, -1]], rule="static")
    assert paper.bound == 3 * (84 + 2 * sqrt(84 * own)) and ours.holds
