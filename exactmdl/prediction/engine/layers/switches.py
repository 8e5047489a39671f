"""The chance of a first switch of the selected model, a whole layer at a time."""

import numpy as np

from exactmdl.filters.balls import Indices
from exactmdl.prediction.engine.layers.graph import Nodes
from exactmdl.prediction.engine.layers.posteriors import Posteriors
from exactmdl.prediction.engine.layers.walk import ArrayWalk


class SwitchWalk(ArrayWalk):
    """A step is the probability that its symbol brings the first change of the selected model."""

    _selected: Indices | None = None  # at the nodes of the layer, once that matters

    def _step(self, goal: int) -> None:
        assert self._problem.switches_from is not None
        time = self.origin + len(self.steps)
        layer = self._layer
        self._count(layer.size)
        with np.errstate(all="ignore"):
            if time < self._problem.switches_from:
                self._layer = self._following(layer)
            elif layer.size:
                self._layer = self._without_switches(layer, time)
        self._close_step(self._lost())

    def _selections(self, layer: Nodes) -> Indices:
        return Posteriors(self._graph, layer.masses.relative(), layer.counts, layer.length).selected

    def _without_switches(self, layer: Nodes, time: int) -> Nodes:
        """The next layer, less the histories whose selection changes. Those make the step."""
        before = self._selections(layer) if self._selected is None else self._selected
        moves = self._moves(layer)
        following, kept = self._targets(layer, moves)
        after = self._selections(following)
        # For each move, the node that it leads to, unless that was dropped.
        place = np.full(len(moves.starts), -1)
        place[kept] = np.arange(len(kept))
        target = place.repeat(np.diff(moves.starts, append=len(moves.edge)))
        (arrives,) = np.nonzero(target >= 0)
        stays = before[moves.source[arrives]] == after[target[arrives]]
        switches, others = arrives[~stays], arrives[stays]
        self._add_by_length(np.full(len(switches), time), moves.flow.take(switches))
        reached, starts = np.unique(target[others], return_index=True)
        self._selected = after[reached]
        chance = moves.flow.take(others).run_sums(starts)
        return following.take(reached)._replace(chance=chance)
