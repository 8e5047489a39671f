"""Context-tree weighting: the mixture of all tree sources up to a depth."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias

from flint import fmpq

from exactmdl.codes.counts import dirichlet_length
from exactmdl.exact import (
    CodeLength,
    Number,
    brief,
    deferred,
    limits,
    read_integer,
    read_positive,
    read_probability,
    to_fmpq,
    to_fraction,
)
from exactmdl.models.context_counts import Weighting, exact_product, rising, shapes
from exactmdl.models.finite import describe
from exactmdl.models.powers import times
from exactmdl.models.protocol import BuiltInModel, Path, State
from exactmdl.models.symbols import (
    AlphabetLike,
    History,
    Row,
    Symbol,
    places,
    read_alphabet,
    read_history,
)

_HALF = Fraction(1, 2)

# A context followed by a symbol, as places in the alphabet, and how often that occurred.
Event: TypeAlias = tuple[tuple[int, ...], int]


@dataclass(frozen=True, slots=True)
class Node:
    """One context. Its counts and children fix its two probabilities, Pₑ and P_w."""

    counts: frozenset[tuple[int, int]]
    children: frozenset[tuple[int, "Node"]]
    estimate: fmpq = field(compare=False, repr=False)
    weighted: fmpq = field(compare=False, repr=False)


_UNSEEN = Node(frozenset(), frozenset(), fmpq(1), fmpq(1))


class ContextTree(BuiltInModel):
    """Context-tree weighting, of Willems, Shtarkov and Tjalkens, on any finite alphabet.

    Let Pₑ(s) be the probability that the rule (nₐ + α)/(n + kα) gives to the symbols that
    followed the context s. Then ν(x) is P_w of the empty context, where

        P_w(s) = Pₑ(s)                                      at the full depth,
        P_w(s) = weight · Pₑ(s) + (1 − weight) ∏ₐ P_w(as)    above it.

    Every symbol is coded, the first `depth` too. The past before them is `context`, oldest symbol
    first, and before that the alphabet's first symbol, repeated.

    >>> ContextTree(3, alphabet=2, context="010").probability("0110100")
    Fraction(95, 32768)
    >>> ContextTree(1, alphabet="ab").predict("abab")
    {'a': Fraction(9, 14), 'b': Fraction(5, 14)}
    """

    def __init__(
        self,
        depth: int,
        alphabet: AlphabetLike,
        *,
        context: Iterable[Symbol] = (),
        weight: Number = _HALF,
        alpha: Number = _HALF,
    ):
        self.depth = read_integer(depth, "depth")
        limits.TREE_DEPTH.check(self.depth)
        self.alphabet = read_alphabet(alphabet)
        self.weight = read_probability(weight, "weight")
        self.alpha = read_positive(alpha, "alpha")
        past = self.alphabet[:1] * self.depth + read_history(context, self.alphabet, "context")
        self.context = past[len(past) - self.depth :]
        self._place = places(self.alphabet)
        self._stop = to_fmpq(self.weight)
        self.start = tuple(self._places(self.context)), _UNSEEN

    def row(self, state: State) -> Row:
        p, q = self.alpha.as_integer_ratio()
        size = len(self.alphabet)
        everyone, extra, left = fmpq(0), dict[int, fmpq](), fmpq(1)
        for node, posterior in self._descend(*state):
            share = left * posterior
            left -= share
            share /= size * p + q * sum([count for _, count in node.counts])
            everyone += share * p
            for a, count in node.counts:
                extra[a] = extra.get(a, 0) + share * (q * count)
        row = [to_fraction(everyone)] * size
        for a, more in extra.items():
            row[a] = to_fraction(everyone + more)
        return tuple(row)

    def checked_row(self, state: State) -> Row:
        return self.row(state)

    def _descend(self, recent: tuple[int, ...], node: Node) -> Iterator[tuple[Node, fmpq]]:
        """The present contexts, each with the posterior probability that the tree ends there."""
        for a in reversed(recent):
            if node is _UNSEEN:
                break
            yield node, self._stop * node.estimate / node.weighted
            node = dict(node.children).get(a, _UNSEEN)
        yield node, fmpq(1)

    def step(self, state: State, symbol: Symbol) -> State:
        recent, root = state
        block = (*recent, self._place[symbol])
        return block[1:], self._grown(root, self.depth, [(block, 1)])

    def follow(self, history: History) -> Path:
        past = read_history(self._places(self.context + history), tuple(self._place.values()))
        events = list(past.blocks(self.depth + 1).items())
        limits.TREE_NODES.check(len(events) * (self.depth + 1) // 2, "The code length still works.")
        root = self._grown(_UNSEEN, self.depth, events) if events else _UNSEEN
        return Path((past[len(history) :], root), times({}, to_fraction(root.weighted)))

    def _grown(self, node: Node, height: int, events: list[Event]) -> Node:
        """The node after some more events. `height` levels lie below it."""
        p, q = self.alpha.as_integer_ratio()
        added: dict[int, int] = {}
        branches: dict[int, list[Event]] = {}
        for event in events:
            block, count = event
            added[block[-1]] = added.get(block[-1], 0) + count
            if height:
                branches.setdefault(block[height - 1], []).append(event)
        counts, children = dict(node.counts), dict(node.children)
        whole = len(self.alphabet) * p + q * sum(counts.values())
        factor = fmpq(1, rising(whole, q, sum(added.values())))
        for a, count in added.items():
            factor *= rising(p + q * counts.get(a, 0), q, count)
            counts[a] = counts.get(a, 0) + count
        weighted = estimate = node.estimate * factor
        if height:
            for a, branch in branches.items():
                children[a] = self._grown(children.get(a, _UNSEEN), height - 1, branch)
            split = exact_product([1 - self._stop, *[c.weighted for c in children.values()]])
            weighted = self._stop * estimate + split
        return Node(frozenset(counts.items()), frozenset(children.items()), estimate, weighted)

    def code_length(self, history: Iterable[Symbol]) -> CodeLength:
        size = len(self.alphabet)
        past = self.context + read_history(history, self.alphabet, "sequence")
        tree = shapes(self._places(past), size, self.depth)
        counts, _, children = tree[-1]
        if not children or self.weight == 1:
            p, q = self.alpha.as_integer_ratio()
            return dirichlet_length(counts + (0,) * (size - len(counts)), [p] * size, q)
        weighting = Weighting(tree, size, self.weight, self.alpha)
        return CodeLength(nats=deferred(weighting.ball, weighting.exact, "CTW", key=weighting))

    def _places(self, symbols: tuple[Symbol, ...]) -> Sequence[int]:
        found = map(self._place.__getitem__, symbols)
        return bytearray(found) if len(self.alphabet) <= 256 else list(found)

    def entry_range(self, horizon: int) -> tuple[Fraction, Fraction]:
        return self.alpha / (horizon + len(self.alphabet) * self.alpha), Fraction(1)

    def never_leaks(self) -> bool:
        return True

    def is_factorizable(self) -> bool:
        return len(self.alphabet) == 1

    def _parameters(self) -> tuple[object, ...]:
        return self.alphabet, self.context, self.weight, self.alpha

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ContextTree):
            return NotImplemented
        return self._parameters() == other._parameters()

    def __hash__(self) -> int:
        return hash(self._parameters())

    def __repr__(self) -> str:
        size = len(self.alphabet)
        shown = [f"alphabet={size}"] * (self.alphabet == tuple(range(size)))
        shown += [f"context={brief(self.context)}"] * any(self.start[0])
        shown += [f"weight={brief(self.weight)}"] * (self.weight != _HALF)
        shown += [f"alpha={brief(self.alpha)}"] * (self.alpha != _HALF)
        return describe(self, str(self.depth), *shown)


def ctw(
    sequence: Iterable[Symbol],
    depth: int,
    alphabet: AlphabetLike,
    *,
    context: Iterable[Symbol] = (),
    weight: Number = _HALF,
    alpha: Number = _HALF,
) -> CodeLength:
    """Return −log P_w, the length of a sequence under `ContextTree` with the same arguments.

    To leave the first `depth` symbols of x uncoded, pass x[depth:] with `context=x[:depth]`.

    >>> ctw("0110100", 3, alphabet=2, context="010").probability
    Fraction(95, 32768)
    >>> f"{ctw('011' * 10**4, 8, alphabet=2):.6f}"
    '29.158193 bits'
    """
    model = ContextTree(depth, alphabet, context=context, weight=weight, alpha=alpha)
    return model.code_length(sequence)
