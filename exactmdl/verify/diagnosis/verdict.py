"""The rule that gives a verdict."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, TypeAlias

import numpy as np

from exactmdl.verify.diagnosis import precision, ranges
from exactmdl.verify.diagnosis.causes import Cause
from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.diagnosis.matching import Matcher
from exactmdl.verify.diagnosis.residuals import Residual, find_residual
from exactmdl.verify.diagnosis.state import State, memo
from exactmdl.verify.diagnosis.substitutions import Substitution, find_substitution, other_questions
from exactmdl.verify.diagnosis.triggers import GENERAL, Trigger, find_trigger, refine_trigger
from exactmdl.verify.errors.envelope import Doubles
from exactmdl.verify.errors.evidence import Evidence
from exactmdl.verify.errors.measuring import Errors
from exactmdl.verify.quantities.quantity import Reading, Variant

Verdict: TypeAlias = Literal["correct", "convention", "inaccurate", "wrong"]
Test: TypeAlias = Callable[[Faults], Cause | None]

CAREFUL_ULPS = 8  # The noise of code that is careful but for its fault.


@dataclass(frozen=True)
class Diagnosis:
    """A verdict and its grounds. `faults` are the rows that set it, under its reading."""

    verdict: Verdict
    faults: Faults
    mistake: Variant | None = None
    causes: tuple[Cause, ...] = ()
    trigger: Trigger | None = None
    residual: Residual | None = None
    substitution: Substitution | None = None
    state: State | None = None

    @property
    def sure_trigger(self) -> Trigger | None:
        return self.trigger if self.trigger and self.trigger.sure else None

    @property
    def is_general(self) -> bool:
        """Whether the fault shows on nearly all ordinary inputs, and has no trigger."""
        ordinary = self.faults.mask[self.faults.evidence.ordinary]
        return not self.sure_trigger and bool(ordinary.mean() > GENERAL)

    @property
    def reading(self) -> Reading:
        return self.faults.reading


@np.errstate(all="ignore")
def diagnose(evidence: Evidence, declared: Reading, state: State | None = None) -> Diagnosis:
    """The first of these that holds:

    1. correct: the declared reading is met on every input.
    2. convention: another reading is.
    3. wrong: a known mistake fits every input.
    4. inaccurate: every error is within the rounding envelope, or has a numerical cause.
    5. wrong.

    A function that keeps state is wrong, and so is one whose small errors follow a formula.
    """
    matcher = Matcher(evidence, declared)
    reading = declared if evidence.errors(declared).passed.all() else matcher.reading()
    faults = Faults(evidence, reading)
    if state:
        return Diagnosis("wrong", faults, state=state)
    if not faults:
        return _within_envelope(faults, declared)
    if all(evidence.answers[row].failure for row in evidence.ordinary):
        return Diagnosis("wrong", faults)
    if mistaken := matcher.mistake(reading):
        rest = Faults(evidence, mistaken)
        if not rest or _numerical(rest):
            own = Faults(evidence, mistaken[:-1])
            if own := own.excusing(lambda: rest.mask) or own:
                return Diagnosis("wrong", own, mistake=mistaken[-1])
    if state := memo(faults):
        return Diagnosis("wrong", faults, state=state)
    return _beyond_envelope(faults)


def _within_envelope(faults: Faults, declared: Reading) -> Diagnosis:
    """The envelope is too wide for a small fault in careful code, so look for one at its level."""
    evidence, errors = faults.evidence, faults.errors
    met: Verdict = "correct" if faults.reading == declared else "convention"
    if errors.close.all():
        return Diagnosis(met, faults)
    if evidence.quantity.margin and not errors.passed.all():  # A rule for ties hides in it too.
        other = Faults(evidence, Matcher(evidence, declared, strict=True).reading())
        if other.errors.close.all():
            return Diagnosis("convention", other)

    def careful(errors: Errors) -> Doubles:
        return CAREFUL_ULPS * evidence.judge.epsilon * abs(errors.exact)

    # A result of 0 is what cancellation leaves, though it follows the formula −exact.
    small = replace(faults, noise=careful).only(
        lambda: faults.errors.signed != -faults.errors.exact
    )
    is_careful = not small.mask[evidence.ordinary].any() and not evidence.quantity.margin
    found = _located(small) if small and is_careful else None
    if found and found.residual and not _is_unrecognised(found.residual):
        return found
    if faults:  # Looking for it has turned up a larger error.
        return _beyond_envelope(faults)
    lost = replace(faults, noise=lambda errors: np.zeros(len(errors.ulps)))
    return Diagnosis(met if faults.errors.passed.all() else "inaccurate", lost)


def _is_unrecognised(residual: Residual) -> bool:
    return any(isinstance(part.factor, float) for part in residual.parts)


def _located(faults: Faults) -> Diagnosis:
    trigger = find_trigger(faults)
    if residual := find_residual(faults, trigger):
        trigger = refine_trigger(faults, residual.expected)
    return Diagnosis("wrong", faults, trigger=trigger, residual=residual)


# The first have a sure sign. The last are tried only if no formula or other input fits.
_OF_RANGE = ranges.underflow, ranges.overflow, ranges.rounded_input
_OF_DIGITS = precision.unstable_method, precision.lower_precision
_LAST = ranges.integer_overflow, precision.short_series


def _excused(faults: Faults, tests: Iterable[Test], found: list[Cause]) -> Faults:
    """The faults that these causes leave. Those that hold are added to `found`."""
    for test in tests:
        if faults and (cause := test(faults)):
            found.append(cause)
            faults = cause.left
    return faults


def _numerical(faults: Faults) -> bool:
    """Whether the faults are slight, as a mistake may be ill-conditioned, or are numerical."""

    def slight(errors: Errors) -> Doubles:
        return errors.envelope + precision.SMALL * np.maximum(abs(errors.exact), 1)

    return not _excused(replace(faults, noise=slight), [*_OF_RANGE, *_OF_DIGITS], [])


def _accounted(faults: Faults) -> Diagnosis:
    """Wrong, with the trigger and with the residual or the other input, where they are found."""
    found = _in_other_units(_with_substitution(_located(faults)))
    if found.substitution and found.trigger and not found.residual:
        return replace(found, trigger=_trigger_of_substitution(found))
    return found


def _beyond_envelope(everything: Faults) -> Diagnosis:
    """Inaccurate if numerical causes leave no fault, and else wrong on those that they leave."""
    causes: list[Cause] = []
    faults, wrong = _excused(everything, _OF_RANGE, causes), None
    if faults and (wrong := _accounted(faults)).residual:
        faults = _excused(wrong.faults, [partial(precision.short_constant, wrong.residual)], causes)
    elif wrong and not wrong.substitution:
        left = _excused(faults, _OF_DIGITS, causes)
        if left and left is not faults:  # A fault may now stand out from the wider noise.
            wrong = _accounted(left)
        is_slip = (
            wrong.residual or wrong.substitution or (wrong.trigger and wrong.trigger.is_isolated)
        )
        faults = left if is_slip else _excused(left, _LAST, causes)
    if wrong and faults:
        return replace(wrong, causes=tuple(causes))
    trigger = wrong.trigger if wrong and len(causes) == 1 else find_trigger(everything)
    everything = replace(everything, reading=faults.reading)
    return Diagnosis("inaccurate", everything, causes=tuple(causes), trigger=trigger)


def _trigger_of_substitution(found: Diagnosis) -> Trigger | None:
    """An exact trigger stands. Otherwise the passes are where the other input agrees."""
    is_exact = found.trigger and found.trigger.exact and len(found.trigger.conditions) == 1
    return found.trigger if is_exact else refine_trigger(found.faults, None)


def _with_substitution(found: Diagnosis) -> Diagnosis:
    """A residual of one term says all. Some other input would often match it by chance."""
    evidence = found.faults.evidence
    if found.residual and len(found.residual.parts) == 1:
        return found
    candidates = other_questions(evidence.quantity, len(evidence.inputs[0]), found.trigger)
    return replace(found, substitution=find_substitution(found.faults, candidates))


def _length(diagnosis: Diagnosis) -> float:
    """How long its account of the fault is."""
    if diagnosis.substitution:
        return 1
    return len(diagnosis.residual.parts) if diagnosis.residual else math.inf


def _in_other_units(found: Diagnosis) -> Diagnosis:
    """A fault on most inputs hides the conventions. Take those that leave the shortest account."""
    evidence = found.faults.evidence
    if found.faults.mask[evidence.ordinary].mean() < 1 / 2:
        return found
    readings = [r for r in evidence.quantity.readings() if not any(v.options for v in r)]
    if scales := tuple(variant for variant in found.reading if not variant.options):
        readings = [scales]
    inputs = [evidence.inputs[row] for row in evidence.ordinary]
    answers = [evidence.answers[row] for row in evidence.ordinary]

    def usual_gap(reading: Reading) -> float:
        return float(np.median(evidence.judge.errors(inputs, answers, reading).gap))

    for reading in readings:
        if _length(found) == 1 or reading == found.reading:
            continue
        # Another unit or sign must bring the answers nearer, and not just shorten a formula.
        is_nearer = bool(found.reading) or usual_gap(reading) < usual_gap(found.reading)
        if is_nearer and (faults := replace(found.faults, reading=reading)):
            other = Diagnosis("wrong", faults, residual=find_residual(faults, None))
            found = min(found, _with_substitution(other), key=_length)
    return found
