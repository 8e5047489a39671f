"""Expected losses as certified numbers."""

import os
from fractions import Fraction
from functools import partial
from typing import Any

from exactmdl.exact import (
    INFINITY,
    CodeLength,
    InvalidInput,
    Number,
    Real,
    brief,
    code_length,
    deferred,
    limits,
    read_integer,
)
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.models import FiniteModel, Model, Predictor
from exactmdl.models.protocol import check_machine
from exactmdl.prediction.classes.countable import CountableClass
from exactmdl.prediction.classes.finite import ClassPredictor, ModelClass
from exactmdl.prediction.engine.exponent_tracker import ExponentTracker
from exactmdl.prediction.engine.mixture_tracker import MixtureTracker
from exactmdl.prediction.engine.passes import BallWalk, ExactWalk, ZeroWalk
from exactmdl.prediction.engine.trackers import ClassTracker, PlainTracker, Tracker
from exactmdl.prediction.engine.walk import Problem, Walk, true_row
from exactmdl.prediction.losses import BALLS, Extent, Field, LossLike, StepLoss, read_loss
from exactmdl.prediction.rules import Scalar

# Walks are kept by precision. These stand for the exact walk, and for the one that looks for a 0.
_EXACT, _ZERO = 0, 1


class LossCurve:
    """The expected loss of each step up to a horizon. `loss_curve` makes one.

    All its values share one pass, which goes only as far as the steps asked for.

    >>> from exactmdl.models import Bernoulli, Laplace
    >>> curve = loss_curve(Bernoulli("1/2"), Laplace(2), 3)
    >>> [curve.step(t).as_fraction() for t in (1, 2, 3)], curve.total.as_fraction()
    ([Fraction(0, 1), Fraction(1, 18), Fraction(1, 16)], Fraction(17, 144))
    """

    def __init__(self, problem: Problem):
        self._problem = problem
        self._identity = os.urandom(16)
        self._walks: dict[int, Walk] = {}

    @property
    def horizon(self) -> int:
        """The number of steps."""
        return self._problem.horizon

    @property
    def total(self) -> Real:
        """The expected loss of all steps together."""
        return self._between(0, self.horizon)

    def step(self, t: int) -> Real:
        """The expected loss of predicting the t-th symbol, for t = 1, ..., horizon."""
        t = self._read_time(t, minimum=1)
        return self._between(t - 1, t)

    def cumulative(self, t: int) -> Real:
        """The expected loss of the first t steps together."""
        return self._between(0, self._read_time(t, minimum=0))

    def _read_time(self, t: int, minimum: int) -> int:
        if (t := read_integer(t, "t", minimum)) > self.horizon:
            raise InvalidInput(f"t is {brief(t)}, which is past the horizon {self.horizon}.")
        return t

    def _between(self, first: int, last: int) -> Real:
        if last == 0:
            return Real(0)
        ball = partial(self._sum, first, last)
        # A Real must know whether it is infinite, and bad input should fail now.
        if isinstance(at_precision(FIRST_PRECISION, ball, FIRST_PRECISION), Real):
            return INFINITY
        return deferred(ball, partial(self._exact, first, last), "L", (self._identity, first, last))

    def _exact(self, first: int, last: int) -> Scalar:
        ball = partial(at_precision, FIRST_PRECISION, partial(self._sum, first, last))
        # A 0 needs no exact probability of any state, and those are what an exact pass pays for.
        if ball(FIRST_PRECISION).contains(0) and ball(_ZERO) is not INFINITY:
            return 0
        return self._sum(first, last, _EXACT)

    def _sum(self, first: int, last: int, precision: int) -> Scalar:
        # The walk is taken out while it runs: no other thread sees it, and a failure discards it.
        walk = self._walks.pop(precision, None) or self._new_walk(precision)
        while len(walk.steps) < last and (first or walk.first_infinite > last):
            walk.advance(last)
        self._walks[precision] = walk
        infinite = walk.steps[first] is INFINITY if first else walk.first_infinite <= last
        return INFINITY if infinite else walk.between(first, last)

    def _new_walk(self, precision: int) -> Walk:
        if precision == _ZERO:
            return ZeroWalk(self._problem, FIRST_PRECISION)
        return (
            ExactWalk(self._problem) if precision == _EXACT else BallWalk(self._problem, precision)
        )

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_walks": {}}

    def __repr__(self) -> str:
        return f"LossCurve(horizon={self.horizon})"


