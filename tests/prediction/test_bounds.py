from fractions import Fraction
from fractions import Fraction as F
from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions as d
from exactmdl.exact import InvalidInput, log
from exactmdl.models import IID, KT, Bernoulli
from exactmdl.prediction import (
    CountableClass,
    ModelClass,
    RationalBernoulli,
    all_bounds,
    example_8,
    example_15,
    large_error_bounds,
    large_errors,
    loss_bounds,
    normalizer_bounds,
    regret_bounds,
    truth_weight,
)
from exactmdl.verify.strategies import problems, rules
from tests.prediction.countable_coins import COINS, TRUTH, coin


@given(example=problems())
def test_every_bound_holds(example):
    bounds = all_bounds(*example, 3)
    assert len(bounds) == 33
    assert all(bound.holds and bound.slack >= 0 for bound in bounds)


def test_the_right_sides_are_the_stated_ones():
    truth = Bernoulli("1/2")
    models = ModelClass([truth, IID([0, 1], mass="1/2"), Bernoulli(0)], ["1/10", "3/5", "1/5"])

    def sides(rule, loss):
        return [(b.bound, b.ours) for b in loss_bounds(models, truth, 2, rule=rule, loss=loss)]

    bayes = [(log(10), False), (log(6), True)]
    normalized = [(10 + log(10), False), (log(3) + 3, True)]
    assert sides("bayes", "kl") == bayes
    assert sides("dynamic-normalized", "kl") == normalized
    assert sides("dynamic", "kl") == [(log(10), False), (log(3), True)]
    assert sides("static", "kl") == sides("hybrid", "square") == sides("bayes", "absolute") == []
    for loss in "square", "hellinger":
        assert sides("bayes", loss) == bayes
        assert sides("dynamic-normalized", loss) == [(20, False), *normalized]
    for loss, dynamic, static in ("hellinger", 3, 6), ("square", "3.64866", "6.18048"):
        assert sides("dynamic", loss) == [(80, False), (log(3) + Fraction(dynamic), True)]
        assert sides("static", loss) == [(210, False), (log(3) + Fraction(static), True)]
        assert sides("static-normalized", loss) == [(320, False), sides("static", loss)[1]]
    assert [b.bound for b in normalizer_bounds(models, truth, 2)] == [20, 20, 10, 30, 3]


@pytest.mark.parametrize("n", [1, 3, 60])
def test_an_attained_bound_is_seen_to_be_attained(n):
    for bound in loss_bounds(*example_8(n), 100, rule="bayes", loss="kl"):
        assert bound.holds and bound.attained and float(bound.slack) == 0
    distance = normalizer_bounds(*example_8(n), 100)[-1]
    assert distance.ours and distance.attained


def test_a_bound_attained_under_a_random_truth():
    truth = IID(["1/3", "2/3", 0])
    models = ModelClass([truth, IID([0, 0, 1])], ["2/7", "3/7"])
    paper, ours = loss_bounds(models, truth, 1000, rule="bayes", loss="kl")
    assert ours.attained and paper.slack == log("7/5")


def test_a_bound_missed_by_a_hair_is_not_attained():
    models = ModelClass([Bernoulli(1), Bernoulli("1/2")], ["1/2", "1/2"])
    bound, _ = loss_bounds(models, Bernoulli(1), 1500, rule="bayes", loss="kl")
    assert bound.holds and not bound.attained
    assert f"{bound.slack:.20e}" == f"{log(1 + Fraction(1, 2**1500)):.20e}"


def test_every_bound_holds_over_all_time():
    truth = Bernoulli("1/5")
    models = ModelClass([truth, Bernoulli("4/5")], ["1/3", "2/3"])
    for forever, early in zip(
        all_bounds(models, truth, inf), all_bounds(models, truth, 3), strict=True
    ):
        assert forever.holds and forever.bound == early.bound
    assert loss_bounds(models, truth, inf, rule="bayes", loss="kl")[0].attained
    assert loss_bounds(*example_8(5), inf, rule="static", loss="hellinger")[1].attained
    [_, ours] = large_error_bounds(*example_8(5), inf, rule="static", epsilon="1/2")
    assert ours.left == 4 and ours.holds


