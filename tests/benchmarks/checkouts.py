"""Time our side of a row in a fresh process, with this tree's benchmark and any tree's library."""

import importlib
import json
import random
import subprocess
import sys
from pathlib import Path

from tests.benchmarks.harness import measure

HERE = Path(__file__).resolve().parents[2]
# The library comes from the working directory, and then `tests` comes from this tree.
CHILD = f"""
import sys
sys.path.insert(0, "")
import exactmdl
sys.path.insert(0, {str(HERE)!r})
from tests.benchmarks.checkouts import report
report(*sys.argv[1:])
"""


def time_with(checkout, module, row):
    """Seconds, which are infinite if that library refuses, or None if it lacks a name."""
    command = [sys.executable, "-c", CHILD, module, row.work]
    done = subprocess.run(command, cwd=checkout, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def report(name, work):
    try:
        module = importlib.import_module(f"tests.benchmarks.{name}")
        (row,) = (row for row in module.ROWS + getattr(module, "LATENCIES", []) if row.work == work)
        random.seed(0)
        (seconds,) = measure(row, sides=1)
    except (ImportError, AttributeError) as error:
        print(f"{work}: {error}", file=sys.stderr)
        seconds = None
    print(json.dumps(seconds))
