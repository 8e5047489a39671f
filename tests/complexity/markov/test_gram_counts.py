import random

import pytest

from exactmdl.complexity import markov_complexity
from exactmdl.complexity.markov import gram_counts
from exactmdl.exact import TooLarge, limits
from tests.complexity.markov.chains import check_against_the_definition


@pytest.mark.parametrize("m", [2, 3, 27, 256, 70_000])
def test_totals_and_ties_carry_across_blocks(short_blocks, m):
    rng = random.Random(m)
    words = [[rng.randrange(m) for _ in range(12)] for _ in range(3)]
    x = [rng.randrange(m) for _ in range(40)] + [s for _ in range(16) for s in rng.choice(words)]
    check_against_the_definition(x, m, 10)


def test_bytes_that_differ_only_nine_places_back_are_told_apart():
    tail = bytes(range(200, 208))
    x = (b"\x00" + tail + b"A" + b"\x80" + tail + b"B") * 6
    check_against_the_definition(x, 256, 9)


@pytest.mark.parametrize("value", ["lengths", "predictive"])
def test_long_contexts_are_sized_before_they_are_sorted(monkeypatch, value):
    x = bytes(1000)
    monkeypatch.setattr(limits, "CONTEXT_BYTES", limits.CONTEXT_BYTES._replace(most=50_000))
    assert getattr(markov_complexity(x, 2, 8), value)
    monkeypatch.delattr(gram_counts, "group")
    with pytest.raises(TooLarge, match="sorting long Markov contexts"):
        getattr(markov_complexity(x, 2, 9), value)
