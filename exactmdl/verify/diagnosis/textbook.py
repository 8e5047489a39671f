"""Losses in the usual ways to code a user's formula, which its reference's terms do not foresee."""

import math
from dataclasses import replace
from itertools import permutations

import numpy as np

from exactmdl.filters.balls import Doubles
from exactmdl.verify.diagnosis.causes import STRAY, Cause, by_row, none_left
from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.diagnosis.ranges import RANGES, SLACK, gave_out_on
from exactmdl.verify.errors.envelope import conditions_of, share
from exactmdl.verify.errors.measuring import BatchErrors
from exactmdl.verify.inputs.arguments import entry_count
from exactmdl.verify.inputs.kinds import Float, Integer, Sequence
from exactmdl.verify.quantities.formulas import FormulaQuantity

LATEST_ONSET = 1.5  # How far past a limit the first failing input that was drawn may lie.
FINEST_STEP = 2.0**-8  # As a share of ε: no finer trace is left by a number near 1.
LONGEST_SUM = 10**4  # The complement of a tail may be a sum with a term for each unit of size.
MOSTLY = 3 / 4
NOTHING_LEFT = 1  # With an error as large as this, a variance may come out negative.


def near_one(faults: Faults) -> Cause | None:
    """Small results have the errors of numbers near 1, as 1 − p and log(1 + x) do."""
    evidence, epsilon = faults.evidence, faults.evidence.judge.epsilon
    if not isinstance(evidence.quantity, FormulaQuantity):
        return None

    def envelope_at_one(row: int) -> float:
        arguments = evidence.inputs[row]
        if not abs(faults.errors.exact[row]) < 1 or not evidence.answers[row].is_finite:
            return 0.0
        [condition] = conditions_of(evidence.quantity.at_first_look, [arguments])
        roundings = entry_count(arguments) + min(evidence.cases[row].size, LONGEST_SUM)
        return float(share(roundings, epsilon) * condition)

    bounds = by_row(faults, envelope_at_one)
    left = replace(faults, noise=lambda errors: np.maximum(bounds(), faults.noise(errors)))
    errors = faults.errors.of(faults.mask & ~left.mask)
    # A slip in the formula goes on into larger results, and in tiny ones its errors are tinier.
    if left.finite().only(lambda: abs(faults.errors.exact) < 1):
        return None
    is_coarse, is_0 = errors.gap >= FINEST_STEP * epsilon, errors.signed == -errors.exact
    if (is_coarse & ~is_0).sum() < STRAY or (is_coarse | is_0).mean() < MOSTLY:
        return None
    return Cause("cancellation", "near one", left)


def sums_of_squares(faults: Faults) -> Cause | None:
    """On real data it loses no more than the square of what the reference's method can."""
    evidence = faults.evidence
    kinds = evidence.space.kinds
    if not any(isinstance(kind, Sequence) and isinstance(kind.entries, Float) for kind in kinds):
        return None
    entries = by_row(faults, lambda row: entry_count(evidence.inputs[row]))
    gave_out = gave_out_on(faults)

    def noise(errors: BatchErrors) -> Doubles:
        # The terms count one entry's effect, and each entry of a sum of squares has its own.
        terms = errors.envelope / share(entries(), evidence.judge.epsilon)
        bounds = errors.envelope * np.maximum(terms * entries(), 1)
        bounds[gave_out() & (bounds >= NOTHING_LEFT)] = np.inf
        widened: Doubles = np.maximum(bounds, faults.noise(errors))
        return widened

    left, signed = replace(faults, noise=noise), faults.errors.signed[faults.finite().mask]
    has_both_signs = (signed > 0).any() and (signed < 0).any()
    return Cause("cancellation", "squared condition", left) if has_both_signs and not left else None


def large_exponential(faults: Faults) -> Cause | None:
    """It fails from just where e to the power of its result leaves the range of floats."""
    evidence = faults.evidence
    if not isinstance(evidence.quantity, FormulaQuantity) or not faults.only(gave_out_on(faults)):
        return None

    def bits() -> Doubles:
        return abs(faults.errors.exact) / math.log(2)

    low, high, _ = RANGES[evidence.judge.tolerance.format]
    steady = faults.only(lambda: faults.errors.envelope < SLACK)
    onset = bits()[steady.mask].min(initial=math.inf)
    passes_beyond = faults.right & (bits() > high + SLACK) & (bits() < onset)
    if not low - SLACK <= onset < math.inf or passes_beyond.sum() > STRAY:
        return None
    has_overflowed = any(
        evidence.answers[row].overflowed and faults.errors.exact[row] > 0 for row in steady.rows
    )
    left = faults.excusing(lambda: bits() >= low - SLACK)
    return Cause("overflow" if has_overflowed else "underflow", "exponential", left)


def large_binomial(faults: Faults) -> Cause | None:
    """It fails just where the binomial coefficient of two arguments is too large for a float."""
    evidence, errors = faults.evidence, faults.errors
    places = [i for i, kind in enumerate(evidence.space.kinds) if isinstance(kind, Integer)]
    # A quotient with an infinite divisor is 0.
    is_lost = faults.mask & (gave_out_on(faults)() | (errors.signed == -errors.exact))
    if not places or is_lost.sum() < STRAY:
        return None

    def most_bits(row: int) -> float:
        pairs = permutations((evidence.inputs[row][i] for i in places), 2)
        return max((_log_binomial(n, k) for n, k in pairs if 0 < k < n), default=0)

    # Inputs may pass beyond the limit, as the code need not form the coefficient of every pair.
    onset, top = min(map(most_bits, faults.rows)), RANGES[evidence.judge.tolerance.format][2]
    if not top - SLACK <= onset <= LATEST_ONSET * top:
        return None
    return Cause("overflow", "large number", none_left(faults))


def _log_binomial(n: int, k: int) -> float:
    """To within a few bits, and with no cancellation."""
    k = min(k, n - k)
    return k * math.log2(n / k) - (n - k) * math.log1p(-k / n) / math.log(2) - math.log2(k) / 2
