"""The pass in balls, a whole layer at a time, for classes of finite models and Dirichlet rules.

Layers are made one by one, and judged in batches. A node that balls cannot judge is judged in
exact values. test_arrays_enclose_the_exact_steps holds it to the exact pass.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import cast

import numpy as np
from flint import arb

from exactmdl.exact import INFINITY, limits, to_fmpq
from exactmdl.exact.float_mode import flushes_subnormals
from exactmdl.filters.balls import Indices, Mask
from exactmdl.filters.scaled import FACTOR_BITS
from exactmdl.prediction.engine.counts import multinomial
from exactmdl.prediction.engine.layers.arithmetic import IN_ARB, IN_DOUBLES, Arrays, Balls
from exactmdl.prediction.engine.layers.automaton import Automaton
from exactmdl.prediction.engine.layers.graph import LayerGraph, Moves, Nodes
from exactmdl.prediction.engine.layers.keys import runs
from exactmdl.prediction.engine.layers.posteriors import Posteriors, StatePosteriors
from exactmdl.prediction.engine.pace import DETOUR, LAYER, slowness
from exactmdl.prediction.engine.problem import Problem
from exactmdl.prediction.engine.walk import Walk, as_ball
from exactmdl.prediction.losses import Scalar
from exactmdl.prediction.rules import divided, from_joints, predicted_row

# Pairs of doubles hold about 90 bits of a long sum, which is what this precision asks for.
PAIR_PRECISION = 150
_PAIR_DEPTH = 600  # They hold a true probability only down to about 2^−900.

_CHUNK = 40_000  # Members times nodes that are judged at once: few enough to stay in the cache.
_BATCH_A_STATE, _LARGEST_BATCH = 16_384, 65_536  # nodes. Each state is judged on its own.
_LAYERS_A_BATCH = 256  # Narrow layers must not run far past the step that was asked for.

_ENTRIES_A_VISIT = 400  # for pairs of doubles. A node has one for each member and symbol,
_OWN_ENTRIES = 6  # and for each symbol as many again as this, for its probability and its loss.
_BYTES_A_MOVE = 250


def arrays_for(automaton: Automaton, precision: int, depth: int | None) -> Arrays:
    """Pairs of doubles, if they have the digits and the range."""
    members = automaton.members
    numbers = {*automaton.chances, *(entry for column in automaton.entries for entry in column)}
    # A Dirichlet rule's entry is the quotient of two numbers that are near its α.
    largest = 2 ** (FACTOR_BITS // 4)
    in_range = all(x * largest > 1 and x < largest for x in numbers if x)
    priors = (
        weight * model.mass for weight, model in zip(members.weights, members.models, strict=True)
    )
    in_range &= all(prior.denominator.bit_length() < limits.HORIZON.most for prior in priors)
    is_enough = precision <= PAIR_PRECISION and (depth or 0) <= _PAIR_DEPTH
    return IN_DOUBLES if in_range and is_enough and not flushes_subnormals() else IN_ARB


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
        self._arrays = arrays_for(automaton, precision, depth)
        self._graph = LayerGraph(automaton, self._arrays, self.end)
        chances = {(0,) * automaton.size: arb(1)}
        if self.origin:
            row = automaton.true_row(0, ())
            chances, self.dropped = multinomial(self.origin, row, self._threshold or arb(0))
        self._check_room(len(chances), moves=0)
        self._layer = self._graph.first(chances)
        self._sums: dict[int, Scalar] = {}  # by length, the loss found so far in this batch
        self._known_loss = cache(self._loss_of_member)

    def _step(self, goal: int) -> None:
        room = min(_BATCH_A_STATE * len(self._automaton.states), _LARGEST_BATCH)
        layers, lost = [], []
        with np.errstate(all="ignore"):  # What fails is not finite.
            for time in range(len(self.steps), self.end - self.origin)[:_LAYERS_A_BATCH]:
                if time:
                    self._layer = self._following(self._layer)
                layers.append(self._layer)
                lost.append(self._lost())
                self._count(self._layer.size)
                room -= self._layer.size
                if room < self._layer.size:
                    break
            self._judge(Nodes.concatenated(layers))
        for error in lost:
            self._close_step(error)

    def _close_step(self, error: arb) -> None:
        step = self._sums.pop(self.origin + len(self.steps), 0)
        self._record(step if step is INFINITY else step + error)

    def _following(self, layer: Nodes) -> Nodes:
        """The next layer, without its unlikely nodes."""
        if not layer.size:
            return layer
        self._check_room(layer.size, moves=layer.size * self._automaton.size)
        moves = self._graph.moves(layer)
        return self._targets(layer, moves, moves.flow.run_sums(moves.starts))[0]

    def _targets(self, layer: Nodes, moves: Moves, chance: Balls) -> tuple[Nodes, Indices]:
        """The nodes that are likely enough, and the run of moves that leads to each."""
        kept = np.arange(len(moves.starts))
        if (threshold := self._current_threshold()) is not None:
            # However wide the layer is, all that it drops stays below the threshold.
            floor = threshold / len(kept)
            (kept,) = np.nonzero(~chance.is_below(floor))
            self.dropped += floor * (len(moves.starts) - len(kept))
        self._check_room(len(kept), moves=0)
        return self._graph.targets(layer, moves, chance, kept), kept

    def _count(self, live: int) -> None:
        automaton = self._automaton
        entries = live * automaton.size * (len(automaton.members.models) + _OWN_ENTRIES)
        visits = entries * self._arrays.cost * slowness(self._precision) / _ENTRIES_A_VISIT
        self.pace.record(LAYER + visits, live, merged=True)

    def _check_room(self, live: int, moves: int) -> None:
        advice = f"A horizon of {self.pace.steps:,} fits." if not self.origin else ""
        limits.STATES.check(live, advice)
        ball = 100 if self._arrays is IN_DOUBLES else 200 + self._precision // 4
        each = ball * (len(self._automaton.members.models) + 1) + 4 * self._graph.tally[:, 0].nbytes
        limits.STATE_BYTES.check(live * each + moves * _BYTES_A_MOVE, advice)

    def _chunks(self, nodes: Nodes) -> Iterator[Nodes]:
        """The nodes in parts, each of one state and in rising order of length."""
        size = _CHUNK // len(self._automaton.members.models) + 1
        order, starts = runs(nodes.state[None])
        for places in np.split(order, starts[1:]) if nodes.size else ():
            for part in np.array_split(places, len(places) // size + 1):
                yield nodes.take(part)

    def _judge(self, batch: Nodes) -> None:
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
                self._judge_exactly(nodes.take(np.array([place])))

    def _in_doubt(self, losses: Balls) -> Mask:
        if self._problem.seeks_zero:
            return ~(abs(losses).is_positive() | losses.is_zero())
        return ~losses.is_finite()

    def _add_by_length(self, lengths: Indices, terms: Balls) -> None:
        if len(lengths):
            (starts,) = np.nonzero(np.diff(lengths, prepend=-1))
            sums = terms.run_sums(starts).to_arbs()
            for length, part in zip(lengths[starts].tolist(), sums, strict=True):
                self._add(length, part)

    def _add(self, length: int, part: Scalar) -> None:
        before = self._sums.get(length, 0)
        is_finite = before is not INFINITY and part is not INFINITY
        goes_on = is_finite and (part == 0 or not self._problem.seeks_zero)
        self._sums[length] = part + before if goes_on else INFINITY

    def _losses(self, nodes: Nodes) -> Balls:
        """The loss at nodes of one state."""
        graph, state, rule = self._graph, int(nodes.state[0]), self._automaton.rule
        here = StatePosteriors(graph, nodes)
        if self._automaton.has_few_rows:
            members, places = np.unique(here.selected, return_inverse=True)
            return self._arrays.of([self._known_loss(state, i) for i in members.tolist()]).take(
                places
            )
        if rule.joint is None:
            q: Sequence[Balls] = predicted_row(rule, here, ())
        else:
            joint = cast(Callable[[Posteriors], Balls], rule.joint)
            q = from_joints(rule, joint(here), list(map(joint, here.after_each_symbol())))
        p = self._automaton.true_row(state, ()) if graph.truth.are_fixed else here.true_row()
        return self._arrays.judge(self._problem.loss, p, q)

    def _loss_of_member(self, state: int, i: int) -> arb:
        """The loss of a static rule that selects a finite model. Balls would not show a 0."""
        automaton, loss = self._automaton, self._problem.loss
        edges = automaton.entries[state * automaton.size : (state + 1) * automaton.size]
        row = [to_fmpq(entries[i]) for entries in edges]
        q = divided(row, sum(row)) if automaton.rule.normalized else row
        value = as_ball(loss.exact(automaton.true_row(state, ()), q, loss.start))
        return arb.nan() if value is INFINITY else arb(value)  # type: ignore[arg-type]

    def _judge_exactly(self, node: Nodes) -> None:
        state, counts, length = int(node.state[0]), node.counts[:, 0].tolist(), int(node.length[0])
        if self._sums.get(length) is INFINITY:
            return
        self.pace.work += DETOUR
        self._limit.check(self.pace.work, self._advice())
        q = self._automaton.predicted_row(state, counts, length)
        p, loss = self._automaton.true_row(state, counts), self._problem.loss
        value = as_ball(loss.exact(p, q, loss.start))
        self._add(length, value if value is INFINITY else value * node.chance.to_arbs()[0])


class SwitchWalk(ArrayWalk):
    """A step is the probability that its symbol brings the first change of the selected model."""

    _selected: Indices | None = None  # at the nodes of the layer, once that matters

    def _step(self, goal: int) -> None:
        assert self._problem.switches_from is not None
        time, layer = self.origin + len(self.steps), self._layer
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
        self._check_room(layer.size, moves=layer.size * self._automaton.size)
        before = self._selections(layer) if self._selected is None else self._selected
        moves = self._graph.moves(layer)
        following, kept = self._targets(layer, moves, moves.flow.run_sums(moves.starts))
        after = self._selections(following)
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
