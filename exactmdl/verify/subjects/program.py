"""A program that answers one line for each line, as a function. It is never left running."""

import os
import re
import shlex
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeAlias

from exactmdl.exact import InvalidInput, brief
from exactmdl.inputs import read_list
from exactmdl.verify.inputs.encoding import input_line
from exactmdl.verify.subjects.child import GRACE_SECONDS, LONGEST_LINE, Child
from exactmdl.verify.subjects.function import Abandon, Fault, Late, Timed
from exactmdl.verify.subjects.printed import Printed

# Restarts after a fault: for a program that has given some answer, and for one that never has.
MOST_RESTARTS, MOST_FALSE_STARTS = 50, 2
ENDING_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")]

CommandWord: TypeAlias = str | os.PathLike[str]
Command: TypeAlias = CommandWord | Sequence[CommandWord]


def _split(line: str) -> list[str]:
    r"""The words, by a shell's rules, except that the backslashes of a Windows path stay.

    >>> print(*_split(r'.\build\nml.exe "C:\My data\a.txt"'), sep=", ")
    .\build\nml.exe, C:\My data\a.txt
    """
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if os.name == "nt" or not re.search(r"\\[^\w.]", line):  # Nothing is there to be escaped.
        words.escape = ""
    try:
        return list(words)
    except ValueError as error:
        raise InvalidInput(f"The command {brief(line)}: {error}.") from None


def read_command(command: Command) -> list[str]:
    if isinstance(command, str):
        command = _split(command)
    words = [command] if isinstance(command, os.PathLike) else read_list(command, "command")
    if not words:
        raise InvalidInput("The command is empty. Give one such as './a.out'.")
    for word in words:
        if not isinstance(word, str | os.PathLike) or "\0" in os.fsdecode(word):
            raise InvalidInput(f"The command holds {brief(word)}, which is no word or path.")
    return list(map(os.fsdecode, words))


@contextmanager
def _handled(
    handler: Callable[[int, Any], None], replaces: Callable[[Any], bool]
) -> Iterator[None]:
    """Within the block, this handler stands in for some of those of the ending signals."""
    in_main = threading.current_thread() is threading.main_thread()
    numbers = [s for s in ENDING_SIGNALS if in_main and replaces(signal.getsignal(s))]
    before = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, old in before.items():
            signal.signal(number, old)


class ExternalProgram(Timed):
    """Call it with a quantity's arguments. After a fault it is started afresh."""

    def __init__(self, command: Command, format: str) -> None:
        self.words, self.printed, self.is_mute = read_command(command), Printed(format), False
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
        with _handled(end, lambda handler: handler is signal.SIG_DFL):
            try:
                try:
                    self._start()
                except OSError as error:
                    name = self.words[0]
                    hint = f" For the file here, write ./{name}." * (name in os.listdir())
                    raise InvalidInput(f"Cannot run {name}: {error.strerror}.{hint}") from None
                yield
            finally:
                self._stop()

    def _stop(self) -> None:
        """End this run, and keep what it printed after its last answer."""
        if child := self.child:
            self.surplus = child.close(GRACE_SECONDS).strip() or self.surplus
            self.child = None

    def _start(self) -> Child:
        """A signal waits until the new process is on record, or nothing would end it."""
        held = list[int]()
        with _handled(lambda number, _: held.append(number), callable):
            self.child = Child(self.words)
        for number in held:
            signal.raise_signal(number)
        return self.child

    def __call__(self, *arguments: Any) -> Any:
        child = self.child or self._start()
        reply = child.exchange(input_line(arguments), self.seconds)
        text = (reply or b"").decode(errors="replace")
        if len(reply or b"") < LONGEST_LINE:
            with suppress(InvalidInput):
                result, self.has_answered = self.printed.read(text), True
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

    def is_out_of_step(self) -> bool:
        self._stop()
        try:
            self.printed.read(self.surplus.decode(errors="replace"))
        except InvalidInput:  # A parting word is no answer.
            return False
        self.surplus = b""
        return True

    def advice(self) -> str | None:
        """A warning if it never got a line out, or printed too many lines or too few digits."""
        self._stop()
        if self.is_mute:
            return "It must end each answer with a newline and flush it, as with fflush(stdout)."
        if not self.surplus:
            return self.printed.advice()
        line = brief(self.surplus.decode(errors="replace"))
        return f"It printed {line} after its last answer. It must print one line for each line."


@contextmanager
def as_function(
    implementation: Callable[..., Any] | Command, format: str
) -> Iterator[Callable[..., Any]]:
    """A function as it is, or a command's program for as long as the block lasts."""
    if callable(implementation):
        yield implementation
    else:
        with (program := ExternalProgram(implementation, format)).running():
            yield program
