"""The rule that gives a verdict."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from exactmdl.filters.balls import Doubles
from exactmdl.verify.diagnosis import constants, precision, ranges, series, terms, textbook
from exactmdl.verify.diagnosis.causes import SMALL, Cause
from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.diagnosis.matching import Matcher
from exactmdl.verify.diagnosis.residuals import Residual, find_residual
from exactmdl.verify.diagnosis.rounding import rounding_cause
from exactmdl.verify.diagnosis.state import StateFault, memo
from exactmdl.verify.diagnosis.substitutions import Substitution, find_substitution, other_questions
from exactmdl.verify.diagnosis.triggers import Trigger, far_trigger, find_trigger, refine_trigger
from exactmdl.verify.diagnosis.units import likely_readings
from exactmdl.verify.errors.evidence import Evidence
from exactmdl.verify.errors.measuring import BatchErrors
from exactmdl.verify.quantities.quantity import Reading, Variant

Verdict: TypeAlias = Literal["correct", "convention", "inaccurate", "wrong"]
CauseTest: TypeAlias = Callable[[Faults], Cause | None]

CAREFUL_ULPS = 8  # The noise of code that is careful but for its fault.
ADDED_CONSTANT = "added constant"

# The first have a sure sign. The others are tried only if no formula or other input fits.
OF_FORMULAS = textbook.near_one, textbook.large_exponential, textbook.large_binomial
OF_RANGE = *OF_FORMULAS, ranges.underflow, ranges.overflow, ranges.rounded_input
OF_DIGITS = precision.unstable_method, textbook.sums_of_squares, precision.rounded_results
OF_METHOD = constants.added_constant, series.asymptotic_formula, ranges.integer_overflow
THROUGHOUT = precision.noisy_results, precision.small_throughout
LATER = *OF_DIGITS, *OF_METHOD, series.short_series, *THROUGHOUT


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
    state: StateFault | None = None

    @property
    def reading(self) -> Reading:
        return self.faults.reading

    @property
    def cause(self) -> str | None:
        """The word for it. Beside a wrong formula, a mere loss of digits is not the cause."""
        if found := self.state or self.substitution:
            return found.cause
        if self.residual and self.residual.is_below(constants.LARGEST):
            return ADDED_CONSTANT
        names = [cause.name for cause in self.causes]
        if self.verdict == "wrong":
            names = [name for name in names if name in (ADDED_CONSTANT, "asymptotic formula")]
        return names[0] if names else None

    @property
    def length(self) -> float:
        """How long its account of the fault is."""
        if self.verdict != "wrong":
            return 1 if self.cause else math.inf
        if self.cause:
            return 1
        return len(self.residual.parts) if self.residual else math.inf


@np.errstate(all="ignore")
def diagnose(evidence: Evidence, declared: Reading, state: StateFault | None = None) -> Diagnosis:
    """The first of these that holds:

    1. correct: the declared reading is met on every input.
    2. convention: another reading is.
    3. wrong: a known mistake fits every input.
    4. inaccurate: every error is within the rounding envelope, or has a numerical cause.
    5. wrong.

    A function that keeps state is wrong, and so is one whose small errors follow a formula.
    """
    matcher = Matcher(evidence, declared)
    reading = matcher.reading() if evidence.errors(declared).failed.any() else declared
    faults = Faults(evidence, reading)
    if state:
        return Diagnosis("wrong", faults, state=state)
    if not faults:
        return _within_envelope(faults, declared)
    if all(evidence.answers[row].failure for row in evidence.ordinary):
        return Diagnosis("wrong", faults)
    if not any(map(evidence.is_cheap, faults.rows)):
        return Diagnosis("wrong", faults, trigger=far_trigger(faults))
    if found := _known_mistake(matcher, reading):
        return found
    if state := memo(faults):
        return Diagnosis("wrong", faults, state=state)
    return _in_any_unit(faults)


def _known_mistake(matcher: Matcher, reading: Reading) -> Diagnosis | None:
    """What it leaves must be slight, as a mistake may be ill-conditioned, or be numerical."""
    if not (mistaken := matcher.mistake(reading)):
        return None

    def slight(errors: BatchErrors) -> Doubles:
        return errors.envelope + SMALL * np.maximum(abs(errors.exact), 1)

    rest, own = Faults(matcher.evidence, mistaken), Faults(matcher.evidence, mistaken[:-1])
    own.attack()
    unexplained = replace(rest, noise=slight).excusing(rest.on_empty_input)
    if not own or _excused(unexplained, [*OF_RANGE, *OF_DIGITS], []):
        return None
    telling = own.excusing(lambda: rest.mask)
    if not telling and rest.only(rest.on_empty_input):
        return None
    return Diagnosis("wrong", telling or own, mistake=mistaken[-1])


def _within_envelope(faults: Faults, declared: Reading) -> Diagnosis:
    """The envelope is too wide for a small fault in careful code, so look for one at its level."""
    evidence, errors = faults.evidence, faults.errors
    met: Verdict = "correct" if faults.reading == declared else "convention"
    if not errors.off.any():
        return Diagnosis(met, faults)
    if evidence.quantity.margin and errors.failed.any():  # A rule for ties hides in it too.
        other = Faults(evidence, Matcher(evidence, declared, strict=True).reading())
        if not other.errors.off.any():
            return Diagnosis("convention", other)

    def careful(errors: BatchErrors) -> Doubles:
        return CAREFUL_ULPS * evidence.judge.epsilon * abs(errors.exact)

    # A result of 0 is what cancellation leaves, though it follows the formula −exact.
    small = replace(faults, noise=careful).excusing(
        lambda: faults.errors.signed == -faults.errors.exact
    )
    if small and not small.mask[evidence.ordinary].any() and not evidence.quantity.margin:
        found = _with_residual(small)
        if found.residual and found.residual.is_recognised:
            return found
    if faults:  # Looking for it has turned up a larger error.
        return _account(faults)
    lost = replace(faults, noise=lambda errors: np.zeros(len(errors.ulps)))
    if not (failed := lost.only(lambda: faults.errors.failed)):
        return Diagnosis(met, lost)
    return Diagnosis("inaccurate", failed, causes=(rounding_cause(failed),))


def _in_any_unit(faults: Faults) -> Diagnosis:
    """Conventions and faults are sought together. The reading with the shortest account wins."""
    first, *others = (replace(faults, reading=reading) for reading in likely_readings(faults))
    best = _account(first if first else faults)
    for other in filter(None, others):
        if best.length > 1:
            found = _with_substitution(Diagnosis("wrong", other, residual=find_residual(other)))
            if found.length < best.length:
                best = _account(other)
    return best


def _excused(faults: Faults, tests: Iterable[CauseTest], found: list[Cause]) -> Faults:
    """The faults that these causes leave. Those that hold are added to `found`."""
    for test in tests:
        if faults and (cause := test(faults)):
            found.append(cause)
            faults = cause.left
    return faults


def _account(faults: Faults) -> Diagnosis:
    """Much code has no answer for the empty input. That is wrong, but should hide nothing else."""
    faults.attack()
    empty, others = faults.only(faults.on_empty_input), faults.excusing(faults.on_empty_input)
    if not (empty and others.finite()):
        return _explained(faults)
    found = _explained(others)
    if found.verdict == "inaccurate":
        return replace(_located(empty), causes=found.causes)
    return replace(found, causes=(Cause("empty input", "empty input", others), *found.causes))


def _explained(everything: Faults) -> Diagnosis:
    """Inaccurate if numerical causes leave no fault, and else wrong on those that they leave."""
    causes: list[Cause] = []
    faults = _excused(everything, OF_RANGE, causes)
    found = first = _located(faults) if faults else None
    for test in LATER:
        if not found or found.residual or found.substitution:
            break
        if _suits(test, found.trigger) and (cause := test(found.faults)):
            causes.append(cause)
            if cause.name == ADDED_CONSTANT:
                return replace(found, causes=tuple(causes))
            found = _located(cause.left) if cause.left else None
    if found and (cause := _numerical_residual(found)):
        causes.append(cause)
        found = _located(cause.left) if cause.left else None
    if found:
        return replace(found, causes=tuple(causes))
    trigger = first.trigger if first and faults is everything else find_trigger(everything)
    # Numerical errors fade into the envelope, so a bound that some inputs pass beyond is no line.
    if trigger and trigger.strength == "only":
        trigger = trigger._replace(strength="seen")
    return Diagnosis("inaccurate", everything, causes=tuple(causes), trigger=trigger)


def _suits(test: CauseTest, trigger: Trigger | None) -> bool:
    """A trigger is a line in the code. Noise has none, and no series is for small inputs alone."""
    if not trigger:
        return True
    if test is series.asymptotic_formula:
        return all(condition.side >= 0 for condition in trigger.conditions)
    return test not in THROUGHOUT


def _numerical_residual(found: Diagnosis) -> Cause | None:
    """A residual may itself be a short constant, or the first term that a series leaves out."""
    if not found.residual or found.substitution:
        return None
    if all(part.term in terms.RECIPROCALS for part in found.residual.parts):
        return series.asymptotic_formula(found.faults)
    return precision.short_constant(found.residual, found.faults)


def _located(faults: Faults) -> Diagnosis:
    """Wrong, with the trigger and with the residual or the other input, where they are found."""
    found = _with_substitution(_with_residual(faults))
    is_exact = found.trigger and found.trigger.strength == "exactly"
    if found.substitution and not found.residual and not is_exact:
        # The passes are then where the other input agrees.
        return replace(found, trigger=refine_trigger(faults, None))
    return found


def _with_residual(faults: Faults) -> Diagnosis:
    trigger = find_trigger(faults)
    if residual := find_residual(faults, trigger):
        trigger = refine_trigger(faults, residual.expected)
    return Diagnosis("wrong", faults, trigger=trigger, residual=residual)


def _with_substitution(found: Diagnosis) -> Diagnosis:
    """A residual of one term says all. Some other input would often match it by chance."""
    if found.residual and len(found.residual.parts) == 1:
        return found
    return replace(
        found, substitution=find_substitution(found.faults, other_questions(found.faults))
    )
