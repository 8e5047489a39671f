"""Calling a function that may raise, change its arguments, take too long or never return.

The function must answer a quantity's *main* inputs. There the clock can end a check, which is then
a finding. All other inputs are *optional*, and their cases are marked `further`. They are skipped
only if the function is slow, so a fast one gets the same inputs on every machine.
"""

import math
import signal
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from exactmdl.exact import InvalidInput, Number, Real, TooLarge, brief
from exactmdl.verify.errors.tolerance import read_bound
from exactmdl.verify.inputs.arguments import Arguments, frozen, shown, thawed
from exactmdl.verify.inputs.kinds.numbers import prints_exactly
from exactmdl.verify.inputs.regions import ORDINARY, Case
from exactmdl.verify.subjects.answers import Answer, read_answer
from exactmdl.verify.subjects.quiet import warnings_ignored
from exactmdl.verify.subjects.subject import Subject

# The default for one call, in seconds. Float code needs far less, and each hang costs this much.
TIMEOUT = 2
LONGEST_TIMEOUT = 10**5  # More than a day. The system's timer refuses a time that is too long.

# The next five are in timeouts, so that one option scales them all.
FIRST_CALL = 5  # The first call may have to load or compile.
ALL_MAIN_CALLS = 30  # By default a minute, for the few hundred main inputs.
# For each stage of optional inputs. More would test a slow function better, in a longer check.
OPTIONAL_STAGE = 5
# After such a call, the rest of its region waits for the other regions. Larger inputs of that
# region may be late, and would then end the check before the others were tried.
SLOW_CALL = 0.05
# Far inputs grow fourfold. After such a call, the next would be late, or nearly so.
SLOW_FAR_CALL = 0.2

# A timer that fell due while ours ran is set to this many seconds, since 0 would switch it off.
OVERDUE_DELAY = 1e-3
MESSAGE_LENGTH = 200  # A report quotes this much of an error's message: about two lines of text.


class Fault(Exception):
    """Raised by an adapter in place of an answer. Its message is the finding, as "printed …"."""


class Abandon(Fault):
    """A fault after which nothing more is asked."""


class Late(BaseException):
    """The time for a call is up. No `except Exception` in the callee stops it."""


class TimedAdapter(ABC):
    """A callable that needs no interrupting, as it raises Late by itself after `seconds`."""

    seconds: float

    @abstractmethod
    def is_out_of_step(self) -> bool:
        """Tell whether its answers belong to other inputs than they were taken for."""

    @abstractmethod
    def advice(self) -> str | None:
        """Say what is amiss in the way that it gives its answers, if anything is."""


@contextmanager
def alarm(seconds: float) -> Iterator[None]:
    """Raise Late in the body after this time, where Python can: in the main thread, by SIGALRM."""
    in_main = threading.current_thread() is threading.main_thread()
    if seconds == math.inf or not in_main or not hasattr(signal, "setitimer"):
        yield
        return

    def interrupt(*_: object) -> None:
        raise Late

    old_handler = signal.signal(signal.SIGALRM, interrupt)
    start = time.monotonic()
    old_delay, old_interval = signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL if old_handler is None else old_handler)
        if old_delay:  # Someone else's timer, such as a test runner's.
            delay = max(old_delay - (time.monotonic() - start), OVERDUE_DELAY)
            signal.setitimer(signal.ITIMER_REAL, delay, old_interval)


def _read_timeout(timeout: Number | None) -> float:
    if timeout is None:
        return math.inf
    seconds = float(Real(read_bound(timeout, "timeout")))
    if seconds == 0:
        raise InvalidInput(f"timeout is {brief(timeout)}, but it must be positive.")
    return min(seconds, LONGEST_TIMEOUT)


def name_of(function: object) -> str:
    """Return what to call the function in a line of code."""
    name = str(getattr(function, "__name__", ""))
    return name if name.isidentifier() else "f"


