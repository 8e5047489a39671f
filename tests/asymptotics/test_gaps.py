from fractions import Fraction

import pytest
from sympy import binomial, factorial

from exactmdl import InvalidInput
from exactmdl.asymptotics.gaps import Gap
from exactmdl.exact import log
from tests.asymptotics.classics import a, b, n


def test_a_cancelled_term_must_still_be_defined():
    gap = Gap.between(n**2 + 1 / (n - 3), 7 + 1 / (n - 3))
    assert (gap.larger.source, gap.smaller.source) == (n**2, 7)
    assert gap.at({n: 4}) == 9
    with pytest.raises(InvalidInput, match="At n = 3"):
        gap.at({n: 3})


def test_exponential_sides_are_first_compared_in_logarithms():
    gap = Gap.between(b**a / factorial(a), binomial(b, a))
    larger, smaller = Fraction(5**3, 6), 10
    ratio = log(larger / smaller)
    assert [x.at({a: 3, b: 5}) for x in gap.variants()] == [ratio, ratio, larger - smaller]
    assert len(Gap.between(n**2, n).variants()) == 1


def test_a_gap_one_step_ahead_is_a_difference():
    cube = Gap.between(n**3, n).larger
    assert Gap(cube, cube, ahead=1).at({n: 4}) == 125 - 64
