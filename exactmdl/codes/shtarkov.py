"""The normaliser of Shtarkov's normalised maximum likelihood (NML) for the multinomial.

It is C(n, m) = Σ_k n^(k falling) (m−1)^(k rising) / (n^k k!) (Mononen and Myllymäki),
and C(n, m+2) = C(n, m+1) + (n/m) C(n, m) (Kontkanen and Myllymäki).
"""

import math
from functools import lru_cache, partial

from flint import arb, arb_series, fmpq

from exactmdl.exact import (
    Number,
    Real,
    check_fraction_bits,
    deferred,
    hypergeometric_sum,
    limits,
    read_counts,
    read_integer,
)
from exactmdl.exact.precision import at_precision, series_length


def _binary_by_terms(n: int, precision: int) -> arb:
    """C(n, 2) = Σ t_k with t_(k+1) = t_k (n−k)/n. The ratios fall, so the tail is geometric."""
    last = min(n, math.isqrt(2 * n * precision) + 1)
    ball, term = arb(1), arb(1)
    for k in range(last):
        term = term * (n - k) / n
        ball += term
    return ball + arb(0, (term * (n - last) / last).abs_upper())


@lru_cache(maxsize=32)
def _substitution(terms: int, precision: int) -> list[arb]:
    """The Taylor coefficients of the u(w) that solves w²/2 = u − ln(1 + u)."""
    with series_length(terms):
        ratio = arb_series([arb((-1) ** k * 2) / (k + 2) for k in range(terms)], prec=terms)
        u = (arb_series([0, 1], prec=terms) * ratio.sqrt()).reversion()
    return [u[k] for k in range(terms)]


def _binary_by_moments(n: int, precision: int) -> arb:
    """C(n, 2) = n ∫ e^(−n(u − ln(1+u))) du = n ∫ e^(−nw²/2) u'(w) dw, integrated term by term.

    On |u| = ½, |w| > ⅓, so by Rouché |u| ≤ ½ on |w| ≤ ⅓, and by Cauchy the k-th coefficient of u'
    is at most 1.5 · 6^k. Also 0 < u' ≤ 1 + w. So K terms miss u' by at most 5 (12w)^K for w ≥ 0.
    """
    moments = [(arb.pi() / (2 * n)).sqrt(), 1 / arb(n)]  # ∫ w^k e^(−nw²/2) dw
    while not (error := 5 * 12 ** (len(moments) - 1) * moments[-1]) * 2**precision < moments[0]:
        moments.append(moments[-2] * (len(moments) - 1) / n)
    u = at_precision(precision + len(moments), _substitution, len(moments), precision)
    terms = ((k + 1) * u[k + 1] * moment for k, moment in enumerate(moments[:-1]))
    return n * sum(terms, arb(0, error.abs_upper()))


def _ball(n: int, m: int, precision: int) -> arb:
    # The smallest moment bound is near e^(−n/288), so it reaches the precision from the first
    # threshold on. Below the second, its series costs more than the plain sum.
    by_moments = n > max(1000 * precision, precision**3 // 100)
    binary = _binary_by_moments if by_moments else _binary_by_terms
    previous, current = arb(1), binary(n, precision)
    for k in range(1, m - 1):
        previous, current = current, current + previous * n / k
    return current


def _exact(n: int, m: int) -> fmpq:
    check_fraction_bits(n * (n.bit_length() + (n + m).bit_length()))
    return fmpq(*hypergeometric_sum(((n - k) * (m - 1 + k), n * (k + 1)) for k in range(n)))


def nml_sum(n: Number, symbols: Number) -> Real:
    """Return C = Σ max_θ P_θ(x), over all sequences x of n symbols from this many.

    >>> nml_sum(2, 2).as_fraction(), f"{nml_sum(10**9, 1000):.6e}"
    (Fraction(5, 2), '1.384554e+3214')
    """
    [n], m = read_counts([n], "n"), read_integer(symbols, "symbols", 1)
    limits.CELLS.check(m)
    if n == 0 or m == 1:
        return Real(1)
    return deferred(
        partial(_ball, n, m), partial(_exact, n, m), "C", ("NML", n, m), n.bit_length(), n <= 300
    )
