"""A formula on columns of numbers, as a Ball with one entry for each row."""

from collections import defaultdict
from functools import cache, lru_cache
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

from exactmdl.arrays.balls import TINY, Ball, Doubles, U
from exactmdl.arrays.operations import OPERATIONS
from exactmdl.codes.evaluation import real
from exactmdl.codes.terms import Formula, Term, Value
from exactmdl.exact import LN2

BLOCK = 2**14  # entries that are worked on together, so that they stay in the processor's cache

Kind: TypeAlias = tuple[Value, str, Value]  # a coefficient, an operation and its parameter


def _is_column(x: Value) -> bool:
    return isinstance(x, np.ndarray | Ball)


def _sorted_out(formula: Formula) -> tuple[dict[Kind, list[Value]], list[Term]]:
    """The columns that each kind of term is applied to, and the terms of plain numbers."""
    columns: dict[Kind, list[Value]] = defaultdict(list)
    constants = []
    for term in formula.terms:
        c, operation, xs, parameters = term
        if not (xs and _is_column(xs[0])):
            constants.append(term)
            continue
        for x, a in zip(xs, parameters or [None] * len(xs), strict=True):
            columns[c, operation, a].append(x)
    return columns, constants


@lru_cache(maxsize=256)
def _constant(operation: Any, xs: tuple[Value, ...], parameters: tuple[Value, ...]) -> Ball:
    return Ball.of(real(Formula([(1, operation, xs, parameters)])))


@cache
def _bits_in_a_nat() -> Ball:
    return Ball.of(1 / LN2)


def _times(ball: Ball, c: Value) -> Ball:
    if not _is_column(c) and abs(c) in (1, 2):  # These factors round nothing.
        return (
            ball
            if c == 1
            else Ball(ball.high * int(c), ball.low * int(c), ball.radius * abs(int(c)))
        )
    return ball * Ball.of(c)


def _argument(x: Value) -> Ball:
    return x.normalized() if isinstance(x, Ball) else Ball.of(x)


def _sum_over(columns: list[Value], operation: str, a: Value, quick: bool) -> Ball:
    """Σ f(x; a). Short columns are stacked, so that a wide alphabet is no loop in Python."""
    f, first = OPERATIONS[operation], _argument(columns[0])
    together = BLOCK // len(first.high)
    if together < 4 or len(columns) == 1:
        return sum((f(_argument(x), a, quick) for x in columns[1:]), f(first, a, quick))
    stacks = (_stacked(columns[i : i + together]) for i in range(0, len(columns), together))
    return sum((f(stack, a, quick).sum() for stack in stacks), Ball.of(0))


def _stacked(columns: list[Value]) -> Ball:
    if isinstance(columns[0], Ball):
        return Ball(*map(np.array, zip(*columns, strict=True))).normalized()
    return Ball.of(np.array(columns))


def by_series(formula: Formula, in_bits: bool, quick: bool) -> Ball:
    """Evaluate each term afresh."""
    columns, constants = _sorted_out(formula)
    parts = [_times(_sum_over(xs, f, a, quick), c) for (c, f, a), xs in columns.items()]
    parts += [_times(_constant(f, tuple(x), tuple(a)), c) for c, f, x, a in constants]
    ball = sum(parts[1:], parts[0])
    if formula.divisor is not None:
        ball /= formula.divisor
    return ball * _bits_in_a_nat() if in_bits else ball


@lru_cache(maxsize=8)
def _tables(
    kinds: tuple[tuple[Kind, int], ...], size: int, in_bits: bool
) -> tuple[list[tuple[Doubles, Doubles]], float]:
    """Each kind of term at 0, …, size − 1, as high and low parts, and the radius of their sum.

    The high parts are multiples of one unit, and any sum of them is below 2^53 units, so it is
    exact. The low parts are at most a unit each, and each addition rounds a sum of them.
    """
    n = np.arange(size)
    balls = []
    for (c, f, a), _ in kinds:
        blocks = (Formula([(c, f, [n[i : i + BLOCK]], [a])]) for i in range(0, size, BLOCK))  # type: ignore[list-item]
        parts = zip(
            *(by_series(block, in_bits, quick=size > 2**16) for block in blocks), strict=True
        )
        balls.append(Ball(*map(np.concatenate, parts)).normalized())
    uses = [times for _, times in kinds]
    largest = sum(times * ball.size().max() for times, ball in zip(uses, balls, strict=True))
    unit = 2.0 ** (np.frexp(largest + 1)[1] - 52)
    highs = [np.rint(ball.high / unit) * unit for ball in balls]
    lows = [(ball.high - high) + ball.low for ball, high in zip(balls, highs, strict=True)]
    inherited = sum(times * ball.radius.max() for times, ball in zip(uses, balls, strict=True))
    radius = inherited + sum(uses) ** 2 * U * unit + TINY
    return list(zip(highs, lows, strict=True)), radius


def by_lookup(formula: Formula, in_bits: bool, rows: int) -> Ball | None:
    """Look each term up, if the columns hold counts so small that tables pay on this many rows."""
    columns, constants = _sorted_out(formula)
    # Past 2^19 entries, reading from memory costs more than the series.
    most = min(max(2**17, rows), 2**19) // (len(columns) or 1)  # entries in each table
    size = 1
    for x in chain.from_iterable(columns.values()):
        if (size := max(size, 1 << int(x.max()).bit_length())) > most:
            return None
    tables, radius = _tables(tuple((kind, len(xs)) for kind, xs in columns.items()), size, in_bits)
    high = low = 0.0
    for (highs, lows), xs in zip(tables, columns.values(), strict=True):
        for x in xs:
            high += highs.take(x, mode="wrap")
            low += lows.take(x, mode="wrap")
    ball = Ball(high, low, radius)
    if constants:
        ball += by_series(Formula(constants), in_bits, quick=False)
    return ball if formula.divisor is None else ball / formula.divisor
