"""What one step costs, as a function of the true row p and the predicted row q.

The four named losses are `definitions.distance`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import ceil, inf
from operator import sub
from typing import Any, NamedTuple, Protocol, Self, TypeAlias

from flint import arb, fmpq

from exactmdl.exact import (
    INFINITY,
    InvalidInput,
    Number,
    Real,
    brief,
    log,
    read_choice,
    read_parameter,
    read_positive,
    sqrt,
    to_fmpq,
    to_fraction,
)
from exactmdl.models import Row, State, Symbol
from exactmdl.models.function import check_callable
from exactmdl.prediction.rules import Ordered


class Scalar(Ordered, Protocol):
    """What a loss needs of a number: an integer, a ball, one of flint's rationals or a Real."""

    def __sub__(self, other: Any, /) -> Self: ...
    def __rsub__(self, other: int, /) -> Self: ...
    def __abs__(self) -> Self: ...
    def __float__(self) -> float: ...
    def __gt__(self, other: Any, /) -> bool: ...
    def __le__(self, other: Any, /) -> bool: ...


Scalars: TypeAlias = Sequence[Scalar]
# The loss as a function of q. It may give INFINITY, or None if balls cannot decide.
LossOfPrediction: TypeAlias = Callable[[Scalars], Scalar | None]
# A proved c with |loss| ≤ c Σ|p − q|. It is inf if the loss is only known to be 0 at q = p.
Slope: TypeAlias = Fraction | float | None


class Field(NamedTuple):
    """The arithmetic that a formula runs in: balls, or exact values."""

    number: Callable[..., Scalar]  # from an integer or an fmpq
    real: Callable[..., Scalar]  # from a number to what `sqrt` and `log` return
    sqrt: Callable[..., Scalar]
    log: Callable[..., Scalar]
    # Given scores and as many outcomes, the outcome of the first least score. None if undecided.
    choose: Callable[[Scalars, Sequence[fmpq]], Scalar | None]


def _choose_in_balls(scores: Scalars, outcomes: Sequence[fmpq]) -> Scalar | None:
    """Return the outcome that all scores which may be least agree on, or None if they differ."""
    least = min(scores)
    pairs = zip(scores, outcomes, strict=True)
    first, *others = [outcome for score, outcome in pairs if not score > least]
    return arb(first) if all(other == first for other in others) else None


def _choose_exactly(scores: Scalars, outcomes: Sequence[fmpq]) -> Scalar:
    return outcomes[scores.index(min(scores))]


BALLS = Field(arb, arb, arb.sqrt, arb.log, _choose_in_balls)
EXACT = Field(fmpq, Real, sqrt, log, _choose_exactly)


class Extent(NamedTuple):
    """What is proved of every predicted row: its length, and bounds on its entries."""

    size: int
    least: Fraction
    most: Fraction


class StepLoss(ABC):
    """The loss of one step, as the engine uses it. Like a model, it may keep a state."""

    start: State = None
    # The methods that run a user's code. The engine records what they return.
    user_methods: tuple[str, ...] = ()

    def step(self, state: State, symbol: Symbol) -> State:
        """The state after one more symbol."""
        return state

    @abstractmethod
    def for_true_row(self, p: Sequence[fmpq], state: State, field: Field) -> LossOfPrediction:
        """Return the loss as a function of the predicted row q, where the true row is p."""

    def exact(self, p: Sequence[fmpq], q: Sequence[fmpq], state: State = None) -> Scalar:
        """Return the loss of an exact row, which is always decided."""
        loss = self.for_true_row(p, state, EXACT)(q)
        assert loss is not None
        return loss

    @abstractmethod
    def ceiling(self, extent: Extent | None) -> Fraction | None:
        """A proved bound on |loss|, if there is one. Only then are unlikely states left out."""

    def slope(self, extent: Extent) -> Slope:
        """A proved bound on how fast the loss grows as q leaves p. A sum needs it to end early."""
        return None

    def may_be_negative(self, rows_may_exceed_one: bool) -> bool:
        """False only if no step's loss is below 0. A predicted row may sum to more than 1."""
        return True


@dataclass(frozen=True)
class FormulaLoss(StepLoss):
    """A loss that one expression gives, in balls and in exact values alike."""

    formula: Callable[[Field, Scalars, Scalars], Scalar | None]
    most: int | Callable[[Extent], Fraction | None]  # gives `ceiling`
    steepest: Slope | Callable[[Extent], Slope] = None  # gives `slope`
    negative_past_one: bool = False  # It is never negative while Σ q ≤ 1.

    def for_true_row(self, p: Sequence[fmpq], state: State, field: Field) -> LossOfPrediction:
        return partial(self.formula, field, list(map(field.number, p)))

    def ceiling(self, extent: Extent | None) -> Fraction | None:
        if isinstance(self.most, int):
            return Fraction(self.most)
        return None if extent is None else self.most(extent)

    def slope(self, extent: Extent) -> Slope:
        return self.steepest(extent) if callable(self.steepest) else self.steepest

    def may_be_negative(self, rows_may_exceed_one: bool) -> bool:
        return self.negative_past_one and rows_may_exceed_one


