"""The normaliser of Shtarkov's normalised maximum likelihood (NML) for the multinomial.

It is C(n, m) = Σ_k n^(k falling) (m−1)^(k rising) / (n^k k!) (Mononen and Myllymäki), and
C(n, m+2) = C(n, m+1) + (n/m) C(n, m) (Kontkanen and Myllymäki).

For large n there is a series. Let u(w) = Σ u_k w^k solve w²/2 = u − ln(1 + u). Then

    C(n, 2) = n ∫ e^(−n(u − ln(1+u))) du = n² ∫ w e^(−nw²/2) u(w) dw = Σ u_k M_k n^(1 − k/2),

where M_k = ∫ w^(k+1) e^(−w²/2) dw. The terms from k = K ≥ 2 on add at most 18 (3/2)^K M_K n^(1−K/2)
in size, because for all w ≥ 0 the terms below K miss u(w) by at most 18 (3w/2)^K.

Proof: with s = ln(1 + u), |w²/s² − 1| ≤ 2e − 5 on |s| ≤ 1, so |w| > ¾ on that circle. By Rouché
|s| < 1, and so |u| < 2, on |w| ≤ ¾. By Cauchy |u_k| ≤ 2 (4/3)^k. For w ≤ ⅔ the tail is below a
geometric series of ratio 8/9. For w ≥ ⅔ the kept terms add at most 16 (3w/2)^K, and u ≤ w + w²/2.
"""

import math
from functools import lru_cache, partial
from typing import Any, Protocol, Self, TypeVar

from flint import arb, arb_poly, fmpq

from exactmdl.exact import (
    Number,
    Real,
    check_fraction_bits,
    deferred,
    hypergeometric_sum,
    limits,
    read_integer,
)
from exactmdl.exact.precision import at_precision
from exactmdl.inputs import read_counts

# The series is cached and serves all n, so it is chosen even if it costs this many more operations
# than the plain sum. A larger allowance would slow the first call at a small n.
_SERIES_ALLOWANCE = 2**10
# The recurrence for u_k widens its balls. So each step gets a word more than its term needs, and k
# bits on top. With too few, the ball of C would be wider than was asked for.
_GUARD_BITS = 64
# Up to this n, sympy gets C as a fraction, whose denominator n^n has at most 744 digits. Past it,
# sympy gets a named constant, as the fraction would fill pages.
_LARGEST_WRITTEN_OUT = 300
# The caches get an entry for each length of n and each precision. A series takes far more memory
# than its number of terms, so fewer are kept.
_CACHED_TERM_COUNTS = 1024
_CACHED_SERIES = 64


class FieldElement(Protocol):
    """A number that the recurrences can run on, such as a rational, a ball or an expression."""

    def __add__(self, other: Self, /) -> Self: ...
    def __radd__(self, other: int, /) -> Self: ...
    def __sub__(self, other: Self | int, /) -> Self: ...
    def __mul__(self, other: Self | int, /) -> Self: ...
    def __truediv__(self, other: int, /) -> Self: ...


F = TypeVar("F", bound=FieldElement)


def for_symbols(m: int, n: F, binary: F) -> F:
    """Return C(n, m) from `binary`, which is C(n, 2), for m ≥ 2 and any kind of number."""
    previous: F | int = 1
    current = binary
    for k in range(1, m - 1):
        previous, current = current, current + n * previous / k
    return current


