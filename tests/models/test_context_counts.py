from exactmdl.models.context_counts import distinct_subtrees
from exactmdl.models.histories import encode


def subtrees(past, depth):
    return distinct_subtrees(encode(past, (0, 1)), depth)


def test_equal_subtrees_are_shared():
    # The contexts 0 and 1 are each followed three times by one symbol.
    assert subtrees("0101010", 1) == (((3,), 0, ()), ((3, 3), 1, (0, 0)))


def test_a_chain_of_contexts_is_one_node():
    # The contexts 000 and 100 part at depth 3, so the empty context, 0 and 00 are a chain.
    assert subtrees("100001", 3) == (((1, 1), 0, ()), ((1,), 0, ()), ((1, 2), 3, (0, 1)))


def test_a_single_context_is_a_single_leaf():
    assert subtrees("0" * 9, 4) == (((5,), 0, ()),)
    assert subtrees("0110", 4) == (((), 0, ()),)
