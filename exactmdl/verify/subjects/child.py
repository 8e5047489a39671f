"""One run of another program. Nothing here waits for it without a limit."""

import os
import signal
import subprocess
import threading
import time
from collections import deque
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO

# The bytes of a reply that are read: room for some 2,500 doubles. Without a limit, a program that
# prints no newline could fill the memory.
LONGEST_LINE = 1 << 16
# The time for a program to end by itself. A program that ignores the end of its input costs this
# much, and one that needs longer loses its exit status.
GRACE_SECONDS = 1.0
# A signal that another thread received is handled only once this one wakes. So this is the longest
# delay of a Ctrl-C.
WAKE_SECONDS = 0.2
# A message quotes the end of the program's standard error, up to about two lines of text.
QUOTED_CHARACTERS = 200
# For that, only its last lines are kept, so a flood takes no memory. A long one counts as several.
STDERR_LINES = 20
STDERR_LINE_BYTES = 300


def _kill_session(leader: int) -> None:
    """Kill the leader's group and, where /proc lists them, any others, such as `timeout` makes."""
    with suppress(OSError):
        os.killpg(leader, signal.SIGKILL)
    if not os.path.isdir("/proc"):
        return
    for name in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):
            if os.getsid(int(name)) == leader:
                os.kill(int(name), signal.SIGKILL)


class Child:
    """A running program. It has a session of its own, so that what it starts ends with it.

    Threads do the reading and writing, since a pipe stays open for as long as any process holds it.
    """

    def __init__(self, words: list[str]) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            words, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        self._status: int | None = None
        self._requests: SimpleQueue[str | None] = SimpleQueue()
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        self._stderr_tail: deque[bytes] = deque(maxlen=STDERR_LINES)
        self._stderr_reader = threading.Thread(
            target=self._read_stderr, args=[self.process.stderr], daemon=True
        )
        self._stderr_reader.start()
        threading.Thread(
            target=self._relay, args=[self.process.stdin, self.process.stdout], daemon=True
        ).start()

    def _read_stderr(self, stderr: IO[bytes]) -> None:
        with stderr:
            while line := stderr.readline(STDERR_LINE_BYTES):
                self._stderr_tail.append(line)

    def _relay(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        """Write each request and read one line for it. At None, end the input and read one more."""
        with stdout:
            while (line := self._requests.get()) is not None:
                with suppress(OSError):  # It has ended, and perhaps said why.
                    stdin.write(line.encode() + b"\n")
                    stdin.flush()
                self._replies.put(stdout.readline(LONGEST_LINE))
            with suppress(OSError):
                stdin.close()
            self._replies.put(stdout.readline(LONGEST_LINE))

    def exchange(self, line: str | None, seconds: float) -> bytes | None:
        """Send a line, or with None end the input, and return the line that the program prints.

        That is empty if its output has ended, and None if it does not come within the time.
        """
        self._requests.put(line)
        deadline = time.monotonic() + seconds
        remaining = seconds
        while True:
            with suppress(Empty):
                return self._replies.get(timeout=min(remaining, WAKE_SECONDS))
            remaining = deadline - time.monotonic()
            if remaining <= 0:
                return None

    def kill(self) -> None:
        """Kill the program and, where the system allows it, all that the program started."""
        if hasattr(os, "killpg"):
            _kill_session(self.process.pid)
        else:
            self.process.kill()

    def close(self, grace: float) -> bytes:
        """End the input, allow the program this long to end, and return what else it printed."""
        try:
            rest = self.exchange(None, grace)
            with suppress(subprocess.TimeoutExpired):
                self._status = self.process.wait(grace)
        finally:
            self.kill()
        self.process.wait()
        self._stderr_reader.join(grace)
        return rest or b""

    def describe_ending(self) -> str:
        """Say how a closed program ended, with the end of its standard error."""
        status = self._status
        if status is None:
            ending = "closed its output"
        elif status < 0:
            ending = f"was killed by signal {-status} ({signal.strsignal(-status)})"
        else:
            ending = f"exited with status {status}"
        stderr = b"".join(self._stderr_tail).decode(errors="replace")
        quoted = " ".join(stderr.split())[-QUOTED_CHARACTERS:]
        if quoted:
            return f"{ending} with no answer, saying {quoted!r}"
        return f"{ending} with no answer"
