"""A diagnosis in words: what was found, and what to change. No claim goes beyond its test."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from exactmdl.exact.machine_numbers import EXACT_INTEGERS
from exactmdl.verify.diagnosis import Diagnosis
from exactmdl.verify.diagnosis.causes import Cause
from exactmdl.verify.diagnosis.conditions import TRUE, Condition
from exactmdl.verify.diagnosis.triggers import Trigger
from exactmdl.verify.inputs.arguments import shown, thawed
from exactmdl.verify.quantities.quantity import Reading
from exactmdl.verify.reports.phrases import CAUSES, STATES
from exactmdl.verify.reports.report import Report

if TYPE_CHECKING:
    import sympy


def trigger_text(trigger: Trigger) -> str:
    """Return the conditions as Python."""
    return " and ".join(map(_condition_text, trigger.conditions))


def _condition_text(condition: Condition) -> str:
    value = condition.value
    if condition.axis.of is tuple:  # A whole argument.
        value = repr(thawed(value))
    elif value is not None and not isinstance(value, int | tuple):
        value = repr(float(value)).removesuffix(".0")
    return condition.relation.format(x=condition.axis.name, v=value)


def under(reading: Reading) -> str:
    """Return a clause that names the conventions, with its leading comma, or "" for none."""
    if not reading:
        return ""
    names = ", ".join(variant.name for variant in reading)
    meanings = "; ".join(variant.meaning for variant in reading)
    word = "conventions" if len(reading) > 1 else "convention"
    return f', under the {word} "{names}" ({meanings})'


def _when(trigger: Trigger) -> str:
    [first, *others] = trigger.conditions
    is_tie = not others and (first.axis.name, first.relation) == ("tie", TRUE)
    return "on ties" if is_tie else f"when {trigger_text(trigger)}"


def _formula(residual: "sympy.Expr") -> str:
    """Print the residual, with logarithms to the base 2 if that is shorter."""
    import sympy

    x, log2 = sympy.Wild("x"), sympy.Function("log2")
    in_bits = residual.replace(sympy.log(x), lambda x: sympy.log(2) * (1 if x == 2 else log2(x)))
    return min(str(in_bits), str(residual), key=len)


def _cause(cause: Cause) -> str:
    return CAUSES[cause.symptom].finding.format(name=cause.name, **cause.figures)


def finding(report: Report, diagnosis: Diagnosis, declared: Reading) -> Iterator[str]:
    """Say what the function does, on the inputs that it answered in time."""
    if diagnosis.state:
        state = diagnosis.state
        template = STATES[state.symptom].finding
        yield template.format(input=shown(state.arguments), detail=state.detail)
    elif mistake := diagnosis.mistake:
        conventions = under(diagnosis.reading)
        yield f'It fits the known mistake "{mistake.name}" ({mistake.meaning}){conventions}.'
    elif diagnosis.verdict == "wrong":
        yield from _wrong(diagnosis, report.residual)
    elif diagnosis.verdict == "inaccurate":
        yield from _inaccurate(diagnosis)
    else:
        yield from _passing(report, diagnosis.reading, declared)


def _passing(report: Report, reading: Reading, declared: Reading) -> Iterator[str]:
    tolerance = report.tolerance
    agreement = f"in {tolerance}" if tolerance.decisions else f"within {tolerance}"
    if report.cause == "time":
        yield f"Every finite answer is {agreement}{under(reading)}."
        return
    yield f"It is {agreement} on all {report.inputs:,} inputs that were compared{under(reading)}."
    if dropped := ", ".join(variant.name for variant in declared if variant not in reading):
        yield f'It does not follow "{dropped}", which was declared.'
    if reading and reading != declared:
        yield "It passes once that is declared."


def _inaccurate(diagnosis: Diagnosis) -> Iterator[str]:
    if diagnosis.reading:
        yield f"Its errors are measured{under(diagnosis.reading).removeprefix(',')}."
    if named := [_cause(cause) for cause in diagnosis.causes if cause.name]:
        yield f"The cause is {'; and '.join(named)}."
    if len(named) < len(diagnosis.causes):
        yield "Its errors are small but larger than rounding, and no cause for them was found."
    if trigger := diagnosis.trigger:
        verb = "were seen" if trigger.strength == "seen" else f"occur {trigger.strength}"
        yield f"Errors larger than rounding {verb} {_when(trigger)}."


def _wrong(diagnosis: Diagnosis, residual: "sympy.Expr | None") -> Iterator[str]:
    faults, trigger = diagnosis.faults, diagnosis.trigger
    # An added constant is what makes it wrong. Any other cause explains only some other errors.
    main = [cause for cause in diagnosis.causes if cause.symptom == "first order"]
    lesser = [cause for cause in diagnosis.causes if cause.name and cause not in main]
    for cause in lesser:
        yield f"Some of its errors are due to {_cause(cause)}."
    subject = "Apart from those, it" if lesser else "It"
    returns_0 = str(residual) == "-exact"
    by = "" if residual is None or returns_0 else f", by {_formula(residual)}"
    if trigger and trigger.strength == "seen":
        claim = f"was seen to be wrong {_when(trigger)}"
    elif trigger:
        claim = f"is wrong {trigger.strength} {_when(trigger)}"
    else:
        claim = f"is wrong on {faults.mask.sum():,} of {faults.errors.compared.sum():,} inputs"
    yield f"{subject} {claim}{by}{under(diagnosis.reading)}."
    if returns_0:
        yield "There it returns 0."
    if substitution := diagnosis.substitution:
        proviso = ", where the two can be compared" if substitution.is_partial else ""
        yield f"There it returns the exact value {substitution.edit}{proviso}."
    yield from (f"The cause is {_cause(cause)}." for cause in main)
    if not (trigger or residual is not None or diagnosis.substitution or main):
        yield "No explanation found: no known mistake, condition or formula fits them all."


def advice(report: Report, diagnosis: Diagnosis, declared: Reading) -> Iterator[str]:
    """Say what to change in the function, or in the check."""
    if diagnosis.state:
        yield STATES[diagnosis.state.symptom].advice
    remedies = [CAUSES[cause.symptom].advice for cause in diagnosis.causes if cause.name]
    yield from dict.fromkeys(filter(None, remedies))
    if report.recipe:
        yield f"{report.recipe} is accurate float code to copy."
    if report.cause == "large integers":
        yield (
            "If its language cannot hold integers above 2^53, as with JavaScript,"
            f" set max_size={EXACT_INTEGERS} (--max-size {EXACT_INTEGERS})."
        )
    errors = report.measured.errors
    if report.verdict == "inaccurate" and errors.is_rounding[errors.failed].all():
        once = "" if diagnosis.reading == declared else ", once its conventions are declared,"
        yield (
            f"The textbook formula can lose as much in floats, so{once} it passes with"
            ' accept="rounding" (--accept rounding).'
        )
    elif report.verdict == "inaccurate" and report.everyday.inputs and not report.everyday.failed:
        yield "To judge it on everyday inputs alone, set everyday=True (--everyday)."
    yield from _for_infinite_values(report)
    yield from _for_two_counts(diagnosis, declared)


def _for_infinite_values(report: Report) -> Iterator[str]:
    example = report.counterexample
    if example and example.failure and any(x.is_infinite for x in example.exact):
        yield "Where the exact value is infinite, return that, or leave the input out with where."


def _for_two_counts(diagnosis: Diagnosis, declared: Reading) -> Iterator[str]:
    """Say so if the function is right on two counts and mostly wrong on more.

    Many implementations are for bits alone, as Rissanen's Example 1 is.
    """
    faults, evidence = diagnosis.faults, diagnosis.faults.evidence
    if diagnosis.verdict != "wrong" or diagnosis.mistake or diagnosis.state:
        return
    if next(iter(evidence.quantity.arguments)) != "counts" or not evidence.quantity.is_counted:
        return
    rows = [row for row, arguments in enumerate(evidence.inputs) if len(arguments[0]) == 2]
    others = len(evidence.inputs) - len(rows)
    if not rows or not faults.right[rows].all() or faults.mask.sum() < others / 2:
        return
    verdict = "correct" if diagnosis.reading == declared else "convention"
    if faults.errors.failed[rows].any():
        verdict = "inaccurate"
    yield (
        f'On two counts alone the verdict is "{verdict}". If it is meant only for those, set'
        " where=lambda counts, *rest: len(counts) == 2 (--symbols 2)."
    )
