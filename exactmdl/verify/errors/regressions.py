"""Which of today's errors are worse than the stored ones, beyond the luck of rounding.

A rewrite draws every rounding error afresh. So an error is compared with the level of the stored
errors on inputs like its own, and not with the one that its input happened to have.
"""

import numpy as np
from numpy.typing import NDArray

from exactmdl.filters.balls import Doubles

# How many times its level one error may be, and a region's errors on average. Harmless rewrites
# of the textbook formulas were seen to reach 12 times the level.
ONE_ERROR, TYPICAL_ERROR = 32, 4
# A level is a quantile of the stored errors of so many neighbours on each side. Fewer would make
# it erratic, and more would mix unlike inputs. A higher quantile would follow single outliers.
NEIGHBOURS = 16
LEVEL_QUANTILE = 0.9
# The bits that an improvement may lose on average, for each bit that it gains at the worst. More
# would let a loss on ordinary inputs hide behind a gain on one extreme input.
LOSS_PER_GAIN = 1 / 32
# The share of the inputs that may just have been lucky before. More would hide a narrow fault.
LUCKY_SHARE = 1 / 1000
ALL_BITS = 64.0  # What an unbounded error counts as losing: every bit of a double.


def bits_lost(ulps: Doubles) -> Doubles:
    """Return log₂ of each error. Below one ulp nothing is lost."""
    return np.clip(np.log2(np.maximum(ulps, 1)), 0, ALL_BITS)


def levels(stored: Doubles, rounding: Doubles) -> Doubles:
    """Return each input's level: its stored error, or if larger what most neighbours keep to.

    `rounding` is the envelope in ulps. Neighbours have nearly the same envelope, and then size.
    """
    order = np.argsort(np.floor(np.log2(rounding)), kind="stable")
    shares = np.where(np.isfinite(stored), stored / rounding, 0)[order]
    padded = np.pad(shares, NEIGHBOURS, mode="symmetric")
    windows = np.lib.stride_tricks.sliding_window_view(padded, 2 * NEIGHBOURS + 1)
    usual = np.empty(len(stored))
    usual[order] = np.quantile(windows, LEVEL_QUANTILE, axis=1, method="lower")
    return np.maximum(np.maximum(stored, usual * rounding), 1)


def is_improvement(stored: Doubles, now: Doubles) -> bool:
    """Whether the worst error has at least halved, at little or no cost to the average."""
    answered = np.isfinite(now)
    before, after = bits_lost(stored), bits_lost(now)
    gain = before[answered].max(initial=0) - after[answered].max(initial=0)
    return bool(gain >= 1 and after.mean() - before.mean() < LOSS_PER_GAIN * gain)


def allowances(
    stored: Doubles,
    now: Doubles,
    rounding: Doubles,
    regions: NDArray[np.str_],
    epsilon: float,
    slack: float,
) -> Doubles:
    """Return the error in ulps that each input may have now. The inputs come in order of size."""
    fragile = np.isinf(rounding)
    rounding = np.where(fragile, 2**ALL_BITS, np.maximum(rounding, 1))
    level = levels(stored, rounding)
    allowed = slack * ONE_ERROR * level
    both_finite = np.isfinite(stored) & np.isfinite(now)
    for region in np.unique(regions[both_finite]):
        # A steady loss shows in the average long before it does in any one error. Luck moves an
        # average of k errors about 1/√k as far as it moves one.
        inside = both_finite & (regions == region)
        luck = (ONE_ERROR / TYPICAL_ERROR) ** (inside.sum() ** -0.5)
        # Inputs that had a better method than their neighbours show only against their own errors.
        for before, factor in (level, TYPICAL_ERROR), (np.maximum(stored, 1), ONE_ERROR):
            growth = 2 ** (bits_lost(now[inside]) - bits_lost(before[inside])).mean()
            if growth > slack * factor * luck:
                allowed[inside] = np.minimum(allowed, slack * factor * before)[inside]
                level[inside] = before[inside]
    # Where rounding can do anything, it is luck which inputs fail, if any did.
    if np.isinf(stored[fragile]).any():
        allowed[fragile] = np.inf
    # Any rounding passes where no digit was left, and everywhere for a better method.
    lenient = (ONE_ERROR * level * epsilon >= 1) | is_improvement(stored, now)
    allowed = np.where(lenient, np.maximum(allowed, TYPICAL_ERROR * rounding), allowed)
    # Among thousands of inputs, a few had roundings that happened to cancel.
    if np.count_nonzero(now > allowed) <= LUCKY_SHARE * len(now):
        worst_stored = stored[np.isfinite(stored)].max(initial=0)
        allowed = np.maximum(allowed, min(slack, 1) * np.minimum(rounding, worst_stored))
    return allowed