def next_coefficient(u: list[F]) -> F:
    """Return u_k from u_0, …, u_(k−1), for k ≥ 2. The equation gives u u′ = w (1 + u)."""
    k = len(u)
    pairs = sum(u[i] * u[k + 1 - i] for i in range(2, k // 2 + 1))
    middle = u[(k + 1) // 2] * u[(k + 1) // 2] / 2 if k % 2 else 0
    return u[k - 1] / (k + 1) - pairs - middle


def with_moments(u: list[Any], root_half_pi: Any) -> list[Any]:
    """Return each u_k M_k, as M_0 = 1, M_1 = √(π/2) and M_k = k M_(k−2)."""
    moments = [1, root_half_pi]
    for k in range(2, len(u)):
        moments.append(k * moments[k - 2])
    return [u_k * m_k for u_k, m_k in zip(u, moments, strict=True)]


def remainder_factor(terms: int) -> fmpq:
    """Return 18 (3/2)^K for K terms, which stands for u_K in the bound on the remainder."""
    return 18 * fmpq(3, 2) ** terms


@lru_cache(maxsize=_CACHED_TERM_COUNTS)
def terms_needed(magnitude: int, bits: int) -> int | None:
    """Return a K that leaves about 2^−bits of C for n ≥ 2^magnitude, if there is one.

    This only picks K. The bound holds at any.
    """
    k = 2
    log_error = math.log2(81) - magnitude / 2  # log₂ of the bound over √n. 81 is 18 (3/2)² M_2.
    while log_error > -bits:
        k += 1
        step = math.log2(1.5) + (math.log2(k + 0.5) - magnitude) / 2  # M_k ≈ √(k + ½) M_(k−1)
        if step >= 0:  # The bound has begun to grow.
            return None
        log_error += step
    return k


@lru_cache(maxsize=_CACHED_SERIES)
def series(terms: int, precision: int) -> arb_poly:
    """Return C(n, 2)/n as a polynomial in 1/√n, whose last coefficient holds the remainder."""
    u = [arb(0), arb(1)]
    for k in range(2, terms):  # A later term is smaller, so it needs fewer bits.
        bits = precision * (terms - k) // terms + _GUARD_BITS + k
        u.append(at_precision(bits, next_coefficient, u))
    u.append(arb(0, arb(remainder_factor(terms)).upper()))
    return arb_poly(with_moments(u, (arb.pi() / 2).sqrt()))


def _binary_by_terms(n: int, last: int) -> arb:
    """C(n, 2) = Σ t_k with t_(k+1) = t_k (n−k)/n. The ratios fall, so the tail is geometric."""
    ball, term = arb(1), arb(1)
    for k in range(last):
        term = term * (n - k) / n
        ball += term
    return ball + arb(0, (term * (n - last) / last).abs_upper())


def _ball(n: int, m: int, precision: int) -> arb:
    last = min(n, math.isqrt(2 * n * precision) + 1)  # Term k of the plain sum is near e^(−k²/2n).
    terms = terms_needed(n.bit_length() - 1, precision)
    # The series costs K²/4 products, once for all n, and the plain sum three operations a term.
    if terms is not None and terms**2 / 4 < 3 * last + _SERIES_ALLOWANCE:
        binary = n * series(terms, precision)(arb(n).rsqrt())
    else:
        binary = _binary_by_terms(n, last)
    return for_symbols(m, arb(n), binary)


def _exact(n: int, m: int) -> fmpq:
    check_fraction_bits(n * (n.bit_length() + (n + m).bit_length()))
    return fmpq(*hypergeometric_sum(((n - k) * (m - 1 + k), n * (k + 1)) for k in range(n)))


def nml_sum(n: Number, symbols: Number) -> Real:
    """Return C = Σ max_θ P_θ(x), over all sequences x of n symbols from this many.

    >>> nml_sum(2, 2).as_fraction(), f"{nml_sum(10**9, 1000):.6e}"
    (Fraction(5, 2), '1.384554e+3214')
    """
    [n] = read_counts([n], "n")
    m = read_integer(symbols, "symbols", 1)
    limits.CELLS.check(m)
    if n == 0 or m == 1:
        return Real(1)
    return deferred(
        partial(_ball, n, m),
        partial(_exact, n, m),
        name="C",
        key=("NML", n, m),
        size=n.bit_length(),
        written_out=n <= _LARGEST_WRITTEN_OUT,
    )
