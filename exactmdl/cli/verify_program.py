"""A program that answers one line for each line, as a function. It is never left running."""

import os
import shlex
import signal
import subprocess
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from exactmdl.cli.verify_printed import Printed
from exactmdl.exact import InvalidInput, brief
from exactmdl.verify.encoding import as_line
from exactmdl.verify.running import Abandon, Fault
from exactmdl.verify.sampling import frozen

LONGEST_LINE = 1 << 16
# Restarts after a fault: for a program that has given some answer, and for one that never has.
MOST_RESTARTS, MOST_FALSE_STARTS = 50, 2
GRACE_SECONDS = 1.0
ENDING_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")]


class Child:
    """One run of the program, in a process group of its own so that its children end with it."""

    def __init__(self, words: list[str]) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            words, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        assert self.process.stdin and self.process.stdout and self.process.stderr
        self.input, self.output = self.process.stdin, self.process.stdout
        self.expired = False
        self._complaints: deque[bytes] = deque(maxlen=20)
        self._listener = threading.Thread(target=self._listen, args=[self.process.stderr])
        self._listener.daemon = True
        self._listener.start()

    def _listen(self, stream: IO[bytes]) -> None:
        with stream:
            self._complaints.extend(iter(lambda: stream.readline(300), b""))

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            if hasattr(os, "killpg"):
                os.killpg(self.process.pid, signal.SIGKILL)
            else:
                self.process.kill()

    @contextmanager
    def within(self, seconds: float | None) -> Iterator[None]:
        """Kill the program when the time is up, which frees a blocked read or write."""

        def expire() -> None:
            self.expired = True
            self.kill()

        timer = threading.Timer(threading.TIMEOUT_MAX if seconds is None else seconds, expire)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()

    def exchange(self, line: str, seconds: float | None) -> bytes:
        """The reply, which is empty if the program ended."""
        with self.within(seconds):
            with suppress(OSError):  # It has ended, and perhaps said why.
                self.input.write(line.encode() + b"\n")
                self.input.flush()
            return self.output.readline(LONGEST_LINE)

    def close(self, grace: float = 0) -> bytes:
        """End the input, allow the program this long to end, and return what else it printed."""
        with self.within(grace):
            with suppress(OSError):
                self.input.close()
            rest = self.output.readline(LONGEST_LINE)
            self.process.wait()
        self.kill()
        self.output.close()
        self._listener.join(GRACE_SECONDS)
        return rest

    def last_words(self) -> str:
        """How the program ended, once it is closed."""
        status = self.process.returncode
        if self.expired:
            ending = "closed its output"
        elif status < 0:
            ending = f"was killed by signal {-status} ({signal.strsignal(-status)})"
        else:
            ending = f"exited with status {status}"
        said = " ".join(b"".join(self._complaints).decode(errors="replace").split())[-200:]
        return f"{ending} with no answer" + (f", saying {said!r}" if said else "")


class Program:
    """Call it with a quantity's arguments. After a fault it is started afresh."""

    def __init__(self, command: str, printed: Printed, timeout: float | None) -> None:
        try:
            self.words = shlex.split(command)
        except ValueError as error:
            raise InvalidInput(f"--program {brief(command)}: {error}.") from None
        if not self.words:
            raise InvalidInput("--program is empty. Give a command, such as './a.out'.")
        self.printed, self.timeout = printed, timeout
        self.child: Child | None = None
        self.faults, self.has_answered, self.surplus = 0, False, b""

    @contextmanager
    def running(self) -> Iterator[None]:
        """The program lives within this block, even if a signal ends this process."""

        def end(number: int, frame: object) -> None:
            if self.child:
                self.child.kill()
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

        # Other handlers raise an exception, for which the `finally` is enough.
        in_main = threading.current_thread() is threading.main_thread()
        fatal = [s for s in ENDING_SIGNALS if in_main and signal.getsignal(s) is signal.SIG_DFL]
        try:
            for number in fatal:
                signal.signal(number, end)
            try:
                self.child = Child(self.words)
            except OSError as error:
                raise InvalidInput(f"Cannot run {self.words[0]}: {error.strerror}.") from None
            yield
        finally:
            if self.child:
                self.surplus = self.child.close(GRACE_SECONDS)
            for number in fatal:
                signal.signal(number, signal.SIG_DFL)

    def __call__(self, *arguments: Any) -> Any:
        child = self.child = self.child or Child(self.words)
        reply = child.exchange(as_line(frozen(arguments)), self.timeout)
        hung, text = child.expired, reply.decode(errors="replace")
        whole = not hung and len(reply) < LONGEST_LINE
        if whole and (result := self.printed.read(text)) is not None:
            self.has_answered = True
            return result
        # What it prints next may belong to this line, so this run cannot be trusted further.
        child.close(0 if reply else GRACE_SECONDS)
        self.child, self.faults = None, self.faults + 1
        if hung:
            advice = "" if self.has_answered else " (does it end and flush each line?)"
            raise Abandon(f"gave no answer within {self.timeout:g} s{advice}")
        fault = f"printed {brief(text.strip())}, not a number" if reply else child.last_words()
        spent = self.faults > (MOST_RESTARTS if self.has_answered else MOST_FALSE_STARTS)
        raise Abandon(fault) if spent else Fault(fault)

    def advice(self) -> str | None:
        """A warning if there were more lines than questions, so that answers may be out of step."""
        if not self.surplus.strip():
            return None
        line = brief(self.surplus.decode(errors="replace").strip())
        return f"It printed {line} after its last answer. It must print one line for each line."
