"""How large an input a reference can afford. One that multiplies factorials cannot take 10^18.

The *cost* of an input is the work of its exact value, in the unit of the search's budgets. Times
are in seconds of the processor, so other processes do not lengthen them.
"""

import math
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.inputs.regions import Case

# One value that takes longer than this is not affordable, since a check needs thousands.
SLOW = 0.1
# The time that a cost of 1 stands for. If it were larger, the budgets would allow more slow calls.
SECONDS_PER_COST = 50e-6
# The clock is heeded only for a value that takes this long, and so many times its expected cost.
# A quick reference thus gets the same inputs on every machine.
NOTICEABLE_SECONDS = 0.005
NOTICEABLE_RATIO = 8
# Inputs up to this size are always taken: a verdict needs some, however slow they are.
LEAST_AFFORDABLE_SIZE = 12


class AffordableSize(NamedTuple):
    """What the timing of a reference has shown. The defaults stand for no timing at all.

    tried     the size up to which the question is settled
    size      the largest affordable size, or infinity if no input was too slow
    records   the size and the cost of each input that was slower than all before it
    """

    tried: float = -1
    size: float = math.inf
    records: tuple[tuple[int, float], ...] = ()

    def cost(self, size: int) -> float:
        """Return the measured cost at this size, scaled down from the next larger record.

        Past the last record it is that record's cost, and with no record it is 0.
        """
        for larger, cost in self.records:
            if size < larger:
                return cost * size / larger
        if not self.records:
            return 0.0
        _, last_cost = self.records[-1]
        return last_cost


def _seconds(evaluate: Callable[[Arguments], object], arguments: Arguments) -> float:
    start = time.thread_time()
    evaluate(arguments)
    return time.thread_time() - start


def find_affordable_size(
    evaluate: Callable[[Arguments], object],
    expected_cost: Callable[[Arguments], float],
    cases: Iterable[Case],
    max_size: float,
) -> AffordableSize:
    """Time the cases up to `max_size`, from the smallest up, until one is too slow."""
    records = []
    longest = 0.0
    affordable = 0
    candidates = [case for case in cases if case.size <= max_size]
    for case in sorted(candidates, key=lambda case: case.size):
        by_cost = NOTICEABLE_RATIO * SECONDS_PER_COST * expected_cost(case.arguments)
        threshold = min(max(NOTICEABLE_SECONDS, by_cost, longest), SLOW)
        seconds = _seconds(evaluate, case.arguments)
        if seconds > threshold:  # It may have been loading a module, or filling a table.
            seconds = min(seconds, _seconds(evaluate, case.arguments))
        if seconds > threshold:
            longest = seconds
            records.append((case.size, seconds / SECONDS_PER_COST))
        if seconds > SLOW and affordable >= LEAST_AFFORDABLE_SIZE:
            return AffordableSize(tried=math.inf, size=affordable, records=tuple(records))
        affordable = case.size
    return AffordableSize(tried=max_size, records=tuple(records))
