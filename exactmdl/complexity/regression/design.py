"""The data of a regression as integers, and least squares on all of it.

This computes `definitions.fit`; tests/complexity/regression/test_fitting.py holds it to that.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Self

from flint import fmpq, fmpq_mat, fmpz_mat, nmod_mat

from exactmdl.exact import limits, to_fmpq, to_fraction
from exactmdl.exact.caching import cached_property
from exactmdl.exact.matrices import pivots

ColumnIndices = tuple[int, ...]

_PRIME = 2**61 - 1


@dataclass(frozen=True, eq=False)
class Design:
    """Columns y, 1, u1, u2, … of integers. A true value is its integer times its column's scale.

    Without an intercept the column of ones is left out.
    """

    table: Sequence[Any]
    scales: Sequence[Fraction]
    bits: Sequence[int]  # Each column's entries are below 2^bits in size.
    intercept: bool

    def __len__(self) -> int:
        return len(self.table[0])

    @property
    def columns(self) -> ColumnIndices:
        """The places of the intercept and the regressors."""
        return tuple(range(1, len(self.scales)))

    @cached_property
    def rows(self) -> list[tuple[int, ...]]:
        return list(zip(*(map(int, column) for column in self.table), strict=True))

    def first_rows(self, count: int) -> list[tuple[int, ...]]:
        """So many rows. The others are not made into Python's integers for them."""
        if len(rows := self._longest_head[0]) < min(count, len(self)):
            rows = self._longest_head[0] = self.part(slice(2 * count)).rows
        return rows[:count]

    @cached_property
    def _longest_head(self) -> list[list[tuple[int, ...]]]:
        return [[]]

    def rows_for_full_rank(self, columns: ColumnIndices) -> int:
        """How many first rows it takes to determine the coefficients of independent columns."""
        known = self._full_ranks
        if columns not in known:
            count = max(len(columns), self.rows_for_full_rank(columns[:-1]))
            while len(raising := self._new_ranks(columns, count)) < len(columns):
                count *= 2
            known[columns] = raising[-1] + 1
        return known[columns]

    @cached_property
    def _full_ranks(self) -> dict[ColumnIndices, int]:
        return {(): 0}

    def _new_ranks(self, columns: ColumnIndices, count: int) -> Sequence[int]:
        """Those of the first rows that raise the rank of these columns."""
        if count == len(columns) and self._are_plainly_independent(columns, count):
            return range(count)
        reduced, _, rank = self._transposed(columns, count).rref()
        return pivots(reduced, rank)

    def part(self, rows: slice) -> Self:
        """The design of these rows alone."""
        return replace(self, table=[column[rows] for column in self.table])

    def sorted_rows(self, start: int) -> tuple[list[int], list[tuple[int, ...]]]:
        """The indices and the rows from `start` on, smallest row first, which breaks a tie."""
        indices = sorted(range(start, len(self)), key=self.rows.__getitem__)
        return indices, [self.rows[i] for i in indices]

    def words(self, columns: ColumnIndices) -> float:
        """Hadamard's bound, in 64-bit words, on a Gram determinant and on an error's numerator."""
        n = len(self)
        return (self.bits[0] + sum(2 * self.bits[c] + n.bit_length() for c in columns[:n])) / 64

    def independent(self, columns: ColumnIndices) -> ColumnIndices:
        """These columns, less each one that depends on those before it on all the rows."""
        kept = tuple(column for column in columns if column in self.basis)
        if kept == columns or columns == self.columns[: len(columns)]:
            return kept
        return tuple(self._solve(columns))

    @cached_property
    def basis(self) -> frozenset[int]:
        """The columns that do not depend on earlier ones."""
        # Columns that are independent on the first rows, as most are, are so on all the rows.
        leading = self.columns[: len(self)]
        if self._are_plainly_independent(leading, 4 * len(self.table)):
            return frozenset(leading)
        return frozenset(self._solve(self.columns))

    def _are_plainly_independent(self, columns: ColumnIndices, count: int) -> bool:
        """Whether they are so on this many first rows, modulo a prime, which raises no rank."""
        return bool(nmod_mat(self._transposed(columns, count), _PRIME).rank() == len(columns))

    def _transposed(self, columns: ColumnIndices, count: int) -> fmpz_mat:
        rows = self.first_rows(count)
        return fmpz_mat([[row[column] for row in rows] for column in columns])

    def least_squares(self, columns: ColumnIndices) -> dict[int, Fraction]:
        """The coefficient of each column that does not depend on those before it."""
        return {
            column: to_fraction(value) * self.scales[0] / self.scales[column]
            for column, value in self._solve(columns).items()
        }

    def residual(self, columns: ColumnIndices) -> Fraction:
        """The least sum of squared residuals."""
        y = self._gram[0]
        explained = sum((value * y[c] for c, value in self._solve(columns).items()), fmpq(0))
        return to_fraction(y[0] - explained) * self.scales[0] ** 2

    def fitted(self, columns: ColumnIndices) -> tuple[Fraction, ...]:
        """The least-squares value of each row."""
        weights = fmpq_mat(len(self.scales), 1)
        for column, value in self._solve(columns).items():
            weights[column, 0] = value * to_fmpq(self.scales[0])
        numerators, denominator = weights.numer_denom()
        sums = (fmpz_mat(self.rows) * numerators).entries()
        return tuple(to_fraction(fmpq(value, denominator)) for value in sums)

    def gram_matrix(self) -> list[list[Any]]:
        """The inner product of each pair of columns."""
        data = fmpz_mat(list(self.table))
        return (data * data.transpose()).tolist()

    @cached_property
    def _gram(self) -> list[list[Any]]:
        return self.gram_matrix()

    def _solve(self, columns: ColumnIndices) -> dict[int, fmpq]:
        """The normal equations. A row reduction's pivots are the independent columns."""
        k, words = len(columns), self.words(columns)
        work = (k**3 * words + k * words**1.5 + len(self) * k * words) / 3
        limits.REGRESSION_WORK.check(work, "Use fewer regressors or decimals.")
        normal = fmpz_mat([[self._gram[i][j] for j in (*columns, 0)] for i in columns])
        reduced, denominator, rank = normal.rref()
        return {
            columns[j]: fmpq(reduced[i, k], denominator)
            for i, j in enumerate(pivots(reduced, rank))
        }
