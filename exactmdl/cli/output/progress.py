"""Progress of long work, on standard error when that is a terminal."""

import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from exactmdl.cli.output.text import printable

T = TypeVar("T")
QUIET_SECONDS = 0.7  # For shorter work a spinner would only flash, and rich takes time to load.
REFRESH_SECONDS = 0.1  # Often enough to look alive, and it takes little time from the work.

_status = [""]  # The latest announcement, which the thread that draws the spinner reads.


def announce(text: str) -> None:
    """Say what the work in progress is doing now."""
    _status[0] = text


def track(items: Sequence[T], text: str) -> Iterator[T]:
    """Yield the items, announcing how far along they are."""
    for i, item in enumerate(items):
        announce(f"{text}, {i + 1:,} of {len(items):,}")
        yield item


@contextmanager
def progress(text: str) -> Iterator[None]:
    """Show a spinner, the latest announcement and the time, unless the work ends at once."""
    announce(text)
    if not sys.stderr.isatty():
        yield
        return
    finished = threading.Event()
    painter = threading.Thread(target=paint, args=[finished], daemon=True)
    painter.start()
    try:
        yield
    finally:
        finished.set()
        painter.join()


def paint(finished: threading.Event) -> None:
    """Redraw the spinner until the work has finished, and then erase it."""
    start = time.monotonic()
    if finished.wait(QUIET_SECONDS):
        return
    from rich.console import Console
    from rich.live import Live
    from rich.spinner import Spinner
    from rich.text import Text

    console = Console(stderr=True)
    spinner = Spinner("line")
    with Live(
        spinner,
        console=console,
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as live:
        console.show_cursor(True)  # Ctrl-C ends the process with no chance to bring it back.
        while not finished.wait(REFRESH_SECONDS):
            spinner.update(text=Text(f"{printable(_status[0])} ({time.monotonic() - start:.0f} s)"))
            live.refresh()
