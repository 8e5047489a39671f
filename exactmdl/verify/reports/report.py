"""What a check found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from exactmdl.exact.caching import cached_property
from exactmdl.verify.diagnosis import Verdict
from exactmdl.verify.errors.measuring import Errors, Judge, Trial
from exactmdl.verify.errors.tolerance import Tolerance
from exactmdl.verify.inputs.regions import Case
from exactmdl.verify.quantities.quantity import Quantity, Reading
from exactmdl.verify.reports.counterexample import Counterexample
from exactmdl.verify.subjects.answers import Answer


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


class Measured(NamedTuple):
    """The rows behind a report."""

    judge: Judge
    errors: Errors
    reading: Reading
    cases: Sequence[Case]
    answers: Sequence[Answer]


@dataclass(frozen=True)
class Report:
    """The outcome of a check. It is true when the verdict is "correct", and prints in full.

    Errors are measured from the exact values under `conventions`.

    trigger    where it fails, as a Python condition on n, m, exact and the arguments
    residual   returned − exact there, as a sympy expression in the same names
    cause      a word for the cause, such as "cancellation", "overflow" or "state"
    digits     for 12 and 6 digits, about the largest size up to which it keeps them
    recipe     the name of accurate float code for the quantity, if it is inaccurate
    untried    the inputs left when it ran out of time or stopped answering; none if it passes
    skipped    the further inputs that it was spared for being slow
    """

    quantity: Quantity
    verdict: Verdict
    explanation: str
    conventions: tuple[str, ...]
    mistake: str | None
    broken_laws: tuple[str, ...]
    counterexample: Counterexample | None
    measured: Measured = field(compare=False)
    untried: int
    tolerance: Tolerance
    trigger: str | None = None
    residual: Any = None
    cause: str | None = None
    digits: Mapping[int, int] = field(default_factory=dict)
    recipe: str | None = None
    skipped: int = 0

    @property
    def inputs(self) -> int:
        """How many inputs were tried."""
        return len(self.measured.cases)

    @cached_property
    def trials(self) -> tuple[Trial, ...]:
        """Each input with its error."""
        judge, errors, reading, cases, answers = self.measured
        return judge.trials(errors, reading, cases, answers)

    @property
    def worst_ulps(self) -> float:
        """The largest error, rounded up. An exception, NaN or wrong decision makes it infinite."""
        return float(self.measured.errors.ulps.max())

    @property
    def regions(self) -> dict[str, RegionError]:
        """The errors by region."""
        rows: dict[str, list[int]] = {}
        for row, case in enumerate(self.measured.cases):
            rows.setdefault(case.region, []).append(row)
        return {name: _summary(self.measured.errors, its) for name, its in rows.items()}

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


def _summary(errors: Errors, rows: list[int]) -> RegionError:
    finite = np.isfinite(errors.ulps[rows])
    ulps, absolute = errors.ulps[rows][finite], errors.absolute[rows][finite]
    return RegionError(
        len(rows),
        int((~errors.passed[rows]).sum()),
        len(rows) - len(ulps),
        float(ulps.max(initial=0)),
        float((ulps / max(len(ulps), 1)).sum()),
        float(absolute.max(initial=0)),
    )
