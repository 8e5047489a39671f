"""What lies behind errors that are all within the rounding envelope."""

import numpy as np

from exactmdl.verify.diagnosis.causes import STRAY, Cause, none_left
from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.errors.envelope import conditions_of, terms_of
from exactmdl.verify.errors.evidence import spread
from exactmdl.verify.inputs.arguments import mapped

FLIPPED = 1e-3  # A relative error that rounding reaches only by flipping a comparison.
NOTICEABLE = 64  # In ulps: smaller errors come and go with any change to an input.
UNREACHED = 2**14  # In ulps: roundings do not add up to this in any sum that ends in time.
# The faults are ranked by the size of their terms and cut into so many parts. Cancellation makes
# the median error of the last part so many times that of the first, which chance seldom does.
PARTS = 10
GROWTH = 8
# A larger condition number costs more than a digit, and the loss is then put down to the data.
ILL_CONDITIONED = 16
SAMPLE = 400  # The faults that are looked at. Each may cost a call of the function.


def rounding_cause(faults: Faults) -> Cause:
    """Tell large integers, flipped ties, accumulated rounding and cancellation apart."""
    evidence, quantity = faults.evidence, faults.evidence.quantity
    errors = faults.errors
    worst = int(np.argmax(np.where(faults.mask, errors.ulps, -1)))
    left = none_left(faults)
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
    is_any_held_already = any(a == b for a, b in zip(inputs, held, strict=True))
    if is_any_held_already or len(inputs) < STRAY:
        return False
    is_noticeable = faults.errors.ulps[faults.mask].max() > NOTICEABLE
    return bool(is_noticeable) and not any(map(faults.shows, held))


def _grows_with_the_terms(faults: Faults) -> bool:
    """Whether the errors are largest where the terms most exceed the result, as in cancellation."""
    evidence = faults.evidence
    rows = spread(faults.rows, SAMPLE)
    errors = faults.errors.of(rows)
    inputs = [evidence.inputs[row] for row in rows]
    ratios = 1 + terms_of(evidence.quantity, inputs) / np.where(errors.exact, abs(errors.exact), 1)
    ratios *= conditions_of(evidence.quantity, inputs)
    ulps = errors.ulps[np.argsort(ratios, kind="stable")]
    part = len(rows) // PARTS + 1
    return bool(np.median(ulps[-part:]) >= GROWTH * np.median(ulps[:part]))
