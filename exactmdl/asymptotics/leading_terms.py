"""The first terms of a user's expression, with a bound on the rest."""

from typing import NamedTuple

import sympy

from exactmdl.asymptotics.claims import read_domain, read_expression
from exactmdl.asymptotics.domains import Line
from exactmdl.asymptotics.expansions import AsymptoticExpansion, shortened
from exactmdl.asymptotics.gaps import Gap
from exactmdl.asymptotics.monomials import Terms, is_small
from exactmdl.asymptotics.obstacles import Cancelled, Clock, OutOfTime, Unreachable
from exactmdl.asymptotics.signs import ORDERS, START, N, TailExpansion, expanded, is_identity
from exactmdl.asymptotics.wording import as_sum, rounded_up
from exactmdl.exact import InvalidInput, Real, Undecided, limits, read_integer
from exactmdl.symbolic.arguments import Expression

_DIGITS = 2  # of each number in a bound. Rounding up to so few adds a tenth to it at most.


class LeadingTerms(NamedTuple):
    """|expression − value| ≤ bound, at every integer n from `valid_from` on."""

    value: Expression
    bound: Expression
    valid_from: int


def expansion(expression: Expression, n: sympy.Symbol, terms: int = 1) -> LeadingTerms:
    """Return the first terms that are not 0 as n grows, and a proved bound on the rest.

    >>> n = sympy.Symbol("n")
    >>> expansion(n * sympy.log(1 + 1 / n), n, terms=2)
    LeadingTerms(value=1 - 1/(2*n), bound=7/(20*n**2), valid_from=16)
    """
    terms = read_integer(terms, "terms", 1)
    limits.EXPANSION_ORDER.check(terms)
    if not isinstance(n, sympy.Symbol) or read_expression(expression).free_symbols != {n}:
        raise InvalidInput("n must be a sympy Symbol, and the only one in the expression.")
    try:
        found, start = leading_terms(expression, read_domain(expression, ()).axis, terms, Clock())
    except (Unreachable, OutOfTime) as obstacle:
        raise Undecided(f"No expansion was found, as {obstacle}.") from None
    bounds: Terms = {m: Real(b) for m, b in rounded_up(found.errors, _DIGITS).items()}
    return LeadingTerms(as_sum(found.terms, {N: n}), as_sum(bounds, {N: n}), start)


def leading_terms(
    expression: Expression, axis: Line, terms: int, clock: Clock
) -> tuple[AsymptoticExpansion, int]:
    """An expansion with so many terms above its errors, or with all there are, and its start."""
    gap = Gap.between(expression, sympy.S.Zero)
    for order in ORDERS:
        try:
            tail = expanded(gap, axis, order + 2 * (terms - 1), START, clock)
        except Cancelled:
            continue
        found, errors = tail.expansion
        sure = {m: c for m, c in found.items() if all(is_small(e / m) for e in errors)}
        # With a term to spare, the bound has the order of the true error.
        has_spare_term = len(sure) > terms
        is_last_chance = len(sure) == terms and order == ORDERS[-1]
        if has_spare_term or not errors or is_last_chance:
            return _with_a_tight_bound(tail, terms)
        rest = Gap.between(expression, as_sum(sure, {N: axis.symbols[0]}))
        if is_identity(tail._replace(gap=rest), axis):
            return AsymptoticExpansion(sure, {}), tail.start
    raise Cancelled("too few of its terms are larger than the error")


def _with_a_tight_bound(tail: TailExpansion, terms: int) -> tuple[AsymptoticExpansion, int]:
    """Cut an expansion to so many terms, and return it with its start.

    The start is doubled for as long as that more than halves the largest error.
    """
    start = tail.start
    found = shortened(tail.expansion, terms, start)
    while found.errors:
        later = shortened(tail.expansion, terms, 2 * start)
        m = max(found.errors)
        if not 2 * later.errors[m] < found.errors[m]:
            break
        start, found = 2 * start, later
    return found, start
