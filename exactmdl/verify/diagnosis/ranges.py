"""Causes at the end of a range: of floats, of machine integers, or of exact doubles."""

import math
import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from exactmdl.filters.balls import Doubles, Mask
from exactmdl.verify.diagnosis.causes import STRAY, Cause, by_row, none_left
from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.diagnosis.substitutions import find_substitution, rounded_inputs
from exactmdl.verify.errors.envelope import terms_of
from exactmdl.verify.inputs.arguments import Arguments, leaves, transposed
from exactmdl.verify.inputs.kinds import AnyInteger, Counts, Kind, Table
from exactmdl.verify.inputs.kinds.numbers import DOUBLE_BITS
from exactmdl.verify.quantities.quantity import scale_of

# In bits: where the floats of a format begin to lose digits below, where they end, and above.
RANGES = {"binary64": (1022, 1075, 1024), "binary32": (126, 150, 128)}
SLACK = 8  # In bits: how far a number in the code may be from the one that is measured.
WORDS = 31, 32, 63, 64
FACTORIAL_ONSET = 0.9, 1.5  # n log n where n! or n^n overflows, as a share of the largest exponent.
LIKELY = 0.5  # The share of the inputs past a limit that must fail.
SCALE = 16  # An input that overflows must still do so when it is this many times as large.
NONSENSE = 0.25  # The relative error of a result that is unrelated to the exact one.


def gave_out_on(faults: Faults) -> Callable[[], Mask]:
    column = by_row(faults, lambda row: faults.evidence.answers[row].gave_out)
    return lambda: column() > 0


def _starts_at(faults: Faults, bits: Doubles, low: float, high: float) -> bool:
    """Whether the faults begin where a measure reaches a limit, which lies from low to high."""
    first = bits[faults.mask].min()
    passes = faults.right & (bits > high) & (bits < first)
    return bool(low <= first <= 1.25 * high + SLACK and passes.sum() <= STRAY)


