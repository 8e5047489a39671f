"""The exact size and power of the tests of Examples 3 and 4."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain, combinations, pairwise
from math import comb, factorial, isqrt, perm, prod
from operator import add

from flint import arb, fmpq, fmpz

from exactmdl.codes import fair_coin_test
from exactmdl.complexity.denominators import common_denominator
from exactmdl.exact import (
    InvalidInput,
    Number,
    Real,
    brief,
    check_fraction_bits,
    deferred,
    hypergeometric_sum,
    limits,
    read_integer,
    read_list,
    read_probability,
    to_fmpq,
)

_Summary = tuple[tuple[int, ...], int]  # Of some rows: their column sums and product of brackets.


def fair_coin_power(n: Number, theta: Number) -> Real:
    """The probability that `fair_coin_test` rejects, on n tosses that are 1 with probability theta.

    >>> fair_coin_power(10, "3/4").as_fraction()
    Fraction(68945, 131072)
    """
    n, p = read_integer(n, "n"), to_fmpq(read_probability(theta, "theta"))
    limits.POWER_TOSSES.check(n)
    # D grows with C(n, ones), so the null stands from some count `least` up to n − least.
    # Hoeffding's C(n, n/2 − d) ≤ 2^n exp(−2d²/n) shows that it falls where 2d² > n ln(n + 1).
    far = max(n // 2 - isqrt(n * n.bit_length() // 2), 0)
    least = bisect_left(
        range(n // 2), True, far, key=lambda k: fair_coin_test([k, n - k]).accepts_null
    )
    if p in (0, 1) or least == 0:
        return Real(int(least > 0))
    p = min(p, 1 - p)
    ball, exact = partial(_accepted_ball, n, least, p), partial(_accepted, n, least, p)
    return 1 - deferred(ball, exact, name="P", key=("fair coin accepted", n, p))


def fair_coin_size(n: Number) -> Real:
    """The probability that `fair_coin_test` rejects a fair coin after n tosses.

    >>> fair_coin_size(10).as_fraction(), f"{fair_coin_size(1000):.4f}"
    (Fraction(7, 64), '0.0104')
    """
    return fair_coin_power(n, Fraction(1, 2))


def _accepted_ball(n: int, least: int, p: fmpq, precision: int) -> arb:
    """Σ C(n, k) p^k (1 − p)^(n−k) for k from least to n − least."""
    ways = arb(n + 1).lgamma() - arb(least + 1).lgamma() - arb(n - least + 1).lgamma()
    first = (ways + least * arb(p).log() + (n - least) * arb(1 - p).log()).exp()
    odds, rest = arb(p / (1 - p)), arb(1)
    for k in reversed(range(least, n - least)):
        rest = rest * odds * (n - k) / (k + 1) + 1
    return first * rest


def _accepted(n: int, least: int, p: fmpq) -> fmpq:
    """The same sum, exactly."""
    check_fraction_bits(n * (p.q - 1).bit_length())
    ones, zeros = p.p, p.q - p.p
    b, c = hypergeometric_sum(((n - k) * ones, (k + 1) * zeros) for k in range(least, n - least))
    return fmpq(fmpz.bin_uiui(n, least) * ones**least * zeros ** (n - least) * b // c, p.q**n)


def independence_power(n: Number, cells: Iterable[Iterable[Number]]) -> Real:
    """The probability that `independence_test` rejects, on n draws from these cell probabilities.

    It sums over every table of n counts.

    >>> independence_power(30, [["0.4", "0.1"], ["0.1", "0.4"]]).to_decimal(6)
    Decimal('0.974814')
    """
    n = read_integer(n, "n")
    rows = [_read_shares(row, f"cells[{i}]") for i, row in enumerate(read_list(cells, "cells"))]
    _require_whole([p for row in rows for p in row], "cells")
    if len({len(row) for row in rows}) > 1:
        raise InvalidInput(f"cells is {brief(rows)}, but its rows must be equally long.")
    if len(rows) < len(rows[0]):  # The test is symmetric, and short rows merge more tables.
        rows = [list(column) for column in zip(*rows, strict=True)]
    r, s = len(rows), len(rows[0])
    if s == 1:  # The two models are the same.
        return Real(0)
    unit = common_denominator(
        (p.denominator for p in chain(*rows)), partial(_check_tables, n, r * s)
    )
    weights = [[int(p * unit) for p in row] for row in rows]
    return Real(fmpq(_rejected_weight(n, weights), unit**n))


def independence_size(n: Number, rows: Iterable[Number], columns: Iterable[Number]) -> Real:
    """The probability that `independence_test` rejects when row and column are independent.

    It depends on the probabilities of the rows and of the columns.

    >>> f"{independence_size(20, ['1/2', '1/2'], ['1/4', '3/4']):.6f}"
    '0.157514'
    """
    n = read_integer(n, "n")
    down, across = _read_shares(rows, "rows"), _read_shares(columns, "columns")
    _require_whole(down, "rows")
    _require_whole(across, "columns")
    if min(len(down), len(across)) > 1:
        _check_tables(n, len(down) * len(across))
    return independence_power(n, [[p * q for q in across] for p in down])


def _check_tables(n: int, cells: int, unit_bits: int = 0) -> None:
    """A table's weight has n·unit_bits bits. Long ones take longer to multiply, and count more."""
    advice = "Use a smaller n or table, or probabilities with fewer digits."
    limits.POWER_CELLS.check(cells * max(n, cells), advice)
    tables = comb(min(n, 1000) + cells - 1, cells - 1)  # At n = 1000 any table is past the limit.
    limits.POWER_CELLS.check(cells * tables * max(1, n * unit_bits >> 12) ** 2, advice)


