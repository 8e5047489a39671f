"""A walk that visits one node at a time, for any truth, predictor and loss, in any field."""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

from flint import arb, fmpq

from exactmdl.exact import INFINITY, limits
from exactmdl.exact.caching import cached_property
from exactmdl.models import State
from exactmdl.models.protocol import hashable
from exactmdl.prediction.classes.predictors import ClassPredictor
from exactmdl.prediction.engine.counts import exact_mass, multinomial
from exactmdl.prediction.engine.problem import Problem, true_row
from exactmdl.prediction.engine.trackers import (
    ClassTracker,
    FirstSwitch,
    PlainTracker,
    SharedRow,
    Tracker,
    bytes_of,
    cache_size,
)
from exactmdl.prediction.engine.walk import Walk, as_ball
from exactmdl.prediction.losses import BALLS, Field, LossOfPrediction, Scalar, Scalars

States: TypeAlias = tuple[State, State]  # of the truth and of the loss
# The true probability of each class of histories of one length.
Layer: TypeAlias = dict[States, dict[Hashable, Scalar]]

# With this many live states and none merging, it pays to look ahead for a limit.
# Fewer often merge later, and more would make looking ahead slow.
_LOOK_AHEAD_FROM = 2048
# Memory and work are checked once in this many nodes, branches or steps, as a check takes longer
# than a visit.
CHECK_INTERVAL = 64
# The work is checked at each of this many first steps. Later, one step changes the estimate little.
_EARLY_STEPS = 256
# A layer that is built from counts is measured after 1/this of it, when a refusal is still quick.
_SAMPLE_DIVISOR = 100
# About what a node's entry with its mass, and a group's dictionary, take beyond their contents.
_BYTES_A_NODE = 250
_BYTES_A_GROUP = 300


class Branch(NamedTuple):
    """A symbol that the truth can give: its place, its probability, and the states after it."""

    a: int
    p: Scalar
    after: States


class Environment:
    """A state of the truth and of the loss: what is shared by all nodes that meet it."""

    def __init__(self, problem: Problem, field: Field, states: States):
        self._problem, self._field = problem, field
        self._state, self.loss_state = states
        self.row = true_row(problem.truth, self._state)
        self.loss_of: LossOfPrediction = problem.loss.for_true_row(self.row, self.loss_state, field)

    @cached_property
    def branches(self) -> list[Branch]:
        truth, loss = self._problem.truth, self._problem.loss
        branches = []
        for a, (symbol, p) in enumerate(zip(truth.alphabet, self.row, strict=True)):
            if p:
                after = truth.step(self._state, symbol), loss.step(self.loss_state, symbol)
                branches.append(Branch(a, self._field.number(p), hashable(after)))
                if len(branches) == CHECK_INTERVAL:
                    limits.STATE_BYTES.check(len(self.row) * bytes_of(after), "Try fewer symbols.")
        return branches


