"""Expansions in symbols, each with a proved bound on its remainder.

A count that is a symbol is taken to be at least 1. Give an empty count as 0.
"""

from typing import Any, NamedTuple

import sympy

from exactmdl.codes import Approximation, expansions, shtarkov
from exactmdl.exact import Number, limits, read_integer, to_fraction
from exactmdl.inputs import AlphabetLike, read_each, read_rows, two_counts
from exactmdl.symbolic import arguments
from exactmdl.symbolic.arguments import Expression, count


class Expansion(NamedTuple):
    """|exact − value| ≤ bound. Those of a code length are in nats.

    >>> stirling(sympy.Symbol("n"), order=1).bound
    1/(360*n**3)
    """

    value: Expression
    bound: Expression


def _in_symbols(approximation: Approximation) -> Expansion:
    return Expansion(*approximation.expressions())


def stirling(n: Any, order: Number = 0) -> Expansion:
    """Expand ln n!.

    >>> stirling(sympy.Symbol("n"), order=1).value
    n*log(n) - n + log(n)/2 + log(2*pi)/2 + 1/(12*n)
    """
    return _in_symbols(expansions.expand_factorial(arguments.size(n, "n"), order))


def laplace_expansion(
    counts: Any, order: Number = 0, *, alphabet: AlphabetLike | None = None
) -> Expansion:
    """Expand `laplace`, as (2.8) does.

    >>> laplace_expansion([sympy.Symbol("n"), 0], order=2)
    Expansion(value=log(n) + 1/n - 1/(2*n**2), bound=...)
    """
    return _in_symbols(
        expansions.expand_laplace(read_each(count, counts, "counts", alphabet), order)
    )


def kt_expansion(
    counts: Any, order: Number = 0, *, alphabet: AlphabetLike | None = None
) -> Expansion:
    """Expand `kt`.

    >>> kt_expansion([sympy.Symbol("n"), 0]).value
    log(n)/2 + log(pi)/2
    """
    return _in_symbols(expansions.expand_kt(read_each(count, counts, "counts", alphabet), order))


def fair_coin_expansion(counts: Any, order: Number = 0) -> Expansion:
    """Expand the statistic of `fair_coin_test`, as (5.1) does.

    >>> fair_coin_expansion([sympy.Symbol("n"), 0], "printed").value
    -n*log(2) + log(n)/2
    """
    return _in_symbols(
        expansions.expand_fair_coin(read_each(count, two_counts(counts), "counts"), order)
    )


def independence_expansion(table: Any, order: Number = 0) -> Expansion:
    """Expand the statistic of `independence_test`, as (5.4) does.

    >>> t = sympy.Symbol("t", positive=True)
    >>> independence_expansion([[t, t], [t, t]], "printed").value.expand()
    log(t)/2 + log(2)
    """
    rows = read_rows(count, table)
    return _in_symbols(expansions.expand_independence(rows, order))


def nml_sum_expansion(n: Any, symbols: Number, order: Number = 0) -> Expansion:
    """Expand the NML sum C(n, m) in powers of 1/√n, with `order` terms after the leading one.

    The bound holds for every n ≥ 1, and is of the order of the first omitted term.
    `codes/shtarkov.py` has the proof.

    >>> nml_sum_expansion(sympy.Symbol("n"), 2, order=2).value
    sqrt(2)*sqrt(pi)*sqrt(n)/2 + 2/3 + sqrt(2)*sqrt(pi)/(24*sqrt(n))
    """
    n, m = arguments.size(n, "n"), read_integer(symbols, "symbols", 1)
    limits.EXPANSION_ORDER.check(m // 2)
    kept = expansions.read_order(order) + 2  # The terms are numbered from u_0 = 0.
    if m == 1:
        return Expansion(sympy.S.One, sympy.S.Zero)
    u = [sympy.S.Zero, sympy.S.One]
    while len(u) < kept:
        u.append(shtarkov.next_coefficient(u))
    u.append(sympy.Rational(to_fraction(shtarkov.remainder_factor(kept))))
    # In the ring of polynomials in t = √n, after a shift that leaves no negative power.
    ring, t, root, binary = sympy.ring("t, root, binary", sympy.QQ)
    *terms, remainder = shtarkov.with_moments([ring(u_k) for u_k in u], root)
    whole = shtarkov.for_symbols(m, t**2, binary)
    factor = whole.diff(binary)  # C(n, m) is linear in C(n, 2), with coefficients ≥ 0.
    series = whole.subs(binary, 0) * t**kept + factor * sum(
        term * t ** (kept + 2 - k) for k, term in enumerate(terms)
    )
    last = kept + m - 1 - (kept - 2)  # The leading power is t^(m − 1).
    shown = ring({powers: c for powers, c in series.terms() if powers[0] >= last})
    rest = ring({powers: abs(c) for powers, c in (series - shown).terms()})

    def written(polynomial: Any) -> Expression:
        expression = polynomial.as_expr(sympy.sqrt(n), sympy.sqrt(sympy.pi / 2), 0)
        return sympy.Add(
            *(term / sympy.sqrt(n) ** kept for term in sympy.Add.make_args(expression))
        )

    return Expansion(written(shown), written(rest + factor * remainder * t**2))
