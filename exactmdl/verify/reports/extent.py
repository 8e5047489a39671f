"""The measurements in words: how large the errors are, and how far the check went."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from exactmdl.exact import Real
from exactmdl.exact.machine_numbers import ROUND_TRIP_DIGITS
from exactmdl.filters.balls import Mask
from exactmdl.verify.errors.search import round_down
from exactmdl.verify.errors.tally import Tally
from exactmdl.verify.inputs.arguments import entry_count, shown
from exactmdl.verify.inputs.regions import Case
from exactmdl.verify.quantities.formulas import FormulaQuantity
from exactmdl.verify.reports.report import Report
from exactmdl.verify.subjects.answers import failure_of

NO_DIGIT = 0.1  # A relative error above this leaves none.
MOST_DIGITS = ROUND_TRIP_DIGITS["binary64"]
# A returned and an exact value are shown to a few digits past those that they share, so that the
# difference can be read, and never so short that they look like round numbers.
EXTRA_DIGITS, FEWEST_DIGITS = 3, 4
LONGEST_NUMBER = 10**9  # Larger ones are hard to read in full, and are printed with an exponent.
# The size to suggest after a timeout is half of what was reached, but is not halved below this,
# where too few inputs would be left.
SMALL_REACH = 10


def _digits(relative: float) -> int:
    """Return how many digits a relative error leaves right."""
    if not relative:
        return MOST_DIGITS
    return min(math.floor(-math.log10(relative)), MOST_DIGITS) if relative < 1 else 0


def _digits_text(count: int) -> str:
    return "1 digit" if count == 1 else f"{count} digits"


def _amount(report: Report, error: float) -> str:
    return f"{error:.2g} {report.quantity.unit(report.measured.reading)}".strip()


def _instance(report: Report, row: int) -> str:
    """Say what the function does at one input."""
    judge, errors, reading, cases, answers = report.measured
    arguments, exact = cases[row].arguments, errors.exact[row]
    if failure := failure_of(answers[row], judge.exact(arguments, reading)):
        return f"at {shown(arguments)} it {failure}"
    returned = exact + errors.signed[row]
    if len(answers[row].values) == 1:
        returned = float(answers[row].values[0])
    digits = min(max(_digits(errors.relative[row]) + EXTRA_DIGITS, FEWEST_DIGITS), MOST_DIGITS)
    return f"at {shown(arguments)} it returns {returned:.{digits}g} for {exact:.{digits}g}"


def _simplest(report: Report, mask: Mask) -> int:
    cases = report.measured.cases
    rows: list[int] = np.flatnonzero(mask).tolist()
    return min(rows, key=lambda row: cases[row].size + entry_count(cases[row].arguments))


def on_everyday_inputs(report: Report, rows: Mask) -> Iterator[str]:
    """Say how large the errors are on these rows, the everyday ones."""
    errors = report.measured.errors.of(rows)
    has_parameters = any(type(high) is not int for _, high in report.reach.values())
    parameters = ", parameters from 0.001 to 1000" if has_parameters else ""
    where = f"On everyday inputs (sizes up to 10^6{parameters})"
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
        usual = _digits(float(np.median(errors.relative)))
        worst = _digits(float(np.max(errors.relative)))
        at_worst = "" if worst == usual else f", and at worst {worst or 'none'}"
        yield f"{where} it usually keeps {_digits_text(usual)}{at_worst}."
        yield f"Its largest error there is {_amount(report, errors.absolute.max())}."


def tolerated_losses(report: Report) -> Iterator[str]:
    """Say where `accept="rounding"` has passed an answer that is of no use."""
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
    """Say how bad the worst answers are, and which laws they break."""
    yield from _worst_finite_answer(report)
    yield from _sizes_that_keep_digits(report)
    yield from _unanswered(report)
    for law in report.broken_laws:
        yield f"It breaks a law: {law}." if report.verdict == "wrong" else f"Note that {law}."


def _worst_finite_answer(report: Report) -> Iterator[str]:
    errors = report.measured.errors
    numeric = errors.failed & np.isfinite(errors.gap)
    if report.verdict == "inaccurate" and numeric.any() and not report.tolerance.decisions:
        worst = int(np.argmax(np.where(numeric, errors.relative, -1)))
        kept = _digits(errors.relative[worst])
        digits = _digits_text(kept) if kept else "no digit"
        yield f"Its worst finite answer keeps {digits}: {_instance(report, worst)}."


def _sizes_that_keep_digits(report: Report) -> Iterator[str]:
    largest = max(case.size for case in report.measured.cases)
    kept = []
    for count, size in report.digits.items():
        if size:
            extent = "at every size" if size == largest else f"up to about size {_number(size)}"
            kept.append(f"{count} digits {extent}")
    if kept:
        yield f"On the inputs tried with everyday parameters, it keeps {' and '.join(kept)}."


def _unanswered(report: Report) -> Iterator[str]:
    errors = report.measured.errors
    is_late = np.array([answer.late for answer in report.measured.answers], bool)
    failed = errors.failed & np.isinf(errors.gap) & ~is_late
    if failed.any():
        instance = _instance(report, _simplest(report, failed))
        yield f"It gives no finite answer on {failed.sum():,} of {len(failed):,} inputs."
        yield f"{instance[0].upper()}{instance[1:]}."


def out_of_time(report: Report, reach: int) -> Iterator[str]:
    """Say why a check ended early, and what to do. All inputs up to size `reach` were answered."""
    late = [row for row, answer in enumerate(report.measured.answers) if answer.late]
    if late:
        yield f"It ran out of time, which counts as a failure: {_instance(report, late[0])}."
        if reach:  # The last answers may have been only just in time.
            most = round_down(max(reach // 2, min(reach, SMALL_REACH)))
        else:  # An early stop leaves no reach to go by.
            most = round_down(report.measured.cases[late[0]].size // 2)
        if most:
            yield f"To judge it on sizes within its reach, set max_size={most} (--max-size {most})."
        yield "To wait longer, raise the timeout."
    if report.untried:
        yield f"The check ended with {report.untried:,} inputs untried."


def reference_limits(report: Report, is_cut_short: bool) -> Iterator[str]:
    """Say what limits the reference puts on the check."""
    yield from report.quantity.caveats()
    if is_cut_short:
        largest = max(case.size for case in report.measured.cases)
        yield (
            f"The reference is too slow for sizes above {_number(largest)}, so none was tried."
            " One that adds log-gammas goes further than one that multiplies or loops."
        )


def _number(x: float | Fraction) -> str:
    is_short_integer = x % 1 == 0 and -LONGEST_NUMBER < x < LONGEST_NUMBER
    return f"{int(x):,}" if is_short_integer else f"{Real(x):.2g}"


def coverage(report: Report) -> Iterator[str]:
    """Say over what range each size and parameter was tried."""
    spans = (
        f"{name} from {_number(low)} to {_number(high)}"
        for name, (low, high) in report.reach.items()
    )
    yield f"The inputs have {', '.join(spans)}. Nothing is known beyond that."


def left_out(report: Report, declined: int) -> Iterator[str]:
    """Say how many inputs were left out, and why."""
    reasons = {
        "that the reference has no value for": report.refused,
        "that it was too slow for (a larger timeout tries more)": report.skipped - declined,
        "that it declined as too large or inexact": declined,
    }
    if parts := [f"{count:,} {reason}" for reason, count in reasons.items() if count]:
        yield f"Inputs left out: {'; '.join(parts)}."


def why_refused(report: Report, refused: Sequence[Case]) -> Iterator[str]:
    """Show why a user's reference refused an input, lest a slip pass for a gap in its domain."""
    if refused and isinstance(report.quantity, FormulaQuantity):
        values = report.quantity.values
        slips = (case.arguments for case in refused if values.is_slip(case.arguments))
        arguments = next(slips, refused[len(refused) // 2].arguments)
        reason = values.why_not(arguments)
        yield f"At {shown(arguments)}, for one, the reference {reason}."


def sweep_summary(report: Report, tally: Tally, untried: int) -> Iterator[str]:
    """Say how many inputs a sweep tried, its worst error, and what that proves."""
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