class Runner(Subject):
    """Asks a function for each input once, and remembers its answers.

    late_optional   the optional inputs on which it was late
    abandoned       whether nothing more is asked of it
    """

    can_ask = True

    def __init__(self, function: Callable[..., object], timeout: Number | None) -> None:
        super().__init__({}, name_of(function))
        self.function = function
        self.timeout = _read_timeout(timeout)
        self.late_optional: list[Arguments] = []
        self.abandoned = False
        self._main_deadline = time.monotonic() + ALL_MAIN_CALLS * self.timeout
        self.start_stage()

    def start_stage(self) -> None:
        self._stage_seconds_left = OPTIONAL_STAGE * self.timeout

    def run(self, cases: Sequence[Case]) -> None:
        """Ask for the main cases and then the optional ones. A late main case ends the asking."""
        self._run_main([c for c in cases if not c.further and c.arguments not in self.answers])
        self._run_optional([case for case in cases if case.further])

    def _run_main(self, cases: Sequence[Case]) -> None:
        for case in self._quick_first(cases):
            if time.monotonic() > self._main_deadline and not self.abandoned:
                seconds = ALL_MAIN_CALLS * self.timeout
                reason = f"was not reached in the {seconds:g} s for all inputs"
                self.answers[case.arguments] = Answer(failure=reason, late=True)
                self.late = True
            else:
                self.ask(case.arguments)

    def _run_optional(self, cases: Sequence[Case]) -> None:
        """Try each case, but skip the rest of a region once the function is late in it."""
        late_regions: set[str] = set()
        for case in self._quick_first(cases):
            if case.region in late_regions:
                continue
            self.try_optional(case.arguments)
            if self.late_optional and self.late_optional[-1] == case.arguments:
                late_regions.add(case.region)

    def _quick_first(self, cases: Sequence[Case]) -> Iterator[Case]:
        """Yield the cases until the function is late on a main input.

        If the caller is slow to deal with one, the rest of its region comes last.
        """
        pending = deque(cases)
        postponed: deque[Case] = deque()
        slow_region = None
        while (pending or postponed) and not self.late:
            if pending and pending[0].region == slow_region:
                postponed.append(pending.popleft())
                continue
            case = pending.popleft() if pending else postponed.popleft()
            start = time.monotonic()
            yield case
            if time.monotonic() > start + SLOW_CALL * self.timeout and case.region != ORDINARY:
                slow_region = case.region

    def ask(self, arguments: Arguments) -> Answer | None:
        """Call on a main input. Return None if it is new and the function has been abandoned."""
        if arguments not in self.answers and not self.abandoned:
            answer = self._answer(arguments)
            self.answers[arguments] = answer
            if answer.late:
                self.abandoned = self.late  # The second late answer is the last.
                self.late = True
        return self.answers.get(arguments)

    def repeat(self, arguments: Arguments) -> Answer | None:
        if self.abandoned or self._stage_seconds_left <= 0:
            return None
        start = time.monotonic()
        answer = self._answer(arguments)
        self._stage_seconds_left -= time.monotonic() - start
        if answer.late:
            self.late_optional.append(arguments)
            return None
        # A function that is built on this library refuses a float such as 0.1, as the library does.
        is_inexact = not all(prints_exactly(x) for x in arguments if type(x) is float)
        if is_inexact and _raised(answer, InvalidInput):
            self.declined.add(arguments)
            return None
        return answer

    def is_quick(self, arguments: Arguments) -> bool:
        """Tell whether the function answers this input in a small part of the time allowed."""
        self.start_stage()
        start = time.monotonic()
        answer = self.repeat(arguments)
        return answer is not None and time.monotonic() < start + SLOW_CALL * self.timeout

    def try_far(self, arguments: Arguments) -> bool:
        """Call on a very large optional input, and tell whether the next larger is affordable."""
        self.start_stage()
        start = time.monotonic()
        answer = self.repeat(arguments)
        if answer is None:
            return False
        is_quick = time.monotonic() < start + SLOW_FAR_CALL * self.timeout
        # A program whose buffer is too short for the line takes it for several.
        if _raised(answer, MemoryError) or _raised(answer, TooLarge) or self.is_out_of_step():
            self.declined.add(arguments)
            return False
        self.answers[arguments] = answer
        return is_quick

    def is_out_of_step(self) -> bool:
        return isinstance(self.function, TimedAdapter) and self.function.is_out_of_step()

    def advice(self) -> str | None:
        return self.function.advice() if isinstance(self.function, TimedAdapter) else None

    def _answer(self, arguments: Arguments) -> Answer:
        """Call on a copy of the arguments. Whatever happens becomes an answer, but for Ctrl-C."""
        seconds = self.timeout if self.answers else FIRST_CALL * self.timeout
        given = thawed(arguments)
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

    def _call(self, arguments: Sequence[object], seconds: float) -> Answer:
        if isinstance(self.function, TimedAdapter):
            self.function.seconds = seconds
            return read_answer(self.function(*arguments))
        deadline = time.monotonic() + seconds
        try:
            with alarm(seconds):
                return read_answer(self.function(*arguments), as_rational=True)
        finally:
            # Where no alarm got through, the next call would take longer still.
            if time.monotonic() > deadline:
                raise Late


def _raised(answer: Answer, error: type[Exception]) -> bool:
    return answer.failure is not None and answer.failure.startswith(f"raised {error.__name__}")


def described(error: object) -> str:
    """Put an exception in words, as "raised ValueError (math domain error)"."""
    message = ""
    with suppress(Exception):  # Its `__str__` is the function's code too.
        message = " ".join(str(error).split())[:MESSAGE_LENGTH]
    raised = f"raised {type(error).__name__}"
    return f"{raised} ({message})" if message else raised


def _change(arguments: Arguments, given: Sequence[object]) -> str | None:
    """Show what the function made of the copy that it was given, or return None if it is intact."""
    try:
        after = frozen(given)
        return None if after == arguments else shown(after)
    except Exception:  # It may have put anything into a list, even the list itself.
        return "something that cannot be printed"
