"""The inputs that show a diagnosis: a counterexample, and any laws that it breaks."""

import math
from dataclasses import replace

import numpy as np

from exactmdl.exact import Real
from exactmdl.verify.diagnosis import Diagnosis
from exactmdl.verify.diagnosis.faults import Faults, no_noise
from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.inputs.shrinking import shrink, weight
from exactmdl.verify.quantities.laws import Probe, Reals
from exactmdl.verify.quantities.quantity import Reading, scale_of
from exactmdl.verify.reports.counterexample import Counterexample, counterexample, with_state
from exactmdl.verify.subjects.answers import failure_of

# A relative error this large is plain to see. A larger one would be no better as an example, and
# would tend to need a larger input.
PLAIN_ERROR = 0.01
# An example of lost digits is within this factor of the worst, which leaves room to shrink it.
NEAR_WORST = 4
UNEXPLAINED_QUANTILE = 0.9  # An example of an unexplained fault is among the largest tenth.
# An example is so many times its noise if any is, so that rounding is no large part of its error.
CLEAR_FACTOR = 4
# These bound the time: the smallest faults from which the simplest is taken to be shrunk, and the
# smallest of each sign on which the laws are tried.
SHRINK_CANDIDATES = 50
LAW_INPUTS = 200


def broken_laws(diagnosis: Diagnosis) -> tuple[str, ...]:
    """Describe each law of the quantity, such as Kraft's inequality, that the answers break."""
    evidence, reading = diagnosis.faults.evidence, diagnosis.reading
    if diagnosis.verdict in ("correct", "convention") or diagnosis.state:
        return ()
    unscale: Real = 1 / scale_of(reading)

    def exact(arguments: Arguments) -> Reals:
        return evidence.judge.exact(arguments, reading).scaled(unscale).numbers

    def given(arguments: Arguments) -> Reals | None:
        row = evidence.row_of(arguments[: len(evidence.space.kinds)], reading)
        if row is None or not evidence.judge.unscaled(arguments, reading):
            return None
        if failure_of(evidence.answers[row], evidence.judge.exact(arguments, reading)):
            return None
        return evidence.answers[row].scaled(unscale).numbers

    # An answer of the other sign is the likeliest to break a law, however large its input.
    errors = diagnosis.faults.errors
    flipped = (errors.exact + errors.signed) * float(unscale) < 0
    # A law that only rounding breaks would lead the reader away from a wrong formula.
    failed = diagnosis.faults.mask if diagnosis.verdict == "wrong" else errors.failed
    rows = evidence.simplest(failed & flipped)[:LAW_INPUTS]
    rows += evidence.simplest(failed & ~flipped)[:LAW_INPUTS]
    inputs = sorted((evidence.inputs[row] for row in evidence.cheapest(rows)), key=weight)
    probe = Probe(given, exact, inputs)
    return tuple(filter(None, (law(probe) for law in evidence.quantity.laws)))


def _representative(diagnosis: Diagnosis, declared: Reading) -> Faults:
    """Return the faults that show what set the verdict, rather than some lesser error."""
    faults = diagnosis.faults
    if diagnosis.verdict == "inaccurate":
        errors = faults.errors.of(faults.mask)
        if np.isinf(errors.gap).any():
            return _at_least(faults, math.inf)
        return _at_least(faults, min(float(errors.relative.max()) / NEAR_WORST, PLAIN_ERROR))
    if diagnosis.verdict == "convention":
        faults = Faults(faults.evidence, declared)
        if not faults:  # The convention's effect lies within the envelope.
            faults = replace(faults, noise=no_noise)
    elif not (diagnosis.mistake or diagnosis.trigger or diagnosis.residual or diagnosis.state):
        # With no explanation of the errors, the small ones may have another source than the large.
        relative = faults.errors.relative[faults.mask]
        large = float(np.quantile(relative, UNEXPLAINED_QUANTILE, method="lower"))
        faults = _at_least(faults, min(large, PLAIN_ERROR))
    clear = faults.only(lambda: faults.errors.gap > CLEAR_FACTOR * faults.noise(faults.errors))
    return clear if clear else faults


def _at_least(faults: Faults, relative_error: float) -> Faults:
    return faults.only(lambda: faults.errors.relative >= relative_error)


def shrunk_example(diagnosis: Diagnosis, declared: Reading, name: str) -> Counterexample | None:
    """Shrink the simplest input that shows the fault, for as long as it does."""
    if diagnosis.verdict == "correct":
        return None
    evidence, state = diagnosis.faults.evidence, diagnosis.state
    faults = _representative(diagnosis, declared)
    if state:
        arguments = state.arguments
    else:
        # An empty input is the least of all, but shows a reader little.
        nonempty = faults.only(lambda: np.array([case.size > 0 for case in evidence.cases]))
        if nonempty:
            faults = nonempty
        smallest = [evidence.inputs[row] for row in faults.rows[:SHRINK_CANDIDATES]]
        arguments = min(smallest, key=weight)
        if evidence.ask:
            arguments = shrink(arguments, faults.shows)
    answer = evidence.answers[evidence.rows[arguments]]
    exact = evidence.judge.exact(arguments, faults.reading)
    example = counterexample(name, arguments, answer, exact, evidence.judge.tolerance)
    return with_state(example, name, state.before) if state else example
