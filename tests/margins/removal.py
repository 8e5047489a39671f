"""Removing one term at a time from a copy of the package, and running its test there."""

import os
import shutil
import subprocess
import sys
from importlib.util import cache_from_source
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

ROOT = Path(__file__).parents[2]
CAUGHT, SURVIVED, BROKEN = "caught", "SURVIVED", "BROKEN"
_SECONDS = 600


def verdicts(terms):
    """Yield each term and its verdict. BROKEN is any outcome but a pass or a failed assertion."""
    with TemporaryDirectory() as folder:
        copy = Path(folder)
        for part in "exactmdl", "tests":
            shutil.copytree(ROOT / part, copy / part, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "pyproject.toml", copy)
        verdict, output = _run(copy, dict.fromkeys(term.test for term in terms))
        if verdict != SURVIVED:
            raise RuntimeError(f"The tests must pass while every term is in place.\n{output}")
        for term in terms:
            yield term, _without(term, copy)


def _without(term, copy):
    path = copy / term.file
    source = path.read_text(encoding="utf-8")
    if source.count(term.text) != 1:
        return BROKEN
    _write(path, source.replace(term.text, term.replacement))
    verdict, _ = _run(copy, [term.test])
    _write(path, source)
    return verdict


def _write(path, source):
    path.write_text(source, encoding="utf-8")
    # Python takes bytecode for fresh if the source has the same size and the same second.
    Path(cache_from_source(path)).unlink(missing_ok=True)


def _run(copy, tests):
    """Run tests in the copy, which so comes before any installed package."""
    report = copy / "report.xml"
    report.unlink(missing_ok=True)
    command = [sys.executable, "-m", "pytest", "-xq", "--tb=short", f"--junitxml={report}", *tests]
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
    environment |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": ""}  # speed
    try:
        run = subprocess.run(
            command, cwd=copy, env=environment, capture_output=True, text=True, timeout=_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        return BROKEN, str(error)
    failures = ElementTree.parse(report).iter("failure") if report.exists() else ()
    if any(failure.get("message").startswith(("assert", "AssertionError")) for failure in failures):
        return CAUGHT, run.stdout
    return BROKEN if run.returncode else SURVIVED, run.stdout + run.stderr
