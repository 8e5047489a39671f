"""A pass in balls: one node at a time at first, and in arrays once its layers are wide."""

from functools import partial

from exactmdl.exact import TooLarge
from exactmdl.prediction.engine.layers.automaton import automaton_of
from exactmdl.prediction.engine.passes import BallWalk
from exactmdl.prediction.engine.problem import Problem
from exactmdl.prediction.engine.walk import Walk
from exactmdl.prediction.engine.work_estimate import LAYER_VISITS
from exactmdl.prediction.losses import Scalar

_WORTH_ARRAYS = 3_000  # Fewer visits than this end before numpy would have loaded.


class BallPass:
    """Enclosures at flint's current precision, which is `precision`. See `Walk` for the rest."""

    def __init__(self, problem: Problem, origin: int, end: int, precision: int, depth: int | None):
        self._in_arrays = partial(_array_walk, problem, origin, end, precision, depth)
        # A late origin is tried in arrays at once, as exact masses after many symbols are long.
        self._has_tried_arrays = origin > 0
        walk = self._in_arrays() if self._has_tried_arrays else None
        self.walk = BallWalk(problem, origin, end, precision, depth) if walk is None else walk

    def between(self, first: int, last: int) -> Scalar:
        """The expected loss of the steps first + 1, …, last, which may be INFINITY."""
        while not (self._has_tried_arrays or self.walk.knows(first, last)):
            try:
                self.walk.advance(first, last)
            except TooLarge:
                if not self._switch():
                    raise
            else:
                if self._is_outgrown():
                    self._switch()
        return self.walk.between(first, last)

    def _is_outgrown(self) -> bool:
        """Whether arrays would have made these steps sooner, and will repay their start."""
        estimate = self.walk.estimate
        rest = estimate.steady_work(self.walk.end)
        return estimate.work > LAYER_VISITS * estimate.steps and rest > _WORTH_ARRAYS

    def _switch(self) -> bool:
        """Start again in arrays, and tell whether they can hold the problem."""
        in_arrays = self._in_arrays()
        self._has_tried_arrays = True
        if in_arrays is None:
            return False
        self.walk = in_arrays
        return True


def _array_walk(
    problem: Problem, origin: int, end: int, precision: int, depth: int | None
) -> Walk | None:
    """Return a walk in arrays, or None if they cannot hold the problem."""
    automaton = automaton_of(problem)
    if automaton is None:
        return None
    # These load numpy.
    from exactmdl.prediction.engine.layers.switches import SwitchWalk
    from exactmdl.prediction.engine.layers.walk import ArrayWalk

    kind = ArrayWalk if problem.switches_from is None else SwitchWalk
    return kind(problem, automaton, origin, end, precision, depth)
