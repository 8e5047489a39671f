"""Each shortcut against the general engine, and against the definitions where they reach."""

from fractions import Fraction as F
from functools import partial
from math import comb

import mpmath
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from exactmdl import definitions as d
from exactmdl import exact
from exactmdl.exact import TooLarge, limits
from exactmdl.exact.precision import at_precision
from exactmdl.models import IID, KT, NML, Bernoulli, Dirichlet, Laplace
from exactmdl.prediction import (
    LOSSES,
    TIE_RULES,
    ModelClass,
    example_15,
    expected_loss,
    expected_redundancy,
    loss_curve,
    regret,
)
from exactmdl.prediction.engine import dirichlet, shortcuts
from exactmdl.prediction.engine.boundary import Boundary, Coins
from exactmdl.prediction.engine.passes import BallWalk
from exactmdl.prediction.engine.reading import read_problem
from exactmdl.verify.strategies import rows, rules

losses = st.sampled_from(list(LOSSES))
inner = st.sampled_from([F(k, 12) for k in range(1, 12)] + [F(1, 1000), F(501, 1000), F(2, 7)])
weights = st.sampled_from([F(1, 8), F(1, 8), F(1, 16), F(1, 24), F(1, 10**9)])


@st.composite
def coin_classes(draw):
    """Repeated coins, exact ties and the biases 0 and 1 are all likely."""
    biases = [draw(inner), *draw(st.lists(inner | st.sampled_from([0, 1]), max_size=5))]
    coins = draw(st.permutations([Bernoulli(bias) for bias in biases]))
    return ModelClass(coins, [draw(weights) for _ in coins], tie=draw(st.sampled_from(TIE_RULES)))


@st.composite
def iid_classes(draw):
    size = draw(st.sampled_from([2, 2, 3]))
    members = draw(st.lists(rows(size, leaky=True), min_size=1, max_size=3))
    models = [IID(row, mass=draw(st.sampled_from([1, 1, "1/2", 0]))) for row in members]
    models.append(IID(draw(rows(size))))
    return ModelClass(models, [draw(weights) for _ in models]), IID(draw(rows(size)))


def check_against_the_walk(truth, predictor, horizon, loss, spans):
    problem = read_problem(truth, predictor, horizon, LOSSES[loss])
    walk = at_precision(400, BallWalk, problem, 0, horizon, 400, 400)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shortcuts, "_WORTH_ARRAYS", 0)
        series = shortcuts.series_for(problem, horizon)
    for first, last in spans:
        theirs = at_precision(400, walk.between, first, last)
        for precision in 128, 256:
            ours = at_precision(precision, series.enclose, first, last, precision)
            if theirs is exact.INFINITY or ours is exact.INFINITY:
                assert ours is theirs
            else:
                assert ours.overlaps(theirs)
                assert ours.rad() < 2.0 ** (70 - precision)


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


