"""Programs from the library. The command's tests cover those that crash, hang or fork."""

import math
import os
import signal
import sys
from pathlib import Path

import pytest

from exactmdl import InvalidInput, verify
from exactmdl.verify.subjects.child import Child
from exactmdl.verify.subjects.program import read_command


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


def test_a_decimal_is_rounded_once_to_its_format():
    above_a_tie = "1.00000005960464477539062500001"
    assert verify.Printed("binary32").read(above_a_tie) == 1 + 2**-23
    assert verify.Printed().read(above_a_tie) == 1 + 2**-24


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
