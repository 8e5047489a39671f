"""Faults of the call rather than of the function, such as arguments in the wrong order.

They raise InvalidInput, and make no verdict.
"""

import inspect
from collections.abc import Callable, Sequence
from itertools import permutations

import numpy as np

from exactmdl.exact import InvalidInput, brief
from exactmdl.verify.diagnosis.matching import Matcher
from exactmdl.verify.errors.evidence import Evidence, spread
from exactmdl.verify.errors.measuring import Judge
from exactmdl.verify.inputs.arguments import shown
from exactmdl.verify.inputs.regions import ORDINARY, Case
from exactmdl.verify.quantities.quantity import Quantity, Reading
from exactmdl.verify.references import takes_arguments
from exactmdl.verify.runs.pipeline import Run, form_of
from exactmdl.verify.subjects.answers import Answer
from exactmdl.verify.subjects.function import Runner, TimedAdapter
from exactmdl.verify.subjects.given import given_case

# The most arguments whose other orders are tried. Four have 23 other orders, and five have 119.
MOST_REORDERED = 4
# The inputs on which each order is tried. With very few, a wrong order could fit by chance.
ORDER_SAMPLE = 12
# Other orders are tried only if this share of the answers is wrong. A function that is mostly right
# has another fault.
LEAST_WRONG_SHARE = 1 / 2


def arity_of(function: Callable[..., object], quantity: Quantity) -> int:
    """Return how many of the quantity's arguments the function takes. It may lack optional ones."""
    if not callable(function):
        raise InvalidInput(f"function is {brief(function)}, which cannot be called.")
    most = len(quantity.arguments)
    try:
        signature = inspect.signature(function)
    except ValueError:  # Some compiled functions have none.
        return most
    for arity in reversed(range(most - quantity.optional, most + 1)):
        if takes_arguments(signature, arity):
            return arity
    raise InvalidInput(
        f"The function takes {signature}, but it will be called as {quantity.signature}. "
        "Wrap it in a function that takes those arguments."
    )


def first_calls(runner: Runner, judge: Judge, cases: Sequence[Case], declared: Reading) -> Judge:
    """Ask for these cases, and return the judge for the type of answer that comes back.

    Raise InvalidInput if the call is at fault. The order of the arguments is tested on the ordinary
    cases first, since large arguments in the wrong places may hang.
    """
    cases = _with_references(judge, cases, declared)
    ordinary = [case for case in cases if case.region == ORDINARY]
    runner.run(ordinary)
    _check_order(runner, _judge_of_answers(runner, judge), ordinary)
    runner.run(cases)
    _check_some_call_returned(runner, judge.quantity)
    return _judge_of_answers(runner, judge)


def _with_references(judge: Judge, cases: Sequence[Case], declared: Reading) -> list[Case]:
    """Return the cases that the reference has a value for. Raise if none of them is ordinary."""
    ordinary = [case for case in cases if case.region == ORDINARY] or cases
    if not any(judge.unscaled(case.arguments, declared) for case in reversed(ordinary)):
        try:
            given_case(judge.quantity, ordinary[-1].arguments, declared)  # It raises the reason.
        except InvalidInput as error:
            raise InvalidInput(f"No ordinary input can be compared. {error}") from error
    return judge.with_values(cases, declared)


def _judge_of_answers(runner: Runner, judge: Judge) -> Judge:
    """Return the judge of the form of the quantity that has the type of the answers so far."""
    form = form_of(judge.quantity, runner.answers.values())
    return judge if form is judge.quantity else Judge(form, judge.tolerance)


def _check_some_call_returned(runner: Runner, quantity: Quantity) -> None:
    failures = [answer.failure or "" for answer in runner.answers.values()]
    if len(failures) > 1 and all(failure.startswith("raised") for failure in failures):
        raise InvalidInput(
            f"The function raises on every input, so the call is at fault. It is called as "
            f"{quantity.signature}, and at {shown(next(iter(runner.answers)))} it {failures[0]}. "
            "Check the order and the types of its arguments."
        )


@np.errstate(all="ignore")
def _wrong_share(evidence: Evidence) -> float:
    """Return the share of answers that are wrong beyond rounding, under the best conventions."""
    errors = evidence.errors(Matcher(evidence, ()).reading())
    return float(errors.beyond(errors.envelope).mean())


@np.errstate(all="ignore")
def _is_known_mistake(evidence: Evidence) -> bool:
    matcher = Matcher(evidence, ())
    return bool(matcher.mistake(matcher.reading()))


def _is_right_in_order(
    runner: Runner, judge: Judge, cases: Sequence[Case], order: Sequence[int]
) -> bool:
    """Tell whether every answer is right, up to rounding, with the arguments in this order."""
    answers: list[Answer] = []
    for case in cases:
        answer = runner.repeat(tuple(case.arguments[i] for i in order))
        if answer is None or not answer.is_finite:
            return False
        answers.append(answer)
    judge_of_form = Judge(form_of(judge.quantity, answers), judge.tolerance)
    return _wrong_share(Evidence(judge_of_form, cases, answers)) == 0


def _check_order(runner: Runner, judge: Judge, ordinary: Sequence[Case]) -> None:
    """Raise if the function has the quantity's formula only once its arguments are reordered."""
    quantity = judge.quantity
    cases = [ordinary[i] for i in spread(range(len(ordinary)), ORDER_SAMPLE)]
    as_called = Run(runner, judge, (), cases).evidence()
    if not as_called.cases:
        return
    names = list(quantity.arguments)[: len(as_called.inputs[0])]
    if not 1 < len(names) <= MOST_REORDERED or _wrong_share(as_called) < LEAST_WRONG_SHARE:
        return
    types = [quantity.arguments[name] for name in names]
    _, *other_orders = permutations(range(len(names)))
    for order in other_orders:
        if isinstance(runner.function, TimedAdapter) and [types[i] for i in order] != types:
            continue  # A line of another shape could put a program out of step.
        if _is_right_in_order(runner, judge, cases, order) and not _is_known_mistake(as_called):
            taken = ", ".join(names[i] for i in order)
            raise InvalidInput(
                f"The function takes its arguments in the order ({taken}), but it is called "
                f"as {quantity.signature}. Wrap it in a function that swaps them."
            )
    runner.late_optional.clear()  # Those were no inputs of the quantity.
    runner.start_stage()
