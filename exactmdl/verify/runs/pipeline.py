"""The one way from a subject's answers to a report.

Answers become evidence, the evidence is diagnosed, and the diagnosis is put in words. The entry
points differ only in where the inputs come from, and in what they add at the end.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_origin

import numpy as np

from exactmdl import recipes
from exactmdl.verify.diagnosis import Diagnosis, diagnose
from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.diagnosis.state import changed_answer, changed_argument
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


def form_of(quantity: Quantity, answers: Iterable[Answer]) -> Quantity:
    """The form of the quantity that has the type of these answers."""
    types = {answer.kind for answer in answers} - {None} if quantity.forms else None
    suits = (form for form in quantity.forms if types == {get_origin(form.returns) or form.returns})
    return next(suits, quantity)


@dataclass
class Run:
    """A subject that has been asked for these `cases`. The `refused` ones have no exact value.

    Experiments keep to the `space`, and to inputs that are `inside`. The run `is_cut_short` if
    larger inputs were asked for than the reference can afford.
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

    def _reach(self) -> int:
        """The greatest size up to which every main input was answered in time."""
        main = [case for case in self.cases if not case.further]
        limit = min((case.size for case in main if not self._is_timely(case)), default=math.inf)
        return max((case.size for case in main if case.size < limit), default=0)

    def evidence(self) -> Evidence:
        """The answers that came in time. After a late one, only sizes within reach are asked."""
        subject, quantity = self.subject, self.judge.quantity
        timely = list(filter(self._is_timely, self.cases))
        is_late = any(answer.late for answer in subject.answers.values())
        reach = self._reach() if is_late else math.inf

        def ask(arguments: Arguments) -> Answer | None:
            is_fair = quantity.size(*arguments) <= reach and self.inside(arguments)
            return subject.try_optional(arguments) if is_fair else None

        answers = [subject.answers[case.arguments] for case in timely]
        evidence = Evidence(
            self.judge, timely, answers, ask if subject.can_ask else None, self.space
        )
        evidence.asked = subject.answers  # A slow call puts the rest of its region last.
        return evidence

    @np.errstate(all="ignore")
    def report(self, evidence: Evidence, reading: Reading, seed: int | None = None) -> Report:
        """`reading` is a first guess at the conventions. A `seed` starts a search for worse."""
        subject, state = self.subject, None
        subject.renew()
        if evidence.ask and evidence.cases and not subject.late:
            state = changed_answer(subject, evidence, reading)
            if seed is not None and not state:
                evidence.source = Source.seeded(f"{seed}/search")
                explore(evidence, reading)
        subject.renew()
        state = changed_argument(subject, evidence) or state
        if evidence.cases:
            diagnosis = diagnose(evidence, self.declared, state)
        else:
            diagnosis = Diagnosis("correct", Faults(evidence, self.declared))
        return self._worded(self._findings(diagnosis), diagnosis)

    def _findings(self, diagnosis: Diagnosis) -> Report:
        """A late answer is an unbounded error. It makes a function that would pass inaccurate."""
        evidence, reading, answers = (
            diagnosis.faults.evidence,
            diagnosis.reading,
            self.subject.answers,
        )
        quantity, verdict, cause = evidence.quantity, diagnosis.verdict, diagnosis.cause
        digits, recipe = dict[int, int](), None
        if verdict == "inaccurate":
            digits = digits_kept(evidence, reading)
            if quantity in all_quantities() and callable(getattr(recipes, quantity.name, None)):
                recipe = f"{recipes.__name__}.{quantity.name}"
        example = shrunk_example(diagnosis, self.declared, self.subject.name)
        laws = broken_laws(diagnosis)
        missed = [case for case in self.cases if not self._is_timely(case)]
        late = [case for case in missed if case.arguments in answers]
        untried = sum(not case.further for case in missed if case.arguments not in answers)
        if late and verdict in ("correct", "convention"):
            verdict, cause = "inaccurate" if evidence.cases else "wrong", "time"
            first = late[0].arguments
            exact = self.judge.exact(first, reading)
            example = counterexample(
                self.subject.name, first, answers[first], exact, self.judge.tolerance
            )
        measured = _measured(evidence, reading, late, [answers[case.arguments] for case in late])
        return Report(
            quantity,
            verdict,
            explanation="",
            conventions=tuple(variant.name for variant in reading),
            mistake=diagnosis.mistake.name if diagnosis.mistake else None,
            broken_laws=laws,
            counterexample=example,
            measured=measured,
            untried=untried,
            tolerance=self.judge.tolerance,
            trigger=diagnosis.trigger and wording.trigger_text(diagnosis.trigger),
            residual=diagnosis.residual and diagnosis.residual.expression(SymbolicInput(quantity)),
            cause=cause,
            digits=digits,
            recipe=recipe,
            skipped=0 if late or untried else len(missed),
            refused=len(self.refused) + len(evidence.cases) + len(late) - len(measured.cases),
            reach=_reach_of(evidence, measured) if evidence.cases else {},
        )

    def _worded(self, report: Report, diagnosis: Diagnosis) -> Report:
        has_parameters = any(type(high) is not int for _, high in report.reach.values())
        everyday = everyday_rows(report.measured.cases, has_parameters or not report.reach)
        report = replace(report, everyday=everyday_errors(report.measured.errors.of(everyday)))
        has_answers = bool(diagnosis.faults.evidence.cases)
        account = [*wording.finding(report, diagnosis, self.declared)] if has_answers else []
        account += wording.advice(report, diagnosis, self.declared)
        account += extent.of_the_reference(report, self.is_cut_short)
        account += extent.out_of_time(report, self._reach() if self.subject.late else 0)
        if report:
            account += extent.tolerated_losses(report)
        elif remark := self.subject.advice():
            account.append(remark)
        declined = sum(case.arguments in self.subject.declined for case in self.cases)
        extremes = [*extent.at_the_extremes(report)]
        scope = [*extent.coverage(report), *extent.left_out(report, min(declined, report.skipped))]
        scope += extent.why_refused(report, self.refused)
        lead = [*extent.on_everyday_inputs(report, everyday), *account]
        if report.verdict == "wrong" and not diagnosis.state:
            lead.append("To mend it, start from the small failing input at the end.")
        # How far the check went matters most where it found nothing.
        told = [
            *account,
            *extremes,
            *(scope if report.verdict in ("correct", "convention") else ()),
        ]
        text = ReportText(tuple(lead), (*extremes, *scope))
        return replace(report, explanation=" ".join(told), text=text)


