import pickle
import random
from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import mpmath
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from exactmdl.codes import kt
from exactmdl.exact import InvalidInput, TooLarge
from exactmdl.models import histories
from exactmdl.models.context_tree import ContextTree, ctw

HALF = Fraction(1, 2)


def literal(x, depth, size, context=(), weight=HALF, alpha=HALF):
    """The recursion as it is defined, over every context that occurs."""
    past = [0] * depth + list(context)
    whole = past + list(x)

    def weighted(level, times):
        estimate, counts = Fraction(1), Counter()
        for n, t in enumerate(times):
            estimate *= (counts[whole[t]] + alpha) / (n + size * alpha)
            counts[whole[t]] += 1
        if level == depth or not times:
            return estimate
        parts = [[t for t in times if whole[t - level - 1] == a] for a in set(whole)]
        return weight * estimate + (1 - weight) * prod(weighted(level + 1, p) for p in parts)

    return weighted(0, range(len(past), len(whole)))


@st.composite
def cases(draw):
    size = draw(st.sampled_from([1, 2, 2, 3, 5, 300]))
    symbols = st.sampled_from(sorted({0, size // 2, size - 1}))
    options = {
        "context": draw(st.lists(symbols, max_size=6)),
        "weight": draw(st.fractions(0, 1, max_denominator=5)),
        "alpha": draw(st.sampled_from([HALF, Fraction(1), Fraction(2, 7)])),
    }
    depth = draw(st.sampled_from([0, 1, 2, 3, 5, 7, 8, 31, 63, 64, 70]))
    return draw(st.lists(symbols, max_size=25)), depth, size, options


@given(cases())
@example(([0, 1, 1, 0, 1, 0], 2, 2, {}))
@example(([], 2, 2, {}))
def test_length_model_and_steps_all_follow_the_definition(case):
    x, depth, size, options = case
    expected = literal(x, depth, size, **options)
    model = ContextTree(depth, size, **options)
    *states, last = model.states(x)
    assert prod(model.row(state)[a] for state, a in zip(states, x, strict=True)) == expected
    assert model.probability(x) == expected
    assert ctw(x, depth, size, **options).probability == expected
    assert tuple(model.predict(x).values()) == model.row(last)
    assert sum(model.row(last)) == 1
    assert min(model.row(last)) >= model.entry_range(len(x) + 1)[0]


def test_it_is_the_mixture_of_the_five_binary_trees_of_depth_two():
    x = "0110100111010001"
    trees = {
        ("",): HALF,
        ("0", "1"): HALF**3,
        ("00", "10", "1"): HALF**3,
        ("0", "01", "11"): HALF**3,
        ("00", "10", "01", "11"): HALF**3,
    }

    def leaf(suffix):
        after = [a for t, a in enumerate(x) if ("00" + x[:t]).endswith(suffix)]
        return kt([after.count("0"), after.count("1")]).probability

    mixture = sum(w * prod(map(leaf, tree)) for tree, w in trees.items())
    assert ctw(x, 2, alphabet=2).probability == mixture


def test_the_strings_of_one_length_have_total_probability_one():
    assert sum(ctw(x, 2, "abc", weight="1/3").probability for x in product("abc", repeat=4)) == 1


@pytest.mark.parametrize(("size", "depth"), [(2, 12), (4, 3)])
def test_a_long_sequence_matches_mpmath_across_blocks(size, depth, monkeypatch):
    monkeypatch.setattr(histories, "_CHUNK", 1000)
    rng, x = random.Random(1), [0] * depth
    for _ in range(5000):
        x.append(rng.randrange(size) if rng.random() < 0.3 else (x[-1] + x[-3]) % size)
    counts = Counter(
        tuple(x[t - d : t + 1]) for t in range(depth, len(x)) for d in range(depth + 1)
    )

    def weighted(s):
        row = [counts[(*s, a)] for a in range(size)]
        estimate = prod(mpmath.rf(0.5, n) for n in row) / mpmath.rf(size / 2, sum(row))
        if len(s) == depth or not any(row):
            return estimate
        return (estimate + prod(weighted((a, *s)) for a in range(size))) / 2

    with mpmath.workdps(90):
        expected = mpmath.nstr(-mpmath.log(weighted(()), 2), 44, strip_zeros=False)
    assert f"{ctw(x[depth:], depth, size).bits:.40f}" == expected


def test_equal_lengths_compare_equal():
    x = "".join(random.Random(2).choices("01", k=50_000))
    assert ctw(x, 6, alphabet="01") == ctw(x, 6, alphabet="10", context="000000")
    assert ctw(x, 0, 2) == ctw(x, 6, 2, weight=1) == kt([x.count("0"), x.count("1")])
    assert ctw("01", 3, 2).bits == 3


def test_histories_with_the_same_counts_and_context_share_a_state():
    model = ContextTree(1, 2)
    one, other, third = ([*model.states(x)][-1] for x in ("00110", "01100", "01010"))
    assert len({one, other, third}) == 2
    assert one == other


def test_the_deepest_tree_works():
    model = ContextTree(128, 2)
    assert [*model.states("0110")][-1] == [*model.states("0110")][-1]
    assert model.probability("0110") == model.code_length("0110").probability


def test_results_pickle():
    model = ContextTree(2, "ab", context="b", weight="1/3")
    copy, length = pickle.loads(pickle.dumps((model, model.code_length("abba"))))
    assert copy == model != ContextTree(2, "ab")
    assert length.probability == model.probability("abba")
    assert repr(copy) == "ContextTree(2, context=('a', 'b'), weight=1/3, alphabet=('a', 'b'))"


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        ({"depth": -1}, InvalidInput, "depth"),
        ({"depth": 10**30}, TooLarge, "levels"),
        ({"sequence": "012"}, InvalidInput, "sequence has '2'"),
        ({"context": "2"}, InvalidInput, "context"),
        ({"weight": 2}, InvalidInput, "weight"),
        ({"weight": 0.1}, InvalidInput, "float"),
        ({"alpha": 0}, InvalidInput, "alpha"),
    ],
)
def test_bad_input_is_named(change, error, words):
    with pytest.raises(error, match=words):
        ctw(**{"sequence": "01", "depth": 1, "alphabet": 2} | change)
