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
    """Return an error's message without its full stop, to be part of a longer sentence."""
    return str(error).rstrip(".")


class Clock:
    """The time that is left for one question."""

    def __init__(self, end: float | None = None) -> None:
        self._end = time.monotonic() + limits.PROOF_SECONDS.most if end is None else end

    def check(self) -> None:
        if time.monotonic() > self._end:
            raise OutOfTime(f"the search would pass its limit of {limits.PROOF_SECONDS.most} s")

    def half(self) -> "Clock":
        """Return a clock with half the time that is left, so that one step cannot use it all."""
        return Clock((time.monotonic() + self._end) / 2)
