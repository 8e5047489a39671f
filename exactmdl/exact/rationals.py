"""Integers and fractions of any size: crossing to flint and back, multiplying, printing."""

import math
import numbers
import reprlib
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpq, fmpz

from exactmdl.exact import limits

BITS_PER_DIGIT = math.log2(10)


@numbers.Rational.register
class _LowestTerms(NamedTuple):
    """Fraction copies a Rational without a gcd, which takes seconds at a million digits."""

    numerator: int
    denominator: int


def to_fraction(q: int | fmpz | fmpq) -> Fraction:
    """Return q as a Fraction, in linear time.

    >>> to_fraction(fmpq(2, 6))
    Fraction(1, 3)
    """
    lowest: Any = _LowestTerms(int(q.numerator), int(q.denominator))
    return Fraction(lowest)


def to_fmpq(q: int | Fraction) -> fmpq:
    """Return q as flint's rational, which does not mix with Fraction.

    >>> to_fmpq(Fraction(1, 3))
    1/3
    """
    return fmpq(q.numerator, q.denominator)


def product(factors: Iterable[int | fmpz]) -> fmpz:
    """Multiply in a balanced tree, so that the cost is nearly linear in the result's size.

    >>> product(range(1, 6))
    120
    """
    level = [fmpz(factor) for factor in factors] or [fmpz(1)]
    while len(level) > 1:
        odd_one = level[len(level) & ~1 :]
        level = [a * b for a, b in zip(level[::2], level[1::2], strict=False)] + odd_one
    return level[0]


def check_fraction_bits(bits: float, advice: str = "Rounded values still work.") -> None:
    """Raise TooLarge if a numerator or denominator of this many bits is past the limit.

    >>> check_fraction_bits(10**12)
    Traceback (most recent call last):
    exactmdl.exact.errors.TooLarge: Too many digits in an exact fraction: the limit is ...
    """
    limits.FRACTION_DIGITS.check(min(bits, 2**62) / BITS_PER_DIGIT, advice)


def fraction_text(q: int | Fraction) -> str:
    """Return "p/q", or "p" for an integer, free of Python's 4,300-digit limit.

    >>> len(fraction_text(Fraction(1, 10**5000)))
    5003
    """
    numerator = str(fmpz(q.numerator))
    return numerator if q.denominator == 1 else f"{numerator}/{fmpz(q.denominator)}"


class _Brief(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        if x.bit_length() <= 133:
            return str(x)
        return f"{'-' * (x < 0)}<about {round(x.bit_length() / BITS_PER_DIGIT):,} digits>"

    def repr_Fraction(self, x: Fraction, level: int) -> str:
        parts = (x.numerator,) if x.denominator == 1 else (x.numerator, x.denominator)
        return "/".join(self.repr_int(int(part), level) for part in parts)


_BRIEF = _Brief()
_BRIEF.maxstring = _BRIEF.maxother = 60


def brief(value: object) -> str:
    """Return a short form of any value, for a message or a repr.

    >>> brief([Fraction(1, 3), 7**9000])
    '[1/3, <about 7,606 digits>]'
    """
    return _BRIEF.repr(value)
