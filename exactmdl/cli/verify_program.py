"""A program that answers one line for each line, as a function. It is never left running."""

import os
import shlex
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from exactmdl.cli.verify_child import GRACE_SECONDS, LONGEST_LINE, Child
from exactmdl.cli.verify_printed import Printed
from exactmdl.exact import InvalidInput, brief
from exactmdl.verify.encoding import as_line
from exactmdl.verify.running import Abandon, Fault, Late, Timed
from exactmdl.verify.sampling import frozen

# Restarts after a fault: for a program that has given some answer, and for one that never has.
MOST_RESTARTS, MOST_FALSE_STARTS = 50, 2
ENDING_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")]


class Program(Timed):
    """Call it with a quantity's arguments. After a fault it is started afresh."""

    def __init__(self, command: str, printed: Printed) -> None:
        try:
            self.words = shlex.split(command)
        except ValueError as error:
            raise InvalidInput(f"--program {brief(command)}: {error}.") from None
        if not self.words:
            raise InvalidInput("--program is empty. Give a command, such as './a.out'.")
        self.printed, self.is_mute = printed, False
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
                name = self.words[0]
                hint = f" For the file here, write ./{name}." * (name in os.listdir())
                raise InvalidInput(f"Cannot run {name}: {error.strerror}.{hint}") from None
            yield
        finally:
            if self.child:
                self.surplus = self.child.close(GRACE_SECONDS)
            for number in fatal:
                signal.signal(number, signal.SIG_DFL)

    def __call__(self, *arguments: Any) -> Any:
        child = self.child = self.child or Child(self.words)
        reply = child.exchange(as_line(frozen(arguments)), min(self.seconds, threading.TIMEOUT_MAX))
        text = (reply or b"").decode(errors="replace")
        if len(reply or b"") < LONGEST_LINE and (result := self.printed.read(text)) is not None:
            self.has_answered = True
            return result
        # What it prints next may belong to this line, so this run cannot be trusted further.
        child.close(GRACE_SECONDS if reply == b"" else 0)
        self.child, self.faults = None, self.faults + 1
        if reply is None:
            self.is_mute = not self.has_answered
            raise Late
        fault = f"printed {brief(text.strip())}, not a number" if reply else child.last_words()
        spent = self.faults > (MOST_RESTARTS if self.has_answered else MOST_FALSE_STARTS)
        raise Abandon(fault) if spent else Fault(fault)

    def advice(self) -> str | None:
        """A warning if it never got a line out, or printed more lines than it was asked for."""
        if self.is_mute:
            return "It must end each answer with a newline and flush it, as with fflush(stdout)."
        if not self.surplus.strip():
            return None
        line = brief(self.surplus.decode(errors="replace").strip())
        return f"It printed {line} after its last answer. It must print one line for each line."
