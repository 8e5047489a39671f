"""A stored record of errors, so that a test fails when accuracy gets worse.

The file holds its own inputs. It does not depend on which inputs a later release would draw.
"""

import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from exactmdl.exact import InvalidInput, Number, brief
from exactmdl.verify.checking import function_name
from exactmdl.verify.counterexample import counterexample
from exactmdl.verify.diagnosis import Judge
from exactmdl.verify.encoding import as_strings, read_argument
from exactmdl.verify.judging import trial
from exactmdl.verify.quantities import QuantityLike, find
from exactmdl.verify.quantity import Case
from exactmdl.verify.report import Report
from exactmdl.verify.running import TIMEOUT, Runner
from exactmdl.verify.stored import BASELINE, dumps, opened
from exactmdl.verify.tolerance import read_bound, read_tolerance
from exactmdl.verify.writing import replace

LARGER = 10  # An error is held to those stored for inputs up to this many times as large.


def save_baseline(report: Report, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """Store a report's inputs and errors. With `overwrite` it replaces an earlier baseline.

    >>> import math, tempfile
    >>> from exactmdl.verify import check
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
    cases = [
        {
            "region": t.region,
            "inputs": dict(zip(report.quantity.arguments, as_strings(t.arguments), strict=False)),
            "ulps": repr(t.ulps),
        }
        for t in report.trials
    ]
    data = dumps(BASELINE, head, cases).encode()
    try:
        if os.path.exists(path) and (old := Path(path).read_bytes()) not in (b"", data):
            with opened(old, BASELINE, f"{path}, which would be replaced,"):
                if not overwrite:
                    raise InvalidInput(
                        "it holds another baseline. To replace it, pass overwrite=True."
                    )
        replace(os.fspath(path), data)
    except OSError as error:
        raise InvalidInput(f"Cannot write {path}: {error.strerror}.") from None


def assert_no_worse(
    function: Callable[..., Any],
    quantity: QuantityLike,
    path: str | os.PathLike[str],
    *,
    slack: Number = 1,
    timeout: Number | None = TIMEOUT,
) -> None:
    """Raise AssertionError if the function has become less accurate on the stored inputs.

    An error may be `slack` times the worst finite one stored for its region, among inputs up to ten
    times as large. It may be unbounded only if it was so then.

    >>> import tempfile
    >>> from exactmdl.codes import kt
    >>> from exactmdl.verify import check
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_baseline(check(lambda counts: float(kt(counts).bits), "kt"), f"{folder}/kt.json")
    ...     assert_no_worse(lambda c: kt(c).bits.to_float("binary32"), "kt", f"{folder}/kt.json")
    Traceback (most recent call last):
    AssertionError: ...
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
    # An input that had no finite error cannot have got worse.
    stored = {case: ulps for case, ulps in stored.items() if ulps < math.inf}
    runner = Runner(function, timeout)
    runner.run(list(stored))
    findings: dict[str, str] = {}
    for case in sorted(stored, key=lambda case: case.size):
        if case.region in findings or (answer := runner.answers.get(case.arguments)) is None:
            continue
        now, most = trial(court, reading, case, answer), LARGER * max(case.size, 1)
        if now.passed or now.ulps <= stored[case] * factor:
            continue
        worst = max(u for c, u in stored.items() if c.region == case.region and c.size <= most)
        if now.ulps > worst * factor:
            allowed = court.tolerance._replace(max_ulps=read_bound(worst * factor, "slack"))
            exact = court.exact(case.arguments, reading)
            line = counterexample(function_name(function), case.arguments, answer, exact, allowed)
            findings[case.region] = (
                f"{case.region}: {now.ulps:.3g} ulps, up from {worst:.3g}\n  {line}"
            )
    if findings:
        raise AssertionError(
            "\n".join([f"{quantity.name} is less accurate than {path}", *findings.values()])
        )
