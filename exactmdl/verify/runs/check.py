"""Checking a function, a program or a list of results against a quantity."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from exactmdl.exact import Number, read_integer
from exactmdl.inputs import read_list
from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.diagnosis.matching import Matcher
from exactmdl.verify.errors.evidence import Evidence
from exactmdl.verify.errors.measuring import Judge
from exactmdl.verify.errors.tolerance import read_tolerance
from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.inputs.derived import derived_cases
from exactmdl.verify.inputs.far import far_ladders
from exactmdl.verify.inputs.narrowing import read_narrowing
from exactmdl.verify.inputs.regions import Case
from exactmdl.verify.inputs.space import Space
from exactmdl.verify.quantities import NamedKinds, QuantityLike, read_quantity
from exactmdl.verify.quantities.quantity import Reading
from exactmdl.verify.reports.report import Report
from exactmdl.verify.runs.calling import arity_of, first_calls
from exactmdl.verify.runs.pipeline import Run, form_of
from exactmdl.verify.subjects.function import TIMEOUT, Runner
from exactmdl.verify.subjects.given import given_case, read_rows
from exactmdl.verify.subjects.program import Command, ExternalProgram
from exactmdl.verify.subjects.subject import Subject


def check(
    function: Callable[..., Any],
    quantity: QuantityLike,
    *,
    arguments: NamedKinds = None,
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
    everyday: bool = False,
    inputs: Iterable[Sequence[Any]] = (),
    timeout: Number | None = TIMEOUT,
) -> Report:
    """Judge a function: "correct", "convention", "inaccurate" or "wrong", and say why.

    The function gets the quantity's arguments as plain values, and returns a length in bits.

    arguments                    their kinds, by name, if `quantity` is a reference of your own
    max_ulps, rel_tol, abs_tol   a value passes within any of these, or if correctly rounded
    accept                       "rounding" also passes what a straightforward evaluation loses
    format                       "binary64" or "binary32", for the size of an ulp
    conventions                  those that the function is meant to follow
    regions, where, max_size     narrow the domain; `where` takes the function's arguments
    everyday                     only sizes up to 10^6, and parameters from 0.001 to 1000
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
    quantity, seed = read_quantity(quantity, arguments, where), read_integer(seed, "seed")
    tolerance = read_tolerance(format, max_ulps, rel_tol, abs_tol, accept)
    declared, wanted = quantity.reading(conventions), quantity.named_regions(regions)
    asked = read_narrowing(where, max_size, everyday)
    narrowing = quantity.narrowed(asked)._replace(arity=arity_of(function, quantity), format=format)
    is_whole = regions is None  # The unstored regions, the far inputs and the search have no names.
    drawn = quantity.drawn(seed, [*wanted, *quantity.unstored] if is_whole else wanted, narrowing)
    given = [given_case(quantity, a, declared) for a in read_list(inputs, "inputs")]
    main = _distinct([*(case for case in drawn if not case.further), *given])
    runner = Runner(function, timeout)
    judge = first_calls(runner, Judge(quantity, tolerance), main, declared)

    space = Space(judge.quantity, drawn, narrowing)
    run = Run(runner, judge, declared, judge.with_values(main, declared), space=space)
    run.is_cut_short = narrowing.max_size < asked.max_size
    # The conventions that the first answers suggest decide what else is fair to ask.
    first = run.evidence()
    reading = Matcher(first, run.declared).reading() if first.cases else run.declared
    offered = _distinct([*main, *drawn, *derived_cases(space, seed, wanted)])
    run.cases = judge.with_values(offered, reading)
    accepted = set(run.cases)
    run.refused = [case for case in offered if case not in accepted]
    runner.run(run.cases)
    _find_hang(runner, space)

    evidence = run.evidence()
    # Far inputs are dear, and are not needed to fail a function that is known to fail.
    if is_whole and quantity.far and not runner.late and not Faults(evidence, reading):
        run.cases += _go_far(runner, evidence, reading)
    return run.report(evidence, reading, seed if is_whole else None)


def _go_far(runner: Runner, evidence: Evidence, reading: Reading) -> list[Case]:
    """Climb each ladder as far as the function can. The rung that it is spared is returned too."""
    cases = []
    for ladder in far_ladders(evidence.space):
        can_afford = True
        for case in ladder:
            if case.arguments in evidence.rows or not evidence.judge.unscaled(
                case.arguments, reading
            ):
                break
            cases.append(case)
            can_afford = can_afford and runner.climb(case.arguments)
            if case.arguments not in runner.answers:
                break
            evidence.add([case], [runner.answers[case.arguments]])
            evidence.space.extend(case.arguments)
    return cases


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
    arguments: NamedKinds = None,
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
    quantity = read_quantity(quantity, arguments)
    tolerance = read_tolerance(format, max_ulps, rel_tol, abs_tol, accept)
    declared = quantity.reading(conventions)
    cases, answers = read_rows(results, quantity, declared, seed)
    judge = Judge(form_of(quantity, answers.values()), tolerance)
    run = Run(Subject(answers), judge, declared, cases)
    evidence = run.evidence()
    for i in np.flatnonzero(~evidence.errors(run.declared).compared).tolist():
        given_case(quantity, evidence.inputs[i], run.declared)
    return run.report(evidence, run.declared)


def check_program(
    command: Command, quantity: QuantityLike, *, format: str = "binary64", **options: Any
) -> Report:
    """`check` for a program that reads an input on each line, and prints a line for it, flushed.

    The command is a list of words, a path, or a line to split into words. No shell runs it.

    >>> import sys
    >>> script = "while True: print(2 * int(input()).bit_length() - 1, flush=True)"
    >>> check_program([sys.executable, "-c", script], "elias_gamma", max_size=100)
    Report(elias_gamma: correct, worst 0 ulps)
    """
    program = ExternalProgram(command, format)
    with program.running():
        return check(program, quantity, format=format, **options)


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
