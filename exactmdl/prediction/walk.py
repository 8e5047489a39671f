"""The engine: expected losses step by step, over histories merged wherever their states agree."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from operator import add, mul
from typing import Any, NamedTuple

from flint import arb, fmpq, fmpz

from exactmdl.exact import (
    INFINITY,
    InvalidInput,
    Real,
    ball_of,
    brief,
    check_fraction_bits,
    limits,
    to_fmpq,
    to_fraction,
    total,
)
from exactmdl.models import Predictor, State
from exactmdl.models.protocol import hashable
from exactmdl.prediction.losses import BALLS, EXACT, Field, Scalars, StepLoss
from exactmdl.prediction.rules import Scalar
from exactmdl.prediction.trackers import CACHED, Known, Node, Tracker, bytes_of

# Of the 128 bits at which a double is first tried, dropped states may spoil this many.
_UNUSED_BITS = 64
_ROUNDED = "Rounded values still work."


class Problem(NamedTuple):
    """Everything that defines the expectations."""

    truth: Predictor
    tracker: Callable[[int, Field], Tracker]  # from the horizon and the arithmetic
    horizon: int
    loss: StepLoss
    ceiling: Fraction | None  # a proved bound on |loss|


class Scene:
    """A state of the truth and of the loss: what is shared by all nodes that meet it."""

    __slots__ = ("branches", "judge", "loss_state", "row")

    def __init__(self, problem: Problem, field: Field, states: tuple[State, State]):
        truth, loss = problem.truth, problem.loss
        state, self.loss_state = states
        self.row = list(map(to_fmpq, truth.checked_row(state)))
        if sum(self.row) != 1:
            raise InvalidInput(
                f"The truth must be a measure, but a row of {brief(truth)} sums to "
                f"{brief(to_fraction(sum(self.row, fmpq(0))))}."
            )
        self.judge = loss.judge(self.row, self.loss_state, field)
        self.branches = [
            (a, field.number(p), hashable((truth.step(state, x), loss.step(self.loss_state, x))))
            for a, (x, p) in enumerate(zip(truth.alphabet, self.row, strict=True))
            if p
        ]


class Walk(ABC):
    """The expected loss of steps 1, 2, ..., each a number of the field or INFINITY."""

    def __init__(self, problem: Problem, field: Field, threshold: Scalar = None):
        self.steps: list[Scalar] = []
        self.first_infinite = problem.horizon + 1
        self._problem, self._field, self._threshold = problem, field, threshold
        self._tracker = problem.tracker(problem.horizon, field)
        start = problem.truth.start, problem.loss.start
        # The true probability of each class of histories, by scene and node.
        self._layer: dict[Any, dict[Node, Scalar]] = {start: {self._tracker.start: field.number(1)}}
        self._live, self._visited = 1, 0
        self._dropped = field.number(0)
        self._scene = lru_cache(CACHED)(self._new_scene)
        self._known_loss = lru_cache(CACHED)(self._loss_of_known)

    def advance(self, goal: int) -> None:
        """Compute one more step, on the way to step `goal`."""
        before = self._live
        masses, losses = self._sweep()
        if any(loss is INFINITY for loss in losses):
            self.steps.append(INFINITY)
            self.first_infinite = min(self.first_infinite, len(self.steps))
        else:
            self.steps.append(self._expectation(masses, losses, goal))
        self._visited += before
        # Fast growth soon meets the limit on live states, which can name the horizon that fits.
        ahead = self._live * (goal - len(self.steps)) if 10 * self._live < 11 * before else 0
        self._check_visits(self._visited + ahead)

    @abstractmethod
    def between(self, first: int, last: int) -> Scalar:
        """The sum of the finite steps[first:last], where first is 0 or last − 1."""

    @abstractmethod
    def _expectation(self, masses: Scalars, losses: Scalars, goal: int) -> Scalar: ...

    @abstractmethod
    def _check_visits(self, visits: int) -> None: ...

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
        loss = scene.judge(list(map(self._field.number, known.row)))
        return self._exact_loss(scene, known.row) if loss is None else loss

    def _exact_loss(self, scene: Scene, row: Sequence[fmpq]) -> Scalar:
        loss = self._problem.loss.judge(scene.row, scene.loss_state, EXACT)(row)
        if isinstance(loss, Real):
            return loss if loss is INFINITY else ball_of(loss)
        return loss


class BallWalk(Walk):
    """Enclosures at flint's current precision, which is `precision`.

    Under a bounded loss, unlikely states are dropped, and every later step is widened by their
    probability times the bound. The threshold falls as the precision rises.
    """

    def __init__(self, problem: Problem, precision: int):
        self._ceiling, threshold = arb(0), None
        if problem.ceiling is not None:
            self._ceiling = arb(to_fmpq(problem.ceiling))
            threshold = arb(2) ** (_UNUSED_BITS - precision) / problem.horizon**2
            threshold = threshold / self._ceiling if problem.ceiling > 1 else threshold
        super().__init__(problem, BALLS, threshold)
        self._precision, self._totals = precision, [arb(0)]

    def between(self, first: int, last: int) -> arb:
        ball: arb = self.steps[first] if first else self._totals[last]
        return ball

    def _expectation(self, masses: Scalars, losses: Scalars, goal: int) -> arb:
        unknown = arb(0, (self._dropped * self._ceiling).abs_upper())
        step: arb = sum(map(mul, masses, losses), unknown)
        self._totals.append(self._totals[-1] + step)
        return step

    def _check_visits(self, visits: int) -> None:
        advice = f"{self._live:,} are live at step {len(self.steps):,}. Try a shorter horizon."
        limits.VISITS.check(visits * self._tracker.cost * (1 + self._precision // 512), advice)


class ExactWalk(Walk):
    """Exact values: fmpq where they are rational, else Real. No state is dropped."""

    def __init__(self, problem: Problem):
        super().__init__(problem, EXACT)
        self._irrational = self._bits = self._stored = 0
        self._denominator = fmpz(1)

    def between(self, first: int, last: int) -> Scalar:
        return _exact_sum(self.steps[first:last])

    def _expectation(self, masses: Scalars, losses: Scalars, goal: int) -> Scalar:
        rational, shares = [], {}  # type: ignore[var-annotated]
        for mass, loss in zip(masses, losses, strict=True):
            if isinstance(loss, Real):
                shares.setdefault(id(loss), (loss, []))[1].append(mass)
            elif loss:
                rational.append(mass * loss)
        step = _exact_sum(rational)
        # The total's denominator grows by at most what this step's does not share with the last.
        denominator = step.denominator
        growth = (denominator // denominator.gcd(self._denominator)).bit_length() - 1
        self._bits += growth
        self._denominator = denominator if step else self._denominator
        check_fraction_bits(self._bits + growth * (goal - len(self.steps) - 1), _ROUNDED)
        self._stored += (step.height_bits() + masses[0].height_bits() * len(shares)) // 4
        limits.STATE_BYTES.check(self._stored, _ROUNDED)
        return _exact_sum([step, *(loss * Real(_exact_sum(m)) for loss, m in shares.values())])

    def _new_scene(self, states: tuple[State, State]) -> Scene:
        scene = super()._new_scene(states)
        scene.judge = partial(self._metered, scene.judge)
        return scene

    def _metered(self, judge: Callable[[Scalars], Scalar], row: Scalars) -> Scalar:
        loss = judge(row)
        if isinstance(loss, Real):  # The zero test is quadratic in the number of long integers.
            self._irrational += 100 if max(q.height_bits() for q in row) > 60 else 1
            limits.EXACT_TERMS.check(self._irrational, _ROUNDED)
        return loss

    def _check_visits(self, visits: int) -> None:
        limits.EXACT_VISITS.check(visits, _ROUNDED)


def _exact_sum(terms: Scalars) -> Scalar:
    """Rationals are added in a balanced tree, so that few sums are large."""
    level = [term for term in terms if not isinstance(term, Real)] or [fmpq(0)]
    while len(level) > 1:
        level = [*map(add, level[::2], level[1::2]), *level[len(level) & ~1 :]]
    reals = [term for term in terms if isinstance(term, Real)]
    return total([*level, *reals]) if reals else level[0]
