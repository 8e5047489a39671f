"""Expected losses as certified numbers: `definitions.expected_loss`, `definitions.redundancy`."""

from collections.abc import Iterator
from itertools import count
from math import inf
from numbers import Real as AnyReal

from exactmdl.exact import (
    CodeLength,
    InvalidInput,
    Number,
    Real,
    brief,
    code_length,
    limits,
    read_integer,
)
from exactmdl.models import Model, Predictor
from exactmdl.models.immutable import is_unchanged
from exactmdl.prediction.classes.countable import CountablePredictor
from exactmdl.prediction.classes.finite_reduction import reduce_to_finite
from exactmdl.prediction.engine.reading import read_problem
from exactmdl.prediction.engine.series import Horizon as Horizon
from exactmdl.prediction.engine.series import LossSeries
from exactmdl.prediction.engine.shortcuts import series_for
from exactmdl.prediction.engine.truncation import MixtureSeries
from exactmdl.prediction.losses import LossLike, read_loss


class LossCurve:
    """The expected loss of each step up to a horizon. `loss_curve` makes one.

    Iterating gives the steps in order. All values share their work, which goes only as far as the
    steps asked for.

    >>> from exactmdl.models import Bernoulli, Laplace
    >>> curve = loss_curve(Bernoulli("1/2"), Laplace(2), 3)
    >>> [step.as_fraction() for step in curve], curve.total.as_fraction()
    ([Fraction(0, 1), Fraction(1, 18), Fraction(1, 16)], Fraction(17, 144))
    """

    def __init__(self, series: LossSeries):
        self._series = series

    @property
    def horizon(self) -> Horizon:
        """The number of steps, which may be `math.inf`."""
        return self._series.horizon

    @property
    def total(self) -> Real:
        """The expected loss of all steps together."""
        return self._series.between(0, self.horizon)

    def step(self, t: int) -> Real:
        """The expected loss of predicting the t-th symbol, for t = 1, ..., horizon."""
        t = self._read_time(t, minimum=1)
        return self._series.between(t - 1, t)

    def cumulative(self, t: int) -> Real:
        """The expected loss of the first t steps together."""
        return self._series.between(0, self._read_time(t, minimum=0))

    def _read_time(self, t: int, minimum: int) -> int:
        t = read_integer(t, "t", minimum)
        if t > self.horizon:
            raise InvalidInput(f"t is {brief(t)}, which is past the horizon {self.horizon}.")
        limits.HORIZON.check(t)
        return t

    def __iter__(self) -> Iterator[Real]:
        times = count(1) if self.horizon == inf else range(1, len(self) + 1)
        return map(self.step, times)

    def __len__(self) -> int:
        if self.horizon == inf:
            raise TypeError("A curve with an infinite horizon has no length.")
        return int(self.horizon)

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"LossCurve(horizon={self.horizon})"


def read_horizon(horizon: Number) -> Horizon:
    """Return a checked number of steps, or `math.inf`."""
    if isinstance(horizon, AnyReal | Real) and horizon == inf:
        return inf
    steps = read_integer(horizon, "horizon")
    limits.HORIZON.check(steps)
    return steps


def _series(truth: Predictor, predictor: Predictor, horizon: Number, loss: LossLike) -> LossSeries:
    """Check the arguments, and return the series of losses. A countable class is made finite."""
    steps = read_horizon(horizon)
    step_loss = read_loss(loss)
    problem = read_problem(truth, predictor, steps, step_loss)
    if isinstance(predictor, CountablePredictor):
        models, rule = predictor.models, predictor.rule
        if rule == "bayes" and is_unchanged(models):
            return MixtureSeries(problem, steps, truth, models)
        finite = reduce_to_finite(models, truth, int(steps)) if steps < inf else None
        if finite is not None:
            problem = read_problem(truth, finite.predictor(rule), steps, step_loss)
    return series_for(problem, steps)


def loss_curve(
    truth: Predictor, predictor: Predictor, horizon: Horizon, *, loss: LossLike = "square"
) -> LossCurve:
    """Return E loss(μ(·|x<ₜ), q(·|x<ₜ)) for each step t, and the running totals.

    The arguments are those of `expected_loss`. If any runs code of yours, every step is computed
    now, so that the curve has the values that it had at this call.

    >>> from exactmdl.models import Bernoulli, KT
    >>> curve = loss_curve(Bernoulli("1/3"), KT(2), 100, loss="kl")
    >>> f"{curve.step(100):.6f} {curve.cumulative(100):.6f}"
    '0.005028 2.028139'
    """
    series = _series(truth, predictor, horizon, loss)
    series.fix_all_steps()
    return LossCurve(series)


def expected_loss(
    truth: Predictor, predictor: Predictor, horizon: Horizon, *, loss: LossLike = "square"
) -> Real:
    """Return Σₜ E loss(p, q) over t = 1, ..., horizon, where p = μ(·|x<ₜ) and q is predicted.

        square     Σ (p − q)²
        absolute   Σ |p − q|
        hellinger  Σ (√p − √q)²
        kl         Σ p ln(p/q), in nats: it can be infinite, or negative if Σ q > 1

    `loss` may also be a `Loss` or a function of (p, q). The truth μ is any measure, and the
    predictor any Model or Predictor. `as_fraction()` gives a rational loss exactly. The horizon
    may be `math.inf` for a finite class of finite models that holds the truth.

    >>> from exactmdl import Bernoulli, ModelClass
    >>> coins = ModelClass([Bernoulli("1/3"), Bernoulli("3/4")], ["1/3", "2/3"])
    >>> expected_loss(Bernoulli("1/3"), coins.predictor("static"), 2).as_fraction()
    Fraction(25, 54)
    >>> f"{expected_loss(Bernoulli('1/3'), coins.predictor('bayes'), 500, loss='kl'):.12f}"
    '1.098612288668'
    """
    return LossCurve(_series(truth, predictor, horizon, loss)).total


def expected_redundancy(truth: Predictor, predictor: Predictor, horizon: Horizon) -> CodeLength:
    """Return E log μ(x)/ν(x) over strings x of this length: the excess over the truth's own code.

    A predictor's ν(x) is the product of its predictions. A model's also includes its mass.

    >>> from exactmdl.models import Bernoulli, Laplace
    >>> expected_redundancy(Bernoulli(1), Laplace(2), 7).bits == 3
    True
    """
    divergence = CodeLength(nats=expected_loss(truth, predictor, horizon, loss="kl"))
    mass = predictor.checked_mass() if isinstance(predictor, Model) else 1
    return divergence + code_length(mass)
