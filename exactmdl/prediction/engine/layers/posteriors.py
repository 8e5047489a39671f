"""What a class knows at many nodes at once: the `JointMasses` of its rules, in arrays."""

from collections.abc import Sequence

import numpy as np

from exactmdl.exact.caching import cached_property
from exactmdl.filters.balls import Indices, Mask
from exactmdl.prediction.engine.layers.arithmetic import BallArray
from exactmdl.prediction.engine.layers.graph import Counters, LayerGraph, Nodes
from exactmdl.prediction.engine.layers.keys import groups, runs


class Posteriors:
    """The posteriors at many nodes.

    `masses` has a row for each member and a column for each node. Each column has its own scale.
    """

    def __init__(
        self, graph: LayerGraph, masses: BallArray, counts: Counters, length: Indices
    ) -> None:
        self._graph, self._masses, self._counts, self._length = graph, masses, counts, length
        self._nodes = np.arange(len(length))

    def mixture(self) -> BallArray:
        return self._masses.sum()

    def two_part(self) -> BallArray:
        return self._largest

    @cached_property
    def _largest(self) -> BallArray:
        return self._masses.max()

    def likelihood(self) -> BallArray:
        return self.two_part() * self._graph.inverse_weights.take(self.selected)

    @cached_property
    def selected(self) -> Indices:
        """The index of the selected model at each node."""
        may_lead = ~(self.two_part() - self._masses).is_positive()
        selected: Indices = may_lead.argmax(axis=0)
        (close,) = np.nonzero(may_lead.sum(axis=0) > 1)
        if len(close):
            candidates = may_lead[:, close] & self._graph.alive(self._counts[:, close])
            for places in groups(np.packbits(candidates, axis=0)):
                selected[close[places]] = self._exactly(candidates[:, places[0]], close[places])
        return selected

    def _exactly(self, candidates: Mask, nodes: Indices) -> Indices:
        """Select exactly at nodes that have the same candidates, once for each distinct key."""
        graph = self._graph
        among = tuple(np.flatnonzero(candidates).tolist())
        counts, length = self._counts[:, nodes], self._length[nodes]
        keys = graph.packing(among) @ counts.astype(np.int64)
        order, starts = runs(np.vstack([keys, length]))
        firsts = order[starts]
        questions = zip(counts.T[firsts].tolist(), length[firsts].tolist(), strict=True)
        answers = [graph.automaton.selected(among, *question) for question in questions]
        selected = np.empty_like(nodes)
        selected[order] = np.repeat(answers, np.diff(starts, append=len(order)))
        return selected


class StatePosteriors(Posteriors):
    """The posteriors at nodes that share one state of the automaton, and so have the same edges."""

    def __init__(self, graph: LayerGraph, nodes: Nodes) -> None:
        super().__init__(graph, nodes.masses.relative(), nodes.counts, nodes.length)
        size = graph.automaton.size
        self._edges = nodes.state[0] * size + np.arange(size)[:, None]

    def true_row(self) -> list[BallArray]:
        """μ(·|x)."""
        truth = self._graph.truth
        return [truth.at(edge, self._counts, self._length, self._nodes)[0] for edge in self._edges]

    def selected_row(self) -> Sequence[BallArray]:
        column = 0 if self._graph.members.are_fixed else self._nodes
        return [self._entries(edge)[self.selected, column] for edge in self._edges]

    def after_each_symbol(self) -> list[Posteriors]:
        """Return the posteriors after each xa, on the scale of those at x."""
        return list(map(self._after, self._edges))

    def _after(self, edge: Indices) -> Posteriors:
        counts = self._counts + self._graph.tally[:, edge]
        return Posteriors(self._graph, self._masses * self._entries(edge), counts, self._length + 1)

    def _entries(self, edge: Indices) -> BallArray:
        return self._graph.members.at(edge, self._counts, self._length, self._nodes)
