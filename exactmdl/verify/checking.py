"""Checking a function, or a list of its results, against a quantity."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any

from exactmdl.exact import ExactMDLError, InvalidInput, Number, brief, read_list
from exactmdl.verify.answers import Answer, read_answer
from exactmdl.verify.judging import judge
from exactmdl.verify.quantities import QuantityLike, find
from exactmdl.verify.quantity import Case, Narrowing, Quantity, read_narrowing
from exactmdl.verify.report import Report
from exactmdl.verify.running import TIMEOUT, Runner
from exactmdl.verify.sampling import ORDINARY, Arguments, frozen, shown
from exactmdl.verify.tolerance import read_tolerance

GIVEN = "given"  # The region of inputs that the caller supplies.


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
    regions: Iterable[str] | None = None,
    where: Callable[..., bool] | None = None,
    max_size: Number | None = None,
    inputs: Iterable[Sequence[Any]] = (),
    timeout: Number | None = TIMEOUT,
) -> Report:
    """Judge a function: "correct", "convention", "inaccurate" or "wrong", and say why.

    The function gets the quantity's arguments as plain values, and returns a length in bits.

    max_ulps, rel_tol, abs_tol   a value passes within any of these, or if correctly rounded
    format                       "binary64" or "binary32", for the size of an ulp
    conventions                  those that the function is meant to follow
    regions, where, max_size     narrow the domain; `where` takes the function's arguments
    inputs                       further tuples of arguments to try
    timeout                      seconds for a call; five times that for the first, thirty for all

    Running out of time is an unbounded error. The report then gives a `max_size` that is in reach.

    >>> import math
    >>> def length(counts):
    ...     n, m = sum(counts), len(counts)
    ...     return math.lgamma(n + m) - math.lgamma(m) - sum(math.lgamma(c + 1) for c in counts)
    >>> report = check(length, "laplace")
    >>> report.verdict, report.conventions
    ('inaccurate', ('nats',))
    """
    quantity = find(quantity)
    tolerance = read_tolerance(format, max_ulps, rel_tol, abs_tol)
    declared, arity = quantity.reading(conventions), _arity(function, quantity)
    keep, most = read_narrowing(where, max_size)
    narrowing = Narrowing(lambda a: quantity.domain(*a[:arity]) and keep(a[:arity]), most)
    drawn = quantity.cases(seed, regions, narrowing)
    shortened = (case._replace(arguments=case.arguments[:arity]) for case in drawn)
    cases = _distinct([*shortened, *(given_case(quantity, arguments) for arguments in inputs)])
    runner = Runner(function, timeout)
    runner.run(cases)

    def ask(arguments: Arguments) -> Answer | None:
        arguments = arguments[:arity]
        inside = quantity.size(*arguments) <= most and keep(arguments)
        return runner.ask(arguments) if inside or arguments in runner.answers else None

    name = function_name(function)
    return judge(quantity, cases, dict(runner.answers), ask, declared, tolerance, name)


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
) -> Report:
    """`check` for results computed elsewhere: (arguments, result) or (arguments, result, region).

    With no known region, an input takes the one that it has in the vectors of this seed. Others
    are ordinary if they are no larger than ordinary ones. If none is ordinary, all count as such.

    >>> check_results([((1,), 1), ((2,), 3), ((17,), 9)], "elias_gamma").verdict
    'correct'
    """
    quantity = find(quantity)
    tolerance = read_tolerance(format, max_ulps, rel_tol, abs_tol)
    drawn = quantity.cases(seed)
    known = {case.arguments: case.region for case in drawn}
    most = max((case.size for case in drawn if case.region == ORDINARY), default=0)
    answers: dict[Arguments, Answer] = {}
    regions: dict[str, list[Case]] = {region.name: [] for region in quantity.regions}
    for row in read_list(results, "results"):
        if not isinstance(row, tuple | list) or len(row) not in (2, 3):
            raise InvalidInput(f"results holds {brief(row)}, not a pair of arguments and a result.")
        case, answer = given_case(quantity, row[0]), read_answer(row[1])
        if answers.setdefault(case.arguments, answer) != answer:
            raise InvalidInput(f"There are two different results for {brief(row[0])}.")
        region = row[2] if row[2:] and row[2] in regions else known.get(case.arguments)
        region = region or (ORDINARY if case.size <= most else GIVEN)
        regions.setdefault(region, []).append(case._replace(region=region))
    if not answers:
        raise InvalidInput("There are no results to check.")
    cases = _distinct(chain(*regions.values()))
    return judge(quantity, cases, answers, answers.get, quantity.reading(conventions), tolerance)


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


def given_case(quantity: Quantity, arguments: Sequence[Any]) -> Case:
    """The caller's own input, which the reference must accept."""
    counts = range(len(quantity.arguments) - quantity.optional, len(quantity.arguments) + 1)
    if not isinstance(arguments, tuple | list) or len(arguments) not in counts:
        raise InvalidInput(
            f"{brief(arguments)} is not a tuple of the arguments of {quantity.signature}."
        )
    values: Arguments = frozen(arguments)
    try:
        quantity.evaluate(values)
    except ExactMDLError as error:
        raise type(error)(f"The input {shown(values)} has no reference: {error}") from None
    return Case(GIVEN, values, quantity.size(*values))


def function_name(function: Callable[..., Any]) -> str:
    """What to call the function in a line of code."""
    name = str(getattr(function, "__name__", ""))
    return name if name.isidentifier() else "f"


def _distinct(cases: Iterable[Case]) -> list[Case]:
    found: dict[Arguments, Case] = {}
    for case in cases:
        found.setdefault(case.arguments, case)
    return list(found.values())


def _arity(function: Callable[..., Any], quantity: Quantity) -> int:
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
