"""What a check found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from exactmdl.exact.caching import cached_property
from exactmdl.verify.diagnosis import Verdict
from exactmdl.verify.errors.measuring import BatchErrors, Judge, Trial
from exactmdl.verify.errors.summary import Everyday, RegionError, by_region
from exactmdl.verify.errors.tolerance import Tolerance
from exactmdl.verify.inputs.arguments import frozen, shown
from exactmdl.verify.inputs.regions import Case
from exactmdl.verify.quantities.quantity import Quantity, Reading
from exactmdl.verify.reports.counterexample import Counterexample
from exactmdl.verify.reports.layout import ReportText, as_text
from exactmdl.verify.subjects.answers import Answer

if TYPE_CHECKING:
    import sympy

LONGEST_REPR = 160  # pytest cuts the middle out of a longer one.


class Measured(NamedTuple):
    """The rows behind a report. Each was answered, and compared with its exact value."""

    judge: Judge
    errors: BatchErrors
    reading: Reading
    cases: Sequence[Case]
    answers: Sequence[Answer]


@dataclass(frozen=True)
class Report:
    """The outcome of a check. It is true when the verdict is "correct", and prints in full.

    Errors are measured from the exact values under `conventions`.

    everyday   the errors on everyday inputs
    trigger    where it fails, as a Python condition on n, m, exact and the arguments
    residual   returned − exact there, as a sympy expression in the same names
    cause      a word for the cause, such as "cancellation", "overflow" or "state"
    digits     for 12 and 6 digits, about the largest size up to which it keeps them
    recipe     the name of accurate float code for the quantity, if it is inaccurate
    reach      the least and the greatest value tried, of each size and parameter
    untried    the inputs left when it ran out of time or stopped answering; none if it passes
    skipped    the optional inputs that were left out, because it was slow or declined them
    refused    the inputs that were left out because the reference has no value for them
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
    residual: "sympy.Expr | None" = None
    cause: str | None = None
    digits: Mapping[int, int] = field(default_factory=dict)
    recipe: str | None = None
    skipped: int = 0
    refused: int = 0
    reach: Mapping[str, tuple[Any, Any]] = field(default_factory=dict)
    everyday: Everyday = Everyday(0, 0, 0.0, 0.0)  # noqa: RUF009
    text: ReportText = ReportText()  # noqa: RUF009

    @property
    def inputs(self) -> int:
        """How many inputs were compared."""
        return len(self.measured.cases)

    @property
    def certified(self) -> bool:
        """Whether the reference's values are proved. Those of a reference in mpmath are not."""
        return self.quantity.digits is None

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
        return by_region(self.measured.errors, self.measured.cases)

    def __bool__(self) -> bool:
        return self.verdict == "correct"

    def __repr__(self) -> str:
        example = self.counterexample
        if example is None:
            finding = f"worst {self.worst_ulps:.3g} ulps"
        elif len(example.line) <= LONGEST_REPR:
            finding = f"fails {example.line}"
        else:
            finding = f"fails at {shown(frozen(example.arguments))}"
        return f"Report({self.quantity.name}: {self.verdict}, {finding})"

    def __str__(self) -> str:
        title = f"{self.quantity.name}: {self.verdict}"
        return as_text(title, self.text, self.regions, self.tolerance, self.counterexample)
