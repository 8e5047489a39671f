"""A pass in balls: one node at a time at first, and in arrays once its layers are wide."""

from functools import partial

from exactmdl.prediction.engine.layers.automaton import automaton_of
from exactmdl.prediction.engine.pace import LAYER
from exactmdl.prediction.engine.passes import BallWalk
from exactmdl.prediction.engine.problem import Problem
from exactmdl.prediction.engine.walk import Walk
from exactmdl.prediction.losses import Scalar

_WORTH_ARRAYS = 10_000  # Fewer visits than this end before numpy has loaded.


class BallPass:
    """Enclosures at flint's current precision, which is `precision`. See `Walk` for the rest."""

    def __init__(self, problem: Problem, origin: int, end: int, precision: int, depth: int | None):
        self._in_arrays = partial(_array_walk, problem, origin, end, precision, depth)
        self._is_chosen = origin > 0  # The exact masses after many symbols are long.
        walk = self._in_arrays() if self._is_chosen else None
        self.walk = walk or BallWalk(problem, origin, end, precision, depth)

    def between(self, first: int, last: int) -> Scalar:
        """The expected loss of the steps first + 1, …, last, which may be INFINITY."""
        while not (self._is_chosen or self.walk.knows(first, last)):
            self.walk.advance(first, last)
            if self._is_outgrown():
                self.walk, self._is_chosen = self._in_arrays() or self.walk, True
        return self.walk.between(first, last)

    def _is_outgrown(self) -> bool:
        """Whether arrays would have made these steps sooner, and will repay their start."""
        pace, steps = self.walk.pace, self.walk.end - self.walk.origin
        return (
            pace.work > 2 * LAYER * pace.steps
            and pace.least_until(steps) > pace.work + _WORTH_ARRAYS
        )


def _array_walk(
    problem: Problem, origin: int, end: int, precision: int, depth: int | None
) -> Walk | None:
    if (automaton := automaton_of(problem)) is None:
        return None
    from exactmdl.prediction.engine.layers.walk import ArrayWalk, SwitchWalk  # They load numpy.

    kind = ArrayWalk if problem.switches_from is None else SwitchWalk
    return kind(problem, automaton, origin, end, precision, depth)
