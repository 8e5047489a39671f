"""Stirling's series for sums of rising factorials, with a proved remainder.

Every closed form that we expand is a signed sum of terms ln (a)_x = ln Γ(x + a) − ln Γ(a), where
x is a count and the shift a is a whole or a half-whole number. Such a term is

    (x + a − ½) ln x − x + ½ ln 2π − ln Γ(a) + g_1/x + g_2/x² + ….

The g_k come from the series for ln x! alone, by Γ(x + ½) = (2x)! √π / (4^x x!) and by
Γ(z + 1) = z Γ(z), which adds factors x + j = x (1 + j/x). For every x > 0, the remainder of each
factorial (DLMF 5.11(ii)) and of each ln(1 + j/x) lies between 0 and its first omitted term.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache, partial
from operator import add
from typing import NamedTuple, TypeAlias

from flint import arb, arb_poly, fmpq, fmpq_poly

from exactmdl.exact import (
    LN2,
    LOG_PI,
    Real,
    check_fraction_bits,
    deferred,
    fold,
    log_gamma_sum,
    log_sum,
    total,
)
from exactmdl.exact.gamma import stirling_coefficient
from exactmdl.exact.precision import at_precision

Coefficients: TypeAlias = tuple[fmpq, ...]  # of 1, 1/x, 1/x², …
HALF_LOG_2PI = (LN2 + LOG_PI) / 2

# A remainder is enclosed by further terms of the series if about so many reach the precision, and
# else by subtracting the series from ln Γ. Many terms are slow; so is the subtraction at a long x.
MOST_TAIL_TERMS = 48
# Term k of Stirling's series is about k/(2πx) of the last, and 2π is worth about so many bits.
_BITS_OF_2PI = 3
# A sum of powers is added up as a fraction if its denominators have fewer bits than this in all.
# A longer one is slow to add, so it is left to balls until a tie needs its exact value.
_SHORT_FRACTION_BITS = 2**16
# A few shifts and orders are in use at a time, each with a tail for each length of x and each
# precision. The bounds only keep a long run from filling the memory.
_CACHED_SERIES = 256
_CACHED_TAILS = 1024


class TruncatedSeries(NamedTuple):
    """The kept powers of 1/x. What they leave out lies between −below and above."""

    kept: Coefficients
    below: Coefficients
    above: Coefficients


def _factorial_terms(twice_shift: int, k: int) -> list[fmpq]:
    """Return the coefficient of x^−k in ln x!, or if 2a is odd those in ln (2x)! and −ln x!."""
    c = stirling_coefficient((k + 1) // 2) if k % 2 else fmpq()
    return [c / 2**k, -c] if twice_shift % 2 else [c]


def _shift_term(twice_shift: int, k: int) -> fmpq:
    """Return the coefficient of x^−k in Σ ln(1 + j/x), where j runs from 1 or ½ up to a − 1."""
    if twice_shift <= 2:
        return fmpq()
    # By Faulhaber's formula, Σ j^k is a difference of a Bernoulli polynomial, over k + 1.
    bernoulli = fmpq_poly.bernoulli_poly(k + 1)
    first_j = fmpq(1, 2) if twice_shift % 2 else fmpq(1)
    difference: fmpq = bernoulli(fmpq(twice_shift, 2)) - bernoulli(first_j)
    sign = 1 if k % 2 else -1
    return difference * sign / (k * (k + 1))


@lru_cache(maxsize=_CACHED_SERIES)
def series(twice_shift: int, order: int) -> TruncatedSeries:
    """Return the series of ln (a)_x through x^−order, for a = twice_shift / 2."""
    kept = [
        sum(_factorial_terms(twice_shift, k), _shift_term(twice_shift, k))
        for k in range(1, order + 1)
    ]
    odd = order + 1 + order % 2  # the next odd power, as Stirling's series has no even ones
    omitted = [(odd, term) for term in _factorial_terms(twice_shift, odd)]
    omitted.append((order + 1, _shift_term(twice_shift, order + 1)))
    below, above = [fmpq()] * (odd + 1), [fmpq()] * (odd + 1)
    for k, term in omitted:
        if term > 0:
            above[k] += term
        else:
            below[k] -= term
    return TruncatedSeries((fmpq(), *kept), tuple(below), tuple(above))


# Polynomials p, each with a weight c for some counts x. They stand for Σ c p(1/x).
_Parts: TypeAlias = list[tuple[Coefficients, Mapping[int, int]]]


def _denominator_bits(parts: _Parts) -> int:
    """Bound the bits of all powers of the counts in the denominator of the sum."""
    return sum(len(p) * x.bit_length() for p, times in parts for x in times)


def _ball(parts: _Parts, precision: int) -> arb:
    ball = arb()
    for coefficients, times in parts:
        polynomial = arb_poly(list(coefficients))
        for x, c in times.items():
            ball += polynomial(1 / arb(x)) * c
    return ball


def _exact(parts: _Parts) -> fmpq:
    check_fraction_bits(_denominator_bits(parts))
    terms = [fmpq()]
    for coefficients, times in parts:
        polynomial = fmpq_poly(list(coefficients))
        terms += (polynomial(fmpq(1, x)) * c for x, c in times.items())
    return fold(add, terms)  # So that long denominators meet only at the end.


def _at_reciprocals(parts: _Parts) -> Real:
    """Return Σ c p(1/x) over each polynomial p and its items (x, c)."""
    if _denominator_bits(parts) < _SHORT_FRACTION_BITS:
        return Real(_exact(parts))
    return deferred(partial(_ball, parts), partial(_exact, parts))


@lru_cache(maxsize=_CACHED_TAILS)
def _tail(twice_shift: int, order: int, magnitude: int, precision: int) -> arb_poly | None:
    """Enclose the remainder at each x ≥ 2^magnitude by further terms, if few enough will do."""
    # This estimate only picks the number of terms. The bounds hold for any.
    largest_k = twice_shift + order + MOST_TAIL_TERMS
    bits_a_term = magnitude - largest_k.bit_length() + _BITS_OF_2PI
    if bits_a_term * (MOST_TAIL_TERMS - 2) < precision:
        return None
    further_terms = 2 + (precision + bits_a_term - 1) // bits_a_term
    kept, below, above = series(twice_shift, order + further_terms)
    rest = [arb(-low).union(arb(high)) for low, high in zip(below, above, strict=True)]
    zeros = [0] * (order + 1)
    return arb_poly([*zeros, *kept[order + 1 :], *rest[len(kept) :]])


def _difference(twice_shift: int, order: int, x: int) -> arb:
    """Enclose the remainder as ln Γ(x + a) less its series."""
    z, a = arb(x), arb(twice_shift) / 2
    powers = arb_poly(list(series(twice_shift, order).kept))(1 / z)
    leading = (z + a - 0.5) * z.log() - z + (2 * arb.pi()).log() / 2
    remainder: arb = (z + a).lgamma() - leading - powers
    return remainder


class RisingSum:
    """A sum Σ c ln (a)_x. An empty count adds nothing, and equal terms cancel.

    `triples` lists its terms as (2a, x, c), and `terms[2a][x]` is c.
    """

    def __init__(self, terms: Iterable[tuple[int, int, int]]) -> None:
        """Take triples (2a, x, c)."""
        merged: dict[tuple[int, int], int] = {}
        for twice_shift, x, c in terms:
            merged[twice_shift, x] = merged.get((twice_shift, x), 0) + c
        self.terms: dict[int, dict[int, int]] = {}
        self.triples = [(a, x, c) for (a, x), c in merged.items() if x and c]
        for twice_shift, x, c in self.triples:
            self.terms.setdefault(twice_shift, {})[x] = c

    def scaled(self, t: int) -> "RisingSum":
        """Return the same sum at t times each count."""
        return RisingSum((a, t * x, c) for a, x, c in self.triples)

    def _logarithms(self, weight: Callable[[int, int], int]) -> Real:
        """Return Σ c · weight(2a, x) · ln x."""
        weights: Counter[int] = Counter()
        for twice_shift, x, c in self.triples:
            weights[x] += c * weight(twice_shift, x)
        return log_sum(weights)

    def exact(self) -> Real:
        """Return the sum itself."""
        halves = []  # pairs of 2z and the coefficient of ln Γ(z)
        for twice_shift, x, c in self.triples:
            halves += [(2 * x + twice_shift, c), (twice_shift, -c)]
        return log_gamma_sum(halves, 2)

    def entropy(self) -> Real:
        """Return Σ c (x ln x − x), the part that grows in proportion to the counts."""
        return self._logarithms(lambda _, x: x) - sum(c * x for _, x, c in self.triples)

    def logarithmic(self) -> Real:
        """Return Σ c ((a − ½) ln x + ½ ln 2π − ln Γ(a))."""
        times = {a: sum(counts.values()) for a, counts in self.terms.items()}
        constant = sum(times.values()) * HALF_LOG_2PI - log_gamma_sum(times.items(), 2)
        return self._logarithms(lambda a, _: a - 1) / 2 + constant

    def growth(self) -> Fraction:
        """Return the coefficient of ln t in the logarithmic part, when each count is times t."""
        return Fraction(sum(c * (a - 1) for a, _, c in self.triples), 2)

    def powers(self, first: int, last: int) -> Real:
        """Return the terms in x^−first to x^−last."""
        skipped = (fmpq(),) * first
        return _at_reciprocals(
            [(skipped + series(a, last).kept[first:], times) for a, times in self.terms.items()]
        )

    def expansion(self, order: int) -> Real:
        """Return the series through x^−order."""
        return total([self.entropy(), self.logarithmic(), self.powers(1, order)])

    def remainder(self, order: int) -> Real:
        """Return the sum less its expansion. Its balls avoid that subtraction where they can."""
        return deferred(partial(self._enclose, order), partial(self._subtract, order), "R")

    def _subtract(self, order: int) -> Real:
        return self.exact() - self.expansion(order)

    def _enclose(self, order: int, precision: int) -> arb:
        ball = arb()
        for a, x, c in self.triples:
            tail = _tail(a, order, x.bit_length() - 1, precision)
            if tail is not None:
                ball += tail(1 / arb(x)) * c
            else:
                # ln Γ is larger than x, and the remainder may be as small as x^−(order + 2).
                lost_bits = (order + 3) * x.bit_length()
                ball += at_precision(precision + lost_bits, partial(_difference, a, order), x) * c
        return ball

    def remainder_bound(self, order: int) -> Real:
        """Bound what the terms through x^−order leave out. It falls as all counts grow alike."""
        return max(map(_at_reciprocals, self.omitted(order)))

    def omitted(self, order: int) -> tuple[_Parts, _Parts]:
        """Return the first omitted terms that lower the sum, and those that raise it."""
        lower: _Parts = []
        upper: _Parts = []
        for a, times in self.terms.items():
            _, below, above = series(a, order)
            added = {x: c for x, c in times.items() if c > 0}
            taken = {x: -c for x, c in times.items() if c < 0}
            lower += (below, added), (above, taken)
            upper += (above, added), (below, taken)
        return lower, upper
