import random
from contextlib import suppress
from itertools import product
from math import ceil

import pytest

from exactmdl.exact import InvalidInput, TooLarge
from exactmdl.models import IID, KT, Bernoulli, Model, arithmetic_coding
from exactmdl.models.arithmetic_coding import arithmetic_decode, arithmetic_encode, code_interval
from exactmdl.models.context_tree import ContextTree
from exactmdl.prediction import ModelClass
from tests.models.coding import LEAKY, possible

MIXTURES = [
    ContextTree(2, 2),
    ContextTree(1, 3, weight="1/3", alpha="2/7"),
    ModelClass([Bernoulli("1/3"), KT(2), Bernoulli(0)]).bayes_model(),
    ModelClass([LEAKY, IID(["1/5", 0])], ["1/2", "1/3"]).bayes_model(),
]


@pytest.mark.parametrize("model", MIXTURES, ids=repr)
@pytest.mark.parametrize("prefix_free", [True, False])
def test_balls_accept_and_refuse_the_same_short_words(model, prefix_free, monkeypatch):
    def outcomes():
        found = [arithmetic_encode(model, x, prefix_free=prefix_free) for x in possible(model, 3)]
        for bits in ("".join(b) for n in range(8) for b in product("01", repeat=n)):
            with suppress(InvalidInput):
                found.append((bits, arithmetic_decode(model, bits, 3, prefix_free=prefix_free)))
        return found

    exact = outcomes()
    monkeypatch.setattr(arithmetic_coding, "_SHORT", 0)
    assert outcomes() == exact


@pytest.mark.parametrize("model", MIXTURES, ids=repr)
def test_balls_alone_code_a_long_sequence_of_a_mixture(model, monkeypatch):
    x = tuple(random.Random(5).choices(model.alphabet, k=400))
    low, high = code_interval(model, x)
    monkeypatch.delattr(Model, "_partitions")
    word = arithmetic_encode(model, x)
    assert 2 <= (high - low) * 2 ** len(word) < 4
    assert int(word, 2) == ceil(low * 2 ** len(word))
    assert arithmetic_decode(model, word, 400) == x
    assert arithmetic_decode(model, word + "10" * 10_000, 400) == x
    with pytest.raises(InvalidInput, match="not the code"):
        arithmetic_decode(model, word[:-20], 400)


def test_a_mixture_refuses_at_once_what_would_take_hours():
    x = random.Random(1).choices((0, 1), k=10**5)
    for work in arithmetic_encode, code_interval:
        with pytest.raises(TooLarge, match="mixture"):
            work(ContextTree(2, 2), x)
