"""Checking a function, or a list of its results, against a quantity."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from itertools import permutations
from typing import Any

import numpy as np

from exactmdl.exact import InvalidInput, Number, brief, read_integer, read_list
from exactmdl.verify.climbing import climb
from exactmdl.verify.diagnosis.matching import Matcher
from exactmdl.verify.diagnosis.state import changed_answer, changed_argument
from exactmdl.verify.evidence import Evidence, spread
from exactmdl.verify.given import given_case, read_rows, uncollected
from exactmdl.verify.judging import form_of, gathered, report_on
from exactmdl.verify.measuring import Judge
from exactmdl.verify.probing import derived_cases
from exactmdl.verify.quantities import QuantityLike, find
from exactmdl.verify.quantity import Quantity, Reading, read_narrowing
from exactmdl.verify.report import Report
from exactmdl.verify.running import TIMEOUT, Runner
from exactmdl.verify.sampling import Arguments, Case, Source, shown
from exactmdl.verify.space import Space
from exactmdl.verify.tolerance import read_tolerance


def check(
    function: Callable[..., Any],
    quantity: QuantityLike,
    *,
    max_ulps: Number = 4,
    seed: int = 0,
    conventions: str | Iterable[str] = (),
    format: str = "binary64",
    rel_tol: Number = 0,
    abs_tol: Number = 0,
    accept: str | None = None,
    regions: Iterable[str] | None = None,
    where: Callable[..., bool] | None = None,
    max_size: Number | None = None,
    inputs: Iterable[Sequence[Any]] = (),
    timeout: Number | None = TIMEOUT,
) -> Report:
    """Judge a function: "correct", "convention", "inaccurate" or "wrong", and say why.

    The function gets the quantity's arguments as plain values, and returns a length in bits.

    max_ulps, rel_tol, abs_tol   a value passes within any of these, or if correctly rounded
    accept                       "rounding" also passes what a straightforward evaluation loses
    format                       "binary64" or "binary32", for the size of an ulp
    conventions                  those that the function is meant to follow
    regions, where, max_size     narrow the domain; `where` takes the function's arguments
    inputs                       further tuples of arguments to try
    timeout                      seconds for a call; five times that for the first, thirty for all

    Running out of time is an unbounded error. The report then gives a `max_size` that is in reach.
    A function that always raises, or takes its arguments in another order, raises InvalidInput.

    >>> import math
    >>> def length(counts):
    ...     n, m = sum(counts), len(counts)
    ...     return math.lgamma(n + m) - math.lgamma(m) - sum(math.lgamma(c + 1) for c in counts)
    >>> report = check(length, "laplace")
    >>> report.verdict, report.conventions
    ('inaccurate', ('nats',))
    """
    quantity, seed = find(quantity), read_integer(seed, "seed")
    tolerance = read_tolerance(format, max_ulps, rel_tol, abs_tol, accept)
    declared, wanted = quantity.reading(conventions), quantity.named_regions(regions)
    narrowing = read_narrowing(where, max_size)._replace(arity=arity_of(function, quantity))
    drawn = quantity.drawn(seed, [*wanted, *quantity.unstored * (regions is None)], narrowing)
    given = [given_case(quantity, a, declared) for a in read_list(inputs, "inputs")]
    cases = _distinct([*(case for case in drawn if not case.further), *given])
    runner = Runner(function, timeout)
    runner.run(cases)
    check_call(quantity, runner)

    judge = Judge(form_of(quantity, runner.answers.values()), tolerance)
    declared = tuple(variant for variant in declared if variant in judge.quantity.conventions)
    space = Space(judge.quantity, drawn, narrowing)
    further = [case for case in drawn if case.further] + derived_cases(space, seed, wanted)
    reading = _reading(gathered(judge, cases, runner.answers, None), declared)
    cases = _distinct([*cases, *judge.with_values(further, reading)])
    runner.run(cases)
    _find_hang(runner, space)

    evidence = gathered(judge, cases, runner.answers, runner.offer)
    evidence.space, evidence.source = space, Source.seeded(f"{seed}/search")
    runner.renew()
    state = None if runner.late else changed_answer(runner, evidence, reading)
    if regions is None and not (state or runner.late):  # The search keeps to no region.
        climb(evidence, reading)
    runner.renew()
    state = changed_argument(runner, evidence) or state
    report = report_on(evidence, cases, runner.answers, declared, function_name(function), state)
    if report.verdict == "wrong" and not report.mistake:
        _check_order(runner, evidence)
    return report


def _reading(evidence: Evidence, declared: Reading) -> Reading:
    """The conventions that the first answers suggest, which decide what else is fair to ask."""
    return Matcher(evidence, declared).reading() if evidence.cases else declared


def _find_hang(runner: Runner, space: Space) -> None:
    """A further input is no longer spared if a larger one like it is answered at once."""
    for arguments in runner.spared[:2]:
        larger = space.move(arguments, space.n, space.n.of(arguments) + 3)
        if larger != arguments and space.allows(larger) and runner.is_quick(larger):
            runner.ask(arguments)


def check_call(quantity: Quantity, runner: Runner) -> None:
    """Raise if the function has never done anything but raise."""
    failures = [answer.failure or "" for answer in runner.answers.values()]
    if len(failures) > 1 and all(failure.startswith("raised") for failure in failures):
        raise InvalidInput(
            f"The function raises on every input, so the call is at fault. It is called as "
            f"{quantity.signature}, and at {shown(next(iter(runner.answers)))} it {failures[0]}. "
            "Check the order and the types of its arguments."
        )


def _check_order(runner: Runner, evidence: Evidence) -> None:
    """Raise if the function has the quantity's formula once its arguments are reordered."""
    quantity, judge = evidence.quantity, evidence.judge
    names = list(quantity.arguments)[: len(evidence.inputs[0])] if evidence.cases else []
    if not 1 < len(names) <= 4 or evidence.errors(()).close[evidence.ordinary].mean() > 0.5:
        return
    cases = [evidence.cases[row] for row in spread(evidence.ordinary, 8)]
    for order in list(permutations(range(len(names))))[1:]:
        answers = [runner.repeat(tuple(case.arguments[i] for i in order)) for case in cases]
        if all(answer and answer.is_finite for answer in answers):
            reordered = Evidence(judge, cases, list(filter(None, answers)))
            errors = reordered.errors(Matcher(reordered, ()).reading())
            if not errors.beyond(errors.envelope).any():
                taken = ", ".join(names[i] for i in order)
                raise InvalidInput(
                    f"The function takes its arguments in the order ({taken}), but it is called "
                    f"as {quantity.signature}. Wrap it in a function that swaps them."
                )


