"""Where a function fails: a few conditions that hold on every failure and on the fewest passes.

Among so many conditions, some fit by chance. So each is attacked before it is believed, and one
that proves blunt is dropped.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from exactmdl.filters.balls import Doubles
from exactmdl.verify.diagnosis.conditions import (
    ABOVE,
    AT_LEAST,
    EQUAL,
    TRUE,
    Condition,
    chosen_among,
    conditions_on,
)
from exactmdl.verify.diagnosis.faults import VISIBLE, Faults, bisected
from exactmdl.verify.diagnosis.refutation import NATURAL, NEAR, column_of, covers, is_sharp
from exactmdl.verify.errors.envelope import as_double
from exactmdl.verify.errors.evidence import SEARCH, spread
from exactmdl.verify.inputs.arguments import Arguments, entry_count
from exactmdl.verify.inputs.kinds import Axis

ROUNDS, MOST_PASSES = 10, 6000
MOST_MOVES = 4  # A bound that has been refuted so often is blunt.
LEAST_RATE = 0.2  # The share of the inputs that meet the conditions which must fail.
BRANCH_PASSES = 100  # So many passes below a bound, and no failure, are no accident.
RARE = 1 / 30  # Passes that are so rare beside the failures are exceptions, and need no trigger.
VANISHING = 1e-12  # A residual this small is 0, but for its own rounding.
LONGEST_NAMED = 12  # entries

Expected = Callable[[Sequence[int]], Doubles]  # The error that a known fault gives on some rows.
Passes = Callable[[], list[int]]


class Trigger(NamedTuple):
    """Conditions that hold on every failure.

    The `strength` is "only" if they survived an attack, and "exactly" if besides no input that
    meets them clearly passed. It is "seen" if no attack was possible.
    """

    conditions: tuple[Condition, ...]
    strength: Literal["exactly", "only", "seen"]


@np.errstate(all="ignore")
def find_trigger(faults: Faults) -> Trigger | None:
    """The best conditions, or None if it fails everywhere or none survive."""
    passes = partial(_clear_passes, faults)
    found = _search(faults, passes)
    return _special(faults) or _trigger(faults, found, passes)


@np.errstate(all="ignore")
def refine_trigger(faults: Faults, expected: Expected | None) -> Trigger | None:
    """The same for a known fault, whose passes tell nothing where the fault itself would vanish.

    `expected` gives its size. It is None for a fault that is known to account for all passes.
    """

    def passes(with_vanishing: bool) -> list[int]:
        """Those on which the fault would have shown, and perhaps those on which it is 0."""
        rows = np.array(_clear_passes(faults), int)
        if not expected:
            return list(rows.tolist()) if with_vanishing else []
        size = abs(expected(rows.tolist()))
        noise = np.maximum(_hidden(faults), faults.noise(faults.errors))[rows]
        is_hidden = (size > VANISHING) & (size <= VISIBLE * noise)
        return list(rows[~is_hidden if with_vanishing else size > VISIBLE * noise].tolist())

    if passes(False):
        found = _search(faults, partial(passes, False))
    elif not faults.is_general:
        found = _search(faults, partial(_clear_passes, faults), is_known=True)
    else:
        return None
    return _special(faults) or _trigger(faults, found, partial(passes, True))


def far_trigger(faults: Faults) -> Trigger | None:
    """The length at which one long input begins to fail, where an attack would take too long."""
    evidence, space = faults.evidence, faults.evidence.space
    start = evidence.inputs[faults.starts()[0]]
    for axis, (_, most) in space.spans.items():
        if axis.role == "extent" and min(evidence.column(axis)[r] for r in faults.rows) > most:
            bisected(space, start, axis, most, faults.shows)
            edge = min(evidence.column(axis)[row] for row in faults.rows)
            return Trigger((Condition(axis, AT_LEAST, edge),), "seen")
    return None


def _hidden(faults: Faults) -> Doubles:
    """The largest fault that a row which passed could be hiding."""
    errors, tolerance = faults.errors, faults.evidence.judge.tolerance
    if tolerance.decisions:
        return np.where(errors.close, 0, np.inf)
    share = as_double(tolerance.max_ulps * tolerance.epsilon + tolerance.rel_tol)
    tolerated = share * abs(errors.exact) + as_double(tolerance.abs_tol)
    return np.where(errors.close, tolerated, np.maximum(faults.noise(errors), tolerated))


def _clear_passes(faults: Faults) -> list[int]:
    """The rows on which a fault of the usual size, or share of the value, would have shown."""
    evidence, errors, mask = faults.evidence, faults.errors, faults.mask
    gap, share = (np.quantile(x[mask], 0.1, method="lower") for x in (errors.gap, errors.relative))
    size = np.maximum(gap, min(share, 1) * abs(errors.exact))
    rows = evidence.simplest(faults.right & ~faults.excused & (4 * _hidden(faults) < size))
    # One of size 0 or 1 tells little about a fault that nearly all other inputs show.
    is_trivial = faults.is_general and all(evidence.cases[row].size <= 1 for row in rows)
    searched = [row for row in rows if evidence.cases[row].region == SEARCH]
    return [] if is_trivial else [*dict.fromkeys(spread(rows, MOST_PASSES) + searched)]


def _special(faults: Faults) -> Trigger | None:
    """A property that the quantity names comes first, and a lone input is named as itself."""
    evidence, failing = faults.evidence, faults.rows
    for axis in evidence.space.axes:
        is_named = axis.name in evidence.quantity.features
        if is_named and all(axis.of(evidence.inputs[row]) is True for row in failing):
            return Trigger((Condition(axis, TRUE),), "only" if evidence.ask else "seen")
    arguments = evidence.inputs[failing[0]]
    is_one_integer = entry_count(arguments) <= 1 and type(arguments[0]) is not float
    if len(failing) > 1 or not evidence.ask:
        return None
    if is_one_integer or entry_count(arguments) > LONGEST_NAMED:
        return None
    named = zip(evidence.quantity.arguments, arguments, strict=False)
    return Trigger(tuple(Condition(Axis(name, tuple), EQUAL, x) for name, x in named), "seen")


def _search(faults: Faults, passes: Passes, is_known: bool = False) -> list[Condition]:
    """Choose, attack, and choose again, until the choice stands."""
    axes, survivors, refuted = _axes(faults), set[Condition](), Counter[tuple[Axis, int]]()
    for rounds_left in reversed(range(ROUNDS)):
        failing, passing = faults.rows, passes()
        candidates = {
            condition: meets
            for condition, meets in _candidates(faults, axes, failing, passing)
            if refuted[condition.axis, condition.side] < MOST_MOVES
            and (rounds_left or condition in survivors)
        }
        if not candidates:
            return []
        listed, meets = list(candidates), np.array(list(candidates.values()))
        chosen = [listed[i] for i in chosen_among(meets, len(failing) // 100)]
        # That there must be some data goes without saying.
        if not (chosen := [c for c in chosen if not _is_trivial(c, faults)]):
            return []
        left = int(np.all([candidates[condition] for condition in chosen], axis=0).sum())
        if not _is_telling(faults, chosen, len(passing), left, is_known):
            return []
        if survivors.issuperset(chosen):
            return chosen
        for condition in (c for c in chosen if c not in survivors):
            has_stood = is_sharp(faults, condition, passing)
            if not covers(faults, condition):
                refuted[condition.axis, condition.side] += 1
            elif has_stood:
                survivors.add(condition)
            else:  # A real bound may yet be placed better.
                is_real = isinstance(condition.value, float)
                refuted[condition.axis, condition.side] += MOST_MOVES // (2 if is_real else 1)
        faults.attack()
    return []


def _axes(faults: Faults) -> list[Axis]:
    """Those of the inputs, and the exact value."""
    evidence = faults.evidence

    def exact(arguments: Arguments) -> float:
        if not (evidence.space.allows(arguments) and evidence.judge.unscaled(arguments)):
            return math.nan
        return float(evidence.judge.exact(arguments, faults.reading).values[0])

    is_plain = evidence.quantity.returns is float and not any(v.options for v in faults.reading)
    size, *others = evidence.space.axes
    axes = [size, *others] if evidence.quantity.has_named_size else [*others, size]
    if evidence.space.is_sized_by_floats:
        axes = others
    return [*axes, Axis("exact", exact)] if is_plain else axes


def _candidates(
    faults: Faults, axes: list[Axis], failing: list[int], passing: list[int]
) -> Iterator[tuple[Condition, Any]]:
    """Each condition, with the passes that meet it."""
    visible = faults.visible().rows
    for axis in axes if passing else ():
        column = column_of(faults, axis)
        values, plain = [column[row] for row in failing], [column[row] for row in visible]
        passes = np.fromiter((column[row] for row in passing), object)
        for condition in conditions_on(axis, values, passes):
            if not condition.side or _is_abrupt(condition.side, values, plain):
                yield condition, condition.meets(passes)


def _is_abrupt(side: int, values: Sequence[Any], visible: Sequence[Any]) -> bool:
    """Whether the fault is plain near its edge. One that only fades into the noise has none."""
    outermost = min if side > 0 else max
    edge = outermost(values)
    return bool(visible) and abs(outermost(visible) - edge) <= NEAR * abs(edge)


def _is_trivial(condition: Condition, faults: Faults) -> bool:
    if condition.axis is faults.evidence.space.n:
        return condition.side > 0 and condition.value <= 2
    return condition.axis.name == "exact" and condition.relation == ABOVE and not condition.value


def _is_telling(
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
    return (2 * left <= passes or is_branch) and failures >= LEAST_RATE * (failures + left)


def _trigger(faults: Faults, conditions: list[Condition], passes: Passes) -> Trigger | None:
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
    """Whether it alone excludes an input that is as far off as the faults, but in the noise."""
    errors = faults.errors
    usual = np.median(errors.relative[faults.mask])
    rows = np.flatnonzero(errors.off & faults.right & (errors.relative >= usual)).tolist()
    columns = [(condition, column_of(faults, condition.axis)) for condition in conditions]
    return any(all(c.holds(column[r]) == (c != one) for c, column in columns) for r in rows)
