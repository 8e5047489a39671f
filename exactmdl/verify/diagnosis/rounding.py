"""What lies behind errors that are all within the rounding envelope."""

import numpy as np

from exactmdl.verify.diagnosis.causes import STRAY, Cause, none_left
from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.errors.envelope import conditions_of, terms_of
from exactmdl.verify.errors.evidence import spread
from exactmdl.verify.inputs.arguments import mapped

FLIPPED = 1e-3  # A relative error that rounding reaches only by flipping a comparison.
NOTICEABLE = 64  # ulps
UNREACHED = 2**14  # In ulps: roundings do not add up to this in any sum that ends in time.
GROWTH = 8  # How many times larger the errors must be where the terms are largest.
ILL_CONDITIONED = 16
SAMPLE = 400


def rounding_cause(faults: Faults) -> Cause:
    evidence, errors = faults.evidence, faults.errors
    worst = int(np.argmax(np.where(faults.mask, errors.ulps, -1)))
    quantity, left = evidence.quantity, none_left(faults)
    if _needs_large_integers(faults):
        return Cause("large integers", "large integers", left)
    if quantity.margin and errors.relative[worst] > FLIPPED:
        return Cause("rounding", "flipped tie", left)
    if errors.ulps[worst] < UNREACHED and not _grows_with_the_terms(faults):
        return Cause("rounding", "rounding", left)
    [condition] = conditions_of(quantity, [evidence.inputs[worst]])
    is_in_data = quantity.is_conditioned_by_data and condition > ILL_CONDITIONED
    return Cause("cancellation", "condition" if is_in_data else "terms", left)


def _needs_large_integers(faults: Faults) -> bool:
    """Whether each fault goes away once the integers in its input are ones that a double holds."""
    evidence = faults.evidence
    inputs = [evidence.inputs[row] for row in spread(faults.rows, SAMPLE)]
    held = [mapped(lambda x: int(float(x)) if type(x) is int else x, a) for a in inputs]
    if any(a == b for a, b in zip(inputs, held, strict=True)) or len(inputs) < STRAY:
        return False
    is_noticeable = faults.errors.ulps[faults.mask].max() > NOTICEABLE
    return bool(is_noticeable) and not any(map(faults.shows, held))


def _grows_with_the_terms(faults: Faults) -> bool:
    """Cancellation predicts the largest errors where the terms are largest for the result."""
    evidence, rows = faults.evidence, spread(faults.rows, SAMPLE)
    errors, inputs = faults.errors.of(rows), [evidence.inputs[row] for row in rows]
    ratios = 1 + terms_of(evidence.quantity, inputs) / np.where(errors.exact, abs(errors.exact), 1)
    ratios *= conditions_of(evidence.quantity, inputs)
    ulps, tenth = errors.ulps[np.argsort(ratios, kind="stable")], len(rows) // 10 + 1
    return bool(np.median(ulps[-tenth:]) >= GROWTH * np.median(ulps[:tenth]))
