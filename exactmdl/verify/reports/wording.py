"""A verdict in words."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from exactmdl.verify.diagnosis import Diagnosis
from exactmdl.verify.diagnosis.digits import round_down
from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.diagnosis.ranges import LARGE_INTEGERS
from exactmdl.verify.errors.envelope import terms_of
from exactmdl.verify.errors.evidence import SEARCH, Evidence
from exactmdl.verify.errors.measuring import Mask
from exactmdl.verify.errors.tolerance import Tolerance
from exactmdl.verify.inputs.arguments import leaves, shown
from exactmdl.verify.inputs.regions import Case
from exactmdl.verify.quantities.quantity import Reading
from exactmdl.verify.subjects.answers import failure_of

LAST_INTEGER = 2**53  # Up to here a double holds them all.
TIES = "rounding that flips a tie or a near-tie"


def _under(reading: Reading) -> str:
    names = ", ".join(variant.name for variant in reading)
    meanings = "; ".join(variant.meaning for variant in reading)
    return f', under the convention{"s" * (len(reading) > 1)} "{names}" ({meanings})' * bool(names)


def _regions(evidence: Evidence, mask: Mask) -> str:
    names = dict.fromkeys(evidence.cases[row].region for row in np.flatnonzero(mask).tolist())
    return ", ".join([name for name in names if name != SEARCH] or names)


def past_doubles(faults: Faults) -> bool:
    """Whether it fails only on inputs that hold an integer above 2^53."""
    inputs = (faults.evidence.inputs[row] for row in np.flatnonzero(~faults.errors.close).tolist())
    return all(any(type(x) is int and x > LAST_INTEGER for x in leaves(a)) for a in inputs)


def numerical_cause(diagnosis: Diagnosis) -> tuple[str, str]:
    """The name and the words for what an inaccurate function loses."""
    if diagnosis.causes:
        return diagnosis.causes[0].name, "; and ".join(cause.text for cause in diagnosis.causes)
    evidence, errors = diagnosis.faults.evidence, diagnosis.faults.errors
    quantity, worst = evidence.quantity, int(np.argmax(np.where(errors.close, -1, errors.ulps)))
    arguments = evidence.inputs[worst]
    if past_doubles(diagnosis.faults):
        return "large integers", LARGE_INTEGERS
    if quantity.margin and errors.relative[worst] > 1e-3:
        return "rounding", TIES
    condition = quantity.condition(*arguments) if quantity.condition else 1
    terms = float(terms_of(quantity, [arguments])[0])
    if errors.ulps[worst] > 64 and condition * (1 + terms / abs(errors.exact[worst] or 1)) > 16:
        what = (
            "ill-conditioned data"
            if condition > 16
            else "terms that are far larger than the result"
        )
        return "cancellation", f"cancellation, from {what}"
    return "rounding", "rounding errors that add up"


def _kept(digits: Mapping[int, int], largest: int) -> Iterator[str]:
    def reach(size: int) -> str:
        return "at every size" if size == largest else f"up to about n = {size}"

    if kept := [f"{count} digits {reach(size)}" for count, size in digits.items() if size]:
        yield f"On the inputs tried it keeps {' and '.join(kept)}."
    if lost := [count for count, size in digits.items() if not size]:
        yield f"It does not keep {min(lost)} digits even at the smallest sizes."


def _inaccurate(
    diagnosis: Diagnosis, declared: Reading, digits: Mapping[int, int], recipe: str | None
) -> Iterator[str]:
    evidence, errors = diagnosis.faults.evidence, diagnosis.faults.errors
    yield f"Its formula is right{_under(diagnosis.reading)}."
    yield f"The cause is {numerical_cause(diagnosis)[1]}."
    if trigger := diagnosis.sure_trigger:
        yield f"That shows {'exactly' if trigger.exact else 'only'} when {trigger}."
    numeric = ~errors.passed & np.isfinite(errors.gap)
    if numeric.any() and evidence.judge.tolerance.decisions:
        yield f"It decides {numeric.sum()} inputs wrongly, in: {_regions(evidence, numeric)}."
    elif numeric.any():
        worst = int(np.argmax(np.where(numeric, errors.ulps, -1)))
        ulps, arguments = errors.ulps[worst], shown(evidence.inputs[worst])
        yield f"It loses digits in: {_regions(evidence, numeric)}."
        yield f"The worst error is {ulps:.3g} ulps, at {arguments}."
    yield from _kept(digits, max(case.size for case in evidence.cases))
    if not diagnosis.causes:
        once = ", once its conventions are declared," if diagnosis.reading != declared else ""
        yield f"Every error is within the rounding envelope, so{once} it passes with"
        yield 'accept="rounding" (--accept rounding).'
    if past_doubles(diagnosis.faults):
        yield "It fails only on integers above 2^53. If its language cannot hold them, as with"
        yield f"JavaScript, set max_size={LAST_INTEGER} (--max-size {LAST_INTEGER})."
    if recipe:
        yield f"{recipe} is accurate float code to copy."


def _formula(residual: Any) -> str:
    import sympy

    # In print, a logarithm over log 2 reads better as one to the base 2.
    x, log2 = sympy.Wild("x"), sympy.Function("log2")
    in_bits = residual.replace(sympy.log(x), lambda x: sympy.log(2) * (1 if x == 2 else log2(x)))
    return min(str(in_bits), str(residual), key=len)


def _wrong(diagnosis: Diagnosis, residual: Any) -> Iterator[str]:
    under, trigger, faults = _under(diagnosis.reading), diagnosis.sure_trigger, diagnosis.faults
    if diagnosis.state:
        yield diagnosis.state.text
        return
    if mistake := diagnosis.mistake:
        yield f'It fits the known mistake "{mistake.name}" ({mistake.meaning}){under}.'
        return
    by = "" if residual is None else f", by {_formula(residual)}"
    if trigger:
        where = "on ties" if str(trigger) == "tie" else f"when {trigger}"
        yield f"It is wrong {'exactly' if trigger.exact else 'only'} {where}{by}{under}."
    elif diagnosis.is_general:
        yield f"It is wrong{by}{under}."
    else:
        yield f"It is wrong on {faults.mask.sum()} of {len(faults.mask)} inputs{by}{under}."
    if not (trigger or by or diagnosis.substitution):
        yield "No explanation found: no known mistake, condition or formula fits them all."
    if diagnosis.substitution:
        subject = "It" if diagnosis.is_general else "There it"
        yield f"{subject} returns the exact value {diagnosis.substitution.text}."
    for cause in diagnosis.causes:
        yield f"It also suffers from {cause.text}."


def _failures(diagnosis: Diagnosis) -> Iterator[str]:
    evidence, errors = diagnosis.faults.evidence, diagnosis.faults.errors
    if (failed := np.isinf(errors.signed) & ~errors.passed).any():
        row = evidence.simplest(failed)[0]
        arguments = evidence.inputs[row]
        failure = failure_of(
            evidence.answers[row], evidence.judge.exact(arguments, diagnosis.reading)
        )
        yield (
            f"It gives no finite answer on {failed.sum()} of {len(failed)} inputs, in:"
            f" {_regions(evidence, failed)}. At {shown(arguments)} it {failure}."
        )


def explain(
    diagnosis: Diagnosis,
    declared: Reading,
    residual: Any,
    digits: Mapping[int, int],
    recipe: str | None,
) -> list[str]:
    """The verdict on the answers that came in time, in a few sentences."""
    evidence, reading = diagnosis.faults.evidence, diagnosis.reading
    if diagnosis.verdict == "wrong":
        return [*_wrong(diagnosis, residual), *_failures(diagnosis)]
    if diagnosis.verdict == "inaccurate":
        return [*_inaccurate(diagnosis, declared, digits, recipe), *_failures(diagnosis)]
    agreement = _agreement(evidence.judge.tolerance)
    sentences = [f"It is {agreement} on all {len(evidence.cases)} inputs{_under(reading)}."]
    if diagnosis.verdict == "convention":
        dropped = ", ".join(variant.name for variant in declared if variant not in reading)
        sentences += [f'It does not follow "{dropped}", which was declared.'] * bool(dropped)
        sentences += ["It passes once that is declared."] * bool(reading)
    return sentences


def _agreement(tolerance: Tolerance) -> str:
    return f"in {tolerance}" if tolerance.decisions else f"within {tolerance}"


def explain_timely(reading: Reading, tolerance: Tolerance) -> str:
    """The verdict on a function that was right until it ran out of time."""
    return (
        f"On ordinary inputs it follows the right formula{_under(reading)}. "
        f"Every finite answer is {_agreement(tolerance)}."
    )


def explain_binary(verdict: str, reading: Reading) -> list[str]:
    """What to do about a function that is wrong only on three or more counts."""
    return [
        f'On two counts alone the verdict is "{verdict}"{_under(reading)}. If it is meant only for',
        "those, set where=lambda counts, *rest: len(counts) == 2 (--symbols 2).",
    ]


def explain_stop(late: Sequence[tuple[Case, str | None]], untried: int, reach: int) -> list[str]:
    """Why a check ended early, and what to do. Inputs up to size `reach` were all answered."""
    sentences = [f"The check ended with {untried} inputs untried."] * bool(untried)
    if not late:
        return sentences
    case, failure = late[0]
    # The last answers may have been only just in time. An early stop leaves no reach to go by.
    most = round_down(max(reach // 2, min(reach, 10)) or case.size // 2)
    narrow = f"To judge it on sizes that it can reach, set max_size={most} (--max-size {most})."
    return [
        "It ran out of time, which counts as a failure.",
        f"At {shown(case.arguments)} it {failure}.",
        *sentences,
        *[narrow] * bool(most),
        "To wait longer, raise the timeout.",
    ]
