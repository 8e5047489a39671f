"""Numerical causes at the end of a range: of floats, of machine integers, or of exact doubles."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from exactmdl.verify.diagnosis.causes import STRAY, Cause, by_row, none_left
from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.diagnosis.substitutions import find_substitution, rounded_inputs
from exactmdl.verify.errors.envelope import Doubles, terms_of
from exactmdl.verify.errors.evidence import spread
from exactmdl.verify.errors.measuring import Mask
from exactmdl.verify.inputs.arguments import Arguments, leaves
from exactmdl.verify.quantities.quantity import scale_of

# In bits: where the floats of a format begin to lose digits below, where they end, and above.
RANGES = {"binary64": (1022, 1075, 1024), "binary32": (126, 150, 128)}
LARGE_INTEGERS = "integers that no double holds"


def _gave_out(faults: Faults) -> Callable[[], Mask]:
    column = by_row(faults, lambda row: faults.evidence.answers[row].gave_out)
    return lambda: column() > 0


def _starts_at(faults: Faults, bits: Doubles, low: float, high: float) -> bool:
    """Whether the faults begin where a measure reaches a limit, which lies from low to high."""
    first = bits[faults.mask].min()
    passes = ~faults.errors.beyond(faults.noise(faults.errors)) & (bits > high) & (bits < first)
    return bool(low <= first <= 1.25 * high + 8 and passes.sum() <= STRAY)


def _lasts(faults: Faults) -> bool:
    """Whether the faults go on as the input grows, as they do past the end of a range."""
    evidence, space = faults.evidence, faults.evidence.space
    if (~faults.errors.beyond(faults.noise(faults.errors))).sum() < STRAY:
        return False  # Nothing shows that it is right within the range.
    starts = [evidence.cases[row] for row in spread(faults.rows[:50], 4)]
    grown = (
        space.move(c.arguments, space.n, n) for c in starts for n in (c.size + 17, c.size * 5 // 4)
    )
    rows = [r for r in evidence.rows_of(grown, faults.reading) if evidence.cases[r] not in starts]
    if not rows:
        rows = [row for row, case in enumerate(evidence.cases) if case.size >= starts[0].size]
    errors = faults.errors
    return bool(errors.beyond(faults.noise(errors))[rows].mean() >= (0.5 if evidence.ask else 0.2))


def _formats(faults: Faults) -> list[str]:
    format = faults.evidence.judge.tolerance.format
    return [format, *["binary32"] * (format != "binary32")]


def underflow(faults: Faults) -> Cause | None:
    """It fails just where the probability is too small for a float."""
    quantity, scale = faults.evidence.quantity, abs(float(scale_of(faults.reading)))
    if feature := quantity.features.get("length"):
        bits = by_row(faults, lambda row: feature(*faults.evidence.inputs[row]))
    else:
        bits = lambda: abs(faults.errors.exact) / scale  # noqa: E731
    for part in faults, faults.only(_gave_out(faults)):
        for format in _formats(faults) if part else ():
            low, high, above = RANGES[format]
            # With no error just short of the end, a large number overflowed and no small one faded.
            if _starts_at(part, bits(), low - 8, high + 8) and _lasts(part):
                sharp = bits()[part.mask].min() < high - 12 and _gave_out(faults)()[part.mask].all()
                if sharp and faults.evidence.quantity.returns is float:
                    name, text = "overflow", f"overflow: 2^exact passes the range of {format}"
                else:
                    name, text = "underflow", f"underflow: the probability is below 2^-{low}"
                least = min(low, above) - 8
                return Cause(name, text, faults.excusing(lambda: bits() >= least))  # noqa: B023
    return None


def overflow(faults: Faults) -> Cause | None:
    """Arithmetic gives out, and only where n! or the value itself is past the largest float."""
    evidence, gave_out = faults.evidence, _gave_out(faults)
    quantity = replace(evidence.quantity, per_symbol=False, cancels=True, terms=None)
    terms = by_row(faults, lambda row: float(terms_of(quantity, [evidence.inputs[row]])[0]))
    failures = faults.only(gave_out)
    if not failures:
        return None
    bits = terms_of(quantity, [evidence.inputs[row] for row in failures.rows])
    limit = RANGES[evidence.judge.tolerance.format][2] * 0.9
    if bits.min() < limit or not _lasts(failures):
        return None
    text = "overflow: a factorial, a power or a product leaves the range of its type"
    return Cause("overflow", text, faults.excusing(lambda: gave_out() & (terms() >= limit)))


def _log_factorial(n: int) -> float:
    return math.lgamma(n + 1)


def _products(arguments: Arguments, n: int) -> dict[str, float]:
    """The bits of the integers that code is likely to form."""
    first = arguments[0]
    counts = [x for x in leaves(first) if type(x) is int] if first != () else []
    if type(first) is int:
        counts = [k for k in (*arguments[1:2], n - sum(arguments[1:2])) if type(k) is int]
    counts = [max(count, 0) for count in counts] or [n]
    most, factorial = math.log2(max(*counts, 1)), math.lgamma(n + 1) / math.log(2)
    *rest, largest = sorted(counts)
    falling = _log_factorial(n) - _log_factorial(largest) if n < 10**9 else sum(rest) * math.log(n)
    products = {
        "n": math.log2(max(n, 1)),
        "a count": most,
        "n^2": 2 * math.log2(max(n, 1)),
        "the square of a count": 2 * most,
        "n times a count": most + math.log2(max(n, 1)),
        "n!": factorial,
        "(n + m - 1)!": math.lgamma(n + len(counts)) / math.log(2),
        "the factorial of a count": math.lgamma(max(counts) + 1) / math.log(2),
        "the multinomial coefficient": (falling - sum(map(_log_factorial, rest))) / math.log(2),
    }
    if isinstance(first, tuple) and first and isinstance(first[0], tuple):
        margins = max(map(sum, first)) * max(map(sum, zip(*first, strict=True)))
        products["a product of two margins"] = math.log2(max(margins, 1))
    return products


def integer_overflow(faults: Faults) -> Cause | None:
    """It fails, or returns nonsense, from just where an integer passes a machine word."""
    evidence = faults.evidence
    if np.median(faults.errors.relative[faults.mask]) < 0.001 or not _lasts(faults):
        return None
    rows = [_products(case.arguments, case.size) for case in evidence.cases]
    passes = ~faults.errors.beyond(faults.noise(faults.errors))
    found: list[tuple[int, int, str, int]] = []
    for name in rows[0]:
        bits = np.array([row[name] for row in rows])
        below = 7 if "coefficient" in name else 0.001  # A running product goes past its result.
        for word in 31, 32, 63, 64, *[53] * (name in ("n", "a count")):
            if _starts_at(faults, bits, word - below, word + 0.001):
                found.append((int((passes & (bits > word)).sum()), len(found), name, word))
    if not found:
        return None
    *_, name, word = min(found)  # The one that the fewest inputs pass beyond.
    if word == 53:
        return Cause("large integers", LARGE_INTEGERS, none_left(faults))
    text = f"overflow: {name} does not fit an integer of {word + word % 2} bits"
    return Cause("overflow", text, none_left(faults))


def rounded_input(faults: Faults) -> Cause | None:
    """It gives the exact value of an integer that was rounded or cut on the way in."""
    found = find_substitution(faults, rounded_inputs(faults.evidence.judge.tolerance.format))
    if not found:
        return None
    text = f"{found.cause}: it returns the exact value {found.text}"
    return Cause(found.cause, text, none_left(faults))
