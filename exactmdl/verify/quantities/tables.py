"""Contingency tables: G², the entropies and the test of independence."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain

from exactmdl import codes
from exactmdl.exact import LN2, Real, total
from exactmdl.verify.inputs.regions import ORDINARY, Region, Source, converted_draw, ladder
from exactmdl.verify.quantities.closed_forms import closed_form, edited_input, other_formula
from exactmdl.verify.quantities.counts import BASE_10
from exactmdl.verify.quantities.hypotheses import hypothesis_quantity, last_accepted
from exactmdl.verify.quantities.laws import never_negative
from exactmdl.verify.quantities.quantity import LENGTH_CONVENTIONS, Variant

CountRows = list[list[int]]

LARGEST = 10**9  # Up to this total, the product of two margins fits a signed 64-bit integer.
LARGEST_SQUARE = 12  # The side of a square table that is drawn, as its cost grows with its cells.
MOST_STRATA = 4  # Enough to mix full, reordered and empty strata, and each adds to the cost.


def _shape(source: Source) -> tuple[int, int]:
    return source.choice([(2, 2), (2, 2), (2, 3), (3, 2), (3, 3), (4, 3)])


def full_table(source: Source, size: int) -> tuple[CountRows]:
    """Draw a table with no empty cell, whose total is about `size`."""
    r, s = _shape(source)
    most = max(2, 2 * size // (r * s))
    return ([source.integers(1, most, s) for _ in range(r)],)


def with_empty_cell(source: Source, size: int) -> tuple[CountRows]:
    """Draw a table in which every row and column is seen, but one cell is not."""
    [rows] = full_table(source, size)
    row = source.choice(rows)
    row[source.integer(0, 1)] = 0
    return (rows,)


def with_empty_margin(source: Source, size: int) -> tuple[CountRows]:
    """Draw a table in which a row, a column or both are empty."""
    [rows] = full_table(source, size)
    empty = source.choice(["column", "row", "both"])
    if empty in ("column", "both"):
        at = source.integer(0, len(rows[0]))
        rows = [[*cells[:at], 0, *cells[at:]] for cells in rows]
    if empty in ("row", "both"):
        rows.append([0] * len(rows[0]))
    return (source.shuffled(rows),)


def _lopsided(source: Source, size: int) -> tuple[CountRows]:
    [rows] = full_table(source, size=6)
    row = source.choice(rows)
    row[source.integer(0, 1)] = size
    return (rows,)


def _independent(source: Source, size: int) -> tuple[CountRows]:
    """Draw an outer product, whose rows and columns are exactly independent."""
    r, s = _shape(source)
    most = max(2, 2 * math.isqrt(size // (r * s)))
    least = (most + 1) // 2
    left = source.integers(least, most, r)
    top = source.integers(least, most, s)
    return ([[a * b for b in top] for a in left],)


def _nearly_independent(source: Source, size: int) -> tuple[CountRows]:
    [rows] = _independent(source, size)
    source.choice(rows)[0] += 1
    return (rows,)


def _ordinary(source: Source, size: int) -> tuple[CountRows]:
    draw = source.choice([full_table, full_table, with_empty_cell])
    return draw(source, size)


def _wide(source: Source, length: int) -> tuple[CountRows]:
    side = min(length, LARGEST_SQUARE)
    r, s = source.choice([(length, 2), (2, length), (length, 3), (side, side)])
    return ([source.integers(0, 4, s) for _ in range(r)],)


def _closest(source: Source, size: int) -> tuple[CountRows]:
    """Return a table with the determinant 1. None with such margins is nearer to independence."""
    a = size // 4
    return ([[a + 1, a], [a + 2, a + 1]],)


def _near_threshold(source: Source, size: int) -> tuple[CountRows]:
    """Draw one of the two tables between which the test of independence changes its decision."""
    a, b = source.integers(size // 8 + 1, size // 4 + 1, 2)

    def table(d: int) -> CountRows:
        return [[a + d, a - d], [b, b]]

    last = last_accepted(lambda d: codes.independence_test(table(d)), 0, a)
    return (table(last + source.integer(0, 1)),)


WIDE = Region(
    "wide", "a buffer for a few rows or columns", _wide, [*range(5, 34)] * 2, further=True
)
HUGE = Region(
    "huge", "products that overflow 64 bits", full_table, ladder(2 * LARGEST, 10**15), further=True
)
LARGE = Region("large", "factorials that overflow", full_table, ladder(200, LARGEST))
LOPSIDED = Region(
    "lopsided",
    "cancellation where one cell dwarfs the rest",
    _lopsided,
    ladder(40, LARGEST),
    [([[200, 1], [2, 0]],)],
)
ORDINARY_TABLES = Region(
    ORDINARY, "the formula itself", _ordinary, range(6, 100, 3), [([[4, 0], [1, 3]],)]
)
EMPTY_MARGINS = Region(
    "empty margins", "a row or column of zeros", with_empty_margin, range(6, 60, 6)
)
NEARLY_INDEPENDENT = Region(
    "nearly independent",
    "cancellation that goes below 0 or is clamped there",
    _nearly_independent,
    ladder(60, LARGEST),
    [([[4721, 4722], [4720, 4721]],)],
)
REGIONS = (
    ORDINARY_TABLES,
    EMPTY_MARGINS,
    Region(
        "independent",
        "a result that is exactly 0",
        _independent,
        ladder(60, 10**6),
        [([[1, 2], [3, 6]],)],
    ),
    NEARLY_INDEPENDENT,
    LOPSIDED,
    LARGE,
    WIDE,
    HUGE,
    Region("closest", "the worst cancellation", _closest, ladder(8, 4 * 10**15), further=True),
)
THRESHOLD = Region(
    "threshold", "a decision on a near-tie", _near_threshold, ladder(40, LARGEST), further=True
)
# Two tables on which the test is an exact tie, each with its rows and columns in every order, and
# transposed.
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


def _yates_corrected(rows: list[list[Fraction]], how: str) -> list[list[Fraction]]:
    """Move the cells of a 2 × 2 table by 1/2 towards independence, and not past it if "clamped"."""
    (a, b), (c, d) = rows
    determinant = a * d - b * c
    if determinant == 0:
        return rows
    excess = determinant / max(a + b + c + d, Fraction(1))  # of a over its expected count
    distance = min(abs(excess), Fraction(1, 2)) if how == "clamped" else Fraction(1, 2)
    step = distance if excess > 0 else -distance
    return [[a - step, b + step], [c + step, d - step]]


def _g(table: CountRows, yates: str | None = None, empty: Fraction | float = 0) -> Real | float:
    """Return G² with `empty` in each empty cell. If that is NaN, any such cell makes G² NaN."""
    if isinstance(empty, float) and 0 in chain(*table):
        return empty
    rows = [[Fraction(cell if cell else empty) for cell in row] for row in table]
    if yates and len(rows) == len(rows[0]) == 2:
        rows = _yates_corrected(rows, yates)
    # G² is homogeneous, so fractional cells can be scaled to whole ones.
    scale = math.lcm(*(cell.denominator for cell in chain(*rows)))
    return codes.g_statistic([[cell * scale for cell in row] for row in rows]) / scale


def _information(table: CountRows, yates: str) -> Real | float:
    """The mutual information is G² / 2n, in nats."""
    return _g(table, yates) / (2 * sum(chain(*table)) * LN2)


def transposed_rows(table: CountRows) -> CountRows:
    return list(map(list, zip(*table, strict=True)))


def _entropy(counts: Iterable[int]) -> Real:
    return codes.entropy(list(counts)).bits


def _stratified(region: Region) -> Region:
    """Return the region with a few tables of one shape in place of each table. Some are empty."""

    def strata(source: Source, first: CountRows) -> tuple[list[CountRows]]:
        reordered = [row[::-1] for row in source.shuffled(first)]
        empty = [[0] * len(first[0])] * len(first)
        count = source.integer(0, MOST_STRATA - 1)
        others = [source.choice([first, reordered, empty]) for _ in range(count)]
        return (source.shuffled([first, *others]),)

    sizes = [size for size in region.sizes if size < LARGEST // MOST_STRATA]
    examples = [([table],) for (table,) in region.examples]
    return replace(region, draw=converted_draw(region, strata), sizes=sizes, examples=examples)


def _pooled(tables: list[CountRows]) -> Real:
    """Return G² of the sum of the tables."""
    rows = zip(*tables, strict=True)
    return codes.g_statistic([list(map(sum, zip(*row, strict=True))) for row in rows])


def _nan_on_empty(tables: list[CountRows]) -> Real | float:
    is_full = all(any(chain(*table)) for table in tables)
    return codes.conditional_g_statistic(tables) if is_full else math.nan


table_quantity = partial(
    closed_form, arguments={"table": list[list[int]]}, regions=REGIONS, domain=_two_way
)
# The name of each correction, its meaning, and its value of the option `yates`.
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
    table_quantity(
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
    table_quantity(
        codes.conditional_g_statistic,
        "the sum of G^2 over strata, to which an empty one adds 0",
        unit="",
        arguments={"tables": list[list[list[int]]]},
        regions=[_stratified(region) for region in REGIONS if region is not HUGE],
        conventions=(),
        mistakes=[
            other_formula("NaN on an empty stratum", "it should add 0", _nan_on_empty),
            other_formula("strata pooled", "it is G^2 of their sum", _pooled),
            *G_MISTAKES,
        ],
        laws=[never_negative("G^2")],
        domain=_of_one_shape,
    ),
    table_quantity(
        codes.conditional_entropy,
        "H(column given row), for each observation",
        conventions=[
            *LENGTH_CONVENTIONS,
            BASE_10,
            edited_input("row given column", "the table is transposed", transposed_rows),
        ],
        mistakes=[
            other_formula(
                "joint entropy", "H(row) is not subtracted", lambda table: _entropy(chain(*table))
            ),
            other_formula(
                "rows not weighted",
                "it is the plain mean of their entropies",
                lambda table: total(map(_entropy, filter(any, table))) / len(table),
            ),
        ],
        per_symbol=True,
    ),
    table_quantity(
        codes.mutual_information,
        "I(row; column), for each observation",
        conventions=[
            *LENGTH_CONVENTIONS,
            BASE_10,
            other_formula(
                "for all observations",
                "it is n times as large",
                lambda table: codes.mutual_information(table) * sum(chain(*table)),
            ),
            *(
                other_formula(name, text, partial(_information, yates=how))
                for name, text, how in YATES
            ),
        ],
        mistakes=[
            other_formula(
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
        [
            ORDINARY_TABLES,
            EMPTY_MARGINS,
            TIES,
            NEARLY_INDEPENDENT,
            LOPSIDED,
            LARGE,
            WIDE,
            HUGE,
            THRESHOLD,
        ],
        _two_way,
    ),
)
