from fractions import Fraction
from math import prod

from hypothesis import given
from hypothesis import strategies as st

from exactmdl.models.powers import LONG, in_proportion, value

BASES = st.sampled_from([1, 2, 6, 35, 10**30 + 57, LONG + 1, LONG + 3, (LONG + 1) * (LONG + 3)])
POWERS = st.dictionaries(BASES, st.sampled_from([-5, -1, -1, -1, 0, 1, 6, 37]))


def plain(powers):
    return prod(Fraction(base) ** exponent for base, exponent in powers.items())


@given(st.lists(POWERS, max_size=5))
def test_the_integers_times_their_factor_are_the_products(products):
    integers, factor = in_proportion(products)
    assert [value(factor, n) for n in integers] == list(map(plain, products))
