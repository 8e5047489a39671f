"""The greedy order of an unordered list, (2.6).

This computes `definitions.greedy_rows`; tests/complexity/regression/test_errors.py holds it to
that.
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


def greedy_order(
    design: Design, models: Sequence[ColumnIndices], start: int, squares: Squares
) -> tuple[list[int], list[list[Ratio]]]:
    """An order of the rows from `start` on, and each model's errors along it.

    The model with the shortest past on the rows taken so far takes its cheapest row next.
    """
    indices, rows = design.sorted_rows(start)
    fits = [Fit.on(columns, design.rows[:start]) for columns in models]
    errors: list[list[Ratio]] = [[] for _ in models]
    costs, race = squares.costs(errors), Race(dict.fromkeys(range(len(models)), 0))
    unseen: dict[int, _Unseen] = {}
    taken: list[int] = []
    leader = 0
    for time in range(1, len(rows) + 1):
        if leader not in unseen:
            unseen[leader] = _Unseen(rows, fits[leader].places)
        taken.append(unseen[leader].cheapest(list(map(int, fits[leader].hyperplane())), taken))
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
        at: defaultdict[tuple[int, ...], deque[int]] = defaultdict(deque)
        for i, row in enumerate(rows):
            at[tuple(map(row.__getitem__, places))].append(i)
        self._queues = list(at.values())
        self._point_of = {i: point for point, queue in enumerate(self._queues) for i in queue}
        self._firsts = np.array([queue[0] for queue in self._queues])
        self._gone, self._removed = np.zeros(len(at)), 0
        self._points = np.array(list(at), object)
        has_intercept = (self._points[:, -1] == 1).all()
        self._center = self._points[len(at) // 2, 1:-1] * int(has_intercept)
        self._rebase([1] + [0] * (len(places) - 1))

    def cheapest(self, h: list[int], taken: Sequence[int]) -> int:
        """The first row with the least |h·row|, of those not taken."""
        self._remove(taken)
        if self._exact_work > 8 * len(self._points):
            self._rebase(h)
        close = self._close(h)
        first, exact = self._firsts[close].argmin(), np.array(h, object)
        if len(close) == 1 or not self._points[close[first]] @ exact:
            return int(self._firsts[close[first]])
        self._exact_work += len(close)
        sizes = np.abs(self._points[close] @ exact)
        return int(self._firsts[close[sizes == sizes.min()]].min())

    def _remove(self, taken: Sequence[int]) -> None:
        for i in taken[self._removed :]:
            queue = self._queues[point := self._point_of[i]]
            queue.remove(i)
            if queue:
                self._firsts[point] = queue[0]
            else:
                self._gone[point] = np.inf
        self._removed = len(taken)

    def _rebase(self, h: list[int]) -> None:
        columns = self._points.T.copy()
        columns[0] = self._points @ np.array(h, object)
        columns[1:-1] -= self._center[:, None]
        self._base, self._exact_work = h, 0
        self._filter = Points(columns)

    def _close(self, h: list[int]) -> Indices:
        """The points that rounding cannot rule out."""
        base = self._base
        change = [h[0], *(a * base[0] - h[0] * b for a, b in zip(h[1:], base[1:], strict=True))]
        change[-1] += sum(map(mul, change[1:-1], self._center))
        return self._filter.nearest_to_plane(change, self._gone)
