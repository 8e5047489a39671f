"""The errors of many inputs, in a few figures."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from exactmdl.filters.balls import Mask
from exactmdl.verify.errors.measuring import BatchErrors
from exactmdl.verify.inputs.everyday import LARGEST_SIZE, has_everyday_parameters
from exactmdl.verify.inputs.regions import Case


class RegionError(NamedTuple):
    """The errors in one region. The worst and the mean are of the finite ones."""

    inputs: int
    failed: int
    unbounded: int
    worst_ulps: float
    mean_ulps: float
    worst_absolute: float

    def figures(self) -> list[str | None]:
        """The three errors to three digits, if any error is finite."""
        errors = self.worst_ulps, self.mean_ulps, self.worst_absolute
        has_finite = self.unbounded < self.inputs
        return [f"{error:.3g}" if has_finite else None for error in errors]


class Everyday(NamedTuple):
    """The errors on everyday inputs: sizes up to 10^6, and parameters from 0.001 to 1000.

    Both worst errors are infinite if an answer there is not finite, or is a wrong decision. Where
    the exact value is 0, the relative error is the absolute one.
    """

    inputs: int
    failed: int
    worst_absolute: float
    worst_relative: float


def by_region(errors: BatchErrors, cases: Sequence[Case]) -> dict[str, RegionError]:
    rows: dict[str, list[int]] = {}
    for row, case in enumerate(cases):
        rows.setdefault(case.region, []).append(row)
    return {name: _summary(errors.of(inside)) for name, inside in rows.items()}


def _summary(errors: BatchErrors) -> RegionError:
    finite = np.isfinite(errors.ulps)
    ulps, absolute = errors.ulps[finite], errors.absolute[finite]
    return RegionError(
        inputs=len(finite),
        failed=int(errors.failed.sum()),
        unbounded=len(finite) - len(ulps),
        worst_ulps=float(ulps.max(initial=0)),
        mean_ulps=float((ulps / max(len(ulps), 1)).sum()),  # Dividing first cannot overflow.
        worst_absolute=float(absolute.max(initial=0)),
    )


def everyday_rows(cases: Sequence[Case], has_parameters: bool) -> Mask:
    rows = np.array([case.size <= LARGEST_SIZE for case in cases], bool)
    if has_parameters:
        rows &= np.array([has_everyday_parameters(case.arguments) for case in cases], bool)
    return rows


def everyday_errors(errors: BatchErrors) -> Everyday:
    return Everyday(
        inputs=len(errors.ulps),
        failed=int(errors.failed.sum()),
        worst_absolute=float(errors.absolute.max(initial=0)),
        worst_relative=float(errors.relative.max(initial=0)),
    )
