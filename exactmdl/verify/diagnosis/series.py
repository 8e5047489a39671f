"""Series that stop too soon. They show along a *ray*: one shape of input at ever larger sizes.

The error of an asymptotic formula settles along a ray as n^−p, and p is its *order*.
"""

import math

import numpy as np

from exactmdl.filters.balls import Doubles, Indices
from exactmdl.verify.diagnosis.causes import SMALL, Cause, shares_of
from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.errors.evidence import spread
from exactmdl.verify.inputs import kinds
from exactmdl.verify.inputs.arguments import Arguments, entry_count

# A ray scales its start by these factors, six to each doubling and up to about 2^24. An error of
# a high order fades within a few doublings, and must be seen several times before that.
FACTORS = sorted({round(2 ** (k / 6)) for k in range(6 * 24)})
STEPS = 24  # So many inputs along a ray are tried at once, since errors are measured in batches.
LONGEST = 48  # The failing inputs along a ray that are enough to show its order: eight doublings.
# Rays start from so many ordinary inputs, and from half as many failing ones. Each costs dozens of
# calls. One or two may settle by chance, so at least three must, and at least the given share.
RAYS = 8
FEWEST_RAYS, SETTLING_SHARE = 3, 2 / 3
START_MEAN = 4  # A failing input is cut down to this mean entry, which keeps some of its shape.
# The order is read from the last changes in the error, about two doublings, where later terms of
# the series matter least. Two estimates of it need three changes.
LAST_CHANGES = 13
FEWEST_CHANGES = 3
# The least order of an error that is taken to settle. It lies below the 1/2 of NML's expansion,
# and above the 0 of an error that grows as log n.
SLOWEST = 0.35
# Over the last two steps of a ray, an error that is still falling loses at least this share. One of
# the slowest order loses 1 − 2^(−SLOWEST/3), which is nearly twice as much.
LEAST_FALL = SLOWEST / 8
# How far an order p may be from the one that is stated, as a share of 1 + p. More would blur the
# halves to which orders are rounded.
DOUBT = 0.1
LINEAR = 0.01  # A relative error must fall below this before it shows an order.
SETTLED = 0.25  # In bits for each entry: more than Stirling's formula is off by at ½.
TURNS = 4  # A sawtooth turns at least so often, and a smooth error less.
CLEAR_CHANGE = 1 / 4  # As a share of the envelope: more than a short formula's roundings reach.
ONE_SIGN = 0.95  # The share of the errors that must have one sign. Rounding may flip a few.


def _ray(faults: Faults, start: Arguments) -> list[int]:
    """Return the rows along a ray, until the error has shown for long enough or has faded."""
    evidence = faults.evidence
    rows: list[int] = []
    failures = 0
    for batch in range(0, len(FACTORS), STEPS):
        inputs = (evidence.space.scaled(start, factor) for factor in FACTORS[batch : batch + STEPS])
        fresh = [row for row in evidence.rows_of(inputs, faults.reading) if row not in rows]
        rows += dict.fromkeys(fresh)
        failures += faults.mask[fresh].sum()
        has_faded = failures > 0 and not faults.mask[rows[-1]]
        if failures >= LONGEST or has_faded:
            break
    return rows


