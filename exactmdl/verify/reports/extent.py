"""The measurements in words: how large the errors are, and how far the check went."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from exactmdl.exact import Real
from exactmdl.filters.balls import Mask
from exactmdl.verify.errors.search import round_down
from exactmdl.verify.errors.tally import Tally
from exactmdl.verify.inputs.arguments import entry_count, shown
from exactmdl.verify.inputs.regions import Case
from exactmdl.verify.quantities.formulas import FormulaQuantity
from exactmdl.verify.reports.report import Report
from exactmdl.verify.subjects.answers import failure_of

NO_DIGIT = 0.1  # A relative error above this leaves none.
MOST_DIGITS = 17
LONGEST_NUMBER = 10**9  # Larger ones are printed with an exponent.


def _digits(relative: float) -> int:
    if not relative:
        return MOST_DIGITS
    return min(math.floor(-math.log10(relative)), MOST_DIGITS) if relative < 1 else 0


def _amount(report: Report, error: float) -> str:
    return f"{error:.2g} {report.quantity.unit(report.measured.reading)}".strip()


def _instance(report: Report, row: int) -> str:
    """What the function does at one input."""
    judge, errors, reading, cases, answers = report.measured
    arguments, exact = cases[row].arguments, errors.exact[row]
    if failure := failure_of(answers[row], judge.exact(arguments, reading)):
        return f"at {shown(arguments)} it {failure}"
    returned = exact + errors.signed[row]
    if len(answers[row].values) == 1:
        returned = float(answers[row].values[0])
    digits = min(max(_digits(errors.relative[row]) + 3, 4), MOST_DIGITS)
    return f"at {shown(arguments)} it returns {returned:.{digits}g} for {exact:.{digits}g}"


def _simplest(report: Report, mask: Mask) -> int:
    cases = report.measured.cases
    rows: list[int] = np.flatnonzero(mask).tolist()
    return min(rows, key=lambda row: cases[row].size + entry_count(cases[row].arguments))


def on_everyday_inputs(report: Report, rows: Mask) -> Iterator[str]:
    errors, where = report.measured.errors.of(rows), "On everyday inputs (sizes up to 10^6"
    has_parameters = any(type(high) is not int for _, high in report.reach.values())
    where += ", parameters from 0.001 to 1000)" if has_parameters else ")"
    finite = errors.of(np.isfinite(errors.absolute))
    if not len(errors.ulps):
        yield "No everyday input was tried."
    elif report.tolerance.decisions:
        wrong = int(errors.off.sum())
        yield f"{where} it decides {wrong or 'none'} of {len(errors.ulps):,} wrongly."
    elif len(finite.ulps) < len(errors.ulps):
        unanswered = len(errors.ulps) - len(finite.ulps)
        yield f"{where} it gives no finite answer to {unanswered:,} of {len(errors.ulps):,}."
        if len(finite.ulps):
            yield f"Its largest error on the others is {_amount(report, finite.absolute.max())}."
    elif not errors.absolute.any():
        yield f"{where} it is exact."
    else:
        usual, worst = (_digits(float(f(errors.relative))) for f in (np.median, np.max))
        kept = f"{usual} digits" if usual != 1 else "1 digit"
        yield f"{where} it usually keeps {kept}" + (
            "." if worst == usual else f", and at worst {worst or 'none'}."
        )
        yield f"Its largest error there is {_amount(report, errors.absolute.max())}."


def tolerated_losses(report: Report) -> Iterator[str]:
    """Where `accept="rounding"` has passed an answer that is of no use."""
    errors = report.measured.errors
    lost = errors.passed & errors.off & (errors.relative > NO_DIGIT)
    if lost.any() and report.tolerance.decisions:
        case = report.measured.cases[_simplest(report, lost)]
        yield f"Rounding flips some decisions that pass, as at {shown(case.arguments)}."
    elif lost.any():
        # A result near 0 has no digits to lose, so show a larger one if there is one.
        large = lost & (abs(errors.exact) >= 1)
        instance = _instance(report, _simplest(report, large if large.any() else lost))
        yield f"On some inputs that pass, rounding leaves no digit: {instance}."


def at_the_extremes(report: Report) -> Iterator[str]:
    errors = report.measured.errors
    numeric = errors.failed & np.isfinite(errors.gap)
    if report.verdict == "inaccurate" and numeric.any() and not report.tolerance.decisions:
        worst = int(np.argmax(np.where(numeric, errors.relative, -1)))
        kept = _digits(errors.relative[worst])
        digits = "no digit" if not kept else f"{kept} digit" if kept == 1 else f"{kept} digits"
        yield f"Its worst finite answer keeps {digits}: {_instance(report, worst)}."
    largest = max(case.size for case in report.measured.cases)
    kept_to = [
        f"{count} digits "
        + ("at every size" if size == largest else f"up to about size {_number(size)}")
        for count, size in report.digits.items()
        if size
    ]
    if kept_to:
        yield f"On the inputs tried with everyday parameters, it keeps {' and '.join(kept_to)}."
    is_late = np.array([answer.late for answer in report.measured.answers], bool)
    if (failed := errors.failed & np.isinf(errors.gap) & ~is_late).any():
        instance = _instance(report, _simplest(report, failed))
        yield f"It gives no finite answer on {failed.sum():,} of {len(failed):,} inputs."
        yield f"{instance[0].upper()}{instance[1:]}."
    for law in report.broken_laws:
        yield f"It breaks a law: {law}." if report.verdict == "wrong" else f"Note that {law}."


def out_of_time(report: Report, reach: int) -> Iterator[str]:
    """Why a check ended early, and what to do. Inputs up to size `reach` were all answered."""
    late = [row for row, answer in enumerate(report.measured.answers) if answer.late]
    if late:
        yield f"It ran out of time, which counts as a failure: {_instance(report, late[0])}."
        # The last answers may have been only just in time. An early stop leaves no reach to go by.
        size = report.measured.cases[late[0]].size
        if most := round_down(max(reach // 2, min(reach, 10)) or size // 2):
            yield f"To judge it on sizes within its reach, set max_size={most} (--max-size {most})."
        yield "To wait longer, raise the timeout."
    if report.untried:
        yield f"The check ended with {report.untried:,} inputs untried."


def of_the_reference(report: Report, is_cut_short: bool) -> Iterator[str]:
    yield from report.quantity.caveats()
    if is_cut_short:
        largest = max(case.size for case in report.measured.cases)
        yield (
            f"The reference is too slow for sizes above {_number(largest)}, so none was tried."
            " One that adds log-gammas goes further than one that multiplies or loops."
        )


def _number(x: Any) -> str:
    return f"{int(x):,}" if x % 1 == 0 and abs(x) < LONGEST_NUMBER else f"{Real(x):.2g}"


def coverage(report: Report) -> Iterator[str]:
    spans = (
        f"{name} from {_number(low)} to {_number(high)}"
        for name, (low, high) in report.reach.items()
    )
    yield f"The inputs have {', '.join(spans)}. Nothing is known beyond that."


def left_out(report: Report, declined: int) -> Iterator[str]:
    reasons = {
        "that the reference has no value for": report.refused,
        "that it was too slow for (a larger timeout tries more)": report.skipped - declined,
        "that it declined as too large or inexact": declined,
    }
    if parts := [f"{count:,} {reason}" for reason, count in reasons.items() if count]:
        yield f"Inputs left out: {'; '.join(parts)}."


def why_refused(report: Report, refused: Sequence[Case]) -> Iterator[str]:
    """A slip in a user's reference would otherwise pass for a gap in its domain."""
    if refused and isinstance(report.quantity, FormulaQuantity):
        values = report.quantity.values
        slips = (case.arguments for case in refused if values.is_slip(case.arguments))
        arguments = next(slips, refused[len(refused) // 2].arguments)
        reason = values.why_not(arguments)
        yield f"At {shown(arguments)}, for one, the reference {reason}."


def of_a_sweep(report: Report, tally: Tally, untried: int) -> Iterator[str]:
    tried = "The sweep stopped after" if untried else "It was tried on all"
    failures = f", and fails on {tally.failed:,}" if tally.failed else ""
    yield f"{tried} {tally.inputs:,} inputs of the domain{failures}."
    if tally.refused:
        yield f"The reference has no value for {tally.refused:,} more, which are left out."
    if tally.worst:
        error = "Its worst finite error" if tally.unbounded else "Its worst error"
        is_lost = tally.worst_ulps * report.tolerance.epsilon >= 1
        size = "leaves no digit" if is_lost else f"is {tally.worst_ulps:.3g} ulps"
        yield f"{error} {size}, at {shown(tally.worst)}."
    if report:
        if report.certified:
            yield f"That proves it correct there, to {report.tolerance}."
        else:
            yield f"It agrees with the reference there, to {report.tolerance}."
        yield from report.quantity.caveats()
        yield from tolerated_losses(report)
    else:
        yield "The rest is from a sample with the telling failures."
