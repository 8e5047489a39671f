"""Checking a function, or a list of its results, against a quantity."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from exactmdl.exact import Number, read_integer
from exactmdl.inputs import read_list
from exactmdl.verify.diagnosis.climbing import climb
from exactmdl.verify.diagnosis.matching import Matcher
from exactmdl.verify.diagnosis.state import changed_answer, changed_argument
from exactmdl.verify.errors.evidence import Evidence
from exactmdl.verify.errors.measuring import Judge
from exactmdl.verify.errors.tolerance import read_tolerance
from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.inputs.derived import derived_cases
from exactmdl.verify.inputs.regions import Case, Source
from exactmdl.verify.inputs.space import Space
from exactmdl.verify.quantities import QuantityLike, find
from exactmdl.verify.quantities.quantity import Reading, read_narrowing
from exactmdl.verify.reports.report import Report
from exactmdl.verify.runs.calling import arity_of, first_calls, function_name
from exactmdl.verify.runs.pipeline import form_of, gathered, report_on
from exactmdl.verify.subjects.function import TIMEOUT, Runner
from exactmdl.verify.subjects.given import given_case, read_rows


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
    judge = first_calls(runner, quantity, cases, tolerance)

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
    return report_on(evidence, cases, runner.answers, declared, function_name(function), state)


def _reading(evidence: Evidence, declared: Reading) -> Reading:
    """The conventions that the first answers suggest, which decide what else is fair to ask."""
    return Matcher(evidence, declared).reading() if evidence.cases else declared


def _find_hang(runner: Runner, space: Space) -> None:
    """A further input is no longer spared if a larger one like it is answered at once."""
    for arguments in runner.spared[:2]:
        larger = space.move(arguments, space.n, space.n.of(arguments) + 3)
        if larger != arguments and space.allows(larger) and runner.is_quick(larger):
            runner.ask(arguments)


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


def _distinct(cases: Iterable[Case]) -> list[Case]:
    found: dict[Arguments, Case] = {}
    for case in cases:
        found.setdefault(case.arguments, case)
    return list(found.values())
