"""The data of a regression as integers, and least squares on all of it.

This computes `definitions.fit`; tests/complexity/regression/test_fitting.py holds it to that.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Self

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat, nmod_mat

from exactmdl.exact import limits, to_fmpq, to_fraction
from exactmdl.exact.caching import cached_property
from exactmdl.exact.matrices import pivots

ColumnIndices = tuple[int, ...]

WORD_BITS = 64  # Work is counted in operations on machine words.
# A product of two integers of w words counts as w^1.5 operations, which is near the cost of the
# methods of Karatsuba and Toom.
PRODUCT_EXPONENT = 1.5
# The count of operations in `_solve` is rough, and is divided by this before it meets the limit. It
# is a judgement: a smaller value refuses quick fits, and a larger one admits very slow ones.
_SOLVING_DISCOUNT = 3

_PRIME = 2**61 - 1  # It fits a word, and is so large that it hardly ever divides a determinant.
# The quick test of independence takes this many first rows for each column. With fewer, it would
# more often miss a column that is constant at first, and all rows would be needed.
_TEST_ROWS_PER_COLUMN = 4


@dataclass(frozen=True, eq=False)
class Design:
    """Columns y, 1, u1, u2, … of integers. A true value is its integer times its column's scale.

    Without an intercept the column of ones is left out.
    """

    table: Sequence[Any]  # Each column is a list of integers, or an array in a `DoubleDesign`.
    scales: Sequence[Fraction]
    bits: Sequence[int]  # Each column's entries are below 2^bits in size.
    intercept: bool

    def __len__(self) -> int:
        return len(self.table[0])

    @property
    def columns(self) -> ColumnIndices:
        """The places of the intercept and the regressors."""
        return tuple(range(1, len(self.scales)))

    @property
    def regressor_columns(self) -> ColumnIndices:
        """The places of the regressors alone."""
        return self.columns[1:] if self.intercept else self.columns

    @cached_property
    def rows(self) -> list[tuple[int, ...]]:
        return list(zip(*(map(int, column) for column in self.table), strict=True))

    def first_rows(self, count: int) -> list[tuple[int, ...]]:
        """Return the first `count` rows, without converting all rows to Python's integers."""
        [rows] = self._converted_rows
        if len(rows) < min(count, len(self)):
            rows = self.part(slice(2 * count)).rows  # Doubling keeps many calls from adding up.
            self._converted_rows[0] = rows
        return rows[:count]

    @cached_property
    def _converted_rows(self) -> list[list[tuple[int, ...]]]:
        """The rows converted so far. They are a list's one item, since a design is frozen."""
        return [[]]

    def rows_for_full_rank(self, columns: ColumnIndices) -> int:
        """How many first rows it takes to determine the coefficients of independent columns."""
        known = self._full_ranks
        if columns not in known:
            count = max(len(columns), self.rows_for_full_rank(columns[:-1]))
            raising = self._rows_that_raise_rank(columns, count)
            while len(raising) < len(columns):
                count *= 2
                raising = self._rows_that_raise_rank(columns, count)
            known[columns] = raising[-1] + 1
        return known[columns]

    @cached_property
    def _full_ranks(self) -> dict[ColumnIndices, int]:
        return {(): 0}

    def _rows_that_raise_rank(self, columns: ColumnIndices, count: int) -> Sequence[int]:
        """Those of the first rows that raise the rank of these columns."""
        if count == len(columns) and self._are_independent_modulo_prime(columns, count):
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
        determinant_bits = sum(2 * self.bits[c] + n.bit_length() for c in columns[:n])
        return (self.bits[0] + determinant_bits) / WORD_BITS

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
        if self._are_independent_modulo_prime(leading, _TEST_ROWS_PER_COLUMN * len(self.table)):
            return frozenset(leading)
        return frozenset(self._solve(self.columns))

    def _are_independent_modulo_prime(self, columns: ColumnIndices, count: int) -> bool:
        """Test these columns on the first `count` rows, modulo a prime.

        Reducing modulo a prime raises no rank, so True proves them independent.
        """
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

    def gram_matrix(self) -> Sequence[Sequence[int | fmpz]]:
        """The inner product of each pair of columns."""
        data = fmpz_mat(list(self.table))
        return (data * data.transpose()).tolist()

    @cached_property
    def _gram(self) -> Sequence[Sequence[int | fmpz]]:
        return self.gram_matrix()

    def _solve(self, columns: ColumnIndices) -> dict[int, fmpq]:
        """Solve the normal equations. A row reduction's pivots are the independent columns."""
        k = len(columns)
        words = self.words(columns)
        work = k**3 * words + k * words**PRODUCT_EXPONENT + len(self) * k * words
        limits.REGRESSION_WORK.check(work / _SOLVING_DISCOUNT, "Use fewer regressors or decimals.")
        normal = fmpz_mat([[self._gram[i][j] for j in (*columns, 0)] for i in columns])
        reduced, denominator, rank = normal.rref()
        return {
            columns[j]: fmpq(reduced[i, k], denominator)
            for i, j in enumerate(pivots(reduced, rank))
        }
