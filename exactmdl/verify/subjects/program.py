"""A program that answers one line for each line, as a function. It is never left running."""

import os
import re
import shlex
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeAlias

from exactmdl.exact import InvalidInput, brief
from exactmdl.inputs import read_list
from exactmdl.verify.inputs.encoding import input_line
from exactmdl.verify.subjects.child import GRACE_SECONDS, LONGEST_LINE, Child
from exactmdl.verify.subjects.function import Abandon, Fault, Late, TimedAdapter
from exactmdl.verify.subjects.printed import Printed, PrintedResult

# Restarts after a fault. The failing inputs show where the fault lies, but each costs a start.
MOST_RESTARTS = 50
# The same for a program that has never answered, and so is likely to fail on every input.
MOST_FALSE_STARTS = 2
ENDING_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")]

CommandWord: TypeAlias = str | os.PathLike[str]
Command: TypeAlias = CommandWord | Sequence[CommandWord]


def _split(line: str) -> list[str]:
    r"""Split into words by a shell's rules, except that the backslashes of a Windows path stay.

    >>> print(*_split(r'.\build\nml.exe "C:\My data\a.txt"'), sep=", ")
    .\build\nml.exe, C:\My data\a.txt
    """
    words = shlex.shlex(line, posix=True)
    words.whitespace_split = True
    words.commenters = ""
    if os.name == "nt" or not re.search(r"\\[^\w.]", line):  # Nothing is there to be escaped.
        words.escape = ""
    try:
        return list(words)
    except ValueError as error:
        raise InvalidInput(f"The command {brief(line)}: {error}.") from None


def read_command(command: Command) -> list[str]:
    """Return the words of a command that is given as a line, a path or a list of words."""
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
def _signals_handled(
    handler: Callable[[int, object], None], replaces: Callable[[object], bool]
) -> Iterator[None]:
    """Within the block, give this handler each ending signal whose own handler it `replaces`."""
    numbers = []
    if threading.current_thread() is threading.main_thread():  # No other may set a handler.
        numbers = [number for number in ENDING_SIGNALS if replaces(signal.getsignal(number))]
    old_handlers = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, old_handler in old_handlers.items():
            signal.signal(number, old_handler)


class ExternalProgram(TimedAdapter):
    """A program to call with a quantity's arguments. After a fault it is started afresh.

    faults    how many calls have got no answer that could be read
    is_mute   whether it has been late with no answer before
    surplus   what it printed after its last answer
    """

    def __init__(self, command: Command, format: str) -> None:
        self.words = read_command(command)
        self.printed = Printed(format)
        self.child: Child | None = None
        self.has_answered = False
        self.faults = 0
        self.is_mute = False
        self.surplus = b""

    @contextmanager
    def running(self) -> Iterator[None]:
        """Start the program, and end it with the block, even if a signal ends this process."""

        def end(number: int, frame: object) -> None:
            if self.child:
                self.child.kill()
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

        # Other handlers raise an exception, for which the `finally` is enough.
        with _signals_handled(end, replaces=lambda handler: handler is signal.SIG_DFL):
            try:
                self._start_or_explain()
                yield
            finally:
                self._stop()

    def _start_or_explain(self) -> None:
        try:
            self._start()
        except OSError as error:
            name = self.words[0]
            message = f"Cannot run {name}: {error.strerror}."
            if name in os.listdir():
                message += f" For the file here, write ./{name}."
            raise InvalidInput(message) from None

    def _start(self) -> Child:
        """Start a run. A signal waits until the process is on record, or nothing would end it."""
        held: list[int] = []
        with _signals_handled(lambda number, _: held.append(number), replaces=callable):
            self.child = Child(self.words)
        for number in held:
            signal.raise_signal(number)
        return self.child

    def _stop(self) -> None:
        """End this run, and keep what it printed after its last answer."""
        if self.child is None:
            return
        rest = self.child.close(GRACE_SECONDS).strip()
        if rest:
            self.surplus = rest
        self.child = None

    def __call__(self, *arguments: object) -> PrintedResult:
        child = self._start() if self.child is None else self.child
        reply = child.exchange(input_line(arguments), self.seconds)
        if reply and len(reply) < LONGEST_LINE:
            with suppress(InvalidInput):
                result = self.printed.read(reply.decode(errors="replace"))
                self.has_answered = True
                return result
        raise self._end_after_fault(child, reply)

    def _end_after_fault(self, child: Child, reply: bytes | None) -> Late | Fault:
        """End a run whose reply is late, missing or no answer, and return the exception for it."""
        # What it prints next may belong to this line, so this run cannot be trusted further.
        has_ended = reply == b""
        child.close(GRACE_SECONDS if has_ended else 0)
        self.child = None
        self.faults += 1
        if reply is None:
            self.is_mute = not self.has_answered
            return Late()
        if has_ended:
            fault = child.describe_ending()
        else:
            fault = f"printed {brief(reply.decode(errors='replace').strip())}, not a number"
        most_faults = MOST_RESTARTS if self.has_answered else MOST_FALSE_STARTS
        return Abandon(fault) if self.faults > most_faults else Fault(fault)

    def is_out_of_step(self) -> bool:
        """End this run, and tell whether it printed more answers than it was given inputs."""
        self._stop()
        try:
            self.printed.read(self.surplus.decode(errors="replace"))
        except InvalidInput:  # A parting word is no answer.
            return False
        self.surplus = b""
        return True

    def advice(self) -> str | None:
        """End this run, and warn of a missing flush, of extra lines or of too few digits."""
        self._stop()
        if self.is_mute:
            return "It must end each answer with a newline and flush it, as with fflush(stdout)."
        if not self.surplus:
            return self.printed.advice()
        line = brief(self.surplus.decode(errors="replace"))
        return f"It printed {line} after its last answer. It must print one line for each line."


@contextmanager
def as_function(
    implementation: Callable[..., object] | Command, format: str
) -> Iterator[Callable[..., object]]:
    """Give a function as it is, or run a command's program for as long as the block lasts."""
    if callable(implementation):
        yield implementation
    else:
        program = ExternalProgram(implementation, format)
        with program.running():
            yield program
