from fractions import Fraction
from functools import cache
from math import gcd

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from exactmdl.codes import maximum_likelihood
from exactmdl.exact import Undecided, exp
from exactmdl.models import Bernoulli
from exactmdl.prediction import RULES, TIE_RULES, ModelClass
from exactmdl.prediction.classes.countable import CountableClass
from exactmdl.prediction.classes.rational_bernoulli import RationalBernoulli

MDL_RULES = [rule for rule in RULES if rule != "bayes"]
FRACTIONS = [(p, q) for q in range(1, 256) for p in range(q + 1) if gcd(p, q) == 1]


def weight(q):
    return Fraction(2, 8 ** q.bit_length())


@cache
def first_rationals(most, tie="weight"):
    chosen = [(p, q) for p, q in FRACTIONS if q <= most]
    models = [Bernoulli(Fraction(p, q)) for p, q in chosen]
    return ModelClass(models, [weight(q) for _, q in chosen], tie=tie)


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
