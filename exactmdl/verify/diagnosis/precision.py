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
from exactmdl.verify.errors.envelope import envelopes
from exactmdl.verify.errors.evidence import spread

SINGLE = 2.0**-23  # The ε of binary32.
SAMPLE, FEWEST = 400, 8  # The results that are looked at, and the fewest that show a pattern.
DOUBLE_DIGITS = 15
NOISY = 1e-3  # The largest relative error on an ordinary input that is taken for noise.
EITHER_SIGN = 0.15  # Noise has each sign on this share of the inputs or more.
SPREAD = 64  # How many times its usual level noise can be.
WIDESPREAD = 1 / 4  # Small errors on fewer of the inputs may well be a slip in a branch.
SHORT_FACTOR, SHORT_SUMMAND = 2e-3, 1e-4  # The errors of constants that are merely short.


def unstable_method(faults: Faults) -> Cause | None:
    """It loses no more than a method that squares the condition number does."""
    evidence = faults.evidence
    if not evidence.quantity.is_conditioned_by_data or faults.mask[evidence.ordinary].any():
        return None

    def bound(row: int) -> float:
        value, inputs = faults.errors.exact[row : row + 1], [evidence.inputs[row]]
        answer, epsilon = evidence.answers[row], evidence.judge.epsilon
        counts = answer.is_finite or answer.gave_out
        return float(envelopes(evidence.quantity, inputs, value, epsilon, 2)[0]) if counts else 0

    bounds = by_row(faults, bound)
    left = replace(faults, noise=lambda errors: np.maximum(bounds(), faults.noise(errors)))
    return None if left else Cause("cancellation", "squared condition", left)


def _widened(faults: Faults, factor: float) -> Faults:
    return replace(faults, noise=lambda errors: errors.envelope * factor)


def _best(causes: Iterator[Cause], faults: Faults) -> Cause | None:
    """The one that leaves the fewest faults, if it accounts for all or for more than a few."""
    best = min(causes, key=lambda cause: cause.left.mask.sum(), default=None)
    if best is None or (best.left and best.left.mask.sum() >= faults.mask.sum() - STRAY):
        return None
    return best


def rounded_results(faults: Faults) -> Cause | None:
    """Its results show by their own digits that they have been rounded."""
    return _best(_roundings(faults), faults)


def _roundings(faults: Faults) -> Iterator[Cause]:
    evidence = faults.evidence
    rows = spread(faults.finite().rows, SAMPLE)
    values = [float(x) for row in rows for x in evidence.answers[row].values]
    fractional = [x for x in values if math.isfinite(x) and x % 0.25]
    if len(set(fractional)) < FEWEST:
        return
    single = SINGLE / evidence.judge.epsilon
    if single > 1 and all(float(np.float32(x)) == x for x in values):
        yield Cause("narrower floats", "binary32 results", _widened(faults, single))
    decimals = [Decimal(repr(x)).normalize().as_tuple() for x in fractional if abs(x) < 1e5]
    lengths, places = [len(d.digits) for d in decimals], [-int(d.exponent) for d in decimals]
    if len(decimals) < FEWEST or max(lengths) >= DOUBLE_DIGITS:
        return
    digits, place = max(lengths), max(places)
    if lengths.count(digits) > places.count(place):
        left = replace(faults, noise=lambda e: e.envelope + abs(e.exact) * 10.0 ** (1 - digits))
        yield Cause("fewer digits", "rounded digits", left, {"digits": digits})
    else:
        left = replace(faults, noise=lambda errors: errors.envelope + 10.0**-place)
        yield Cause("fewer digits", "rounded places", left, {"digits": place})


def noisy_results(faults: Faults) -> Cause | None:
    """Its errors on ordinary inputs are small and of both signs, and set the level of the rest."""
    evidence = faults.evidence
    errors = faults.errors.of(evidence.ordinary)
    levels = np.nan_to_num(errors.gap / errors.envelope, posinf=1e300)
    level, high = np.quantile(levels, [0.4, 0.9]).tolist()
    typical = float(np.median(errors.relative))
    if level <= 1 or not 0 < typical < NOISY:
        return None
    if not EITHER_SIGN <= np.mean(errors.signed[levels > 1] > 0) <= 1 - EITHER_SIGN:
        return None
    left = _widened(faults, SPREAD * min(high, SPREAD * level))
    is_single = SINGLE / 32 < typical < 32 * SINGLE and evidence.judge.epsilon < SINGLE
    if is_single:
        return _best(iter([Cause("narrower floats", "binary32 errors", left)]), faults)
    figures = {"digits": round(-math.log10(typical))}
    return _best(iter([Cause("fewer digits", "noise", left, figures)]), faults)


def small_throughout(faults: Faults) -> Cause | None:
    """It agrees with the formula to several digits on every input. That names no cause."""
    is_widespread = faults.is_general or faults.mask.mean() > WIDESPREAD
    if not is_widespread or shares_of(faults).max() > SMALL:
        return None
    return Cause(None, "small", none_left(faults))


def short_constant(residual: Residual, faults: Faults) -> Cause | None:
    """The residual is a small factor or summand that is no simple number."""
    part, *others = residual.parts
    size, limit = abs(part.coefficient), SHORT_FACTOR if part.term is exact else SHORT_SUMMAND
    # A factor such as 1.4427 ln 2, less 1, is recognised, but is a short constant all the same.
    is_simple = not isinstance(part.factor, float) and not part.offset
    if others or is_simple or size > limit:
        return None
    left = faults.excusing(lambda: np.isfinite(faults.errors.gap))
    return Cause("fewer digits", "short constant", left, {"digits": round(-math.log10(size))})
