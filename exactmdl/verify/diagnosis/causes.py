"""Numerical causes: ways in which a right formula misses by more than the rounding envelope.

Each is a test of the faults. Where it holds, it names itself and gives the faults that are left.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.errors.envelope import Doubles

STRAY = 3  # So few rows tell nothing against a cause, or for one.


class Cause(NamedTuple):
    """`text` completes "The cause is". The faults that are `left` need another."""

    name: str
    text: str
    left: Faults


def none_left(faults: Faults) -> Faults:
    return faults.excusing(lambda: np.ones(len(faults.evidence.inputs), bool))


def by_row(faults: Faults, measure: Callable[[int], float]) -> Callable[[], Doubles]:
    """A column that follows new rows."""
    values: list[float] = []

    @cache
    def column(rows: int) -> Doubles:
        values.extend(map(measure, range(len(values), rows)))
        return np.array(values, float)

    return lambda: column(len(faults.evidence.inputs))
