"""All histories of one length as arrays, with a column for each class of them that has merged."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple, TypeAlias

import numpy as np
from flint import arb
from numpy.typing import NDArray

from exactmdl.exact import to_fmpq
from exactmdl.filters.balls import Indices, Mask
from exactmdl.models import Dirichlet, Model, Row
from exactmdl.prediction.engine.counted import IIDLeaders
from exactmdl.prediction.engine.counts import CountTuple
from exactmdl.prediction.engine.layers.arithmetic import Arrays, BallArray, Masses
from exactmdl.prediction.engine.layers.automaton import IMPOSSIBLE, Automaton
from exactmdl.prediction.engine.layers.keys import WORD, Words, groups, packing, runs

Counters: TypeAlias = NDArray[np.unsignedinteger]  # a row for each counter of the automaton


class Nodes(NamedTuple):
    """Classes of histories. `counts` and `masses` are those of any one history of the class."""

    length: Indices
    state: Indices
    keys: Words
    counts: Counters
    masses: Masses  # w ν(x), in a row for each member
    chance: BallArray  # the true probability of the whole class

    @property
    def size(self) -> int:
        return len(self.state)

    def take(self, places: Indices) -> "Nodes":
        length, state = self.length.take(places), self.state.take(places)
        keys, counts = self.keys.take(places, axis=1), self.counts.take(places, axis=1)
        return Nodes(
            length, state, keys, counts, self.masses.take(places), self.chance.take(places)
        )

    @staticmethod
    def concatenated(layers: Sequence["Nodes"]) -> "Nodes":
        *integers, masses, chances = zip(*layers, strict=True)
        length, state, keys, counts = map(np.hstack, integers)
        return Nodes(
            length,
            state,
            keys,
            counts,
            masses[0].concatenated(masses),
            chances[0].concatenated(chances),
        )


class Moves(NamedTuple):
    """Each node with each symbol that it can be followed by. Those that merge stand in one run."""

    source: Indices
    edge: Indices
    keys: Words  # of the target of each run
    starts: Indices  # of the runs
    flow: BallArray  # the true probability of the source and the symbol


class RowTable:
    """ν(a|x) of some models, as (nₐ + α)/(n + Σα). A finite model has nₐ = n = 0 and Σα = 1."""

    def __init__(self, arrays: Arrays, models: Sequence[Model], entries: Sequence[Row]) -> None:
        places: dict[Fraction, int] = {}
        table = [[places.setdefault(entry, len(places)) for entry in column] for column in entries]
        distinct = arrays.of(list(map(to_fmpq, places)))  # Each is converted only once.
        self._alphas = distinct[np.array(table).T]
        sums = [model.alpha_sum if isinstance(model, Dirichlet) else 1 for model in models]
        self._sums = arrays.of([to_fmpq(Fraction(whole)) for whole in sums])[:, None]
        # 1 for a Dirichlet rule, and 0 for a finite model, which takes no notice of the counts.
        self._learns = np.array([[isinstance(model, Dirichlet)] for model in models], np.int64)
        self.are_fixed = not self._learns.any()
        self._size = len(models[0].alphabet)

    def at(self, edge: Indices, counts: Counters, length: Indices, node: Indices) -> BallArray:
        """A row for each model and a column for each of these nodes. One edge may serve all."""
        alphas = self._alphas.take(edge)
        if self.are_fixed:
            return alphas
        seen = counts[edge % self._size, node]
        return (alphas + self._learns * seen) / (self._sums + self._learns * length[node])


class LayerGraph:
    """An automaton in arrays, for histories up to a horizon."""

    def __init__(self, automaton: Automaton, arrays: Arrays, horizon: int) -> None:
        self.automaton, self.arrays = automaton, arrays
        self.truth = RowTable(arrays, [automaton.truth], [(p,) for p in automaton.chances])
        self.members = RowTable(arrays, automaton.members.models, automaton.entries)
        self.tally = _tally(automaton, horizon)
        members = automaton.members
        heaviest = max(members.weights)  # As a unit it keeps small weights in the range of doubles.
        self.inverse_weights = arrays.of([to_fmpq(heaviest / w) for w in members.weights])
        self._stride = WORD // len(automaton.states)  # between the keys of two states
        self.packing = cache(partial(packing, automaton, horizon, self._stride // 2))
        self._living = [state.living.indices for state in automaton.states]
        self._words = max(len(self.packing(living)) for living in self._living)
        self._targets = np.array(automaton.targets)
        sources = np.arange(len(self._targets)) // automaton.size
        # What each edge adds to a key, if no member dies on it.
        self._increments = self._keys(self._targets, self.tally)
        self._increments[-1] -= sources * self._stride
        alive = np.array(list(map(len, self._living)))
        # Whether some member dies on each edge.
        self._kills = alive[self._targets] < alive[sources]
        self._starts_alive = np.array([[model.mass > 0] for model in members.models])
        # Whether each member gives probability 0 to the edges of each counter.
        self._dies_of = np.zeros((len(members.models), len(self.tally)), bool)
        for column, counter in automaton.columns.items():
            self._dies_of[:, counter] = [p == 0 for p in column]

    def alive(self, counts: Counters) -> Mask:
        """Whether ν(x) > 0, in a row for each member."""
        has_occurred = counts > 0
        has_died = self._dies_of @ has_occurred
        alive: Mask = self._starts_alive & ~has_died
        return alive

    def _keys(self, state: Indices, counts: Counters) -> Words:
        """Return the keys on which nodes of one length merge. The last word tells the state too."""
        keys = np.zeros((self._words, len(state)), np.int64)
        for places in groups(state[None]):
            matrix = self.packing(self._living[state[places[0]]])
            keys[: len(matrix), places] = matrix @ counts[:, places].astype(np.int64)
        keys[-1] += state * self._stride
        return keys

    def first(self, chances: dict[CountTuple, arb]) -> Nodes:
        """The nodes with these counts of symbols. Unless they are all 0, all models are i.i.d."""
        automaton, members = self.automaton, self.automaton.members
        symbols = np.array(list(chances)).T
        state = np.zeros(len(chances), np.intp)
        counts = np.zeros((len(self.tally), len(chances)), self.tally.dtype)
        for a, occurs in enumerate(symbols):
            # Follow the history in which each symbol's occurrences stand together. Whoever dies of
            # a symbol does so at its first, and all further ones then take one edge, a loop.
            for times in np.minimum(occurs, 1), np.maximum(occurs - 1, 0):
                edge = state * automaton.size + a
                counts += (self.tally[:, edge] * times).astype(counts.dtype)
                state = np.where(times > 0, self._targets[edge], state)
        leaders = IIDLeaders(members)
        masses = [mass for counted in chances for mass in leaders.masses(counted)]
        by_member = np.arange(len(masses)).reshape(len(chances), -1).T
        table = self.arrays.masses(masses).at(np.ascontiguousarray(by_member))
        chance = self.arrays.of(list(chances.values()))
        return Nodes(symbols.sum(axis=0), state, self._keys(state, counts), counts, table, chance)

    def moves(self, nodes: Nodes) -> Moves:
        """All ways to go on from a layer."""
        size = self.automaton.size
        edges = nodes.state * size + np.arange(size)[:, None]
        is_possible = self._targets.take(edges) != IMPOSSIBLE
        _, source = np.nonzero(is_possible)
        edge = edges[is_possible]
        keys = nodes.keys.take(source, axis=1) + self._increments.take(edge, axis=1)
        kills = self._kills.take(edge)
        if kills.any():  # The dead must leave no trace in the key.
            counts = nodes.counts[:, source[kills]] + self.tally[:, edge[kills]]
            keys[:, kills] = self._keys(self._targets[edge[kills]], counts)
        order, starts = runs(keys)
        source, edge = source.take(order), edge.take(order)
        p = self.truth.at(edge, nodes.counts, nodes.length, source)[0]
        flow = nodes.chance.take(source) * p
        return Moves(source, edge, keys.take(order[starts], axis=1), starts, flow)

    def targets(self, nodes: Nodes, moves: Moves, chance: BallArray, kept: Indices) -> Nodes:
        """The nodes that some of the runs lead to, given the true probability of every run."""
        first = moves.starts.take(kept)
        source, edge = moves.source.take(first), moves.edge.take(first)
        factors = self.members.at(edge, nodes.counts, nodes.length, source)
        return Nodes(
            nodes.length.take(source) + 1,
            self._targets.take(edge),
            moves.keys.take(kept, axis=1),
            nodes.counts.take(source, axis=1) + self.tally.take(edge, axis=1),
            nodes.masses.take(source).updated(factors),
            chance.take(kept),
        )


def _tally(automaton: Automaton, horizon: int) -> Counters:
    """What each edge adds to each counter."""
    edges = np.arange(len(automaton.counters))
    counters = automaton.symbol_counters + len(automaton.columns)
    tally = np.zeros((counters, len(edges)), np.min_scalar_type(horizon + 1))
    tally[automaton.counters, edges] = 1
    if automaton.symbol_counters:
        tally[edges % automaton.size, edges] = 1
    return tally
