"""Numerical causes: ways in which a right formula misses by more than the rounding envelope.

Each is a test of the faults. Where it holds, it names itself and gives the faults that are left.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cache
from typing import NamedTuple

import numpy as np

from exactmdl.verify.diagnosis.faults import Faults, Noise
from exactmdl.verify.diagnosis.residuals import Residual
from exactmdl.verify.diagnosis.substitutions import find_substitution, rounded_inputs
from exactmdl.verify.diagnosis.terms import exact
from exactmdl.verify.envelope import Doubles, envelopes, terms_of
from exactmdl.verify.evidence import spread
from exactmdl.verify.measuring import Errors, Mask
from exactmdl.verify.quantity import scale_of
from exactmdl.verify.sampling import Arguments, entry_count, leaves

SINGLE = 2.0**-23  # The ε of binary32.
SMALL = 1e-5  # As a share of max(1, |exact|): an error that fewer digits can explain.
# In bits: where the floats of a format begin to lose digits below, where they end, and above.
RANGES = {"binary64": (1022, 1075, 1024), "binary32": (126, 150, 128)}
SECOND_TERM = 0.02  # In bits: the second term of Stirling's series is below this from x = ½ on.
LARGE_INTEGERS = "integers that no double holds"
STRAY = 3  # Passes that may lie between a limit and the first fault.


class Cause(NamedTuple):
    """`text` completes "The cause is". The faults that are `left` need another."""

    name: str
    text: str
    left: Faults


def _none_left(faults: Faults) -> Faults:
    return faults.excusing(lambda: np.ones(len(faults.evidence.inputs), bool))


def _by_row(faults: Faults, measure: Callable[[int], float]) -> Callable[[], Doubles]:
    """A column that follows new rows."""
    values: list[float] = []

    @cache
    def column(rows: int) -> Doubles:
        values.extend(map(measure, range(len(values), rows)))
        return np.array(values, float)

    return lambda: column(len(faults.evidence.inputs))


def _gave_out(faults: Faults) -> Callable[[], Mask]:
    column = _by_row(faults, lambda row: faults.evidence.answers[row].gave_out)
    return lambda: column() > 0


def _starts_at(faults: Faults, bits: Doubles, low: float, high: float) -> bool:
    """Whether the faults begin where a measure reaches a limit, which lies from low to high."""
    first = bits[faults.mask].min()
    passes = ~faults.errors.beyond(faults.noise(faults.errors)) & (bits > high) & (bits < first)
    return bool(low <= first <= 1.25 * high + 8 and passes.sum() <= STRAY)


def _lasts(faults: Faults) -> bool:
    """Whether the faults go on as the input grows, as they do past the end of a range."""
    evidence, space = faults.evidence, faults.evidence.space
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
        bits = _by_row(faults, lambda row: feature(*faults.evidence.inputs[row]))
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
    terms = _by_row(faults, lambda row: float(terms_of(quantity, [evidence.inputs[row]])[0]))
    failures = faults.only(gave_out)
    if not failures:
        return None
    bits = terms_of(quantity, [evidence.inputs[row] for row in failures.rows])
    limit = RANGES[evidence.judge.tolerance.format][2] * 0.9
    if bits.min() < limit or not _lasts(failures):
        return None
    text = "overflow: a factorial, a power or a product leaves the range of floats"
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
    for name in rows[0]:
        bits = np.array([row[name] for row in rows])
        below = 7 if "coefficient" in name else 0.001  # A running product goes past its result.
        if name in ("n", "a count") and _starts_at(faults, bits, 53, 53.001):
            return Cause("large integers", LARGE_INTEGERS, _none_left(faults))
        for word in 31, 32, 63, 64:
            if _starts_at(faults, bits, word - below, word + 0.001):
                text = f"overflow: {name} does not fit an integer of {word + word % 2} bits"
                return Cause("overflow", text, _none_left(faults))
    return None


def rounded_input(faults: Faults) -> Cause | None:
    """It gives the exact value of an integer that was rounded or cut on the way in."""
    found = find_substitution(faults, rounded_inputs(faults.evidence.judge.tolerance.format))
    if not found:
        return None
    text = f"{found.cause}: it returns the exact value {found.text}"
    return Cause(found.cause, text, _none_left(faults))


def unstable_method(faults: Faults) -> Cause | None:
    """It loses no more than a method that squares the condition number does."""
    evidence = faults.evidence
    if not evidence.quantity.condition or faults.mask[evidence.ordinary].any():
        return None

    def bound(row: int) -> float:
        value, inputs = faults.errors.exact[row : row + 1], [evidence.inputs[row]]
        answer, epsilon = evidence.answers[row], evidence.judge.epsilon
        counts = answer.is_finite or answer.gave_out
        return float(envelopes(evidence.quantity, inputs, value, epsilon, 2)[0]) if counts else 0

    bounds = _by_row(faults, bound)
    left = replace(faults, noise=lambda errors: np.maximum(bounds(), faults.noise(errors)))
    text = "cancellation, in a method that squares the condition number of the data"
    return None if left else Cause("cancellation", text, left)


def _widened(faults: Faults, factor: float) -> Noise:
    return lambda errors: np.where(errors.envelope < np.inf, errors.envelope * factor, np.inf)


def _precisions(faults: Faults) -> Iterator[tuple[str, str, Noise]]:
    evidence, errors = faults.evidence, faults.errors
    rows = spread(faults.only(lambda: np.isfinite(faults.errors.gap)).rows, 400)
    values = [float(x) for row in rows for x in evidence.answers[row].values]
    fractional = [x for x in values if math.isfinite(x) and x % 0.25]
    single = SINGLE / evidence.judge.epsilon
    if len(fractional) < min(len(values), 8) or not fractional:
        return
    if single > 1 and all(float(np.float32(x)) == x for x in values):
        yield (
            "narrower floats",
            "narrower floats: each result is a binary32",
            _widened(faults, single),
        )
    decimals = [Decimal(repr(x)).normalize().as_tuple() for x in fractional if abs(x) < 1e5]
    if decimals and (digits := max(len(d.digits) for d in decimals)) < 15:
        places = max(-int(d.exponent) for d in decimals)

        def to_places(errors: Errors) -> Doubles:
            return errors.envelope + 0.51 * 10.0**-places

        def to_digits(errors: Errors) -> Doubles:
            return errors.envelope + abs(errors.exact) * 5.1 * 10.0**-digits

        if sum(len(d.digits) == digits for d in decimals) > sum(
            -int(d.exponent) == places for d in decimals
        ):
            yield "fewer digits", f"fewer digits: each result is rounded to {digits}", to_digits
        yield (
            "fewer digits",
            f"fewer digits: each result is rounded to {places} decimals",
            to_places,
        )
    # The function's own level: what it loses on ordinary inputs, in envelopes.
    levels = (errors.gap / errors.envelope)[evidence.ordinary]
    level = float(np.quantile(np.nan_to_num(levels, posinf=1e300), 0.4))
    if 1 < level <= single:
        typical = np.median(errors.relative[evidence.ordinary])
        if level > single / 2**13:
            text = "narrower floats or the like: its errors are those of binary32"
            yield "narrower floats", text, _widened(faults, single)
        text = f"fewer digits: it works with about {-math.log10(typical):.0f} throughout"
        yield "fewer digits", text, _widened(faults, 64 * level)


def lower_precision(faults: Faults) -> Cause | None:
    """It works, or rounds its results, with fewer digits than the format has."""
    if faults.evidence.judge.tolerance.decisions:
        return None
    causes = (
        Cause(n, text, replace(faults, noise=noise)) for n, text, noise in _precisions(faults)
    )
    best = min(causes, key=lambda cause: cause.left.mask.sum(), default=None)
    return (
        best
        if best and best.left.mask.sum() < faults.mask.sum() - STRAY * bool(best.left)
        else None
    )


def short_constant(faults: Faults, residual: Residual) -> Cause | None:
    """The residual is a small factor or summand that is no simple number."""
    (term, factor, *_), *others = residual.parts
    limit = 2e-3 if term is exact else 1e-4
    if others or not isinstance(factor, float) or abs(factor) > limit:
        return None
    text = f"fewer digits: a constant in it has only about {-math.log10(abs(factor)):.0f}"
    return Cause("fewer digits", text, faults.excusing(lambda: np.isfinite(faults.errors.gap)))


def _fades(faults: Faults, slowest: float) -> bool:
    """Whether errors settle as a shape doubles, as the first term left out of a series does."""
    evidence, space, triples = faults.evidence, faults.evidence.space, []
    rows = [row for row in faults.rows if evidence.cases[row].size >= 100] or faults.rows
    for row in spread(rows[:2000], 12):
        case = evidence.cases[row]
        grown = (space.move(case.arguments, space.n, k * case.size) for k in (1, 2, 4))
        if len(set(found := evidence.rows_of(grown, faults.reading))) == 3:
            triples.append(found)
    if len(triples) < 3:
        return False
    errors = faults.errors
    scale = 1 if evidence.quantity.cancels else np.maximum(abs(errors.exact), 1)
    first, second = abs(np.diff((errors.signed / scale)[triples])).T
    noise = 2 * (faults.noise(errors) / scale)[triples].max(axis=1)
    falls = (first / 2**16 - noise <= second) & (second <= first / slowest + noise)
    return bool(np.mean(falls & (first > noise)) >= 0.7)


def _stirling_bound(arguments: Arguments, n: int) -> float:
    """The first term of Stirling's series, 1/12x, in bits, twice for each entry and their sum."""
    counts = [x for x in leaves(arguments) if type(x) is int]
    counts += [n, len(counts) - 1, *(n - x for x in arguments[1:] if type(x) is int)]
    return sum(2 / (12 * math.log(2) * max(count, 0.5)) for count in counts)


