import random
from fractions import Fraction
from itertools import pairwise, product
from math import ceil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions
from exactmdl.exact import InvalidInput, TooLarge
from exactmdl.models import IID, KT, Bernoulli, Deterministic, Dirichlet, FunctionModel, Markov
from exactmdl.models.arithmetic_coding import arithmetic_decode, arithmetic_encode, code_interval
from exactmdl.models.context_tree import ContextTree
from tests.models.coding import LEAKY, possible

MEASURES = [
    Bernoulli("1/5"),
    Bernoulli("1/2"),
    IID(["1/3", 0, "2/3"]),
    IID({"rain": "0.3", "sun": "0.7"}),
    Markov([[0, 1], ["1/4", "3/4"]]),
    Deterministic("01"),
    KT(3),
    Dirichlet(["1/6", "5/4", 3], "abc"),
    ContextTree(2, 2),
    FunctionModel(lambda x: ["1/7", "6/7"] if sum(x) % 2 else ["1/2", "1/2"], 2),
]


def is_prefix_free(words):
    return not any(b.startswith(a) for a, b in pairwise(sorted(words)))


@pytest.mark.parametrize("model", MEASURES, ids=repr)
@pytest.mark.parametrize("n", [0, 1, 4])
def test_words_follow_the_definition(model, n):
    before = Fraction(0)
    for x in possible(model, n):
        p = model.probability(x)
        assert code_interval(model, x) == (before, before + p)
        shortest = next(bits for bits in range(99) if p * 2**bits >= 1)
        for extra in (0, 1):
            word = arithmetic_encode(model, x, prefix_free=bool(extra))
            assert len(word) == shortest + extra
            assert int("0" + word, 2) == ceil(before * 2 ** len(word))
        before += p


@pytest.mark.parametrize("model", [*MEASURES, LEAKY], ids=repr)
@pytest.mark.parametrize("prefix_free", [True, False])
def test_exactly_the_code_words_decode(model, prefix_free):
    words = {arithmetic_encode(model, x, prefix_free=prefix_free): x for x in possible(model, 2)}
    assert len(words) == len(possible(model, 2))
    for bits in ("".join(b) for n in range(8) for b in product("01", repeat=n)):
        expected = [
            x for w, x in words.items() if w == bits or (prefix_free and bits.startswith(w))
        ]
        if expected:
            assert [arithmetic_decode(model, bits, 2, prefix_free=prefix_free)] == expected
        else:
            with pytest.raises(InvalidInput, match="not the code"):
                arithmetic_decode(model, bits, 2, prefix_free=prefix_free)


def test_only_the_longer_words_are_prefix_free():
    coins = {Fraction(p, q) for q in range(2, 11) for p in range(1, q)}
    cases = [(Bernoulli(theta), n) for theta in coins for n in range(1, 6)]

    def failures(prefix_free):
        return sum(
            not is_prefix_free(
                arithmetic_encode(model, x, prefix_free=prefix_free) for x in possible(model, n)
            )
            for model, n in cases
        )

    assert (len(cases), failures(True), failures(False)) == (155, 0, 69)


@given(
    st.sampled_from([Bernoulli("1/3"), Bernoulli("1/2"), Bernoulli("1e-200"), KT(2), LEAKY]),
    st.lists(st.tuples(st.sampled_from(["0", "1", "01", "110"]), st.integers(1, 700)), max_size=4),
    st.booleans(),
)
def test_long_runs_which_lie_near_the_ends_of_intervals_round_trip(model, runs, prefix_free):
    x = tuple(int(bit) for pattern, times in runs for bit in pattern * times)
    word = arithmetic_encode(model, x, prefix_free=prefix_free)
    assert arithmetic_decode(model, word, len(x), prefix_free=prefix_free) == x


@pytest.mark.parametrize(
    ("model", "n"), [(IID(["0.1", "0.2", "0.7"]), 50_000), (KT(4), 5000), (ContextTree(3, 2), 600)]
)
def test_long_random_strings_round_trip_at_the_promised_length(model, n):
    x = tuple(random.Random(n).choices(model.alphabet, k=n))
    word = arithmetic_encode(model, x)
    assert len(word) == ceil(model.code_length(x).bits) + 1
    assert arithmetic_decode(model, word + "1" * 99, n) == x


def test_an_impossible_sequence_has_no_word():
    with pytest.raises(InvalidInput, match="first 3 symbols"):
        arithmetic_encode(Deterministic("01"), "0111")
    with pytest.raises(InvalidInput, match="first 0 symbols"):
        arithmetic_encode(IID([1], mass=0), "")


@pytest.mark.parametrize("word", ["0 1", "0b1", "1_0", "012", 101, [1, 0]])
def test_a_word_is_a_string_of_bits(word):
    with pytest.raises(InvalidInput, match="characters 0 and 1"):
        arithmetic_decode(Bernoulli("1/2"), word, 1)


def test_other_bad_arguments_are_named():
    with pytest.raises(InvalidInput, match="must be a Model"):
        arithmetic_encode("01", Bernoulli("1/2"))
    with pytest.raises(InvalidInput, match="not the code"):
        arithmetic_decode(Bernoulli("1/3"), "0", 10**7)
    with pytest.raises(TooLarge):
        arithmetic_decode(Bernoulli(0), "0", 10**9)


def test_the_interval_is_that_of_the_definition():
    model, x = Markov([["1/3", "2/3"], ["1/4", "3/4"]]), (1, 0, 1, 1)
    nu = definitions.semimeasure(model)
    assert code_interval(model, x) == definitions.code_interval(nu, model.alphabet, x)
