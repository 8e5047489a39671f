"""Blocks list the same values as itertools does."""

from itertools import accumulate, product

import numpy as np
import pytest

from exactmdl.verify import Integer
from exactmdl.verify.inputs.blocks import combined, counts_of_rank, sequences, values_of


def listed(block):
    return [column.tolist() for column in block.columns(np.arange(block.length))]


@pytest.mark.parametrize(("parts", "most"), [(1, 5), (2, 6), (3, 4), (5, 3)])
def test_counts_are_ranked_by_their_partial_sums(parts, most):
    vectors = [list(v) for v in product(range(most + 1), repeat=parts) if sum(v) <= most]
    vectors.sort(key=lambda v: list(accumulate(v))[::-1])
    ranks = np.arange(len(vectors))
    assert counts_of_rank(ranks, parts, most).tolist() == vectors
    assert counts_of_rank(ranks[2::3], parts, most).tolist() == vectors[2::3]


def test_sequences_come_in_the_order_of_a_dictionary():
    assert listed(sequences(3, 2, 5)[3]) == [list(map(list, product([5, 6], repeat=3)))]
    assert listed(sequences(2, 3, "a")[2]) == [list(map("".join, product("abc", repeat=2)))]


def test_combined_blocks_give_the_cartesian_product():
    [first], [second] = (values_of(kind, 9, 2, 2) for kind in (Integer(-1, 1), Integer(4, 7)))
    pairs = zip(*listed(combined((first, second))), strict=True)
    assert list(pairs) == list(product(range(-1, 2), range(4, 8)))
