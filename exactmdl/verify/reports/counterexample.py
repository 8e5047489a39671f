"""A failing input, as values and as a line to paste into a test."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from exactmdl.exact import Real, brief
from exactmdl.verify.errors.tolerance import Tolerance
from exactmdl.verify.inputs.arguments import Arguments, thawed
from exactmdl.verify.subjects.answers import Answer, failure_of

LONG_RUN = 10  # Fewer equal entries are easier to read written out.


@dataclass(frozen=True)
class Counterexample:
    """A small failing input. `str()` gives `line`, an assertion that a right function passes."""

    arguments: tuple[Any, ...]
    returned: tuple[Real, ...]
    exact: tuple[Real, ...]
    failure: str | None
    line: str

    def __str__(self) -> str:
        return self.line

    def __repr__(self) -> str:
        return f"Counterexample{brief(self.arguments)}"


def _literal(value: object) -> str:
    """Return Python for the value. A long run of equal entries is written as a product."""
    if not isinstance(value, tuple | str):
        return repr(value)

    def written(entries: Sequence[object]) -> str:
        if isinstance(value, str):
            return repr("".join(map(str, entries)))
        return f"[{', '.join(map(_literal, entries))}]"

    parts: list[str] = []
    pending: list[object] = []
    for entry, equals in groupby(value):
        run = list(equals)
        if len(run) < LONG_RUN:
            pending += run
            continue
        if pending:
            parts.append(written(pending))
        parts.append(f"{written([entry])} * {len(run)}")
        pending = []
    if pending or not parts:
        parts.append(written(pending))
    return " + ".join(parts)


def _call(name: str, arguments: Arguments) -> str:
    return f"{name}({', '.join(map(_literal, arguments))})"


def with_state(example: Counterexample, name: str, before: Arguments | None) -> Counterexample:
    """Put an earlier call before the line, or with none make it assert unchanged arguments."""
    if before is not None:
        return replace(example, line=f"{_call(name, before)}; {example.line}")
    given = repr(example.arguments)
    return replace(example, line=f"given = {given}; {name}(*given); assert given == {given}")


def counterexample(
    name: str, arguments: Arguments, answer: Answer, exact: Answer, tolerance: Tolerance
) -> Counterexample:
    """Return the counterexample for an input on which the function of this name fails."""
    failure = failure_of(answer, exact)
    position = tolerance.error(answer, exact).position
    call = _call(name, arguments)
    value = exact.numbers[position]
    if exact.kind is list and not answer.failure and len(answer.numbers) != len(exact.numbers):
        claim = f"len({call}) == {len(exact.numbers)}"
        remark = failure
    elif tolerance.decisions:
        kind = bool if exact.kind is bool else int
        claim = f"{call} == {kind(value)}"
        remark = failure or f"returned {kind(answer.numbers[position])}"
    else:
        entry = f"{call}[{position}]" if exact.kind is list else call
        claim = _within_tolerance(entry, value, tolerance)
        outcome = failure or f"returned {float(answer.numbers[position])}"
        remark = f"exact {value:.17g}, {outcome}"
    on_one_line = " ".join(str(remark).split())
    line = f"assert {claim}  # {on_one_line}"
    return Counterexample(tuple(thawed(arguments)), answer.numbers, exact.numbers, failure, line)


def _within_tolerance(expression: str, exact: Real, tolerance: Tolerance) -> str:
    """Return Python that is true if the expression passes.

    Its bounds are the least and the greatest floats that pass, so it needs no helper.
    """
    low = high = exact.to_float(tolerance.format)
    if math.isfinite(low):
        bound = tolerance.bound(exact)
        low = min(low, (exact - bound).to_float("binary64", "up"))
        high = max(high, (exact + bound).to_float("binary64", "down"))
    if low < high:
        return f"{low!r} <= {expression} <= {high!r}"
    return f"{expression} == float('{low!r}')"
