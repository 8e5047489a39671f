"""Polynomials with rational exponents, in generators that stand for real numbers.

A generator is any hashable value. Two kinds have a meaning here: an integer stands for itself, and
a `Sum` for a polynomial. Their whole powers are multiplied out, so √3 · √3 is 3. A generator with a
negative exponent is not zero, and one with a fractional exponent is positive.
"""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from flint import fmpq

from exactmdl.exact.errors import TooLarge
from exactmdl.exact.rationals import height

Exponent: TypeAlias = int | Fraction
PowerProduct: TypeAlias = frozenset[tuple[Hashable, Exponent]]
Polynomial: TypeAlias = dict[PowerProduct, fmpq]

EMPTY: PowerProduct = frozenset()
BITS_PER_STEP = 256  # Arithmetic on this many bits takes about as long as handling one generator.


@dataclass(frozen=True)
class Sum:
    """A polynomial as a generator, under a root or in a denominator."""

    terms: frozenset[tuple[PowerProduct, fmpq]]


def monomial(generator: Hashable, exponent: Exponent = 1) -> Polynomial:
    """Return generator^exponent."""
    return {frozenset([(generator, exponent)] if exponent else []): fmpq(1)}


class PolynomialArithmetic:
    """Arithmetic on polynomials, which raises TooLarge once its steps are spent."""

    def __init__(self, steps: int) -> None:
        self._steps = steps

    def spend(self, steps: int) -> None:
        """Take steps from the budget, and raise TooLarge if it is overdrawn."""
        self._steps -= steps
        if self._steps < 0:
            raise TooLarge("The polynomial is too long to multiply out.")

    def add(self, terms: Iterable[Polynomial]) -> Polynomial:
        result: Polynomial = {}
        for term in terms:
            for key, c in term.items():
                self.spend(1 + len(key) + height(c) // BITS_PER_STEP)
                result[key] = result[key] + c if key in result else c
        return {key: c for key, c in result.items() if c}

    def multiply(self, *factors: Polynomial) -> Polynomial:
        result = {EMPTY: fmpq(1)}
        for factor in factors:
            pairs = ((m, c, n, d) for m, c in result.items() for n, d in factor.items())
            result = self.add(self._term([*m, *n], c * d) for m, c, n, d in pairs)
        return result

    def power(self, base: Polynomial, exponent: Exponent) -> Polynomial:
        """Return base^exponent. A root or a reciprocal of a sum stays a power of one `Sum`."""
        if exponent.denominator == 1 and len(base) == 1:
            [(key, c)] = base.items()
            powers = [(generator, e * exponent) for generator, e in key]
            return self._term(powers, self._rational_power(c, int(exponent)))
        return self._term([(Sum(frozenset(base.items())), exponent)], fmpq(1))

    def _rational_power(self, c: fmpq, exponent: int) -> fmpq:
        if c == 1:
            return c
        self.spend(abs(exponent) * height(c) // BITS_PER_STEP)
        return c**exponent

    def _term(self, powers: list[tuple[Hashable, Exponent]], c: fmpq) -> Polynomial:
        """Return c Π generator^exponent, with whole powers of integers and sums multiplied out."""
        exponents: dict[Hashable, Exponent] = {}
        for generator, e in powers:
            exponents[generator] = exponents.get(generator, 0) + e
        sums: list[Polynomial] = []
        for generator, e in exponents.items():
            whole = math.floor(e)
            if isinstance(generator, int):
                c *= self._rational_power(fmpq(generator), whole)
                exponents[generator] = e - whole
            elif isinstance(generator, Sum) and whole > 0:
                self.spend(whole)
                sums += [dict(generator.terms)] * whole
                exponents[generator] = e - whole
        term = {frozenset((generator, e) for generator, e in exponents.items() if e): c}
        return self.multiply(term, *sums) if sums else term

    def constant(self, numerator: Polynomial) -> fmpq | None:
        """Return the value if it is seen to be rational, once all denominators are cleared."""
        denominator = {EMPTY: fmpq(1)}
        while numerator:
            divisor = _divisor([*numerator, *denominator])
            if divisor is None:
                break
            numerator = self.multiply(numerator, divisor)
            denominator = self.multiply(denominator, divisor)
        key, c = next(iter(denominator.items()))
        ratio = numerator.get(key, fmpq()) / c
        return ratio if numerator == self.multiply(denominator, {EMPTY: ratio}) else None


def _divisor(monomials: list[PowerProduct]) -> Polynomial | None:
    """Return a sum that stands in a denominator, as a generator."""
    for key in monomials:
        for generator, e in key:
            if e < 0 and isinstance(generator, Sum):
                return monomial(generator)
    return None
