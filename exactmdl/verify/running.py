"""Calling a function that may raise, change its arguments, take too long or never return."""

import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any

from exactmdl.exact import Real
from exactmdl.verify.answers import Answer, read_answer
from exactmdl.verify.quantity import Case
from exactmdl.verify.sampling import Arguments, thawed

# Seconds that one call may take beyond the function's usual time: twice in a region, and once.
SLOW, VERY_SLOW = 0.1, 1.0
MESSAGE_LENGTH = 200


class Fault(Exception):
    """Raised by an adapter in place of an answer. Its message is the finding, as "printed …"."""


class Abandon(BaseException):
    """A fault after which nothing more is asked. No `except Exception` in the callee stops it."""


@contextmanager
def deadline(seconds: float | None) -> Iterator[None]:
    """Interrupt the body, where Python can: in the main thread, on a system with SIGALRM."""
    in_main = threading.current_thread() is threading.main_thread()
    if seconds is None or not in_main or not hasattr(signal, "setitimer"):
        yield
        return

    def interrupt(*_: object) -> None:
        raise Abandon(f"gave no answer within {seconds:g} s")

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


def _settled(number: Real) -> Real:
    """A rational in place of a Real, whose equality with the exact value may be undecidable."""
    return number if number.is_infinite else Real(number.enclosure(256)[0])


class Runner:
    """Asks a function for each input once, and remembers its answers."""

    def __init__(self, function: Callable[..., Any], timeout: float | None) -> None:
        self.function, self.timeout = function, timeout
        self.answers: dict[Arguments, Answer] = {}
        self.abandoned = False

    def ask(self, arguments: Arguments) -> Answer | None:
        """The function's answer, or None if it can no longer be asked."""
        if arguments not in self.answers and not self.abandoned:
            self.answers[arguments] = self._call(arguments)
        return self.answers.get(arguments)

    def _call(self, arguments: Arguments) -> Answer:
        try:
            with warnings.catch_warnings(action="ignore"), deadline(self.timeout):
                answer = read_answer(self.function(*thawed(arguments)))
                return answer._replace(numbers=tuple(map(_settled, answer.numbers)))
        except (Fault, Abandon) as fault:
            self.abandoned = isinstance(fault, Abandon)
            return Answer(failure=str(fault))
        except (Exception, SystemExit) as error:
            message = " ".join(str(error).split())[:MESSAGE_LENGTH]
            return Answer(failure=f"raised {type(error).__name__}{message and f' ({message})'}")

    def run(self, cases: Sequence[Case], skip_slow: bool) -> None:
        """Go up each region. With `skip_slow`, leave it once the calls have grown slow."""
        fastest = float("inf")
        for _, region in groupby(cases, lambda case: case.region):
            slow_calls = 0
            for case in region:
                start = time.perf_counter()
                self.ask(case.arguments)
                seconds = time.perf_counter() - start
                fastest = min(fastest, seconds)
                slow_calls += sum(seconds > 4 * fastest + limit for limit in (SLOW, VERY_SLOW))
                if skip_slow and slow_calls >= 2:
                    break
