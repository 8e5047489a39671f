"""A long product of probabilities, kept as integers with exponents until its value is needed."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from flint import fmpq, fmpz

from exactmdl.exact import check_fraction_bits, limits, product, to_fraction

Powers: TypeAlias = dict[int, int]

_ADVICE = "Code lengths and the selected model still work."


def powers_of(factors: Iterable[tuple[Fraction, int]]) -> Powers | None:
    """The product of p**count over (p, count), or None as soon as a factor is 0."""
    powers: Powers = {}
    for p, count in factors:
        numerator, denominator = p.as_integer_ratio()
        if not numerator:
            return None
        powers[numerator] = powers.get(numerator, 0) + count
        powers[denominator] = powers.get(denominator, 0) - count
    return powers


def times(powers: Powers, p: Fraction) -> Powers:
    """The product with one more factor p > 0."""
    numerator, denominator = p.as_integer_ratio()
    result = {**powers, numerator: powers.get(numerator, 0) + 1}
    result[denominator] = result.get(denominator, 0) - 1
    return result


def factored(powers: Mapping[int, int]) -> dict[int, int]:
    """The same product over smaller bases, so that common factors cancel."""
    result: dict[int, int] = {}
    for number, exponent in powers.items():
        for base, multiplicity in _factors(number) if exponent else ():
            result[base] = result.get(base, 0) + exponent * multiplicity
    return result


@lru_cache(maxsize=4096)
def _factors(number: int) -> list[tuple[int, int]]:
    # Trial division only. What is left need not be prime: no result depends on that.
    return [(int(base), k) for base, k in fmpz(number).factor(trial_limit=500)]


def in_proportion(products: Sequence[Mapping[int, int]]) -> tuple[list[fmpz], dict[int, int]]:
    """Integers proportional to the products, and the factor that turns them into the products."""
    split = [factored(powers) for powers in products]
    least = {base: min([p.get(base, 0) for p in split]) for base in set().union(*split)}
    common = {base: exponent for base, exponent in least.items() if exponent}
    rests = [
        {b: e for b in {*powers, *common} if (e := powers.get(b, 0) - common.get(b, 0))}
        for powers in split
    ]
    sizes = [sum([e * (base - 1).bit_length() for base, e in rest.items()]) for rest in rests]
    check_fraction_bits(max(sizes, default=0), _ADVICE)
    limits.MASS_BITS.check(sum(sizes), _ADVICE)
    return [product([fmpz(base) ** e for base, e in rest.items()]) for rest in rests], common


def value(powers: Mapping[int, int], factor: int | fmpz = 1) -> Fraction:
    """The product, times an integer, as a fraction."""
    (above, below), _ = in_proportion([powers, {}])
    return to_fraction(fmpq(above * factor, below))
