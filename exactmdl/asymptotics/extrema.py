"""Best constants. The signs of f(n + 1) − f(n) show where f turns, and its expansion its limit."""

from typing import NamedTuple

import sympy
from sympy.logic.boolalg import Boolean

from exactmdl.asymptotics.boxes import Range
from exactmdl.asymptotics.claims import read_domain, read_expression
from exactmdl.asymptotics.domains import Line, Point
from exactmdl.asymptotics.gaps import Gap
from exactmdl.asymptotics.leading_terms import leading_terms
from exactmdl.asymptotics.monomials import ONE, is_small
from exactmdl.asymptotics.obstacles import Clock, OutOfTime, Unreachable
from exactmdl.asymptotics.signs import chart
from exactmdl.asymptotics.wording import format_point
from exactmdl.exact import INFINITY, InvalidInput, Real, Undecided
from exactmdl.symbolic.arguments import Expression


class Extremum(NamedTuple):
    """A best constant. `at` is the least point that attains it, or None if it is only a limit."""

    value: Real
    at: Point | None


def supremum(expression: Expression, *conditions: Boolean) -> Extremum:
    """Return the least c with expression ≤ c at every integer n ≥ 0 that meets the conditions.

    >>> n = sympy.Symbol("n")
    >>> supremum(n**2 / 2**n)
    Extremum(value=Real(9/8), at={n: 3})
    """
    return _extremum(expression, conditions, side=1)


def infimum(expression: Expression, *conditions: Boolean) -> Extremum:
    """Return the largest c with expression ≥ c at every integer n ≥ 0 that meets the conditions.

    >>> n = sympy.Symbol("n")
    >>> infimum((1 + 1 / n) ** (n + 1), n >= 1)
    Extremum(value=Real(2.7182818284590452), at=None)
    """
    return _extremum(expression, conditions, side=-1)


def _extremum(expression: Expression, conditions: tuple[Boolean, ...], side: int) -> Extremum:
    """Return the supremum if `side` is 1, and the infimum if it is −1."""
    clock = Clock()
    domain = read_domain(read_expression(expression), conditions)
    if len(domain.symbols) > 1:
        raise InvalidInput(f"A best constant needs one symbol, but there are {domain.symbols}.")
    axis = domain.axis
    whole = domain.whole_range()
    f = Gap.between(expression, sympy.S.Zero)
    candidates = []
    for n in [whole.low, *_turning_points(f, axis, whole, side, clock)]:
        if n is None:
            candidates.append(Extremum(_limit(expression, axis, clock), None))
        else:
            candidates.append(Extremum(f.at(axis.point(n)), axis.point(n)))
    return max(candidates, key=lambda candidate: side * candidate.value)


def _turning_points(f: Gap, axis: Line, whole: Range, side: int, clock: Clock) -> list[int | None]:
    """Return each n at which side · f stops rising. None stands for a rise that never stops."""
    low, high = whole
    if low == high:
        return []
    difference = Gap(f.larger, f.larger, ahead=1)  # f(n + 1) − f(n)
    steps = chart(difference, axis, Range(low, None if high is None else high - 1), clock)
    if steps.obstacle:
        reached = format_point(axis.point(low if steps.end is None else steps.end + 1))
        raise Undecided(
            f"The expression is out of reach: {steps.obstacle}. It was followed to {reached}."
        )
    rises = (run for run, sign in steps.runs() if sign == side)
    return [None if run.high is None else run.high + 1 for run in rises]


def _limit(expression: Expression, axis: Line, clock: Clock) -> Real:
    try:
        leading, _ = leading_terms(expression, axis, 1, clock)
    except (Unreachable, OutOfTime) as obstacle:
        raise Undecided(f"The limit of the expression is not known, as {obstacle}.") from None
    [(m, c)] = leading.terms.items()
    if m == ONE:
        return Real(c)
    if is_small(m):
        return Real(0)
    return INFINITY * Real(c).sign()
