"""Series that stop too soon. They show along a ray: one shape of input at ever larger sizes."""

import math

import numpy as np

from exactmdl.verify.diagnosis.causes import SMALL, Cause, shares_of
from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.errors.evidence import spread
from exactmdl.verify.inputs import kinds
from exactmdl.verify.inputs.arguments import Arguments, entry_count

FACTORS = sorted({round(2 ** (k / 6)) for k in range(6 * 24)})  # Six to each doubling.
RAYS, FEWEST_RAYS = 8, 3
LONGEST = 48  # The failing inputs along a ray that are enough to show its order.
LAST = 13  # The changes in the error, at its end, that give the order.
SLOWEST = 0.35  # The least order of an error that is taken to settle.
DOUBT = 0.1  # How far an order p may be from the one that is stated, as a share of 1 + p.
LINEAR = 0.01  # A relative error must fall below this before it shows an order.
SETTLED = 0.25  # In bits for each entry: more than Stirling's formula is off by at ½.
STEPS = 24  # along a ray, between two looks at it
TURNS = 4  # A sawtooth turns at least so often, and a smooth error less.
TOOTH = 1 / 4  # As a share of the envelope: more than the roundings of a short formula reach.
ONE_SIGN = 0.95


def _ray(faults: Faults, start: Arguments) -> list[int]:
    """The rows along a ray, until the error has shown for long enough or has faded."""
    evidence, rows, shown = faults.evidence, list[int](), 0
    for batch in range(0, len(FACTORS), STEPS):
        inputs = (evidence.space.scaled(start, factor) for factor in FACTORS[batch : batch + STEPS])
        fresh = [row for row in evidence.rows_of(inputs, faults.reading) if row not in rows]
        rows += dict.fromkeys(fresh)
        shown += faults.mask[fresh].sum()
        if shown >= LONGEST or (shown and not faults.mask[rows[-1]]):
            break
    return rows


def _starts(faults: Faults) -> list[Arguments]:
    """Small inputs with no count of 0: ordinary ones, and ones in the shapes that fail."""
    evidence, space = faults.evidence, faults.evidence.space
    if isinstance(space.carrier, kinds.AnySequence):  # Repeated data are too regular to tell.
        return []
    ordinary = evidence.ordinary[: len(evidence.ordinary) // 2 + 1]
    starts = [evidence.inputs[row] for row in spread(ordinary, RAYS)]
    for row in spread([*filter(evidence.is_cheap, faults.starts())], RAYS // 2):
        arguments = evidence.inputs[row]
        starts.append(space.move(arguments, space.n, 4 * entry_count(arguments)))
    return [*dict.fromkeys(space.scaled(start, 1) for start in starts)]


def _is_homogeneous(faults: Faults, rows: list[int]) -> bool:
    """Whether the exact value is constant along a ray, or ∝ n. There is then nothing to expand."""
    first, second = faults.errors.exact[rows[:2]]
    growth = faults.evidence.cases[rows[1]].size / faults.evidence.cases[rows[0]].size
    return any(math.isclose(second, first * factor) for factor in (1, growth))


def _order(faults: Faults, rows: list[int]) -> float | None:
    """p, if the error along a ray settles as n^−p. It is 0 if it does not, and None if unseen.

    The order is read from the changes in the error. Stirling's formula for a constant, such as
    Γ(m), leaves an error that never goes.
    """
    evidence, is_fault = faults.evidence, faults.finite().mask
    failing = sorted((row for row in rows if is_fault[row]), key=lambda r: evidence.cases[r].size)
    if len(failing) < 4:
        return None
    errors = faults.errors.of(failing)
    if not evidence.quantity.cancels and errors.relative[-1] > LINEAR:
        return 0.0
    scale = 1 if evidence.quantity.cancels else abs(errors.exact)
    signed, noise = errors.signed / scale, faults.noise(errors) / scale
    logs = np.log([float(evidence.cases[row].size) for row in failing])
    clear = np.flatnonzero(abs(np.diff(signed)) > TOOTH * noise[1:])[-LAST:]
    if len(clear) < 3 or _is_homogeneous(faults, rows):
        return 0.0
    ends = clear[[0, len(clear) // 2, -1]]
    slopes = np.log(abs(np.diff(signed) / np.diff(logs)))[ends]
    first, second = -np.diff(slopes) / np.diff((logs[1:] + logs[:-1])[ends] / 2)
    order = float(first + second) / 2
    if not (abs(first - second) <= DOUBT * (1 + order) and SLOWEST <= order < math.inf):
        return 0.0
    if evidence.quantity.condition and evidence.quantity.cancels:
        # Where the terms are divided by n, so is any slip in them, and that is no series.
        usual = np.log(noise) - logs - np.log(logs + 1)
        if order + np.diff(usual[ends[1:]])[0] / np.diff(logs[ends[1:]])[0] < SLOWEST:
            return 0.0
    last = clear[-1]
    limit = signed[last + 1] + np.diff(signed)[last] / math.expm1(order * np.diff(logs)[last])
    return order if abs(limit) <= SETTLED * entry_count(evidence.inputs[rows[0]]) else 0.0


def asymptotic_formula(faults: Faults) -> Cause | None:
    """Along most rays, its error settles as one power of n."""
    quantity, inputs = faults.evidence.quantity, faults.evidence.inputs
    # A few logarithms of one integer have no series to stand in for them.
    is_elementary = not (quantity.cancels or quantity.condition) and entry_count(inputs[0]) == 1
    if quantity.returns is not float or is_elementary:
        return None
    rays = [_ray(faults, start) for start in _starts(faults)]
    found = {i: _order(faults, ray) for i, ray in enumerate(rays)}
    orders = np.array([order for order in found.values() if order is not None])
    if np.count_nonzero(orders) < max(FEWEST_RAYS, 2 / 3 * len(orders)):
        return None
    order = round(2 * float(np.median(orders[orders > 0]))) / 2
    if np.mean(abs(orders - order) <= DOUBT * (1 + order) / 2) < 1 / 2:
        return None
    sign = "falling error" if quantity.cancels else "falling relative error"
    if not all(_falls(faults, rays[i]) for i in found if found[i]):
        sign = "settling error"
    left = faults.excusing(lambda: np.isfinite(faults.errors.gap))
    return Cause("asymptotic formula", sign, left, {"order": order})


def _falls(faults: Faults, rows: list[int]) -> bool:
    """Whether the error is still falling at the end of a ray, or has gone."""
    errors = faults.errors.of(rows[-3:])
    before, _, last = errors.gap if faults.evidence.quantity.cancels else errors.relative
    return bool(not faults.mask[rows[-1]] or last < before * (1 - SLOWEST / 8))


def short_series(faults: Faults) -> Cause | None:
    """Its errors are small and of one sign, and jump back as the series gains each term."""
    above = np.mean(faults.errors.signed[faults.mask] > 0)
    if shares_of(faults).max() > SMALL or 1 - ONE_SIGN < above < ONE_SIGN:
        return None
    for start in _starts(faults)[:FEWEST_RAYS]:
        rows = _ray(faults, start)
        errors = faults.errors.of(rows)
        steps = np.diff(errors.signed)
        directions = np.sign(steps[abs(steps) > TOOTH * faults.noise(errors)[1:]])
        if np.count_nonzero(np.diff(directions)) >= TURNS:
            left = faults.excusing(lambda: np.isfinite(faults.errors.gap))
            return Cause("series cut short", "sawtooth", left)
    return None
