"""The context tree of a whole sequence, with its chains collapsed and equal subtrees shared.

A *chain* is a run of contexts of which each is the only child of the one before.
"""

from fractions import Fraction
from typing import NamedTuple

from flint import arb, fmpq

from exactmdl.exact import Real, log, to_fraction
from exactmdl.models.context_weighting import N, Weighting
from exactmdl.models.histories import Encoded

# A node's nonzero counts, sorted; how many contexts in a row have these counts and are not at
# full depth; and the positions of its children among the nodes before it.
Subtree = tuple[tuple[int, ...], int, tuple[int, ...]]

_EMPTY_TREE: Subtree = (), 0, ()
_NO_KEY = -1  # It follows the last key, and differs from every key in its context.


def distinct_subtrees(past: Encoded, depth: int) -> tuple[Subtree, ...]:
    """Return the distinct subtrees, children first. The first `depth` symbols are only context.

    Sorted by key, the contexts come in the order of a depth-first walk through the tree.
    """
    bits = past.bits
    positions: dict[Subtree, int] = {}
    # The branching nodes on the path to the latest context: depth, counts by symbol, children.
    path: list[tuple[int, dict[int, int], list[int]]] = [(-1, {}, [])]
    counts: dict[int, int] = {}
    tallies = past.tallies(depth)
    keys = sorted(tallies)
    for key, next_key in zip(keys, [*keys[1:], _NO_KEY], strict=False):
        counts[key % (1 << bits)] = tallies[key]
        differing_bits = (key ^ next_key) >> bits
        if not differing_bits:  # The next key has the same context.
            continue
        # This context is complete. Close every node below the depth that it shares with the next.
        unshared_levels = (differing_bits.bit_length() + bits - 1) // bits
        shared_depth = -1 if next_key == _NO_KEY else depth - unshared_levels
        subtree: Subtree = tuple(sorted(counts.values())), 0, ()
        while shared_depth <= path[-1][0]:
            level, sums, children = path[-1]
            children.append(positions.setdefault(subtree, len(positions)))
            for symbol, count in counts.items():
                sums[symbol] = sums.get(symbol, 0) + count
            if level == shared_depth:
                break
            path.pop()
            counts = sums
            chain = level - max(shared_depth, path[-1][0])
            subtree = tuple(sorted(sums.values())), chain, tuple(sorted(children))
        else:  # No node branches at the shared depth yet, so open one.
            path.append((shared_depth, counts, [positions.setdefault(subtree, len(positions))]))
        counts = {}
    return tuple(positions) if positions else (_EMPTY_TREE,)


class CountedTree(NamedTuple):
    """−ln P_w of the root, as a ball and exactly."""

    subtrees: tuple[Subtree, ...]
    size: int
    weight: Fraction
    alpha: Fraction

    def ball(self, precision: int) -> arb:
        return -self._root(arb(1)).log()

    def exact(self) -> Real:
        return -log(to_fraction(self._root(fmpq(1))))

    def _root(self, one: N) -> N:
        """Return P_w of the root, as the kind of number that `one` is."""
        weighting = Weighting(self.size, self.weight, self.alpha, one)
        estimate = weighting.estimator()
        values: list[N] = []
        for counts, chain, children in self.subtrees:
            below = [values[i] for i in children]
            values.append(weighting.weighted(estimate(counts), below, chain))
        return values[-1]