class Loss(StepLoss):
    """A loss of your own: `function(p, q)` on the true and the predicted row, tuples of Fractions.

    It returns a rational number or a Real. If |loss| ≤ `bound` is known for every row, say so:
    long horizons get much faster. A value past the bound raises InvalidInput when it is met.

    >>> from exactmdl.models import Bernoulli, Laplace
    >>> from exactmdl.prediction import expected_loss
    >>> one_symbol = Loss(lambda p, q: (p[1] - q[1]) ** 2, bound=1)
    >>> expected_loss(Bernoulli("1/2"), Laplace(2), 2, loss=one_symbol).as_fraction()
    Fraction(1, 36)
    """

    user_methods = ("value",)

    def __init__(self, function: Callable[[Row, Row], Number], *, bound: Number | None = None):
        check_callable(function, "function")
        self.function = function
        self.bound = None if bound is None else read_positive(bound, "bound")

    def value(self, p: Row, q: Row) -> Fraction | Real:
        """What the function returns, checked."""
        given = self.function(p, q)
        value = given if isinstance(given, Real) else read_parameter(given, "The loss")
        if self.bound is not None and not -self.bound <= value <= self.bound:
            raise InvalidInput(f"The loss is {brief(value)}, past its bound {brief(self.bound)}.")
        if isinstance(value, Real) and value.is_infinite and value < 0:
            raise InvalidInput("The loss is −∞, but it must be finite or +∞.")
        return value

    def for_true_row(self, p: Sequence[fmpq], state: State, field: Field) -> LossOfPrediction:
        if field is not EXACT:  # A user's function takes no balls.
            return _undecided
        return partial(self._exact, tuple(map(to_fraction, p)))

    def _exact(self, p: Row, q: Sequence[Any]) -> Scalar:
        value = self.value(p, tuple(map(to_fraction, q)))
        if isinstance(value, Real):
            return INFINITY if value.is_infinite else value
        return to_fmpq(value)

    def ceiling(self, extent: Extent | None) -> Fraction | None:
        return self.bound

    def __repr__(self) -> str:
        return f"Loss({getattr(self.function, '__name__', '...')}, bound={brief(self.bound)})"


def _undecided(q: Scalars) -> None:
    return None


# For balls, == holds only between equal exact values, so a term skipped below is exactly 0.


def _square(field: Field, p: Scalars, q: Scalars) -> Scalar:
    loss: Scalar = 0
    for error in map(sub, p, q):
        loss = error * error + loss
    return loss


def _absolute(field: Field, p: Scalars, q: Scalars) -> Scalar:
    return sum([abs(a - b) for a, b in zip(p, q, strict=True)])


def _hellinger(field: Field, p: Scalars, q: Scalars) -> Scalar:
    pairs = [(a, b) for a, b in zip(p, q, strict=True) if not a == b]  # noqa: SIM201
    return sum([field.real(a + b) - field.sqrt(a * b) * 2 for a, b in pairs])


def _kl(field: Field, p: Scalars, q: Scalars) -> Scalar:
    loss: Scalar = 0
    for a, b in zip(p, q, strict=True):
        if a == 0 or a == b:
            continue
        if b == 0:
            return INFINITY
        loss = field.real(a) * field.log(a / b) + loss
    return loss


def power_ceiling(extent: Extent) -> Fraction:
    """Bound Σ p + Σ q and Σ p² + Σ q², and so every loss here that takes no logarithm."""
    return 1 + extent.size * max(extent.most, extent.most**2)


def log_ceiling(extent: Extent) -> Fraction | None:
    """Bound |ln x| for least ≤ x ≤ size · most. By Jensen's inequality that bounds |KL|."""
    size, least, most = extent
    if not least:
        return None
    largest = ceil(max(1 / least, size * most))
    return Fraction(largest.bit_length())


def _square_slope(extent: Extent) -> Slope:
    return max(extent.most, Fraction(1))  # No |p − q| is larger.


def log_slope(extent: Extent) -> Slope:
    """|p ln(p/q)| ≤ |p − q| max(1, p/q), by the mean value theorem."""
    return 1 / extent.least if extent.least else inf


LOSSES = {
    "square": FormulaLoss(_square, power_ceiling, _square_slope),
    "absolute": FormulaLoss(_absolute, power_ceiling, 1),
    "hellinger": FormulaLoss(_hellinger, power_ceiling, 1),  # (√p − √q)² ≤ |p − q|
    "kl": FormulaLoss(_kl, log_ceiling, log_slope, negative_past_one=True),
}

LossLike: TypeAlias = str | StepLoss | Callable[[Row, Row], Number]


def read_loss(loss: LossLike) -> StepLoss:
    """Read a loss that is given by its name, as an object, or as a function of the two rows."""
    if isinstance(loss, StepLoss):
        return loss
    return Loss(loss) if callable(loss) else LOSSES[read_choice(loss, LOSSES, "loss")]
