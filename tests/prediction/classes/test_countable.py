import pickle
from fractions import Fraction
from itertools import product

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl.exact import InvalidInput, TooLarge, Undecided
from exactmdl.models import Bernoulli, Deterministic
from exactmdl.prediction import RULES, ModelClass, expected_loss
from exactmdl.prediction.classes.countable import CountableClass
from exactmdl.prediction.classes.rational_bernoulli import RationalBernoulli
from tests.prediction.classes.infinite_classes import NINE_OF_TWELVE, halving, rising_coin

MDL_RULES = [rule for rule in RULES if rule != "bayes"]


def stopping(i):
    return Deterministic("0", prefix="1" * i), halving(i + 1)


@given(st.text("01", max_size=12), st.sampled_from(MDL_RULES))
def test_mdl_agrees_with_a_long_finite_class(x, rule):
    # Member 0 scores at least 2^-14, so no member past the twentieth matters.
    finite = ModelClass(*zip(*map(rising_coin, range(20)), strict=True))
    coins = CountableClass(rising_coin, halving)
    assert coins.predict(x, rule) == coins.predictor(rule).predict(x) == finite.predict(x, rule)
    assert (coins.ties(x), coins.select(x)) == (finite.ties(x), finite.select(x))
    assert coins.two_part(x) == finite.two_part(x)


def test_the_budget_is_the_exact_number_of_members_needed():
    def coins(budget):
        return CountableClass(
            lambda i: (rising_coin(i)[0], Fraction(1, (i + 1) * (i + 2))),
            lambda k: Fraction(1, k + 1),
            budget=budget,
        )

    assert coins(6227).select(NINE_OF_TWELVE) == Bernoulli("2/3")
    with pytest.raises(Undecided, match="6,226 members"):
        coins(6226).select(NINE_OF_TWELVE)


def test_a_tie_far_down_the_list_is_found_and_the_tie_rule_sees_true_indices():
    def member(i):
        return Bernoulli({3: halving(30), 33: 1}.get(i, 0)), halving(i + 1)

    assert CountableClass(member, halving).ties("1") == (3, 33)
    assert CountableClass(member, halving).selected_index("1") == 3
    assert CountableClass(member, halving, tie="alternate").selected_index("1") == 33
    assert CountableClass(member, halving, tie=lambda ties, n: 33).select("1") == Bernoulli(1)


def test_an_impossible_string_needs_a_bound_that_says_so():
    plain = CountableClass(stopping, halving, budget=40)
    assert plain.predict("110", "static") == {0: 1, 1: 0}
    with pytest.raises(Undecided, match="possible"):
        plain.predict("110", "dynamic")
    bounded = CountableClass(stopping, halving, bound=lambda k, x: int(0 not in x[:k]))
    assert bounded.predict("110", "dynamic") == {0: 1, 1: 0}
    assert bounded.predict("01", "hybrid") == {0: 0, 1: 0}
    assert bounded.two_part("01") == 0
    with pytest.raises(InvalidInput, match="infinitely many tie"):
        bounded.select("01")


@pytest.mark.parametrize("members", [1, 3, 5, 64])
def test_enclosures_hold_a_mixture_known_in_closed_form(members):
    models = CountableClass(stopping, halving)
    low, high = models.mixture("111", members=members)
    assert low <= Fraction(1, 8) <= high == low + halving(members)
    for low, high in models.bayes("111", members=members).values():
        assert 0 <= low <= Fraction(1, 2) <= high <= 1


def test_a_tolerance_is_met_or_undecided():
    coins = CountableClass(rising_coin, halving, budget=400)
    low, high = coins.mixture("1", tolerance="1e-50")
    with mpmath.workdps(200):  # Σ 2^-i · i/(i + 1) = 2 − 2 ln 2
        assert low < Fraction(str(2 - 2 * mpmath.log(2))) < high <= low * (1 + Fraction(1, 10**50))
    assert all(b - a <= halving(200) for a, b in coins.bayes("10", tolerance=2.0**-200).values())
    for method in (coins.mixture, coins.bayes):
        with pytest.raises(Undecided, match="400 members"):
            method("1", tolerance="1e-200")


def test_bad_questions_are_refused():
    coins = RationalBernoulli()
    with pytest.raises(InvalidInput, match="encloses"):
        coins.predict("01", "bayes")
    with pytest.raises(InvalidInput, match="tolerance"):
        coins.mixture("01", tolerance=0)
    with pytest.raises(TooLarge):
        coins.mixture("01", members=10**9)
    with pytest.raises(TooLarge):
        coins.member(10**30)


@pytest.mark.parametrize("rule", MDL_RULES)
def test_expected_losses_take_a_countable_class(rule):
    truth = Bernoulli("1/3")
    for coins in (RationalBernoulli(), CountableClass(rising_coin, halving)):
        expected = sum(
            truth.probability(x) * (truth.probabilities[a] - q) ** 2
            for n in range(4)
            for x in product((0, 1), repeat=n)
            for a, q in coins.predict(x, rule).items()
        )
        copy = pickle.loads(pickle.dumps(coins))
        assert expected_loss(truth, copy.predictor(rule), 4).as_fraction() == expected
