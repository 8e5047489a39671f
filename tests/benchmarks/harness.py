"""Time our answer beside the script that a user would write, in one run."""

import gc
import resource
import time
from collections.abc import Callable
from typing import NamedTuple


class Row(NamedTuple):
    """One comparison. `prepare` builds the inputs, untimed, and returns (ours, baseline).

    A third function, if it returns one, does the same work in floats with no certificate.
    A row with `allowed` seconds has no baseline, and returns ours alone.
    """

    work: str
    baseline: str
    prepare: Callable
    target: float = 2
    allowed: float | None = None


def cpu_seconds():
    """Processor time of this process and its children, which other load disturbs least."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def once(work):
    gc.collect()  # Neither side should pay for the other's garbage.
    start = cpu_seconds()
    work()
    return cpu_seconds() - start


def measure(row, seconds=1.0, most=15):
    """The best time of each side. They alternate, on inputs prepared afresh for each round."""
    rounds = []
    while len(rounds) < 2 or (len(rounds) < most and sum(map(sum, rounds)) < seconds):
        rounds.append([once(side) for side in row.prepare()])
    times = tuple(map(min, zip(*rounds, strict=True)))
    return (*times, row.allowed) if row.allowed else times
