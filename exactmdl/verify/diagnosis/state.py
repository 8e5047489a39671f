"""Functions whose answer depends on earlier calls, or that change their arguments."""

from typing import NamedTuple

import numpy as np

from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.errors.evidence import Evidence, spread
from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.inputs.axes import value_on
from exactmdl.verify.inputs.kinds import Axis
from exactmdl.verify.inputs.shrinking import weight
from exactmdl.verify.quantities.quantity import Reading
from exactmdl.verify.subjects.subject import Subject

REPEATS, EXPERIMENTS = 16, 3
FRESH_KEY = 6000  # Keys that are new are sought from here down.
FEWEST_SOURCES = 8  # So many earlier answers must recur.


class StateFault(NamedTuple):
    """The fault shows at `arguments`, in a call that follows one at `before` if that is given.

    `sign` names what was observed. `detail` is the memo's key, or what the arguments became.
    """

    cause: str
    sign: str
    arguments: Arguments
    before: Arguments | None = None
    detail: str | None = None


def changed_argument(subject: Subject, evidence: Evidence) -> StateFault | None:
    """A caller's own lists would not survive the call."""
    changed = [arguments for arguments in subject.changed if arguments in evidence.rows]
    if not changed:
        return None
    arguments = min(changed[:200], key=weight)
    return StateFault("changed argument", "changed", arguments, detail=subject.changed[arguments])


def changed_answer(subject: Subject, evidence: Evidence, reading: Reading) -> StateFault | None:
    """Ask again. Two answers may differ by rounding, as those of a parallel sum do."""
    rows = spread(evidence.ordinary, REPEATS) + spread(range(len(evidence.inputs)), REPEATS)
    errors = evidence.errors(reading)
    for row in evidence.cheapest(rows):
        arguments, first = evidence.inputs[row], evidence.answers[row]
        if (again := subject.repeat(arguments)) is None or again == first:
            continue
        now = evidence.judge.errors([arguments], [again], reading)
        with np.errstate(all="ignore"):
            moved = abs(now.signed[0] - errors.signed[row]) > 2 * errors.envelope[row]
        if moved and not (now.close[0] and errors.close[row]):
            if errors.gap[row] < now.gap[0]:
                evidence.replace(row, again)
            if subject.is_out_of_step():
                return StateFault("extra output", "out of step", arguments, arguments)
            return StateFault("state", "two answers", arguments, arguments)
    return None


def _repeats_earlier(faults: Faults) -> StateFault | None:
    """Every wrong answer is the right one to an earlier input."""
    evidence, mask = faults.evidence, faults.mask
    first: dict[tuple[float, ...], int] = {}
    pairs = []
    for row in (evidence.rows[given] for given in evidence.asked if given in evidence.rows):
        answer = evidence.answers[row]
        earlier = first.setdefault(tuple(map(float, answer.values)), row)
        if mask[row] and answer.is_finite:
            if mask[earlier]:
                return None
            pairs.append((earlier, row))
    # Whole numbers recur by chance, and a function that clips its input has few answers.
    sources = {a for a, _ in pairs if any(float(x) % 1 for x in evidence.answers[a].values)}
    if len(sources) < FEWEST_SOURCES:
        return None
    names = enumerate(list(evidence.quantity.arguments)[: len(evidence.space.kinds)])
    columns = {name: [arguments[i] for arguments in evidence.inputs] for i, name in names}
    columns |= {axis.name: evidence.column(axis) for axis in evidence.space.spans}
    shared = [x for x, c in columns.items() if np.mean([c[a] == c[b] for a, b in pairs]) > 0.9]
    before, after = (
        evidence.inputs[r] for r in min(pairs, key=lambda p: weight(evidence.inputs[p[1]]))
    )
    if not shared:
        return StateFault("state", "earlier answer", after, before)
    return StateFault("state", "earlier answer by key", after, before, shared[0])


def _order_matters(faults: Faults, key: Axis) -> StateFault | None:
    """Of two inputs that share a new value of the key, the first is right and the second wrong."""
    evidence, space, mask = faults.evidence, faults.evidence.space, faults.mask
    column, first = evidence.column(key), dict[object, int]()
    earliest = [first.setdefault(value, row) for row, value in enumerate(column)]
    most = space.spans[key][1]
    if type(most) is not int or mask[earliest][mask].any():
        return None
    unseen = (value for value in range(min(most, FRESH_KEY), 2, -1) if value not in first)
    found = []
    for row in evidence.cheapest(spread(faults.rows[::-1], 4 * EXPERIMENTS)):
        for order in (earliest[row], row), (row, earliest[row]):
            if (value := next(unseen, None)) is None:
                return None
            a, b = (space.move(evidence.inputs[r], key, value) for r in order)
            if faults.shows(a):
                return None
            if not (
                value_on(key, a) == value_on(key, b) and a in evidence.rows and faults.shows(b)
            ):
                break
        else:
            found.append((a, b))
        if len(found) == EXPERIMENTS:
            return StateFault("state", "order", b, a, key.name)
    return None


def memo(faults: Faults) -> StateFault | None:
    """A memo under too short a key."""
    if not faults.evidence.ask:
        return _repeats_earlier(faults)
    found = (_order_matters(faults, key) for key in faults.evidence.space.spans)
    return _repeats_earlier(faults) or next(filter(None, found), None)
