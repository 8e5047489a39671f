"""What only a whole process shows: its imports, signals, pipes and terminal."""

import os
import select
import signal
import subprocess
import sys

import pytest

PROGRAM = [sys.executable, "-m", "exactmdl"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


def test_a_small_command_loads_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "exactmdl", "counts", "3", "7"],
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        check=True,
    )
    loaded = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert "click" in loaded
    assert not loaded & {"sympy", "mpmath", "numpy", "hypothesis", "matplotlib", "rich"}
    assert "any coin − fair coin" in done.stdout.decode()


@posix
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, "counts", "3", "7"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@posix
@pytest.mark.parametrize(("stream", "status"), [(0, 2), (1, 0), (2, 0)])
def test_a_standard_stream_may_be_closed_from_the_start(stream, status):
    done = subprocess.run(
        [*PROGRAM, "table", "-"],
        input=b"5,1\n2,7\n",
        capture_output=True,
        preexec_fn=lambda: os.close(stream),
    )
    assert (done.returncode, done.stderr.count(b"\n")) == (status, int(stream == 0))


@posix
def test_long_work_shows_progress_on_a_terminal_and_ctrl_c_ends_it():
    screen, terminal = os.openpty()
    with subprocess.Popen(
        [*PROGRAM, "table", "-"],
        stdin=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm", "TTY_COMPATIBLE": "1", "TTY_INTERACTIVE": "1"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        shown = b""
        while b" s)" not in shown and select.select([screen], [], [], 30)[0]:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        status = process.wait(30)
    os.close(screen)
    os.close(terminal)
    assert status == -signal.SIGINT
    assert b"Computing" in shown
    assert shown.rfind(b"\x1b[?25h") > shown.rfind(b"\x1b[?25l"), "the cursor is left hidden"
