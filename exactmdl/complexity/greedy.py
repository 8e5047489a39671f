"""The greedy order of an unordered list, (2.6)."""

from collections.abc import Sequence

import numpy as np

from exactmdl.complexity.design import Columns, Design
from exactmdl.complexity.race import Race
from exactmdl.complexity.recursive import Fit, Ratio
from exactmdl.complexity.squares import Squares


def greedy_order(
    design: Design, models: Sequence[Columns], squares: Squares
) -> tuple[list[int], list[list[Ratio]]]:
    """An order of the rows, and each model's errors along it.

    The model with the shortest past on the rows taken so far takes its cheapest row next.
    """
    unseen = _Unseen(design)
    fits = [Fit.empty(columns) for columns in models]
    errors: list[list[Ratio]] = [[] for _ in models]
    race = Race(squares.costs(errors), len(models))
    order, leader = [], 0
    for time in range(1, len(design.rows) + 1):
        order.append(unseen.take_cheapest(fits[leader]))
        for i, fit in enumerate(fits):
            fits[i], made = fit.add(design.rows[order[-1]])
            errors[i].append(made[-1])
        if len(models) > 1:
            (leader,) = race.advance(time)
    return order, errors


class _Unseen:
    """The rows not yet taken. They are sorted, so that the first of a tie is the smallest."""

    def __init__(self, design: Design) -> None:
        self._order = sorted(range(len(design.rows)), key=design.rows.__getitem__)
        self._bits = design.bits
        self._exact = np.array([design.rows[i] for i in self._order], object)
        units = np.array([1 << bits for bits in design.bits], object)
        self._floats = (self._exact / units).astype(float)
        self._taken = np.zeros(len(design.rows))

    def take_cheapest(self, fit: Fit) -> int:
        """Take the row with the least error, looking exactly only where floats cannot tell."""
        h = [int(entry) for entry in fit.hyperplane()]
        shifted = [entry << self._bits[place] for entry, place in zip(h, fit.places, strict=True)]
        unit = sum(map(abs, shifted))
        weights = np.zeros(len(self._bits))
        weights[list(fit.places)] = [entry / unit for entry in shifted]
        # The entries are at most 1 and the weights add up to 1. So a dot product of w terms, with
        # the rounding of its inputs and any underflow, is off by less than (w + 3)·2^−53.
        sizes = np.abs(np.einsum("ij,j->i", self._floats, weights)) + self._taken
        close = np.flatnonzero(sizes <= sizes.min() + (len(weights) + 4) * 2.0**-52)
        cheapest = int(close[0])
        if len(close) > 1:
            errors = self._exact[close[:, None], fit.places] @ np.array(h, object)
            cheapest = int(close[np.abs(errors).argmin()])
        self._taken[cheapest] = np.inf
        return self._order[cheapest]
