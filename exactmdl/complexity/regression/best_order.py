"""The order of an unordered list that gives the shortest code of all.

A fit depends only on the set of rows seen, so the least cost of the remaining rows is a function
of that set. A first pass over all 2^n sets, in rounded integers, finds the moves that may be
best. A second follows only those, exactly. A set is an integer, whose bit i stands for row i.

This computes `definitions.best_squared_error`; tests/complexity/regression/test_best_order.py holds
it to that.
"""

from collections.abc import Iterator
from functools import cache

from flint import fmpq, fmpz_mat

from exactmdl.complexity.regression.design import ColumnIndices, Design
from exactmdl.complexity.regression.recursive import Fit, Ratio
from exactmdl.complexity.regression.squares import Squares
from exactmdl.filters.race import Race


def best_order(design: Design, columns: ColumnIndices, start: int, squares: Squares) -> list[int]:
    """The order of the rows from `start` on with the least S. Among equals, small rows lead."""
    indices, rows = design.sorted_rows(start)
    if not columns:  # Nothing is learned, so all orders tie.
        return indices
    everything = (1 << len(rows)) - 1
    moves = _promising_moves(rows, Fit.on(columns, design.rows[:start]), squares)

    @cache
    def finish(seen: int) -> tuple[fmpq, int]:
        """The least cost of the unseen rows, and the row to take next."""
        if seen == everything:
            return fmpq(0), 0
        return min((fmpq(*error) ** 2 + finish(seen | 1 << i)[0], i) for i, error in moves[seen])

    order = []
    seen = 0
    while seen != everything:
        _, i = finish(seen)
        order.append(indices[i])
        seen |= 1 << i
    finish.cache_clear()
    return order


def _promising_moves(
    rows: list[tuple[int, ...]], first: Fit, squares: Squares
) -> dict[int, list[tuple[int, Ratio]]]:
    """For each set of rows seen, the next rows that rounding cannot rule out, with their errors."""
    n = len(rows)
    data = fmpz_mat([[row[place] for row in rows] for place in first.places])

    def fits(fit: Fit, seen: int, i: int) -> Iterator[tuple[int, Fit]]:
        """Every set that agrees with `seen` from row i up, each after all its supersets."""
        for below in reversed(range(i)):
            larger, _ = fit.add(rows[below])
            yield from fits(larger, seen | 1 << below, below)
        yield seen, fit

    moves = {}
    rest = [0] * (1 << n)  # for each set, the least rounded cost of the other rows
    for seen, fit in fits(first, 0, n):
        h = fit.hyperplane()
        residuals = (fmpz_mat([h]) * data).entries()
        errors = {i: (residuals[i], h[0]) for i in range(n) if not seen >> i & 1}
        costs = {i: squares.rounded(error) + rest[seen | 1 << i] for i, error in errors.items()}
        rest[seen] = min(costs.values(), default=0)
        race = Race(costs, error=len(errors) * squares.ERROR)  # A cost has a term for each row.
        moves[seen] = [(i, errors[i]) for i in race.candidates()]
    return moves
