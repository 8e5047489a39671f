"""From answers to a report: the verdict, the errors, broken laws and a counterexample."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import get_origin

import numpy as np

from exactmdl import recipes
from exactmdl.exact import Real
from exactmdl.verify.diagnosis import Diagnosis, diagnose
from exactmdl.verify.diagnosis.digits import digits_kept
from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.diagnosis.state import State
from exactmdl.verify.diagnosis.terms import Symbols
from exactmdl.verify.errors.evidence import Ask, Evidence
from exactmdl.verify.errors.measuring import Judge
from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.inputs.regions import Case
from exactmdl.verify.inputs.shrinking import shrink, weight
from exactmdl.verify.quantities import all_quantities
from exactmdl.verify.quantities.laws import Numbers, Probe
from exactmdl.verify.quantities.quantity import Quantity, Reading, scale_of
from exactmdl.verify.reports.counterexample import Counterexample, counterexample, with_state
from exactmdl.verify.reports.report import Measured, Report
from exactmdl.verify.reports.wording import (
    explain,
    explain_binary,
    explain_stop,
    explain_timely,
    numerical_cause,
)
from exactmdl.verify.subjects.answers import Answer, failure_of

GRAVE = 0.01  # A relative error that is as telling as any larger one.
LAW_INPUTS = 200


def form_of(quantity: Quantity, answers: Iterable[Answer]) -> Quantity:
    """The form of the quantity that has the type of these answers."""
    types = {answer.kind for answer in answers} - {None} if quantity.forms else None
    suits = (form for form in quantity.forms if types == {get_origin(form.returns) or form.returns})
    return next(suits, quantity)


def gathered(
    judge: Judge, cases: Sequence[Case], answers: Mapping[Arguments, Answer], ask: Ask | None
) -> Evidence:
    """The answers that came in time. After a late one, only sizes within reach are asked for."""
    given = [(case, answers.get(case.arguments)) for case in cases]
    timely = [(case, answer) for case, answer in given if answer and not answer.late]
    reach = (
        _reach(cases, answers) if any(answer and answer.late for _, answer in given) else math.inf
    )

    def within_reach(arguments: Arguments) -> Answer | None:
        return ask(arguments) if ask and judge.quantity.size(*arguments) <= reach else None

    return Evidence(judge, [c for c, _ in timely], [a for _, a in timely], ask and within_reach)


def _reach(cases: Sequence[Case], answers: Mapping[Arguments, Answer]) -> int:
    """The greatest size up to which every main input was answered in time."""
    main = [case for case in cases if not case.further]
    missed = (c.size for c in main if c.arguments not in answers or answers[c.arguments].late)
    limit = min(missed, default=math.inf)
    return max((case.size for case in main if case.size < limit), default=0)


@np.errstate(all="ignore")
def report_on(
    evidence: Evidence,
    cases: Sequence[Case],
    answers: Mapping[Arguments, Answer],
    declared: Reading,
    name: str = "f",
    state: State | None = None,
) -> Report:
    """The report on the evidence, which lacks those cases that were not answered in time."""
    quantity, judge = evidence.quantity, evidence.judge
    declared = tuple(variant for variant in declared if variant in quantity.conventions)
    missed = [c for c in cases if c.arguments not in answers or answers[c.arguments].late]
    late = [case for case in missed if case.arguments in answers]
    untried = sum(not case.further for case in missed if case.arguments not in answers)
    if evidence.cases:
        report = _on_answers(diagnose(evidence, declared, state), declared, name)
    else:
        nothing = Measured(judge, evidence.errors(declared), declared, [], [])
        names = tuple(variant.name for variant in declared)
        report = Report(quantity, "wrong", "", names, None, (), None, nothing, 0, judge.tolerance)
    if late:
        report = _with_late(report, evidence, late, [answers[c.arguments] for c in late], name)
    reach = _reach(cases, answers) if late else 0
    stop = explain_stop([(c, answers[c.arguments].failure) for c in late], untried, reach)
    if skipped := 0 if late or untried else len(missed):
        stop.append(
            f"It is slow, so it was spared {skipped} further inputs. A larger timeout tries more."
        )
    explanation = " ".join(filter(None, [report.explanation, *stop]))
    return replace(report, explanation=explanation, untried=untried, skipped=skipped)


def _on_answers(diagnosis: Diagnosis, declared: Reading, name: str) -> Report:
    evidence, reading, verdict = diagnosis.faults.evidence, diagnosis.reading, diagnosis.verdict
    quantity, judge = evidence.quantity, evidence.judge
    found = diagnosis.state or diagnosis.substitution
    cause, digits, recipe = found.cause if found else None, {}, None
    if verdict == "inaccurate":
        cause, digits = numerical_cause(diagnosis)[0], digits_kept(evidence, reading)
        if quantity in all_quantities() and callable(getattr(recipes, quantity.name, None)):
            recipe = f"{recipes.__name__}.{quantity.name}"
    example, laws = _counterexample(diagnosis, declared, name), _broken_laws(diagnosis)
    residual = diagnosis.residual and diagnosis.residual.expression(Symbols(quantity))
    errors = evidence.errors(reading)
    judge.tighten(errors, lambda i: (evidence.inputs[i], evidence.answers[i]), reading)
    sentences = explain(diagnosis, declared, residual, digits, recipe)
    sentences += [f"It breaks a law: {law}." for law in laws]
    return Report(
        quantity,
        verdict,
        " ".join(sentences + _binary_advice(diagnosis, declared)),
        tuple(variant.name for variant in reading),
        diagnosis.mistake.name if diagnosis.mistake else None,
        laws,
        example,
        Measured(judge, errors, reading, list(evidence.cases), list(evidence.answers)),
        0,
        judge.tolerance,
        diagnosis.sure_trigger and str(diagnosis.sure_trigger),
        residual,
        cause,
        digits,
        recipe,
    )


def _with_late(
    report: Report, evidence: Evidence, late: list[Case], answers: list[Answer], name: str
) -> Report:
    """A late answer is an unbounded error. It makes a function that would pass inaccurate."""
    judge, reading = evidence.judge, report.measured.reading
    evidence.add(late, answers)
    rows = Measured(judge, evidence.errors(reading), reading, evidence.cases, evidence.answers)
    if report.verdict in ("correct", "convention"):
        text = explain_timely(reading, judge.tolerance)
        report = replace(report, verdict="inaccurate", explanation=text, counterexample=None)
    if not report.counterexample:
        arguments = late[0].arguments
        exact = judge.exact(arguments, reading)
        example = counterexample(name, arguments, answers[0], exact, judge.tolerance)
        report = replace(report, cause="time", counterexample=example)
    return replace(report, measured=rows)


def _binary_advice(diagnosis: Diagnosis, declared: Reading) -> list[str]:
    """Many implementations are for bits alone, as Rissanen's Example 1 is."""
    evidence = diagnosis.faults.evidence
    if diagnosis.verdict != "wrong" or diagnosis.mistake or diagnosis.state:
        return []
    if next(iter(evidence.quantity.arguments)) != "counts":
        return []
    rows = [row for row, arguments in enumerate(evidence.inputs) if len(arguments[0]) == 2]
    if not rows or len(rows) == len(evidence.inputs) or diagnosis.faults.mask[rows].any():
        return []
    if sum(diagnosis.faults.mask) < (len(evidence.inputs) - len(rows)) / 2:
        return []
    met = "correct" if diagnosis.reading == declared else "convention"
    passed = diagnosis.faults.errors.passed[rows].all()
    return explain_binary(met if passed else "inaccurate", diagnosis.reading)


