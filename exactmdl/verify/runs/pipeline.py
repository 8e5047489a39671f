"""The one way from a subject's answers to a report.

Answers become evidence, the evidence is diagnosed, and the diagnosis is put in words. The entry
points differ only in where the inputs come from, and in what they add at the end.

A *reading* is a set of conventions, such as a unit, under which the exact values are taken.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import get_origin

import numpy as np

from exactmdl import recipes
from exactmdl.verify.diagnosis import Diagnosis, diagnose
from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.diagnosis.state import StateFault, changed_answer, changed_argument
from exactmdl.verify.diagnosis.terms import SymbolicInput
from exactmdl.verify.errors.evidence import Evidence
from exactmdl.verify.errors.measuring import Judge
from exactmdl.verify.errors.search import digits_kept, explore
from exactmdl.verify.errors.summary import everyday_errors, everyday_rows
from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.inputs.axes import value_on
from exactmdl.verify.inputs.regions import Case, Source
from exactmdl.verify.inputs.space import Space
from exactmdl.verify.quantities import all_quantities
from exactmdl.verify.quantities.quantity import Quantity, Reading
from exactmdl.verify.reports import extent, wording
from exactmdl.verify.reports.counterexample import counterexample
from exactmdl.verify.reports.examples import broken_laws, shrunk_example
from exactmdl.verify.reports.layout import ReportText
from exactmdl.verify.reports.report import Measured, Report
from exactmdl.verify.subjects.answers import Answer
from exactmdl.verify.subjects.subject import Subject

# The default tolerance. Careful float code meets it: no error of `recipes` above 3 ulps is known.
MAX_ULPS = 4
# The verdicts for a function that passes on every input, if need be under other conventions.
NO_FAULT_VERDICTS = ("correct", "convention")


def form_of(quantity: Quantity, answers: Iterable[Answer]) -> Quantity:
    """Return the form of the quantity that has the type of these answers.

    A test, for one, has a form for its statistic and another for its decision.
    """
    if not quantity.forms:
        return quantity
    types = {answer.kind for answer in answers} - {None}
    for form in quantity.forms:
        form_type = get_origin(form.returns) or form.returns  # That of list[float] is list.
        if types == {form_type}:
            return form
    return quantity


@dataclass
class Run:
    """A subject that has been asked for some cases.

    declared       the conventions that the caller has declared
    refused        the cases that were left out, as they have no exact value
    space          the inputs among which the diagnosis may experiment
    inside         a further test that the input of an experiment must pass
    is_cut_short   whether larger inputs were asked for than the reference can afford
    """

    subject: Subject
    judge: Judge
    declared: Reading
    cases: list[Case]
    refused: Sequence[Case] = ()
    space: Space | None = None
    inside: Callable[[Arguments], bool] = lambda arguments: True
    is_cut_short: bool = False

    def __post_init__(self) -> None:
        self.declared = tuple(v for v in self.declared if v in self.judge.quantity.conventions)

    def _is_timely(self, case: Case) -> bool:
        answer = self.subject.answers.get(case.arguments)
        return answer is not None and not answer.late

    def _timely_size(self) -> int:
        """Return the greatest size up to which every main input was answered in time."""
        main = [case for case in self.cases if not case.further]
        limit = min((case.size for case in main if not self._is_timely(case)), default=math.inf)
        return max((case.size for case in main if case.size < limit), default=0)

    def evidence(self) -> Evidence:
        """Return the answers that came in time, with the means to ask for more.

        After a late answer, only sizes that were answered in time are asked for.
        """
        subject, quantity = self.subject, self.judge.quantity
        timely = list(filter(self._is_timely, self.cases))
        is_late = any(answer.late for answer in subject.answers.values())
        max_size = self._timely_size() if is_late else math.inf

        def ask(arguments: Arguments) -> Answer | None:
            is_allowed = quantity.size(*arguments) <= max_size and self.inside(arguments)
            return subject.try_optional(arguments) if is_allowed else None

        answers = [subject.answers[case.arguments] for case in timely]
        evidence = Evidence(
            self.judge, timely, answers, ask if subject.can_ask else None, self.space
        )
        # The calls need not be in the order of the cases: a slow one postpones its region.
        evidence.asked = subject.answers
        return evidence

    @np.errstate(all="ignore")
    def report(self, evidence: Evidence, reading: Reading, seed: int | None = None) -> Report:
        """Diagnose the evidence, and return the report.

        `reading` is a first guess at the conventions. A `seed` starts a search for larger errors.
        """
        state = self._experiment(evidence, reading, seed)
        self.subject.start_stage()
        state = changed_argument(self.subject, evidence) or state
        if evidence.cases:
            diagnosis = diagnose(evidence, self.declared, state)
        else:
            diagnosis = Diagnosis("correct", Faults(evidence, self.declared))
        return self._worded(self._findings(diagnosis), diagnosis)

    def _experiment(
        self, evidence: Evidence, reading: Reading, seed: int | None
    ) -> StateFault | None:
        """Repeat some calls, and return the fault if an answer changes. If none does, search."""
        self.subject.start_stage()
        if not evidence.ask or not evidence.cases or self.subject.late:
            return None
        state = changed_answer(self.subject, evidence, reading)
        if seed is not None and not state:
            evidence.source = Source.seeded(f"{seed}/search")
            explore(evidence, reading)
        return state

    def _findings(self, diagnosis: Diagnosis) -> Report:
        """Return the report's data, as yet without its text."""
        evidence, reading = diagnosis.faults.evidence, diagnosis.reading
        quantity = evidence.quantity
        verdict, cause = diagnosis.verdict, diagnosis.cause
        digits: dict[int, int] = {}
        recipe = None
        if verdict == "inaccurate":
            digits = digits_kept(evidence, reading)
            recipe = _recipe_for(quantity)
        example = shrunk_example(diagnosis, self.declared, self.subject.name)
        laws = broken_laws(diagnosis)

        answers = self.subject.answers
        missed = [case for case in self.cases if not self._is_timely(case)]
        late = [case for case in missed if case.arguments in answers]
        untried = [case for case in missed if case.arguments not in answers and not case.further]
        # A late answer is an unbounded error, so it fails a function that would otherwise pass.
        if late and verdict in NO_FAULT_VERDICTS:
            verdict = "inaccurate" if evidence.cases else "wrong"
            cause = "time"
            first = late[0].arguments
            exact = self.judge.exact(first, reading)
            example = counterexample(
                self.subject.name, first, answers[first], exact, self.judge.tolerance
            )
        measured = _measured(evidence, reading, late, [answers[case.arguments] for case in late])
        uncompared = len(evidence.cases) + len(late) - len(measured.cases)

        trigger, residual = diagnosis.trigger, diagnosis.residual
        return Report(
            quantity,
            verdict,
            explanation="",
            conventions=tuple(variant.name for variant in reading),
            mistake=diagnosis.mistake.name if diagnosis.mistake else None,
            broken_laws=laws,
            counterexample=example,
            measured=measured,
            untried=len(untried),
            tolerance=self.judge.tolerance,
            trigger=wording.trigger_text(trigger) if trigger else None,
            residual=residual.expression(SymbolicInput(quantity)) if residual else None,
            cause=cause,
            digits=digits,
            recipe=recipe,
            skipped=0 if late or untried else len(missed),
            refused=len(self.refused) + uncompared,
            reach=_ranges_tried(evidence, measured) if evidence.cases else {},
        )

    def _worded(self, report: Report, diagnosis: Diagnosis) -> Report:
        """Return the report with its errors on everyday inputs, its explanation and its text."""
        has_parameters = any(type(high) is not int for _, high in report.reach.values())
        everyday = everyday_rows(report.measured.cases, has_parameters or not report.reach)
        report = replace(report, everyday=everyday_errors(report.measured.errors.of(everyday)))
        account = self._account(report, diagnosis)
        extremes = list(extent.at_the_extremes(report))
        scope = self._scope(report)

        lead = [*extent.on_everyday_inputs(report, everyday), *account]
        if report.verdict == "wrong" and not diagnosis.state:
            lead.append("To mend it, start from the small failing input at the end.")
        explanation = [*account, *extremes]
        # How far the check went matters most where it found nothing.
        if report.verdict in NO_FAULT_VERDICTS:
            explanation += scope
        text = ReportText(tuple(lead), (*extremes, *scope))
        return replace(report, explanation=" ".join(explanation), text=text)

    def _account(self, report: Report, diagnosis: Diagnosis) -> list[str]:
        """Return the sentences that say what was found, and what to do about it."""
        account: list[str] = []
        if diagnosis.faults.evidence.cases:
            account += wording.finding(report, diagnosis, self.declared)
        account += wording.advice(report, diagnosis, self.declared)
        account += extent.reference_limits(report, self.is_cut_short)
        account += extent.out_of_time(report, self._timely_size() if self.subject.late else 0)
        if report.verdict == "correct":
            account += extent.tolerated_losses(report)
        elif remark := self.subject.advice():
            account.append(remark)
        return account

    def _scope(self, report: Report) -> list[str]:
        """Return the sentences that say which inputs were tried, and which were left out."""
        declined = sum(case.arguments in self.subject.declined for case in self.cases)
        return [
            *extent.coverage(report),
            *extent.left_out(report, min(declined, report.skipped)),
            *extent.why_refused(report, self.refused),
        ]


