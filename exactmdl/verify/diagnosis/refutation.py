"""Attempts to refute one condition of a trigger, by experiments on both sides of it.

A true bound is a comparison in the code, so it is *sharp*: inputs of every shape begin to fail
right at it. A bound that moves with the shape of the input is refuted.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from exactmdl.verify.diagnosis.conditions import EQUAL, Condition
from exactmdl.verify.diagnosis.faults import STARTS, AxisNumber, Faults, bisected
from exactmdl.verify.errors.evidence import spread
from exactmdl.verify.inputs.arguments import Arguments, entry_count
from exactmdl.verify.inputs.axes import value_on
from exactmdl.verify.inputs.kinds import Axis

WITNESSES = 5  # Fewer failures meet many a condition by chance.
AGREEING = 3  # The fewest experiments that bear a condition out. One or two may agree by chance.
CHANGES = 40  # Tries at breaking a condition, for each start. Most random changes leave it true.
MOST_BROKEN = 2 * STARTS  # The function is called on so many of those that do break it.
MORE_STARTS = 4 * STARTS  # Many starts may lead to one pair of inputs, so more are held in reserve.
NATURAL = 3  # A bound up to this may be where the inputs begin, as in m ≥ 2.
LEAST_ROUND = 1000  # Below this, a bound lands next to a power of 10 too easily by chance.
# How far on each side of a real bound it is tested, as a share of it. Any nearer, and a fault that
# sets in gradually would not show on the inner side.
MARGIN = 1e-3
# The steps beyond a whole bound at which it is also tested. They are even, to keep the parity.
FURTHER_OUT = 2, 4, 6
# A value within this share of a bound counts as near it. Small counts give only coarse ratios.
NEAR = 1 / 4


def column_of(faults: Faults, axis: Axis[Any]) -> list[Any]:
    """Return the value of every row on an axis of the inputs, or on that of the exact value."""
    is_input = axis in faults.evidence.space.axes
    return faults.evidence.column(axis) if is_input else list(faults.errors.exact.tolist())


def covers(faults: Faults, condition: Condition) -> bool:
    """Whether the condition holds on every fault."""
    column = column_of(faults, condition.axis)
    return all(condition.holds(column[row]) for row in faults.rows)


def survives_refutation(faults: Faults, condition: Condition, passing: list[int]) -> bool:
    """Try the condition from both sides, and tell whether inputs of many shapes bear it out."""
    column = column_of(faults, condition.axis)
    if not faults.evidence.ask:  # No experiment is possible, so count the failures at hand.
        witnesses = faults.rows
        if condition.side:
            witnesses = [row for row in witnesses if column[row] == condition.value]
        return len(witnesses) >= WITNESSES
    if condition.relation == EQUAL and condition.axis.to:
        return _equality_survives(faults, condition, passing)
    if not condition.side:
        return len(faults.rows) >= WITNESSES and _can_be_broken(faults, condition)
    outermost = min(faults.rows, key=lambda row: condition.side * column[row])
    return _bound_survives(faults, condition, faults.evidence.inputs[outermost])


def _equality_survives(faults: Faults, equality: Condition, passing: list[int]) -> bool:
    """Whether failures pass one step above the value, or passes fail once they are moved to it."""
    evidence = faults.evidence
    others = [evidence.inputs[row] for row in evidence.cheapest(spread(passing, STARTS))]
    moved = (evidence.space.move(other, equality.axis, equality.value) for other in others)
    moved_rows = [*set(evidence.rows_of(moved, faults.reading))]
    # The step below is tried only for the rows that it adds, since there may be nothing below.
    _straddles(faults, equality, 1)
    return any(_straddles(faults, equality, -1)) or faults.mask[moved_rows].sum() >= AGREEING


def _bound_survives(faults: Faults, bound: Condition, outermost: Arguments) -> bool:
    """Whether no failure is found outside the bound, and it is sharp.

    `outermost` is the failing input that is nearest to it.
    """
    path = next(_paths(faults, bound, outermost), None)
    if path is not None:  # The bisection adds rows, and one of them may fail outside the bound.
        along, end = path
        bisected(faults.evidence.space, outermost, along, end, faults.shows)
    if type(bound.value) is int:
        _try_further_out(faults, bound, outermost)
    if not covers(faults, bound):
        return False
    agreements = _straddles(faults, bound, bound.side)
    fewest = 1 if _is_round(bound.value) else AGREEING
    if sum(agreements) >= max(fewest, len(agreements) / 2):
        return True
    # A fault need not show on every input inside a bound such as n ≥ 1, which is no accident.
    is_natural = type(bound.value) is int and -1 <= bound.value <= NATURAL
    if not is_natural or len(faults.rows) < WITNESSES:
        return False
    return any(agreements) or _can_be_broken(faults, bound)


def _try_further_out(faults: Faults, bound: Condition, start: Arguments) -> None:
    """Try inputs a few steps outside a whole bound.

    The next value out may pass by chance, as an even one does where only odd ones fail.
    """
    for steps in FURTHER_OUT:
        further = bound._replace(value=bound.value - bound.side * steps)
        inputs = _across(faults, further, bound.side, start, distance=1)
        faults.evidence.rows_of(inputs, faults.reading)


def _is_round(bound: AxisNumber) -> bool:
    """Whether it is next to a large power of 10, where no bound falls by chance."""
    if type(bound) is not int or bound + 1 < LEAST_ROUND:
        return False
    return abs(bound - int(10 ** round(math.log10(bound)))) <= 1


def _can_be_broken(faults: Faults, condition: Condition) -> bool:
    """Try changes to failing inputs that break the condition, and tell whether enough were found.

    Without them the condition is untested.
    """
    evidence, space = faults.evidence, faults.evidence.space
    starts = [evidence.inputs[row] for row in faults.starts() if evidence.is_cheap(row)]
    changed = (space.neighbour(a, evidence.source) for _ in range(CHANGES) for a in starts)
    outside = (a for a in changed if not condition.holds(value_on(condition.axis, a)))
    tried = islice(filter(space.allows, outside), MOST_BROKEN)
    return len(set(evidence.rows_of(tried, faults.reading))) >= AGREEING


def _paths(
    faults: Faults, bound: Condition, start: Arguments
) -> Iterator[tuple[Axis[Any], AxisNumber]]:
    """Yield the axes that can be set to take an input across the bound, each with its far end."""
    space = faults.evidence.space
    # A bound on an axis that cannot be set, such as a ratio, is crossed by moving another.
    movable = [bound.axis] if bound.axis in space.spans else list(space.spans)
    for along in movable:
        for end in space.spans[along]:
            if not bound.holds(value_on(bound.axis, space.move(start, along, end))):
                yield along, end


def _straddles(faults: Faults, bound: Condition, side: int) -> list[bool]:
    """Try pairs of inputs across the bound, and tell for each whether only the inner fails."""
    evidence = faults.evidence
    pairs: set[tuple[int, ...]] = set()
    for i, row in enumerate(faults.starts() + faults.starts(MORE_STARTS)):
        if len(pairs) == STARTS:
            break
        start = evidence.inputs[row]
        # A lone number has no other shapes, so it is tried at several distances.
        distance = 1 + i if entry_count(start) == 1 else 1
        pair = evidence.rows_of(_across(faults, bound, side, start, distance), faults.reading)
        if len(set(pair)) == 2:
            pairs.add(tuple(pair))
    fails, is_right = faults.mask, faults.right
    return [bool(fails[inner] and is_right[outer]) for inner, outer in pairs]


def _across(
    faults: Faults, bound: Condition, side: int, start: Arguments, distance: int
) -> Sequence[Arguments]:
    """Return the input moved so many steps inside the bound, and moved one step outside.

    Return nothing if it cannot be moved there.
    """
    space = faults.evidence.space
    axis, value = bound.axis, bound.value
    is_whole = type(value) is int
    if axis.to and (is_whole or value != 0):
        step = side if is_whole else side * abs(value) * MARGIN
        if bound.relation == EQUAL:
            inner = value
        elif is_whole:  # Such a bound is closed, so its own value is the first step inside.
            inner = value + step * (distance - 1)
        else:
            inner = value + step * distance
        return space.move(start, axis, inner), space.move(start, axis, value - step)
    for along, end in _paths(faults, bound, start):
        pair = bisected(space, start, along, end, lambda a: bound.holds(value_on(axis, a)))
        if not pair or not space.allows(pair[1]):
            continue
        # A ratio may jump far across its bound, as when a count falls to 0.
        if is_whole or value == 0 or abs(value_on(axis, pair[0]) / value - 1) < NEAR:
            return pair
    return ()
