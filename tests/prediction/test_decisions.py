from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl.exact import InvalidInput, log, sqrt
from exactmdl.models import IID, Bernoulli, Laplace
from exactmdl.prediction import LossTable, ModelClass, decision_loss, regret, regret_bounds
from tests.prediction import literal

ZERO_ONE = [[0, 1], [1, 0]]


def tables(size):
    entries = st.sampled_from([Fraction(k, 2) for k in (0, 0, 1, 2, 2, -3, 7)])
    return st.lists(st.lists(entries, min_size=3, max_size=3), min_size=size, max_size=size)


def act(table, row):
    return min(
        range(3), key=lambda y: sum(q * losses[y] for q, losses in zip(row, table, strict=True))
    )


@given(example=literal.classes(), rule=literal.rules, varies=st.booleans(), data=st.data())
def test_losses_follow_the_definition_and_keep_their_bounds(example, rule, varies, data):
    models, truth = example
    pair = [data.draw(tables(len(models.alphabet))) for _ in range(2)]

    def at(x):
        return pair[sum(x) % 2 if varies else 0]

    def exact(row):
        def cost(x):
            y = act(at(x), row(x))
            return sum(p * at(x)[a][y] for a, p in enumerate(literal.conditional(truth, x)))

        return sum(literal.steps(truth, 4, cost))

    table = LossTable(at, within=(-2, 4)) if varies else LossTable(pair[0])
    predictor = models.predictor(rule)
    theirs = exact(lambda x: literal.predict(models, rule, x))
    excess = theirs - exact(lambda x: literal.conditional(truth, x))
    for function, value in (decision_loss, theirs), (regret, excess):
        ours = function(truth, predictor, 4, table)
        assert (float(ours), ours.as_fraction()) == (float(value), value)
    assert table.action(predictor, "10") == act(at((1, 0)), literal.predict(models, rule, (1, 0)))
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
    assert sides("static") == [(hellinger(21), False)]
    assert sides("static-normalized") == [(hellinger(32), False), (hellinger(21), True)]
    assert sides("hybrid") == []
    assert sides("static", [[-1, 4], [4, -1]]) == [(5 * hellinger(21), False)]


def test_one_step_of_the_kl_bound():
    """δ² ≤ 2d(δ + 2l), for the regret δ, the divergence d and the truth's own loss l."""
    for i, j, a, b in product(range(7), range(1, 6), (1, 3), (1, 3)):
        p, q = Bernoulli(Fraction(i, 6)), Bernoulli(Fraction(j, 6))
        table = [[0, Fraction(a, 3)], [Fraction(b, 3), 0]]
        d = sum(x * log(x / y) for x, y in zip(p.probabilities, q.probabilities, strict=True) if x)
        delta, own = (
            f.as_fraction() for f in (regret(p, q, 1, table), decision_loss(p, p, 1, table))
        )
        assert delta**2 <= 2 * d * (delta + 2 * own)


def test_no_regret_is_told_from_a_tiny_one():
    truth = Bernoulli("1/10")
    agreeing = ModelClass([truth, Bernoulli("1/3")], [0.5, 0.5])
    assert regret(truth, agreeing.predictor("bayes"), 100, ZERO_ONE) == 0
    # Only 60 ones in a row select the second model, which then errs by 4/5.
    unlikely = ModelClass([truth, Bernoulli(1)], [0.5, Fraction(1, 10**60)])
    tiny = regret(truth, unlikely.predictor("static"), 61, ZERO_ONE)
    assert tiny.as_fraction() == Fraction(4, 5 * 10**60)


def test_the_action_comes_from_the_whole_row():
    leaky = IID(["1/10", "1/5"])
    assert LossTable(ZERO_ONE).action(leaky, "") == 1


def test_a_summary_lets_histories_merge():
    fading = LossTable(
        lambda t: [[0, Fraction(1, t)], [Fraction(1, t), 0]], start=1, step=lambda t, symbol: t + 1
    )
    loss = decision_loss(Bernoulli("1/2"), Laplace(2), 60, fading)
    assert loss == sum(Fraction(1, 2 * t) for t in range(1, 61))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([], "a row for each symbol"),
        ([[0, 1], [1]], "a loss for each action"),
        ([[0, 1]] * 3, "3 rows, but there are 2"),
        ([[0, 0.1], [1, 0]], "float"),
        (lambda x: [[0, len(x)], [1, 0]], "within"),
    ],
)
def test_a_bad_table_is_refused(table, message):
    with pytest.raises(InvalidInput, match=message):
        regret(Bernoulli("1/2"), Laplace(2), 4, table)
