"""The engine's three passes: in balls, in search of an exact 0, and in exact values."""

from collections.abc import Callable
from functools import partial
from math import sqrt
from operator import add, mul

from flint import arb, fmpq, fmpz

from exactmdl.exact import INFINITY, Real, check_fraction_bits, fold, limits, to_fmpq, total
from exactmdl.models import State
from exactmdl.prediction.engine.trackers import BYTES_A_VISIT, bytes_of
from exactmdl.prediction.engine.walk import Problem, Scene, Walk
from exactmdl.prediction.losses import BALLS, EXACT, Scalars
from exactmdl.prediction.rules import Scalar

# Of the 128 bits at which a double is first tried, dropped states may spoil this many.
_UNUSED_BITS = 64
# A row that balls could not judge is formed exactly, which takes as long as this many visits.
_DETOUR = 20
_ROUNDED = "Rounded values still work."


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
        super().__init__(problem, BALLS, limits.VISITS, threshold)
        self._precision, self._totals, self._each = precision, [arb(0)], 0

    def between(self, first: int, last: int) -> arb:
        ball: arb = self.steps[first] if first else self._totals[last]
        return ball

    def _expectation(self, masses: Scalars, losses: Scalars, goal: int) -> arb:
        unknown = arb(0, (self._dropped * self._ceiling).abs_upper())
        step: arb = sum(map(mul, masses, losses), unknown)
        self._totals.append(self._totals[-1] + step)
        return step

    def _cost(self, masses: Scalars) -> float:
        if self._layer and len(self.steps) % 64 == 1:  # Even one state can grow without end.
            states, group = next(iter(self._layer.items()))
            self._each = self._tracker.cost(next(iter(group))) + bytes_of(states) // BYTES_A_VISIT
        each = self._each * (1 + self._precision // 512)
        return len(masses) * each + self._detours * _DETOUR

    def _advice(self) -> str:
        return f"{self._live:,} are live at step {len(self.steps):,}. Try a shorter horizon."


class ZeroWalk(BallWalk):
    """A step is 0 if no state has a loss, however unlikely it is, and else INFINITY."""

    def __init__(self, problem: Problem, precision: int):
        super().__init__(problem._replace(ceiling=None), precision)

    def _new_scene(self, states: tuple[State, State]) -> Scene:
        scene = super()._new_scene(states)
        scene.judge = partial(_clear_of_zero, scene.judge)
        return scene

    def _is_infinite(self, losses: Scalars) -> bool:
        return not all(loss is not INFINITY and loss == 0 for loss in losses)


def _clear_of_zero(judge: Callable[[Scalars], Scalar], row: Scalars) -> Scalar:
    loss = judge(row)
    return None if isinstance(loss, arb) and loss.contains(0) and not loss.is_zero() else loss


class ExactWalk(Walk):
    """Exact values: fmpq where they are rational, else Real. No state is dropped."""

    def __init__(self, problem: Problem):
        super().__init__(problem, EXACT, limits.EXACT_VISITS)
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

    def _cost(self, masses: Scalars) -> float:
        # Past 8,192 bits, the gcds take most of the time.
        size: float = 1 + masses[0].height_bits() / 8192
        return len(masses) * size * sqrt(size)

    def _advice(self) -> str:
        return _ROUNDED


def _exact_sum(terms: Scalars) -> Scalar:
    """Rationals are added in a balanced tree, so that few sums are large."""
    rational = fold(add, [fmpq(0), *(term for term in terms if not isinstance(term, Real))])
    reals = [term for term in terms if isinstance(term, Real)]
    return total([rational, *reals]) if reals else rational
