"""A formula on columns of numbers, as a Ball with one entry for each row. There are three ways."""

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

TermPattern: TypeAlias = tuple[Value, Operation, Value]  # c, f and a of the terms c · f(x; a)
Stacks: TypeAlias = list[Any]  # Numbers with two axes: the x of several terms, and the rows


def _is_column(x: Value) -> bool:
    return isinstance(x, np.ndarray | Ball)


def _sorted_out(formula: Formula) -> tuple[dict[TermPattern, Stacks], list[Term]]:
    """The columns of each shape of term, and the terms of plain numbers or of two columns."""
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
    return rearranged(lambda *parts: np.concatenate(parts), *stacks)


def _stacked(columns: Vector) -> Ball:
    if isinstance(columns, StackedColumns):
        return Ball.of(columns.numbers)
    return Ball.of(_joined([x[None] for x in columns]))


def _pieces(stacks: Stacks) -> Stacks:
    """The same columns, in stacks of about BLOCK entries."""
    together = BLOCK // shape_of(stacks[0])[1] or 1
    stacks = stacks if together == 1 or len(stacks) == 1 else [_joined(stacks)]
    return [x[i : i + together] for x in stacks for i in range(0, shape_of(x)[0], together)]


@lru_cache(maxsize=256)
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
    """Evaluate each term afresh."""
    stacks, others = _sorted_out(formula)
    parts = [
        _times(summed(f, _pieces(columns), a, quick), c) for (c, f, a), columns in stacks.items()
    ]
    for c, f, xs, a in others:
        if a and _is_column(a[0]):
            parts.append(_times(OF_TWO_COLUMNS[f](_stacked(xs), _stacked(a), quick).sum(), c))
        elif _is_column(c):
            parts.append(by_series(Formula([(1, f, xs, a)]), False, quick) * c)
        else:
            parts.append(_times(_constant(f, tuple(xs), tuple(a)), c))
    ball = _sum(parts) if formula.divisor is None else _sum(parts) / formula.divisor
    return ball * _bits_in_a_nat() if in_bits else ball


@lru_cache(maxsize=8)
def _tables(uses: tuple[tuple[TermPattern, int], ...], size: int, in_bits: bool) -> Lookup:
    """Each shape of term at 0, …, size − 1, for a sum that uses it so many times."""
    blocks = np.split(np.arange(size), size // BLOCK or 1)
    tables = []
    for (c, f, a), _ in uses:
        terms = (Formula([(c, f, [n], [a])]) for n in blocks)
        tables.append(_joined([by_series(term, in_bits, quick=size > 2**16) for term in terms]))
    return Lookup(tables, [times for _, times in uses])


def by_lookup(formula: Formula, in_bits: bool, rows: int) -> Ball | None:
    """Look each term up, if the columns hold counts so small that tables pay on this many rows."""
    stacks, others = _sorted_out(formula)
    if not stacks:
        return None
    # Past 2^19 entries, reading from memory costs more than the series.
    most = min(max(2**17, rows), 2**19) // len(stacks)  # entries in each table
    if any(f == "log_nml_sum" for _, f, _ in stacks):
        most = min(most, rows)  # Each entry takes a step for every symbol.
    size = 1
    for columns in stacks.values():
        for x in columns:
            if isinstance(x, Ball) or (size := max(size, 1 << largest(x).bit_length())) > most:
                return None
    uses = tuple((shape, sum(map(len, columns))) for shape, columns in stacks.items())
    ball = _tables(uses, size, in_bits).sum(map(_pieces, stacks.values()))
    if others:
        ball += by_series(Formula(others), in_bits, quick=True)
    return ball if formula.divisor is None else ball / formula.divisor


def _known(x: ColumnNumbers) -> NDArray[Any]:
    """The numbers that are known exactly, and NaN, which equals nothing, for the others."""
    return np.where((x.low == 0) & (x.radius == 0), x.high, np.nan) if isinstance(x, Ball) else x


def by_cancellation(formula: Formula, rows: int) -> Ball:
    """Settle the rows in which equal terms cancel, as no ball around 0 can be rounded.

    Every operation but the logarithm is 0 at 0, so zeros may fill up the shorter side.
    """
    stacks, others = _sorted_out(formula)
    zero = np.full(rows, not others and all(f != "log" for _, f, _ in stacks))
    for c, f, a in {(abs(c), f, a) for c, f, a in stacks}:
        plus, minus = ([_known(x) for x in stacks.get((k, f, a), [])] for k in (c, -c))
        excess = sum(map(len, plus)) - sum(map(len, minus))
        (minus if excess > 0 else plus).append(np.zeros((abs(excess), rows), np.int64))
        added, taken = (np.sort(np.concatenate(side), axis=0) for side in (plus, minus))
        zero &= (added == taken).all(axis=0) & (added[0] >= 0)
    if formula.divisor is not None:
        divisor = Ball.of(formula.divisor).normalized()
        zero &= abs(divisor.high) > 2 * divisor.radius
    return Ball(np.zeros(rows), 0.0, np.where(zero, 0.0, np.inf))
