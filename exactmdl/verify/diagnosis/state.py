"""Functions whose answer depends on earlier calls, or that change their arguments."""

from typing import Any, NamedTuple

import numpy as np

from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.errors.evidence import Evidence, spread
from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.inputs.axes import value_on
from exactmdl.verify.inputs.kinds import Axis
from exactmdl.verify.inputs.shrinking import weight
from exactmdl.verify.quantities.quantity import Reading
from exactmdl.verify.subjects.subject import Subject

# So many ordinary inputs, and so many of any kind, are asked again. Every check pays for these
# calls, and state that shows on fewer than one input in so many is likely to be missed.
REPEATS = 16
# So many pairs of inputs must show that the order matters, since one might by chance. The search
# gives up after four times as many.
EXPERIMENTS = 3
MOST_PAIRS = 4 * EXPERIMENTS
# Values of a key that are new are sought from here down. That is above the sizes of which every
# one has been tried, and still cheap.
FRESH_KEY = 6000
LEAST_KEY = 3  # Below this there are too few inputs with one key.
FEWEST_SOURCES = 8  # So many earlier answers must recur. Fewer may be a function's special values.
# A key must be the same in more than this share of the pairs with one answer. It is below 1, since
# some inputs have one answer by symmetry.
SHARED_KEY = 0.9
MOST_WEIGHED = 200  # The simplest changed input is sought among so many, as weighing each is slow.


class StateFault(NamedTuple):
    """The fault shows at `arguments`, in a call that follows one at `before` if that is given.

    `symptom` is what was observed, as a key of `reports.phrases.STATES`. `detail` is the memo's
    key, or what the arguments became.
    """

    cause: str
    symptom: str
    arguments: Arguments
    before: Arguments | None = None
    detail: str | None = None


def changed_argument(subject: Subject, evidence: Evidence) -> StateFault | None:
    """Find a simple input whose lists the function has changed."""
    changed = [arguments for arguments in subject.changed if arguments in evidence.rows]
    if not changed:
        return None
    arguments = min(changed[:MOST_WEIGHED], key=weight)
    return StateFault("changed argument", "changed", arguments, detail=subject.changed[arguments])


def changed_answer(subject: Subject, evidence: Evidence, reading: Reading) -> StateFault | None:
    """Ask some inputs again, and find one whose answer has changed.

    Two answers may differ by rounding, as those of a parallel sum do.
    """
    rows = spread(evidence.ordinary, REPEATS) + spread(range(len(evidence.inputs)), REPEATS)
    errors = evidence.errors(reading)
    for row in evidence.cheapest(rows):
        arguments = evidence.inputs[row]
        again = subject.repeat(arguments)
        if again is None or again == evidence.answers[row]:
            continue
        now = evidence.judge.errors([arguments], [again], reading)
        with np.errstate(all="ignore"):
            has_moved = abs(now.signed[0] - errors.signed[row]) > 2 * errors.envelope[row]
        both_pass = now.close[0] and errors.close[row]
        if has_moved and not both_pass:
            if errors.gap[row] < now.gap[0]:
                evidence.replace(row, again)
            if subject.is_out_of_step():
                return StateFault("extra output", "out of step", arguments, arguments)
            return StateFault("state", "two answers", arguments, arguments)
    return None


def _repeats_earlier(faults: Faults) -> StateFault | None:
    """Test whether every wrong answer is the right one to an earlier input."""
    evidence = faults.evidence
    is_fault = faults.mask
    first_with_answer: dict[tuple[float, ...], int] = {}
    pairs = []
    in_call_order = (evidence.rows[given] for given in evidence.asked if given in evidence.rows)
    for row in in_call_order:
        answer = evidence.answers[row]
        earlier = first_with_answer.setdefault(tuple(map(float, answer.values)), row)
        if is_fault[row] and answer.is_finite:
            if is_fault[earlier]:
                return None
            pairs.append((earlier, row))
    # Whole numbers recur by chance, and a function that clips its input has few answers.
    sources = {a for a, _ in pairs if any(float(x) % 1 for x in evidence.answers[a].values)}
    if len(sources) < FEWEST_SOURCES:
        return None
    earlier, later = min(pairs, key=lambda pair: weight(evidence.inputs[pair[1]]))
    before, after = evidence.inputs[earlier], evidence.inputs[later]
    key = _shared_key(evidence, pairs)
    if key is None:
        return StateFault("state", "earlier answer", after, before)
    return StateFault("state", "earlier answer by key", after, before, key)


def _shared_key(evidence: Evidence, pairs: list[tuple[int, int]]) -> str | None:
    """Name the first argument or axis that nearly all of these pairs of rows have in common."""
    names = list(evidence.quantity.arguments)[: len(evidence.space.kinds)]
    columns = {name: [given[i] for given in evidence.inputs] for i, name in enumerate(names)}
    columns |= {axis.name: evidence.column(axis) for axis in evidence.space.spans}
    for name, column in columns.items():
        if np.mean([column[a] == column[b] for a, b in pairs]) > SHARED_KEY:
            return name
    return None


def _order_matters(faults: Faults, key: Axis[Any]) -> StateFault | None:
    """Test whether, of two inputs with one new value of the key, only the second is wrong."""
    evidence, space = faults.evidence, faults.evidence.space
    is_fault = faults.mask
    first_with_key: dict[object, int] = {}
    earliest = [first_with_key.setdefault(x, row) for row, x in enumerate(evidence.column(key))]
    _, most = space.spans[key]
    # A memo is right the first time that it sees a key.
    if type(most) is not int or is_fault[earliest][is_fault].any():
        return None
    values = range(min(most, FRESH_KEY), LEAST_KEY - 1, -1)
    unseen = (value for value in values if value not in first_with_key)
    confirmed = 0
    for row in evidence.cheapest(spread(faults.rows[::-1], MOST_PAIRS)):
        for order in (earliest[row], row), (row, earliest[row]):
            value = next(unseen, None)
            if value is None:
                return None
            first, second = (space.move(evidence.inputs[r], key, value) for r in order)
            if faults.shows(first):
                return None
            is_set_up = value_on(key, first) == value_on(key, second) and first in evidence.rows
            if not (is_set_up and faults.shows(second)):
                break
        else:  # The second input was wrong in both orders.
            confirmed += 1
        if confirmed == EXPERIMENTS:
            return StateFault("state", "order", second, first, key.name)
    return None


def memo(faults: Faults) -> StateFault | None:
    """Test for a memo, or cache of results, whose key leaves out a part of the input."""
    if found := _repeats_earlier(faults):
        return found
    if faults.evidence.ask:
        for key in faults.evidence.space.spans:
            if found := _order_matters(faults, key):
                return found
    return None
