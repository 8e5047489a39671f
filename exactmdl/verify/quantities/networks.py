"""Scores of a variable given its parents: a row for each of their configurations."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from exactmdl import codes
from exactmdl.exact import LN2, CodeLength, Number, Real, log2, log_gamma, total
from exactmdl.verify.inputs.regions import ORDINARY, Region, Source
from exactmdl.verify.quantities.closed_forms import (
    NEVER_NEGATIVE,
    added_term,
    edited_input,
    other_formula,
)
from exactmdl.verify.quantities.counts import with_parameter
from exactmdl.verify.quantities.laws import equal_sums
from exactmdl.verify.quantities.quantity import LENGTH_CONVENTIONS, plain_cost
from exactmdl.verify.quantities.shtarkov import sum_cost
from exactmdl.verify.quantities.tables import (
    HUGE,
    LARGE,
    LOPSIDED,
    WIDE,
    CountRows,
    full_table,
    table_quantity,
    transposed_rows,
    with_empty_cell,
    with_empty_margin,
)

SAMPLE_SIZES = (1.0, 1.0, 10.0, 5.0, 0.5, 2.0)
# Up to this total and so many cells, the normalising sum of NML stays in the range of doubles.
LARGEST_NML_TOTAL = 10**5
MOST_NML_CELLS = 144


def _ordinary(source: Source, size: int) -> tuple[CountRows]:
    draw = source.choice([full_table, with_empty_cell, with_empty_margin])
    return draw(source, size)


def _mostly_unseen(r: int) -> CountRows:
    """Return the counts of a variable and two parents, of r states each, that always agree."""
    table = [[0] * r for _ in range(r * r)]
    for state in range(r):
        table[state * r + state][state] = 1
    return table


# X = 00111 and Y = 01111: each alone, and each given the other.
X = ((2, 3),)
Y = ((1, 4),)
Y_GIVEN_X = ((1, 1), (0, 3))
X_GIVEN_Y = ((1, 0), (1, 3))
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
        examples=[(_mostly_unseen(r),) for r in range(2, 6)],
    ),
    Region(
        "mirror graphs",
        "no parents or equivalent graphs that must tie",
        examples=[(table,) for table in (X, Y_GIVEN_X, Y, X_GIVEN_Y)],
    ),
    LOPSIDED,
    LARGE,
    WIDE,
)
NML_REGIONS = [
    replace(region, sizes=[size for size in region.sizes if size <= LARGEST_NML_TOTAL])
    for region in REGIONS
]


def _seen_rows(table: CountRows) -> CountRows:
    return [row for row in table if any(row)]


def _seen_states(table: CountRows) -> CountRows:
    return transposed_rows(_seen_rows(transposed_rows(table)))


def _unseen_rows_scored(table: CountRows) -> Real:
    unseen_rows = len(table) - len(_seen_rows(table))
    return -unseen_rows * log_gamma(len(table[0])) / LN2


def _unseen_states_scored(table: CountRows, sample_size: float = 1) -> Real:
    unseen_states = [column for column in transposed_rows(table) if not any(column)]
    cells = len(_seen_rows(table)) * len(unseen_states)
    return cells * log_gamma(Fraction(sample_size) / (len(table) * len(table[0]))) / LN2


def _bdeu(table: CountRows, sample_size: Number = 1) -> CodeLength:
    return codes.bdeu(
        table, Fraction(sample_size) if isinstance(sample_size, float) else sample_size
    )


def _one_regret(table: CountRows) -> Real:
    regret = log2(codes.nml_sum(sum(map(sum, table)), len(table[0])))
    return total(codes.maximum_likelihood(row).bits + regret for row in table)


def _has_states(table: Sequence[Sequence[int]], *rest: object) -> bool:
    return bool(table) and len(table[0]) >= 2


STATES_DROPPED = edited_input(
    "unseen states dropped", "a state that never occurs is not counted", _seen_states
)
ROWS_DROPPED = edited_input(
    "unseen parent rows dropped", "only the rows that occur are counted", _seen_rows
)
BOTH_DROPPED = edited_input(
    "unseen rows and states dropped",
    "only those that occur are counted",
    lambda table: _seen_states(_seen_rows(table)),
)
STRUCTURE_PRIOR = added_term(
    "structure prior",
    "one bit for each free parameter",
    lambda table, *rest: len(table) * (len(table[0]) - 1),
)
_score = partial(
    table_quantity,
    regions=[*REGIONS, HUGE],
    conventions=[*LENGTH_CONVENTIONS, STRUCTURE_PRIOR],
    domain=_has_states,
)

QUANTITIES = (
    _score(
        codes.k2,
        "minus the K2 score",
        mistakes=[
            added_term(
                "unseen parent rows scored",
                "each adds ln (r-1)! to the score, where it should add 0",
                _unseen_rows_scored,
            ),
            STATES_DROPPED,
        ],
    ),
    _score(
        _bdeu,
        "minus the BDeu score",
        arguments={"table": list[list[int]], "sample_size": float},
        mistakes=[
            added_term(
                "unseen child states scored",
                "each takes ln Gamma(alpha) from the score of a row, where it should take 0",
                _unseen_states_scored,
            ),
            STATES_DROPPED,
            ROWS_DROPPED,
            BOTH_DROPPED,
        ],
        laws=[
            NEVER_NEGATIVE,
            equal_sums(
                "the graphs X -> Y and Y -> X must tie",
                [(X, 1.0), (Y_GIVEN_X, 1.0)],
                [(Y, 1.0), (X_GIVEN_Y, 1.0)],
            ),
        ],
        optional=1,
        **with_parameter([*REGIONS, HUGE], SAMPLE_SIZES),
    ),
    _score(
        codes.fnml,
        "minus the fNML score: the NML of each row",
        regions=NML_REGIONS,
        mistakes=[
            STATES_DROPPED,
            other_formula("one regret for all rows", "each is charged that of all n", _one_regret),
        ],
        cost=lambda table: (
            plain_cost(table) + sum(sum_cost(sum(row), 0) for row in table if any(row))
        ),
    ),
    _score(
        codes.qnml,
        "minus the qNML score: the NML of the cells less that of the row sums",
        regions=NML_REGIONS,
        mistakes=[STATES_DROPPED, ROWS_DROPPED, BOTH_DROPPED],
        laws=[
            NEVER_NEGATIVE,
            equal_sums(
                "the graphs X -> Y and Y -> X must tie", [(X,), (Y_GIVEN_X,)], [(Y,), (X_GIVEN_Y,)]
            ),
        ],
        domain=lambda table: _has_states(table) and len(table) * len(table[0]) <= MOST_NML_CELLS,
        cost=lambda table: 2 * sum_cost(sum(map(sum, table)), len(table) * len(table[0])),
    ),
)
