import random
from fractions import Fraction

import pytest

from exactmdl import definitions
from exactmdl.complexity import markov_complexity
from exactmdl.models import IID, Markov


@pytest.mark.parametrize(("m", "order"), [(2, 0), (2, 3), (3, 2), (2, 15), (256, 2), (256, 8)])
def test_the_final_estimate_is_the_next_prediction(m, order):
    rng = random.Random(order)
    x = [rng.randrange(m) for _ in range(17)] * 3
    estimate = markov_complexity(x, m, order).estimate_at(order)
    for symbol in {x[0], m - 1, 0}:
        assert estimate.predict(x)[symbol] == definitions.markov_steps([*x, symbol], m, order)[-1]
    if order:
        assert estimate.predict(x[: order - 1])[0] == Fraction(1, m)
        assert markov_complexity(x[:2], m, order).estimate_at(order).predict(x)[0] <= Fraction(2, m)


def test_small_estimates_are_ordinary_models():
    c = markov_complexity("aabab", "ab", 1)
    assert c.estimate_at(None) == IID({"a": "1/2", "b": "1/2"})
    assert c.estimate_at(0) == IID({"a": "4/7", "b": "3/7"})
    assert c.estimate_at(1) == Markov([["2/5", "3/5"], ["2/3", "1/3"]], alphabet="ab")