def _measured(
    evidence: Evidence, reading: Reading, late: list[Case], answers: list[Answer]
) -> Measured:
    """The rows that were compared, with the late ones."""
    judge, errors = evidence.judge, evidence.errors(reading)
    judge.tighten(errors, lambda i: (evidence.inputs[i], evidence.answers[i]), reading)
    cases, all_answers = [*evidence.cases, *late], [*evidence.answers, *answers]
    if late:
        errors = errors.joined(judge.errors([case.arguments for case in late], answers, reading))
    if errors.compared.all():
        return Measured(judge, errors, reading, cases, all_answers)
    rows = np.flatnonzero(errors.compared).tolist()
    return Measured(
        judge, errors.of(rows), reading, [cases[i] for i in rows], [all_answers[i] for i in rows]
    )


def _reach_of(evidence: Evidence, measured: Measured) -> dict[str, tuple[Any, Any]]:
    """The range of each size and parameter, over the inputs that were answered in time."""
    space, reach = evidence.space, {}
    cases = [
        c for c, answer in zip(measured.cases, measured.answers, strict=True) if not answer.late
    ]
    for axis in (axis for axis in space.spans if axis.role == "extent"):
        if axis is space.n and not evidence.quantity.has_named_size:
            continue
        values = [c.size if axis is space.n else value_on(axis, c.arguments) for c in cases]
        reach[axis.name] = min(values, default=0), max(values, default=0)
    return reach
