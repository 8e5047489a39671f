"""Where a function fails: a few conditions that hold on every failure and on the fewest passes.

Among so many conditions, some fit by chance. So each is attacked before it is believed. A true
bound is a line in the code, and inputs of every shape begin to fail right at it. One that moves
with the shape is blunt, and is dropped.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, Literal, NamedTuple

import numpy as np

from exactmdl.verify.diagnosis.conditions import (
    ABOVE,
    AT_LEAST,
    EQUAL,
    TRUE,
    Condition,
    chosen_among,
    conditions_on,
)
from exactmdl.verify.diagnosis.faults import STARTS, VISIBLE, Faults, bisected
from exactmdl.verify.errors.envelope import Doubles, as_double
from exactmdl.verify.errors.evidence import SEARCH, spread
from exactmdl.verify.inputs.arguments import Arguments, entry_count
from exactmdl.verify.inputs.axes import value_on
from exactmdl.verify.inputs.kinds import Axis

ROUNDS, MOST_PASSES = 10, 6000
MOST_MOVES = 4  # A bound that has been refuted so often is blunt.
WITNESSES = 5  # Fewer failures meet many a condition by chance.
AGREEING = 3  # The fewest experiments that bear a condition out.
CHANGES = 40  # Tries at breaking a condition, for each start.
NATURAL = 3  # A bound up to this may be where the inputs begin.
LEAST_ROUND = 1000
MARGIN = 1e-3  # How far on each side of a real bound it is tested, as a share of it.
FURTHER_OUT = 2, 4, 6  # The steps beyond a whole bound at which it is also tested.
NEAR = 1 / 4  # as a share of a bound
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
            is_sharp = _is_sharp(faults, condition, passing)
            if not _covers(faults, condition):
                refuted[condition.axis, condition.side] += 1
            elif is_sharp:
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
    axes = [size, *others] if evidence.space.has_named_size else [*others, size]
    if evidence.space.is_sized_by_floats:
        axes = others
    return [*axes, Axis("exact", exact)] if is_plain else axes


def _column(faults: Faults, axis: Axis) -> list[Any]:
    is_input = axis in faults.evidence.space.axes
    return faults.evidence.column(axis) if is_input else list(faults.errors.exact.tolist())


def _candidates(
    faults: Faults, axes: list[Axis], failing: list[int], passing: list[int]
) -> Iterator[tuple[Condition, Any]]:
    """Each condition, with the passes that meet it."""
    visible = faults.visible().rows
    for axis in axes if passing else ():
        column = _column(faults, axis)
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
    is_branch = len(chosen) == 1 and chosen[0].side > 0 and passes - left >= BRANCH_PASSES
    return (2 * left <= passes or is_branch) and failures >= LEAST_RATE * (failures + left)


def _trigger(faults: Faults, conditions: list[Condition], passes: Passes) -> Trigger | None:
    if not conditions:
        return None
    if not faults.evidence.ask:
        return Trigger(tuple(conditions), "seen")
    for condition in reversed(conditions):
        if len(conditions) > 1 and _may_hide_failures(faults, conditions, condition):
            conditions = [other for other in conditions if other != condition]
    columns = [(condition, _column(faults, condition.axis)) for condition in conditions]
    is_wide = any(all(c.holds(column[row]) for c, column in columns) for row in passes())
    return Trigger(tuple(conditions), "only" if is_wide else "exactly")


def _may_hide_failures(faults: Faults, conditions: list[Condition], one: Condition) -> bool:
    """Whether it alone excludes an input that is as far off as the faults, but in the noise."""
    errors = faults.errors
    usual = np.median(errors.relative[faults.mask])
    rows = np.flatnonzero(errors.off & faults.right & (errors.relative >= usual)).tolist()
    columns = [(condition, _column(faults, condition.axis)) for condition in conditions]
    return any(all(c.holds(column[r]) == (c != one) for c, column in columns) for r in rows)


def _is_sharp(faults: Faults, condition: Condition, passing: list[int]) -> bool:
    """Try the condition from both sides, and tell whether inputs of many shapes bear it out."""
    evidence, axis, value = faults.evidence, condition.axis, condition.value
    column = _column(faults, axis)
    if not evidence.ask:
        on_edge = [row for row in faults.rows if not condition.side or column[row] == value]
        return len(on_edge) >= WITNESSES
    if condition.relation == EQUAL and axis.to:
        others = [evidence.inputs[row] for row in evidence.cheapest(spread(passing, STARTS))]
        moved = (evidence.space.move(a, axis, value) for a in others)
        turned = [*set(evidence.rows_of(moved, faults.reading))]
        _straddles(faults, condition, 1)  # There may be nothing below it.
        return any(_straddles(faults, condition, -1)) or faults.mask[turned].sum() >= AGREEING
    if not condition.side:
        return len(faults.rows) >= WITNESSES and _can_be_left(faults, condition)
    outermost = evidence.inputs[min(faults.rows, key=lambda row: condition.side * column[row])]
    for along, end in islice(_paths(faults, condition, outermost), 1):
        bisected(evidence.space, outermost, along, end, faults.shows)
    if type(value) is int:
        _try_further_out(faults, condition, outermost)
    if not _covers(faults, condition):
        return False
    agreements = _straddles(faults, condition, condition.side)
    if sum(agreements) >= max(1 if _is_round(value) else AGREEING, len(agreements) / 2):
        return True
    # A fault need not show on every input inside a bound such as n ≥ 1, which is no accident.
    if type(value) is not int or abs(value) > NATURAL or len(faults.rows) < WITNESSES:
        return False
    return any(agreements) or _can_be_left(faults, condition)


def _try_further_out(faults: Faults, bound: Condition, start: Arguments) -> None:
    """The next value out may pass by chance, as an even one does where only odd ones fail."""
    for steps in FURTHER_OUT:
        further = bound._replace(value=bound.value - bound.side * steps)
        inputs = _across(faults, further, bound.side, start, distance=1)
        faults.evidence.rows_of(inputs, faults.reading)


def _is_round(bound: Any) -> bool:
    """Whether it is next to a large power of 10, where no bound falls by chance."""
    if type(bound) is not int or bound + 1 < LEAST_ROUND:
        return False
    return abs(bound - int(10 ** round(math.log10(bound)))) <= 1


def _covers(faults: Faults, condition: Condition) -> bool:
    column = _column(faults, condition.axis)
    return all(condition.holds(column[row]) for row in faults.rows)


def _can_be_left(faults: Faults, condition: Condition) -> bool:
    """Try changes to failing inputs that break the condition. With none, it is untested."""
    evidence, space = faults.evidence, faults.evidence.space
    starts = [evidence.inputs[row] for row in faults.starts() if evidence.is_cheap(row)]
    changed = (space.neighbour(a, evidence.source) for _ in range(CHANGES) for a in starts)
    outside = (a for a in changed if not condition.holds(value_on(condition.axis, a)))
    tried = islice(filter(space.allows, outside), 2 * STARTS)
    return len(set(evidence.rows_of(tried, faults.reading))) >= AGREEING


def _paths(faults: Faults, bound: Condition, start: Arguments) -> Iterator[tuple[Axis, Any]]:
    """The axes that can be set to take an input across the bound, each with an end to go to."""
    space = faults.evidence.space
    for along in [bound.axis] if bound.axis in space.spans else space.spans:
        for end in space.spans[along]:
            if not bound.holds(value_on(bound.axis, space.move(start, along, end))):
                yield along, end


def _straddles(faults: Faults, bound: Condition, side: int) -> list[bool]:
    """For inputs put on both sides of the bound: whether the inner fails and the outer passes."""
    evidence, rows = faults.evidence, set[tuple[int, ...]]()
    for i, row in enumerate(faults.starts() + faults.starts(4 * STARTS)):
        if len(rows) == STARTS:  # Many starts may lead to one pair.
            break
        start = evidence.inputs[row]
        # A lone number has no other shapes, so it is tried at several distances.
        distance = 1 + i if entry_count(start) == 1 else 1
        pair = evidence.rows_of(_across(faults, bound, side, start, distance), faults.reading)
        if len(set(pair)) == 2:
            rows.add(tuple(pair))
    fails, is_right = faults.mask, faults.right
    return [bool(fails[inner] and is_right[outer]) for inner, outer in rows]


def _across(
    faults: Faults, bound: Condition, side: int, start: Arguments, distance: int
) -> Sequence[Arguments]:
    """The input moved so many steps inside the bound, and to one step outside."""
    space, axis, value = faults.evidence.space, bound.axis, bound.value
    if axis.to and (value or type(value) is int):
        step = side if type(value) is int else side * abs(value) * MARGIN
        inner = value + step * (distance - 1 if type(value) is int else distance)
        inner = value if bound.relation == EQUAL else inner
        return space.move(start, axis, inner), space.move(start, axis, value - step)
    for along, end in _paths(faults, bound, start):
        pair = bisected(space, start, along, end, lambda a: bound.holds(value_on(axis, a)))
        if not pair or not space.allows(pair[1]):
            continue
        # A ratio may jump far across its bound, as when a count falls to 0.
        if type(value) is int or not value or abs(value_on(axis, pair[0]) / value - 1) < NEAR:
            return pair
    return ()
