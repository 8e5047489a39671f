"""Whether the selected model settles down (Sections 6 and 7 of Poland and Hutter)."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from operator import mul

from flint import fmpq

from exactmdl.exact import InvalidInput, Real, brief, read_integer
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.models import History, Predictor, Symbol, read_history
from exactmdl.models.symbols import places
from exactmdl.prediction.classes.finite import ClassPredictor, ModelClass, check_class
from exactmdl.prediction.engine.trackers import Known, Node, Tracker
from exactmdl.prediction.expectation import LossCurve, pose, tracker_for
from exactmdl.prediction.losses import BALLS, Field, Formula, Scalars
from exactmdl.prediction.rules import Scalar


def selections(models: ModelClass, history: Iterable[Symbol]) -> tuple[int, ...]:
    """Return the index of the selected model after 0, 1, ..., len(history) symbols.

    >>> from exactmdl.prediction import example_18_rational
    >>> selections(example_18_rational().models, "111111")
    (1, 0, 1, 0, 1, 0, 1)
    """
    check_class(models)
    symbols = read_history(history, models.alphabet)
    return at_precision(FIRST_PRECISION, tuple, _selections(models, symbols))


def _selections(models: ModelClass, symbols: History) -> Iterator[int]:
    tracker = tracker_for(models.predictor("static"), len(symbols), BALLS)
    place = places(symbols.alphabet)
    node = tracker.start
    for symbol in symbols:
        yield node.selected()
        node = tracker.expand(node)[1][place[symbol]]
        tracker.seen.clear()
    yield node.selected()


def switch_probability(truth: Predictor, models: ModelClass, start: int, stop: int) -> Real:
    """Return the probability that the selection is not the same after all of start..stop symbols.

    It is rational, and `as_fraction()` gives it exactly.

    >>> from exactmdl.prediction import example_19
    >>> models, truth = example_19()
    >>> switch_probability(truth, models, 1, 3).as_fraction()
    Fraction(3, 4)
    """
    check_class(models)
    predictor = models.predictor("static")
    problem = pose(truth, predictor, read_integer(stop, "stop"), Formula(_chance, 1))
    if (start := read_integer(start, "start")) > problem.horizon:
        raise InvalidInput(f"start is {brief(start)}, which is past stop={problem.horizon}.")
    if start == problem.horizon:
        return Real(0)
    return LossCurve(problem._replace(tracker=partial(_FirstSwitch, predictor, start))).total


def _chance(field: Field, p: Scalars, switches: Scalars) -> Scalar:
    return sum(map(mul, p, switches))


class _FirstSwitch(Tracker):
    """Its row marks the symbols that bring the span's first switch. They lead to None."""

    def __init__(self, predictor: ClassPredictor, first: int, horizon: int, field: Field):
        self._inner, self._first = tracker_for(predictor, horizon, field), first
        self.start, self.seen = self._inner.start, self._inner.seen
        self._size = len(predictor.alphabet)
        self._no_switch = Known([fmpq(0)] * self._size)

    def expand(self, node: Node) -> tuple[Known, Sequence[Node]]:
        if node is None:
            return self._no_switch, [None] * self._size
        _, children = self._inner.expand(node)
        if node.length >= self._first:
            selected = node.selected()
            children = [child if child.selected() == selected else None for child in children]
        if None not in children:
            return self._no_switch, children
        return Known([fmpq(int(child is None)) for child in children]), children

    def size(self, node: Node) -> int:
        return 0 if node is None else self._inner.size(node)

    def cost(self, node: Node) -> int:
        return 1 if node is None else self._inner.cost(node)
