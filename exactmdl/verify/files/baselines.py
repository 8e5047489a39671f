"""Writing a baseline: a record of errors that is small enough to review.

The file holds its own inputs. It does not depend on which inputs a later release would draw.
"""

import json
import math
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from exactmdl.exact import InvalidInput, Number, brief, read_integer
from exactmdl.verify.errors.measuring import Trial
from exactmdl.verify.files.stored import BASELINE, dumps, opened
from exactmdl.verify.files.writing import write_whole
from exactmdl.verify.inputs.arguments import entry_count
from exactmdl.verify.inputs.encoding import as_strings
from exactmdl.verify.inputs.regions import evenly
from exactmdl.verify.reports.report import Report

# The default size of a file: some hundreds of lines, which a reviewer can still page through.
MAX_BYTES = 60_000
# So many of each region's largest errors are stored first. More would crowd out the other sizes.
WORST_CASES = 3
LINE_BYTES = 6  # Around each case: its indent, a comma and a newline.


def _by_priority(trials: Sequence[Trial]) -> list[Trial]:
    """Order the trials so that any first part has the worst errors, and a spread of sizes."""
    worst = sorted(trials, key=lambda trial: -trial.ulps)[:WORST_CASES]
    by_size = sorted(trials, key=lambda trial: trial.size)
    spread = [by_size[place] for place in evenly(len(trials))]
    return list(dict.fromkeys([*worst, by_size[-1], *spread]))


def _case(report: Report, trial: Trial) -> dict[str, object]:
    """Return a trial as it is stored."""
    inputs = dict(zip(report.quantity.arguments, as_strings(trial.arguments), strict=False))
    return {"region": trial.region, "inputs": inputs, "ulps": repr(trial.ulps)}


class _SizedTrial(NamedTuple):
    """A trial with the bytes of its line, and the bytes of its region's lines up to and with it."""

    trial: Trial
    line_bytes: int
    region_bytes: int


def _candidates(
    report: Report, trials: Sequence[Trial], room: float, longest: float
) -> Iterator[_SizedTrial]:
    """Yield one region's trials by priority until they fill the room, but none that is too long."""
    used = 0
    for trial in _by_priority(trials):
        if used > room:
            return
        if entry_count(trial.arguments) >= longest:  # That is known without writing it out.
            continue
        line_bytes = len(json.dumps(_case(report, trial))) + LINE_BYTES
        if line_bytes <= longest:
            used += line_bytes
            yield _SizedTrial(trial, line_bytes, used)


def _cases(report: Report, room: float) -> list[dict[str, object]]:
    """Return as many cases as fit in so many bytes.

    The regions share the room, and no input takes more than half of a region's share.
    """
    regions: dict[str, list[Trial]] = {}
    for trial in report.trials:
        regions.setdefault(trial.region, []).append(trial)
    longest = room / len(regions) / 2
    candidates: list[_SizedTrial] = []
    for trials in regions.values():
        candidates += _candidates(report, trials, room, longest)
    # In this order the regions grow alike, and what a small one leaves goes to the others.
    candidates.sort(key=lambda candidate: candidate.region_bytes)
    kept = set()
    for candidate in candidates:
        room -= candidate.line_bytes
        if room < 0:
            break
        kept.add(candidate.trial)
    if not kept:
        raise InvalidInput("No input fits in a baseline of this size. Raise max_bytes.")
    return [_case(report, trial) for trial in report.trials if trial in kept]


def _check_replaceable(path: str | os.PathLike[str], data: bytes, overwrite: bool) -> None:
    """Raise if writing the data would lose a file, unless it is a baseline to `overwrite`."""
    if not os.path.exists(path):
        return
    old = Path(path).read_bytes()
    if old in (b"", data):
        return
    with opened(old, BASELINE, f"{path}, which would be replaced,"):
        if not overwrite:
            raise InvalidInput(
                "it holds another baseline. To replace it, pass overwrite=True (--overwrite)."
            )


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
        _check_replaceable(path, data, overwrite)
        write_whole(os.fspath(path), data)
    except OSError as error:
        raise InvalidInput(f"Cannot write {path}: {error.strerror}.") from None
