"""A walk that visits one node at a time, for any truth, predictor and loss, in any field."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple, TypeAlias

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
    Node,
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
Layer: TypeAlias = dict[States, dict[Node, Scalar]]

# With this many live states and none merging, it pays to look ahead for a limit.
_CROWD = 2048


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
        truth, loss, branches = self._problem.truth, self._problem.loss, []
        for a, (symbol, p) in enumerate(zip(truth.alphabet, self.row, strict=True)):
            if p:
                after = truth.step(self._state, symbol), loss.step(self.loss_state, symbol)
                branches.append(Branch(a, self._field.number(p), hashable(after)))
                if len(branches) == 64:
                    limits.STATE_BYTES.check(len(self.row) * bytes_of(after), "Try fewer symbols.")
        return branches


class NodeWalk(Walk):
    """A layer is a dictionary of nodes, and the steps are numbers of the field."""

    def __init__(self, problem: Problem, field: Field, origin: int, end: int, depth: int | None):
        super().__init__(problem, origin, end, depth)
        self._field = field
        self._tracker = _tracker_for(problem, field)
        self._layer = self._first_layer()
        self._exact_rows = 0  # the rows of this step that balls could not judge
        self._became_crowded = False
        room = cache_size(len(problem.truth.alphabet))
        self._environment = lru_cache(room)(self._new_environment)
        self._known_loss = lru_cache(room)(self._loss_of_known)

    def _first_layer(self) -> Layer:
        truth, tracker = self._problem.truth, self._tracker
        start = truth.start, self._problem.loss.start
        if not self.origin:
            return {start: {tracker.start: self._field.number(1)}}
        row, floor = true_row(truth, truth.start), self._threshold or arb(0)
        masses, self.dropped = multinomial(self.origin, row, floor)
        group: dict[Node, Scalar] = {}
        for counts, mass in masses.items():
            node = tracker.after_counts(counts)
            group[node] = mass if self._field is BALLS else exact_mass(counts, row)
            if len(group) == len(masses) // 100:
                self._check_room(len(masses), node, start, 1, group[node])
        return {start: group}

    def _step(self, goal: int) -> None:
        self._exact_rows = 0
        masses, losses, live, merged = self._sweep()
        if self._has_infinite(losses):
            self._record(INFINITY)
        else:
            self._record(self._expectation(masses, losses, goal))
        self._became_crowded = self.estimate.live < _CROWD <= live
        self.estimate.record(self._cost(masses), live, merged)

    def _check_work(self, goal: int) -> None:
        if len(self.steps) < 256 or not len(self.steps) % 64:  # Later, one step changes little.
            super()._check_work(goal)
        if self._became_crowded and not self.estimate.merged:
            self._look_ahead(goal)

    def _look_ahead(self, goal: int) -> None:
        """Refuse now if the live states are set to multiply past their limit.

        Each is followed along one symbol, while the branches are only counted. As soon as two
        merge, or a branch would be dropped, nothing can be foretold.
        """
        sample = {(s, node): m for s, group in self._layer.items() for node, m in group.items()}
        live = float(len(sample))
        for t in range(len(self.steps) + 1, goal):
            following, branching = {}, 0
            for (states, node), mass in sample.items():
                branches = self._environment(states).branches
                a, p, after = min(branches, key=itemgetter(1))
                following[after, self._tracker.expand(node)[1][a]] = mass * p
                branching += len(branches)
            self._tracker.seen.clear()
            dropped = self._threshold is not None and min(following.values()) < self._threshold
            if dropped or not branching > len(following) == len(sample):
                return
            live, sample = live * branching / len(sample), following
            limits.STATES.check(live, f"No histories merge. A horizon of {self.origin + t} fits.")

    def _has_infinite(self, losses: Scalars) -> bool:
        return any(loss is INFINITY for loss in losses)

    @abstractmethod
    def _expectation(self, masses: Scalars, losses: Scalars, goal: int) -> Scalar: ...

    @abstractmethod
    def _cost(self, masses: Scalars) -> float:
        """The work of the step that had these masses."""

    def _sweep(self) -> tuple[Scalars, Scalars, int, bool]:
        """Replace the layer by the next one.

        Return its masses and their losses, the size of the next, and whether any nodes merged.
        """
        tracker, known_loss, layer = self._tracker, self._known_loss, self._layer
        threshold = self._current_threshold()
        expand, last = tracker.expand, self.origin + len(self.steps) + 1 == self.end
        following: Layer = {}
        masses, losses, live, merged = [], [], 0, False
        while layer:  # Emptying it as we go keeps one layer in memory, not two.
            states, group = layer.popitem()
            environment = self._environment(states)
            loss_of, branches = environment.loss_of, () if last else environment.branches
            targets = [(a, p, following.setdefault(after, {})) for a, p, after in branches]
            while group:
                node, mass = group.popitem()
                if threshold is not None and mass < threshold:
                    self.dropped = mass + self.dropped  # type: ignore[assignment]
                    continue
                row, children = expand(node)
                if isinstance(row, SharedRow):
                    loss = known_loss(environment, row)
                elif (judged := loss_of(row)) is not None:
                    loss = judged
                else:
                    loss = self._exact_loss(environment, tracker.exact_row(node))
                    self._exact_rows += 1
                masses.append(mass)
                losses.append(loss)
                for a, p, target in targets:
                    child = children[a]
                    if (share := target.get(child)) is not None:
                        target[child], merged = share + mass * p, True
                    else:
                        target[child] = mass * p
                        live += 1
                        if not live % 64:
                            self._check_room(live, child, states, len(following), mass)
                if last:
                    tracker.seen.clear()
        tracker.seen.clear()
        self._layer = {states: group for states, group in following.items() if group}
        return masses, losses, live, merged

    def _check_room(self, live: int, node: Node, states: State, groups: int, mass: Scalar) -> None:
        advice = f"A horizon of {len(self.steps) + 1:,} fits." if not self.origin else ""
        limits.STATES.check(live, advice)
        each = 250 + bits_of(mass) // 8 + self._tracker.size(node)
        nodes = max(live, len(self._tracker.seen))
        limits.STATE_BYTES.check(nodes * each + groups * (300 + bytes_of(states)), advice)

    def _new_environment(self, states: States) -> Environment:
        return Environment(self._problem, self._field, states)

    def _loss_of_known(self, environment: Environment, known: SharedRow) -> Scalar:
        if self._field is BALLS and known.row == environment.row:  # Balls would not show a 0.
            return self._exact_loss(environment, known.row)
        loss = environment.loss_of(list(map(self._field.number, known.row)))
        return self._exact_loss(environment, known.row) if loss is None else loss

    def _exact_loss(self, environment: Environment, row: Sequence[fmpq]) -> Scalar:
        return as_ball(self._problem.loss.exact(environment.row, row, environment.loss_state))


def _tracker_for(problem: Problem, field: Field) -> Tracker:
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
