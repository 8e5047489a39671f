"""The race between models for the shortest past, on the balls of a screen."""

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
        self._screen, self._places = screen, np.array(places)
        totals = screen.totals.take(self._places)
        best = int(totals.high.argmin())
        self._least_total = totals[best]
        with np.errstate(all="ignore"):
            blocks = list(screen.blocks(len(places)))
            largest = np.max([self._in_race(block)[0].size().max() for block in blocks])
            self._bits = _BITS - int(np.frexp(largest)[1])
            self._rows: list[NDArray[np.int64]] = []
            errors = list(map(self._add_rows, blocks))
        typical = int(np.median(self._rows[best]))
        self.is_sharp = all(error < inf and error * _SHARPNESS <= typical for error in errors)
        self.error = int(max(errors)) if self.is_sharp else 0

    def _in_race(self, block: slice) -> tuple[Ball, Indices]:
        """Some models' squares, with zeros from where each is out, and the number before that."""
        squares = self._screen.squares.take(self._places[block])
        is_out = np.logical_or.accumulate((squares - self._least_total).is_positive(), axis=0)
        return Ball(*(np.where(is_out, 0, part) for part in squares)), (~is_out).sum(axis=0)

    def _add_rows(self, block: slice) -> float:
        squares, lengths = self._in_race(block)
        integers, error = squares.to_integers(self._bits)
        self._rows += [row[:length] for row, length in zip(integers.T.copy(), lengths, strict=True)]
        return error

    def rounded(self, row: int, start: int, stop: int) -> NDArray[np.int64]:
        return self._rows[row][start:stop]

    def differ(self, a: int, b: int, start: int, stop: int) -> Mask:
        screen, differs = self._screen, np.zeros(stop - start, bool)
        models = [screen.models[place] for place in self._places[[a, b]]]
        first = max(self._first_difference(*models) - screen.start, start)
        if first < stop:
            ours, theirs = (screen.squares[first:stop, place] for place in self._places[[a, b]])
            differs[first - start :] = is_clear = abs(ours - theirs).is_positive()
            rows = (screen.start + first + np.flatnonzero(~is_clear)).tolist()
            heads = [screen.heads.until(model, rows[-1] + 1) for model in models if rows]
            for row in rows:
                differs[row - screen.start - start] = sizes_differ(heads[0][row], heads[1][row])
        return differs

    def _first_difference(self, a: ColumnIndices, b: ColumnIndices) -> int:
        """Before this row, the start-up rule leaves both models only the columns they share."""
        design = self._screen.heads.design
        shared = next((k for k, (i, j) in enumerate(zip(a, b, strict=False)) if i != j), None)
        k = min(len(a), len(b)) if shared is None else shared
        longer = [model[: k + 1] for model in (a, b) if len(model) > k]
        return min(map(design.rows_for_full_rank, longer), default=len(design))

    def step(self, row: int, time: int) -> CodeLength:
        return self.total(row, np.array([time]))

    def total(self, row: int, times: Indices) -> CodeLength:
        return CodeLength(nats=self._screen.sum([self._places[row]] * len(times), times))
