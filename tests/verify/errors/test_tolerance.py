"""A tolerance passes just the floats that counting them says it should."""

import math
from fractions import Fraction

import pytest

from exactmdl import InvalidInput
from exactmdl.exact import Real
from exactmdl.verify.errors.tolerance import read_tolerance
from exactmdl.verify.subjects.answers import read_answer

THIRD = Fraction(1, 3)
ULP = Fraction(math.ulp(1 / 3))


@pytest.mark.parametrize("max_ulps", [0, 1, 4])
def test_the_floats_within_so_many_ulps_pass_and_so_does_the_nearest(max_ulps):
    tolerance = read_tolerance("binary64", max_ulps, 0, 0)
    for steps in range(-6, 7):
        x = Fraction(1 / 3) + steps * ULP
        expected = steps == 0 or abs(x - THIRD) <= max_ulps * ULP
        assert tolerance.accepts(Real(x), Real(THIRD)) == expected


def test_the_error_of_a_list_is_that_of_its_worst_entry():
    tolerance = read_tolerance("binary64", 0, 0, 0)
    exact = read_answer([1.0, 2.0, 3.0])
    assert tolerance.error(read_answer([1.0, 2 + 3 * 2.0**-51, 3.0]), exact) == (3, 3 * 2.0**-51, 1)
    assert tolerance.error(read_answer([1.0, 2.0]), exact).ulps == math.inf


def test_a_tolerance_prints_the_bounds_that_it_has():
    assert str(read_tolerance("binary32", 4, 0, 0)) == "4 ulps of binary32"
    every = read_tolerance("binary64", 1, "0.25", "0.5", "rounding")
    assert str(every) == (
        "1 ulps of binary64 or 0.25 relative or 0.5 absolute or the rounding envelope"
    )
    assert str(every._replace(decisions=True)) == "exact agreement, but for what rounding can flip"


@pytest.mark.parametrize("options", [(-1, 0, 0), (0, 0, 0, "anything")])
def test_a_bad_tolerance_is_refused(options):
    with pytest.raises(InvalidInput):
        read_tolerance("binary64", *options)
