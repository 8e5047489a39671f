"""Causes at the end of a range: of floats, of machine integers, or of exact doubles."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from exactmdl.exact.machine_numbers import DOUBLE_BITS
from exactmdl.filters.balls import Doubles, Mask
from exactmdl.verify.diagnosis.causes import STRAY, Cause, by_row, none_left
from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.diagnosis.substitutions import find_substitution, rounded_inputs
from exactmdl.verify.errors.envelope import terms_of
from exactmdl.verify.inputs.arguments import Arguments, leaves, transposed
from exactmdl.verify.inputs.kinds import AnyInteger, Counts, Kind, Table
from exactmdl.verify.quantities.quantity import scale_of


class FloatRange(NamedTuple):
    """The range of a format of floats, as magnitudes of exponents of 2."""

    subnormal: int  # Below 2^−subnormal, numbers begin to lose digits.
    zero: int  # Below 2^−zero, they round to 0.
    overflow: int  # From 2^overflow on, they are infinite.


RANGES = {"binary64": FloatRange(1022, 1075, 1024), "binary32": FloatRange(126, 150, 128)}
# In bits: how far a number in the code may be from the one that is measured, as by a factor that
# the code applies later. More would let an unrelated bound pass for the end of a range.
SLACK = 8
# The drawn inputs are sparse, so the first failure may lie this many times as far out as a limit.
LATEST_ONSET = 1.25
# Failures that begin so many bits before numbers round to 0 are too early to be due to that.
EARLY = 1.5 * SLACK
WORDS = 31, 32, 63, 64  # The bits of magnitude in signed and unsigned machine integers.
AT_WORD = 0.001  # In bits: more than the rounding of the logarithm of an integer at a word's end.
FACTORIAL_ONSET = 0.9, 1.5  # n log n where n! or n^n overflows, as a share of the largest exponent.
# The share of the inputs past a limit that must fail. It is well below 1, since a number in the
# code depends on the shape of an input as well as on its size.
LIKELY = 0.5
# A failing input is tried larger by this step, and by a quarter. An odd step changes the parity,
# on which a fault that is no overflow may depend.
GROWTH_STEP = 17
SCALE = 16  # An input that overflows must still do so when it is this many times as large.
# The relative error of a result that is unrelated to the exact one. A slip mostly gives less.
NONSENSE = 0.25
LARGEST_FOR_LOG_GAMMAS = 10**9  # Past this, a difference of log-gammas is too coarse to use.


def arithmetic_failures(faults: Faults) -> Callable[[], Mask]:
    """Return a function that tells which rows have an infinity, a NaN or an arithmetic error."""
    column = by_row(faults, lambda row: faults.evidence.answers[row].is_arithmetic_failure)
    return lambda: column() > 0


def _starts_at(faults: Faults, bits: Doubles, low: float, high: float) -> bool:
    """Whether the faults begin where a measure reaches a limit, which lies from low to high."""
    first = bits[faults.mask].min()
    passes_beyond = faults.right & (bits > high) & (bits < first)
    return bool(low <= first <= LATEST_ONSET * high + SLACK and passes_beyond.sum() <= STRAY)


def _persists(faults: Faults) -> bool:
    """Whether fresh inputs that are a little larger fail too, as they do past a range's end."""
    evidence, space = faults.evidence, faults.evidence.space
    if faults.right.sum() < STRAY:
        return False  # Nothing shows that it is right within the range.
    starts = [evidence.cases[row] for row in faults.starts()]
    grown = (
        space.move(case.arguments, space.n, n)
        for case in starts
        for n in (case.size + GROWTH_STEP, case.size * 5 // 4)
    )
    tried = evidence.rows_of(grown, faults.reading)
    rows = [row for row in tried if evidence.cases[row] not in starts]
    if rows and evidence.ask:
        return bool(np.mean(~faults.right[rows]) >= LIKELY)
    # With no experiment, the larger rows of every shape stand in, and fewer of those need fail.
    rows = [row for row, case in enumerate(evidence.cases) if case.size >= starts[0].size]
    return bool(np.mean(~faults.right[rows]) >= LIKELY / 2)


def _code_lengths(faults: Faults) -> Callable[[], Doubles]:
    """Return a function that gives −log₂ of the probability that the code may form on each row."""
    evidence = faults.evidence
    if length := evidence.quantity.features.get("length"):
        return by_row(faults, lambda row: length(*evidence.inputs[row]))
    scale = abs(float(scale_of(faults.reading)))
    return lambda: abs(faults.errors.exact) / scale


def underflow(faults: Faults) -> Cause | None:
    """Test whether the function fails just where the probability is too small for a float."""
    evidence = faults.evidence
    failures = arithmetic_failures(faults)
    bits = _code_lengths(faults)

    def short_of(limit: int) -> Faults:
        return faults.without(lambda: bits() >= limit - SLACK)

    # Where cancellation has spoilt the exponent, a probability of any size can leave the range.
    steady = faults.only(lambda: faults.errors.envelope < SLACK)
    for part in steady, steady.only(failures):
        if not part:
            continue
        for format in dict.fromkeys([evidence.judge.tolerance.format, "binary32"]):
            ends = RANGES[format]
            begins_there = _starts_at(part, bits(), ends.subnormal - SLACK, ends.zero + SLACK)
            if not (begins_there and _persists(part)):
                continue
            left = short_of(min(ends.subnormal, ends.overflow))
            # With no error just short of the end, a large number overflowed and no small one faded.
            is_early = bits()[part.mask].min() < ends.zero - EARLY
            if is_early and failures()[part.mask].all() and evidence.quantity.returns is float:
                return Cause("overflow", "large probability", left, {"format": format})
            return Cause("underflow", "small probability", left, {"bits": ends.subnormal})
    return None


def overflow(faults: Faults) -> Cause | None:
    """Test whether arithmetic fails on large inputs: with an infinity, or where n! overflows."""
    evidence = faults.evidence
    failures = arithmetic_failures(faults)
    failed = faults.only(failures)
    if not failed:
        return None
    # With these settings a quantity's terms are n log₂ n, whatever its own formula.
    quantity = replace(evidence.quantity, per_symbol=False, cancels=True, terms=None)
    terms = by_row(faults, lambda row: float(terms_of(quantity, [evidence.inputs[row]])[0]))
    largest_exponent = RANGES[evidence.judge.tolerance.format].overflow
    least, most = (share * largest_exponent for share in FACTORIAL_ONSET)
    onset = terms_of(quantity, [evidence.inputs[row] for row in failed.rows]).min()
    if onset < least:
        return None
    is_infinite = np.mean([evidence.answers[row].overflowed for row in failed.rows]) >= LIKELY
    if not (is_infinite or onset <= most) or not _persists(failed):
        return None
    # A division by something that was rounded to 0 is infinite too, but not once it is scaled up.
    scaled = (evidence.space.scaled(evidence.inputs[row], SCALE) for row in failed.starts())
    rows = evidence.rows_of(scaled, faults.reading)
    if rows and not failures()[rows].all():
        return None
    left = faults.without(lambda: failures() & (terms() >= least))
    return Cause("overflow", "large number", left)


def _log_factorial(n: int) -> float:
    return math.lgamma(n + 1) / math.log(2)


def _products(kind: Kind[Any], arguments: Arguments, n: int) -> dict[str, float]:
    """Return log₂ of the integers that code is likely to form, by their names in a report."""
    counts = leaves(arguments[0]) if isinstance(kind, Counts) else []
    if isinstance(kind, AnyInteger) and len(arguments) > 1 and type(arguments[1]) is int:
        counts = [arguments[1], n - arguments[1]]  # As in a binomial coefficient.
    *rest, largest = sorted(max(count, 0) for count in counts or [n])
    log_n = math.log2(max(n, 1))
    log_largest = math.log2(max(largest, 1))
    if n < LARGEST_FOR_LOG_GAMMAS:
        log_falling = _log_factorial(n) - _log_factorial(largest)
    else:
        log_falling = sum(rest) * log_n
    products = {
        "n": log_n,
        "a count": log_largest,
        "n^2": 2 * log_n,
        "the square of a count": 2 * log_largest,
        "n times a count": log_largest + log_n,
        "n!": _log_factorial(n),
        "(n + m - 1)!": _log_factorial(n + len(rest)),
        "the factorial of a count": _log_factorial(largest),
        "the multinomial coefficient": log_falling - sum(map(_log_factorial, rest)),
    }
    if isinstance(kind, Table):
        row_sum = max(map(sum, arguments[0]), default=0)
        column_sum = max(map(sum, transposed(arguments[0])), default=0)
        products["a product of two margins"] = math.log2(max(row_sum * column_sum, 1))
    return products


class _WordLimit(NamedTuple):
    """An integer in the code that outgrows a word, and the share of the inputs that pass beyond."""

    name: str
    word: int
    passing: float


def _word_limits(faults: Faults) -> Iterator[_WordLimit]:
    """Yield each integer and word such that the faults begin where the one outgrows the other."""
    kind = faults.evidence.space.kinds[0]
    rows = [_products(kind, case.arguments, case.size) for case in faults.evidence.cases]
    for name in rows[0]:
        bits = np.array([row[name] for row in rows])
        # A running product exceeds its result, and so overflows earlier.
        early = SLACK - 1 if "coefficient" in name else AT_WORD
        words = list(WORDS)
        if name in ("n", "a count"):  # These may be passed as doubles.
            words.append(DOUBLE_BITS)
        for word in words:
            if _starts_at(faults, bits, word - early, word + AT_WORD):
                beyond = faults.right[bits > word]
                yield _WordLimit(name, word, beyond.mean() if len(beyond) else 1)


def integer_overflow(faults: Faults) -> Cause | None:
    """Test for failures or nonsense from just where an integer outgrows a machine word.

    A slip in a branch for n > 20 begins there too, but its results are no nonsense.
    """
    evidence = faults.evidence
    is_far_off = np.median(faults.errors.relative[faults.mask]) > NONSENSE
    is_nonsense = is_far_off and evidence.quantity.returns is float
    if not (faults.only(arithmetic_failures(faults)) or is_nonsense):
        return None
    if not _persists(faults):
        return None
    best = min(_word_limits(faults), key=lambda limit: limit.passing, default=None)
    if best is None or best.passing > 1 - LIKELY:
        return None
    if best.word == DOUBLE_BITS:
        return Cause("large integers", "large integers", none_left(faults))
    sign_bit = best.word % 2  # The signed words are those of 31 and 63 bits.
    what = re.sub(r"\bn\b", evidence.space.n.name, best.name)
    figures = {"what": what, "bits": best.word + sign_bit}
    return Cause("overflow", "machine word", none_left(faults), figures)


def rounded_input(faults: Faults) -> Cause | None:
    """Test whether the function is exact for an integer that was rounded or cut on the way in."""
    candidates = rounded_inputs(faults.evidence.judge.tolerance.format)
    found = find_substitution(faults, candidates, on_passes_too=True)
    if found is None:
        return None
    return Cause(found.cause, "rounded input", none_left(faults), {"edit": found.edit})
