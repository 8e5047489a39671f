"""What a cut series leaves out of ln Γ is within its bounds."""

import pytest
from flint import arb, fmpq, fmpq_poly

from exactmdl.codes.rising import RisingSum
from tests.truth import ends, finely, holds, rational

TWICE_SHIFTS = [1, 2, 3, 8]


def remainder(twice_shift, x, order):
    """ln Γ(x + a) less the series of DLMF 5.11.8, which the library does not use."""
    a, z = fmpq(twice_shift, 2), arb(x)
    leading = (z + a - 0.5) * z.log() - z + (2 * arb.pi()).log() / 2
    powers = (
        (-1) ** k * fmpq_poly.bernoulli_poly(k)(a) / (k * (k - 1) * x ** (k - 1))
        for k in range(2, order + 2)
    )
    return (z + a).lgamma() - leading - sum(powers)


@pytest.mark.parametrize("sign", [1, -1], ids=["added", "taken"])
def test_the_first_omitted_terms_bound_the_remainder(sign):
    for twice_shift in TWICE_SHIFTS:
        for order in range(5):
            bound = RisingSum([(twice_shift, 30, sign)]).remainder_bound(order).as_fraction()
            truth = finely(remainder, twice_shift, 30, order)
            assert max(map(abs, ends(truth))) <= rational(bound)


@pytest.mark.parametrize("twice_shift", TWICE_SHIFTS)
def test_further_terms_enclose_the_remainder_however_few_they_are(twice_shift):
    for order in range(5):
        ball = finely(RisingSum([(twice_shift, 1000, 1)])._enclose, order, 10)
        assert holds(ball, finely(remainder, twice_shift, 1000, order))
