"""Checking a function, a program or a list of results against a quantity."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypedDict, Unpack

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
from exactmdl.verify.runs.pipeline import MAX_ULPS, Run, form_of
from exactmdl.verify.subjects.function import TIMEOUT, Runner
from exactmdl.verify.subjects.given import given_case, read_rows
from exactmdl.verify.subjects.program import Command, ExternalProgram
from exactmdl.verify.subjects.subject import Subject

# So many of the optional inputs that were late are tested for a hang. Each may cost two timeouts.
HANG_TESTS = 2
# The input for that test is this much larger. It should miss a hang at one size or a few in a row,
# and yet take a slow function about as long.
HANG_STEP = 3


class ProgramCheckOptions(TypedDict, total=False):
    """The options of `check`, but for `format`, which `check_program` needs itself."""

    arguments: NamedKinds
    max_ulps: Number
    seed: int
    conventions: str | Iterable[str]
    rel_tol: Number
    abs_tol: Number
    accept: str | None
    regions: Iterable[str] | None
    where: Callable[..., bool] | None
    max_size: Number | None
    everyday: bool
    inputs: Iterable[Sequence[object]]
    timeout: Number | None


class FunctionCheckOptions(ProgramCheckOptions, total=False):
    """All the options of `check`."""

    format: str


def check(
    function: Callable[..., object],
    quantity: QuantityLike,
    *,
    arguments: NamedKinds = None,
    max_ulps: Number = MAX_ULPS,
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
    inputs: Iterable[Sequence[object]] = (),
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

    Running out of time is an unbounded error. The report then suggests a smaller `max_size`.
    A function that always raises, or takes its arguments in another order, raises InvalidInput.

    >>> import math
    >>> def length(counts):
    ...     n, m = sum(counts), len(counts)
    ...     return math.lgamma(n + m) - math.lgamma(m) - sum(math.lgamma(c + 1) for c in counts)
    >>> report = check(length, "laplace")
    >>> report.verdict, report.conventions
    ('inaccurate', ('nats',))
    """
    quantity = read_quantity(quantity, arguments, where)
    seed = read_integer(seed, "seed")
    tolerance = read_tolerance(format, max_ulps, rel_tol, abs_tol, accept)
    declared = quantity.reading(conventions)
    wanted = quantity.named_regions(regions)
    asked = read_narrowing(where, max_size, everyday)
    narrowing = quantity.narrowed(asked)._replace(arity=arity_of(function, quantity), format=format)
    is_whole = regions is None  # The unstored regions, the far inputs and the search have no names.

    # The main inputs, which the function must answer.
    drawn = quantity.drawn(seed, [*wanted, *quantity.unstored] if is_whole else wanted, narrowing)
    given = [given_case(quantity, a, declared) for a in read_list(inputs, "inputs")]
    main = _distinct([*(case for case in drawn if not case.further), *given])
    runner = Runner(function, timeout)
    judge = first_calls(runner, Judge(quantity, tolerance), main, declared)
    space = Space(judge.quantity, drawn, narrowing)
    run = Run(runner, judge, declared, judge.with_values(main, declared), space=space)
    run.is_cut_short = narrowing.max_size < asked.max_size

    # The optional inputs. The conventions that the first answers suggest decide which have values.
    first = run.evidence()
    reading = Matcher(first, run.declared).reading() if first.cases else run.declared
    offered = _distinct([*main, *drawn, *derived_cases(space, seed, wanted)])
    run.cases = judge.with_values(offered, reading)
    accepted = set(run.cases)
    run.refused = [case for case in offered if case not in accepted]
    runner.run(run.cases)
    _find_hang(runner, space)

    # Far inputs are dear, and are not needed to fail a function that is known to fail.
    evidence = run.evidence()
    has_far_inputs = is_whole and quantity.far
    if has_far_inputs and not runner.late and not Faults(evidence, reading):
        for ladder in far_ladders(evidence.space):
            run.cases += _try_rising(runner, evidence, reading, ladder)
    return run.report(evidence, reading, seed if is_whole else None)


def _try_rising(
    runner: Runner, evidence: Evidence, reading: Reading, rising: Iterable[Case]
) -> list[Case]:
    """Try ever larger cases while the function can afford them, and add them to the evidence.

    Return those cases, and also the first that it could not afford, which counts as skipped.
    """
    cases = []
    can_afford = True
    for case in rising:
        arguments = case.arguments
        if arguments in evidence.rows or not evidence.judge.unscaled(arguments, reading):
            break
        cases.append(case)
        if can_afford:
            can_afford = runner.try_far(arguments)
        if arguments not in runner.answers:
            break
        evidence.add([case], [runner.answers[arguments]])
        evidence.space.extend(arguments)
    return cases


def _find_hang(runner: Runner, space: Space) -> None:
    """Tell a hang from slowness, on optional inputs that were late.

    If a larger input like one of them is answered at once, size was not the cause. That one is then
    asked for again as a main input, so that being late fails.
    """
    for arguments in runner.late_optional[:HANG_TESTS]:
        larger = space.move(arguments, space.n, space.n.of(arguments) + HANG_STEP)
        if larger != arguments and space.allows(larger) and runner.is_quick(larger):
            runner.ask(arguments)


def check_results(
    results: Iterable[Sequence[object]],
    quantity: QuantityLike,
    *,
    arguments: NamedKinds = None,
    max_ulps: Number = MAX_ULPS,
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
    has_no_value = ~evidence.errors(run.declared).compared
    for i in np.flatnonzero(has_no_value).tolist():
        given_case(quantity, evidence.inputs[i], run.declared)  # It raises the reference's reason.
    return run.report(evidence, run.declared)


def check_program(
    command: Command,
    quantity: QuantityLike,
    *,
    format: str = "binary64",
    **options: Unpack[ProgramCheckOptions],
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


def assert_correct(
    function: Callable[..., object], quantity: QuantityLike, **options: Unpack[FunctionCheckOptions]
) -> Report:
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
    """Return the first case of each input."""
    found: dict[Arguments, Case] = {}
    for case in cases:
        found.setdefault(case.arguments, case)
    return list(found.values())