class NodeWalk(Walk):
    """A layer is a dictionary of nodes, and the steps are numbers of the field."""

    def __init__(self, problem: Problem, field: Field, origin: int, end: int, depth: int | None):
        super().__init__(problem, origin, end, depth)
        self._field = field
        self._tracker = _tracker_for(problem, field)
        self._layer = self._first_layer()
        self._exact_rows = 0  # the rows of this step that balls could not decide
        self._became_wide = False
        room = cache_size(len(problem.truth.alphabet))
        self._environment = lru_cache(room)(self._new_environment)
        self._shared_loss = lru_cache(room)(self._loss_of_shared)

    def _first_layer(self) -> Layer:
        truth, tracker = self._problem.truth, self._tracker
        start = truth.start, self._problem.loss.start
        if not self.origin:
            return {start: {tracker.start: self._field.number(1)}}
        row = true_row(truth, truth.start)
        masses, self.dropped = multinomial(self.origin, row, self._floor())
        group: dict[Hashable, Scalar] = {}
        for counts, mass in masses.items():
            node = tracker.after_counts(counts)
            group[node] = mass if self._field is BALLS else exact_mass(counts, row)
            if len(group) == len(masses) // _SAMPLE_DIVISOR:
                self._check_room(len(masses), node, start, 1, group[node])
        return {start: group}

    def _step(self, goal: int) -> None:
        self._exact_rows = 0
        masses, losses, live, merged = self._sweep()
        if self._has_infinite(losses):
            self._record(INFINITY)
        else:
            self._record(self._expectation(masses, losses, goal))
        self._became_wide = self.estimate.live < _LOOK_AHEAD_FROM <= live
        self.estimate.record(self._cost(masses), live, merged)

    def _check_work(self, goal: int) -> None:
        if len(self.steps) < _EARLY_STEPS or len(self.steps) % CHECK_INTERVAL == 0:
            super()._check_work(goal)
        if self._became_wide and not self.estimate.merged:
            self._look_ahead(goal)

    def _look_ahead(self, goal: int) -> None:
        """Refuse now if the live states are set to multiply past their limit.

        Each follows its rarest symbol, while the branches are only counted. As soon as two
        merge, or a branch would be dropped, nothing can be foretold.
        """
        sample = {(s, node): m for s, group in self._layer.items() for node, m in group.items()}
        live = float(len(sample))
        for t in range(len(self.steps) + 1, goal):
            following = {}
            branching = 0
            for (states, node), mass in sample.items():
                branches = self._environment(states).branches
                a, p, after = min(branches, key=itemgetter(1))
                _, children = self._tracker.expand(node)
                following[after, children[a]] = mass * p
                branching += len(branches)
            self._tracker.seen.clear()
            dropped = self._threshold is not None and min(following.values()) < self._threshold
            merged = len(following) < len(sample)
            multiplies = branching > len(sample)
            if dropped or merged or not multiplies:
                return
            live = live * branching / len(sample)
            sample = following
            limits.STATES.check(live, f"No histories merge. A horizon of {self.origin + t} fits.")

    def _has_infinite(self, losses: Scalars) -> bool:
        return any(loss is INFINITY for loss in losses)

    @abstractmethod
    def _expectation(self, masses: Scalars, losses: Scalars, goal: int) -> Scalar:
        """Return the expected loss of one step, from its nodes' masses and finite losses."""

    @abstractmethod
    def _cost(self, masses: Scalars) -> float:
        """The work of the step that had these masses."""

    def _sweep(self) -> tuple[Scalars, Scalars, int, bool]:
        """Replace the layer by the next one.

        Return its masses and their losses, the size of the next, and whether any nodes merged.
        """
        # The inner loop runs once for every node, so it reads local names.
        tracker, shared_loss, layer = self._tracker, self._shared_loss, self._layer
        expand = tracker.expand
        threshold = self._current_threshold()
        is_last = self.origin + len(self.steps) + 1 == self.end
        following: Layer = {}
        masses, losses = [], []
        live = 0
        merged = False
        while layer:  # Emptying it as we go keeps one layer in memory, not two.
            states, group = layer.popitem()
            environment = self._environment(states)
            loss_of = environment.loss_of
            branches = () if is_last else environment.branches
            targets = [(a, p, following.setdefault(after, {})) for a, p, after in branches]
            while group:
                node, mass = group.popitem()
                if threshold is not None and mass < threshold:
                    self.dropped = mass + self.dropped  # type: ignore[assignment]
                    continue
                row, children = expand(node)
                if isinstance(row, SharedRow):
                    loss = shared_loss(environment, row)
                elif (decided := loss_of(row)) is not None:
                    loss = decided
                else:
                    loss = self._exact_loss(environment, tracker.exact_row(node))
                    self._exact_rows += 1
                masses.append(mass)
                losses.append(loss)
                for a, p, target in targets:
                    child = children[a]
                    if (share := target.get(child)) is not None:
                        target[child] = share + mass * p
                        merged = True
                    else:
                        target[child] = mass * p
                        live += 1
                        if not live % CHECK_INTERVAL:
                            self._check_room(live, child, states, len(following), mass)
                if is_last:
                    tracker.seen.clear()
        tracker.seen.clear()
        self._layer = {states: group for states, group in following.items() if group}
        return masses, losses, live, merged

    def _check_room(
        self, live: int, node: Hashable, states: States, groups: int, mass: Scalar
    ) -> None:
        """Refuse too many live nodes, or too much memory if all are the size of this one."""
        advice = f"A horizon of {len(self.steps) + 1:,} fits." if not self.origin else ""
        limits.STATES.check(live, advice)
        node_bytes = _BYTES_A_NODE + bits_of(mass) // 8 + self._tracker.size(node)
        group_bytes = _BYTES_A_GROUP + bytes_of(states)
        nodes = max(live, len(self._tracker.seen))
        limits.STATE_BYTES.check(nodes * node_bytes + groups * group_bytes, advice)

    def _new_environment(self, states: States) -> Environment:
        return Environment(self._problem, self._field, states)

    def _loss_of_shared(self, environment: Environment, shared: SharedRow) -> Scalar:
        if self._field is BALLS and shared.row == environment.row:  # Balls would not show a 0.
            return self._exact_loss(environment, shared.row)
        loss = environment.loss_of(list(map(self._field.number, shared.row)))
        return self._exact_loss(environment, shared.row) if loss is None else loss

    def _exact_loss(self, environment: Environment, row: Sequence[fmpq]) -> Scalar:
        return as_ball(self._problem.loss.exact(environment.row, row, environment.loss_state))


def _tracker_for(problem: Problem, field: Field) -> Tracker[Any]:
    predictor = problem.predictor
    if not isinstance(predictor, ClassPredictor):
        return PlainTracker(predictor)
    tracker = ClassTracker(predictor, field)
    if problem.switches_from is None:
        return tracker
    return FirstSwitch(tracker, problem.switches_from, len(predictor.alphabet))


def bits_of(number: Scalar) -> int:
    """The bits that a ball or a rational holds."""
    if isinstance(number, fmpq):
        return 2 * number.height_bits()
    return number.bits() if isinstance(number, arb) else 0
