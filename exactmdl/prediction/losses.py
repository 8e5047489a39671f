"""What one step costs, as a function of the true row p and the predicted row q."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from math import ceil
from operator import sub
from typing import NamedTuple, TypeAlias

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
from exactmdl.prediction.rules import Scalar

Scalars: TypeAlias = Sequence[Scalar]


class Field(NamedTuple):
    """The arithmetic that a formula runs in: balls, or exact values."""

    number: Callable[[Scalar], Scalar]  # from an integer or an fmpq
    real: Callable[[Scalar], Scalar]  # from a number to what `sqrt` and `log` return
    sqrt: Callable[[Scalar], Scalar]
    log: Callable[[Scalar], Scalar]


BALLS = Field(arb, arb, arb.sqrt, arb.log)
EXACT = Field(fmpq, Real, sqrt, log)


class Extent(NamedTuple):
    """What is proved of every predicted row: its length, and bounds on its entries."""

    size: int
    least: Fraction
    most: Fraction


class StepLoss(ABC):
    """What the engine asks of a loss. Like a model, it may keep a state along the history."""

    start: State = None

    def step(self, state: State, symbol: Symbol) -> State:
        """The state after one more symbol."""
        return state

    @abstractmethod
    def judge(self, p: Sequence[fmpq], state: State, field: Field) -> Callable[[Scalars], Scalar]:
        """The loss as a function of q. It may give INFINITY, or None if balls cannot decide."""

    @abstractmethod
    def ceiling(self, extent: Extent | None) -> Fraction | None:
        """A proved bound on |loss|, if there is one. Only then are unlikely states left out."""


class Formula(StepLoss):
    """A loss that one expression gives, in balls and in exact values alike."""

    def __init__(
        self,
        formula: Callable[[Field, Scalars, Scalars], Scalar],
        ceiling: int | Callable[[Extent], Fraction | None],
    ):
        self._formula, self._ceiling = formula, ceiling

    def judge(self, p: Sequence[fmpq], state: State, field: Field) -> Callable[[Scalars], Scalar]:
        return partial(self._formula, field, list(map(field.number, p)))

    def ceiling(self, extent: Extent | None) -> Fraction | None:
        if isinstance(self._ceiling, int):
            return Fraction(self._ceiling)
        return None if extent is None else self._ceiling(extent)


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

    def __init__(self, function: Callable[[Row, Row], Number], *, bound: Number | None = None):
        check_callable(function, "function")
        self.function = function
        self.bound = None if bound is None else read_positive(bound, "bound")

    def judge(self, p: Sequence[fmpq], state: State, field: Field) -> Callable[[Scalars], Scalar]:
        return partial(self._value, tuple(map(to_fraction, p))) if field is EXACT else _undecided

    def _value(self, p: Row, q: Scalars) -> Scalar:
        given = self.function(p, tuple(map(to_fraction, q)))
        value = given if isinstance(given, Real) else read_parameter(given, "The loss")
        if self.bound is not None and not -self.bound <= value <= self.bound:
            raise InvalidInput(f"The loss is {brief(value)}, past its bound {brief(self.bound)}.")
        if not isinstance(value, Real):
            return to_fmpq(value)
        if value.is_infinite and value < 0:
            raise InvalidInput("The loss is −∞, but it must be finite or +∞.")
        return INFINITY if value.is_infinite else value

    def ceiling(self, extent: Extent | None) -> Fraction | None:
        return self.bound

    def __repr__(self) -> str:
        return f"Loss({getattr(self.function, '__name__', '...')}, bound={brief(self.bound)})"


def _undecided(q: Scalars) -> None:
    return None


# For balls, == holds only between equal exact values, so a term skipped below is exactly 0.


def _square(field: Field, p: Scalars, q: Scalars) -> Scalar:
    loss = 0
    for error in map(sub, p, q):
        loss += error * error
    return loss


def _absolute(field: Field, p: Scalars, q: Scalars) -> Scalar:
    return sum(map(abs, map(sub, p, q)))


def _hellinger(field: Field, p: Scalars, q: Scalars) -> Scalar:
    pairs = [(a, b) for a, b in zip(p, q, strict=True) if not a == b]  # noqa: SIM201
    return sum([field.real(a + b) - 2 * field.sqrt(a * b) for a, b in pairs])


def _kl(field: Field, p: Scalars, q: Scalars) -> Scalar:
    loss = 0
    for a, b in zip(p, q, strict=True):
        if a == 0 or a == b:
            continue
        if b == 0:
            return INFINITY
        loss += field.real(a) * field.log(a / b)
    return loss


def power_ceiling(extent: Extent) -> Fraction:
    """A bound on Σ p + Σ q and on Σ p² + Σ q², so on every loss here that takes no logarithm."""
    return 1 + extent.size * max(extent.most, extent.most**2)


def log_ceiling(extent: Extent) -> Fraction | None:
    """A bound on |ln x| for least ≤ x ≤ size · most. By Jensen's inequality it bounds |KL|."""
    size, least, most = extent
    return Fraction(ceil(max(1 / least, size * most)).bit_length()) if least else None


LOSSES = {
    "square": Formula(_square, power_ceiling),
    "absolute": Formula(_absolute, power_ceiling),
    "hellinger": Formula(_hellinger, power_ceiling),
    "kl": Formula(_kl, log_ceiling),
}

LossLike: TypeAlias = str | StepLoss | Callable[[Row, Row], Number]


def read_loss(loss: LossLike) -> StepLoss:
    """A loss given by its name, as an object, or as a plain function of the two rows."""
    if isinstance(loss, StepLoss):
        return loss
    return Loss(loss) if callable(loss) else LOSSES[read_choice(loss, LOSSES, "loss")]
