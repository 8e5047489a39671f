"""Contingency tables: G² and the test of independence."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain
from typing import Any

from exactmdl.codes import g_statistic, independence_test
from exactmdl.codes.tables import margins
from exactmdl.exact import LN2, Real
from exactmdl.verify.laws import never_negative
from exactmdl.verify.quantities.hypotheses import hypothesis_quantity
from exactmdl.verify.quantity import Quantity, Variant
from exactmdl.verify.sampling import ORDINARY, Region, Source, ladder

Rows = list[list[int]]

LARGEST = 10**9


def shape(source: Source) -> tuple[int, int]:
    return source.choice([(2, 2), (2, 2), (2, 3), (3, 2), (3, 3), (4, 3)])


def full(source: Source, size: int) -> tuple[Rows]:
    r, s = shape(source)
    return ([source.integers(1, max(2, 2 * size // (r * s)), s) for _ in range(r)],)


def sparse(source: Source, size: int) -> tuple[Rows]:
    """Every row and column is seen, but some cell is not."""
    [rows] = full(source, size)
    source.choice(rows)[source.integer(0, 1)] = 0
    return (rows,)


def unseen(source: Source, size: int) -> tuple[Rows]:
    """A row, a column or both are empty."""
    [rows] = full(source, size)
    column, row = source.choice([(True, False), (False, True), (True, True)])
    if column:
        at = source.integer(0, len(rows[0]))
        rows = [[*cells[:at], 0, *cells[at:]] for cells in rows]
    return (source.shuffled(rows + [[0] * len(rows[0])] * row),)


def lopsided(source: Source, size: int) -> tuple[Rows]:
    [rows] = full(source, 6)
    source.choice(rows)[source.integer(0, 1)] = size
    return (rows,)


def _independent(source: Source, size: int) -> tuple[Rows]:
    r, s = shape(source)
    most = max(2, 2 * math.isqrt(size // (r * s)))
    left, top = (source.integers((most + 1) // 2, most, length) for length in (r, s))
    return ([[a * b for b in top] for a in left],)


def _nearly_independent(source: Source, size: int) -> tuple[Rows]:
    [rows] = _independent(source, size)
    source.choice(rows)[0] += 1
    return (rows,)


def _ordinary(source: Source, size: int) -> tuple[Rows]:
    return source.choice([full, full, sparse])(source, size)


LARGE = Region("large", "factorials that overflow", full, ladder(200, LARGEST))
LOPSIDED = Region(
    "lopsided",
    "cancellation where one cell dwarfs the rest",
    lopsided,
    ladder(40, LARGEST),
    [([[200, 1], [2, 0]],)],
)
ORDINARY_TABLES = Region(
    ORDINARY, "the formula itself", _ordinary, range(6, 100, 3), [([[4, 0], [1, 3]],)]
)
REGIONS = (
    ORDINARY_TABLES,
    Region("empty margins", "a row or column of zeros", unseen, range(6, 60, 6)),
    Region(
        "independent",
        "a result that is exactly 0",
        _independent,
        ladder(60, 10**6),
        [([[1, 2], [3, 6]],)],
    ),
    Region(
        "nearly independent",
        "cancellation that goes below 0 or is clamped there",
        _nearly_independent,
        ladder(60, LARGEST),
        [([[4721, 4722], [4720, 4721]],)],
    ),
    LOPSIDED,
    LARGE,
)
TIES = Region(
    "ties",
    "exact ties where the null stands",
    examples=[
        (table,)
        for a, b, c, d in [(0, 1, 4, 2), (0, 0, 0, 1)]
        for rows in ([[a, b], [c, d]], [[b, a], [d, c]], [[a, c], [b, d]], [[c, a], [d, b]])
        for table in (rows, rows[::-1])
    ],
)


def _two_way(table: Sequence[Sequence[int]]) -> bool:
    return len(table) >= 2 and len(table[0]) >= 2 and any(chain(*table))


def _g(
    table: Rows, yates: str | None = None, empty: Fraction | float | None = None
) -> Real | float:
    if isinstance(empty, float) and 0 in chain(*table):
        return empty
    rows: Any = [[Fraction(cell or empty or 0) for cell in row] for row in table]
    if yates and len(rows) == len(rows[0]) == 2:
        (a, b), (c, d) = rows
        excess = (a * d - b * c) / sum(margins(rows)[0])
        step = min(abs(excess), Fraction(1, 2)) if yates == "clamped" else Fraction(1, 2)
        step *= (excess > 0) - (excess < 0)
        rows = [[a - step, b + step], [c + step, d - step]]
    # G² is homogeneous, so fractional cells can be scaled to whole ones.
    scale = math.lcm(*(cell.denominator for cell in chain(*rows)))
    return g_statistic([[cell * scale for cell in row] for row in rows]) / scale


QUANTITIES = (
    Quantity(
        "g_statistic",
        g_statistic,
        {"table": list[list[int]]},
        REGIONS,
        summary="G^2 = 2 sum o ln(o/e), to which an empty cell adds 0",
        conventions=[
            Variant(
                "Yates correction",
                "the cells of a 2 x 2 table move up to 1/2 towards independence",
                {"yates": "clamped"},
            ),
            Variant(
                "full Yates correction",
                "the cells of a 2 x 2 table move by 1/2, even past independence",
                {"yates": "full"},
            ),
            Variant("0.5 in empty cells", "margins include it", {"empty": Fraction(1, 2)}),
        ],
        mistakes=[
            Variant("NaN on an empty cell", "0 ln 0 is not taken as 0", {"empty": math.nan}),
            Variant("factor 2 left out", "it gives G^2 / 2", scale=Real("1/2")),
            Variant("log2 in place of ln", "it gives G^2 / ln 2", scale=1 / LN2),
        ],
        formula=_g,
        laws=[never_negative("G^2")],
        domain=_two_way,
        cancels=True,
    ),
    hypothesis_quantity(
        independence_test,
        {"table": list[list[int]]},
        [*REGIONS[:2], TIES, *REGIONS[3:]],
        _two_way,
    ),
)
