"""Faults of the call rather than of the function. They raise, and make no verdict."""

import inspect
from collections.abc import Callable, Sequence
from itertools import permutations
from typing import Any

import numpy as np

from exactmdl.exact import InvalidInput, brief
from exactmdl.verify.diagnosis.matching import Matcher
from exactmdl.verify.errors.evidence import Evidence, spread
from exactmdl.verify.errors.measuring import Judge
from exactmdl.verify.inputs.arguments import shown
from exactmdl.verify.inputs.regions import ORDINARY, Case
from exactmdl.verify.quantities.quantity import Quantity, Reading
from exactmdl.verify.runs.pipeline import Run, form_of
from exactmdl.verify.subjects.function import Runner, Timed
from exactmdl.verify.subjects.given import given_case

MOST_REORDERED = 4  # arguments
ORDER_SAMPLE = 12


def arity_of(function: Callable[..., Any], quantity: Quantity) -> int:
    """How many of the quantity's arguments the function takes."""
    if not callable(function):
        raise InvalidInput(f"function is {brief(function)}, which cannot be called.")
    most = len(quantity.arguments)
    try:
        signature = inspect.signature(function)
    except ValueError:  # Some compiled functions have none.
        return most
    for arity in range(most, most - quantity.optional - 1, -1):
        try:
            signature.bind(*range(arity))
        except TypeError:
            continue
        return arity
    raise InvalidInput(
        f"The function takes {signature}, but it will be called as {quantity.signature}. "
        "Wrap it in a function that takes those arguments."
    )


def _with_references(judge: Judge, cases: Sequence[Case], declared: Reading) -> list[Case]:
    """The cases that the reference has a value for. If none is ordinary, it is at fault itself."""
    ordinary = [case for case in cases if case.region == ORDINARY] or cases
    if not any(judge.unscaled(case.arguments, declared) for case in reversed(ordinary)):
        try:
            given_case(judge.quantity, ordinary[-1].arguments, declared)
        except InvalidInput as error:
            raise InvalidInput(f"No ordinary input can be compared. {error}") from error
    return judge.with_values(cases, declared)


def first_calls(runner: Runner, judge: Judge, cases: Sequence[Case], declared: Reading) -> Judge:
    """Ask for these cases, and return the judge of such answers, unless the call is at fault.

    The order is tested on the ordinary cases, since large arguments in the wrong places may hang.
    """
    quantity = judge.quantity

    def judge_of_form() -> Judge:
        form = form_of(quantity, runner.answers.values())
        return judge if form is quantity else Judge(form, judge.tolerance)

    cases = _with_references(judge, cases, declared)
    ordinary = [case for case in cases if case.region == ORDINARY]
    runner.run(ordinary)
    _check_order(runner, judge_of_form(), ordinary)
    runner.run(cases)
    failures = [answer.failure or "" for answer in runner.answers.values()]
    if len(failures) > 1 and all(failure.startswith("raised") for failure in failures):
        raise InvalidInput(
            f"The function raises on every input, so the call is at fault. It is called as "
            f"{quantity.signature}, and at {shown(next(iter(runner.answers)))} it {failures[0]}. "
            "Check the order and the types of its arguments."
        )
    return judge_of_form()


@np.errstate(all="ignore")
def _missed(evidence: Evidence) -> float:
    """The share of the answers that the best reading leaves beyond rounding."""
    errors = evidence.errors(Matcher(evidence, ()).reading())
    return float(errors.beyond(errors.envelope).mean())


@np.errstate(all="ignore")
def _is_known_mistake(evidence: Evidence) -> bool:
    matcher = Matcher(evidence, ())
    return bool(matcher.mistake(matcher.reading()))


def _check_order(runner: Runner, judge: Judge, ordinary: Sequence[Case]) -> None:
    """Raise if the function has the quantity's formula only once its arguments are reordered."""
    quantity = judge.quantity
    cases = [ordinary[i] for i in spread(range(len(ordinary)), ORDER_SAMPLE)]
    given = Run(runner, judge, (), cases).evidence()
    names = list(quantity.arguments)[: len(given.inputs[0])] if given.cases else []
    if not 1 < len(names) <= MOST_REORDERED or _missed(given) < 1 / 2:
        return
    types = list(quantity.arguments.values())[: len(names)]
    for order in list(permutations(range(len(names))))[1:]:
        if isinstance(runner.function, Timed) and [types[i] for i in order] != types:
            continue  # A line of another shape could put a program out of step.
        answers = []
        for case in cases:
            answer = runner.repeat(tuple(case.arguments[i] for i in order))
            if not (answer and answer.is_finite):
                break
            answers.append(answer)
        if len(answers) == len(cases):
            of_form = Judge(form_of(quantity, answers), judge.tolerance)
            if not _missed(Evidence(of_form, cases, answers)) and not _is_known_mistake(given):
                taken = ", ".join(names[i] for i in order)
                raise InvalidInput(
                    f"The function takes its arguments in the order ({taken}), but it is called "
                    f"as {quantity.signature}. Wrap it in a function that swaps them."
                )
    runner.spared.clear()  # Those were no inputs of the quantity.
    runner.renew()
