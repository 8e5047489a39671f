"""Best constants. The signs of f(n + 1) − f(n) show where f turns, and its expansion its limit."""

from typing import NamedTuple

import sympy

from exactmdl.asymptotics.boxes import Range
from exactmdl.asymptotics.claims import read_domain, read_expression
from exactmdl.asymptotics.domains import Line, Point
from exactmdl.asymptotics.gaps import Gap
from exactmdl.asymptotics.leading_terms import leading_terms
from exactmdl.asymptotics.monomials import ONE, is_small
from exactmdl.asymptotics.obstacles import Clock, OutOfTime, Unreachable
from exactmdl.asymptotics.signs import chart
from exactmdl.asymptotics.wording import at
from exactmdl.exact import INFINITY, InvalidInput, Real, Undecided
from exactmdl.symbolic.arguments import Expression


class Extremum(NamedTuple):
    """A best constant. `at` is the least point that attains it, or None if it is only a limit."""

    value: Real
    at: Point | None


def supremum(expression: Expression, *conditions: Expression) -> Extremum:
    """Return the least c with expression ≤ c at every integer n ≥ 0 that meets the conditions.

    >>> n = sympy.Symbol("n")
    >>> supremum(n**2 / 2**n)
    Extremum(value=Real(9/8), at={n: 3})
    """
    return _extremum(expression, conditions, side=1)


def infimum(expression: Expression, *conditions: Expression) -> Extremum:
    """Return the largest c with expression ≥ c at every integer n ≥ 0 that meets the conditions.

    >>> n = sympy.Symbol("n")
    >>> infimum((1 + 1 / n) ** (n + 1), n >= 1)
    Extremum(value=Real(2.7182818284590452), at=None)
    """
    return _extremum(expression, conditions, side=-1)


def _extremum(expression: Expression, conditions: tuple[Expression, ...], side: int) -> Extremum:
    clock, domain = Clock(), read_domain(read_expression(expression), conditions)
    if len(domain.symbols) > 1:
        raise InvalidInput(f"A best constant needs one symbol, but there are {domain.symbols}.")
    axis, (low, high) = domain.axis, domain.whole_range()
    f = Gap.between(expression, sympy.S.Zero)
    ends: list[int | None] = [low]  # of the runs that move toward the side
    if low != high:
        steps = chart(Gap(f.larger, f.larger, ahead=1), axis, Range(low, high and high - 1), clock)
        if steps.obstacle:
            reached = at(axis.point(low if steps.end is None else steps.end + 1))
            raise Undecided(
                f"The expression is out of reach: {steps.obstacle}. It was followed to {reached}."
            )
        lasts = (run.high for run, sign in steps.runs() if sign == side)
        ends += (None if last is None else last + 1 for last in lasts)
    candidates = [
        Extremum(_limit(expression, axis, clock), None)
        if n is None
        else Extremum(f.at(axis.point(n)), axis.point(n))
        for n in ends
    ]
    return max(candidates, key=lambda candidate: side * candidate.value)


def _limit(expression: Expression, axis: Line, clock: Clock) -> Real:
    try:
        [(m, c)] = leading_terms(expression, axis, 1, clock)[0].terms.items()
    except (Unreachable, OutOfTime) as obstacle:
        raise Undecided(f"The limit of the expression is not known, as {obstacle}.") from None
    return Real(c) if m == ONE else Real(0) if is_small(m) else INFINITY * Real(c).sign()
