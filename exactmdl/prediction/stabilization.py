"""Whether the selected model settles down (Sections 6 and 7 of Poland and Hutter)."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from flint import fmpq

from exactmdl.exact import InvalidInput, Real, brief, limits, read_integer
from exactmdl.models import IID, Predictor, State, Symbol
from exactmdl.models.function import extend
from exactmdl.prediction.classes.countable import AnyClass, CountableClass, check_any_class
from exactmdl.prediction.classes.finite import ModelClass, check_class
from exactmdl.prediction.classes.finite_reduction import reduce_to_finite
from exactmdl.prediction.engine.reading import read_problem
from exactmdl.prediction.engine.series import LossSeries
from exactmdl.prediction.losses import (
    Extent,
    Field,
    FormulaLoss,
    LossOfPrediction,
    Scalar,
    Scalars,
    StepLoss,
)


def selections(models: ModelClass, history: Iterable[Symbol]) -> tuple[int, ...]:
    """Return the index of the selected model after 0, 1, ..., len(history) symbols.

    >>> from exactmdl.prediction import example_18_rational
    >>> selections(example_18_rational().models, "111111")
    (1, 0, 1, 0, 1, 0, 1)
    """
    check_class(models)
    return models.selections(history)


def switch_probability(truth: Predictor, models: AnyClass, start: int, stop: int) -> Real:
    """Return the probability that the selection is not the same after all of start..stop symbols.

    It is rational, and `as_fraction()` gives it exactly.

    >>> from exactmdl.prediction import example_19
    >>> models, truth = example_19()
    >>> switch_probability(truth, models, 1, 3).as_fraction()
    Fraction(3, 4)
    """
    check_any_class(models)
    stop = read_integer(stop, "stop")
    limits.HORIZON.check(stop)
    problem = read_problem(truth, models.predictor("static"), stop, FormulaLoss(_chance, 1))
    start = read_integer(start, "start")
    if start > stop:
        raise InvalidInput(f"start is {brief(start)}, which is past stop={stop}.")
    if isinstance(models, CountableClass):
        if finite := reduce_to_finite(models, truth, stop):
            return switch_probability(truth, finite, start, stop)
        size = len(models.alphabet)
        ignored = IID([Fraction(1, size)] * size, alphabet=models.alphabet)
        switches = read_problem(truth, ignored, stop, _FirstSwitch(models, start))
    else:
        switches = problem._replace(switches_from=start, key=(problem.key, start))
    return LossSeries(switches, stop).between(start, stop)


def _chance(field: Field, p: Scalars, switches: Scalars) -> Scalar:
    """Return the true probability of the symbols that `switches` marks with a 1."""
    return sum([chance * switch for chance, switch in zip(p, switches, strict=True)])


class _FirstSwitch(StepLoss):
    """The chance that the next symbol brings the span's first switch, whatever is predicted.

    Its state is what a countable class needs of the history, and None after that switch.
    """

    start = ()
    user_methods = ("step",)

    def __init__(self, models: CountableClass, first: int):
        self._models, self._first = models, first

    def step(self, state: State, symbol: Symbol) -> State:
        if state is None:
            return None
        after = self._models._summary(extend(state, symbol))
        selected = self._models.selected_index
        switches = len(state) >= self._first and selected(state) != selected(after)
        return None if switches else after

    def for_true_row(self, p: Sequence[fmpq], state: State, field: Field) -> LossOfPrediction:
        switching = fmpq(0)
        if state is not None:
            for symbol, probability in zip(self._models.alphabet, p, strict=True):
                if probability and self.step(state, symbol) is None:
                    switching += probability
        chance = field.number(switching)
        return lambda q: chance

    def ceiling(self, extent: Extent | None) -> Fraction:
        return Fraction(1)
