import io
import json
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from exactmdl.cli import run

ROOT = Path(__file__).parents[2]


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


class Shell:
    """Runs commands in this process, from the root of the repository."""

    def __init__(self, capsys, monkeypatch):
        self.capsys, self.monkeypatch = capsys, monkeypatch

    def __call__(self, *arguments, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        self.monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        status = run(list(map(str, arguments)))
        return Outcome(status, *self.capsys.readouterr())

    def text(self, *arguments, stdin=b""):
        status, out, err = self(*arguments, stdin=stdin)
        assert (status, err) == (0, "")
        return out

    def json(self, *arguments, stdin=b""):
        return json.loads(self.text(*arguments, "--json", stdin=stdin))

    def error(self, *arguments, stdin=b""):
        status, out, err = self(*arguments, stdin=stdin)
        assert (status, out, err.count("\n")) == (2, "", 1)
        return err


@pytest.fixture
def cli(capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    return Shell(capsys, monkeypatch)
