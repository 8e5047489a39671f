"""The Bayes mixture's loss in a countable class, from its first members and a bound on the rest.

Let the later members weigh at most τ, and give x the mass T(x) together. Let one of the first have
w ν(x) ≥ c μ(x) up to the horizon, and put R = T(x)/(c μ(x)). At each length, E R ≤ r = τ/c.

1. The later members have a posterior of at most R, so they move each entry of the row by at most R,
   and all entries together by at most 2R.
2. Between rows that are d apart, the absolute loss differs by at most d, the square loss by 2d,
   and the Hellinger loss by d + 2√d.
3. The KL loss telescopes to E ln ξ(x) at both ends, which they raise by at most E ln(1 + R) ≤ r.
4. Any other loss is evaluated on a ball of radius √r around each entry. That holds the true row
   but for a chance of √r, and then the loss is off by at most twice its bound.

tests/prediction/engine/test_truncation.py compares it with sums over all strings.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import inf
from typing import NamedTuple

from flint import arb, fmpq

from exactmdl.exact import InvalidInput, TooLarge, Undecided, brief, to_fmpq
from exactmdl.exact.precision import FIRST_PRECISION, at_precision, unlocked
from exactmdl.models import Predictor, State, Symbol
from exactmdl.prediction.classes.countable import CountableClass
from exactmdl.prediction.classes.finite import ModelClass
from exactmdl.prediction.engine.counts import give_or_take
from exactmdl.prediction.engine.dominance import FixedMember, dominance
from exactmdl.prediction.engine.passes import ROUNDED
from exactmdl.prediction.engine.problem import Problem
from exactmdl.prediction.engine.reading import read_problem
from exactmdl.prediction.engine.series import Horizon, LossSeries
from exactmdl.prediction.engine.shortcuts import series_for
from exactmdl.prediction.engine.walk import UNUSED_BITS
from exactmdl.prediction.losses import (
    BALLS,
    LOSSES,
    Extent,
    Field,
    Loss,
    LossOfPrediction,
    Scalar,
    Scalars,
    StepLoss,
)

_FIRST_MEMBERS = 1024  # The first ball stops about here, as a comparison may need few digits.
_LEAST_GAIN = 2**8  # The rest of the budget is read only if it shrinks the tail by this factor.
_SPARE_BITS = 8  # The later members get less of the error than the walk's dropped states.
# No infinite sum proves a tie, and each further bit takes more members. So refinement ends here.
_MOST_PRECISION = 1024
# A loss that jumps is given up one doubling sooner, as no precision settles a row on the jump.
_JUMP_PRECISION = 512


class Truncation(NamedTuple):
    """The series of so many first members, their bound r, and whether it met its precision."""

    members: int
    series: LossSeries
    ratio: arb
    is_enough: bool


class MixtureSeries(LossSeries):
    """The loss of a countable class's Bayes rule. `truth` and `models` are as they were given."""

    def __init__(
        self, problem: Problem, horizon: Horizon, truth: Predictor, models: CountableClass
    ):
        self._is_named = problem.loss in LOSSES.values()
        is_bounded = self._is_named or problem.ceiling is not None
        if horizon == inf or isinstance(problem.loss, Loss) or not is_bounded:
            raise InvalidInput(
                "The Bayes mixture of a countable class needs a finite horizon, and a loss that is "
                "named or has a bound. It cannot be a function of your own, which takes exact rows."
            )
        super().__init__(problem, horizon)
        self._truth, self._models = truth, models
        self._fixed: dict[int, FixedMember] = {}
        self._cuts: dict[int, Truncation] = {}

    def __reduce__(self) -> tuple[object, ...]:
        given = self.problem, self.horizon, self._truth, self._models
        return type(self), given, {"_fixed": self._fixed}

    def head(self, first: int, last: int, precision: int) -> Scalar:
        if precision not in self._cuts:
            self._cuts[precision] = self._cut(precision)
        cut = self._cuts[precision]
        useful_bits = UNUSED_BITS - float(self._error(cut.ratio, 1).log_base(2))
        bits = max(int(min(precision, useful_bits)), FIRST_PRECISION)
        ball: arb = at_precision(bits, cut.series.enclose, first, last, bits)
        if not self._is_named and cut.is_enough and precision >= _JUMP_PRECISION:
            _check_settled(ball, precision)
        return ball + give_or_take(self._error(cut.ratio, last - first))

    def exact(self, first: int, last: Horizon) -> Scalar:
        raise TooLarge(f"An infinite mixture has no exact value to give. {ROUNDED}")

    def _is_zero(self, first: int, last: int) -> bool:
        return False  # No finite number of members shows that.

    def _error(self, r: arb, steps: int) -> arb:
        """How much the later members can change the loss of so many steps."""
        loss = self.problem.loss
        distance = 2 * r
        if loss == LOSSES["kl"]:
            return r
        if loss == LOSSES["hellinger"]:
            return steps * (distance + 2 * distance.sqrt())
        if self._is_named:
            return steps * 2 * distance
        assert self.problem.ceiling is not None
        return steps * 2 * r.sqrt() * to_fmpq(self.problem.ceiling)

    def _cut(self, precision: int) -> Truncation:
        """Cut the class after as many members as this precision needs, or as it may have."""
        models = self._models
        horizon = int(self.horizon)
        self._check_progress(precision)
        most = models.budget if precision > FIRST_PRECISION else _FIRST_MEMBERS
        allowed = arb(2) ** (UNUSED_BITS - _SPARE_BITS - precision)
        stages = models._members.scan(1, models.budget)
        dominant = arb(0)  # c
        # Reading a stage runs the user's code, which must not hold flint's lock.
        while stage := unlocked(next, stages, None):
            new, tail = stage
            members = [unlocked(self._member, i) for i in new]
            dominant = dominance(self.problem.truth, members, horizon, dominant)
            if dominant > 0:
                ratio = (tail / dominant).upper()
                is_enough = self._error(ratio, horizon) < allowed
                if is_enough or new.stop >= min(most, models.budget):
                    series = unlocked(self._series_of, new.stop, ratio.sqrt().upper().fmpq())
                    return Truncation(new.stop, series, ratio, is_enough)
        raise InvalidInput(
            f"None of the first {models.budget:,} members finds possible all that the truth "
            f"{brief(self._truth)} does, so the later ones cannot be bounded."
        )

    def _member(self, i: int) -> FixedMember:
        """Return a member that has been read, with its answers recorded from here on."""
        if i not in self._fixed:
            model, weight, _ = self._models._members.seen[i]
            fixed = self.problem.recorder.model(model)
            self._fixed[i] = FixedMember(fixed, weight, is_truth=model == self._truth)
        return self._fixed[i]

    def _check_progress(self, precision: int) -> None:
        """Refuse if a coarser cut had too few members, and the budget would add little."""
        if precision > _MOST_PRECISION:
            raise Undecided(
                f"The loss of an infinite mixture is computed to {_MOST_PRECISION:,} bits at most, "
                "and they do not settle this. No number of them could prove an exact tie."
            )
        members, budget = self._models._members, self._models.budget
        for bits, cut in self._cuts.copy().items():
            if bits < precision and not cut.is_enough:
                now, at_best = (unlocked(members.promised, k) for k in (cut.members, budget))
                if at_best * _LEAST_GAIN > now:
                    error = float(self._error(cut.ratio, int(self.horizon)))
                    raise Undecided(
                        f"The tail of the class falls too slowly. Its first {cut.members:,} "
                        f"members give the Bayes mixture's loss only to within {error:.2g}, which "
                        "does not settle this. Ask for fewer digits, raise `budget`, or bound the "
                        "tail more tightly."
                    )

    def _series_of(self, count: int, radius: fmpq) -> LossSeries:
        """Return the series of the first `count` members. A loss with no name is widened."""
        loss, ceiling = self.problem.loss, self.problem.ceiling
        if ceiling is not None and not self._is_named:
            loss = WidenedLoss(loss, radius, ceiling)
        models, weights, _ = zip(*map(self._member, range(count)), strict=True)
        predictor = ModelClass(models, weights).predictor("bayes")
        return series_for(
            read_problem(self.problem.truth, predictor, self.horizon, loss), self.horizon
        )


