"""What the tests for a cause share.

A *cause* explains errors by something other than a wrong formula, such as overflow. A test for one
takes the faults, and returns a `Cause` if they bear it out or else None.
"""

from collections.abc import Callable, Mapping
from functools import cache
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from exactmdl.filters.balls import Doubles
from exactmdl.verify.diagnosis.faults import Faults

STRAY = 3  # So few rows may be chance, and tell nothing against a cause or for one.
# As a share of max(1, |exact|): an error that fewer digits can explain. It is about a hundred
# roundings of a binary32. A larger one would pass off slips in a formula as lost digits.
SMALL = 1e-5


class Cause(NamedTuple):
    """A cause that the faults bear out.

    name         the report's word for it, if it has one
    symptom      what was observed, as a key of `reports.phrases.CAUSES`
    unexplained  the faults that it does not account for
    figures      the values that fill in the symptom's phrase
    """

    name: str | None
    symptom: str
    unexplained: Faults
    figures: Mapping[str, object] = MappingProxyType({})


def none_left(faults: Faults) -> Faults:
    """Exclude every row, for a cause that explains all the faults."""
    return faults.without(lambda: np.ones(len(faults.evidence.inputs), bool))


def shares_of(faults: Faults) -> Doubles:
    """Return the error of each fault, as a share of max(1, |exact|)."""
    errors = faults.errors.of(faults.mask)
    shares: Doubles = errors.gap / np.maximum(abs(errors.exact), 1)
    return shares


def by_row(faults: Faults, measure: Callable[[int], float]) -> Callable[[], Doubles]:
    """Return a function that gives the measure of all rows so far. Each row is measured once."""
    values: list[float] = []

    @cache
    def column(rows: int) -> Doubles:
        values.extend(map(measure, range(len(values), rows)))
        return np.array(values, float)

    return lambda: column(len(faults.evidence.inputs))