def test_a_known_loss_is_not_computed_again():
    paper, ours = loss_bounds(*example_8(4), 10**6, rule="static", left="6.2")
    assert paper.left == Fraction(31, 5) and paper.holds and not ours.holds


@given(example=problems())
def test_the_distance_of_dynamic_from_static(example):
    models, truth = example
    c, mu = d.Class.of(models), d.semimeasure(truth)

    def cost(x):
        rows = (d.predict(c, rule, x) for rule in ("dynamic", "static"))
        return d.distance("absolute", *rows)

    assert normalizer_bounds(models, truth, 3)[-1].left == sum(
        d.expectations(mu, c.alphabet, 3, cost)
    )


@given(example=problems(), rule=rules(), sixths=st.integers(1, 4))
def test_large_errors_are_counted_exactly(example, rule, sixths):
    (models, truth), epsilon = example, Fraction(sixths, 6)
    c, mu = d.Class.of(models), d.semimeasure(truth)

    def cost(x):
        pairs = zip(d.conditional(mu, c.alphabet, x), d.predict(c, rule, x), strict=True)
        return any(abs(p - q) > epsilon for p, q in pairs)

    exact = sum(d.expectations(mu, c.alphabet, 4, cost))
    assert float(large_errors(truth, models.predictor(rule), 4, epsilon)) == float(exact)
    bounds = large_error_bounds(models, truth, 4, rule=rule, epsilon=epsilon)
    for bound, square in zip(bounds, loss_bounds(models, truth, 4, rule=rule), strict=True):
        assert bound.left == exact and bound.holds and bound.bound == square.bound / epsilon**2


def test_an_error_of_exactly_epsilon_is_not_large():
    models, truth = example_8(3)
    assert float(large_errors(truth, models.predictor("bayes"), 5, "1/3")) == 1


def test_bad_arguments_are_refused():
    models, truth = example_15(2)
    with pytest.raises(InvalidInput, match="truth in the class"):
        loss_bounds(models, Bernoulli("1/3"), 5, rule="bayes")
    with pytest.raises(InvalidInput, match="ModelClass"):
        all_bounds([truth], truth, 5)
    with pytest.raises(InvalidInput, match="positive"):
        large_errors(truth, truth, 5, 0)


def test_a_truth_that_is_listed_twice_has_its_larger_weight():
    coin = Bernoulli("1/3")
    models = ModelClass([coin, Bernoulli(1), IID(["2/3", "1/3"])], ["1/8", "1/2", "1/4"])
    assert loss_bounds(models, coin, 1, rule="static")[0].bound == 21 * 4


@pytest.mark.parametrize("models", [COINS, RationalBernoulli()], ids=["halving", "all rationals"])
def test_the_bounds_hold(models):
    bounds = [*loss_bounds(models, TRUTH, 4, rule="static")]
    bounds += regret_bounds(models, TRUTH, 4, [[0, 1], [1, 0]], rule="dynamic")
    if models is COINS:
        bounds += all_bounds(models, TRUTH, 3)
        bounds += regret_bounds(models, Bernoulli("1/2"), 4, [[0, "2/3"], ["1/3", 0]], rule="bayes")
    assert all(bound.holds and "<" not in repr(bound) for bound in bounds)


def test_the_bounds_take_the_whole_prior():
    def member(i):
        return coin(max(i - 1, 0))[0], F(1, 3 ** (i + 1))  # The fair coin comes twice.

    models = CountableClass(member, lambda k: F(1, 3**k))
    paper, ours = loss_bounds(models, Bernoulli("1/2"), 2, rule="bayes", loss="kl")
    assert paper.bound == log(3)
    assert f"{ours.bound:.40f}" == f"{log(F(3, 2)):.40f}"


def test_the_weight_of_a_rational_coin_needs_no_search():
    assert truth_weight(RationalBernoulli(), IID(["999/1000", "1/1000"])) == F(1, 2**29)
    with pytest.raises(InvalidInput, match="truth in the class"):
        truth_weight(RationalBernoulli(), KT(2))
