"""Whether the selected model settles down (Sections 6 and 7 of Poland and Hutter)."""

from collections.abc import Iterable, Sequence
from functools import partial

from flint import fmpq

from exactmdl.exact import InvalidInput, Real, brief, limits, read_integer
from exactmdl.models import Predictor, Symbol
from exactmdl.prediction.classes.finite import ModelClass, check_class
from exactmdl.prediction.engine.problem import tracker_for
from exactmdl.prediction.engine.series import Series
from exactmdl.prediction.engine.trackers import Children, Known, Node, Tracker
from exactmdl.prediction.expectation import pose
from exactmdl.prediction.losses import Field, Formula, Scalar, Scalars


def selections(models: ModelClass, history: Iterable[Symbol]) -> tuple[int, ...]:
    """Return the index of the selected model after 0, 1, ..., len(history) symbols.

    >>> from exactmdl.prediction import example_18_rational
    >>> selections(example_18_rational().models, "111111")
    (1, 0, 1, 0, 1, 0, 1)
    """
    check_class(models)
    return models.selections(history)


def switch_probability(truth: Predictor, models: ModelClass, start: int, stop: int) -> Real:
    """Return the probability that the selection is not the same after all of start..stop symbols.

    It is rational, and `as_fraction()` gives it exactly.

    >>> from exactmdl.prediction import example_19
    >>> models, truth = example_19()
    >>> switch_probability(truth, models, 1, 3).as_fraction()
    Fraction(3, 4)
    """
    check_class(models)
    limits.HORIZON.check(stop := read_integer(stop, "stop"))
    problem = pose(truth, models.predictor("static"), stop, Formula(_chance, 1))
    if (start := read_integer(start, "start")) > stop:
        raise InvalidInput(f"start is {brief(start)}, which is past stop={stop}.")
    switches = problem._replace(tracker=partial(_FirstSwitch, start), key=(problem.key, start))
    return Series(switches, stop).between(start, stop)


def _chance(field: Field, p: Scalars, switches: Scalars) -> Scalar:
    return sum([chance * switch for chance, switch in zip(p, switches, strict=True)])


class _FirstSwitch(Tracker):
    """Its row marks the symbols that bring the span's first switch. They lead to None."""

    def __init__(self, first: int, predictor: Predictor, horizon: int, field: Field):
        self._inner, self._first = tracker_for(predictor, horizon, field), first
        self.start, self.seen = self._inner.start, self._inner.seen
        self._size = len(predictor.alphabet)
        self._no_switch = Known([fmpq(0)] * self._size)

    def expand(self, node: Node) -> tuple[Known, Children]:
        if node is None:
            return self._no_switch, [None] * self._size
        _, after = self._inner.expand(node)
        children = [after[a] for a in range(self._size)]
        if node.length >= self._first:
            selected = node.selected()
            children = [child if child.selected() == selected else None for child in children]
        if None not in children:
            return self._no_switch, children
        return Known([fmpq(int(child is None)) for child in children]), children

    def after_counts(self, counts: Sequence[int]) -> Node:
        return self._inner.after_counts(counts)

    def size(self, node: Node) -> int:
        return 0 if node is None else self._inner.size(node)

    def cost(self, node: Node) -> int:
        return 1 if node is None else self._inner.cost(node)
