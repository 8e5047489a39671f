"""The squared one-step errors of many rows at once, in ball arithmetic on arrays.

Each entry of an array belongs to one row, and holds the Gram matrix of the rows before it.
Gaussian elimination of the new row against that matrix leaves its error, after j steps that of
the fit with j coefficients. The balls certify themselves: where the rows seen determine too few
coefficients, or too poorly, they come out wide, and those rows are left to the exact recursion.

This encloses `definitions.squared_error`; tests/complexity/regression/test_screening.py holds it
to that.
"""

from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

import numpy as np

from exactmdl.complexity.regression.design import Columns, Design
from exactmdl.exact.float_mode import two_to
from exactmdl.filters.balls import Ball

_CHUNK = 1 << 12  # Rows taken at once: few enough to stay in the cache.
_ENTRIES = 1 << 23  # The most entries in the Gram matrices of one chunk.
_ACCURACY = two_to(-66)  # It settles all but one rounding to a double in some thousands.


class Tail(NamedTuple):
    """The squares of the rows from `first` on add up to `squares` times 4^bits of y."""

    first: int
    squares: Ball


def screen(design: Design, prefixes: Sequence[Columns], start: int) -> list[Tail]:
    """For each run of columns, as many last rows as balls settle. The last run holds them all."""
    places, sizes, n = (*prefixes[-1], 0), list(map(len, prefixes)), len(design)
    chunk = min(_CHUNK, _ENTRIES // len(places) ** 2)
    pairs = list(combinations_with_replacement(range(len(places)), 2))[:-1]  # y·y is not needed.
    totals = dict.fromkeys(pairs, Ball.of(0))
    # An intercept absorbs any offset of the other columns, so remove one before it cancels digits.
    centered = design.intercept and places[0] == 1
    squares = [Ball(*np.empty((3, n))) for _ in sizes]
    with np.errstate(all="ignore"):
        *regressors, y = (_enclosed(design, p, centered and p != 1) for p in places)
        columns, response = [*_decorrelated(regressors), y], _enclosed(design, 0, False)
        for at in (slice(row, row + chunk) for row in range(0, n, chunk)):
            row = [column[at] for column in columns]
            gram = {}
            for i, j in pairs:
                sums = (row[i] * row[j]).running_sums(totals[i, j])
                gram[i, j], totals[i, j] = sums[:-1], sums[-1]
            errors = [response[at], *_eliminate(gram, row)]
            for k, square in zip(sizes, squares, strict=True):
                square[at] = errors[k] * errors[k]
        return [_settled_tail(square, start) for square in squares]


def _decorrelated(columns: list[Ball]) -> list[Ball]:
    """Gram–Schmidt with rough factors, as balls grow fast in an elimination on similar columns.

    Taking any multiple of an earlier column from a later one changes no fit.
    """
    for i, j in combinations(range(len(columns)), 2):
        a, b = columns[i].high, columns[j].high
        aa, ab, bb = (a * a).sum(), (a * b).sum(), (b * b).sum()
        if 10 * ab * ab > aa * bb:
            columns[j] = (columns[j] - columns[i] * Ball(ab / aa)).normalized()
    return columns


def _eliminate(gram: dict[tuple[int, int], Ball], row: list[Ball]) -> list[Ball]:
    """The errors on the row with 1, 2, … coefficients. The response comes last."""
    k, errors = len(row) - 1, []
    for pivot in range(k):
        inverse = Ball.of(1) / gram[pivot, pivot]
        for j in range(pivot + 1, k + 1):
            factor = -gram[pivot, j] * inverse
            row[j] += row[pivot] * factor
            for i in range(pivot + 1, min(j + 1, k)):
                gram[i, j] += gram[pivot, i] * factor
        errors.append(row[-1])
    return errors


def _enclosed(design: Design, place: int, centered: bool) -> Ball:
    """A column's integers, perhaps less the first. Over 2^bits, no product comes near overflow."""
    column, bits = design.table[place], design.bits[place]
    origin = column[0] if centered else 0
    if isinstance(column, np.ndarray) or bits <= 53:
        return Ball(np.asarray(column, float) * two_to(-bits), -origin * two_to(-bits)).normalized()
    return Ball.of_fractions([entry - origin for entry in column], bits)


def _settled_tail(squares: Ball, start: int) -> Tail:
    n = len(squares.high)
    typical = squares.high[(start + n) // 2 :].mean()
    narrow = np.isfinite(squares.size()) & (squares.radius <= _ACCURACY * typical)
    first = int(np.flatnonzero(~narrow).max(initial=start - 1)) + 1
    return Tail(first, squares[first:].sum() if first < n else Ball(0.0))
