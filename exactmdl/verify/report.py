"""What a check found."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from exactmdl.verify.counterexample import Counterexample
from exactmdl.verify.diagnosis import Verdict
from exactmdl.verify.quantity import Quantity
from exactmdl.verify.sampling import Arguments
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
class Report:
    """The outcome of a check. It is true when the verdict is "correct", and prints in full.

    Errors are measured from the exact values under `conventions`. `untried` counts the inputs left
    when the function ran out of time or stopped answering. A function that passes has none.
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