def _is_asymptotic(faults: Faults, rows: list[int], shares: Doubles) -> bool:
    """Stirling's formula, with or without its first terms, or a switch to a formula for large n."""
    evidence, gaps = faults.evidence, faults.errors.gap[rows]
    if evidence.quantity.per_symbol or evidence.quantity.terms:
        return False
    if not faults.mask[evidence.ordinary].any():
        return bool(np.median(shares) < 1e-3) and _fades(faults, 1.3)
    if not evidence.quantity.cancels:
        return False
    cases = [evidence.cases[row] for row in rows]
    if np.all(gaps <= [SECOND_TERM * (entry_count(case.arguments) + 2) for case in cases]):
        return bool(shares.max() > SMALL)
    bounds = [_stirling_bound(case.arguments, case.size) for case in cases]
    return bool(np.all(gaps <= bounds)) and _fades(faults, 1.7)


def short_series(faults: Faults) -> Cause | None:
    """The errors are those of an asymptotic formula, or are small throughout."""
    evidence, errors, rows = faults.evidence, faults.errors, faults.rows
    if evidence.judge.tolerance.decisions or not np.isfinite(errors.gap[rows]).all():
        return None
    shares = errors.gap[rows] / np.maximum(abs(errors.exact[rows]), 1)
    is_small = np.all(shares <= SMALL)
    is_biased = len(set(np.sign(errors.signed[rows]))) == 1
    kept = f"it keeps about {-math.log10(shares.max()):.0f} digits"
    if _is_asymptotic(faults, rows, shares):
        name, text = "series cut short", "a series cut short, as in an asymptotic formula"
    elif is_small and is_biased and faults.mask[evidence.ordinary].mean() < 0.5:
        name, text = "series cut short", f"a series cut short, or the like: {kept}"
    elif is_small:
        name, text = "fewer digits", f"fewer digits: {kept}"
    else:
        return None
    return Cause(name, text, _none_left(faults))
