"""Scores of a variable given its parents: a row for each of their configurations."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from exactmdl.codes import bdeu, k2
from exactmdl.exact import CodeLength, log_gamma
from exactmdl.verify.laws import equal_sums
from exactmdl.verify.quantities.counts import NEVER_NEGATIVE, with_parameter
from exactmdl.verify.quantities.tables import LARGE, LOPSIDED, Rows, full, sparse, unseen
from exactmdl.verify.quantity import LENGTH_CONVENTIONS, Quantity, Variant
from exactmdl.verify.sampling import ORDINARY, Region, Source

SAMPLE_SIZES = (1.0, 1.0, 10.0, 5.0, 0.5, 2.0)


def _ordinary(source: Source, size: int) -> tuple[Rows]:
    return source.choice([full, sparse, unseen])(source, size)


# X = 00111 and Y = 01111: each alone, and each given the other.
X, Y_GIVEN_X, Y, X_GIVEN_Y = ((2, 3),), ((1, 1), (0, 3)), ((1, 4),), ((1, 0), (1, 3))
REGIONS = (
    Region(
        ORDINARY,
        "the formula itself with unseen states and configurations",
        _ordinary,
        range(6, 100, 3),
        [([[1, 1, 0], [1, 1, 0]],), ([[1, 0, 0], [0, 0, 0]],)],
    ),
    Region(
        "mostly unseen",
        "many configurations of the parents that never occur",
        examples=[
            ([[int(i == j == state) for state in range(r)] for i in range(r) for j in range(r)],)
            for r in range(2, 6)
        ],
    ),
    Region(
        "mirror graphs",
        "no parents or equivalent graphs that must tie",
        examples=[(table,) for table in (X, Y_GIVEN_X, Y, X_GIVEN_Y)],
    ),
    LOPSIDED,
    LARGE,
)


def _score(
    table: Rows,
    *rest: Any,
    code: Callable[..., CodeLength],
    seen_rows: bool = False,
    seen_states: bool = False,
    bits_a_parameter: int = 0,
    stray: Callable[..., Any] | None = None,
) -> CodeLength:
    prior = CodeLength(bits=bits_a_parameter * len(table) * (len(table[0]) - 1))
    extra = CodeLength(nats=stray(table, *rest) if stray else 0)
    table = [row for row in table if any(row) or not seen_rows]
    columns = [column for column in zip(*table, strict=True) if any(column) or not seen_states]
    return code(zip(*columns, strict=True), *rest) + prior + extra


def _unseen_rows_scored(table: Rows) -> Any:
    return -sum(not any(row) for row in table) * log_gamma(len(table[0]))


def _unseen_states_scored(table: Rows, sample_size: float = 1) -> Any:
    cells = sum(map(any, table)) * sum(not any(column) for column in zip(*table, strict=True))
    return cells * log_gamma(Fraction(sample_size) / (len(table) * len(table[0])))


def _has_data(table: Sequence[Sequence[int]], *rest: Any) -> bool:
    return any(map(any, table)) and len(table[0]) >= 2


STATES_DROPPED = Variant(
    "unseen states dropped", "a state that never occurs is not counted", {"seen_states": True}
)
K2 = Quantity(
    "k2",
    k2,
    {"table": list[list[int]]},
    REGIONS,
    summary="minus the K2 score, in bits",
    conventions=[
        *LENGTH_CONVENTIONS,
        Variant("structure prior", "one bit for each free parameter", {"bits_a_parameter": 1}),
    ],
    mistakes=[
        Variant(
            "unseen parent rows scored",
            "each adds ln (r-1)! to the score, where it should add 0",
            {"stray": _unseen_rows_scored},
        ),
        STATES_DROPPED,
    ],
    formula=partial(_score, code=k2),
    laws=[NEVER_NEGATIVE],
    domain=_has_data,
    cancels=True,
)

QUANTITIES = (
    K2,
    replace(
        K2,
        name="bdeu",
        reference=bdeu,
        arguments={"table": list[list[int]], "sample_size": float},
        regions=with_parameter(REGIONS, SAMPLE_SIZES),
        summary="minus the BDeu score, in bits",
        mistakes=[
            Variant(
                "unseen child states scored",
                "each takes ln Gamma(alpha) from the score of a row, where it should take 0",
                {"stray": _unseen_states_scored},
            ),
            STATES_DROPPED,
            Variant(
                "unseen parent rows dropped",
                "the sample size is shared among the rows that occur",
                {"seen_rows": True},
            ),
            Variant(
                "unseen rows and states dropped",
                "the sample size is shared among those that occur",
                {"seen_rows": True, "seen_states": True},
            ),
        ],
        formula=partial(_score, code=bdeu),
        laws=[
            NEVER_NEGATIVE,
            equal_sums(
                "the graphs X -> Y and Y -> X must tie",
                [(X, 1.0), (Y_GIVEN_X, 1.0)],
                [(Y, 1.0), (X_GIVEN_Y, 1.0)],
            ),
        ],
        optional=1,
    ),
)
