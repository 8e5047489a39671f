"""What a check found, as values and in words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from exactmdl.exact import Real, brief
from exactmdl.verify.answers import Answer
from exactmdl.verify.diagnosis import Diagnosis, Verdict
from exactmdl.verify.quantity import Quantity, Reading
from exactmdl.verify.sampling import Arguments, shown, thawed
from exactmdl.verify.tolerance import Tolerance


class Trial(NamedTuple):
    """One input and the error on it, rounded up. `failure` is an exception or the like."""

    region: str
    arguments: Arguments
    size: int
    ulps: float
    absolute: float
    passed: bool
    failure: str | None


class RegionError(NamedTuple):
    """The errors in one region. The worst and the mean are of the finite ones."""

    inputs: int
    failed: int
    unbounded: int
    worst_ulps: float
    mean_ulps: float
    worst_absolute: float

    def figures(self) -> list[str | None]:
        """The three errors to three digits, if any error is finite."""
        finite = self.unbounded < self.inputs
        return [f"{error:.3g}" if finite else None for error in self[3:]]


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


@dataclass(frozen=True)
class Report:
    """The outcome of a check. It is true when the verdict is "correct", and prints in full.

    Errors are measured from the exact values under `conventions`. `untried` counts the inputs left
    out because the function had grown slow or had stopped answering.
    """

    quantity: Quantity
    verdict: Verdict
    explanation: str
    conventions: tuple[str, ...]
    mistake: str | None
    broken_laws: tuple[str, ...]
    counterexample: Counterexample | None
    trials: tuple[Trial, ...]
    untried: int
    tolerance: Tolerance

    @property
    def worst_ulps(self) -> float:
        """The largest error, rounded up. An exception, NaN or wrong decision makes it infinite."""
        return max(trial.ulps for trial in self.trials)

    @property
    def regions(self) -> dict[str, RegionError]:
        """The errors by region."""
        groups = groupby(self.trials, lambda trial: trial.region)
        return {name: _summary(list(trials)) for name, trials in groups}

    def __bool__(self) -> bool:
        return self.verdict == "correct"

    def __repr__(self) -> str:
        return f"Report({self.quantity.name}: {self.verdict}, worst {self.worst_ulps:.3g} ulps)"

    def __str__(self) -> str:
        rows = [["region", "inputs", "failed", "unbounded", "worst ulps", "mean ulps", "absolute"]]
        for name, errors in self.regions.items():
            rows.append([name, *map(str, errors[:3]), *(x or "-" for x in errors.figures())])
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        table = (
            "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows
        )
        lines = [f"{self.quantity.name}: {self.verdict}", self.explanation, "", *table]
        return "\n".join(lines + (["", str(self.counterexample)] if self.counterexample else []))


def _summary(trials: Sequence[Trial]) -> RegionError:
    finite = [trial for trial in trials if trial.ulps < math.inf]
    return RegionError(
        len(trials),
        sum(not trial.passed for trial in trials),
        len(trials) - len(finite),
        max((trial.ulps for trial in finite), default=0.0),
        sum(trial.ulps / len(finite) for trial in finite),
        max((trial.absolute for trial in finite), default=0.0),
    )


def failure_of(answer: Answer, exact: Answer) -> str | None:
    """What the function did in place of giving finite numbers, if anything."""
    if answer.failure:
        return answer.failure
    if len(answer.numbers) != len(exact.numbers):
        return f"returned {len(answer.numbers)} numbers in place of {len(exact.numbers)}"
    infinite = [number for number in answer.numbers if number.is_infinite]
    return f"returned {float(infinite[0])}" if infinite else None


def counterexample(
    name: str, arguments: Arguments, answer: Answer, exact: Answer, tolerance: Tolerance
) -> Counterexample:
    """The line's bounds are the least and the greatest floats that pass, so it needs no helper."""
    failure, position = failure_of(answer, exact), tolerance.error(answer, exact).position
    call = f"{name}({', '.join(map(repr, thawed(arguments)))})"
    value = exact.numbers[position]
    if exact.kind is list and not answer.failure and len(answer.numbers) != len(exact.numbers):
        claim, remark = f"len({call}) == {len(exact.numbers)}", failure
    elif tolerance.decisions:
        kind = bool if exact.kind is bool else int
        claim = f"{call} == {kind(value)}"
        remark = failure or f"returned {kind(answer.numbers[position])}"
    else:
        call += f"[{position}]" if exact.kind is list else ""
        low = high = value.to_float(tolerance.format)
        if math.isfinite(low):
            bound = tolerance.bound(value)
            low = min(low, (value - bound).to_float("binary64", "up"))
            high = max(high, (value + bound).to_float("binary64", "down"))
        claim = f"{low!r} <= {call} <= {high!r}" if low < high else f"{call} == float('{low!r}')"
        remark = f"exact {value:.17g}, {failure or f'returned {float(answer.numbers[position])}'}"
    line = f"assert {claim}  # {' '.join(str(remark).split())}"
    return Counterexample(tuple(thawed(arguments)), answer.numbers, exact.numbers, failure, line)


def _listed(reading: Reading) -> str:
    names = ", ".join(variant.name for variant in reading)
    meanings = "; ".join(variant.meaning for variant in reading)
    return f'the convention{"s" * (len(reading) > 1)} "{names}" ({meanings})'


def _regions(trials: Sequence[Trial]) -> str:
    return ", ".join(dict.fromkeys(trial.region for trial in trials))


def _losses(trials: Sequence[Trial], tolerance: Tolerance) -> list[str]:
    numeric = [trial for trial in trials if not trial.passed and not trial.failure]
    if not numeric:
        return []
    if tolerance.decisions:
        return [f"It decides {len(numeric)} inputs wrongly, in: {_regions(numeric)}."]
    worst = max(numeric, key=lambda trial: trial.ulps)
    return [
        f"It loses digits in: {_regions(numeric)}.",
        f"The worst error is {worst.ulps:.3g} ulps, at {shown(worst.arguments)}.",
    ]


def explain(
    diagnosis: Diagnosis,
    declared: Reading,
    trials: Sequence[Trial],
    tolerance: Tolerance,
    broken_laws: Sequence[str],
    untried: int,
) -> str:
    """The verdict in a few sentences."""
    verdict, reading, mistake = diagnosis
    under = f", under {_listed(reading)}" if reading else ""
    agreement = "In exact agreement" if tolerance.decisions else f"Within {tolerance}"
    sentences = [f"{agreement} on all {len(trials)} inputs{under}."]
    if verdict == "convention":
        dropped = ", ".join(variant.name for variant in declared if variant not in reading)
        sentences += [f'It does not follow "{dropped}", which was declared.'] * bool(dropped)
        sentences += ["It passes once that is declared."] * bool(reading)
    elif verdict == "inaccurate":
        sentences = [
            f"On ordinary inputs it follows the right formula{under}.",
            *_losses(trials, tolerance),
        ]
    elif mistake:
        sentences = [f'It fits the known mistake "{mistake.name}" ({mistake.meaning}){under}.']
    elif verdict == "wrong":
        sentences = ["No explanation found: no convention or known mistake fits all the inputs."]
    if failures := [trial for trial in trials if trial.failure and not trial.passed]:
        sentences.append(
            f"It gives no finite answer on {len(failures)} of {len(trials)} inputs, in:"
            f" {_regions(failures)}. At {shown(failures[0].arguments)} it {failures[0].failure}."
        )
    sentences += [f"It breaks a law: {law}." for law in broken_laws]
    if untried:
        sentences.append(f"{untried} more inputs were not tried, as it grew slow or stopped.")
    return " ".join(sentences)
