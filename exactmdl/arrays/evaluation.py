"""Evaluating a formula on columns of numbers, as a Ball with one entry for each row.

`by_series` takes any formula. `by_lookup` is faster, but needs small counts. `by_cancellation`
finds only the rows whose value is exactly 0.
"""

from collections import defaultdict
from functools import cache, lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactmdl.arrays.columns import ColumnNumbers, StackedColumns, rearranged, shape_of
from exactmdl.arrays.operations import OF_TWO_COLUMNS, largest, summed
from exactmdl.codes.evaluation import real
from exactmdl.codes.terms import Formula, Operation, Term, Value, Vector
from exactmdl.exact import LN2
from exactmdl.filters.balls import Ball
from exactmdl.filters.lookup import Lookup

BLOCK = 2**14  # entries that are worked on together, so that they stay in the processor's cache

# A lookup table pays if it has fewer entries than there are rows. Tables are cached, so this many
# entries are allowed however few the rows are. More would slow the first call.
_TABLE_ENTRIES_ALWAYS_ALLOWED = 2**17
_MOST_TABLE_ENTRIES = 2**19  # Past this, reading from memory costs more than the series.
# A table up to this size is made by the careful series, so that its sums can be rounded more often.
# A larger one would take too long.
_LARGEST_CAREFUL_TABLE = 2**16
_CACHED_TABLES = 8  # few, as one formula's tables take up to some megabytes
_CACHED_CONSTANTS = 256  # A formula has only a few, so this holds those of many formulas.

TermPattern: TypeAlias = tuple[Value, Operation, Value]  # c, f and a of the terms c · f(x; a)
# A stack is an array of integers or balls with two axes: the x of several terms, and the rows.
Stacks: TypeAlias = list[Any]


def _is_column(x: Value) -> bool:
    return isinstance(x, np.ndarray | Ball)


def _group_terms(formula: Formula) -> tuple[dict[TermPattern, Stacks], list[Term]]:
    """Stack the columns x of the terms that share a pattern. Return those, and the other terms.

    The others have no column x, or have a column as their coefficient or parameter.
    """
    stacks: dict[TermPattern, Stacks] = defaultdict(list)
    others: list[Term] = []
    for term in formula.terms:
        c, f, xs, parameters = term
        a = parameters[0] if parameters else None
        if _is_column(c) or not len(xs) or _is_column(a):
            others.append(term)
        elif isinstance(xs, StackedColumns) and parameters.count(a) == len(parameters):
            stacks[c, f, a].append(xs.numbers)
        else:
            for x, a in zip(xs, parameters or [None] * len(xs), strict=True):
                if _is_column(x):
                    stacks[c, f, a].append(x[None])
                else:
                    others.append((c, f, (x,), (a,) if parameters else ()))
    return stacks, others


def _joined(stacks: Stacks) -> Any:
    """Concatenate stacks, which must all hold integers or all hold balls."""
    return rearranged(lambda *parts: np.concatenate(parts), *stacks)


def _stacked(columns: Vector) -> Ball:
    if isinstance(columns, StackedColumns):
        return Ball.of(columns.numbers)
    return Ball.of(_joined([x[None] for x in columns]))


