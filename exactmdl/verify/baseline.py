"""A stored record of errors, so that a test fails when accuracy gets worse.

The file holds its own inputs. It does not depend on which inputs a later release would draw.
"""

import math
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from exactmdl.exact import InvalidInput, Number, brief
from exactmdl.verify.checking import function_name, read_timeout
from exactmdl.verify.diagnosis import Judge
from exactmdl.verify.encoding import as_strings, read_argument
from exactmdl.verify.judging import trial
from exactmdl.verify.quantities import QuantityLike, find
from exactmdl.verify.quantity import Case
from exactmdl.verify.report import Report, counterexample
from exactmdl.verify.running import Runner
from exactmdl.verify.stored import dumps, opened
from exactmdl.verify.tolerance import read_bound, read_tolerance

BASELINE = "exactmdl-baseline"


def save_baseline(report: Report, path: str | os.PathLike[str]) -> None:
    """Store a report's inputs and errors. It replaces an earlier baseline, and no other file.

    >>> import math
    >>> from exactmdl.verify import check
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_baseline(check(lambda p: -math.log2(p), "code_length"), f"{folder}/errors.json")
    ...     assert_no_worse(lambda p: -math.log2(p), "code_length", f"{folder}/errors.json")
    """
    if not isinstance(report, Report):
        raise InvalidInput(f"report is {brief(report)}, but it must be a result of check().")
    target = Path(path).resolve()
    head = {
        "quantity": report.quantity.name,
        "conventions": report.conventions,
        "float_format": report.tolerance.format,
    }
    cases = [
        {
            "region": t.region,
            "inputs": dict(zip(report.quantity.arguments, as_strings(t.arguments), strict=False)),
            "ulps": repr(t.ulps),
        }
        for t in report.trials
    ]
    try:
        if target.exists() and (old := target.read_bytes()):
            with opened(old, BASELINE, f"{path}, which would be replaced,"):
                pass
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.write_bytes(dumps(BASELINE, head, cases).encode())
            draft.replace(target)
    except OSError as error:
        raise InvalidInput(f"Cannot write {path}: {error.strerror}.") from None


def assert_no_worse(
    function: Callable[..., Any],
    quantity: QuantityLike,
    path: str | os.PathLike[str],
    *,
    slack: Number = 1,
    timeout: Number | None = 10,
) -> None:
    """Raise AssertionError if, on the stored inputs, the error in some region has grown.

    A region's worst finite error may be `slack` times the stored one. An input may have an
    unbounded error only if it had one then. `save_baseline` has an example.
    """
    __tracebackhide__ = True
    quantity, factor = find(quantity), float(read_bound(slack, "slack"))
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise InvalidInput(
            f"Cannot read {path}: {error.strerror}. save_baseline(check(...), path) writes it."
        ) from None
    with opened(data, BASELINE, str(path)) as document:
        names = {form.name: form for form in (quantity, *quantity.forms)}
        if document["quantity"] not in names:
            raise InvalidInput(f"it is for {brief(document['quantity'])}, not {quantity.name}.")
        quantity = names[document["quantity"]]
        reading = quantity.reading(document["conventions"])
        court = Judge(quantity, read_tolerance(document["float_format"], 0, 0, 0))
        stored: dict[Case, float] = {}
        for case in document["cases"]:
            kinds = list(quantity.arguments.items())[: len(case["inputs"])]
            arguments = tuple(read_argument(case["inputs"][k], kind, k) for k, kind in kinds)
            stored[Case(case["region"], arguments, quantity.size(*arguments))] = float(case["ulps"])
        if not stored:
            raise InvalidInput("it has no cases.")
    runner, findings = Runner(function, read_timeout(timeout)), []
    for region in dict.fromkeys(case.region for case in stored):
        before = {case: ulps for case, ulps in stored.items() if case.region == region}
        worst = max((ulps for ulps in before.values() if ulps < math.inf), default=0.0)
        # An input that had no finite error cannot have got worse, and it may be one that hangs.
        answers = {case: runner.ask(case.arguments) for case in before if before[case] < math.inf}
        trials = [trial(court, reading, case, answer) for case, answer in answers.items() if answer]
        worse = [t for t in trials if not t.passed and t.ulps > worst * factor]
        if worse:
            now = max(worse, key=lambda t: t.ulps)
            allowed = court.tolerance._replace(max_ulps=read_bound(worst * factor, "slack"))
            answer, exact = runner.answers[now.arguments], court.exact(now.arguments, reading)
            line = counterexample(function_name(function), now.arguments, answer, exact, allowed)
            findings.append(f"{region}: {now.ulps:.3g} ulps, up from {worst:.3g}\n  {line}")
    if findings:
        raise AssertionError(
            "\n".join([f"{quantity.name} is less accurate than {path}", *findings])
        )