def check_results(
    results: Iterable[Sequence[Any]],
    quantity: QuantityLike,
    *,
    max_ulps: Number = 4,
    seed: int = 0,
    conventions: str | Iterable[str] = (),
    format: str = "binary64",
    rel_tol: Number = 0,
    abs_tol: Number = 0,
    accept: str | None = None,
) -> Report:
    """`check` for results computed elsewhere: (arguments, result) or (arguments, result, region).

    With no known region, an input takes the one that draws it at this seed. Others are "ordinary"
    if they are no larger than ordinary ones, and else "given".

    >>> check_results([((1,), 1), ((2,), 3), ((17,), 9)], "elias_gamma").verdict
    'correct'
    """
    quantity = find(quantity)
    tolerance = read_tolerance(format, max_ulps, rel_tol, abs_tol, accept)
    declared = quantity.reading(conventions)
    with uncollected():
        cases, answers = read_rows(results, quantity, declared, seed)
        judge = Judge(form_of(quantity, answers.values()), tolerance)
        declared = tuple(variant for variant in declared if variant in judge.quantity.conventions)
        evidence = Evidence(judge, cases, [answers[case.arguments] for case in cases])
        for i in np.flatnonzero(np.isnan(evidence.errors(declared).exact)).tolist():
            given_case(quantity, evidence.inputs[i], declared)
        return report_on(evidence, (), answers, declared)


def assert_correct(function: Callable[..., Any], quantity: QuantityLike, **options: Any) -> Report:
    """Raise AssertionError, with the whole report, unless `check` finds the function correct.

    >>> assert_correct(lambda n: 2 * n.bit_length() - 1, "elias_gamma")
    Report(elias_gamma: correct, worst 0 ulps)
    """
    __tracebackhide__ = True  # pytest then points at the caller's line.
    report = check(function, quantity, **options)
    if not report:
        raise AssertionError(str(report))
    return report


def function_name(function: Callable[..., Any]) -> str:
    """What to call the function in a line of code."""
    name = str(getattr(function, "__name__", ""))
    return name if name.isidentifier() else "f"


def _distinct(cases: Iterable[Case]) -> list[Case]:
    found: dict[Arguments, Case] = {}
    for case in cases:
        found.setdefault(case.arguments, case)
    return list(found.values())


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
