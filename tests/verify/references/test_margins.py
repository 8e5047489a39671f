"""The margin of a decision, on references whose gap and terms can be worked out on paper."""

import math
from fractions import Fraction

from exactmdl.exact import log
from exactmdl.verify.references.margins import margin_of
from exactmdl.verify.references.reference import Reference


def margin(function, *arguments):
    return margin_of(Reference(function), lambda arguments: True)(*arguments)


def test_the_last_comparison_decides():
    # At n = 12 the gap is −1. Its terms are n times the slope of 1/4, which makes 3.
    assert margin(lambda n: Fraction(n) > -1000 and Fraction(n, 4) < 4, 12) == 1 / (3 + 1)


def test_rounding_cannot_flip_a_comparison_of_integers_or_a_tie_of_fractions():
    assert margin(lambda n: n > 8, 9) == math.inf
    assert margin(lambda n: Fraction(n, 4) > 2, 8) == math.inf


def test_a_tie_of_logarithms_has_no_margin():
    assert margin(lambda n: log(n) > 2 * log(3), 9) == 0
