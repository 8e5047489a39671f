import pickle
from fractions import Fraction
from functools import cache
from itertools import product
from math import gcd

import mpmath
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from exactmdl.codes import maximum_likelihood
from exactmdl.exact import InvalidInput, TooLarge, Undecided, exp, limits
from exactmdl.models import IID, Bernoulli, Deterministic, FunctionModel
from exactmdl.prediction import RULES, TIE_RULES, ModelClass, expected_loss
from exactmdl.prediction.classes.countable import CountableClass
from exactmdl.prediction.classes.rational_bernoulli import RationalBernoulli

MDL_RULES = [rule for rule in RULES if rule != "bayes"]
NINE_OF_TWELVE = "111011101110"
FRACTIONS = [(p, q) for q in range(1, 256) for p in range(q + 1) if gcd(p, q) == 1]


def halving(k):
    return Fraction(1, 2**k)


def rising_coin(i):
    return Bernoulli(Fraction(i + 1, i + 2)), halving(i + 1)


def stopping(i):
    return Deterministic("0", prefix="1" * i), halving(i + 1)


def weight(q):
    return halving(3 * q.bit_length() - 1)


@cache
def first_rationals(most, tie="weight"):
    chosen = [(p, q) for p, q in FRACTIONS if q <= most]
    models = [Bernoulli(Fraction(p, q)) for p, q in chosen]
    return ModelClass(models, [weight(q) for _, q in chosen], tie=tie)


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


@pytest.mark.parametrize(
    ("member", "tail", "words"),
    [
        (rising_coin, lambda k: halving(k + 1), r"tail\(1\) must bound"),
        (rising_coin, lambda k: 0, "use ModelClass"),
        (rising_coin, lambda k: 0.1, "float"),
        (lambda i: (Bernoulli("1/2"), "2/5"), lambda k: 1, "sum to at most 1"),
        (lambda i: Bernoulli("1/2"), halving, r"\(model, weight\)"),
        (lambda i: (Bernoulli("1/2"), 0), halving, "positive weight"),
        (lambda i: (IID(["1/3"] * (2 + i)), "1/9"), lambda k: 1, r"member\(1\).*alphabet"),
        ([rising_coin(0)], halving, "must be a function"),
    ],
)
def test_a_bad_class_is_refused(member, tail, words):
    with pytest.raises(InvalidInput, match=words):
        CountableClass(member, tail).select(NINE_OF_TWELVE)


def test_a_large_budget_cannot_fill_the_memory(monkeypatch):
    monkeypatch.setattr(limits, "MASS_BITS", limits.Limit("bits", 10**5))
    never = CountableClass(lambda i: (Bernoulli(0), halving(i + 1)), halving, budget=10**6)
    with pytest.raises(TooLarge, match="budget"):
        never.select("1")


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


def test_the_rational_class_lists_each_fraction_once_and_bounds_its_tail():
    coins, later = RationalBernoulli(), Fraction(0)
    for i, (p, q) in reversed(list(enumerate(FRACTIONS))):
        later += weight(q)
        if i < 400 or i % 97 == 0:
            assert coins.member(i) == (Bernoulli(Fraction(p, q)), weight(q))
            assert later <= coins.tail(i) <= 1


@pytest.mark.parametrize("tie", TIE_RULES)
def test_the_rational_class_agrees_with_its_first_members_on_every_short_history(tie):
    # A frequency with denominator at most 15 outscores every parameter with a larger one.
    coins, finite = RationalBernoulli(tie=tie), first_rationals(15, tie)
    for x in ("1" * ones + "0" * (n - ones) for n in range(12) for ones in range(n + 1)):
        assert (coins.ties(x), coins.selected_index(x)) == (
            finite.ties(x),
            finite.selected_index(x),
        )
        for rule in ("static", "dynamic", "hybrid"):
            assert coins.predict(x, rule) == finite.predict(x, rule)


@given(st.integers(1, 255).flatmap(lambda n: st.tuples(st.just(n), st.integers(0, n))))
@example((255, 1))
@example((255, 252))
def test_the_rational_class_agrees_with_trying_every_fraction(case):
    n, ones = case
    best, ties = (0, 1), []
    for i, (p, q) in enumerate(FRACTIONS):
        if i > 1 and abs(p / q - ones / n) > 0.2 and q > 7:  # Halves or sevenths are nearer.
            continue
        score = p**ones * (q - p) ** (n - ones), q**n << 3 * q.bit_length() - 1
        if (lead := score[0] * best[1] - best[0] * score[1]) >= 0:
            best, ties = score, [i] if lead else [*ties, i]
    x = "1" * ones + "0" * (n - ones)
    assert RationalBernoulli().ties(x) == tuple(ties)
    assert RationalBernoulli().two_part(x) == Fraction(*best)


@pytest.mark.parametrize("ones", [30, 381, 500, 707])
def test_a_bound_on_the_tail_reaches_a_thousand_symbols(ones):
    coins, x = RationalBernoulli(), "1" * ones + "0" * (1000 - ones)

    def bound(k, x):
        return coins.member(k)[1] * exp(-maximum_likelihood([x.count(0), x.count(1)]).nats)

    scanned = CountableClass(coins.member, coins.tail, bound=bound)
    assert scanned.ties(x) == coins.ties(x)
    assert scanned.predict(x, "dynamic") == coins.predict(x, "dynamic")
    with pytest.raises(Undecided):
        CountableClass(coins.member, coins.tail, budget=50).select(x)


@pytest.mark.parametrize("x", ["", "1", "0000", "0110100", "0" * 40 + "1", "011" * 30])
def test_rational_enclosures_start_at_the_partial_sum_and_hold_later_ones(x):
    coins, finite = RationalBernoulli(), first_rationals(15)
    assert coins.mixture(x, members=len(finite.models)).low == finite.mixture(x)
    far = {y: coins.mixture(y, members=5000).low for y in (x, x + "0", x + "1")}
    for members in (1, 2, 3, 12, 100):
        low, high = coins.mixture(x, members=members)
        assert low <= far[x] <= high
        for a, (low, high) in coins.bayes(x, members=members).items():
            assert 0 <= low <= far[x + str(a)] / far[x] <= high <= 1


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


@pytest.mark.parametrize("wrap", [Bernoulli, lambda p: FunctionModel(lambda x: [1 - p, p], 2)])
def test_members_that_change_before_the_rest_are_read_are_refused(wrap):
    def tail(k):
        return Fraction(1, 2**k)

    early, late = (
        CountableClass(lambda i: (wrap(Fraction(1, i + shift)), tail(i + 1)), tail)  # noqa: B023
        for shift in (2, 3)
    )
    assert late.select("0" * 9).probability("1") == Fraction(1, 4)
    with pytest.raises(InvalidInput, match=r"member\(0\) was .* same answer every time"):
        early.select("0" * 9)
