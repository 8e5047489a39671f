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

LONGEST_LINE = 1 << 16
GRACE_SECONDS = 1.0
WAKE_SECONDS = 0.2  # A signal that another thread received is handled only once this one wakes.


def _kill_session(leader: int) -> None:
    """Kill the leader's group and, where /proc lists them, any others, such as `timeout` makes."""
    with suppress(OSError):
        os.killpg(leader, signal.SIGKILL)
    for name in filter(str.isdigit, os.listdir("/proc") if os.path.isdir("/proc") else ()):
        with suppress(OSError):
            if os.getsid(int(name)) == leader:
                os.kill(int(name), signal.SIGKILL)


class Child:
    """The program runs in a session of its own, so that what it starts ends with it.

    Threads do the reading and writing, since a pipe stays open for as long as any process holds it.
    """

    def __init__(self, words: list[str]) -> None:
        pipe = subprocess.PIPE
        self.process = process = subprocess.Popen(
            words, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        self._lines, self._replies = SimpleQueue[str | None](), SimpleQueue[bytes]()
        self._complaints: deque[bytes] = deque(maxlen=20)
        self._listener = threading.Thread(target=self._listen, args=[process.stderr], daemon=True)
        self._listener.start()
        threading.Thread(
            target=self._talk, args=[process.stdin, process.stdout], daemon=True
        ).start()
        self._status: int | None = None

    def _listen(self, stream: IO[bytes]) -> None:
        with stream:
            self._complaints.extend(iter(lambda: stream.readline(300), b""))

    def _talk(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        with stdout:
            while (line := self._lines.get()) is not None:
                with suppress(OSError):  # It has ended, and perhaps said why.
                    stdin.write(line.encode() + b"\n")
                    stdin.flush()
                self._replies.put(stdout.readline(LONGEST_LINE))
            with suppress(OSError):
                stdin.close()
            self._replies.put(stdout.readline(LONGEST_LINE))

    def exchange(self, line: str | None, seconds: float) -> bytes | None:
        """Send a line, or with None end the input. The reply is empty at the end, None if late."""
        self._lines.put(line)
        stop = time.monotonic() + seconds
        while True:
            with suppress(Empty):
                return self._replies.get(timeout=min(seconds, WAKE_SECONDS))
            if (seconds := stop - time.monotonic()) <= 0:
                return None

    def kill(self) -> None:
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
        self._listener.join(grace)
        return rest or b""

    def last_words(self) -> str:
        """How the program ended, once it is closed."""
        if (status := self._status) is None:
            ending = "closed its output"
        elif status < 0:
            ending = f"was killed by signal {-status} ({signal.strsignal(-status)})"
        else:
            ending = f"exited with status {status}"
        said = " ".join(b"".join(self._complaints).decode(errors="replace").split())[-200:]
        return f"{ending} with no answer" + (f", saying {said!r}" if said else "")
