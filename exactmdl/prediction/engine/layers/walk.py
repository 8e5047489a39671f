"""The pass in balls, a whole layer at a time, for classes of finite models and Dirichlet rules.

Layers are made one by one, and their losses are computed in batches. A loss that balls cannot
decide is computed exactly. test_arrays_enclose_the_exact_steps compares it with the exact pass.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import cast

import numpy as np
from flint import arb

from exactmdl.exact import INFINITY, limits, to_fmpq
from exactmdl.exact.float_mode import flushes_subnormals
from exactmdl.filters.balls import Indices, Mask
from exactmdl.filters.scaled import stays_in_range
from exactmdl.prediction.engine.counts import multinomial
from exactmdl.prediction.engine.layers.arithmetic import IN_ARB, IN_DOUBLES, Arrays, BallArray
from exactmdl.prediction.engine.layers.automaton import Automaton
from exactmdl.prediction.engine.layers.graph import LayerGraph, Moves, Nodes
from exactmdl.prediction.engine.layers.keys import groups
from exactmdl.prediction.engine.layers.posteriors import Posteriors, StatePosteriors
from exactmdl.prediction.engine.problem import Problem
from exactmdl.prediction.engine.walk import Walk, as_ball
from exactmdl.prediction.engine.work_estimate import EXACT_ROW_VISITS, LAYER_VISITS, slowness
from exactmdl.prediction.losses import Scalar
from exactmdl.prediction.rules import divided, from_joints, predicted_row

# Pairs of doubles hold about 90 bits of a long sum, which is what this precision asks for.
_PAIR_PRECISION = 150
_PAIR_DEPTH = 600  # They hold a true probability only down to about 2^−900.

_CHUNK = 40_000  # Members times nodes in one operation: few enough to stay in the cache.
_BATCH_A_STATE = 16_384  # Nodes that repay numpy's calls, which are made anew for each state.
_LARGEST_BATCH = 65_536  # More nodes than this only take memory.
_LAYERS_A_BATCH = 256  # Narrow layers must not run far past the step that was asked for.

# These estimate time and memory, and decide only when a pass is refused.
_ENTRIES_A_VISIT = 400  # in pairs of doubles. A node has an entry for each member and symbol.
_OWN_ENTRIES = 6  # A node's probability and loss cost as much as this many more members.
_COPIES = 4  # So many copies of a layer are held while the next is made.
_BYTES_A_BALL = 100  # with those copies
_BYTES_A_MOVE = 250  # likewise
_PRECISION_A_BYTE = 4  # Each so many bits of precision add a byte to flint's ball and its copy.


def arrays_for(automaton: Automaton, end: int, precision: int, depth: int | None) -> Arrays:
    """Choose pairs of doubles if they have the digits and the range, and else flint's balls."""
    is_deep = depth is not None and depth > _PAIR_DEPTH
    if precision > _PAIR_PRECISION or is_deep or flushes_subnormals():
        return IN_ARB
    numbers = {*automaton.chances, *(entry for column in automaton.entries for entry in column)}
    # A Dirichlet rule's entry is such a number over a sum of them and the length.
    factor_bits = 2 * max(map(_bits_from_one, numbers)) + (automaton.size + end).bit_length()
    weighted = zip(automaton.members.weights, automaton.members.models, strict=True)
    prior_bits = max(_bits_from_one(weight * model.mass) for weight, model in weighted)
    return IN_DOUBLES if stays_in_range(prior_bits, factor_bits, end) else IN_ARB


def _bits_from_one(x: Fraction) -> int:
    """A bound on |log₂ x|, for x > 0."""
    return abs(x.numerator.bit_length() - x.denominator.bit_length()) + 1


