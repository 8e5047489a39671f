"""Each guide works as it is written, from an empty folder."""

import re
import shlex
import subprocess
import sys

import pytest

from tests.cli.conftest import ROOT
from tests.cli.test_manual import matches

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PROGRAMS = {"exactmdl": [sys.executable, "-m", "exactmdl"], "python": [sys.executable]}


# The third guide is typed at Python's prompt, and runs as a doctest.
@pytest.mark.parametrize("guide", ["verify", "ci"])
def test_a_guide_prints_what_it_shows(guide, tmp_path):
    page = (ROOT / "docs" / "guides" / f"{guide}.md").read_text(encoding="utf-8")
    commands = 0
    for language, block in BLOCK.findall(page):
        first_line, rest = block.split("\n", 1)
        if language == "python":  # Its first line names the file to save it in.
            (tmp_path / first_line.removeprefix("# ")).write_text(block, encoding="utf-8")
        elif language == "console":
            program, *words = shlex.split(first_line.removeprefix("$ "))
            command = [*PROGRAMS[program], *words]
            run = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
            assert matches(rest, run.stdout), f"{first_line}\n{run.stdout}{run.stderr}"
            commands += 1
    assert commands >= 3