def _broken_laws(diagnosis: Diagnosis) -> tuple[str, ...]:
    evidence, reading = diagnosis.faults.evidence, diagnosis.reading
    if diagnosis.verdict in ("correct", "convention") or diagnosis.state:
        return ()
    unscale: Real = 1 / scale_of(reading)

    def exact(arguments: Arguments) -> Numbers:
        return evidence.judge.exact(arguments, reading).scaled(unscale).numbers

    def given(arguments: Arguments) -> Numbers | None:
        row = evidence.row_of(arguments[: len(evidence.inputs[0])], reading)
        if row is None or failure_of(
            evidence.answers[row], evidence.judge.exact(arguments, reading)
        ):
            return None
        return evidence.answers[row].scaled(unscale).numbers

    # An answer of the other sign is the likeliest to break a law, however large its input.
    errors = diagnosis.faults.errors
    flipped = (errors.exact + errors.signed) * float(unscale) < 0
    rows = [evidence.simplest(~errors.passed & mask)[:LAW_INPUTS] for mask in (flipped, ~flipped)]
    probe = Probe(
        given, exact, sorted((evidence.inputs[row] for row in rows[0] + rows[1]), key=weight)
    )
    return tuple(filter(None, (law(probe) for law in evidence.quantity.laws)))


def _telling(diagnosis: Diagnosis, declared: Reading) -> Faults:
    """The rows that show what set the verdict, rather than some lesser error."""
    faults = diagnosis.faults
    if diagnosis.verdict == "convention":
        faults = Faults(faults.evidence, declared)
        faults = faults or replace(faults, noise=lambda errors: np.zeros(len(errors.ulps)))
    elif diagnosis.verdict == "inaccurate":
        least = min(float(faults.errors.relative[faults.mask].max()) / 4, GRAVE)
        unbounded = np.isinf(faults.errors.gap[faults.mask]).any()
        return faults.only(lambda: faults.errors.relative >= (math.inf if unbounded else least))
    elif not (diagnosis.mistake or diagnosis.sure_trigger or diagnosis.residual or diagnosis.state):
        # With no account of the errors, the small ones may have another source than the large.
        least = min(
            float(np.quantile(faults.errors.relative[faults.mask], 0.9, method="lower")), GRAVE
        )
        faults = faults.only(lambda: faults.errors.relative >= least)
    return faults.only(lambda: faults.errors.gap > 4 * faults.noise(faults.errors)) or faults


def _counterexample(diagnosis: Diagnosis, declared: Reading, name: str) -> Counterexample | None:
    """Shrink the simplest input that shows the fault, for as long as it does."""
    if diagnosis.verdict == "correct":
        return None
    evidence, state = diagnosis.faults.evidence, diagnosis.state
    faults = _telling(diagnosis, declared)
    if state:
        arguments = state.arguments
    else:
        arguments = min((evidence.inputs[row] for row in faults.rows[:50]), key=weight)
        arguments = shrink(arguments, faults.shows) if evidence.ask else arguments
    answer = evidence.answers[evidence.rows[arguments]]
    exact = evidence.judge.exact(arguments, faults.reading)
    example = counterexample(name, arguments, answer, exact, evidence.judge.tolerance)
    return with_state(example, name, state.before) if state else example
