"""The two kinds of arrays of balls that a loss is computed in: pairs of doubles, and flint's."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple, Protocol, Self, cast

import numpy as np
from flint import arb, fmpq

from exactmdl.filters import arb_arrays, balls, logarithms
from exactmdl.filters.arb_arrays import Arbs
from exactmdl.filters.balls import Ball, Indices, Mask
from exactmdl.filters.scaled import Scaled
from exactmdl.prediction.losses import Field, Scalars, StepLoss


class BallArray(Protocol):
    """What `Ball` and `Arbs` have in common. `sum` and `max` go along the first axis."""

    def __add__(self, other: Self | Indices, /) -> Self: ...
    def __radd__(self, other: int, /) -> Self: ...
    def __sub__(self, other: Self, /) -> Self: ...
    def __mul__(self, other: Self, /) -> Self: ...
    def __truediv__(self, other: Self, /) -> Self: ...
    def __abs__(self) -> Self: ...
    def __getitem__(self, index: Any, /) -> Self: ...
    def take(self, places: Indices) -> Self: ...
    def concatenated(self, arrays: Sequence[Self], /) -> Self: ...
    def sum(self) -> Self: ...
    def max(self) -> Self: ...
    def run_sums(self, starts: Indices) -> Self: ...
    def is_finite(self) -> Mask: ...
    def is_zero(self) -> Mask: ...
    def is_positive(self) -> Mask: ...
    def is_below(self, bound: arb) -> Mask: ...
    def to_arbs(self) -> list[arb]: ...


class Masses(Protocol):
    """What `Scaled` and `Arbs` have in common: products of any number of probabilities."""

    def at(self, index: Indices, /) -> Self: ...
    def take(self, places: Indices) -> Self: ...
    def concatenated(self, arrays: Sequence[Self], /) -> Self: ...
    def updated(self, factors: Any, /) -> Self: ...
    def relative(self) -> BallArray: ...


class Arrays(NamedTuple):
    """One kind of arrays: how to make them, and the functions that are no methods of theirs."""

    of: Callable[[Sequence[int | fmpq | arb]], BallArray]
    masses: Callable[[Iterable[arb]], Masses]
    maximum: Callable[..., BallArray]
    sqrt: Callable[..., BallArray]
    log: Callable[..., BallArray]
    cost: int  # the time of an operation on one entry, in those of the faster kind

    def losses(
        self, loss: StepLoss, p: Sequence[fmpq | BallArray], q: Sequence[BallArray]
    ) -> BallArray:
        """The loss at each entry. Where it is infinite or undecided, the ball is not finite."""
        # A loss is written for single numbers, and runs unchanged on arrays.
        field = Field._make(
            [partial(_number, self), _same, self.sqrt, self.log, partial(_choose, self)]
        )
        loss_of = loss.for_true_row(cast(Sequence[fmpq], p), loss.start, field)
        return cast(BallArray, loss_of(cast(Scalars, q)))


IN_DOUBLES = Arrays(
    balls.table, Scaled.of, balls.maximum, Ball.sqrt_from_zero, logarithms.log, cost=1
)
# flint works on one entry at a time. Its cost is an estimate, which decides only a refusal.
IN_ARB = Arrays(Arbs.of, Arbs.of, arb_arrays.maximum, Arbs.sqrt, Arbs.log, cost=8)


def _same(x: BallArray) -> BallArray:
    return x


def _number(arrays: Arrays, x: int | fmpq | BallArray) -> BallArray | int:
    """Return x as an array, but 0 as an integer, so that a loss can skip an impossible symbol."""
    if isinstance(x, int | fmpq):
        return arrays.of([x]) if x else 0
    return x


def _choose(arrays: Arrays, scores: Sequence[BallArray], outcomes: Sequence[fmpq]) -> BallArray:
    """Return the outcome of the first least score at each entry, or NaN where it is undecided."""
    gains = [arrays.of([0]) - score for score in scores]
    best = reduce(arrays.maximum, gains)
    may_be_first = np.array([~(best - gain).is_positive() for gain in gains])
    # Equal outcomes get one label, as a doubt between them does not matter.
    labels = np.array([outcomes.index(outcome) for outcome in outcomes])
    label = labels[may_be_first.argmax(axis=0)]
    is_undecided = (may_be_first & (labels[:, None] != label)).any(axis=0)
    return arrays.of([*outcomes, arb.nan()]).take(np.where(is_undecided, len(outcomes), label))
