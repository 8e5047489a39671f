"""The readings under which to look for a fault that is so common that it hides the conventions."""

from dataclasses import replace

import numpy as np

from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.quantities.quantity import Reading, scale_of

NEAR = 0.05  # As a share of a unit. No two units are this near to each other.
# One fault in so many counts as large. More would bring in values that a slip still distorts.
LARGE_ONE_IN = 4


def likely_readings(faults: Faults) -> list[Reading]:
    """Return the readings to try. The first is the one to report if no fault can be named.

    A slip adds less and less to a large value, so the large values show the unit and the sign.
    """
    evidence, matched = faults.evidence, faults.reading
    if faults.mask[evidence.ordinary].mean() < 1 / 2 or evidence.judge.tolerance.decisions:
        return [matched]
    # The function's unit is measured against the plain formula, in the unit that was matched.
    plain = replace(faults, reading=tuple(variant for variant in matched if not variant.options))
    errors = plain.errors.of(plain.finite().mask & (plain.errors.exact != 0))
    if not len(errors.exact):
        return [matched]
    largest_first = np.argsort(-abs(errors.exact))
    large = errors.of(largest_first[: len(errors.exact) // LARGE_ONE_IN + 1].tolist())
    ratio = float(np.median(1 + large.signed / large.exact)) * float(scale_of(matched))
    scales = [r for r in evidence.quantity.readings() if not any(v.options for v in r)]
    of_its_sign = [reading for reading in scales if float(scale_of(reading)) * ratio > 0]
    near = [r for r in of_its_sign if abs(ratio / float(scale_of(r)) - 1) < NEAR]
    return [*dict.fromkeys([*near, matched, *of_its_sign])]
