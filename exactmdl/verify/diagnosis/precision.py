"""Numerical causes that cost digits: an unstable method, narrower floats, a series cut short."""

import math
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

import numpy as np

from exactmdl.verify.diagnosis.causes import STRAY, Cause, by_row, none_left
from exactmdl.verify.diagnosis.faults import Faults, Noise
from exactmdl.verify.diagnosis.residuals import Residual
from exactmdl.verify.diagnosis.terms import exact
from exactmdl.verify.errors.envelope import Doubles, envelopes
from exactmdl.verify.errors.evidence import spread
from exactmdl.verify.errors.measuring import Errors
from exactmdl.verify.inputs.arguments import Arguments, entry_count, leaves

SINGLE = 2.0**-23  # The ε of binary32.
SMALL = 1e-5  # As a share of max(1, |exact|): an error that fewer digits can explain.
SECOND_TERM = 0.02  # In bits: the second term of Stirling's series is below this from x = ½ on.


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

    bounds = by_row(faults, bound)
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
    level, high = np.quantile(np.nan_to_num(levels, posinf=1e300), [0.4, 0.9]).tolist()
    if 1 < level <= single:
        typical = np.median(errors.relative[evidence.ordinary])
        if level > single / 2**13 and not evidence.quantity.condition:
            text = "narrower floats or the like: its errors are those of binary32"
            yield "narrower floats", text, _widened(faults, single)
        text = f"fewer digits: it works with about {-math.log10(typical):.0f} throughout"
        yield "fewer digits", text, _widened(faults, 64 * min(high, 100 * level))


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


def short_constant(residual: Residual, faults: Faults) -> Cause | None:
    """The residual is a small factor or summand that is no simple number."""
    (term, factor, *_), *others = residual.parts
    limit = 2e-3 if term is exact else 1e-4
    if others or not isinstance(factor, float) or abs(factor) > limit:
        return None
    text = f"fewer digits: a constant in it has only about {-math.log10(abs(factor)):.0f}"
    return Cause("fewer digits", text, faults.excusing(lambda: np.isfinite(faults.errors.gap)))


def _fades(faults: Faults, power: float) -> bool:
    """Whether errors settle like n^−power or faster, as a term left out of a series does."""
    evidence, space, triples = faults.evidence, faults.evidence.space, []
    rows = [row for row in faults.rows if evidence.cases[row].size >= 100] or faults.rows
    growth = 2 if 8 * evidence.cases[rows[0]].size <= space.largest else 1.25
    rows = [row for row in rows if growth**2 * evidence.cases[row].size <= space.largest]
    for row in spread(rows[:2000], 12):
        case = evidence.cases[row]
        grown = (space.move(case.arguments, space.n, int(case.size * growth**k)) for k in range(3))
        if len(set(found := evidence.rows_of(grown, faults.reading))) == 3:
            triples.append(found)
    if len(triples) < 3:
        return False
    errors = faults.errors
    scale = 1 if evidence.quantity.cancels else np.maximum(abs(errors.exact), 1)
    first, second = abs(np.diff((errors.signed / scale)[triples])).T
    noise = 2 * (faults.noise(errors) / scale)[triples].max(axis=1)
    falls = (first / 2**16 - noise <= second) & (second <= first / growth**power + noise)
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
        return bool(np.quantile(shares, 0.2) < 1e-3) and _fades(faults, 0.35)
    if not evidence.quantity.cancels:
        return False
    cases = [evidence.cases[row] for row in rows]
    if np.all(gaps <= [SECOND_TERM * (entry_count(case.arguments) + 2) for case in cases]):
        return bool(shares.max() > SMALL)
    bounds = [_stirling_bound(case.arguments, case.size) for case in cases]
    return bool(np.all(gaps <= bounds)) and _fades(faults, 0.75)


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
    return Cause(name, text, none_left(faults))
