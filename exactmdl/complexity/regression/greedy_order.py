"""The greedy order of an unordered list, (2.6).

This computes `definitions.greedy_rows`; tests/complexity/regression/test_greedy_order.py holds it
to that.
"""

from collections import defaultdict, deque
from collections.abc import Sequence
from operator import mul

import numpy as np

from exactmdl.complexity.regression.design import ColumnIndices, Design
from exactmdl.complexity.regression.recursive import Fit, Ratio
from exactmdl.complexity.regression.squares import Squares
from exactmdl.filters.balls import Indices
from exactmdl.filters.dot_products import Points
from exactmdl.filters.race import Race

# The floats are made afresh from the present fit once this many exact errors for each point were
# needed. It is a judgement: making them takes an exact error for each point too, so a smaller value
# spends the time on that, and a larger one on floats that rule out few points.
_EXACT_ERRORS_BEFORE_REBASE = 8


def greedy_order(
    design: Design, models: Sequence[ColumnIndices], start: int, squares: Squares
) -> tuple[list[int], list[list[Ratio]]]:
    """An order of the rows from `start` on, and each model's errors along it.

    The model with the shortest past on the rows taken so far takes its cheapest row next.
    """
    indices, rows = design.sorted_rows(start)
    fits = [Fit.on(columns, design.rows[:start]) for columns in models]
    errors: list[list[Ratio]] = [[] for _ in models]
    costs = squares.costs(errors)  # It reads these lists as they grow.
    race = Race(dict.fromkeys(range(len(models)), 0))
    unseen: dict[int, _Unseen] = {}
    taken: list[int] = []
    leader = 0
    for time in range(1, len(rows) + 1):
        if leader not in unseen:
            unseen[leader] = _Unseen(rows, fits[leader].places)
        hyperplane = list(map(int, fits[leader].hyperplane()))
        taken.append(unseen[leader].cheapest(hyperplane, taken))
        for i, fit in enumerate(fits):
            fits[i], made = fit.add(rows[taken[-1]])
            errors[i].append(made[-1])
        if len(models) > 1:
            (leader,) = race.run(costs, time).first().tolist()
    return [indices[i] for i in taken], errors


class _Unseen:
    """The sorted rows that are not yet taken, as one model sees them.

    Rows that agree in its places are one point. Floats rule out most points. They hold each
    point's error under an earlier fit in place of y, and its regressors less those of one point,
    so that neither a close fit nor a large offset cancels digits. That takes an intercept, whose
    place is last.
    """

    def __init__(self, rows: Sequence[tuple[int, ...]], places: Sequence[int]) -> None:
        rows_at: defaultdict[tuple[int, ...], deque[int]] = defaultdict(deque)
        for i, row in enumerate(rows):
            rows_at[tuple(map(row.__getitem__, places))].append(i)
        self._queues = list(rows_at.values())
        self._point_of = {i: point for point, queue in enumerate(self._queues) for i in queue}
        self._firsts = np.array([queue[0] for queue in self._queues])
        self._gone = np.zeros(len(rows_at))  # ∞ for each point that has no row left
        self._removed = 0  # how many of the rows taken have left their queues
        self._points = np.array(list(rows_at), object)
        has_intercept = (self._points[:, -1] == 1).all()
        middle = self._points[len(rows_at) // 2, 1:-1]
        self._center = middle if has_intercept else np.zeros_like(middle)
        self._rebase([1] + [0] * (len(places) - 1))

    def cheapest(self, h: list[int], taken: Sequence[int]) -> int:
        """The first row with the least |h·row|, of those not taken."""
        self._remove(taken)
        if self._exact_work > _EXACT_ERRORS_BEFORE_REBASE * len(self._points):
            self._rebase(h)
        candidates = self._candidates(h)
        earliest = candidates[self._firsts[candidates].argmin()]
        exact = np.array(h, object)
        if len(candidates) == 1 or self._points[earliest] @ exact == 0:  # No row beats an error 0.
            return int(self._firsts[earliest])
        self._exact_work += len(candidates)
        sizes = np.abs(self._points[candidates] @ exact)
        return int(self._firsts[candidates[sizes == sizes.min()]].min())

    def _remove(self, taken: Sequence[int]) -> None:
        for i in taken[self._removed :]:
            point = self._point_of[i]
            queue = self._queues[point]
            queue.remove(i)
            if queue:
                self._firsts[point] = queue[0]
            else:
                self._gone[point] = np.inf
        self._removed = len(taken)

    def _rebase(self, h: list[int]) -> None:
        """Make the floats afresh, with the errors under the hyperplane h in the place of y."""
        columns = self._points.T.copy()
        columns[0] = self._points @ np.array(h, object)
        columns[1:-1] -= self._center[:, None]
        self._base = h
        self._exact_work = 0
        self._filter = Points(columns)

    def _candidates(self, h: list[int]) -> Indices:
        """The points that rounding cannot rule out."""
        base = self._base
        # This is a multiple of h, written in the coordinates that `_rebase` chose.
        change = [h[0], *(a * base[0] - h[0] * b for a, b in zip(h[1:], base[1:], strict=True))]
        change[-1] += sum(map(mul, change[1:-1], self._center))
        return self._filter.nearest_to_plane(change, self._gone)
