"""The engine: expected losses step by step, over histories merged wherever their states agree."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from flint import arb, fmpq

from exactmdl.exact import (
    INFINITY,
    InvalidInput,
    Real,
    ball_of,
    brief,
    limits,
    to_fmpq,
    to_fraction,
)
from exactmdl.models import Predictor, State
from exactmdl.models.protocol import hashable
from exactmdl.prediction.engine.trackers import CACHED, Known, Node, Tracker, bytes_of
from exactmdl.prediction.losses import BALLS, EXACT, Field, Scalars, StepLoss
from exactmdl.prediction.rules import Scalar


class Problem(NamedTuple):
    """Everything that defines the expectations."""

    truth: Predictor
    tracker: Callable[[int, Field], Tracker]  # from the horizon and the arithmetic
    horizon: int
    loss: StepLoss
    ceiling: Fraction | None  # a proved bound on |loss|


def true_row(truth: Predictor, state: State) -> list[fmpq]:
    """The truth's row, which must sum to 1."""
    row = list(map(to_fmpq, truth.checked_row(state)))
    if (whole := sum(row, fmpq(0))) != 1:
        raise InvalidInput(
            f"The truth must be a measure, but a row of {brief(truth)} sums to "
            f"{brief(to_fraction(whole))}."
        )
    return row


class Scene:
    """A state of the truth and of the loss: what is shared by all nodes that meet it."""

    __slots__ = ("branches", "judge", "loss_state", "row")

    def __init__(self, problem: Problem, field: Field, states: tuple[State, State]):
        truth, loss = problem.truth, problem.loss
        state, self.loss_state = states
        self.row = true_row(truth, state)
        self.judge = loss.judge(self.row, self.loss_state, field)
        self.branches = [
            (a, field.number(p), hashable((truth.step(state, x), loss.step(self.loss_state, x))))
            for a, (x, p) in enumerate(zip(truth.alphabet, self.row, strict=True))
            if p
        ]


class Walk(ABC):
    """The expected loss of steps 1, 2, ..., each a number of the field or INFINITY."""

    def __init__(
        self, problem: Problem, field: Field, limit: limits.Limit, threshold: Scalar = None
    ):
        self.steps: list[Scalar] = []
        self.first_infinite = problem.horizon + 1
        self._problem, self._field, self._threshold = problem, field, threshold
        self._tracker, self._limit = problem.tracker(problem.horizon, field), limit
        start = problem.truth.start, problem.loss.start
        # The true probability of each class of histories, by scene and node.
        self._layer: dict[Any, dict[Node, Scalar]] = {start: {self._tracker.start: field.number(1)}}
        self._live = 1
        self._detours = 0  # the rows of this step that balls could not judge
        self._work = [0.0]  # in visits, up to each step
        self._dropped = field.number(0)
        self._scene = lru_cache(CACHED)(self._new_scene)
        self._known_loss = lru_cache(CACHED)(self._loss_of_known)

    def advance(self, goal: int) -> None:
        """Compute one more step, on the way to step `goal`."""
        before, self._detours = self._live, 0
        masses, losses = self._sweep()
        if self._is_infinite(losses):
            self.steps.append(INFINITY)
            self.first_infinite = min(self.first_infinite, len(self.steps))
        else:
            self.steps.append(self._expectation(masses, losses, goal))
        self._work.append(self._work[-1] + self._cost(masses))
        # Fast growth soon meets the limit on live states, which can name the horizon that fits.
        work = self._forecast(goal) if 10 * self._live < 11 * before else self._work[-1]
        if work > self._limit.most:
            self._limit.check(work, self._advice())

    def _forecast(self, goal: int) -> float:
        """The work up to step `goal`, were it to grow on as the power of t that it has so far."""
        t, most = len(self.steps), self._limit.most
        spent, half = self._work[t], self._work[t // 2]
        if spent < most / 10_000 or not half:  # The first steps say little about the rest.
            return spent
        power = min(math.log2(spent / half), 2 if spent > most / 100 else 1)
        return spent * math.pow(goal / t, power)

    def _is_infinite(self, losses: Scalars) -> bool:
        return any(loss is INFINITY for loss in losses)

    @abstractmethod
    def between(self, first: int, last: int) -> Scalar:
        """The sum of the finite steps[first:last], where first is 0 or last − 1."""

    @abstractmethod
    def _expectation(self, masses: Scalars, losses: Scalars, goal: int) -> Scalar: ...

    @abstractmethod
    def _cost(self, masses: Scalars) -> float:
        """The work of the step that had these masses."""

    @abstractmethod
    def _advice(self) -> str: ...

    def _sweep(self) -> tuple[list[Scalar], list[Scalar]]:
        """Replace the layer by the next one, and return its masses and their losses."""
        tracker, threshold, known_loss = self._tracker, self._threshold, self._known_loss
        expand, last = tracker.expand, len(self.steps) + 1 == self._problem.horizon
        layer, following = self._layer, {}  # type: ignore[var-annotated]
        masses, losses, live = [], [], 0
        while layer:  # Emptying it as we go keeps one layer in memory, not two.
            states, group = layer.popitem()
            scene = self._scene(states)
            judge, branches = scene.judge, () if last else scene.branches
            targets = [(a, p, following.setdefault(after, {})) for a, p, after in branches]
            while group:
                node, mass = group.popitem()
                if threshold is not None and mass < threshold:
                    self._dropped += mass
                    continue
                row, children = expand(node)
                if type(row) is Known:
                    loss = known_loss(scene, row)
                elif (loss := judge(row)) is None:  # type: ignore[arg-type]
                    loss = self._exact_loss(scene, tracker.exact_row(node))
                    self._detours += 1
                masses.append(mass)
                losses.append(loss)
                for a, p, target in targets:
                    child = children[a]
                    if (share := target.get(child)) is not None:
                        target[child] = share + mass * p
                    else:
                        target[child] = mass * p
                        live += 1
                        if not live % 64:
                            self._check_room(live, child, states, len(following), mass)
                if last:
                    tracker.seen.clear()
        tracker.seen.clear()
        self._layer = {states: group for states, group in following.items() if group}
        self._live = live
        return masses, losses

    def _check_room(self, live: int, node: Node, states: State, scenes: int, mass: Scalar) -> None:
        advice = f"A horizon of {len(self.steps) + 1:,} fits."
        limits.STATES.check(live, advice)
        mass_bits = mass.bits() if isinstance(mass, arb) else 2 * mass.height_bits()
        each = 250 + mass_bits // 8 + self._tracker.size(node)
        nodes = max(live, len(self._tracker.seen))
        limits.STATE_BYTES.check(nodes * each + scenes * (300 + bytes_of(states)), advice)

    def _new_scene(self, states: tuple[State, State]) -> Scene:
        return Scene(self._problem, self._field, states)

    def _loss_of_known(self, scene: Scene, known: Known) -> Scalar:
        if self._field is BALLS and known.row == scene.row:  # Balls would not show a loss of 0.
            return self._exact_loss(scene, known.row)
        loss = scene.judge(list(map(self._field.number, known.row)))
        return self._exact_loss(scene, known.row) if loss is None else loss

    def _exact_loss(self, scene: Scene, row: Sequence[fmpq]) -> Scalar:
        loss = self._problem.loss.judge(scene.row, scene.loss_state, EXACT)(row)
        if isinstance(loss, Real):
            return loss if loss is INFINITY else ball_of(loss)
        return loss
