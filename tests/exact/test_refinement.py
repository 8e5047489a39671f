import math
from fractions import Fraction

import pytest

import exactmdl as mdl
from exactmdl import Undecided
from exactmdl.exact import LN2, exp, log
from tests.exact.samples import UNPROVABLE_ZERO


def test_what_cannot_be_proved_is_undecided_but_still_enclosed():
    for question in bool, float, math.floor, log:
        with pytest.raises(Undecided):
            question(UNPROVABLE_ZERO)
    lower, upper = UNPROVABLE_ZERO.enclosure(200)
    assert lower < 0 < upper < lower + Fraction(1, 2**200)
    assert repr(UNPROVABLE_ZERO) == "Real(<Undecided>)"
    assert Fraction(1, 2**5000) > UNPROVABLE_ZERO


def test_the_budget_grows_with_the_operands():
    assert log(2**100_000 + 1) / LN2 > 100_000


def test_the_budget_follows_integers_that_reduction_uncovers():
    length = mdl.laplace([5000, 5000])
    complement = mdl.code_length(1 - exp(-length.nats))
    assert complement.bits.to_decimal(9) == mdl.code_length(1 - length.probability).bits.to_decimal(
        9
    )
