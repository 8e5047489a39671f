"""Context-tree weighting: the mixture of all tree sources up to a depth.

tests/models/test_context_tree.py holds lengths, rows and steps to the recursion as it is defined.
"""

from collections.abc import Iterable
from fractions import Fraction

from flint import arb, fmpq

from exactmdl.codes import dirichlet
from exactmdl.exact import (
    CodeLength,
    Number,
    brief,
    deferred,
    limits,
    read_integer,
    read_positive,
    read_probability,
    to_fraction,
)
from exactmdl.inputs import AlphabetLike, Symbol, places, read_alphabet
from exactmdl.models.ball_coding import BallMachine, Mixture
from exactmdl.models.context_counts import CountedTree, distinct_subtrees
from exactmdl.models.context_nodes import (
    ContextNode,
    empty_node,
    from_events,
    mass_before,
    next_row,
    weighted_probability,
    with_symbol,
)
from exactmdl.models.context_weighting import Weighting
from exactmdl.models.finite import describe, is_numbered
from exactmdl.models.histories import Encoded, encode
from exactmdl.models.protocol import ParametricModel, Path, State, shortcut
from exactmdl.models.rows import Row

_HALF = Fraction(1, 2)


class ContextTree(ParametricModel, Mixture):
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
        given = encode(context, self.alphabet, "context")
        recent = given.symbols(max(len(given) - self.depth, 0))
        self.context = self.alphabet[:1] * (self.depth - len(recent)) + recent
        self._past = encode(self.context, self.alphabet)
        self._place = places(self.alphabet)
        self._weighting = Weighting(len(self.alphabet), self.weight, self.alpha, fmpq(1))
        # A state is the present context, as places in the alphabet, and the root of the tree.
        self.start = tuple(self._past.places), empty_node(self._weighting)

    def row(self, state: State) -> Row:
        context, root = state
        return tuple(map(to_fraction, next_row(root, context)))

    def step(self, state: State, symbol: Symbol) -> State:
        return _step(state, self._place[symbol])

    def _parts(self) -> int:
        return self.depth + 1

    def _in_balls(self) -> BallMachine:
        weighting = Weighting(len(self.alphabet), self.weight, self.alpha, arb(1))
        return BallMachine((self.start[0], empty_node(weighting)), _mass, _before, _step)

    @shortcut
    def follow(self, history: Encoded) -> Path:
        # The tree's symbols are places, so the past is read over the alphabet 0, 1, ….
        past = Encoded((self._past + history).places, tuple(self._place.values()))
        events = list(past.blocks(self.depth + 1).items())
        # An event has a node on each level. The upper ones are shared, so half of them are counted.
        limits.TREE_NODES.check(len(events) * (self.depth + 1) // 2, "The code length still works.")
        root = from_events(self._weighting, self._weighting.estimator(), events, self.depth)
        context = past.symbols(len(history))
        return Path.of((context, root), to_fraction(weighted_probability(root)))

    @shortcut
    def code_length(self, history: Iterable[Symbol]) -> CodeLength:
        symbols = encode(history, self.alphabet, "sequence")
        nodes = distinct_subtrees(self._past + symbols, self.depth)
        if len(nodes) == 1 or self.weight == 1:  # Every tree gives the root's own estimate.
            return dirichlet(symbols.counts(), self.alpha)
        tree = CountedTree(nodes, len(self.alphabet), self.weight, self.alpha)
        return CodeLength(nats=deferred(tree.ball, tree.exact, "CTW", key=tree))

    @shortcut
    def entry_range(self, horizon: int) -> tuple[Fraction, Fraction]:
        return self.alpha / (horizon + len(self.alphabet) * self.alpha), Fraction(1)

    @shortcut
    def never_leaks(self) -> bool:
        return True

    @shortcut
    def is_factorizable(self) -> bool:
        return len(self.alphabet) == 1

    def _parameters(self) -> tuple[object, ...]:
        return ContextTree, self.alphabet, self.context, self.weight, self.alpha

    def __repr__(self) -> str:
        shown = [str(self.depth)]
        if is_numbered(self.alphabet):
            shown.append(f"alphabet={len(self.alphabet)}")
        context_places, _ = self.start
        if any(context_places):
            shown.append(f"context={brief(self.context)}")
        if self.weight != _HALF:
            shown.append(f"weight={brief(self.weight)}")
        if self.alpha != _HALF:
            shown.append(f"alpha={brief(self.alpha)}")
        return describe(self, *shown)


def _mass(state: tuple[tuple[int, ...], ContextNode[arb]]) -> arb:
    return weighted_probability(state[1])


def _before(state: tuple[tuple[int, ...], ContextNode[arb]], place: int) -> arb:
    context, root = state
    return mass_before(root, context, place)


def _step(state: State, place: int) -> State:
    context, root = state
    return (*context, place)[1:], with_symbol(root, context, place)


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
