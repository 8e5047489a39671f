"""A long product of probabilities, kept as integers with exponents until its value is needed."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from math import prod
from typing import TypeAlias

from flint import fmpq, fmpz

from exactmdl.exact import check_fraction_bits, limits, product, to_fraction

Powers: TypeAlias = dict[int, int]  # the exponent of each base

LONG = 1 << 2048  # A base past this is a whole probability's numerator or denominator.
# Trial division tries this many primes. More would cancel a few more factors, at a cost for each.
_TRIAL_PRIMES = 500
# The entries of rows recur, so their factors are kept. Long bases seldom recur, and are not kept.
_KEPT_FACTORIZATIONS = 4096
# With fewer products than this, each is multiplied by at most one other's long denominators, so
# their lcm would save little.
_WORTH_SHARING = 3
# Exponents are read so many bits at a time. A wider window needs fewer products of the long result,
# but higher powers of each base.
_WINDOW_BITS = 5
# From this many factors on, a balanced tree of products repays its overhead.
_MANY_FACTORS = 20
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
            factors = _kept_factors(number) if number < LONG else _factors(number)
            for base, multiplicity in factors:
                result[base] = result.get(base, 0) + exponent * multiplicity
    return result


def _factors(number: int) -> list[tuple[int, int]]:
    # Trial division only. What is left need not be prime: no result depends on that.
    return [(int(base), k) for base, k in fmpz(number).factor(trial_limit=_TRIAL_PRIMES)]


_kept_factors = lru_cache(maxsize=_KEPT_FACTORIZATIONS)(_factors)


def in_proportion(products: Sequence[Mapping[int, int]]) -> tuple[list[fmpz], Powers]:
    """Integers proportional to the products, and the factor that turns them into the products."""
    if len(products) == 1:  # The usual case of a selection, which then needs no arithmetic.
        return [fmpz(1)], dict(products[0])
    split = [factored(powers) for powers in products]
    _share_long_denominators(split)
    least = {base: min([p.get(base, 0) for p in split]) for base in set().union(*split)}
    common = {base: exponent for base, exponent in least.items() if exponent}
    rests = [_quotient(powers, common) for powers in split]
    sizes = [sum([e * (base - 1).bit_length() for base, e in rest.items()]) for rest in rests]
    check_fraction_bits(max(sizes, default=0), _ADVICE)
    limits.MASS_BITS.check(sum(sizes), _ADVICE)
    return list(map(_multiplied_out, rests)), common


def _quotient(dividend: Powers, divisor: Powers) -> Powers:
    quotient = {}
    for base in {*dividend, *divisor}:
        exponent = dividend.get(base, 0) - divisor.get(base, 0)
        if exponent:
            quotient[base] = exponent
    return quotient


def _share_long_denominators(products: list[Powers]) -> None:
    """Put the products over the lcm of their long denominators, which is far below the product."""
    longs = [[base for base, e in p.items() if e == -1 and base > LONG] for p in products]
    if len([bases for bases in longs if bases]) < _WORTH_SHARING:
        return
    denominators = list(map(product, longs))
    shared = reduce(fmpz.lcm, denominators)
    for powers, bases, denominator in zip(products, longs, denominators, strict=True):
        for base in bases:
            del powers[base]
        for base, exponent in (int(shared // denominator), 1), (int(shared), -1):
            powers[base] = powers.get(base, 0) + exponent


def _multiplied_out(powers: Powers) -> fmpz:
    """Multiply out by Straus's method: one chain of squarings serves all bases."""
    others = [(fmpz(base), e) for base, e in powers.items() if base != 2]  # A 2 is a shift.
    exponent_bits = max([e for _, e in others], default=0).bit_length()
    radix = 1 << _WINDOW_BITS
    result = fmpz(1)
    for shift in reversed(range(0, exponent_bits, _WINDOW_BITS)):
        factors = [base ** ((e >> shift) % radix) for base, e in others]
        window = prod(factors) if len(factors) < _MANY_FACTORS else product(factors)
        result = result**radix * window
    return result << powers.get(2, 0)


def value(powers: Mapping[int, int], factor: int | fmpz = 1) -> Fraction:
    """The product, times an integer, as a fraction."""
    (numerator, denominator), _ = in_proportion([powers, {}])  # The empty product is 1.
    return to_fraction(fmpq(numerator * factor, denominator))