@settings(max_examples=settings().max_examples // 4)
@given(models=coin_classes(), theta=inner)
def test_the_staircases_hold_where_they_skip_far_coins(models, theta):
    check_against_the_walk(
        Bernoulli(theta), models.predictor("static"), 300, "square", [(0, 300), (0, 211)]
    )


@pytest.mark.parametrize(
    ("theta", "rule"), [("1/2", "hybrid"), ("1/30", "bayes"), ("0.9999", "dynamic")]
)
def test_the_grid_holds_where_it_leaves_counts_out(theta, rule):
    models = ModelClass(map(Bernoulli, ["1/3", "2/3", "0.01", 1]), tie="alternate")
    spans = [(0, 300), (0, 211)]
    check_against_the_walk(Bernoulli(theta), models.predictor(rule), 300, "absolute", spans)


@given(models=coin_classes())
def test_a_boundary_parts_the_counts_as_the_definition_does(models):
    literal = d.Class.of(models)
    biases = [
        [models.models[d.selected(literal, (1,) * k + (0,) * (n - k))].theta for k in range(n + 1)]
        for n in range(8)
    ]

    def thresholds():
        coins = Coins(
            read_problem(Bernoulli("1/2"), models.predictor("static"), 8, LOSSES["square"])
        )
        boundaries = {b: Boundary(coins, rank) for rank, b in enumerate(coins.biases) if rank}
        return {b: boundary.between(0, 8) for b, boundary in boundaries.items()}

    for bias, found in at_precision(200, thresholds).items():
        assert found == [sum(b < exact.to_fraction(bias) for b in row) for row in biases]


@pytest.mark.parametrize("tie", TIE_RULES)
def test_a_tie_at_every_other_step_follows_the_tie_rule(tie):
    # With a fair truth, the upper coin is selected half the time, but for the ties at even n.
    models = ModelClass(map(Bernoulli, ["2/3", "1/3"]), tie=tie)
    n = 10_000
    ties = F(n * comb(n, n // 2), 2**n)  # Σ P(a tie after t tosses), for t < n
    value = regret(Bernoulli("1/2"), models.predictor("static"), n, [[0, 1], ["3/4", 0]])
    assert float(value) == float((n + ties) / 2 / 8)


def test_coins_closer_than_a_double_can_tell():
    gap = F(1, 10**45)
    models = ModelClass([Bernoulli(F(1, 3)), Bernoulli(F(1, 3) + gap)], ["1/2", "1/2"])
    value = expected_loss(Bernoulli("1/3"), models.predictor("static"), 200)
    # The closer coin wins where there are more ones than a third.
    wins = (
        F(comb(n, k) * 2 ** (n - k), 3**n) for n in range(200) for k in range(n // 3 + 1, n + 1)
    )
    assert float(value) == float(2 * gap**2 * sum(wins))


def test_a_rival_that_cannot_catch_up_costs_exactly_nothing():
    models = ModelClass([Bernoulli("1/2"), Bernoulli("0.500000001")], ["2/3", "1/3"])
    assert expected_loss(Bernoulli("1/2"), models.predictor("static"), 10**6) == 0


def test_example_15_at_a_long_horizon():
    models, truth = example_15(4)
    value = expected_loss(truth, models.predictor("static"), 4096)
    assert float(value) == 1.8919940150507095  # as the general engine gives it


@pytest.mark.parametrize("rule", ["static", "bayes"])
def test_a_late_step_has_all_its_digits(rule):
    models = ModelClass(map(Bernoulli, ["1/3", "2/3"]))
    n, chance = 2999, partial(F, denominator=3**2999)
    shares = (
        k > n - k if rule == "static" else 1 / (1 + F(2) ** (n - 2 * k)) for k in range(n + 1)
    )
    with mpmath.workdps(50):
        terms = (chance(comb(n, k) << n - k) * share**2 * 2 / 9 for k, share in enumerate(shares))
        theirs = mpmath.fsum(mpmath.mpf(q.numerator) / q.denominator for q in terms)
    assert float(loss_curve(Bernoulli("1/3"), models.predictor(rule), 3000).step(3000)) == float(
        theirs
    )


@pytest.mark.parametrize("rule", ["static", "bayes"])
def test_a_tiny_step_is_the_same_alone_and_among_all(rule):
    predictor = ModelClass(map(Bernoulli, ["0.1", "0.9"])).predictor(rule)
    together, alone = (loss_curve(Bernoulli("0.1"), predictor, 200) for _ in range(2))
    assert 0 < [*map(float, together)][-1] == float(alone.step(200)) < 1e-40


@given(problem=iid_classes(), rule=rules())
def test_a_late_step_is_exact(problem, rule):
    models, truth = problem
    late = loss_curve(truth, models.predictor(rule), 11).step(11).as_fraction()
    totals = [expected_loss(truth, models.predictor(rule), n).as_fraction() for n in (10, 11)]
    assert late == totals[1] - totals[0]


@given(size=st.integers(1, 4), loss=losses, data=st.data())
def test_a_dirichlet_rule_splits_by_symbol(size, loss, data):
    truth = IID(data.draw(rows(size)))
    rule = Dirichlet([p + F(1, 3) for p in data.draw(rows(size))], size)
    mu, nu, alphabet = d.semimeasure(truth), d.semimeasure(rule), truth.alphabet

    def cost(x):
        return d.distance(loss, truth.probabilities, d.conditional(nu, alphabet, x), exact)

    curve, steps = loss_curve(truth, rule, 4, loss=loss), d.expectations(mu, alphabet, 4, cost)
    for ours, theirs in (curve.total, sum(steps)), (curve.step(3), steps[2]):
        assert float(ours) == float(theirs)
        assert ours == theirs


@pytest.mark.parametrize("loss", LOSSES)
def test_a_dirichlet_rule_agrees_with_the_general_engine_where_counts_are_dropped(loss):
    truth, rule = IID(["0.98", "0.01", "0.01"]), Dirichlet(["1/2", 3, "1/7"], 3)
    check_against_the_walk(truth, rule, 35, loss, [(0, 35), (30, 31)])


@given(size=st.integers(1, 3), n=st.integers(1, 4), data=st.data())
def test_nml_needs_no_rows_at_its_own_length(size, n, data):
    truth, model = IID(data.draw(rows(size))), NML(n, size)
    theirs = d.redundancy(d.semimeasure(truth), d.semimeasure(model), truth.alphabet, n, exact)
    assert float(expected_redundancy(truth, model, n).bits) == float(theirs)
    assert expected_redundancy(truth, model, n + 1).bits.is_infinite


@pytest.mark.parametrize("precision", [128, 300])
@pytest.mark.parametrize("alpha", [F(1, 2), F(1, 10**9), F(10**6, 7)])
def test_taylors_series_agrees_with_the_binomial_sum(monkeypatch, alpha, precision):
    for n, p in (16 * precision, 1), (48 * precision, F(1, 3)), (10**6, F(1, 100)):
        mean = partial(dirichlet._mean_log_rising, exact.to_fmpq(alpha), n, exact.to_fmpq(p))
        series = at_precision(precision, mean, precision)
        with monkeypatch.context() as patch:
            patch.setattr(dirichlet, "_TAYLOR_FROM", 10**9)
            assert series.contains(at_precision(precision + 50, mean, precision + 50))
        assert series.rad() < 2.0 ** (48 - precision)


def test_the_redundancy_of_kt_nears_its_limit():
    # Clarke and Barron: (m − 1)/2 ln(n/2πe) + ln(π^(m/2)/Γ(m/2)) + O(1/n), which is ln(n/e) here.
    nats = expected_redundancy(IID(["1/2", "1/3", "1/6"]), KT(3), 10**5).nats
    assert 0 < nats - (exact.log(10**5) - 1) < F(1, 10**5)
    assert expected_redundancy(Bernoulli(0), Laplace(2), 10**6).nats.to_decimal(50) == exact.log(
        10**6 + 1
    ).to_decimal(50)


def test_the_order_of_the_symbols_changes_no_loss():
    left, right = (expected_redundancy(Bernoulli(p), KT(2), 10**4) for p in ("1/3", "2/3"))
    assert left == right


@pytest.mark.parametrize(("rule", "loss"), [("static", "square"), ("bayes", "kl")])
def test_symbols_that_are_alike_merge_where_their_counts_are_too_many(rule, loss):
    def curve(copies):
        half = [F(1, 2 * copies)] * copies
        rival = [p / 2 for p in half] + [3 * p / 2 for p in half]
        models = ModelClass([IID(half + half), IID(rival)])
        return loss_curve(models.models[0], models.predictor(rule), 40, loss=loss)

    share = 10 if loss == "square" else 1
    assert float(curve(10).total * share) == float(curve(1).total)
    assert float(curve(10).step(40) * share) == float(curve(1).step(40))


def test_a_late_step_after_a_telescoped_total_needs_no_walk(monkeypatch):
    monkeypatch.setattr(limits, "VISITS", limits.Limit("visits", 20_000))
    models, truth = example_15(8)
    curve = loss_curve(truth, models.predictor("bayes"), 10**5, loss="kl")
    assert float(curve.total - curve.cumulative(10**5 - 1)) == float(curve.step(10**5))


def test_a_large_alphabet_needs_no_states():
    uniform = IID([F(1, 2000)] * 2000)
    value = expected_loss(uniform, KT(2000), 2)
    assert value.as_fraction() == F(1999, 2000) / 1001**2
    assert float(expected_loss(uniform, KT(2000), 2, loss="absolute")) == 1999 / 1001000


def test_a_shortcut_refuses_early_what_it_cannot_finish():
    with pytest.raises(TooLarge, match="shorter horizon"):
        expected_loss(IID(["1/2", "1/3", "1/6"]), KT(3), 10**6, loss="hellinger")
    with pytest.raises(TooLarge, match="shorter horizon"):
        expected_loss(Bernoulli("1/3"), example_15(3).models.predictor("bayes"), 10**6)


def test_ties_of_different_pairs_do_not_foretell_the_rest():
    # The first two coins tie on the empty string, and the last two on "1".
    gap = F(1, 10**15)
    coins = [Bernoulli(1 - k * gap) for k in (3, 2, 1)]
    models = ModelClass(coins, [F(1, 4), F(1, 4), (1 - 2 * gap) / (4 - 4 * gap)])
    check_against_the_walk(Bernoulli("0.9"), models.predictor("static"), 50, "kl", [(0, 50)])
