from fractions import Fraction

import pytest

from exactmdl.exact import InvalidInput, TooLarge, limits
from exactmdl.models import IID, Bernoulli, FunctionModel
from exactmdl.prediction import expected_loss
from exactmdl.prediction.classes.countable import CountableClass
from tests.prediction.classes.infinite_classes import NINE_OF_TWELVE, halving, rising_coin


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


def test_a_function_model_is_never_replaced_by_an_earlier_one():
    chance = [Fraction(1, 4)]

    def member(i):
        later = [1 - chance[0], chance[0]]
        return FunctionModel(lambda x: later if x else ["1/2", "1/2"], 2), Fraction(1, 2 ** (i + 1))

    models = CountableClass(member, tail=lambda k: Fraction(1, 2**k))
    loss = expected_loss(Bernoulli("1/2"), models.predictor("static"), 2)
    chance[0] = Fraction(1, 3)
    assert models.predict("1", "static")[1] == Fraction(1, 3)
    assert (float(loss), loss.as_fraction()) == (0.125, Fraction(1, 8))
