"""A context tree that grows one symbol at a time. Symbols are their places in the alphabet.

As in `ContextTree`, Pₑ is the probability that a context's own rule gives to the symbols that
followed it, and P_w is the weighted probability of those symbols.
"""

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


def empty_node(weighting: Weighting[N]) -> ContextNode[N]:
    """A context that no symbol has followed yet."""
    return ContextNode(weighting, {}, {}, weighting.one)


def weighted_probability(root: ContextNode[N]) -> N:
    """Return P_w of the tree with this root."""
    return root._weighted


def with_symbol(node: ContextNode[N], context: tuple[int, ...], symbol: int) -> ContextNode[N]:
    """The node after one more symbol. `context` has a symbol for each level below the node."""
    weighting, counts, children = node._weighting, node._counts, node._children
    count = counts.get(symbol, 0)
    if context:
        child = children.get(context[-1]) or empty_node(weighting)
        children = {**children, context[-1]: with_symbol(child, context[:-1], symbol)}
    estimate = weighting.times_rule(node._estimate, count, sum(counts.values()))
    return ContextNode(weighting, {**counts, symbol: count + 1}, children, estimate)


def from_events(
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
    children = {
        a: from_events(weighting, estimate, part, height - 1) for a, part in branches.items()
    }
    return ContextNode(weighting, counts, children, estimate(tuple(sorted(counts.values()))))


def mass_before(node: ContextNode[N], context: tuple[int, ...], symbol: int) -> N:
    """Return the sum of P_w after one more symbol a, over all a that come before this symbol.

    P_w is linear in the P_w of the child on the context's path, so one pass down it gives the sum.
    """
    weighting, counts = node._weighting, node._counts
    earlier = sum([count for a, count in counts.items() if a < symbol])
    estimate = weighting.times_rule(node._estimate, earlier, sum(counts.values()), symbols=symbol)
    if not context or not counts:
        return estimate
    child = node._children.get(context[-1]) or empty_node(weighting)
    factors: list[N] = [c._weighted for c in node._children.values() if c is not child]
    factors.append(mass_before(child, context[:-1], symbol))
    return weighting.weighted(estimate, factors)


def next_row(root: ContextNode[fmpq], context: tuple[int, ...]) -> list[fmpq]:
    """Return the probability of each next symbol.

    Each suffix of the context adds its rule (nₐ + α)/(n + kα), times the posterior probability
    that the tree ends there. The part with α is the same for all symbols, and is added up once.
    """
    weighting = root._weighting
    from_prior = fmpq(0)
    from_counts: dict[int, fmpq] = {}
    for node, chance in _leaves(root, context):
        share = weighting.times_rule(chance, 0, sum(node._counts.values()))
        from_prior += share
        for a, count in node._counts.items():
            from_counts[a] = from_counts.get(a, 0) + share * (count / weighting.alpha)
    row = [from_prior] * weighting.size
    for a, more in from_counts.items():
        row[a] = from_prior + more
    return row


def _leaves(
    node: ContextNode[fmpq], context: tuple[int, ...]
) -> Iterator[tuple[ContextNode[fmpq], fmpq]]:
    """Yield each suffix's node, with the posterior probability that the tree ends there."""
    weighting = node._weighting
    left = fmpq(1)
    for a in reversed(context):
        if not node._counts:
            break
        chance = left * (node._estimate * weighting.weight / node._weighted)
        yield node, chance
        left = left - chance
        node = node._children.get(a) or empty_node(weighting)
    yield node, left
