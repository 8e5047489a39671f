"""What the tests of `exactmdl verify` share."""

import json
import sys

from tests.cli.conftest import ROOT

EXAMPLES = "docs/examples/verify"
SAMPLES = ROOT / "tests" / "verify" / "samples"


def judged(cli, *arguments, stdin=b""):
    status, out, err = cli("verify", *arguments, "--json", stdin=stdin)
    report = json.loads(out)
    assert (status, err) == (int(report["check"]["verdict"] != "correct"), "")
    return report


def verdict(cli, *arguments, stdin=b""):
    found = judged(cli, *arguments, stdin=stdin)["check"]
    return found["verdict"], *found["conventions"]


def source(tmp_path, body):
    path = tmp_path / "mine.py"
    path.write_text(
        "import math, numpy as np\nfrom exactmdl import arrays, recipes\n"
        f"def f(counts, *rest):\n    return {body}\n"
    )
    sys.modules.pop(str(path), None)
    return f"{path}:f"
