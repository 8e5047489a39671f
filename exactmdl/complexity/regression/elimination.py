"""The one-step errors of many models on many rows at once, in ball arithmetic on arrays.

For each row take the Gram matrix of the rows before it, and border it with the row itself.
Gaussian elimination of a model's columns then leaves that model's error in the last entry. The
models form a tree, in which a child has one more column than its parent. So each costs the
elimination of one column, and all that add the same column do so together.

The balls certify themselves. Where the rows seen determine the coefficients too poorly, they come
out wide or not finite. This encloses `definitions.one_step_errors`;
tests/complexity/regression/test_elimination.py holds it to that.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from exactmdl.complexity.regression.design import ColumnIndices, Design
from exactmdl.exact.float_mode import two_to
from exactmdl.exact.machine_numbers import EXACT_INTEGERS
from exactmdl.filters.balls import Ball, Indices, where

_ENTRIES = 60_000  # of the matrices that are taken at once: few enough to stay in the cache
# So many rows are taken at once however many models there are, as they share numpy's overhead.
_FEWEST_ROWS = 4
# Two columns are similar from this squared cosine on. Below it, taking one from the other would
# shorten the other by about a twentieth at most, which is not worth a pass over the rows.
_SIMILAR = 0.1


class EliminationStep(NamedTuple):
    """What one column does to the open models, which are those that a later column extends."""

    parents: Indices  # the open models that take it
    first_rows: Indices  # for each child, the first row that it predicts with all its columns
    places: Indices  # for each child, its place among the models that were asked for, or −1
    still_open: Indices  # among the open models, followed by the children


class Tree:
    """Models on independent columns of a design. All values are in units of 2^bits of y."""

    def __init__(self, design: Design, models: Sequence[ColumnIndices]) -> None:
        self._design, self._models = design, list(models)
        columns = sorted({column for model in models for column in model})
        self._levels = list(_levels(design, self._models, columns))
        self._response = _enclosed(design, 0, centered=False)
        with np.errstate(all="ignore"):
            self._data = _conditioned(design, self._models, columns)
        # A matrix has the columns, y and the border. These are the two indices of each entry.
        self._first, second = _triangle(len(columns) + 2)
        self._is_border = (second > len(columns))[:, None]
        self._second = np.minimum(second, len(columns))  # The border stands in the place of y.

    def squared_errors(self) -> Ball:
        """A row for each row of the design, and a column for each model."""
        n = len(self._design)
        squares = _empty_balls(n, len(self._models))
        before = Ball(np.zeros((len(self._first), 1)))
        with np.errstate(all="ignore"):  # What fails is not finite.
            for rows in self._chunks(0):
                sums = self._products(rows).running_sums(before)
                before = sums[:, -1:].normalized()
                matrix = where(self._is_border, self._data[self._first, rows], sums[:, :-1])
                times = np.arange(n)[rows, None]
                for places, errors in self._eliminated(matrix, self._response[rows], times):
                    squares[rows, places] = errors * errors
        return squares

    def residuals(self, start: int) -> Ball:
        """Each model's least sum of squared residuals on the rows from `start` on.

        It is what the elimination leaves if the border is the Gram matrix's own last column.
        """
        residuals = _empty_balls(1, len(self._models))
        with np.errstate(all="ignore"):
            gram = Ball(np.zeros((len(self._first), 1)))
            for rows in self._chunks(start):
                gram = self._products(rows).running_sums(gram)[:, -1:].normalized()
            y = self._response[start:]
            squares = (y * y).run_sums(np.array([0]))  # One run holds all the rows.
            for places, found in self._eliminated(gram, squares, np.array([[len(self._design)]])):
                residuals[:, places] = found
        return residuals[0]

    def _chunks(self, start: int) -> list[slice]:
        """Cut the rows from `start` on into runs whose matrices have about `_ENTRIES` entries."""
        widths = range(len(self._levels) + 2, 2, -1)
        levels = zip(widths, self._levels, strict=True)
        entries_a_row = max(
            [len(level.parents) * width**2 // 2 for width, level in levels], default=1
        )
        size = max(_ENTRIES // entries_a_row, _FEWEST_ROWS)
        return [slice(row, row + size) for row in range(start, len(self._design), size)]

    def _products(self, rows: slice) -> Ball:
        """Return what each of these rows adds to each entry of the Gram matrix."""
        return self._data[self._first, rows] * self._data[self._second, rows]

    def _eliminated(
        self, bordered: Ball, y: Ball, times: Indices
    ) -> Iterator[tuple[Indices, Ball]]:
        """Eliminate one column after another, and yield the finished models' places and errors.

        The matrices have three axes: the upper triangle row by row, the times, the open models.
        """
        matrix, errors = bordered[:, :, None], y[:, None]
        if () in self._models:
            yield np.array([self._models.index(())]), errors
        for done, level in enumerate(self._levels):
            width = len(self._levels) + 2 - done
            pivot_row, rest = _among(matrix[:width], level.parents), matrix[width:]
            factors = pivot_row[1:] * (Ball.of(-1) / pivot_row[0])
            first, second = _triangle(width - 1)
            children = _among(rest, level.parents) + pivot_row[first + 1] * factors[second]
            # By the start-up rule, a model predicts as its parent does until its fit is unique.
            own = where(times < level.first_rows, _among(errors, level.parents), children[-1])
            (wanted,) = np.nonzero(level.places >= 0)
            yield level.places[wanted], _among(own, wanted)
            matrix = _among_both(rest, children, level.still_open)
            errors = _among_both(errors, own, level.still_open)


def _empty_balls(rows: int, columns: int) -> Ball:
    high, low, radius = np.empty((3, rows, columns))
    return Ball(high, low, radius)


def _among(ball: Ball, places: Indices) -> Ball:
    """The models at these rising places."""
    return ball if len(places) == ball.high.shape[-1] else ball.take(places)


def _among_both(old: Ball, new: Ball, places: Indices) -> Ball:
    """The models at these rising places, where the new ones are numbered after the old."""
    count = old.high.shape[-1]
    later = _among(new, places[places >= count] - count)
    earlier = places[places < count]
    return Ball.concatenated([_among(old, earlier), later]) if len(earlier) else later


@cache
def _triangle(width: int) -> tuple[Indices, Indices]:
    """The entries i ≤ j of a matrix that ends with y and the border, less those two's squares."""
    first, second = np.triu_indices(width)
    is_needed = (first < second) | (first < width - 2)
    return first[is_needed], second[is_needed]