class ArrayWalk(Walk):
    """Enclosures at flint's current precision, which is `precision`."""

    def __init__(
        self,
        problem: Problem,
        automaton: Automaton,
        origin: int,
        end: int,
        precision: int,
        depth: int | None,
    ) -> None:
        super().__init__(problem, origin, end, depth)
        self._automaton, self._precision = automaton, precision
        self._arrays = arrays_for(automaton, end, precision, depth)
        self._graph = LayerGraph(automaton, self._arrays, self.end)
        chances = {(0,) * automaton.size: arb(1)}
        if self.origin:
            row = automaton.true_row(0, ())
            chances, self.dropped = multinomial(self.origin, row, self._floor())
        self._check_room(len(chances), moves=0)
        self._layer = self._graph.first(chances)
        self._sums: dict[int, Scalar] = {}  # by length, the loss found so far in this batch
        self._known_loss = cache(self._loss_of_member)

    def _step(self, goal: int) -> None:
        room = min(_BATCH_A_STATE * len(self._automaton.states), _LARGEST_BATCH)
        layers = []
        lost = []  # for each layer, what the nodes dropped before it may add
        with np.errstate(all="ignore"):  # What fails is not finite.
            for time in range(len(self.steps), self.end - self.origin)[:_LAYERS_A_BATCH]:
                if time:
                    self._layer = self._following(self._layer)
                layers.append(self._layer)
                lost.append(self._lost())
                self._count(self._layer.size)
                room -= self._layer.size
                if room < self._layer.size:  # Another layer of this size would not fit.
                    break
            self._add_losses(Nodes.concatenated(layers))
        for error in lost:
            self._close_step(error)

    def _close_step(self, error: arb) -> None:
        """Record the next step: the loss found at its length, widened by `error`."""
        step = self._sums.pop(self.origin + len(self.steps), 0)
        self._record(step if step is INFINITY else step + error)

    def _following(self, layer: Nodes) -> Nodes:
        """The next layer, without its unlikely nodes."""
        if not layer.size:
            return layer
        following, _ = self._targets(layer, self._moves(layer))
        return following

    def _moves(self, layer: Nodes) -> Moves:
        self._check_room(layer.size, moves=layer.size * self._automaton.size)
        return self._graph.moves(layer)

    def _targets(self, layer: Nodes, moves: Moves) -> tuple[Nodes, Indices]:
        """The nodes that are likely enough, and the run of moves that leads to each."""
        chance = moves.flow.run_sums(moves.starts)
        kept = np.arange(len(moves.starts))
        if (threshold := self._current_threshold()) is not None:
            # However wide the layer is, all that it drops stays below the threshold.
            floor = threshold / len(kept)
            (kept,) = np.nonzero(~chance.is_below(floor))
            self.dropped += floor * (len(moves.starts) - len(kept))
        self._check_room(len(kept), moves=0)
        return self._graph.targets(layer, moves, chance, kept), kept

    def _count(self, live: int) -> None:
        """Record the work of a layer with this many nodes."""
        automaton = self._automaton
        entries = live * automaton.size * (len(automaton.members.models) + _OWN_ENTRIES)
        visits = entries * self._arrays.cost * slowness(self._precision) / _ENTRIES_A_VISIT
        self.estimate.record(LAYER_VISITS + visits, live, merged=True)

    def _check_room(self, live: int, moves: int) -> None:
        advice = f"A horizon of {self.estimate.steps:,} fits." if not self.origin else ""
        limits.STATES.check(live, advice)
        balls = len(self._automaton.members.models) + 1
        digits = (
            0
            if self._arrays is IN_DOUBLES
            else _BYTES_A_BALL + self._precision // _PRECISION_A_BYTE
        )
        each = balls * (_BYTES_A_BALL + digits) + _COPIES * self._graph.tally[:, 0].nbytes
        limits.STATE_BYTES.check(live * each + moves * _BYTES_A_MOVE, advice)

    def _chunks(self, nodes: Nodes) -> Iterator[Nodes]:
        """The nodes in parts, each of one state and in rising order of length."""
        size = _CHUNK // len(self._automaton.members.models) + 1
        for places in groups(nodes.state[None]):
            for part in np.array_split(places, len(places) // size + 1):
                yield nodes.take(part)

    def _add_losses(self, batch: Nodes) -> None:
        """Add the expected loss at these nodes to the sum of each length."""
        for nodes in self._chunks(batch):
            losses = self._losses(nodes)
            in_doubt = self._in_doubt(losses)
            (costly,) = np.nonzero(~in_doubt & ~losses.is_zero())  # A sum of zeros stays exact.
            terms = nodes.chance * losses
            if len(costly) < nodes.size:
                terms = terms.take(costly)
            self._add_by_length(nodes.length[costly], terms)
            for place in np.flatnonzero(in_doubt).tolist():
                self._add_exact_loss(nodes.take(np.array([place])))

    def _in_doubt(self, losses: BallArray) -> Mask:
        if self._problem.seeks_zero:
            return ~(abs(losses).is_positive() | losses.is_zero())
        return ~losses.is_finite()

    def _add_by_length(self, lengths: Indices, terms: BallArray) -> None:
        """Add each term to the sum of its length. The lengths must be in rising order."""
        if len(lengths):
            (starts,) = np.nonzero(np.diff(lengths, prepend=-1))
            sums = terms.run_sums(starts).to_arbs()
            for length, part in zip(lengths[starts].tolist(), sums, strict=True):
                self._add(length, part)

    def _add(self, length: int, part: Scalar) -> None:
        before = self._sums.get(length, 0)
        is_finite = before is not INFINITY and part is not INFINITY
        # A search for 0 reports any other loss as INFINITY.
        if is_finite and (part == 0 or not self._problem.seeks_zero):
            self._sums[length] = part + before
        else:
            self._sums[length] = INFINITY

    def _losses(self, nodes: Nodes) -> BallArray:
        """The loss at nodes of one state."""
        graph, rule = self._graph, self._automaton.rule
        state = int(nodes.state[0])
        here = StatePosteriors(graph, nodes)
        if self._automaton.has_few_rows:
            members, places = np.unique(here.selected, return_inverse=True)
            losses = [self._known_loss(state, i) for i in members.tolist()]
            return self._arrays.of(losses).take(places)
        if rule.joint is None:
            q: Sequence[BallArray] = predicted_row(rule, here, ())
        else:
            joint = cast(Callable[[Posteriors], BallArray], rule.joint)
            q = from_joints(rule, joint(here), list(map(joint, here.after_each_symbol())))
        p = self._automaton.true_row(state, ()) if graph.truth.are_fixed else here.true_row()
        return self._arrays.losses(self._problem.loss, p, q)

    def _loss_of_member(self, state: int, i: int) -> arb:
        """The loss of a static rule that selects a finite model. Balls would not show a 0."""
        automaton, loss = self._automaton, self._problem.loss
        edges = automaton.entries[state * automaton.size : (state + 1) * automaton.size]
        row = [to_fmpq(entries[i]) for entries in edges]
        q = divided(row, sum(row)) if automaton.rule.normalized else row
        value = as_ball(loss.exact(automaton.true_row(state, ()), q, loss.start))
        return arb.nan() if value is INFINITY else arb(value)  # type: ignore[arg-type]

    def _add_exact_loss(self, node: Nodes) -> None:
        """Add the expected loss at one node, from its exact rows."""
        state = int(node.state[0])
        counts = node.counts[:, 0].tolist()
        length = int(node.length[0])
        if self._sums.get(length) is INFINITY:
            return
        self.estimate.work += EXACT_ROW_VISITS
        self._limit.check(self.estimate.work, self._advice())
        q = self._automaton.predicted_row(state, counts, length)
        p = self._automaton.true_row(state, counts)
        loss = self._problem.loss
        value = as_ball(loss.exact(p, q, loss.start))
        self._add(length, value if value is INFINITY else value * node.chance.to_arbs()[0])
