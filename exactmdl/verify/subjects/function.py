"""Calling a function that may raise, change its arguments, take too long or never return.

On a quantity's main inputs, the clock can end a check, which is then a finding. A slow function is
only spared the further inputs, so a fast one gets the same on every machine.
"""

import math
import signal
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from exactmdl.exact import InvalidInput, Number, Real, TooLarge, brief
from exactmdl.verify.errors.tolerance import read_bound
from exactmdl.verify.inputs.arguments import Arguments, frozen, shown, thawed
from exactmdl.verify.inputs.kinds.numbers import prints_exactly
from exactmdl.verify.inputs.regions import ORDINARY, Case
from exactmdl.verify.subjects.answers import Answer, read_answer
from exactmdl.verify.subjects.quiet import warnings_ignored
from exactmdl.verify.subjects.subject import Subject

TIMEOUT, LONGEST_TIMEOUT = 2, 10**5
# In timeouts: what the first call may take, as it may load or compile, and what all together may.
FIRST_CALL, ALL_CALLS = 5, 30
SLOW = 0.05  # In timeouts: after such a call, the rest of its region waits for the other regions.
SPARE = 5  # In timeouts: what each stage of further inputs may take.
RUNG = 0.2  # In timeouts: after such a call, an input four times as large would be late.
MESSAGE_LENGTH = 200


class Fault(Exception):
    """Raised by an adapter in place of an answer. Its message is the finding, as "printed …"."""


class Abandon(Fault):
    """A fault after which nothing more is asked."""


class Late(BaseException):
    """The time for a call is up. No `except Exception` in the callee stops it."""


class Timed(ABC):
    """An adapter that needs no interrupting, as it raises Late by itself after `seconds`."""

    seconds: float

    @abstractmethod
    def is_out_of_step(self) -> bool:
        """As for a `Subject`."""

    @abstractmethod
    def advice(self) -> str | None:
        """As for a `Subject`."""


@contextmanager
def alarm(seconds: float) -> Iterator[None]:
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


def name_of(function: object) -> str:
    """What to call the function in a line of code."""
    name = str(getattr(function, "__name__", ""))
    return name if name.isidentifier() else "f"


class Runner(Subject):
    """Asks a function for each input once, and remembers its answers.

    `spared` holds the further inputs on which it was late.
    """

    can_ask = True

    def __init__(self, function: Callable[..., Any], timeout: Number | None) -> None:
        super().__init__({}, name_of(function))
        self.function, self.timeout = function, _read_timeout(timeout)
        self.spared: list[Arguments] = []
        self.late, self.abandoned = False, False
        self.stop = time.monotonic() + ALL_CALLS * self.timeout
        self.renew()

    def renew(self) -> None:
        self.spare = SPARE * self.timeout

    def run(self, cases: Sequence[Case]) -> None:
        """Ask for every case, or until one is late. The quick ones of every region go first."""
        for case in self._quick_first(
            [case for case in cases if not case.further and case.arguments not in self.answers]
        ):
            if time.monotonic() > self.stop and not self.abandoned:
                reason = f"was not reached in the {ALL_CALLS * self.timeout:g} s for all inputs"
                self.answers[case.arguments], self.late = Answer(failure=reason, late=True), True
            else:
                self.ask(case.arguments)
        too_slow = set[str]()
        for case in self._quick_first([case for case in cases if case.further]):
            if case.region not in too_slow:
                self.try_optional(case.arguments)
                too_slow |= {case.region} if self.spared[-1:] == [case.arguments] else set()

    def _quick_first(self, cases: Sequence[Case]) -> Iterator[Case]:
        quick, postponed, slow_region = deque(cases), deque[Case](), None
        while (queue := quick or postponed) and not self.late:
            case, start = queue.popleft(), time.monotonic()
            if queue is quick and case.region == slow_region:
                postponed.append(case)
                continue
            yield case
            if time.monotonic() > start + SLOW * self.timeout and case.region != ORDINARY:
                slow_region = case.region

    def ask(self, arguments: Arguments) -> Answer | None:
        """The function's answer, or None once it has been late twice or has been abandoned."""
        if arguments not in self.answers and not self.abandoned:
            answer = self.answers[arguments] = self._answer(arguments)
            if answer.late:
                self.abandoned, self.late = self.late, True
        return self.answers.get(arguments)

    def repeat(self, arguments: Arguments) -> Answer | None:
        if self.abandoned or self.spare <= 0:
            return None
        start = time.monotonic()
        answer = self._answer(arguments)
        self.spare -= time.monotonic() - start
        if answer.late:
            self.spared.append(arguments)
            return None
        # A function that is built on this library meets its rule for floats.
        is_inexact = not all(prints_exactly(x) for x in arguments if type(x) is float)
        if is_inexact and _raised(answer, InvalidInput):
            self.declined.add(arguments)
            return None
        return answer

    def is_quick(self, arguments: Arguments) -> bool:
        """Whether the function answers this input in a small part of the time allowed."""
        self.renew()
        start = time.monotonic()
        return bool(self.repeat(arguments)) and time.monotonic() < start + SLOW * self.timeout

    def climb(self, arguments: Arguments) -> bool:
        """Try a far input, and tell whether the function could afford the next, larger one."""
        self.renew()
        start = time.monotonic()
        if (answer := self.repeat(arguments)) is None:
            return False
        is_quick = time.monotonic() < start + RUNG * self.timeout
        # A program whose buffer is too short for the line takes it for several.
        if _raised(answer, MemoryError) or _raised(answer, TooLarge) or self.is_out_of_step():
            self.declined.add(arguments)
            return False
        self.answers[arguments] = answer
        return is_quick

    def is_out_of_step(self) -> bool:
        return isinstance(self.function, Timed) and self.function.is_out_of_step()

    def advice(self) -> str | None:
        return self.function.advice() if isinstance(self.function, Timed) else None

    def _answer(self, arguments: Arguments) -> Answer:
        seconds, given = self.timeout * (1 if self.answers else FIRST_CALL), thawed(arguments)
        try:
            with warnings_ignored():
                return self._call(given, seconds)
        except Late:
            return Answer(failure=f"gave no answer within {seconds:g} s", late=True)
        except Fault as fault:
            self.abandoned = isinstance(fault, Abandon)
            return Answer(failure=str(fault))
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return Answer(failure=described(error))
        finally:
            if change := _change(arguments, given):
                self.changed[arguments] = change

    def _call(self, arguments: list[Any], seconds: float) -> Answer:
        if isinstance(self.function, Timed):
            self.function.seconds = seconds
            return read_answer(self.function(*arguments))
        stop = time.monotonic() + seconds
        try:
            with alarm(seconds):
                return read_answer(self.function(*arguments), settled=True)
        finally:
            if time.monotonic() > stop:  # Where no alarm got through, the next would take longer.
                raise Late


def _raised(answer: Answer, error: type[Exception]) -> bool:
    return (answer.failure or "").startswith(f"raised {error.__name__}")


def described(error: BaseException) -> str:
    message = ""
    with suppress(Exception):  # Its `__str__` is the function's code too.
        message = " ".join(str(error).split())[:MESSAGE_LENGTH]
    return f"raised {type(error).__name__}{message and f' ({message})'}"


def _change(arguments: Arguments, given: list[Any]) -> str | None:
    """What the function made of its arguments, if it changed them."""
    try:
        after = frozen(given)
        return None if after == arguments else shown(after)
    except Exception:  # It may have put anything into a list, even the list itself.
        return "something that cannot be printed"