def _starts(faults: Faults) -> list[Arguments]:
    """Return small inputs with no count of 0: ordinary ones, and ones in the shapes that fail."""
    evidence, space = faults.evidence, faults.evidence.space
    if isinstance(space.size_kind, kinds.AnySequence):  # Repeated data are too regular to tell.
        return []
    ordinary = evidence.ordinary[: len(evidence.ordinary) // 2 + 1]
    starts = [evidence.inputs[row] for row in spread(ordinary, RAYS)]
    failing = [row for row in faults.starts() if evidence.is_cheap(row)]
    for row in spread(failing, RAYS // 2):
        arguments = evidence.inputs[row]
        starts.append(space.move(arguments, space.n, START_MEAN * entry_count(arguments)))
    return [*dict.fromkeys(space.scaled(start, 1) for start in starts)]


def _is_homogeneous(faults: Faults, rows: list[int]) -> bool:
    """Whether the exact value is constant along a ray, or ∝ n. There is then nothing to expand."""
    first, second = faults.errors.exact[rows[:2]]
    growth = faults.evidence.cases[rows[1]].size / faults.evidence.cases[rows[0]].size
    return any(math.isclose(second, first * factor) for factor in (1, growth))


def _power_law(signed: Doubles, log_sizes: Doubles, steps: Indices) -> float | None:
    """Return p if the error's slope falls as n^−p over three steps of a ray, and else None.

    If the error is c + a n^−p, then its derivative by log n has the slope −p on a log–log plot.
    """
    log_slopes = np.log(abs(np.diff(signed) / np.diff(log_sizes)))[steps]
    midpoints = (log_sizes[1:] + log_sizes[:-1])[steps] / 2
    first, second = -np.diff(log_slopes) / np.diff(midpoints)
    order = float(first + second) / 2
    is_consistent = abs(first - second) <= DOUBT * (1 + order)
    return order if is_consistent and SLOWEST <= order < math.inf else None


def _order(faults: Faults, rows: list[int]) -> float | None:
    """Return p if the error along a ray settles as n^−p, 0 if it does not, and None if unseen.

    The order is read from the changes in the error. Stirling's formula for a constant, such as
    Γ(m), leaves an error that never goes.
    """
    evidence, quantity = faults.evidence, faults.evidence.quantity
    is_fault = faults.finite().mask
    failing = sorted((row for row in rows if is_fault[row]), key=lambda r: evidence.cases[r].size)
    if len(failing) <= FEWEST_CHANGES:
        return None
    errors = faults.errors.of(failing)
    if not quantity.cancels and errors.relative[-1] > LINEAR:
        return 0.0
    scale = 1 if quantity.cancels else abs(errors.exact)
    signed, noise = errors.signed / scale, faults.noise(errors) / scale
    log_sizes = np.log([float(evidence.cases[row].size) for row in failing])
    changes = np.diff(signed)
    clear = np.flatnonzero(abs(changes) > CLEAR_CHANGE * noise[1:])[-LAST_CHANGES:]
    if len(clear) < FEWEST_CHANGES or _is_homogeneous(faults, rows):
        return 0.0
    steps = clear[[0, len(clear) // 2, -1]]
    order = _power_law(signed, log_sizes, steps)
    if order is None:
        return 0.0
    _, middle, last = steps
    if quantity.condition and quantity.cancels:
        # Where the terms are divided by n, so is any slip in them, and that is no series. So the
        # order counts only beyond that at which the noise over n log n falls.
        usual = np.log(noise) - log_sizes - np.log(log_sizes + 1)
        usual_slope = (usual[last] - usual[middle]) / (log_sizes[last] - log_sizes[middle])
        if order + usual_slope < SLOWEST:
            return 0.0
    # The changes that are still to come form a geometric series.
    limit = signed[last + 1] + changes[last] / math.expm1(order * np.diff(log_sizes)[last])
    return order if abs(limit) <= SETTLED * entry_count(evidence.inputs[rows[0]]) else 0.0


def asymptotic_formula(faults: Faults) -> Cause | None:
    """Test whether the error settles as one power of n along most rays."""
    quantity, inputs = faults.evidence.quantity, faults.evidence.inputs
    # A few logarithms of one integer have no series to stand in for them.
    is_elementary = not (quantity.cancels or quantity.condition) and entry_count(inputs[0]) == 1
    if quantity.returns is not float or is_elementary:
        return None
    rays = [_ray(faults, start) for start in _starts(faults)]
    found = [_order(faults, ray) for ray in rays]
    settling = [ray for ray, order in zip(rays, found, strict=True) if order]
    orders = np.array([order for order in found if order is not None])
    if len(settling) < max(FEWEST_RAYS, SETTLING_SHARE * len(orders)):
        return None
    order = round(2 * float(np.median(orders[orders > 0]))) / 2  # To the nearest half.
    agreeing = abs(orders - order) <= DOUBT * (1 + order) / 2
    if np.mean(agreeing) < 1 / 2:
        return None
    if not all(_falls(faults, ray) for ray in settling):
        symptom = "settling error"
    elif quantity.cancels:
        symptom = "falling error"
    else:
        symptom = "falling relative error"
    return Cause("asymptotic formula", symptom, faults.unbounded(), {"order": order})


def _falls(faults: Faults, rows: list[int]) -> bool:
    """Whether the error is still falling at the end of a ray, or has gone."""
    errors = faults.errors.of([rows[-3], rows[-1]])
    before, last = errors.gap if faults.evidence.quantity.cancels else errors.relative
    return bool(not faults.mask[rows[-1]] or last < before * (1 - LEAST_FALL))


def short_series(faults: Faults) -> Cause | None:
    """Test for small errors of one sign that jump back whenever a series gains a term."""
    positive = np.mean(faults.errors.signed[faults.mask] > 0)
    if shares_of(faults).max() > SMALL or 1 - ONE_SIGN < positive < ONE_SIGN:
        return None
    for start in _starts(faults)[:FEWEST_RAYS]:
        rows = _ray(faults, start)
        errors = faults.errors.of(rows)
        changes = np.diff(errors.signed)
        directions = np.sign(changes[abs(changes) > CLEAR_CHANGE * faults.noise(errors)[1:]])
        if np.count_nonzero(np.diff(directions)) >= TURNS:
            return Cause("series cut short", "sawtooth", faults.unbounded())
    return None
