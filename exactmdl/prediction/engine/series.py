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

# A step this close to those already made is walked to. One further on is found from its counts,
# which costs about as much as this many steps.
NEAR_STEPS = 8
# A count has about √(_SPREAD · n) likely values. By Hoeffding, the rest have a chance below 2e^−75.
_SPREAD = 150
# The most tuples of counts that are listed. It leaves a wide margin below `limits.STATES`.
_MOST_COUNTS = 200_000
# Up to this horizon, the walk costs less than a bound on its tail would save.
_SHORT = 64
# A tiny step is tried at up to this precision, which reaches below the smallest double.
_FINEST_PRECISION = 2048
# The tail is cut this many bits below the error of the dropped states. That costs only a few steps.
_TAIL_GUARD_BITS = 16
# A ball may be this many bits wider than the dropped states allow, and still count as accurate.
# At the first precision that leaves 56 bits, just more than a double's 53.
_ACCURACY_SLACK_BITS = 8
# Each new attempt at a static rule's late step multiplies the depth by this. Its precision stays,
# so it can afford more than the doubling of the other rules.
_STATIC_DEPTH_FACTOR = 3


class LossSeries:
    """The general method. A subclass has a shortcut for problems of one kind."""

    def __init__(self, problem: Problem, horizon: Horizon):
        self.problem, self.horizon = problem, horizon
        self._reached = 0  # the last step of a sum from the start
        self._firsts: set[int] = set()  # where the sums so far began
        self._walks: dict[Hashable, Walk | BallPass] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.problem, self.horizon)  # Balls do not pickle.

    @cached_property
    def tail(self) -> TailBound | None:
        """A bound on the loss of the late steps, if there is one and the horizon is long."""
        if self.horizon <= _SHORT:
            return None
        return at_precision(FIRST_PRECISION, tail_of, self.problem, self.horizon)

    @cached_property
    def _counts_suffice(self) -> bool:
        return self.problem.counts_suffice()

    @cached_property
    def _free_counts(self) -> int:
        """How many counts can vary freely: one less than the symbols that the truth can give."""
        row = true_row(self.problem.truth, self.problem.truth.start)
        return len([p for p in row if p]) - 1

    def few_counts(self, n: int) -> bool:
        """Whether to list the counts of n symbols. On many symbols, the walk may merge far more."""
        if n <= NEAR_STEPS or not self._counts_suffice:
            return False
        free = self._free_counts
        possible = comb(n + free, free)
        likely: int = isqrt(_SPREAD * n) ** free
        return min(possible, likely) <= _MOST_COUNTS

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
        key = self.problem.key
        signs = self._signs(first, last)
        return deferred(enclose, exact, "L", key, span=(first, last), signs=signs, first=ball)

    def _signs(self, first: int, last: Horizon) -> frozenset[int]:
        """What is known of the sum's sign. It may be too small for any ball to show that."""
        if not self.problem.may_be_negative():
            return NOT_NEGATIVE
        # Here the sum is dynamic MDL's KL loss, which is 0 − E ln max(1, R) at the last step.
        if first == 0 and self.tail and self.tail.whole == 0:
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
        if not self.problem.recorder.recordings:
            return
        end = at_precision(FIRST_PRECISION, self.end, FIRST_PRECISION)
        if end == 0:
            return
        try:
            at_precision(FIRST_PRECISION, self._reach, 0, end, FIRST_PRECISION)
            # That sum stops at an infinite step, so the last step is asked for alone.
            at_precision(FIRST_PRECISION, self._reach, end - 1, end, FIRST_PRECISION)
        except TooLarge as refusal:  # The steps that were reached can still be had.
            self.problem.recorder.refusal = str(refusal)

    def enclose(self, first: int, last: Horizon, precision: int) -> Any:
        """Return the loss of the steps first + 1, …, last as a ball, or INFINITY.

        It runs at flint's current precision, which is `precision`.
        """
        self.problem.recorder.stale = True
        self._firsts.add(first)
        if precision > FIRST_PRECISION and self._lies_in_rare_counts(first, last):
            return telescoped(self.problem, first, int(last), floor=arb(0))
        has_counts = self.few_counts(first)
        may_be_tiny = not self.tail.vanishes() if self.tail else has_counts
        if first == 0 or not may_be_tiny:
            return self._from_start(first, last, precision)
        # Once many sums have been asked for, one walk serves them more cheaply than their counts.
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
        problem = self.problem._replace(seeks_zero=True)
        end = self._exact_end()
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
        """Walk from the start at rising precisions, until a tiny sum has its digits.

        A narrow ball around 0 would pass for a tie, and bring on an exact pass.
        """
        ball = self._from_start(first, last, precision)
        bits = precision
        with suppress(TooLarge):
            while bits < _FINEST_PRECISION and not _is_accurate(ball, precision):
                bits *= 2
                ball = at_precision(bits, self._from_start, first, last, bits)
        return ball

    def _from_start(self, first: int, last: Horizon, precision: int) -> Scalar:
        """Enclose the sum by its steps up to `end`, and by the bound on the tail after that."""
        end = self.end(precision)
        if self.tail is None or last <= end:
            return self._reach(first, int(last), precision)
        if self.tail.whole is not None and not first:
            return ball_of(self.tail.whole) + give_or_take(self.tail.after(int(last)))
        rest = give_or_take(self.tail.after(max(first, end)))
        head = self._reach(first, end, precision) if first < end else 0
        return head if head is INFINITY else head + rest

    def end(self, precision: int) -> int:
        """Return the last step that matters at this precision."""
        if self.tail is None:
            return int(min(limits.HORIZON.most, self.horizon))
        cut = self.tail.cut(precision - UNUSED_BITS + _TAIL_GUARD_BITS)
        return int(min(cut, self.horizon))

    def _reach(self, first: int, last: int, precision: int) -> Scalar:
        """Return `head`, and note how far the sums have come."""
        ball = self.head(first, last, precision)
        self._reached = max(self._reached, last)
        return ball

    def head(self, first: int, last: int, precision: int) -> Scalar:
        """Enclose a sum whose steps are all up to `end`. This is what a shortcut replaces."""
        limits.HORIZON.check(last, TOO_SLOW)
        new = partial(BallPass, self.problem, 0, self.end(precision), precision, precision)
        return self._walk(precision, new, first, last)

    def _walk(
        self, name: Hashable, new: Callable[[], Walk | BallPass], first: int, last: int
    ) -> Scalar:
        """Return the sum from the walk that is kept under this name, or from a `new` one."""
        # The walk is taken out while it runs: no other thread sees it, and a failure discards it.
        walk = self._walks.pop(name, None)
        if walk is None:
            walk = new()
        value = walk.between(first, last)
        self._walks[name] = walk
        return value

    def _from_counts(self, first: int, last: int, precision: int) -> Scalar:
        """Enclose a late sum by a walk that starts from the counts of the first `first` symbols.

        A late step is often tiny, and then all of it lies in the states that were dropped. A static
        rule needs only a lower threshold. The others also cancel in q − p.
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
            may_improve = trial.walk.dropped > 0 if static else bits < _FINEST_PRECISION
            return ball, may_improve

        bits = depth = precision
        ball, may_improve = attempt(bits, depth)
        with suppress(TooLarge):
            while may_improve and not _is_accurate(ball, precision):
                if static:
                    depth *= _STATIC_DEPTH_FACTOR
                else:
                    bits *= 2
                    depth *= 2
                ball, may_improve = at_precision(bits, attempt, bits, depth)
        return ball

    def exact(self, first: int, last: Horizon) -> Scalar:
        """Return the exact loss of the steps first + 1, …, last, for where balls cannot decide."""
        if last == inf and not (self.tail and self.tail.vanishes()):
            raise TooLarge(f"An infinite sum has no exact value to give. {ROUNDED}")
        end = self._exact_end()
        last = int(min(last, end))
        if first >= last:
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
    if not isinstance(ball, arb):
        return True
    return ball.rel_accuracy_bits() >= precision - UNUSED_BITS - _ACCURACY_SLACK_BITS
