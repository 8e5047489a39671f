"""Members and tails for the tests of countable classes."""

from fractions import Fraction

from exactmdl.models import Bernoulli

NINE_OF_TWELVE = "111011101110"


def halving(k):
    return Fraction(1, 2**k)


def rising_coin(i):
    return Bernoulli(Fraction(i + 1, i + 2)), halving(i + 1)
