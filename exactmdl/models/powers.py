"""A long product of probabilities, kept as integers with exponents until its value is needed."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from math import prod
from typing import TypeAlias

from flint import fmpq, fmpz

from exactmdl.exact import check_fraction_bits, limits, product, to_fraction

Powers: TypeAlias = dict[int, int]

LONG = 1 << 2048  # A base past this is a whole probability's numerator or denominator.
_ADVICE = "Code lengths and the selected model still work."


def powers_of(factors: Iterable[tuple[Fraction, int]]) -> Powers | None:
    """The product of p**count over (p, count), or None as soon as that is 0."""
    powers: Powers = {}
    for p, count in factors:
        if count:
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


def factored(powers: Mapping[int, int]) -> Powers:
    """The same product over smaller bases, so that common factors cancel."""
    result: Powers = {}
    for number, exponent in powers.items():
        if exponent:
            for base, multiplicity in (_kept_factors if number < LONG else _factors)(number):
                result[base] = result.get(base, 0) + exponent * multiplicity
    return result


def _factors(number: int) -> list[tuple[int, int]]:
    # Trial division only. What is left need not be prime: no result depends on that.
    return [(int(base), k) for base, k in fmpz(number).factor(trial_limit=500)]


_kept_factors = lru_cache(maxsize=4096)(_factors)


def in_proportion(products: Sequence[Mapping[int, int]]) -> tuple[list[fmpz], Powers]:
    """Integers proportional to the products, and the factor that turns them into the products."""
    if len(products) == 1:  # The usual case of a selection, which then needs no arithmetic.
        return [fmpz(1)], dict(products[0])
    split = [factored(powers) for powers in products]
    _share_long_denominators(split)
    least = {base: min([p.get(base, 0) for p in split]) for base in set().union(*split)}
    common = {base: exponent for base, exponent in least.items() if exponent}
    rests = [
        {b: e for b in {*powers, *common} if (e := powers.get(b, 0) - common.get(b, 0))}
        for powers in split
    ]
    sizes = [sum([e * (base - 1).bit_length() for base, e in rest.items()]) for rest in rests]
    check_fraction_bits(max(sizes, default=0), _ADVICE)
    limits.MASS_BITS.check(sum(sizes), _ADVICE)
    return list(map(_multiplied_out, rests)), common


def _share_long_denominators(products: list[Powers]) -> None:
    """Put the products over the lcm of their long denominators, which is far below the product."""
    longs = [[base for base, e in p.items() if e == -1 and base > LONG] for p in products]
    if sum(map(bool, longs)) < 3:
        return
    denominators = list(map(product, longs))
    shared = reduce(fmpz.lcm, denominators)
    for powers, bases, denominator in zip(products, longs, denominators, strict=True):
        for base in bases:
            del powers[base]
        for base, exponent in (int(shared // denominator), 1), (int(shared), -1):
            powers[base] = powers.get(base, 0) + exponent


def _multiplied_out(powers: Powers) -> fmpz:
    """Straus's method: one chain of squarings serves all bases, five bits of exponent at a time."""
    odd = [(fmpz(base), e) for base, e in powers.items() if base != 2]
    result = fmpz(1)
    for shift in reversed(range(0, max([e for _, e in odd], default=0).bit_length(), 5)):
        factors = [base ** ((e >> shift) % 32) for base, e in odd]
        result = result**32 * (prod(factors) if len(factors) < 20 else product(factors))
    return result << powers.get(2, 0)


def value(powers: Mapping[int, int], factor: int | fmpz = 1) -> Fraction:
    """The product, times an integer, as a fraction."""
    (above, below), _ = in_proportion([powers, {}])
    return to_fraction(fmpq(above * factor, below))
