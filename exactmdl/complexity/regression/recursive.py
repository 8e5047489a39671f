"""Recursive least squares in integers, for every number of coefficients at once.

A fit keeps the fraction-free (Bareiss) elimination of its Gram matrix. Row j of it is U_j, and
its pivot d_(j+1) is the determinant of the Gram matrix of the first j + 1 columns. Eliminating a
new row v against it leaves d_j times the error of the fit with j coefficients. The same pass
updates the elimination, by the matrix determinant lemma:

    v ← (d_(j+1) v − v_j U_j)/d_j,    U_j ← (d'_j U_j + v_j v)/d_j,

where d' belongs to the new fit. Both divisions are exact. A vector is held as a polynomial, so
that each operation on it is one call: the response is its constant term and column j of k is the
coefficient of degree k − j, so the vectors shorten as columns are eliminated.

This computes `definitions.one_step_errors`; tests/complexity/regression/test_errors.py holds it to
that.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from flint import fmpz, fmpz_mat, fmpz_poly

Ratio = tuple[fmpz, fmpz]  # A numerator and a positive denominator, not in lowest terms.
_ONE = fmpz(1)


class Fit(NamedTuple):
    """Least squares on the rows seen so far, using some places of each row. Place 0 is y.

    By the start-up rule of Section 2, it uses the longest run of leading columns that has full
    rank. The Gram matrix is kept only while some column is still left out.
    """

    places: tuple[int, ...]
    eliminated: Sequence[fmpz_poly]
    gram: fmpz_mat

    @classmethod
    def on(cls, columns: Sequence[int], rows: Sequence[Sequence[int]] = ()) -> "Fit":
        """The fit of these columns on these rows."""
        places = (0, *reversed(columns))
        data = fmpz_mat(len(rows), len(places), [row[place] for row in rows for place in places])
        gram = data.transpose() * data
        return cls(places, _eliminate(gram), gram)

    def add(self, row: Sequence[int]) -> tuple["Fit", list[Ratio]]:
        """The fit with one more row, and the errors made on it with 0, 1, …, k coefficients."""
        values = [row[place] for place in self.places]
        v, degree = fmpz_poly(values), len(values) - 1
        old = new = _ONE
        errors, eliminated, gram = [(v[0], old)], [], self.gram
        for u in self.eliminated:
            lead, pivot = v[degree], u[degree]
            updated = (u * new + v * lead) / old
            v = (v * pivot - u * lead) / old
            old, new = pivot, updated[degree]
            eliminated.append(updated)
            errors.append((v[0], old))
            degree -= 1
        if degree:
            errors += errors[-1:] * degree
            vector = fmpz_mat([values])
            gram = gram + vector.transpose() * vector
            if v[degree]:
                eliminated = _eliminate(gram)
        return Fit(self.places, eliminated, gram), errors

    def hyperplane(self) -> list[fmpz]:
        """Integers h, one for each place, with h·row/h[0] the error on a row, and h[0] > 0."""
        k, rank = len(self.places) - 1, len(self.eliminated)
        h = [self.eliminated[-1][k - rank + 1] if rank else _ONE] + [fmpz(0)] * k
        for degree in range(k - rank + 1, k + 1):
            u = self.eliminated[k - degree]
            known = sum((u[i] * h[i] for i in range(k - rank + 1, degree)), u[0] * h[0])
            h[degree] = -known // u[degree]
        return h


def one_step_errors(
    rows: Iterable[Sequence[int]], prefixes: Sequence[Sequence[int]]
) -> list[list[Ratio]]:
    """The errors made on the rows by each of these runs of columns. The last holds them all."""
    fit = Fit.on(prefixes[-1])
    errors: list[list[Ratio]] = [[] for _ in prefixes]
    for row in rows:
        fit, made = fit.add(row)
        for prefix, kept in zip(prefixes, errors, strict=True):
            kept.append(made[len(prefix)])
    return errors


def _eliminate(gram: fmpz_mat) -> list[fmpz_poly]:
    """Bareiss's elimination, up to the first column that depends on those before it."""
    rows = [fmpz_poly(row) for row in gram.tolist()[1:]]
    eliminated, old = [], _ONE
    while rows and (pivot := rows[-1][len(rows)]):
        degree, u = len(rows), rows.pop()
        rows = [(row * pivot - u * row[degree]) / old for row in rows]
        eliminated.append(u)
        old = pivot
    return eliminated
