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


class Clock:
    """The time that is left for one question."""

    def __init__(self) -> None:
        self._seconds = limits.PROOF_SECONDS.most
        self._end = time.monotonic() + self._seconds

    def check(self) -> None:
        if time.monotonic() > self._end:
            raise OutOfTime(f"the search takes more than {self._seconds} seconds")
