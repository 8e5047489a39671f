"""Expansions in symbols, each with a proved bound on its remainder.

A count that is a symbol is taken to be at least 1. Give an empty count as 0.
"""

from collections.abc import Iterable
from typing import NamedTuple

import sympy
from sympy.polys.rings import PolyElement

from exactmdl.codes import Approximation, expansions, shtarkov
from exactmdl.exact import Number, limits, read_integer, to_fraction
from exactmdl.inputs import AlphabetLike, read_each, read_rows, two_counts
from exactmdl.symbolic import arguments
from exactmdl.symbolic.arguments import Expression, SymbolicNumber, SymbolicVector, count


class Expansion(NamedTuple):
    """An expansion in symbols: |exact − value| ≤ bound. For a code length, both are in nats.

    >>> stirling(sympy.Symbol("n"), order=1).bound
    1/(360*n**3)
    """

    value: Expression
    bound: Expression


def _in_symbols(approximation: Approximation) -> Expansion:
    return Expansion(*approximation.expressions())


def stirling(n: SymbolicNumber, order: Number = 0) -> Expansion:
    """Expand ln n!.

    >>> stirling(sympy.Symbol("n"), order=1).value
    n*log(n) - n + log(n)/2 + log(2*pi)/2 + 1/(12*n)
    """
    return _in_symbols(expansions.expand_factorial(arguments.size(n, "n"), order))


def laplace_expansion(
    counts: SymbolicVector, order: Number = 0, *, alphabet: AlphabetLike | None = None
) -> Expansion:
    """Expand `laplace`, as (2.8) does.

    >>> laplace_expansion([sympy.Symbol("n"), 0], order=2)
    Expansion(value=log(n) + 1/n - 1/(2*n**2), bound=...)
    """
    return _in_symbols(
        expansions.expand_laplace(read_each(count, counts, "counts", alphabet), order)
    )


def kt_expansion(
    counts: SymbolicVector, order: Number = 0, *, alphabet: AlphabetLike | None = None
) -> Expansion:
    """Expand `kt`.

    >>> kt_expansion([sympy.Symbol("n"), 0]).value
    log(n)/2 + log(pi)/2
    """
    return _in_symbols(expansions.expand_kt(read_each(count, counts, "counts", alphabet), order))


def fair_coin_expansion(counts: SymbolicVector, order: Number = 0) -> Expansion:
    """Expand the statistic of `fair_coin_test`, as (5.1) does.

    >>> fair_coin_expansion([sympy.Symbol("n"), 0], "printed").value
    -n*log(2) + log(n)/2
    """
    return _in_symbols(
        expansions.expand_fair_coin(read_each(count, two_counts(counts), "counts"), order)
    )


def independence_expansion(table: Iterable[SymbolicVector], order: Number = 0) -> Expansion:
    """Expand the statistic of `independence_test`, as (5.4) does.

    >>> t = sympy.Symbol("t", positive=True)
    >>> independence_expansion([[t, t], [t, t]], "printed").value.expand()
    log(t)/2 + log(2)
    """
    rows = read_rows(count, table)
    return _in_symbols(expansions.expand_independence(rows, order))


def nml_sum_expansion(n: SymbolicNumber, symbols: Number, order: Number = 0) -> Expansion:
    """Expand the NML sum C(n, m) in powers of 1/√n, with `order` terms after the leading one.

    The bound holds for every n ≥ 1, and is of the order of the first omitted term.
    `codes/shtarkov.py` has the proof.

    >>> nml_sum_expansion(sympy.Symbol("n"), 2, order=2).value
    sqrt(2)*sqrt(pi)*sqrt(n)/2 + 2/3 + sqrt(2)*sqrt(pi)/(24*sqrt(n))
    """
    n = arguments.size(n, "n")
    m = read_integer(symbols, "symbols", 1)
    limits.EXPANSION_ORDER.check(m // 2)  # the degree in n of the recurrence from C(n, 2)
    kept = expansions.read_order(order) + 2  # The terms are numbered from u_0 = 0.
    if m == 1:
        return Expansion(sympy.S.One, sympy.S.Zero)
    value, bound = _nml_polynomials(m, kept)
    return Expansion(_in_roots_of(n, value, kept), _in_roots_of(n, bound, kept))


def _nml_polynomials(m: int, kept: int) -> tuple[PolyElement, PolyElement]:
    """Return the expansion of C(n, m) and its bound, from `kept` terms of the series of C(n, 2).

    Both are polynomials in t = √n and root = √(π/2). They are multiplied by t^kept, so that no
    power is negative.
    """
    u = [sympy.S.Zero, sympy.S.One]
    while len(u) < kept:
        u.append(shtarkov.next_coefficient(u))
    u.append(sympy.Rational(to_fraction(shtarkov.remainder_factor(kept))))
    ring, t, root, binary = sympy.ring("t, root, binary", sympy.QQ)
    *terms, remainder = shtarkov.with_moments([ring(u_k) for u_k in u], root)
    binary_series = sum(term * t ** (kept + 2 - k) for k, term in enumerate(terms))
    # C(n, m) is linear in `binary`, which stands for C(n, 2), with coefficients ≥ 0.
    whole = shtarkov.for_symbols(m, t**2, binary)
    slope = whole.diff(binary)
    series = whole.subs(binary, 0) * t**kept + slope * binary_series
    # The leading power is t^(kept + m − 1), and kept − 2 more are shown.
    lowest_shown = m + 1
    shown = ring({powers: c for powers, c in series.terms() if powers[0] >= lowest_shown})
    rest = ring({powers: abs(c) for powers, c in (series - shown).terms()})
    return shown, rest + slope * remainder * t**2


def _in_roots_of(n: Expression, polynomial: PolyElement, kept: int) -> Expression:
    """Put t = √n into a result of `_nml_polynomials`, and divide each term by t^kept."""
    expression = polynomial.as_expr(sympy.sqrt(n), sympy.sqrt(sympy.pi / 2), 0)
    return sympy.Add(*(term / sympy.sqrt(n) ** kept for term in sympy.Add.make_args(expression)))