def _check_settled(ball: arb, precision: int) -> None:
    """Raise Undecided if a ball of high precision still holds 0, or has under half its bits."""
    if ball.contains(0) or ball.rad() > arb(2) ** (-precision // 2):
        raise Undecided(
            "Either this loss is 0, or a Bayes prediction lies where the loss jumps, as at a tie "
            "between two actions. No finite part of the mixture can prove that, or tell it from a "
            "near miss."
        )


class WidenedLoss(StepLoss):
    """A ball around the loss of every row whose entries are within a radius of the predicted."""

    def __init__(self, loss: StepLoss, radius: fmpq, ceiling: Fraction):
        self._loss, self._radius, self._ceiling = loss, radius, ceiling
        self.start = loss.start
        self.user_methods = ("step",) if loss.user_methods else ()

    def step(self, state: State, symbol: Symbol) -> State:
        return self._loss.step(state, symbol)

    def for_true_row(self, p: Sequence[fmpq], state: State, field: Field) -> LossOfPrediction:
        error = give_or_take(arb(self._radius))
        return partial(_widened, self._loss.for_true_row(p, state, field), error)

    def exact(self, p: Sequence[fmpq], q: Sequence[fmpq], state: State = None) -> Scalar:
        loss = self.for_true_row(p, state, BALLS)(list(map(arb, q)))
        return give_or_take(arb(to_fmpq(self._ceiling))) if loss is None else loss

    def ceiling(self, extent: Extent | None) -> Fraction:
        return self._ceiling


def _widened(loss_of: LossOfPrediction, error: arb, q: Scalars) -> Scalar | None:
    return loss_of([entry + error for entry in q])
