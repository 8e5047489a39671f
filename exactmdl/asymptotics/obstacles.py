"""Why a step of a proof may fail."""

import time

from exactmdl.exact import InvalidInput, Undecided, limits


class Unreachable(Undecided):
    """The method does not apply to this formula on this range. The message names the obstacle."""


class Cancelled(Unreachable):
    """Every term that was kept has cancelled. More terms may help."""


class OutOfTime(Undecided):
    """The time for a proof is up."""


class Undefined(InvalidInput):
    """The formula has no finite real value at some point."""


def as_clause(error: Exception) -> str:
    """Its message, as a part of a longer sentence."""
    return str(error).rstrip(".")


class Clock:
    """The time that is left for one question."""

    def __init__(self, end: float | None = None) -> None:
        self._end = time.monotonic() + limits.PROOF_SECONDS.most if end is None else end

    def check(self) -> None:
        if time.monotonic() > self._end:
            raise OutOfTime(f"the search would pass its limit of {limits.PROOF_SECONDS.most} s")

    def half(self) -> "Clock":
        """A clock for one step, which leaves as much time for the others."""
        return Clock((time.monotonic() + self._end) / 2)
