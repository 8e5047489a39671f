"""The rule that gives a verdict, and the order in which explanations are tried.

The *faults* are the inputs whose errors need explaining. An explanation is a known mistake, a
numerical *cause*, a *residual* (a formula for the error), a *substitution* (another question that
the function answers), or state. A *trigger* says on which inputs the faults lie.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from exactmdl.filters.balls import Doubles
from exactmdl.verify.diagnosis import constants, precision, ranges, series, terms, textbook
from exactmdl.verify.diagnosis.causes import SMALL, Cause
from exactmdl.verify.diagnosis.faults import Faults, no_noise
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

# The noise of code that is careful but for its fault. It is twice the default tolerance. With less,
# the code's own roundings would spoil the fit of a residual.
CAREFUL_ULPS = 8
ADDED_CONSTANT = "added constant"

# These causes have an unmistakable symptom, and are tested first.
RANGE_TESTS = (
    textbook.near_one,
    textbook.large_exponential,
    textbook.large_binomial,
    ranges.underflow,
    ranges.overflow,
    ranges.rounded_input,
)
DIGIT_TESTS = precision.unstable_method, textbook.sums_of_squares, precision.rounded_results
NOISE_TESTS = precision.noisy_results, precision.small_throughout
# These are tested, in this order, only if no residual or substitution fits.
LATER_TESTS = (
    *DIGIT_TESTS,
    constants.added_constant,
    series.asymptotic_formula,
    ranges.integer_overflow,
    series.short_series,
    *NOISE_TESTS,
)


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
        """The report's word for the cause. Beside a wrong formula, a loss of digits is not it."""
        if self.state:
            return self.state.cause
        if self.substitution:
            return self.substitution.cause
        if self.residual and self.residual.is_below(constants.LARGEST):
            return ADDED_CONSTANT
        names = [cause.name for cause in self.causes]
        if self.verdict == "wrong":
            names = [name for name in names if name in (ADDED_CONSTANT, "asymptotic formula")]
        return names[0] if names else None

    @property
    def explanation_length(self) -> float:
        """1 for a cause, the number of terms for a residual, and infinite with neither."""
        if self.cause:
            return 1
        if self.verdict == "wrong" and self.residual:
            return len(self.residual.parts)
        return math.inf


