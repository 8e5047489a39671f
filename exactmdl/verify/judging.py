"""From answers to a report: the verdict, the errors, broken laws and a counterexample."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import get_origin

from exactmdl.exact import Real
from exactmdl.verify.answers import Answer, failure_of
from exactmdl.verify.counterexample import Counterexample, counterexample
from exactmdl.verify.diagnosis import Diagnosis, Judge
from exactmdl.verify.explanation import explain, explain_binary, explain_stop
from exactmdl.verify.laws import Numbers, Probe
from exactmdl.verify.quantity import Case, Quantity, Reading, scale_of
from exactmdl.verify.report import Report, Trial
from exactmdl.verify.sampling import Arguments
from exactmdl.verify.shrinking import shrink, weight
from exactmdl.verify.tolerance import Tolerance

Ask = Callable[[Arguments], Answer | None]


def _form(quantity: Quantity, answers: Iterable[Answer]) -> Quantity:
    """The form of the quantity that has the type of these answers."""
    types = {answer.kind for answer in answers} - {None}
    suits = (form for form in quantity.forms if types == {get_origin(form.returns) or form.returns})
    return next(suits, quantity)


def judge(
    quantity: Quantity,
    cases: Sequence[Case],
    answers: Mapping[Arguments, Answer],
    ask: Ask,
    declared: Reading,
    tolerance: Tolerance,
    name: str = "f",
) -> Report:
    """The report on these answers. `ask` gives further ones, where it can."""
    quantity = _form(quantity, answers.values())
    declared = tuple(variant for variant in declared if variant in quantity.conventions)
    court = Judge(quantity, tolerance)
    answered = [(case, answers[case.arguments]) for case in cases if case.arguments in answers]
    diagnosis = court.diagnose(answered, declared)
    trials = tuple(trial(court, diagnosis.reading, *pair) for pair in answered)
    untried, reach = len(cases) - len(trials), _reach(cases, answers)
    late = next((t for t in trials if answers[t.arguments].late), None)

    def ask_within_reach(arguments: Arguments) -> Answer | None:
        beyond = late and quantity.size(*arguments) > reach
        return answers.get(arguments) if beyond else ask(arguments)

    laws = _broken_laws(court, diagnosis, trials, ask_within_reach)
    in_time = [t for t in trials if t is not late]
    sentences = explain(diagnosis, declared, in_time, court.tolerance, laws)
    if diagnosis.verdict == "wrong" and not diagnosis.mistake and "counts" in quantity.arguments:
        # Many implementations are for bits alone, as Rissanen's Example 1 is.
        binary = [(case, answer) for case, answer in answered if len(case.arguments[0]) == 2]
        if binary and len(binary) < len(answered):
            sentences += explain_binary(court.diagnose(binary, declared))
    return Report(
        quantity,
        diagnosis.verdict,
        " ".join(sentences + explain_stop(late, untried, reach)),
        tuple(variant.name for variant in diagnosis.reading),
        diagnosis.mistake.name if diagnosis.mistake else None,
        laws,
        _counterexample(court, diagnosis, declared, trials, ask_within_reach, name),
        trials,
        untried,
        court.tolerance,
    )


def _reach(cases: Sequence[Case], answers: Mapping[Arguments, Answer]) -> int:
    """The greatest size up to which every input was answered in time."""
    missed = (c.size for c in cases if c.arguments not in answers or answers[c.arguments].late)
    limit = min(missed, default=math.inf)
    return max((case.size for case in cases if case.size < limit), default=0)


def trial(court: Judge, reading: Reading, case: Case, answer: Answer) -> Trial:
    """The error of one answer."""
    exact = court.exact(case.arguments, reading)
    tolerance = court.tolerance
    ulps, absolute, _ = tolerance.error(answer, exact)
    # The rounded error settles most inputs, and an exact comparison the rest.
    in_doubt = tolerance.rel_tol or tolerance.abs_tol or ulps <= tolerance.max_ulps + 1
    passed = ulps <= tolerance.max_ulps or bool(in_doubt and tolerance.passes(answer, exact))
    return Trial(*case, ulps, absolute, passed, None if passed else failure_of(answer, exact))


def _broken_laws(
    court: Judge, diagnosis: Diagnosis, trials: Sequence[Trial], ask: Ask
) -> tuple[str, ...]:
    if diagnosis.verdict in ("correct", "convention"):
        return ()
    unscale: Real = 1 / scale_of(diagnosis.reading)

    def exact(arguments: Arguments) -> Numbers:
        return court.exact(arguments, diagnosis.reading).scaled(unscale).numbers

    def given(arguments: Arguments) -> Numbers | None:
        answer = ask(arguments)
        if answer is None or failure_of(answer, court.exact(arguments, diagnosis.reading)):
            return None
        return answer.scaled(unscale).numbers

    probe = Probe(given, exact, sorted((t.arguments for t in trials if not t.passed), key=weight))
    return tuple(filter(None, (law(probe) for law in court.quantity.laws)))


def _counterexample(
    court: Judge,
    diagnosis: Diagnosis,
    declared: Reading,
    trials: Sequence[Trial],
    ask: Ask,
    name: str,
) -> Counterexample | None:
    """Shrink the simplest failing input. It keeps its kind: a wrong formula is no lost digit."""
    if diagnosis.verdict == "correct":
        return None
    reading = declared if diagnosis.verdict == "convention" else diagnosis.reading

    def gravity(arguments: Arguments) -> int:
        try:
            if not court.quantity.domain(*arguments):
                return 0
            court.exact(arguments)
            exact = court.exact(arguments, reading)
        except Exception:  # Shrinking knows nothing of what a reference takes.
            return 0
        answer = ask(arguments)
        if answer is None or answer.late or court.tolerance.passes(answer, exact):
            return 0
        if failure_of(answer, exact):
            return 2
        lost_digits = diagnosis.verdict != "inaccurate" and court.tolerance.is_close(answer, exact)
        return 1 if lost_digits else 3

    suspects = [t for t in trials if not t.passed or reading != diagnosis.reading]
    start, worst = suspects[0].arguments, 0
    for arguments in sorted((suspect.arguments for suspect in suspects), key=weight):
        if (found := gravity(arguments)) > worst:
            start, worst = arguments, found
        if worst == 3:
            break
    small = shrink(start, lambda arguments: gravity(arguments) >= worst) if worst else start
    answer = ask(small) or Answer()
    return counterexample(name, small, answer, court.exact(small, reading), court.tolerance)
