"""A context tree that grows one symbol at a time. Symbols are their places in the alphabet."""

from collections.abc import Callable, Iterator
from typing import Generic, TypeAlias

from flint import fmpq

from exactmdl.models.context_weighting import N, Weighting

# A context, oldest symbol first, followed by a symbol; and how often that occurred.
Event: TypeAlias = tuple[tuple[int, ...], int]


class ContextNode(Generic[N]):
    """One context. It never changes, and its counts and children fix its Pₑ and P_w."""

    __slots__ = ("_children", "_counts", "_estimate", "_hash", "_weighted", "_weighting")

    def __init__(
        self,
        weighting: Weighting[N],
        counts: dict[int, int],
        children: "dict[int, ContextNode[N]]",
        estimate: N,
    ):
        self._weighting: Weighting[N] = weighting
        self._counts = counts
        self._children: dict[int, ContextNode[N]] = children
        self._estimate: N = estimate
        self._weighted: N = weighting.weighted(estimate, [c._weighted for c in children.values()])
        self._hash: int | None = None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ContextNode):
            return NotImplemented
        return self._counts == other._counts and self._children == other._children

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash((frozenset(self._counts.items()), frozenset(self._children.items())))
        return self._hash

    def __repr__(self) -> str:
        return f"Node(counts={self._counts})"


def unseen(weighting: Weighting[N]) -> ContextNode[N]:
    """A context that no symbol has followed yet."""
    return ContextNode(weighting, {}, {}, weighting.one)


def weighted_probability(root: ContextNode[N]) -> N:
    """P_w."""
    return root._weighted


def grown(node: ContextNode[N], context: tuple[int, ...], symbol: int) -> ContextNode[N]:
    """The node after one more symbol. `context` has a symbol for each level below the node."""
    weighting, counts, children = node._weighting, node._counts, node._children
    count = counts.get(symbol, 0)
    if context:
        child = children.get(context[-1]) or unseen(weighting)
        children = {**children, context[-1]: grown(child, context[:-1], symbol)}
    estimate = weighting.times_rule(node._estimate, count, sum(counts.values()))
    return ContextNode(weighting, {**counts, symbol: count + 1}, children, estimate)


def built(
    weighting: Weighting[fmpq],
    estimate: Callable[[tuple[int, ...]], fmpq],
    events: list[Event],
    height: int,
) -> ContextNode[fmpq]:
    """The node after all these events at once. `height` levels lie below it."""
    counts: dict[int, int] = {}
    branches: dict[int, list[Event]] = {}
    for event in events:
        block, count = event
        counts[block[-1]] = counts.get(block[-1], 0) + count
        if height:
            branches.setdefault(block[height - 1], []).append(event)
    children = {a: built(weighting, estimate, part, height - 1) for a, part in branches.items()}
    return ContextNode(weighting, counts, children, estimate(tuple(sorted(counts.values()))))


def mass_before(node: ContextNode[N], context: tuple[int, ...], symbol: int) -> N:
    """Σ P_w after one more symbol, over those before this one. P_w is linear along the context."""
    weighting, counts = node._weighting, node._counts
    earlier = sum([count for a, count in counts.items() if a < symbol])
    estimate = weighting.times_rule(node._estimate, earlier, sum(counts.values()), symbols=symbol)
    if not context or not counts:
        return estimate
    child = node._children.get(context[-1]) or unseen(weighting)
    factors: list[N] = [c._weighted for c in node._children.values() if c is not child]
    factors.append(mass_before(child, context[:-1], symbol))
    return weighting.weighted(estimate, factors)


def predicted(root: ContextNode[fmpq], context: tuple[int, ...]) -> list[fmpq]:
    """The next row: the rule of each present context, times the chance that the tree ends there."""
    weighting = root._weighting
    everyone, extra = fmpq(0), dict[int, fmpq]()
    for node, chance in _leaves(root, context):
        share = weighting.times_rule(chance, 0, sum(node._counts.values()))
        everyone += share
        for a, count in node._counts.items():
            extra[a] = extra.get(a, 0) + share * (count / weighting.alpha)
    row = [everyone] * weighting.size
    for a, more in extra.items():
        row[a] = everyone + more
    return row


def _leaves(
    node: ContextNode[fmpq], context: tuple[int, ...]
) -> Iterator[tuple[ContextNode[fmpq], fmpq]]:
    """The present contexts, each with the posterior probability that the tree ends there."""
    weighting = node._weighting
    left = fmpq(1)
    for a in reversed(context):
        if not node._counts:
            break
        chance = left * (node._estimate * weighting.weight / node._weighted)
        yield node, chance
        left, node = left - chance, node._children.get(a) or unseen(weighting)
    yield node, left
