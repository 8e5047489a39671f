"""Writing a baseline: a record of errors that is small enough to review.

The file holds its own inputs. It does not depend on which inputs a later release would draw.
"""

import json
import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from exactmdl.exact import InvalidInput, Number, brief, read_integer
from exactmdl.verify.errors.measuring import Trial
from exactmdl.verify.files.stored import BASELINE, dumps, opened
from exactmdl.verify.files.writing import write_whole
from exactmdl.verify.inputs.arguments import entry_count
from exactmdl.verify.inputs.encoding import as_strings
from exactmdl.verify.inputs.regions import evenly
from exactmdl.verify.reports.report import Report

MAX_BYTES = 60_000
WORST = 3  # The largest errors of each region come first.
LINE_BYTES = 6  # Around each case: its indent, a comma and a newline.


def _by_priority(trials: Sequence[Trial]) -> list[Trial]:
    """Any first part of this order has the worst errors, and is spread evenly over the sizes."""
    worst = sorted(trials, key=lambda trial: -trial.ulps)[:WORST]
    by_size = sorted(trials, key=lambda trial: trial.size)
    places = evenly(len(trials))
    return [*dict.fromkeys([*worst, by_size[-1], *(by_size[place] for place in places)])]


def _case(report: Report, trial: Trial) -> dict[str, Any]:
    inputs = dict(zip(report.quantity.arguments, as_strings(trial.arguments), strict=False))
    return {"region": trial.region, "inputs": inputs, "ulps": repr(trial.ulps)}


def _cases(report: Report, room: float) -> list[dict[str, Any]]:
    """As many as fit. The regions share the room, and no input takes half of a region's share."""
    regions: dict[str, list[Trial]] = {}
    for trial in report.trials:
        regions.setdefault(trial.region, []).append(trial)
    longest, claims = room / len(regions) / 2, list[tuple[float, int, Trial]]()
    for trials in regions.values():
        used = 0
        for trial in _by_priority(trials):
            if used <= room and entry_count(trial.arguments) < longest:
                size = len(json.dumps(_case(report, trial))) + LINE_BYTES
                if size <= longest:
                    used += size
                    claims.append((used, size, trial))
    kept = set()
    for _, size, trial in sorted(claims, key=lambda claim: claim[0]):
        if (room := room - size) < 0:
            break
        kept.add(trial)
    if not kept:
        raise InvalidInput("No input fits in a baseline of this size. Raise max_bytes.")
    return [_case(report, trial) for trial in report.trials if trial in kept]


def save_baseline(
    report: Report,
    path: str | os.PathLike[str],
    *,
    overwrite: bool = False,
    max_bytes: Number | None = MAX_BYTES,
) -> None:
    """Store a report's inputs and errors. With `overwrite` it replaces an earlier baseline.

    The file stays under `max_bytes`, with a sample of each region. None stores every input.

    >>> import math, tempfile
    >>> from exactmdl.verify import assert_no_worse, check
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_baseline(check(lambda p: -math.log2(p), "code_length"), f"{folder}/errors.json")
    ...     assert_no_worse(lambda p: -math.log2(p), "code_length", f"{folder}/errors.json")
    """
    if not isinstance(report, Report):
        raise InvalidInput(f"report is {brief(report)}, but it must be a result of check().")
    if report.untried:
        raise InvalidInput(f"The check ended early, so it makes no baseline. {report.explanation}")
    head = {
        "quantity": report.quantity.name,
        "conventions": report.conventions,
        "float_format": report.tolerance.format,
    }
    most = math.inf if max_bytes is None else read_integer(max_bytes, "max_bytes")
    room = most - 1 - len(dumps(BASELINE, head, []))
    data = dumps(BASELINE, head, _cases(report, room)).encode()
    try:
        if os.path.exists(path) and (old := Path(path).read_bytes()) not in (b"", data):
            with opened(old, BASELINE, f"{path}, which would be replaced,"):
                if not overwrite:
                    raise InvalidInput(
                        "it holds another baseline. To replace it, pass overwrite=True"
                        " (--overwrite)."
                    )
        write_whole(os.fspath(path), data)
    except OSError as error:
        raise InvalidInput(f"Cannot write {path}: {error.strerror}.") from None
