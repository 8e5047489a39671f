"""Programs from the library. The command's tests cover those that crash, hang or fork."""

import math
import os
import signal
import sys
from pathlib import Path

import pytest

from exactmdl import InvalidInput, verify
from exactmdl.verify import Float
from exactmdl.verify.subjects.child import Child
from exactmdl.verify.subjects.program import read_command
from tests.verify.budgets import small_budgets  # noqa: F401


def gamma(answer):
    script = f"import sys\nfor line in sys.stdin: n = int(line); print({answer})"
    return [Path(sys.executable), "-Suc", script]


def test_a_program_takes_the_options_of_check():
    shifted = gamma("2 * (n + 1).bit_length() - 1")
    assert verify.check_program(shifted, "elias_gamma", max_size=99).verdict == "convention"
    assert verify.check_program(shifted, "elias_gamma", max_size=99, conventions="codes n + 1")


def test_the_report_says_when_too_few_digits_were_printed():
    short = gamma(f"'%g' % ((2 * n.bit_length() - 1) * {math.log(2)})")
    assert (
        "more than 6 digits" in verify.check_program(short, "elias_gamma", max_size=99).explanation
    )


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r".\build\nml.exe", [r".\build\nml.exe"]),
        (
            r'"C:\Program Files\node.exe" ..\x.js #1',
            [r"C:\Program Files\node.exe", r"..\x.js", "#1"],
        ),
        ("a 'b c'", ["a", "b c"]),
        (Path("my program"), ["my program"]),
        (iter(["a b", Path("c")]), ["a b", "c"]),
    ],
)
def test_commands(line, words):
    assert read_command(line) == words


@pytest.mark.skipif(os.name == "nt", reason="Windows has no escapes")
def test_a_backslash_still_escapes_a_space_or_a_quote():
    assert read_command(r'./my\ program "say \"a\""') == ["./my program", 'say "a"']


@pytest.mark.parametrize("command", ["", [], [1], ["a\0"], {"a": 1}, None, b"cat", len])
def test_bad_commands(command):
    with pytest.raises(InvalidInput, match="command"):
        verify.check_program(command, "elias_gamma")


def test_an_interrupt_while_it_starts_does_not_leave_the_program_running(monkeypatch):
    children = []

    def interrupted(words):
        children.append(Child(words))
        signal.raise_signal(signal.SIGINT)
        return children[0]

    monkeypatch.setattr("exactmdl.verify.subjects.program.Child", interrupted)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            verify.check_program([sys.executable, "-Sc", "input()"], "log_star")
    finally:
        signal.signal(signal.SIGINT, before)
    assert children[0].process.returncode is not None


@pytest.mark.usefixtures("small_budgets")
def test_a_program_gets_each_float_in_full():
    script = "while True: print(float(input()).hex(), flush=True)"
    command, arguments = [sys.executable, "-c", script], {"x": Float(-1e30, 1e30)}
    assert verify.check_program(command, lambda x: x, arguments=arguments, max_ulps=0)
