"""The inputs that show a diagnosis: a counterexample, and any laws that it breaks."""

import math
from dataclasses import replace

import numpy as np

from exactmdl.exact import Real
from exactmdl.verify.diagnosis import Diagnosis
from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.inputs.shrinking import shrink, weight
from exactmdl.verify.quantities.laws import Probe, Reals
from exactmdl.verify.quantities.quantity import Reading, scale_of
from exactmdl.verify.reports.counterexample import Counterexample, counterexample, with_state
from exactmdl.verify.subjects.answers import failure_of

GRAVE = 0.01  # A relative error that is as telling as any larger one.
LAW_INPUTS = 200


def broken_laws(diagnosis: Diagnosis) -> tuple[str, ...]:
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
    rows = [r for m in (flipped, ~flipped) for r in evidence.simplest(failed & m)[:LAW_INPUTS]]
    inputs = sorted((evidence.inputs[row] for row in evidence.cheapest(rows)), key=weight)
    probe = Probe(given, exact, inputs)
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
    elif not (diagnosis.mistake or diagnosis.trigger or diagnosis.residual or diagnosis.state):
        # With no account of the errors, the small ones may have another source than the large.
        least = min(
            float(np.quantile(faults.errors.relative[faults.mask], 0.9, method="lower")), GRAVE
        )
        faults = faults.only(lambda: faults.errors.relative >= least)
    return faults.only(lambda: faults.errors.gap > 4 * faults.noise(faults.errors)) or faults


def shrunk_example(diagnosis: Diagnosis, declared: Reading, name: str) -> Counterexample | None:
    """Shrink the simplest input that shows the fault, for as long as it does."""
    if diagnosis.verdict == "correct":
        return None
    evidence, state = diagnosis.faults.evidence, diagnosis.state
    faults = _telling(diagnosis, declared)
    if state:
        arguments = state.arguments
    else:
        # An empty input is the least of all, but shows a reader little.
        faults = faults.only(lambda: np.array([case.size > 0 for case in evidence.cases])) or faults
        arguments = min((evidence.inputs[row] for row in faults.rows[:50]), key=weight)
        arguments = shrink(arguments, faults.shows) if evidence.ask else arguments
    answer = evidence.answers[evidence.rows[arguments]]
    exact = evidence.judge.exact(arguments, faults.reading)
    example = counterexample(name, arguments, answer, exact, evidence.judge.tolerance)
    return with_state(example, name, state.before) if state else example
