"""Calling a function that may raise, change its arguments, take too long or never return.

The clock can end a check, which is then a finding. It never leaves an input out of one that passes.
"""

import math
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from exactmdl.exact import InvalidInput, Number, Real, brief
from exactmdl.verify.answers import Answer, read_answer
from exactmdl.verify.quantity import Case
from exactmdl.verify.sampling import ORDINARY, Arguments, thawed
from exactmdl.verify.tolerance import read_bound

TIMEOUT, LONGEST_TIMEOUT = 2, 10**5
# In timeouts: what the first call may take, as it may load or compile, and what all together may.
FIRST_CALL, ALL_CALLS = 5, 30
SLOW = 0.05  # In timeouts: after such a call, the rest of its region waits for the other regions.
MESSAGE_LENGTH = 200


class Fault(Exception):
    """Raised by an adapter in place of an answer. Its message is the finding, as "printed …"."""


class Abandon(Fault):
    """A fault after which nothing more is asked."""


class Late(BaseException):
    """The time for a call is up. No `except Exception` in the callee stops it."""


class Timed:
    """An adapter that needs no interrupting, as it raises Late by itself after `seconds`."""

    seconds: float


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    """Interrupt the body, where Python can: in the main thread, on a system with SIGALRM."""
    in_main = threading.current_thread() is threading.main_thread()
    if seconds == math.inf or not in_main or not hasattr(signal, "setitimer"):
        yield
        return

    def interrupt(*_: object) -> None:
        raise Late

    handler, start = signal.signal(signal.SIGALRM, interrupt), time.monotonic()
    remaining, interval = signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL if handler is None else handler)
        if remaining:  # Someone else's timer, such as a test runner's.
            left = max(remaining - (time.monotonic() - start), 1e-3)
            signal.setitimer(signal.ITIMER_REAL, left, interval)


def _read_timeout(timeout: Number | None) -> float:
    if timeout is None:
        return math.inf
    if not (seconds := float(Real(read_bound(timeout, "timeout")))):
        raise InvalidInput(f"timeout is {brief(timeout)}, but it must be positive.")
    return min(seconds, LONGEST_TIMEOUT)


class Runner:
    """Asks a function for each input once, and remembers its answers."""

    def __init__(self, function: Callable[..., Any], timeout: Number | None) -> None:
        self.function, self.timeout = function, _read_timeout(timeout)
        self.answers: dict[Arguments, Answer] = {}
        self.late, self.abandoned = False, False

    def run(self, cases: Sequence[Case]) -> None:
        """Ask for every case, or until one is late. The quick ones of every region go first."""
        stop = time.monotonic() + ALL_CALLS * self.timeout
        quick, postponed, slow_region = deque(cases), deque[Case](), None
        while (queue := quick or postponed) and not self.late:
            case, start = queue.popleft(), time.monotonic()
            if queue is quick and case.region == slow_region:
                postponed.append(case)
            elif start > stop and not self.abandoned:
                reason = f"was not reached in the {ALL_CALLS * self.timeout:g} s for all inputs"
                self.answers[case.arguments], self.late = Answer(failure=reason, late=True), True
            else:
                self.ask(case.arguments)
                if time.monotonic() > start + SLOW * self.timeout and case.region != ORDINARY:
                    slow_region = case.region

    def ask(self, arguments: Arguments) -> Answer | None:
        """The function's answer, or None once it has been late twice or has been abandoned."""
        if arguments not in self.answers and not self.abandoned:
            self.answers[arguments] = self._answer(arguments)
        return self.answers.get(arguments)

    def _answer(self, arguments: Arguments) -> Answer:
        seconds = self.timeout * (1 if self.answers else FIRST_CALL)
        try:
            with warnings.catch_warnings(action="ignore"):
                return self._call(arguments, seconds)
        except Late:
            self.abandoned, self.late = self.late, True
            return Answer(failure=f"gave no answer within {seconds:g} s", late=True)
        except Fault as fault:
            self.abandoned = isinstance(fault, Abandon)
            return Answer(failure=str(fault))
        except (Exception, SystemExit) as error:
            message = " ".join(str(error).split())[:MESSAGE_LENGTH]
            return Answer(failure=f"raised {type(error).__name__}{message and f' ({message})'}")

    def _call(self, arguments: Arguments, seconds: float) -> Answer:
        if isinstance(self.function, Timed):
            self.function.seconds = seconds
            return read_answer(self.function(*thawed(arguments)))
        stop = time.monotonic() + seconds
        try:
            with _alarm(seconds):
                return read_answer(self.function(*thawed(arguments)), settled=True)
        finally:
            if time.monotonic() > stop:  # Where no alarm got through, the next would take longer.
                raise Late
