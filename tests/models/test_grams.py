"""Grams as numbers, against the plain definitions."""

import random

import numpy as np
import pytest

from exactmdl.models.grams import earlier_occurrences, gram_numbers


@pytest.mark.parametrize(("symbols", "g"), [(2, 1), (2, 8), (2, 9), (3, 6), (4, 32), (2, 71)])
def test_a_gram_is_read_as_a_number(symbols, g):
    x = random.Random(g).choices(range(symbols), k=100)
    texts = ["".join(map(str, x[t : t + g])) for t in range(len(x) - g + 1)]
    numbers = gram_numbers(np.array(x, np.uint8), symbols, g)
    assert numbers.tolist() == [int(text, symbols) for text in texts]


def test_counts_go_on_from_one_stretch_to_the_next():
    x, seen = random.Random(0).choices(range(5), k=60), np.zeros(5, np.int64)
    earlier = [
        n for t in range(0, 60, 7) for n in earlier_occurrences(np.array(x[t : t + 7]), seen)
    ]
    assert earlier == [x[:t].count(a) for t, a in enumerate(x)]