def _recipe_for(quantity: Quantity) -> str | None:
    """Return the full name of the accurate float code for the quantity, if there is any."""
    if quantity in all_quantities() and callable(getattr(recipes, quantity.name, None)):
        return f"{recipes.__name__}.{quantity.name}"
    return None


def _measured(
    evidence: Evidence, reading: Reading, late: list[Case], late_answers: list[Answer]
) -> Measured:
    """Return the rows that have an exact value, the late ones among them, with their errors."""
    judge = evidence.judge
    errors = evidence.errors(reading)
    judge.tighten(errors, lambda i: (evidence.inputs[i], evidence.answers[i]), reading)
    cases = [*evidence.cases, *late]
    answers = [*evidence.answers, *late_answers]
    if late:
        late_inputs = [case.arguments for case in late]
        errors = errors.joined(judge.errors(late_inputs, late_answers, reading))
    if not errors.compared.all():
        rows = np.flatnonzero(errors.compared).tolist()
        errors = errors.of(rows)
        cases = [cases[i] for i in rows]
        answers = [answers[i] for i in rows]
    return Measured(judge, errors, reading, cases, answers)


def _ranges_tried(
    evidence: Evidence, measured: Measured
) -> dict[str, tuple[float | Fraction, float | Fraction]]:
    """Return the range of each size and parameter, over the inputs that were answered in time."""
    space = evidence.space
    rows = zip(measured.cases, measured.answers, strict=True)
    timely = [case for case, answer in rows if not answer.late]
    ranges = {}
    for axis in space.spans:
        is_size = axis is space.n
        if axis.role != "extent" or (is_size and not evidence.quantity.has_named_size):
            continue
        values = [case.size if is_size else value_on(axis, case.arguments) for case in timely]
        ranges[axis.name] = min(values, default=0), max(values, default=0)
    return ranges