def _lasts(faults: Faults) -> bool:
    """Whether fresh inputs that are a little larger fail too, as they do past a range's end."""
    evidence, space = faults.evidence, faults.evidence.space
    if faults.right.sum() < STRAY:
        return False  # Nothing shows that it is right within the range.
    starts = [evidence.cases[row] for row in faults.starts()]
    grown = (
        space.move(c.arguments, space.n, n) for c in starts for n in (c.size + 17, c.size * 5 // 4)
    )
    rows = [r for r in evidence.rows_of(grown, faults.reading) if evidence.cases[r] not in starts]
    if rows and evidence.ask:
        return bool(np.mean(~faults.right[rows]) >= LIKELY)
    rows = [row for row, case in enumerate(evidence.cases) if case.size >= starts[0].size]
    return bool(np.mean(~faults.right[rows]) >= LIKELY / 2)


def underflow(faults: Faults) -> Cause | None:
    """It fails just where the probability is too small for a float."""
    evidence, gave_out = faults.evidence, gave_out_on(faults)
    if feature := evidence.quantity.features.get("length"):
        bits = by_row(faults, lambda row: feature(*evidence.inputs[row]))
    else:
        scale = abs(float(scale_of(faults.reading)))
        bits = lambda: abs(faults.errors.exact) / scale  # noqa: E731
    # Where cancellation has spoilt the exponent, a probability of any size can leave the range.
    steady = faults.only(lambda: faults.errors.envelope < SLACK)
    for part in filter(None, [steady, steady.only(gave_out)]):
        for format in dict.fromkeys([evidence.judge.tolerance.format, "binary32"]):
            low, high, above = RANGES[format]
            if not (_starts_at(part, bits(), low - SLACK, high + SLACK) and _lasts(part)):
                continue
            left = faults.excusing(lambda: bits() >= min(low, above) - SLACK)  # noqa: B023
            # With no error just short of the end, a large number overflowed and no small one faded.
            is_early = bits()[part.mask].min() < high - 1.5 * SLACK
            if is_early and gave_out()[part.mask].all() and evidence.quantity.returns is float:
                return Cause("overflow", "large probability", left, {"format": format})
            return Cause("underflow", "small probability", left, {"bits": low})
    return None


def overflow(faults: Faults) -> Cause | None:
    """Arithmetic gives out on large inputs: with an infinity, or just where factorials overflow."""
    evidence, gave_out = faults.evidence, gave_out_on(faults)
    if not (failures := faults.only(gave_out)):
        return None
    quantity = replace(evidence.quantity, per_symbol=False, cancels=True, terms=None)
    terms = by_row(faults, lambda row: float(terms_of(quantity, [evidence.inputs[row]])[0]))
    least, most = (share * RANGES[evidence.judge.tolerance.format][2] for share in FACTORIAL_ONSET)
    onset = terms_of(quantity, [evidence.inputs[row] for row in failures.rows]).min()
    is_plain = np.mean([evidence.answers[row].overflowed for row in failures.rows]) >= LIKELY
    if onset < least or not (is_plain or onset <= most) or not _lasts(failures):
        return None
    # A division by something that was rounded to 0 is infinite too, but not once it is scaled up.
    scaled = (evidence.space.scaled(evidence.inputs[row], SCALE) for row in failures.starts())
    if (rows := evidence.rows_of(scaled, faults.reading)) and not gave_out()[rows].all():
        return None
    left = faults.excusing(lambda: gave_out() & (terms() >= least))
    return Cause("overflow", "large number", left)


def _log_factorial(n: int) -> float:
    return math.lgamma(n + 1) / math.log(2)


def _products(kind: Kind, arguments: Arguments, n: int) -> dict[str, float]:
    """The bits of the integers that code is likely to form."""
    counts = leaves(arguments[0]) if isinstance(kind, Counts) else []
    if isinstance(kind, AnyInteger):
        counts = [part for k in arguments[1:2] if type(k) is int for part in (k, n - k)]
    *rest, largest = sorted(max(count, 0) for count in counts or [n])
    size, most = math.log2(max(n, 1)), math.log2(max(largest, 1))
    # Past 10^9 a difference of log-gammas has no digits left.
    falling = _log_factorial(n) - _log_factorial(largest) if n < 10**9 else sum(rest) * size
    products = {
        "n": size,
        "a count": most,
        "n^2": 2 * size,
        "the square of a count": 2 * most,
        "n times a count": most + size,
        "n!": _log_factorial(n),
        "(n + m - 1)!": _log_factorial(n + len(rest)),
        "the factorial of a count": _log_factorial(largest),
        "the multinomial coefficient": falling - sum(map(_log_factorial, rest)),
    }
    if isinstance(kind, Table):
        rows, columns = (
            max(map(sum, t), default=0) for t in (arguments[0], transposed(arguments[0]))
        )
        products["a product of two margins"] = math.log2(max(rows * columns, 1))
    return products


def integer_overflow(faults: Faults) -> Cause | None:
    """It gives out, or returns nonsense, from just where an integer passes a machine word.

    A slip in a branch for n > 20 begins there too, but its results are no nonsense.
    """
    evidence, quantity = faults.evidence, faults.evidence.quantity
    is_nonsense = np.median(faults.errors.relative[faults.mask]) > NONSENSE
    if not (faults.only(gave_out_on(faults)) or (is_nonsense and quantity.returns is float)):
        return None
    if not _lasts(faults):
        return None
    kind = evidence.space.kinds[0]
    rows = [_products(kind, case.arguments, case.size) for case in evidence.cases]
    found: list[tuple[float, int, str, int]] = []
    for name in rows[0]:
        bits = np.array([row[name] for row in rows])
        below = (
            SLACK - 1 if "coefficient" in name else 0.001
        )  # A running product passes its result.
        for word in (*WORDS, DOUBLE_BITS) if name in ("n", "a count") else WORDS:
            if _starts_at(faults, bits, word - below, word + 0.001):
                beyond = faults.right[bits > word]
                found.append((beyond.mean() if len(beyond) else 1, len(found), name, word))
    if not found or min(found)[0] > 1 - LIKELY:
        return None
    *_, name, word = min(found)  # The one that the fewest inputs pass beyond.
    if word == DOUBLE_BITS:
        return Cause("large integers", "large integers", none_left(faults))
    figures = {"what": re.sub(r"\bn\b", evidence.space.n.name, name), "bits": word + word % 2}
    return Cause("overflow", "machine word", none_left(faults), figures)


def rounded_input(faults: Faults) -> Cause | None:
    """It gives the exact value of an integer that was rounded or cut on the way in."""
    candidates = rounded_inputs(faults.evidence.judge.tolerance.format)
    found = find_substitution(faults, candidates, on_passes_too=True)
    return found and Cause(found.cause, "rounded input", none_left(faults), {"edit": found.edit})
