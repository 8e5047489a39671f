"""Where a function fails: a few conditions that hold on every failure and on the fewest passes.

Such a set of conditions is a *trigger*. Among so many conditions, some fit by chance. So an attempt
is made to refute each one before it is believed.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import compress
from typing import Any, Literal, NamedTuple

import numpy as np

from exactmdl.filters.balls import Doubles, Mask
from exactmdl.verify.diagnosis.conditions import (
    ABOVE,
    AT_LEAST,
    EQUAL,
    TRUE,
    Condition,
    chosen_among,
    conditions_on,
)
from exactmdl.verify.diagnosis.faults import VISIBLE, AxisNumber, Faults, bisected
from exactmdl.verify.diagnosis.refutation import (
    NATURAL,
    NEAR,
    column_of,
    covers,
    survives_refutation,
)
from exactmdl.verify.errors.envelope import as_double
from exactmdl.verify.errors.evidence import SEARCH, spread
from exactmdl.verify.inputs.arguments import Arguments, entry_count
from exactmdl.verify.inputs.kinds import Axis

# Each round of choosing and refuting costs experiments. There are enough for a few bounds to move.
ROUNDS = 10
MOST_PASSES = 6000  # Conditions are compared on at most so many passes, which bounds the time.
# A bound is given up after so many strikes. A failure beyond it is one strike, since it may only
# have been misplaced. To prove not sharp is all of them, or half for a real bound, which may yet
# be placed better.
MOST_STRIKES = 4
REAL_BOUND_STRIKES = MOST_STRIKES // 2
# One pass for so many failures may be a failure that the noise hides. No condition is added to
# exclude so few.
FAILURES_PER_STRAY = 100
# The share of the inputs that meet the conditions which must fail. With less, the conditions would
# say little about where the fault is.
LEAST_RATE = 0.2
BRANCH_PASSES = 100  # So many passes below a bound, and no failure, are no accident.
RARE = 1 / 30  # Passes that are so rare beside the failures are exceptions, and need no trigger.
VANISHING = 1e-12  # A residual this small is 0, but for its own rounding.
LONGEST_NAMED = 12  # An input of more entries is too long to print as a trigger.
TRIVIAL_SIZE = 2  # That there must be this much data goes without saying.
# A pass is *clear* if even a small fault would have shown there: one at this quantile of the
# faults, by so many times what the row could hide. Other passes may be failures in the noise.
SMALL_FAULT = 0.1
CLEAR_FACTOR = 4

Expected = Callable[[Sequence[int]], Doubles]  # The error that a known fault gives on some rows.
Passes = Callable[[], list[int]]  # The rows that count as passes, among all rows so far.


class Trigger(NamedTuple):
    """Conditions that hold on every failure.

    The `strength` is "only" if they survived refutation, and "exactly" if besides no input that
    meets them clearly passed. It is "seen" if no attempt to refute them was possible.
    """

    conditions: tuple[Condition, ...]
    strength: Literal["exactly", "only", "seen"]


@np.errstate(all="ignore")
def find_trigger(faults: Faults) -> Trigger | None:
    """Return the best conditions, or None if the function fails everywhere or none survive."""
    passes = partial(_clear_passes, faults)
    found = _search(faults, passes)
    return _special(faults) or _trigger(faults, found, passes)


@np.errstate(all="ignore")
def refine_trigger(faults: Faults, expected: Expected | None) -> Trigger | None:
    """Find the trigger of a known fault, whose passes tell nothing where the fault would vanish.

    `expected` gives its size. It is None for a fault that is known to account for all passes.
    """

    def passes(with_vanishing: bool) -> list[int]:
        """Return those on which the fault would have shown, and perhaps those on which it is 0."""
        rows = _clear_passes(faults)
        if not expected:
            return rows if with_vanishing else []
        size = abs(expected(rows))
        noise = np.maximum(_hidden(faults), faults.noise(faults.errors))[rows]
        would_show = size > VISIBLE * noise
        is_hidden = (size > VANISHING) & (size <= VISIBLE * noise)
        return list(compress(rows, ~is_hidden if with_vanishing else would_show))

    if passes(with_vanishing=False):
        found = _search(faults, partial(passes, with_vanishing=False))
    elif not faults.is_general:
        found = _search(faults, partial(_clear_passes, faults), is_known=True)
    else:
        return None
    return _special(faults) or _trigger(faults, found, partial(passes, with_vanishing=True))


def far_trigger(faults: Faults) -> Trigger | None:
    """Find the length at which one long input begins to fail. Refutation would take too long."""
    evidence, space = faults.evidence, faults.evidence.space

    def least_failing(axis: Axis[Any]) -> AxisNumber:
        column: list[AxisNumber] = evidence.column(axis)
        return min(column[row] for row in faults.rows)

    start = evidence.inputs[faults.starts()[0]]
    for axis, (_, most) in space.spans.items():
        if axis.role == "extent" and least_failing(axis) > most:
            bisected(space, start, axis, most, faults.shows)  # It adds rows on both sides.
            return Trigger((Condition(axis, AT_LEAST, least_failing(axis)),), "seen")
    return None


def _hidden(faults: Faults) -> Doubles:
    """Return the largest fault that each row could be hiding, if it passed."""
    errors, tolerance = faults.errors, faults.evidence.judge.tolerance
    if tolerance.decisions:
        return np.where(errors.close, 0, np.inf)
    share = as_double(tolerance.max_ulps * tolerance.epsilon + tolerance.rel_tol)
    tolerated = share * abs(errors.exact) + as_double(tolerance.abs_tol)
    return np.where(errors.close, tolerated, np.maximum(faults.noise(errors), tolerated))


def _clear_passes(faults: Faults) -> list[int]:
    """Return the rows on which a fault of the usual size, or share of the value, would show."""
    evidence, errors = faults.evidence, faults.errors
    is_fault = faults.mask
    gap = np.quantile(errors.gap[is_fault], SMALL_FAULT, method="lower")
    share = np.quantile(errors.relative[is_fault], SMALL_FAULT, method="lower")
    size = np.maximum(gap, min(share, 1) * abs(errors.exact))
    would_show = CLEAR_FACTOR * _hidden(faults) < size
    rows = evidence.simplest(faults.right & ~faults.excluded & would_show)
    # One of size 0 or 1 tells little about a fault that nearly all other inputs show.
    if faults.is_general and all(evidence.cases[row].size <= 1 for row in rows):
        return []
    searched = [row for row in rows if evidence.cases[row].region == SEARCH]
    return [*dict.fromkeys(spread(rows, MOST_PASSES) + searched)]


def _special(faults: Faults) -> Trigger | None:
    """Return a property that the quantity names, such as a tie, or else a lone failing input."""
    evidence = faults.evidence
    failing = faults.rows
    for axis in evidence.space.axes:
        is_named = axis.name in evidence.quantity.features
        if is_named and all(axis.of(evidence.inputs[row]) is True for row in failing):
            return Trigger((Condition(axis, TRUE),), "only" if evidence.ask else "seen")
    if len(failing) > 1 or not evidence.ask:
        return None
    arguments = evidence.inputs[failing[0]]
    is_one_integer = entry_count(arguments) <= 1 and type(arguments[0]) is not float
    if is_one_integer or entry_count(arguments) > LONGEST_NAMED:
        return None
    named = zip(evidence.quantity.arguments, arguments, strict=False)
    return Trigger(tuple(Condition(Axis(name, tuple), EQUAL, x) for name, x in named), "seen")


def _search(faults: Faults, passes: Passes, is_known: bool = False) -> list[Condition]:
    """Choose conditions, try to refute them, and choose again, until the chosen ones survive."""
    axes = _axes(faults)
    survivors: set[Condition] = set()
    strikes: Counter[tuple[Axis[Any], int]] = Counter()  # For each side of each axis.
    for rounds_left in reversed(range(ROUNDS)):
        failing, passing = faults.rows, passes()
        candidates = {
            condition: meets
            for condition, meets in _candidates(faults, axes, failing, passing)
            if strikes[condition.axis, condition.side] < MOST_STRIKES
        }
        if not rounds_left:  # No round is left in which to confirm a new one.
            candidates = {c: meets for c, meets in candidates.items() if c in survivors}
        chosen = _choose(faults, candidates, len(failing) // FAILURES_PER_STRAY)
        if not chosen:
            return []
        left = int(np.all([candidates[condition] for condition in chosen], axis=0).sum())
        if not _is_informative(faults, chosen, len(passing), left, is_known):
            return []
        untested = [condition for condition in chosen if condition not in survivors]
        if not untested:
            return chosen
        for condition in untested:
            if count := _strikes_against(faults, condition, passing):
                strikes[condition.axis, condition.side] += count
            else:
                survivors.add(condition)
        faults.try_variations()
    return []


def _choose(faults: Faults, candidates: dict[Condition, Mask], slack: int) -> list[Condition]:
    """Return the few candidates that exclude the most passes, less any that go without saying."""
    if not candidates:
        return []
    conditions = list(candidates)
    best = [conditions[i] for i in chosen_among(np.array(list(candidates.values())), slack)]
    return [condition for condition in best if not _is_trivial(condition, faults)]


def _strikes_against(faults: Faults, condition: Condition, passing: list[int]) -> int:
    """Try to refute a condition. Return 0 if it survives, and else how much counts against it."""
    has_survived = survives_refutation(faults, condition, passing)
    if not covers(faults, condition):
        return 1
    if has_survived:
        return 0
    return REAL_BOUND_STRIKES if isinstance(condition.value, float) else MOST_STRIKES


def _axes(faults: Faults) -> list[Axis[Any]]:
    """Return the axes of the inputs, the preferred ones first, and that of the exact value."""
    evidence, quantity = faults.evidence, faults.evidence.quantity

    def exact(arguments: Arguments) -> float:
        if not (evidence.space.allows(arguments) and evidence.judge.unscaled(arguments)):
            return math.nan
        return float(evidence.judge.exact(arguments, faults.reading).values[0])

    size, *others = evidence.space.axes
    if evidence.space.is_sized_by_floats:
        axes = others
    elif quantity.has_named_size:
        axes = [size, *others]
    else:
        axes = [*others, size]
    if quantity.returns is float and not any(variant.options for variant in faults.reading):
        axes.append(Axis("exact", exact))
    return axes


def _candidates(
    faults: Faults, axes: list[Axis[Any]], failing: list[int], passing: list[int]
) -> Iterator[tuple[Condition, Mask]]:
    """Yield each condition that holds on all failures, with the passes that meet it."""
    if not passing:
        return
    visible = faults.visible().rows
    for axis in axes:
        column = column_of(faults, axis)
        failing_values = [column[row] for row in failing]
        visible_values = [column[row] for row in visible]
        passing_values = np.fromiter((column[row] for row in passing), object)
        for condition in conditions_on(axis, failing_values, passing_values):
            if not condition.side or _is_abrupt(condition.side, failing_values, visible_values):
                yield condition, condition.meets(passing_values)


def _is_abrupt(side: int, values: Sequence[Any], visible: Sequence[Any]) -> bool:
    """Whether the fault is visible near its edge. One that only fades into the noise has none."""
    outermost = min if side > 0 else max
    edge = outermost(values)
    return bool(visible) and abs(outermost(visible) - edge) <= NEAR * abs(edge)


def _is_trivial(condition: Condition, faults: Faults) -> bool:
    """Whether it says only that there are some data, or that the exact value is positive."""
    if condition.axis is faults.evidence.space.n:
        return condition.side > 0 and condition.value <= TRIVIAL_SIZE
    return condition.axis.name == "exact" and condition.relation == ABOVE and not condition.value


def _is_informative(
    faults: Faults, chosen: list[Condition], passes: int, left: int, is_known: bool
) -> bool:
    """Whether the conditions are worth stating, given that `left` of the passes meet them."""
    failures = int(faults.mask.sum())
    is_plain = not left and all(c.axis.name in ("n", "m") for c in chosen)
    if passes < RARE * failures and faults.is_general and not is_plain:
        return False
    if is_known:
        return left < passes
    # A fault may fade far inside its branch, as a slip in a series does, and leave many passes.
    [bound, *others] = chosen
    is_deliberate = bound.side > 0 and (type(bound.value) is not int or bound.value > NATURAL)
    is_branch = is_deliberate and not others and passes - left >= BRANCH_PASSES
    excludes_half = 2 * left <= passes
    return (excludes_half or is_branch) and failures >= LEAST_RATE * (failures + left)


def _trigger(faults: Faults, conditions: list[Condition], passes: Passes) -> Trigger | None:
    """Give the conditions their strength, less any that may hide failures."""
    if not conditions:
        return None
    if not faults.evidence.ask:
        return Trigger(tuple(conditions), "seen")
    for condition in reversed(conditions):
        if len(conditions) > 1 and _may_hide_failures(faults, conditions, condition):
            conditions = [other for other in conditions if other != condition]
    columns = [(condition, column_of(faults, condition.axis)) for condition in conditions]
    is_wide = any(all(c.holds(column[row]) for c, column in columns) for row in passes())
    return Trigger(tuple(conditions), "only" if is_wide else "exactly")


def _may_hide_failures(faults: Faults, conditions: list[Condition], one: Condition) -> bool:
    """Whether `one` alone excludes an input that is as far off as the faults, but in the noise."""
    errors = faults.errors
    usual = np.median(errors.relative[faults.mask])
    rows = np.flatnonzero(errors.off & faults.right & (errors.relative >= usual)).tolist()
    columns = [(condition, column_of(faults, condition.axis)) for condition in conditions]
    for row in rows:
        broken = [condition for condition, column in columns if not condition.holds(column[row])]
        if broken == [one]:
            return True
    return False
