"""Expected losses in a countable class, from its first members and a bound on what the rest change.

Let the later members weigh at most τ, and give x the mass T(x) together. Let one of the first have
w ν(x) ≥ c μ(x) up to the horizon, and put R = T(x)/(c μ(x)). At each length, E R ≤ r = τ/c.

1. Where R < 1, no later member is selected, so static MDL predicts as in the truncated class. The
   rows of Bayes and of both dynamic rules are off by at most 2R in all. R ≥ 1 has a chance of at
   most r, and then a bounded loss is off by at most twice its bound.
2. Between rows that are d apart, the square loss differs by at most 2d, the absolute loss by d,
   and the Hellinger loss by d + 2√d. Any other loss is evaluated on a ball of radius 2√r around
   each entry, which holds the true row but for a chance of √r.
3. The KL loss of Bayes or dynamic MDL telescopes to E ln f(x) at both ends, for f = ξ or ρ. The
   later members raise that by at most E ln(1 + R) ≤ r.

tests/prediction/engine/test_truncation.py holds it to sums over all strings.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import inf
from typing import Any, NamedTuple

from flint import arb, fmpq

from exactmdl.exact import InvalidInput, TooLarge, Undecided, brief, to_fmpq
from exactmdl.exact.precision import FIRST_PRECISION, at_precision, unlocked
from exactmdl.models import Predictor, State, Symbol
from exactmdl.models.immutable import is_unchanged
from exactmdl.prediction.classes.countable import CountableClass
from exactmdl.prediction.classes.enumeration import Member
from exactmdl.prediction.classes.finite import ModelClass
from exactmdl.prediction.engine.counts import give_or_take
from exactmdl.prediction.engine.dominance import dominance
from exactmdl.prediction.engine.passes import ROUNDED
from exactmdl.prediction.engine.posing import pose
from exactmdl.prediction.engine.problem import Problem
from exactmdl.prediction.engine.series import Horizon, Series
from exactmdl.prediction.engine.shortcuts import series_for
from exactmdl.prediction.engine.walk import UNUSED_BITS
from exactmdl.prediction.losses import (
    BALLS,
    LOSSES,
    Extent,
    Field,
    Judge,
    Loss,
    Scalar,
    Scalars,
    StepLoss,
)

_FIRST_MEMBERS = 1024  # The first ball takes no more, as a comparison may need few digits.
_LEAST_GAIN = 2**8  # The rest of the budget is read only if it shrinks the tail by this factor.
_SPARE_BITS = 8  # The later members get less of the error than the walk's dropped states.
_TIE_PRECISION = 512  # A ball that is still wide here is taken to straddle a jump of the loss.


class Countable(NamedTuple):
    """A problem about a countable class, as it was given."""

    truth: Predictor
    models: CountableClass
    rule: str
    loss: StepLoss
    switches_from: int | None = None


class Cut(NamedTuple):
    """The first members, their series, and the bound r."""

    members: int
    series: Series
    ratio: arb


def countable_series(problem: Problem, horizon: Horizon, given: Countable) -> Series:
    """By truncation where the bounds above apply, and else through the histories one by one."""
    if horizon < inf and is_unchanged(given.models) and _is_covered(given, problem):
        return TruncatedSeries(problem, horizon, given)
    if given.rule == "bayes":
        raise InvalidInput(
            "The Bayes mixture of a countable class needs a finite horizon, and a loss that is no "
            "function of your own, as such a function takes exact rows. A subclass must leave "
            "the methods of CountableClass as they are."
        )
    return Series(problem, horizon)


def _is_covered(given: Countable, problem: Problem) -> bool:
    if given.loss == LOSSES["kl"]:
        return given.rule in ("bayes", "dynamic")
    if problem.ceiling is None or given.rule == "hybrid":
        return False
    return given.rule.startswith("static") or not isinstance(given.loss, Loss)


class TruncatedSeries(Series):
    """Where truncation gives too few digits, an MDL rule goes through the histories one by one."""

    def __init__(self, problem: Problem, horizon: Horizon, given: Countable):
        super().__init__(problem, horizon)
        self._given, self._is_bayes = given, given.rule == "bayes"
        self._cuts: dict[int, Cut | None] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.problem, self.horizon, self._given)

    def head(self, first: int, last: int, precision: int) -> Scalar:
        if precision not in self._cuts:
            self._cuts[precision] = self._cut(precision)
        if (cut := self._cuts[precision]) is None:
            return super().head(first, last, precision)
        error = self._error(cut.ratio, last - first)
        useful_bits = UNUSED_BITS - float(self._error(cut.ratio, 1).log_base(2))
        bits = max(int(min(precision, useful_bits)), FIRST_PRECISION)
        ball: arb = at_precision(bits, cut.series.enclose, first, last, bits)
        if self._blurs and ball.rad() > arb(2) ** (UNUSED_BITS + _SPARE_BITS - precision):
            if not self._is_bayes:
                return super().head(first, last, precision)
            if precision >= _TIE_PRECISION and self._is_enough(cut.ratio, precision):
                raise Undecided(
                    "The Bayes prediction lies at or very near a point where the loss jumps, such "
                    "as a tie between two actions. An infinite sum cannot show on which side."
                )
        return ball + give_or_take(error)

    def exact(self, first: int, last: Horizon) -> Scalar:
        if self._is_bayes:
            raise TooLarge(f"An infinite mixture has no exact value to give. {ROUNDED}")
        return super().exact(first, last)

    def _is_zero(self, first: int, last: int) -> bool:
        return not self._is_bayes and super()._is_zero(first, last)

    @property
    def _blurs(self) -> bool:
        given = self._given
        return not (given.rule.startswith("static") or given.loss in LOSSES.values())

    def _error(self, r: arb, steps: int) -> arb:
        """How much the later members can change the loss of so many steps."""
        loss = self._given.loss
        if loss == LOSSES["kl"]:
            return r
        assert self.problem.ceiling is not None
        overtaken = 2 * arb(to_fmpq(self.problem.ceiling))
        if self._given.rule.startswith("static"):
            return steps * overtaken * r
        if self._blurs:
            return steps * overtaken * r.sqrt()
        near = 2 * r + 2 * (2 * r).sqrt() if loss == LOSSES["hellinger"] else 4 * r
        return steps * (near + overtaken * r)

    def _is_enough(self, ratio: arb, precision: int) -> bool:
        allowed = arb(2) ** (UNUSED_BITS - _SPARE_BITS - precision)
        return bool(self._error(ratio, int(self.horizon)) < allowed)

    def _cut(self, precision: int) -> Cut | None:
        """As many members as this precision needs. The Bayes mixture makes do with fewer."""
        given, horizon = self._given, int(self.horizon)
        models, coarser = given.models, self._cuts.get(FIRST_PRECISION)
        most = models.budget if precision > FIRST_PRECISION else min(models.budget, _FIRST_MEMBERS)
        if coarser and self._is_bayes and not self._is_enough(coarser.ratio, FIRST_PRECISION):
            self._check_progress(coarser)
        stages, dominant, count = models._truncations(most), arb(0), 0
        while stage := unlocked(next, stages, None):
            members, tail = stage
            dominant = dominance(given.truth, members[count:], horizon, known=dominant)
            count, ratio = len(members), (tail / dominant).upper() if dominant > 0 else None
            if ratio is not None and self._is_enough(ratio, precision):
                break
        if not (self._is_bayes or (ratio is not None and self._is_enough(ratio, precision))):
            return None
        if ratio is None:
            raise InvalidInput(
                f"None of the first {count:,} members is known to find possible all that the "
                f"truth {brief(given.truth)} does, so the later ones cannot be bounded."
            )
        cut = Cut(count, unlocked(self._series_of, members, ratio), ratio)
        if any(other.members >= count for other in self._short_cuts(precision)):
            raise self._too_slow(cut)
        return cut

    def _short_cuts(self, precision: int) -> list[Cut]:
        """The coarser cuts that had too few members for their own precision."""
        coarser = [(bits, cut) for bits, cut in self._cuts.copy().items() if bits < precision]
        return [cut for bits, cut in coarser if cut and not self._is_enough(cut.ratio, bits)]

    def _check_progress(self, cut: Cut) -> None:
        models = self._given.models
        now, at_best = (unlocked(models._members.promised, k) for k in (cut.members, models.budget))
        if at_best * _LEAST_GAIN > now:
            raise self._too_slow(cut)

    def _too_slow(self, cut: Cut) -> Undecided:
        error = float(self._error(cut.ratio, int(self.horizon)))
        return Undecided(
            f"The tail of the class falls too slowly. Its first {cut.members:,} members give the "
            f"Bayes mixture's loss only to within {error:.2g}, which does not settle this. Ask "
            "for fewer digits, raise `budget`, or bound the tail more tightly."
        )

    def _series_of(self, members: Sequence[Member], ratio: arb) -> Series:
        given, loss = self._given, self._given.loss
        models, weights, _ = zip(*members, strict=True)
        predictor = ModelClass(models, weights, tie=given.models.tie).predictor(given.rule)
        if self._blurs:
            assert self.problem.ceiling is not None
            radius = at_precision(FIRST_PRECISION, lambda: 2 * ratio.sqrt().upper().fmpq())
            loss = Blurred(self.problem.loss, radius, self.problem.ceiling)
        problem = pose(given.truth, predictor, self.horizon, loss)
        return series_for(problem._replace(switches_from=given.switches_from), self.horizon)


class Blurred(StepLoss):
    """A ball around the loss of every row whose entries are within a radius of the predicted."""

    def __init__(self, loss: StepLoss, radius: fmpq, ceiling: Fraction):
        self._loss, self._radius, self._ceiling = loss, radius, ceiling
        self.start = loss.start
        self.asks = ("step",) if loss.asks else ()

    def step(self, state: State, symbol: Symbol) -> State:
        return self._loss.step(state, symbol)

    def judge(self, p: Sequence[fmpq], state: State, field: Field) -> Judge:
        blur = give_or_take(arb(self._radius))
        return partial(_blurred, self._loss.judge(p, state, field), blur)

    def exact(self, p: Sequence[fmpq], q: Sequence[fmpq], state: State = None) -> Scalar:
        loss = self.judge(p, state, BALLS)(list(map(arb, q)))
        return give_or_take(arb(to_fmpq(self._ceiling))) if loss is None else loss

    def ceiling(self, extent: Extent | None) -> Fraction:
        return self._ceiling


def _blurred(judge: Judge, blur: arb, q: Scalars) -> Scalar | None:
    return judge([entry + blur for entry in q])
