"""Causes: accounts of the errors that are not a formula. Each is a test of the faults."""

from collections.abc import Callable, Mapping
from functools import cache
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from exactmdl.filters.balls import Doubles
from exactmdl.verify.diagnosis.faults import Faults

STRAY = 3  # So few rows tell nothing against a cause, or for one.
SMALL = 1e-5  # As a share of max(1, |exact|): an error that fewer digits can explain.


class Cause(NamedTuple):
    """`name` is the report's word for it. `sign` names what was observed, with its `figures`.

    The faults that are `left` need another account.
    """

    name: str | None
    sign: str
    left: Faults
    figures: Mapping[str, Any] = MappingProxyType({})


def none_left(faults: Faults) -> Faults:
    return faults.excusing(lambda: np.ones(len(faults.evidence.inputs), bool))


def shares_of(faults: Faults) -> Doubles:
    """The size of each fault, as a share of max(1, |exact|)."""
    errors = faults.errors.of(faults.mask)
    shares: Doubles = errors.gap / np.maximum(abs(errors.exact), 1)
    return shares


def by_row(faults: Faults, measure: Callable[[int], float]) -> Callable[[], Doubles]:
    """A column that follows new rows."""
    values: list[float] = []

    @cache
    def column(rows: int) -> Doubles:
        values.extend(map(measure, range(len(values), rows)))
        return np.array(values, float)

    return lambda: column(len(faults.evidence.inputs))
