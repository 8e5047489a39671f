"""Reading a row reduction of a matrix of integers."""

from flint import fmpz_mat


def pivots(reduced: fmpz_mat, rank: int) -> list[int]:
    """Return the columns that do not depend on those before them, given what `rref` returned.

    >>> reduced, _, rank = fmpz_mat([[1, 2, 0], [2, 4, 1]]).rref()
    >>> pivots(reduced, rank)
    [0, 2]
    """
    return [next(j for j, entry in enumerate(row) if entry) for row in reduced.tolist()[:rank]]
