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
from operator import mul
from typing import NamedTuple

from flint import fmpz, fmpz_mat, fmpz_poly

Ratio = tuple[fmpz, fmpz]  # A numerator and a positive denominator, not in lowest terms.
_ONE = fmpz(1)


def start_up_rows(k: int) -> int:
    """For so many rows, a fit with k coefficients is starting up."""
    return 2 * k


class Fit(NamedTuple):
    """Least squares on the rows seen so far, using some places of each row. Place 0 is y.

    A column that depends on earlier ones on these rows has U_j = 0. By the rule of Section 2, a
    fit that is starting up stops at the first such column. A later fit passes over it, or a dummy
    that is 0 for a long time would hide all the columns after it.
    """

    places: tuple[int, ...]
    seen: int
    eliminated: Sequence[fmpz_poly]
    gram: fmpz_mat  # It is kept up only while some column is dependent.

    @classmethod
    def on(cls, columns: Sequence[int], rows: Sequence[Sequence[int]] = ()) -> "Fit":
        """The fit of these columns on these rows."""
        places = (0, *reversed(columns))
        data = fmpz_mat(len(rows), len(places), [row[place] for row in rows for place in places])
        gram = data.transpose() * data
        return cls(places, len(rows), _eliminate(gram), gram)

    def add(self, row: Sequence[int]) -> tuple["Fit", list[Ratio]]:
        """The fit with one more row, and the errors made on it with 0, 1, …, k coefficients."""
        values = [row[place] for place in self.places]
        v, degree = fmpz_poly(values), len(values) - 1
        old = new = _ONE
        errors, eliminated, gram, dependent = [(v[0], old)], [], self.gram, []
        for u in self.eliminated:
            lead, pivot = v[degree], u[degree]
            if pivot:
                u, v = (u * new + v * lead) / old, (v * pivot - u * lead) / old
                old, new = pivot, u[degree]
            else:
                dependent.append(lead)  # If this is not 0, the new row ends the dependence.
                v = v.truncate(degree)
            eliminated.append(u)
            errors.append((v[0], old))
            degree -= 1
        if dependent:
            errors = [errors[self._reach(k)] for k in range(len(errors))]
            vector = fmpz_mat([values])
            gram = gram + vector.transpose() * vector
            if any(dependent):
                eliminated = _eliminate(gram)
        return Fit(self.places, self.seen + 1, eliminated, gram), errors

    def hyperplane(self) -> list[fmpz]:
        """Integers h, one for each place, with h·row/h[0] the error on a row, and h[0] > 0."""
        k = len(self.eliminated)
        used = [u for u in self.eliminated[: self._reach(k)] if u]
        h = [used[-1].leading_coefficient() if used else _ONE] + [fmpz(0)] * k
        for u in reversed(used):
            *rest, pivot = u.coeffs()
            h[len(rest)] = -sum(map(mul, rest, h)) // pivot
        return h

    def _reach(self, k: int) -> int:
        """How many of the first k columns the fit with k coefficients looks at."""
        if self.seen >= start_up_rows(k):
            return k
        return next((j for j in range(k) if not self.eliminated[j]), k)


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
    """Bareiss's elimination. In a Gram matrix, a pivot of 0 has a whole row and column of 0s."""
    rows = [fmpz_poly(row) for row in gram.tolist()[1:]]
    eliminated, old = [], _ONE
    while rows:
        degree, u = len(rows), rows.pop()
        if pivot := u[degree]:
            rows = [(row * pivot - u * row[degree]) / old for row in rows]
            old = pivot
        eliminated.append(u)
    return eliminated
