"""Time our answer beside the script that a user would write, in one run."""

import gc
import math
import resource
import time
from collections.abc import Callable
from typing import NamedTuple

from exactmdl import TooLarge

SLOW = 3  # A side that takes so many seconds is timed only once.


class Row(NamedTuple):
    """One comparison. `prepare` builds the inputs, untimed, and returns (ours, baseline).

    A third function, if it returns one, does the same work in floats with no certificate.
    A row with `allowed` seconds has no baseline, and returns ours alone.
    Times are divided by `calls`, the number of calls that each function makes.
    """

    work: str
    baseline: str
    prepare: Callable
    target: float = 2
    allowed: float | None = None
    calls: int = 1


def cpu_seconds():
    """Processor time of this process and its children, which other load disturbs least."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def once(work):
    gc.collect()  # Neither side should pay for the other's garbage.
    start = cpu_seconds()
    work()
    return cpu_seconds() - start


def attempt(work):
    """The time, which is infinite if the library refuses the work."""
    try:
        return once(work)
    except TooLarge:
        return math.inf


def measure(row, sides=None, seconds=1.0, most=15):
    """The best time of each side, or of the first `sides`.

    They alternate, on inputs prepared afresh for each round.
    """
    rounds = [list(map(attempt, row.prepare()[:sides]))]
    while len(rounds) < 2 or (len(rounds) < most and sum(map(sum, rounds)) < seconds):
        pairs = zip(row.prepare()[:sides], rounds[0], strict=True)
        rounds.append([first if first >= SLOW else attempt(side) for side, first in pairs])
    times = [min(side) / row.calls for side in zip(*rounds, strict=True)]
    return [*times, row.allowed][:sides] if row.allowed else times
