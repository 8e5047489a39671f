"""Integers and fractions of any size: crossing to flint and back, multiplying, printing."""

import math
import numbers
import operator
import reprlib
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from flint import fmpq, fmpz

from exactmdl.exact import limits

T = TypeVar("T")

BITS_PER_DIGIT = math.log2(10)
# A size is cut to this before it becomes a float, which could overflow. It is past every limit.
SIZE_CAP = 2**62

# A message shows this much of a number or of a text, which keeps it to about a line.
_BRIEF_BITS = 133  # enough for every integer of 40 digits
_BRIEF_CHARACTERS = 60


@numbers.Rational.register
class _LowestTerms(NamedTuple):
    """A pair that passes for a Rational, so that Fraction copies it without taking a gcd.

    That gcd takes seconds at a million digits.
    """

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


def fold(combine: Callable[[T, T], T], items: Iterable[T]) -> T:
    """Reduce one or more items in order, always combining two parts of like size.

    Where the parts grow, that makes the cost nearly linear in the size of the result.
    """
    stack: list[T] = []
    for count, item in enumerate(items, 1):
        while count % 2 == 0:  # Parts merge as the carries of a binary counter do.
            item = combine(stack.pop(), item)
            count //= 2
        stack.append(item)
    while len(stack) > 1:
        last = stack.pop()
        stack[-1] = combine(stack[-1], last)
    return stack[0]


def product(factors: Iterable[int | fmpz]) -> fmpz:
    """Multiply many integers.

    >>> product(range(1, 6))
    120
    """
    return fold(operator.mul, map(fmpz, chain([1], factors)))


def _compose(f: tuple[fmpz, fmpz, fmpz], g: tuple[fmpz, fmpz, fmpz]) -> tuple[fmpz, fmpz, fmpz]:
    """Return the map x → f(g(x)), where a triple (a, b, c) stands for x → (ax + b)/c."""
    a, b, c = f
    d, e, h = g
    return a * d, a * e + b * h, c * h


def hypergeometric_sum(ratios: Iterable[tuple[int | fmpz, int | fmpz]]) -> tuple[fmpz, fmpz]:
    """Return 1 + r₀ + r₀r₁ + … for r = p/q, as a numerator and a denominator that are not reduced.

    >>> hypergeometric_sum([(1, 2), (1, 3)])
    (10, 6)
    """
    # Binary splitting: each triple is a step x → (ax + b)/c of Horner's rule, and steps compose.
    steps = ((fmpz(p), fmpz(q), fmpz(q)) for p, q in chain(ratios, [(0, 1)]))
    _, b, c = fold(_compose, steps)
    return b, c


def check_fraction_bits(bits: float, advice: str = "Rounded values still work.") -> None:
    """Raise TooLarge if a numerator or denominator of this many bits is past the limit.

    >>> check_fraction_bits(10**12)
    Traceback (most recent call last):
    exactmdl.exact.errors.TooLarge: Too many digits in an exact fraction: the limit is ...
    """
    limits.FRACTION_DIGITS.check(min(bits, SIZE_CAP) / BITS_PER_DIGIT, advice)


def height(q: int | fmpq) -> int:
    """Return the bits of the longer of numerator and denominator."""
    return q.bit_length() if isinstance(q, int) else q.height_bits()


def rational_power(q: int | fmpq, exponent: int) -> fmpq:
    """Return q^exponent, or raise TooLarge before building it."""
    if q in (1, -1):  # flint takes no exponent past a machine word.
        return fmpq(q) ** (exponent % 2)
    check_fraction_bits(abs(exponent) * (height(q) - 1), "Its logarithm still works.")
    return fmpq(q) ** exponent


def fraction_text(q: int | Fraction) -> str:
    """Return "p/q", or "p" for an integer, free of Python's 4,300-digit limit.

    >>> len(fraction_text(Fraction(1, 10**5000)))
    5003
    """
    numerator = str(fmpz(q.numerator))
    return numerator if q.denominator == 1 else f"{numerator}/{fmpz(q.denominator)}"


class _Brief(reprlib.Repr):
    """A repr that writes a Fraction as p/q, and gives only the length of a long integer."""

    def repr_int(self, x: int, level: int) -> str:
        if x.bit_length() <= _BRIEF_BITS:
            return str(x)
        sign = "-" if x < 0 else ""
        return f"{sign}<about {round(x.bit_length() / BITS_PER_DIGIT):,} digits>"

    def repr_Fraction(self, x: Fraction, level: int) -> str:
        parts = (x.numerator,) if x.denominator == 1 else (x.numerator, x.denominator)
        return "/".join(self.repr_int(int(part), level) for part in parts)


_BRIEF = _Brief()
_BRIEF.maxstring = _BRIEF.maxother = _BRIEF_CHARACTERS


def brief(value: object) -> str:
    """Return a short form of any value, for a message or a repr.

    >>> brief([Fraction(1, 3), 7**9000])
    '[1/3, <about 7,606 digits>]'
    """
    return _BRIEF.repr(value)