def _levels(
    design: Design, models: list[ColumnIndices], columns: list[int]
) -> Iterator[EliminationStep]:
    """Plan the elimination of each of these columns in turn."""
    # For each prefix of a model, the columns that extend it.
    following: dict[ColumnIndices, set[int]] = defaultdict(set)
    for model in models:
        for k, column in enumerate(model):
            following[model[:k]].add(column)
    places = {model: place for place, model in enumerate(models)}
    open_models: list[ColumnIndices] = [()]
    for column in columns:
        parents = [i for i, model in enumerate(open_models) if column in following[model]]
        children = [(*open_models[i], column) for i in parents]
        both = open_models + children
        still_open = [
            i for i, model in enumerate(both) if max(following[model], default=0) > column
        ]
        yield EliminationStep(
            parents=np.array(parents, np.intp),
            first_rows=np.array([design.rows_for_full_rank(child) for child in children], np.intp),
            places=np.array([places.get(child, -1) for child in children], np.intp),
            still_open=np.array(still_open, np.intp),
        )
        open_models = [both[i] for i in still_open]


def _conditioned(design: Design, models: list[ColumnIndices], columns: list[int]) -> Ball:
    """These columns and then y, each in a row, changed so that fewer digits cancel.

    A multiple of one column may be taken from a later one, if every model that has the later one
    has both. That changes no fit. Balls grow fast in an elimination on similar columns, so this is
    Gram–Schmidt with rough factors. An intercept first takes any offset out, exactly.
    """
    # For each column, those that are in every model that has it. Column 1 is the intercept.
    beside = dict.fromkeys(columns, frozenset(columns))
    for model in models:
        for column in model:
            beside[column] = beside[column].intersection(model)
    centered = design.intercept and all(1 in others for others in beside.values())
    data = [_enclosed(design, column, centered and column != 1) for column in (*columns, 0)]
    for i, j in combinations(range(len(columns)), 2):
        if columns[i] in beside[columns[j]]:
            a, b = data[i].high, data[j].high
            aa, ab, bb = (a * a).sum(), (a * b).sum(), (b * b).sum()
            if ab * ab > _SIMILAR * aa * bb:
                data[j] = (data[j] - data[i] * Ball(ab / aa)).normalized()
    return Ball(*map(np.array, zip(*data, strict=True)))


def _enclosed(design: Design, place: int, centered: bool) -> Ball:
    """A column's integers, perhaps less the first. Over 2^bits, no product comes near overflow."""
    column, bits = design.table[place], design.bits[place]
    origin = column[0] if centered else 0
    if isinstance(column, np.ndarray) or 2**bits <= EXACT_INTEGERS:
        return Ball(np.asarray(column, float) * two_to(-bits), -origin * two_to(-bits)).normalized()
    return Ball.of_fractions([entry - origin for entry in column], bits)
