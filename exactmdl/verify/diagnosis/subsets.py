"""The search for a few columns of a matrix that nearly span a vector y.

Each row comes divided by its noise, so a good fit misses each entry of y by about 1.
"""

from collections.abc import Iterator

import numpy as np

from exactmdl.filters.balls import Doubles

MISFIT = 2  # A fit may miss a row by so many times its noise, since the fit has its own error.
MOST_SUBSETS = 24  # of one size. Each is then solved, so this bounds the time.
MOST_FREE_TERMS = 3  # In a larger subset, the first term must be the constant.
LARGEST_ENTRY = 1e100  # A column with a larger entry is left out, so that no square overflows.
# Rounding is all that is left of a unit column with a smaller norm, and of the angle between two
# with a smaller squared sine.
LEAST_NORM = 1e-7
LEAST_SQUARED_SINE = 1e-9


def _unit_columns(matrix: Doubles) -> Doubles:
    """Scale each column to norm 1. One that projection has left nothing of becomes 0."""
    norms = np.linalg.norm(matrix, axis=0)
    return matrix / np.where(norms > LEAST_NORM, norms, np.inf)


def _without(column: Doubles, matrix: Doubles, y: Doubles) -> tuple[Doubles, Doubles]:
    """Project a unit column out of the unit columns and out of y, as in Gram–Schmidt."""
    return _unit_columns(matrix - np.outer(column, column @ matrix)), y - column * (column @ y)


def _subsets(matrix: Doubles, y: Doubles, size: int, first: int = 0) -> Iterator[tuple[int, ...]]:
    """Yield the subsets of so many unit columns, from `first` on, that nearly span y.

    What they leave of y has a root mean square of at most MISFIT.
    """
    b = y @ matrix
    needed = y @ y - MISFIT**2 * len(y)  # The least squared length of the projection of y.
    if size == 1:
        yield from ((i,) for i in np.flatnonzero(b * b >= needed).tolist() if i >= first)
    elif size == 2:
        # On two unit columns with cosine g, that length is (b₁² + b₂² − 2 g b₁ b₂) / (1 − g²).
        gram = matrix.T @ matrix
        squared_sine = 1 - gram * gram
        fits = (b * b)[:, None] + b * b - 2 * gram * np.outer(b, b) >= needed * squared_sine
        pairs = np.argwhere(np.triu(fits & (squared_sine > LEAST_SQUARED_SINE), 1)).tolist()
        yield from ((i, j) for i, j in pairs if i >= first)
    else:
        leading = range(first, matrix.shape[1])
        if size > MOST_FREE_TERMS:
            leading = leading[:1]
        for i in leading:
            rest = _subsets(*_without(matrix[:, i], matrix, y), size - 1, i + 1)
            yield from ((i, *subset) for subset in rest)


def fitting_subsets(matrix: Doubles, y: Doubles, size: int) -> list[list[int]]:
    """Return the earliest subsets of so many columns that may give each y to within about 1."""
    usable = np.flatnonzero((abs(matrix) < LARGEST_ENTRY).all(axis=0) & matrix.any(axis=0))
    units = matrix[:, usable] / np.linalg.norm(matrix[:, usable], axis=0)
    subsets = sorted(_subsets(units, y, size), key=sum)[:MOST_SUBSETS]
    return [usable[list(subset)].tolist() for subset in subsets]
