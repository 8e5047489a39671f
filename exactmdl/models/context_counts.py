"""The context tree of a whole sequence, with its chains collapsed and equal subtrees shared."""

from fractions import Fraction
from typing import NamedTuple

from flint import arb, fmpq

from exactmdl.exact import Real, log, to_fraction
from exactmdl.models.context_weighting import N, Weighting
from exactmdl.models.histories import Encoded

# A node's nonzero counts, sorted; how many contexts in a row have these counts and are not at
# full depth; and the positions of its children among the nodes before it.
Subtree = tuple[tuple[int, ...], int, tuple[int, ...]]


def shapes(past: Encoded, depth: int) -> tuple[Subtree, ...]:
    """The distinct subtrees, children first. The first `depth` symbols are only context."""
    bits = past.bits
    seen: dict[Subtree, int] = {}
    # The branching nodes on the path to the latest context: depth, counts by symbol, children.
    path: list[tuple[int, dict[int, int], list[int]]] = [(-1, {}, [])]
    counts: dict[int, int] = {}
    tallies = past.tallies(depth)
    keys = sorted(tallies)
    for key, following in zip(keys, [*keys[1:], -1], strict=False):
        counts[key % (1 << bits)] = tallies[key]
        differing = (key ^ following) >> bits
        if not differing:
            continue
        # This context is complete. Close every node below the depth that it shares with the next.
        unshared = (differing.bit_length() + bits - 1) // bits
        shared = -1 if following < 0 else depth - unshared
        shape: Subtree = tuple(sorted(counts.values())), 0, ()
        while shared <= path[-1][0]:
            level, sums, children = path[-1]
            children.append(seen.setdefault(shape, len(seen)))
            for symbol, count in counts.items():
                sums[symbol] = sums.get(symbol, 0) + count
            if level == shared:
                break
            counts = path.pop()[1]
            chain = level - max(shared, path[-1][0])
            shape = tuple(sorted(sums.values())), chain, tuple(sorted(children))
        else:
            path.append((shared, counts, [seen.setdefault(shape, len(seen))]))
        counts = {}
    return tuple(seen) or (((), 0, ()),)


class CountedTree(NamedTuple):
    """−ln P_w of the root, as a ball and exactly."""

    shapes: tuple[Subtree, ...]
    size: int
    weight: Fraction
    alpha: Fraction

    def ball(self, precision: int) -> arb:
        return -self._root(arb(1)).log()

    def exact(self) -> Real:
        return -log(to_fraction(self._root(fmpq(1))))

    def _root(self, one: N) -> N:
        weighting = Weighting(self.size, self.weight, self.alpha, one)
        estimate, values = weighting.estimator(), list[N]()
        for counts, chain, children in self.shapes:
            below = [values[i] for i in children]
            values.append(weighting.weighted(estimate(counts), below, chain))
        return values[-1]
