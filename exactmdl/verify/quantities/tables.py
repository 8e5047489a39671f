"""Contingency tables: G², the entropies and the test of independence."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import Any

from exactmdl import codes
from exactmdl.exact import LN2, Real, total
from exactmdl.verify.inputs.regions import ORDINARY, Region, Source, ladder
from exactmdl.verify.quantities.closed_forms import closed_form, instead, on
from exactmdl.verify.quantities.counts import BASE_10
from exactmdl.verify.quantities.hypotheses import hypothesis_quantity, last_accepted
from exactmdl.verify.quantities.laws import never_negative
from exactmdl.verify.quantities.quantity import LENGTH_CONVENTIONS, Variant

CountRows = list[list[int]]

LARGEST = 10**9


def shape(source: Source) -> tuple[int, int]:
    return source.choice([(2, 2), (2, 2), (2, 3), (3, 2), (3, 3), (4, 3)])


def full(source: Source, size: int) -> tuple[CountRows]:
    r, s = shape(source)
    return ([source.integers(1, max(2, 2 * size // (r * s)), s) for _ in range(r)],)


def sparse(source: Source, size: int) -> tuple[CountRows]:
    """Every row and column is seen, but some cell is not."""
    [rows] = full(source, size)
    source.choice(rows)[source.integer(0, 1)] = 0
    return (rows,)


def unseen(source: Source, size: int) -> tuple[CountRows]:
    """A row, a column or both are empty."""
    [rows] = full(source, size)
    column, row = source.choice([(True, False), (False, True), (True, True)])
    if column:
        at = source.integer(0, len(rows[0]))
        rows = [[*cells[:at], 0, *cells[at:]] for cells in rows]
    return (source.shuffled(rows + [[0] * len(rows[0])] * row),)


def lopsided(source: Source, size: int) -> tuple[CountRows]:
    [rows] = full(source, 6)
    source.choice(rows)[source.integer(0, 1)] = size
    return (rows,)


def _independent(source: Source, size: int) -> tuple[CountRows]:
    r, s = shape(source)
    most = max(2, 2 * math.isqrt(size // (r * s)))
    left, top = (source.integers((most + 1) // 2, most, length) for length in (r, s))
    return ([[a * b for b in top] for a in left],)


def _nearly_independent(source: Source, size: int) -> tuple[CountRows]:
    [rows] = _independent(source, size)
    source.choice(rows)[0] += 1
    return (rows,)


def _ordinary(source: Source, size: int) -> tuple[CountRows]:
    return source.choice([full, full, sparse])(source, size)


def _wide(source: Source, length: int) -> tuple[CountRows]:
    r, s = source.choice([(length, 2), (2, length), (length, 3), (min(length, 12),) * 2])
    return ([source.integers(0, 4, s) for _ in range(r)],)


def _closest(source: Source, size: int) -> tuple[CountRows]:
    """No table with such margins is nearer to independence, as the determinant is 1."""
    a = size // 4
    return ([[a + 1, a], [a + 2, a + 1]],)


def _near_threshold(source: Source, size: int) -> tuple[CountRows]:
    a, b = source.integers(size // 8 + 1, size // 4 + 1, 2)
    test = codes.independence_test
    d = last_accepted(lambda d: test([[a + d, a - d], [b, b]]), 0, a) + source.integer(0, 1)
    return ([[a + d, a - d], [b, b]],)


WIDE = Region(
    "wide", "a buffer for a few rows or columns", _wide, [*range(5, 34)] * 2, further=True
)
HUGE = Region(
    "huge", "products that overflow 64 bits", full, ladder(2 * LARGEST, 10**15), further=True
)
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
    WIDE,
    HUGE,
    Region("closest", "the worst cancellation", _closest, ladder(8, 4 * 10**15), further=True),
)
THRESHOLD = Region(
    "threshold", "a decision on a near-tie", _near_threshold, ladder(40, LARGEST), further=True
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
    return len(table) >= 2 and len(table[0]) >= 2


def _of_one_shape(tables: Sequence[Sequence[Sequence[int]]]) -> bool:
    shapes = {(len(table), len(row)) for table in tables for row in table}
    return len(shapes) == 1 and all(map(_two_way, tables))


def _g(
    table: CountRows, yates: str | None = None, empty: Fraction | float | None = None
) -> Real | float:
    if isinstance(empty, float) and 0 in chain(*table):
        return empty
    rows: Any = [[Fraction(cell or empty or 0) for cell in row] for row in table]
    if yates and len(rows) == len(rows[0]) == 2:
        (a, b), (c, d) = rows
        excess = (a * d - b * c) / max(a + b + c + d, 1)
        step = min(abs(excess), Fraction(1, 2)) if yates == "clamped" else Fraction(1, 2)
        step *= (excess > 0) - (excess < 0)
        rows = [[a - step, b + step], [c + step, d - step]]
    # G² is homogeneous, so fractional cells can be scaled to whole ones.
    scale = math.lcm(*(cell.denominator for cell in chain(*rows)))
    return codes.g_statistic([[cell * scale for cell in row] for row in rows]) / scale


def _information(table: CountRows, yates: str) -> Real | float:
    """The mutual information is G² / 2n, in nats."""
    return _g(table, yates) / (2 * sum(chain(*table)) * LN2)


def turned(table: CountRows) -> CountRows:
    return list(map(list, zip(*table, strict=True)))


def _entropy(counts: Any) -> Real:
    return codes.entropy(list(counts)).bits


def _stratified(region: Region) -> Region:
    """Up to four tables of one shape, some of them empty."""
    one_table: Any = region.draw

    def draw(source: Source, size: int) -> tuple[list[CountRows]]:
        [first] = one_table(source, size)
        mirrored = [row[::-1] for row in source.shuffled(first)]
        others = [first, mirrored, [[0] * len(first[0])] * len(first)]
        return (
            source.shuffled([first, *(source.choice(others) for _ in range(source.integer(0, 3)))]),
        )

    sizes = [size for size in region.sizes if size < LARGEST // 4]
    return replace(region, draw=draw, sizes=sizes, examples=[([t],) for (t,) in region.examples])


def _pooled(tables: list[CountRows]) -> Real:
    rows = zip(*tables, strict=True)
    return codes.g_statistic([list(map(sum, zip(*row, strict=True))) for row in rows])


def _nan_on_empty(tables: list[CountRows]) -> Real | float:
    is_full = all(any(chain(*table)) for table in tables)
    return codes.conditional_g_statistic(tables) if is_full else math.nan


of_table = partial(
    closed_form, arguments={"table": list[list[int]]}, regions=REGIONS, domain=_two_way
)
YATES = (
    (
        "Yates correction",
        "the cells of a 2 x 2 table move up to 1/2 towards independence",
        "clamped",
    ),
    (
        "full Yates correction",
        "the cells of a 2 x 2 table move by 1/2, even past independence",
        "full",
    ),
)
G_MISTAKES = (
    Variant("factor 2 left out", "it gives G^2 / 2", scale=Real("1/2")),
    Variant("log2 in place of ln", "it gives G^2 / ln 2", scale=1 / LN2),
)

QUANTITIES = (
    of_table(
        codes.g_statistic,
        "G^2 = 2 sum o ln(o/e), to which an empty cell adds 0",
        unit="",
        conventions=[
            *(Variant(name, meaning, {"yates": how}) for name, meaning, how in YATES),
            Variant("0.5 in empty cells", "margins include it", {"empty": Fraction(1, 2)}),
        ],
        mistakes=[
            Variant("NaN on an empty cell", "0 ln 0 is not taken as 0", {"empty": math.nan}),
            *G_MISTAKES,
        ],
        formula=_g,
        laws=[never_negative("G^2")],
    ),
    of_table(
        codes.conditional_g_statistic,
        "the sum of G^2 over strata, to which an empty one adds 0",
        unit="",
        arguments={"tables": list[list[list[int]]]},
        regions=[_stratified(region) for region in REGIONS if region is not HUGE],
        conventions=(),
        mistakes=[
            instead("NaN on an empty stratum", "it should add 0", _nan_on_empty),
            instead("strata pooled", "it is G^2 of their sum", _pooled),
            *G_MISTAKES,
        ],
        laws=[never_negative("G^2")],
        domain=_of_one_shape,
    ),
    of_table(
        codes.conditional_entropy,
        "H(column given row), for each observation",
        conventions=[
            *LENGTH_CONVENTIONS,
            BASE_10,
            on("row given column", "the table is transposed", turned),
        ],
        mistakes=[
            instead(
                "joint entropy", "H(row) is not subtracted", lambda table: _entropy(chain(*table))
            ),
            instead(
                "rows not weighted",
                "it is the plain mean of their entropies",
                lambda table: total(map(_entropy, filter(any, table))) / len(table),
            ),
        ],
        per_symbol=True,
    ),
    of_table(
        codes.mutual_information,
        "I(row; column), for each observation",
        conventions=[
            *LENGTH_CONVENTIONS,
            BASE_10,
            instead(
                "for all observations",
                "it is n times as large",
                lambda table: codes.mutual_information(table) * sum(chain(*table)),
            ),
            *(instead(name, text, partial(_information, yates=how)) for name, text, how in YATES),
        ],
        mistakes=[
            instead(
                "NaN on an empty cell",
                "0 ln 0 is not taken as 0",
                lambda table: math.nan if 0 in chain(*table) else codes.mutual_information(table),
            )
        ],
        per_symbol=True,
    ),
    hypothesis_quantity(
        codes.independence_test,
        {"table": list[list[int]]},
        [*REGIONS[:2], TIES, *REGIONS[3:8], THRESHOLD],
        _two_way,
    ),
)
