"""Losses in the usual ways to code a user's formula, which its reference's terms do not foresee."""

import math
from dataclasses import replace
from itertools import permutations

import numpy as np

from exactmdl.filters.balls import Doubles
from exactmdl.verify.diagnosis.causes import STRAY, Cause, by_row, none_left
from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.diagnosis.ranges import RANGES, SLACK, arithmetic_failures
from exactmdl.verify.errors.envelope import conditions_of, relative_envelope
from exactmdl.verify.errors.measuring import BatchErrors
from exactmdl.verify.inputs.arguments import entry_count
from exactmdl.verify.inputs.kinds import Float, Integer, Sequence
from exactmdl.verify.quantities.formulas import FormulaQuantity

# The drawn inputs are sparse, so the first failure may lie this many times as far out as a limit.
LATEST_ONSET = 1.5
FINEST_STEP = 2.0**-8  # As a share of ε: no finer trace is left by a number near 1.
# The complement of a tail may be a sum with a term for each unit of size. At most so many count,
# or on a large input any error would pass for their rounding.
LONGEST_SUM = 10**4
MOSTLY = 3 / 4  # The share of the errors that must be that coarse. A few are finer by luck.
NOTHING_LEFT = 1  # With an error as large as this, a variance may come out negative.


def near_one(faults: Faults) -> Cause | None:
    """Test whether small results have the errors of numbers near 1, as 1 − p and log(1 + x) do."""
    evidence, epsilon = faults.evidence, faults.evidence.judge.epsilon
    if not isinstance(evidence.quantity, FormulaQuantity):
        return None

    def envelope_at_one(row: int) -> float:
        arguments = evidence.inputs[row]
        if not abs(faults.errors.exact[row]) < 1 or not evidence.answers[row].is_finite:
            return 0.0
        [condition] = conditions_of(evidence.quantity.with_cheap_terms, [arguments])
        roundings = entry_count(arguments) + min(evidence.cases[row].size, LONGEST_SUM)
        return float(relative_envelope(roundings, epsilon) * condition)

    left = faults.beyond(by_row(faults, envelope_at_one))
    errors = faults.errors.of(faults.mask & ~left.mask)
    # A slip in the formula goes on into larger results, and in tiny ones its errors are tinier.
    if left.finite().only(lambda: abs(faults.errors.exact) < 1):
        return None
    is_coarse = errors.gap >= FINEST_STEP * epsilon
    is_0 = errors.signed == -errors.exact
    if (is_coarse & ~is_0).sum() < STRAY or (is_coarse | is_0).mean() < MOSTLY:
        return None
    return Cause("cancellation", "near one", left)


def sums_of_squares(faults: Faults) -> Cause | None:
    """Test whether the loss on real data is at most the square of the reference method's."""
    evidence = faults.evidence
    kinds = evidence.space.kinds
    if not any(isinstance(kind, Sequence) and isinstance(kind.entries, Float) for kind in kinds):
        return None
    entries = by_row(faults, lambda row: entry_count(evidence.inputs[row]))
    failures = arithmetic_failures(faults)

    def noise(errors: BatchErrors) -> Doubles:
        # The terms count one entry's effect, and each entry of a sum of squares has its own.
        terms = errors.envelope / relative_envelope(entries(), evidence.judge.epsilon)
        bounds = errors.envelope * np.maximum(terms * entries(), 1)
        bounds[failures() & (bounds >= NOTHING_LEFT)] = np.inf
        widened: Doubles = np.maximum(bounds, faults.noise(errors))
        return widened

    left = replace(faults, noise=noise)
    signed = faults.errors.signed[faults.finite().mask]
    has_both_signs = (signed > 0).any() and (signed < 0).any()
    return Cause("cancellation", "squared condition", left) if has_both_signs and not left else None


def large_exponential(faults: Faults) -> Cause | None:
    """Test whether the faults begin where exp(result) leaves the range of floats."""
    evidence = faults.evidence
    if not isinstance(evidence.quantity, FormulaQuantity):
        return None
    if not faults.only(arithmetic_failures(faults)):
        return None

    def bits() -> Doubles:
        return abs(faults.errors.exact) / math.log(2)

    ends = RANGES[evidence.judge.tolerance.format]
    earliest = ends.subnormal - SLACK
    steady = faults.only(lambda: faults.errors.envelope < SLACK)
    onset = bits()[steady.mask].min(initial=math.inf)
    passes_beyond = faults.right & (bits() > ends.zero + SLACK) & (bits() < onset)
    if not earliest <= onset < math.inf or passes_beyond.sum() > STRAY:
        return None
    has_overflowed = any(
        evidence.answers[row].overflowed and faults.errors.exact[row] > 0 for row in steady.rows
    )
    left = faults.without(lambda: bits() >= earliest)
    return Cause("overflow" if has_overflowed else "underflow", "exponential", left)


def large_binomial(faults: Faults) -> Cause | None:
    """Test whether the faults begin where the binomial coefficient of two arguments overflows."""
    evidence, errors = faults.evidence, faults.errors
    places = [i for i, kind in enumerate(evidence.space.kinds) if isinstance(kind, Integer)]
    failures = arithmetic_failures(faults)
    # A quotient with an infinite divisor is 0.
    is_lost = faults.mask & (failures() | (errors.signed == -errors.exact))
    if not places or is_lost.sum() < STRAY:
        return None

    def most_bits(row: int) -> float:
        pairs = permutations((evidence.inputs[row][i] for i in places), 2)
        return max((_log_binomial(n, k) for n, k in pairs if 0 < k < n), default=0)

    # Inputs may pass beyond the limit, as the code need not form the coefficient of every pair.
    onset = min(map(most_bits, faults.rows))
    top = RANGES[evidence.judge.tolerance.format].overflow
    if not top - SLACK <= onset <= LATEST_ONSET * top:
        return None
    return Cause("overflow", "large number", none_left(faults))


def _log_binomial(n: int, k: int) -> float:
    """Return log₂ C(n, k) to within a few bits, and with no cancellation."""
    k = min(k, n - k)
    return k * math.log2(n / k) - (n - k) * math.log1p(-k / n) / math.log(2) - math.log2(k) / 2
