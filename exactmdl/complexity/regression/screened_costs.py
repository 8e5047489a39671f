"""A table of costs for finding the model with the shortest past, from the balls of a `Screen`."""

from collections.abc import Sequence
from math import inf

import numpy as np
from numpy.typing import NDArray

from exactmdl.complexity.costs import LengthCosts
from exactmdl.complexity.regression.design import ColumnIndices
from exactmdl.complexity.regression.screening import Screen
from exactmdl.complexity.regression.squares import sizes_differ
from exactmdl.exact import CodeLength
from exactmdl.filters.balls import Ball, Indices, Mask

_BITS = 45  # of the largest rounded square. A block of the race then adds up within 64 bits.
# Unless a typical square is this many times the error, much of the race is left to comparisons of
# long sums. That happens beside an outlier, and is slower than a race on exact errors.
_SHARPNESS = 2**16


class ScreenedCosts(LengthCosts):
    """The squared errors of some models of a screen.

    A model can never lead again after an error whose square exceeds another model's whole sum. Its
    row ends there, so that one wild early error does not set the scale.
    """

    def __init__(self, screen: Screen, places: Sequence[int]) -> None:
        super().__init__()
        self._screen = screen
        self._places = np.array(places)
        totals = screen.totals.take(self._places)
        best = int(totals.high.argmin())
        self._least_total = totals[best]
        with np.errstate(all="ignore"):
            blocks = list(screen.blocks(len(places)))
            largest = np.max([self._until_ruled_out(block)[0].size().max() for block in blocks])
            _, exponent = np.frexp(largest)
            self._bits = _BITS - int(exponent)
            self._rows: list[NDArray[np.int64]] = []
            errors = [self._add_rows(block) for block in blocks]
        typical = int(np.median(self._rows[best]))
        self.is_accurate = all(error < inf and error * _SHARPNESS <= typical for error in errors)
        self.error = int(max(errors)) if self.is_accurate else 0

    def _until_ruled_out(self, block: slice) -> tuple[Ball, Indices]:
        """Return some models' squares, with zeros from where each can never lead again.

        Also return, for each model, the number of squares before those zeros.
        """
        squares = self._screen.squares.take(self._places[block])
        is_out = np.logical_or.accumulate((squares - self._least_total).is_positive(), axis=0)
        return Ball(*(np.where(is_out, 0, part) for part in squares)), (~is_out).sum(axis=0)

    def _add_rows(self, block: slice) -> float:
        """Round some models' squares, add them to the table, and return a bound on their errors."""
        squares, lengths = self._until_ruled_out(block)
        integers, error = squares.to_integers(self._bits)
        self._rows += [row[:length] for row, length in zip(integers.T.copy(), lengths, strict=True)]
        return error

    def rounded(self, row: int, start: int, stop: int) -> NDArray[np.int64]:
        return self._rows[row][start:stop]

    def differ(self, a: int, b: int, start: int, stop: int) -> Mask:
        screen = self._screen
        places = self._places[[a, b]]
        models = [screen.models[place] for place in places]
        differs = np.zeros(stop - start, bool)
        first = max(self._first_difference(*models) - screen.start, start)
        if first >= stop:
            return differs
        ours, theirs = (screen.squares[first:stop, place] for place in places)
        balls_differ = abs(ours - theirs).is_positive()
        differs[first - start :] = balls_differ
        # Where the balls overlap, the exact errors decide.
        rows = (screen.start + first + np.flatnonzero(~balls_differ)).tolist()
        if rows:
            errors_a, errors_b = (
                screen.prefix_errors.until(model, rows[-1] + 1) for model in models
            )
            for row in rows:
                differs[row - screen.start - start] = sizes_differ(errors_a[row], errors_b[row])
        return differs

    def _first_difference(self, a: ColumnIndices, b: ColumnIndices) -> int:
        """Before this row, the start-up rule leaves both models only the columns they share."""
        design = self._screen.prefix_errors.design
        shared = 0
        while shared < min(len(a), len(b)) and a[shared] == b[shared]:
            shared += 1
        longer = [model[: shared + 1] for model in (a, b) if len(model) > shared]
        return min(map(design.rows_for_full_rank, longer), default=len(design))

    def step(self, row: int, time: int) -> CodeLength:
        return self.total(row, np.array([time]))

    def total(self, row: int, times: Indices) -> CodeLength:
        return CodeLength(nats=self._screen.sum([self._places[row]] * len(times), times))