def _rejected_weight(n: int, weights: Sequence[Sequence[int]]) -> int:
    """Σ over the rejected tables of n!/Π n_ij! · Π weight^n_ij.

    P_I/P_F = Π_i [(n_i. + s − 1)!/((s − 1)! Π_j n_ij!)] · Π_j [(n_.j + r − 1)!/(r − 1)!] divided
    by (n + rs − 1)!/(rs − 1)!, and every bracket is an integer. The tables grow a row at a time.
    Those with the same column sums and the same product of row brackets have the same fate.
    """
    r, s = len(weights), len(weights[0])
    tables: Counter[_Summary] = Counter({((0,) * s, 1): 1})
    for row_weights in weights[:-1]:
        before, tables = tables, Counter()
        for summary, weight in _with_another_row(before, n, row_weights, last=False):
            tables[summary] += weight
    columns, whole = [perm(count + r - 1, count) for count in range(n + 1)], perm(n + r * s - 1, n)
    return sum(
        weight
        for (sums, brackets), weight in _with_another_row(tables, n, weights[-1], last=True)
        if brackets * prod(map(columns.__getitem__, sums)) < whole
    )


def _with_another_row(
    tables: Counter[_Summary], n: int, weights: Sequence[int], *, last: bool
) -> Iterator[tuple[_Summary, int]]:
    by_total = [list(_weighted_rows(total, weights)) for total in range(n + 1)]
    for (sums, brackets), weight in tables.items():
        left = n - sum(sums)
        for total in range(left if last else 0, left + 1):
            placed = weight * comb(left, total)
            for counts, bracket, row_weight in by_total[total]:
                yield (tuple(map(add, sums, counts)), brackets * bracket), placed * row_weight


def _weighted_rows(total: int, weights: Sequence[int]) -> Iterator[tuple[list[int], int, int]]:
    """Each possible row with this total: its counts, its bracket and its weight."""
    s = len(weights)
    for bars in combinations(range(total + s - 1), s - 1):
        counts = [b - a - 1 for a, b in pairwise((-1, *bars, total + s - 1))]
        ways = factorial(total) // prod(map(factorial, counts))
        if weight := ways * prod(map(pow, weights, counts)):
            yield counts, ways * comb(total + s - 1, total), weight


def _read_shares(values: Iterable[Number], name: str) -> list[Fraction]:
    return [read_probability(p, f"{name}[{i}]") for i, p in enumerate(read_list(values, name))]


def _require_whole(shares: Sequence[Fraction], name: str) -> None:
    if sum(shares) != 1:
        raise InvalidInput(f"{name} must sum to 1, but the sum is {brief(sum(shares))}.")
