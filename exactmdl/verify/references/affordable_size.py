"""How large an input a reference can afford. One that multiplies factorials cannot take 10^18."""

import math
import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.inputs.regions import Case

# In seconds of the processor's time, for one value: too slow, and what a cost of 1 stands for.
SLOW, UNIT = 0.1, 50e-6
# The clock is heeded only for a value that takes this long, and so many times its expected cost.
# A quick reference thus gets the same inputs on every machine.
NOTICEABLE, SURPRISE = 0.005, 8
LEAST_REACH = 12  # A verdict needs some inputs, however slow they are.


class Reach(NamedTuple):
    """The largest `size` in reach, as far as sizes were `tried`.

    The `records` hold the size and the cost of each input that was slower than all before it.
    """

    tried: float = -1
    size: float = math.inf
    records: tuple[tuple[int, float], ...] = ()

    def cost(self, size: int) -> float:
        """What the clock adds to the cost of an input of this size."""
        for larger, cost in self.records:
            if size < larger:
                return cost * size / larger
        return self.records[-1][1] if self.records else 0.0


def _seconds(work: Callable[[Arguments], Any], arguments: Arguments) -> float:
    start = time.thread_time()
    work(arguments)
    return time.thread_time() - start


def find_reach(
    work: Callable[[Arguments], Any],
    cost: Callable[[Arguments], float],
    cases: Iterable[Case],
    max_size: float,
) -> Reach:
    """Try the cases from the smallest up, until one is slow."""
    records, longest, reached = [], 0.0, 0
    for case in sorted((c for c in cases if c.size <= max_size), key=lambda case: case.size):
        expected = min(max(NOTICEABLE, SURPRISE * UNIT * cost(case.arguments), longest), SLOW)
        seconds = _seconds(work, case.arguments)
        if seconds > expected:  # It may have been loading a module, or filling a table.
            seconds = min(seconds, _seconds(work, case.arguments))
        if seconds > expected:
            longest = seconds
            records.append((case.size, seconds / UNIT))
        if seconds > SLOW and reached >= LEAST_REACH:
            return Reach(math.inf, reached, tuple(records))
        reached = case.size
    return Reach(max_size, records=tuple(records))