def _in_blocks(stacks: Stacks) -> Stacks:
    """Return the same columns, in stacks of about BLOCK entries."""
    rows = shape_of(stacks[0])[1]
    together = max(BLOCK // rows, 1)
    if together > 1 and len(stacks) > 1:
        stacks = [_joined(stacks)]
    blocks = []
    for stack in stacks:
        blocks += [stack[i : i + together] for i in range(0, shape_of(stack)[0], together)]
    return blocks


@lru_cache(maxsize=_CACHED_CONSTANTS)
def _constant(f: Operation, xs: tuple[Value, ...], parameters: tuple[Value, ...]) -> Ball:
    return Ball.of(real(Formula([(1, f, xs, parameters)])))


@cache
def _bits_in_a_nat() -> Ball:
    return Ball.of(1 / LN2)


def _times(ball: Ball, c: Value) -> Ball:
    if _is_column(c) or c.denominator != 1:
        return ball * Ball.of(c)
    return ball if c == 1 else ball * int(c)


def _sum(balls: list[Ball]) -> Ball:
    return sum(balls[1:], balls[0])


def by_series(formula: Formula, in_bits: bool, quick: bool) -> Ball:
    """Compute each term from its series, at the quick or the careful accuracy of `operations`."""
    stacks, others = _group_terms(formula)
    parts = [
        _times(summed(f, _in_blocks(columns), a, quick), c) for (c, f, a), columns in stacks.items()
    ]
    for c, f, xs, a in others:
        if a and _is_column(a[0]):
            parts.append(_times(OF_TWO_COLUMNS[f](_stacked(xs), _stacked(a), quick).sum(), c))
        elif _is_column(c):
            parts.append(by_series(Formula([(1, f, xs, a)]), False, quick) * c)
        else:
            parts.append(_times(_constant(f, tuple(xs), tuple(a)), c))
    ball = _sum(parts)
    if formula.divisor is not None:
        ball = ball / formula.divisor
    return ball * _bits_in_a_nat() if in_bits else ball


@lru_cache(maxsize=_CACHED_TABLES)
def _tables(uses: tuple[tuple[TermPattern, int], ...], size: int, in_bits: bool) -> Lookup:
    """Tabulate each pattern at x = 0, …, size − 1. `uses` says how often a sum has each."""
    blocks = np.split(np.arange(size), max(size // BLOCK, 1))
    quick = size > _LARGEST_CAREFUL_TABLE
    tables = []
    for (c, f, a), _ in uses:
        terms = (Formula([(c, f, [n], [a])]) for n in blocks)
        tables.append(_joined([by_series(term, in_bits, quick) for term in terms]))
    return Lookup(tables, [times for _, times in uses])


def _table_size(stacks: dict[TermPattern, Stacks], rows: int) -> int | None:
    """Return the least power of 2 above all counts, or None if tables so long would not pay."""
    entries = min(max(_TABLE_ENTRIES_ALWAYS_ALLOWED, rows), _MOST_TABLE_ENTRIES)
    most = entries // len(stacks)
    if any(f == "log_nml_sum" for _, f, _ in stacks):
        most = min(most, rows)  # Each entry takes a step for every symbol.
    size = 1
    for columns in stacks.values():
        for x in columns:
            if isinstance(x, Ball):
                return None
            size = max(size, 1 << largest(x).bit_length())
            if size > most:
                return None
    return size


def by_lookup(formula: Formula, in_bits: bool, rows: int) -> Ball | None:
    """Look each term up in a table. Return None if the counts are too large for so many rows."""
    stacks, others = _group_terms(formula)
    if not stacks:
        return None
    size = _table_size(stacks, rows)
    if size is None:
        return None
    uses = tuple((pattern, sum(map(len, columns))) for pattern, columns in stacks.items())
    ball = _tables(uses, size, in_bits).sum(map(_in_blocks, stacks.values()))
    if others:
        ball += by_series(Formula(others), in_bits, quick=True)
    return ball if formula.divisor is None else ball / formula.divisor


def _exact_or_nan(x: ColumnNumbers) -> NDArray[np.int64 | np.float64]:
    """Return the numbers that are known exactly, and NaN, which equals nothing, for the others."""
    if not isinstance(x, Ball):
        return x
    return np.where((x.low == 0) & (x.radius == 0), x.high, np.nan)


def by_cancellation(formula: Formula, rows: int) -> Ball:
    """Return an exact 0 for each row whose terms cancel in pairs, and no bound for the others.

    A ball around 0 cannot be rounded, so without this such rows would all need the exact path.
    """
    stacks, others = _group_terms(formula)
    can_cancel = not others and all(f != "log" for _, f, _ in stacks)
    is_zero = np.full(rows, can_cancel)
    for c, f, a in {(abs(c), f, a) for c, f, a in stacks}:
        plus = [_exact_or_nan(x) for x in stacks.get((c, f, a), [])]
        minus = [_exact_or_nan(x) for x in stacks.get((-c, f, a), [])]
        # Every operation but the logarithm is 0 at 0, so zeros may fill up the shorter side.
        excess = sum(map(len, plus)) - sum(map(len, minus))
        shorter = minus if excess > 0 else plus
        shorter.append(np.zeros((abs(excess), rows), np.int64))
        added = np.sort(np.concatenate(plus), axis=0)
        taken = np.sort(np.concatenate(minus), axis=0)
        is_zero &= (added == taken).all(axis=0) & (added[0] >= 0)
    if formula.divisor is not None:  # It must surely not be 0.
        divisor = Ball.of(formula.divisor).normalized()
        is_zero &= abs(divisor.high) > 2 * divisor.radius
    return Ball(np.zeros(rows), 0.0, np.where(is_zero, 0.0, np.inf))