def tracker_for(predictor: Predictor, horizon: int, field: Field) -> Tracker:
    """The fastest tracker that can follow the predictor."""
    if not isinstance(predictor, ClassPredictor):
        return PlainTracker(predictor)
    models = predictor.members.models
    finite = [model for model in models if isinstance(model, FiniteModel)]
    if field is BALLS and len(finite) == len(models):
        kind = MixtureTracker if predictor.rule == "bayes" else ExponentTracker
        return kind(predictor, finite, horizon)
    return ClassTracker(predictor, field)


def check_truth(truth: Predictor) -> None:
    """Raise InvalidInput if the truth is plainly no measure. Later rows are checked when met."""
    check_machine(truth, Predictor, "truth")
    if isinstance(truth, Model) and truth.checked_mass() != 1:
        raise InvalidInput(f"The truth must be a measure, but its mass is {brief(truth.mass)}.")
    true_row(truth, truth.start)


def pose(truth: Predictor, predictor: Predictor, horizon: Number, loss: StepLoss) -> Problem:
    """Check the parts of an expectation against each other."""
    if isinstance(predictor, ModelClass | CountableClass):
        raise InvalidInput('predictor is a class. Choose its rule: models.predictor("static").')
    check_truth(truth)
    check_machine(predictor, Predictor, "predictor")
    if truth.alphabet != predictor.alphabet:
        raise InvalidInput(
            f"The truth has the alphabet {brief(truth.alphabet)}, "
            f"but the predictor has {brief(predictor.alphabet)}."
        )
    steps = read_integer(horizon, "horizon")
    limits.HORIZON.check(steps)
    least, most = predictor.entry_range(steps)
    if isinstance(predictor, Model) and not predictor.checked_mass():
        least = Fraction(0)
    extent = None if most is None else Extent(len(truth.alphabet), least, most)
    return Problem(truth, partial(tracker_for, predictor), steps, loss, loss.ceiling(extent))


def loss_curve(
    truth: Predictor, predictor: Predictor, horizon: int, *, loss: LossLike = "square"
) -> LossCurve:
    """Return E loss(μ(·|x<ₜ), q(·|x<ₜ)) for each step t, and the running totals.

    The arguments are those of `expected_loss`.

    >>> from exactmdl.models import Bernoulli, KT
    >>> curve = loss_curve(Bernoulli("1/3"), KT(2), 100, loss="kl")
    >>> f"{curve.step(100):.6f} {curve.cumulative(100):.6f}"
    '0.005028 2.028139'
    """
    return LossCurve(pose(truth, predictor, horizon, read_loss(loss)))


def expected_loss(
    truth: Predictor, predictor: Predictor, horizon: int, *, loss: LossLike = "square"
) -> Real:
    """Return Σₜ E loss(p, q) over t = 1, ..., horizon, where p = μ(·|x<ₜ) and q is predicted.

        square     Σ (p − q)²
        absolute   Σ |p − q|
        hellinger  Σ (√p − √q)²
        kl         Σ p ln(p/q), in nats: it can be infinite, or negative if Σ q > 1

    `loss` may also be a `Loss` or a function of (p, q). The truth μ is any measure, and the
    predictor any Model or Predictor. `as_fraction()` gives a rational loss exactly.

    >>> from exactmdl.models import Bernoulli
    >>> coins = ModelClass([Bernoulli("1/3"), Bernoulli("3/4")], ["1/3", "2/3"])
    >>> expected_loss(Bernoulli("1/3"), coins.predictor("static"), 2).as_fraction()
    Fraction(25, 54)
    >>> f"{expected_loss(Bernoulli('1/3'), coins.predictor('bayes'), 500, loss='kl'):.12f}"
    '1.098612288668'
    """
    return loss_curve(truth, predictor, horizon, loss=loss).total


def expected_redundancy(truth: Predictor, predictor: Predictor, horizon: int) -> CodeLength:
    """Return E log μ(x)/ν(x) over strings x of this length: the excess over the truth's own code.

    A predictor's ν(x) is the product of its predictions. A model's also includes its mass.

    >>> from exactmdl.models import Bernoulli, Laplace
    >>> expected_redundancy(Bernoulli(1), Laplace(2), 7).bits == 3
    True
    """
    divergence = CodeLength(nats=expected_loss(truth, predictor, horizon, loss="kl"))
    return divergence + code_length(predictor.checked_mass() if isinstance(predictor, Model) else 1)
