"""The attack on one condition of a trigger.

A true bound is a line in the code, and inputs of every shape begin to fail right at it. One that
moves with the shape is blunt.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from exactmdl.verify.diagnosis.conditions import (
    EQUAL,
    Condition,
)
from exactmdl.verify.diagnosis.faults import STARTS, Faults, bisected
from exactmdl.verify.errors.evidence import spread
from exactmdl.verify.inputs.arguments import Arguments, entry_count
from exactmdl.verify.inputs.axes import value_on
from exactmdl.verify.inputs.kinds import Axis

WITNESSES = 5  # Fewer failures meet many a condition by chance.
AGREEING = 3  # The fewest experiments that bear a condition out.
CHANGES = 40  # Tries at breaking a condition, for each start.
NATURAL = 3  # A bound up to this may be where the inputs begin.
LEAST_ROUND = 1000
MARGIN = 1e-3  # How far on each side of a real bound it is tested, as a share of it.
FURTHER_OUT = 2, 4, 6  # The steps beyond a whole bound at which it is also tested.
NEAR = 1 / 4  # as a share of a bound


def column_of(faults: Faults, axis: Axis) -> list[Any]:
    is_input = axis in faults.evidence.space.axes
    return faults.evidence.column(axis) if is_input else list(faults.errors.exact.tolist())


def is_sharp(faults: Faults, condition: Condition, passing: list[int]) -> bool:
    """Try the condition from both sides, and tell whether inputs of many shapes bear it out."""
    evidence, axis, value = faults.evidence, condition.axis, condition.value
    column = column_of(faults, axis)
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
    if not covers(faults, condition):
        return False
    agreements = _straddles(faults, condition, condition.side)
    if sum(agreements) >= max(1 if _is_round(value) else AGREEING, len(agreements) / 2):
        return True
    # A fault need not show on every input inside a bound such as n ≥ 1, which is no accident.
    if type(value) is not int or not -1 <= value <= NATURAL or len(faults.rows) < WITNESSES:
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


def covers(faults: Faults, condition: Condition) -> bool:
    column = column_of(faults, condition.axis)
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
    # A bound on an axis that cannot be set, such as a ratio, is crossed by moving another.
    movable = [bound.axis] if bound.axis in space.spans else list(space.spans)
    for along in movable:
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
