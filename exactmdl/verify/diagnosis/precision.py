"""Causes that cost digits: an unstable method, narrower floats, rounded results or constants."""

import math
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

import numpy as np

from exactmdl.verify.diagnosis.causes import SMALL, STRAY, Cause, by_row, none_left, shares_of
from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.diagnosis.residuals import Residual
from exactmdl.verify.diagnosis.terms import exact
from exactmdl.verify.errors.envelope import HUGE, envelopes
from exactmdl.verify.errors.evidence import spread

SINGLE_EPSILON = 2.0**-23  # The ulp of 1 in binary32.
SINGLE_RANGE = 32  # A few dozen roundings. Errors within this factor of that ulp suggest binary32.
SAMPLE = 400  # The results whose digits are read. More would only take longer.
FEWEST = 8  # Fewer results may all be short by chance.
# A multiple of this is short in any format, and so is a large number in its decimal places. Neither
# shows that it was rounded.
SHORT_STEP = 0.25
LARGE_RESULT = 1e5
DOUBLE_DIGITS = 15  # Most doubles that were not rounded print with at least so many digits.
# The largest relative error on an ordinary input that is taken for noise. A larger one would pass
# off erratic faults as lost digits.
NOISY = 1e-3
# Noise has each sign on this share of the inputs or more. A slip in a formula tends to have one.
EITHER_SIGN = 0.15
# The usual and the high level of noise are these quantiles of the errors over their envelopes. So
# noise must exceed the envelope on more than half of the ordinary inputs.
LEVEL_QUANTILES = 0.4, 0.9
# How many times its high level noise can be elsewhere, and how many times the usual level the high
# one can be. Less would leave the noise's tail unexplained, and more would hide a second fault.
SPREAD = 64
WIDESPREAD = 1 / 4  # Small errors on fewer of the inputs may well be a slip in a branch.
# The largest errors of constants that are merely short: a factor of three digits, such as 1.44 for
# log₂ e, and a summand of four decimals.
SHORT_FACTOR, SHORT_SUMMAND = 2e-3, 1e-4


def unstable_method(faults: Faults) -> Cause | None:
    """Test whether the function loses no more than a method that squares the condition number."""
    evidence = faults.evidence
    if not evidence.quantity.is_conditioned_by_data or faults.mask[evidence.ordinary].any():
        return None

    def bound(row: int) -> float:
        answer = evidence.answers[row]
        if not (
            answer.is_finite or answer.is_arithmetic_failure
        ):  # No rounding explains such a failure.
            return 0
        inputs = [evidence.inputs[row]]
        value = faults.errors.exact[row : row + 1]
        [envelope] = envelopes(evidence.quantity, inputs, value, evidence.judge.epsilon, power=2)
        return float(envelope)

    left = faults.beyond(by_row(faults, bound))
    return None if left else Cause("cancellation", "squared condition", left)


def _widened(faults: Faults, factor: float) -> Faults:
    return replace(faults, noise=lambda errors: errors.envelope * factor)


def _explains_enough(cause: Cause, faults: Faults) -> bool:
    """Whether the cause accounts for all of the faults, or for more than a few."""
    left = cause.unexplained.mask.sum()
    return bool(left == 0 or left < faults.mask.sum() - STRAY)


def rounded_results(faults: Faults) -> Cause | None:
    """Test whether the results show by their own digits that they have been rounded."""
    best = min(_roundings(faults), key=lambda cause: cause.unexplained.mask.sum(), default=None)
    return best if best and _explains_enough(best, faults) else None


def _roundings(faults: Faults) -> Iterator[Cause]:
    """Yield each rounding that the results fit: to binary32, and to some digits or places."""
    evidence = faults.evidence
    rows = spread(faults.finite().rows, SAMPLE)
    values = [float(x) for row in rows for x in evidence.answers[row].values]
    fractional = [x for x in values if math.isfinite(x) and x % SHORT_STEP]
    if len(set(fractional)) < FEWEST:
        return
    coarser = SINGLE_EPSILON / evidence.judge.epsilon
    if coarser > 1 and all(float(np.float32(x)) == x for x in values):
        yield Cause("narrower floats", "binary32 results", _widened(faults, coarser))
    moderate = [x for x in fractional if abs(x) < LARGE_RESULT]
    decimals = [Decimal(repr(x)).normalize().as_tuple() for x in moderate]
    lengths = [len(decimal.digits) for decimal in decimals]
    places = [-int(decimal.exponent) for decimal in decimals]
    if len(decimals) < FEWEST or max(lengths) >= DOUBLE_DIGITS:
        return
    # Whichever maximum is reached more often is the one that the code has set.
    digits, place = max(lengths), max(places)
    if lengths.count(digits) > places.count(place):
        left = replace(faults, noise=lambda e: e.envelope + abs(e.exact) * 10.0 ** (1 - digits))
        yield Cause("fewer digits", "rounded digits", left, {"digits": digits})
    else:
        left = replace(faults, noise=lambda errors: errors.envelope + 10.0**-place)
        yield Cause("fewer digits", "rounded places", left, {"digits": place})


def noisy_results(faults: Faults) -> Cause | None:
    """Test for small errors of both signs on ordinary inputs, whose level explains the rest."""
    evidence = faults.evidence
    errors = faults.errors.of(evidence.ordinary)
    levels = np.nan_to_num(errors.gap / errors.envelope, posinf=HUGE)
    usual_level, high_level = np.quantile(levels, LEVEL_QUANTILES).tolist()
    typical = float(np.median(errors.relative))
    if usual_level <= 1 or not 0 < typical < NOISY:
        return None
    positive = np.mean(errors.signed[levels > 1] > 0)
    if not EITHER_SIGN <= positive <= 1 - EITHER_SIGN:
        return None
    left = _widened(faults, SPREAD * min(high_level, SPREAD * usual_level))
    is_like_single = SINGLE_EPSILON / SINGLE_RANGE < typical < SINGLE_RANGE * SINGLE_EPSILON
    if is_like_single and evidence.judge.epsilon < SINGLE_EPSILON:
        cause = Cause("narrower floats", "binary32 errors", left)
    else:
        cause = Cause("fewer digits", "noise", left, {"digits": round(-math.log10(typical))})
    return cause if _explains_enough(cause, faults) else None


def small_throughout(faults: Faults) -> Cause | None:
    """Test whether the errors are widespread but all small. Such a cause has no name."""
    is_widespread = faults.is_general or faults.mask.mean() > WIDESPREAD
    if not is_widespread or shares_of(faults).max() > SMALL:
        return None
    return Cause(None, "small", none_left(faults))


def short_constant(residual: Residual, faults: Faults) -> Cause | None:
    """Test whether the residual is one small factor or summand that is no simple number."""
    part, *others = residual.parts
    size = abs(part.coefficient)
    limit = SHORT_FACTOR if part.term is exact else SHORT_SUMMAND
    # A factor such as 1.4427 ln 2, less 1, is recognised, but is a short constant all the same.
    is_simple = not isinstance(part.factor, float) and not part.offset
    if others or is_simple or size > limit:
        return None
    figures = {"digits": round(-math.log10(size))}
    return Cause("fewer digits", "short constant", faults.unbounded(), figures)