@np.errstate(all="ignore")
def diagnose(evidence: Evidence, declared: Reading, state: StateFault | None = None) -> Diagnosis:
    """Return the first of these verdicts that holds, with its grounds:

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
    """Find a known mistake that fits every input.

    The errors that it leaves must be slight, as a mistake may be ill-conditioned, or be numerical.
    """
    mistaken = matcher.mistake(reading)
    if not mistaken:
        return None

    def slight(errors: BatchErrors) -> Doubles:
        return errors.envelope + SMALL * np.maximum(abs(errors.exact), 1)

    conventions, mistake = mistaken[:-1], mistaken[-1]
    faults = Faults(matcher.evidence, conventions)
    faults.try_variations()
    if not faults:
        return None
    misfits = Faults(matcher.evidence, mistaken)  # Where the function differs from the mistake.
    serious = replace(misfits, noise=slight).without(misfits.on_empty_input)
    _, unexplained = _causes(serious, [*RANGE_TESTS, *DIGIT_TESTS])
    if unexplained:
        return None
    explained = faults.without(lambda: misfits.mask)
    if explained:
        return Diagnosis("wrong", explained, mistake=mistake)
    if misfits.only(misfits.on_empty_input):
        return None
    return Diagnosis("wrong", faults, mistake=mistake)


def _within_envelope(faults: Faults, declared: Reading) -> Diagnosis:
    """Give the verdict on a function with no error beyond the rounding envelope."""
    evidence, errors = faults.evidence, faults.errors
    passing: Verdict = "correct" if faults.reading == declared else "convention"
    if not errors.off.any():
        return Diagnosis(passing, faults)
    if evidence.quantity.margin and errors.failed.any():  # A rule for ties hides in the envelope.
        other = Faults(evidence, Matcher(evidence, declared, strict=True).reading())
        if not other.errors.off.any():
            return Diagnosis("convention", other)
    if found := _small_formula_fault(faults):
        return found
    if faults:  # Looking for that has turned up a larger error.
        return _explain(faults)
    inexact = replace(faults, noise=no_noise)
    failed = inexact.only(lambda: faults.errors.failed)
    if not failed:
        return Diagnosis(passing, inexact)
    return Diagnosis("inaccurate", failed, causes=(rounding_cause(failed),))


def _small_formula_fault(faults: Faults) -> Diagnosis | None:
    """Look for a residual at the level of careful code, for which the envelope is too wide."""
    evidence = faults.evidence

    def careful(errors: BatchErrors) -> Doubles:
        return CAREFUL_ULPS * evidence.judge.epsilon * abs(errors.exact)

    # A result of 0 is what cancellation leaves, though it follows the formula −exact.
    nonzero = faults.without(lambda: faults.errors.signed == -faults.errors.exact)
    small = replace(nonzero, noise=careful)
    if not small or small.mask[evidence.ordinary].any() or evidence.quantity.margin:
        return None
    found = _with_residual(small)
    return found if found.residual and found.residual.is_recognised else None


def _in_any_unit(faults: Faults) -> Diagnosis:
    """Seek conventions and faults together. The reading with the shortest explanation wins."""
    first, *others = (replace(faults, reading=reading) for reading in likely_readings(faults))
    best = _explain(first if first else faults)
    for other in others:
        if other and best.explanation_length > 1:
            found = _with_substitution(Diagnosis("wrong", other, residual=find_residual(other)))
            if found.explanation_length < best.explanation_length:
                best = _explain(other)
    return best


def _causes(faults: Faults, tests: Iterable[CauseTest]) -> tuple[list[Cause], Faults]:
    """Apply each test to the faults that are left. Return the causes found, and what they leave."""
    causes = []
    for test in tests:
        if not faults:
            break
        if cause := test(faults):
            causes.append(cause)
            faults = cause.unexplained
    return causes, faults


def _explain(faults: Faults) -> Diagnosis:
    """Explain the faults, with those on the empty input set apart.

    Much code has no answer for the empty input. That is wrong, but should hide nothing else.
    """
    faults.try_variations()
    empty, others = faults.only(faults.on_empty_input), faults.without(faults.on_empty_input)
    if not (empty and others.finite()):
        return _inaccurate_or_wrong(faults)
    found = _inaccurate_or_wrong(others)
    if found.verdict == "inaccurate":
        return replace(_located(empty), causes=found.causes)
    return replace(found, causes=(Cause("empty input", "empty input", others), *found.causes))


def _inaccurate_or_wrong(faults: Faults) -> Diagnosis:
    """Return "inaccurate" if numerical causes leave no fault, and else "wrong" on those left."""
    causes, left = _causes(faults, RANGE_TESTS)
    # `wrong` is the diagnosis of the faults that no cause so far explains, or None if none is left.
    wrong = first = _located(left) if left else None
    for test in LATER_TESTS:
        if not wrong or wrong.residual or wrong.substitution:
            break
        if not _suits(test, wrong.trigger):
            continue
        if cause := test(wrong.faults):
            causes.append(cause)
            if cause.name == ADDED_CONSTANT:
                return replace(wrong, causes=tuple(causes))
            wrong = _located(cause.unexplained) if cause.unexplained else None
    if wrong and (cause := _numerical_residual(wrong)):
        causes.append(cause)
        wrong = _located(cause.unexplained) if cause.unexplained else None
    if wrong:
        return replace(wrong, causes=tuple(causes))
    trigger = first.trigger if first and left is faults else find_trigger(faults)
    # Numerical errors fade into the envelope, so a bound that some inputs pass beyond is not sharp.
    if trigger and trigger.strength == "only":
        trigger = trigger._replace(strength="seen")
    return Diagnosis("inaccurate", faults, causes=tuple(causes), trigger=trigger)


def _suits(test: CauseTest, trigger: Trigger | None) -> bool:
    """Whether the cause could have this trigger.

    A trigger is a branch in the code. Noise has none, and no series is for small inputs alone.
    """
    if not trigger:
        return True
    if test is series.asymptotic_formula:
        return all(condition.side >= 0 for condition in trigger.conditions)
    return test not in NOISE_TESTS


def _numerical_residual(found: Diagnosis) -> Cause | None:
    """Test whether the residual is a short constant, or the first term that a series leaves out."""
    if not found.residual or found.substitution:
        return None
    if all(part.term in terms.RECIPROCALS for part in found.residual.parts):
        return series.asymptotic_formula(found.faults)
    return precision.short_constant(found.residual, found.faults)


def _located(faults: Faults) -> Diagnosis:
    """Return "wrong", with whichever of a trigger, a residual and a substitution are found."""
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
    """Add any substitution that fits.

    A residual of one term needs none, and some other input would often match it by chance.
    """
    if found.residual and len(found.residual.parts) == 1:
        return found
    substitution = find_substitution(found.faults, other_questions(found.faults))
    return replace(found, substitution=substitution)
