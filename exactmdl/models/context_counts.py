"""The context tree of a whole sequence, with its chains collapsed and equal subtrees shared."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from math import prod
from typing import Any, NamedTuple

from flint import arb, fmpq, fmpz

from exactmdl.exact import Real, check_fraction_bits, limits, log, product, to_fmpq, to_fraction

_BLOCK = 1 << 20

# A node's nonzero counts, sorted; how many contexts in a row have these counts and are not at
# full depth; and the positions of its children among the nodes before it.
Shape = tuple[tuple[int, ...], int, tuple[int, ...]]


def shapes(places: Sequence[int], size: int, depth: int) -> tuple[Shape, ...]:
    """The distinct subtrees, children first. The first `depth` places are only context."""
    bits = max(size - 1, 1).bit_length()
    seen: dict[Shape, int] = {}
    # The branching nodes on the path to the latest context: depth, counts by symbol, children.
    path: list[tuple[int, dict[int, int], list[int]]] = [(-1, {}, [])]
    counts: dict[int, int] = {}
    tallies = _tallies(places, bits, depth)
    keys = sorted(tallies)
    for key, following in zip(keys, [*keys[1:], -1], strict=False):
        counts[key & ~(-1 << bits)] = tallies[key]
        differing = (key ^ following) >> bits
        if not differing:
            continue
        shared = -1 if following < 0 else depth + -differing.bit_length() // bits
        shape: Shape = tuple(sorted(counts.values())), 0, ()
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


def _tallies(places: Sequence[int], bits: int, depth: int) -> Counter[int]:
    """Count each symbol with its context, packed from the newest context symbol down to it."""
    import numpy as np

    tallies: Counter[int] = Counter()
    kind = np.min_scalar_type((1 << bits * (depth + 1)) - 1)  # Python's integers past 64 bits
    for start in range(0, len(places) - depth, _BLOCK):
        block = np.array(places[start : start + depth + _BLOCK], np.uint32).astype(kind)
        keys, contexts, width = block[depth:], block[:-1], 1
        while width < depth:  # Where the two halves overlap, they agree.
            more = min(width, depth - width)
            contexts, width = contexts[:-more] | contexts[more:] << bits * more, width + more
        if depth:
            keys = keys | contexts << bits
        distinct, counts = np.unique(keys, return_counts=True)
        tallies.update(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))
        limits.TREE_CONTEXTS.check(len(tallies), "A smaller depth has fewer.")
    return tallies


def rising(first: int, step: int, n: int) -> fmpz:
    """first · (first + step) ⋯, with n factors."""
    check_fraction_bits(n * (first + n * step).bit_length())
    return product(range(first, first + n * step, step))


class Weighting(NamedTuple):
    """−ln of the weighted probability at the root, as a ball and exactly."""

    shapes: tuple[Shape, ...]
    size: int
    weight: Fraction
    alpha: Fraction

    def ball(self, precision: int) -> arb:
        p, q = self.alpha.as_integer_ratio()
        own, whole = arb(fmpq(p, q)), arb(fmpq(p * self.size, q))
        root: arb = self._root(own.rising, whole.rising, arb, prod)
        return -root.log()

    def exact(self) -> Real:
        p, q = self.alpha.as_integer_ratio()
        root = self._root(
            lambda n: fmpq(rising(p, q, n)),
            lambda n: rising(p * self.size, q, n),
            fmpq,
            exact_product,
        )
        return -log(to_fraction(root))

    def _root(
        self,
        above: Callable[[int], Any],
        below: Callable[[int], Any],
        number: Callable[[fmpq], Any],
        multiply: Callable[[list[Any]], Any],
    ) -> Any:
        above, below, split = cache(above), cache(below), to_fmpq(1 - self.weight)

        @cache
        def estimate(counts: tuple[int, ...]) -> Any:
            return prod(map(above, counts)) / below(sum(counts))

        @cache
        def shares(chain: int) -> tuple[Any, Any]:
            # Every context of a chain has the same estimate, so their weights add up.
            return number(1 - split**chain), number(split**chain)

        values: list[Any] = []
        for counts, chain, children in self.shapes:
            value = estimate(counts)
            if children:
                stop, go = shares(chain)
                value = stop * value + multiply([go, *[values[i] for i in children]])
            values.append(value)
        return values[-1]


def exact_product(factors: list[fmpq]) -> fmpq:
    """The product, unless it could be past the limit."""
    check_fraction_bits(sum([factor.height_bits() for factor in factors]))
    return prod(factors, start=fmpq(1))
