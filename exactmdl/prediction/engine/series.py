"""The expected losses of all steps as one series, which gives the sum over any run of them."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from math import comb, inf, isqrt
from typing import Any, TypeAlias

from flint import arb

from exactmdl.exact import INFINITY, InvalidInput, Real, TooLarge, ball_of, deferred, limits
from exactmdl.exact.caching import cached_property
from exactmdl.exact.forms import ANY_SIGN, NEGATIVE, NOT_NEGATIVE
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.prediction.classes.predictors import ClassPredictor
from exactmdl.prediction.engine.ball_pass import BallPass
from exactmdl.prediction.engine.counts import give_or_take
from exactmdl.prediction.engine.log_ratios import telescoped
from exactmdl.prediction.engine.passes import ROUNDED, ExactWalk
from exactmdl.prediction.engine.problem import Problem, true_row
from exactmdl.prediction.engine.tail import TailBound, tail_of
from exactmdl.prediction.engine.walk import UNUSED_BITS, Walk
from exactmdl.prediction.losses import LOSSES, Scalar

Horizon: TypeAlias = int | float  # a whole number, or math.inf

TOO_SLOW = "This sum converges too slowly. Try a shorter horizon."

# A step this close to those already made is walked to. One further on is found from its counts.
NEAR_STEPS = 8
# A count has about √(_SPREAD · n) likely values.
_SPREAD = 150
_MOST_COUNTS = 200_000
# Up to this horizon, the walk costs less than a bound on its tail would save.
_SHORT = 64
# A tiny step is tried at up to this precision, which reaches below the smallest double.
_FINEST_PRECISION = 2048


class LossSeries:
    """The general method. A subclass has a shortcut for problems of one kind."""

    def __init__(self, problem: Problem, horizon: Horizon):
        self.problem, self.horizon = problem, horizon
        self._reached = 0  # the last step of a sum from the start
        self._firsts: set[int] = set()  # where the sums so far began
        self._walks: dict[Hashable, Walk | BallPass] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.problem, self.horizon)  # Balls do not pickle.

    @cached_property
    def tail(self) -> TailBound | None:
        if self.horizon <= _SHORT:
            return None
        return at_precision(FIRST_PRECISION, tail_of, self.problem, self.horizon)

    @cached_property
    def _counts_suffice(self) -> bool:
        return self.problem.counts_suffice()

    @cached_property
    def _free_counts(self) -> int:
        return sum(map(bool, true_row(self.problem.truth, self.problem.truth.start))) - 1

    def few_counts(self, n: int) -> bool:
        """Whether to list the counts of n symbols. On many symbols, the walk may merge far more."""
        if n <= NEAR_STEPS or not self._counts_suffice:
            return False
        free = self._free_counts
        return bool(min(comb(n + free, free), isqrt(_SPREAD * n) ** free) <= _MOST_COUNTS)

    def between(self, first: int, last: Horizon) -> Real:
        """The expected loss of the steps first + 1, …, last."""
        if first == last:
            return Real(0)
        if last == inf and self.tail is None:
            return self._unbounded()
        if last == inf and self.tail and self.tail.whole is not None:
            return self.tail.whole - self.between(0, first)
        # A Real must know whether it is infinite, and bad input should fail now.
        enclose = partial(self.enclose, first, last)
        ball = at_precision(FIRST_PRECISION, enclose, FIRST_PRECISION)
        if not isinstance(ball, arb):
            return INFINITY
        if not first and last < inf and ball.mid().is_zero():
            enclose = partial(self._enclose_unless_zero, int(last))
        exact = partial(self.exact, first, last)
        key, signs = self.problem.key, self._signs(first, last)
        return deferred(enclose, exact, "L", key, span=(first, last), signs=signs, first=ball)

    def _signs(self, first: int, last: Horizon) -> frozenset[int]:
        """What is known of the sum's sign. It may be too small for any ball to show that."""
        if not self.problem.may_be_negative():
            return NOT_NEGATIVE
        # Here the sum is dynamic MDL's KL loss, which is 0 − E ln max(1, R) at the last step.
        if self.tail and self.tail.whole is not None and not first and not self.tail.whole:
            overtaken = at_precision(FIRST_PRECISION, self.tail.is_overtaken, int(last))
            return NEGATIVE if overtaken else ANY_SIGN
        return ANY_SIGN

    def _unbounded(self) -> Real:
        """With no bound on its tail, an infinite sum is known only if an early step is infinite."""
        may_be_infinite = self.problem.ceiling is None and not self.problem.recorder.recordings
        if (
            may_be_infinite
            and LossSeries(self.problem, NEAR_STEPS).between(0, NEAR_STEPS).is_infinite
        ):
            return INFINITY
        raise InvalidInput(
            "The horizon is infinite, but no bound on the tail of this sum is known. That takes a "
            "finite class of i.i.d., Markov or other small finite models, with the truth among "
            "them, and a named loss. Give a finite horizon."
        )

    def fix_all_steps(self) -> None:
        """Ask a user's code now for all that the steps need, and refuse an unbounded sum."""
        if self.horizon == inf and self.tail is None:
            self._unbounded()
        if self.problem.recorder.recordings:
            end = at_precision(FIRST_PRECISION, self.end, FIRST_PRECISION)
            try:
                for first in (0, end - 1) if end else ():  # A sum stops at an infinite step.
                    at_precision(FIRST_PRECISION, self._reach, first, end, FIRST_PRECISION)
            except TooLarge as refusal:  # The steps that were reached can still be had.
                self.problem.recorder.refusal = str(refusal)

    def enclose(self, first: int, last: Horizon, precision: int) -> Any:
        """That sum as a ball or INFINITY, at flint's current precision, which is `precision`."""
        self.problem.recorder.stale = True
        self._firsts.add(first)
        if precision > FIRST_PRECISION and self._lies_in_rare_counts(first, last):
            return telescoped(self.problem, first, int(last), floor=arb(0))
        has_counts = self.few_counts(first)
        may_be_tiny = not self.tail.vanishes() if self.tail else has_counts
        if not (first and may_be_tiny):
            return self._from_start(first, last, precision)
        # To start from the counts costs about NEAR_STEPS steps of the walk, which serves many sums.
        if not has_counts or len(self._firsts) * NEAR_STEPS > first:
            return self._refined(first, last, precision)
        if precision == FIRST_PRECISION and first <= self._reached + NEAR_STEPS:
            ball = self._from_start(first, last, precision)
            if _is_accurate(ball, precision):
                return ball
        return self._from_counts(first, int(last), precision)

    def _enclose_unless_zero(self, last: int, precision: int) -> Any:
        """`enclose` for a sum whose likely states have no loss. If none has, no ball shows that."""
        with suppress(TooLarge):
            if precision > FIRST_PRECISION and self._is_zero(0, last):
                return arb(0)
        return self.enclose(0, last, precision)

    def _is_zero(self, first: int, last: int) -> bool:
        """Whether no state has a loss in these steps, however unlikely it is."""
        self.problem.recorder.stale = True
        problem, end = self.problem._replace(seeks_zero=True), self._exact_end()
        search = partial(BallPass, problem, 0, end, FIRST_PRECISION, depth=None)
        found = at_precision(FIRST_PRECISION, self._walk, "zero", search, first, min(last, end))
        return found is not INFINITY

    def _lies_in_rare_counts(self, first: int, last: Horizon) -> bool:
        """Whether this is a tiny KL loss of dynamic or hybrid MDL, and all counts can be listed.

        Its terms have both signs, and are 0 but for the rare counts at which a rival leads.
        """
        problem, predictor = self.problem, self.problem.predictor
        if not (self.tail and self._counts_suffice and isinstance(predictor, ClassPredictor)):
            return False
        if problem.loss != LOSSES["kl"] or predictor.rule not in ("dynamic", "hybrid"):
            return False
        if last == inf or comb(int(last) + self._free_counts, int(last)) > _MOST_COUNTS:
            return False
        ball = at_precision(FIRST_PRECISION, self.enclose, first, last, FIRST_PRECISION)
        return bool(ball.contains(0))

    def _refined(self, first: int, last: Horizon, precision: int) -> Scalar:
        """A narrow ball around 0 would pass for a tie, and bring on an exact pass. So go finer."""
        ball, bits = self._from_start(first, last, precision), precision
        with suppress(TooLarge):
            while bits < _FINEST_PRECISION and not _is_accurate(ball, precision):
                bits *= 2
                ball = at_precision(bits, self._from_start, first, last, bits)
        return ball

    def _from_start(self, first: int, last: Horizon, precision: int) -> Scalar:
        end = self.end(precision)
        if self.tail is None or last <= end:
            return self._reach(first, int(last), precision)
        if self.tail.whole is not None and not first:
            return ball_of(self.tail.whole) + give_or_take(self.tail.after(int(last)))
        rest = give_or_take(self.tail.after(max(first, end)))
        head = self._reach(first, end, precision) if first < end else 0
        return head if head is INFINITY else head + rest

    def end(self, precision: int) -> int:
        """The last step that matters at this precision. Spare bits cost only a few steps."""
        cut = self.tail.cut(precision - UNUSED_BITS + 16) if self.tail else limits.HORIZON.most
        return int(min(cut, self.horizon))

    def _reach(self, first: int, last: int, precision: int) -> Scalar:
        ball = self.head(first, last, precision)
        self._reached = max(self._reached, last)
        return ball

    def head(self, first: int, last: int, precision: int) -> Scalar:
        """The sum, for steps up to `end`. This is what a shortcut replaces."""
        limits.HORIZON.check(last, TOO_SLOW)
        new = partial(BallPass, self.problem, 0, self.end(precision), precision, precision)
        return self._walk(precision, new, first, last)

    def _walk(
        self, name: Hashable, new: Callable[[], Walk | BallPass], first: int, last: int
    ) -> Scalar:
        # The walk is taken out while it runs: no other thread sees it, and a failure discards it.
        walk = self._walks.pop(name, None) or new()
        value = walk.between(first, last)
        self._walks[name] = walk
        return value

    def _from_counts(self, first: int, last: int, precision: int) -> Scalar:
        """A late step is often tiny, and then all of it lies in the states that were dropped.

        A static rule needs only a lower threshold. The others also cancel in q − p.
        """
        predictor = self.problem.predictor
        static = isinstance(predictor, ClassPredictor) and not predictor.formula.joint
        if self.tail and not static:
            most = self.tail.after(first)
            if most < arb(2) ** -max(precision, _FINEST_PRECISION):
                return give_or_take(most)

        def attempt(bits: int, depth: int) -> tuple[Scalar, bool]:
            trial = BallPass(self.problem, first, last, bits, depth)
            ball = trial.between(first, last)
            return ball, trial.walk.dropped > 0 if static else bits < _FINEST_PRECISION

        bits = depth = precision
        ball, may_improve = attempt(bits, depth)
        with suppress(TooLarge):
            while may_improve and not _is_accurate(ball, precision):
                bits, depth = (bits, 3 * depth) if static else (2 * bits, 2 * depth)
                ball, may_improve = at_precision(bits, attempt, bits, depth)
        return ball

    def exact(self, first: int, last: Horizon) -> Scalar:
        """That sum in exact values. It is asked for only where balls cannot decide."""
        if last == inf and not (self.tail and self.tail.vanishes()):
            raise TooLarge(f"An infinite sum has no exact value to give. {ROUNDED}")
        end = self._exact_end()
        if first >= (last := int(min(last, end))):
            return 0
        self.problem.recorder.stale = True
        if self.few_counts(first):
            return ExactWalk(self.problem, first, last).between(first, last)
        # A 0 needs no exact probability of any state, and those are what an exact pass pays for.
        ball = at_precision(FIRST_PRECISION, self.enclose, first, last, FIRST_PRECISION)
        if ball.contains(0) and self._is_zero(first, last):
            return 0
        return self._walk("exact", partial(ExactWalk, self.problem, 0, end), first, last)

    def _exact_end(self) -> int:
        """The last step that can have a loss, or that can be asked for."""
        if self.tail and self.tail.vanishes():
            return self.end(FIRST_PRECISION)
        return int(min(self.horizon, limits.HORIZON.most))


def _is_accurate(ball: Scalar, precision: int) -> bool:
    """Whether the ball is likely to settle the rounding that this precision was chosen for."""
    return not isinstance(ball, arb) or ball.rel_accuracy_bits() >= precision - UNUSED_BITS - 8
