import decimal
import math
import sys
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from exactmdl import Real, code_length, laplace
from exactmdl.exact import LN2, exp, log, sqrt
from tests.exact.samples import DOUBLES, HIDDEN_ZERO, TINY
from tests.oracle import second_opinion


@given(
    st.fractions(),
    st.integers(1, 30),
    st.sampled_from(
        [
            ("nearest", decimal.ROUND_HALF_EVEN),
            ("up", decimal.ROUND_CEILING),
            ("down", decimal.ROUND_FLOOR),
            ("toward-zero", decimal.ROUND_DOWN),
            ("away", decimal.ROUND_UP),
        ]
    ),
)
def test_decimal_rounding_agrees_with_the_decimal_module(q, digits, modes):
    expected = decimal.Context(digits, modes[1]).divide(q.numerator, q.denominator)
    assert (q + HIDDEN_ZERO).to_decimal(digits, modes[0]) == expected


@given(DOUBLES.filter(lambda x: x < sys.float_info.max))
@example(0.0)
@example(5e-324)
@example(-5e-324)
@example(sys.float_info.min)
@example(math.nextafter(1, 0))
def test_a_hair_decides_the_rounding_at_every_boundary(x):
    above = math.nextafter(x, math.inf)
    middle = Real((Fraction(x) + Fraction(above)) / 2)
    assert (float(middle - TINY), float(middle + TINY)) == (x, above)
    assert float(middle + HIDDEN_ZERO) == float(middle.as_fraction())
    assert (x + TINY).to_float(rounding="up") == above
    assert (above - TINY).to_float(rounding="down") == x
    assert (x + HIDDEN_ZERO).to_float(rounding="away") == x


@pytest.mark.parametrize(
    "near",
    [
        lambda e: 2 + e,
        lambda e: 2 * exp(e),
        lambda e: sqrt(4 + e),
        lambda e: 2 / (1 - e),
        lambda e: log(4 + e) / LN2,
        lambda e: laplace([0, 3]).bits + e,
    ],
)
def test_a_hair_too_fine_for_any_ball_still_decides(near):
    above, below = near(exp(-(10**9))), near(-exp(-(10**9)))
    assert [math.floor(x) for x in (above, below, -above, -below)] == [2, 1, -3, -2]
    assert [math.ceil(x) for x in (above, below, -above, -below)] == [3, 2, -2, -1]
    assert (
        below.to_float(rounding="down") == -(-below).to_float(rounding="toward-zero") == 2 - 2**-52
    )
    assert (-above).to_decimal(3, "away") == Decimal("-2.01")
    assert (round(above + 0.5), round(below + 1.5)) == (3, 3)


def test_binary32_rounds_once():
    just_over_a_tie = 1 + Fraction(1, 2**24) + TINY  # Through a double this becomes 1.
    assert just_over_a_tie.to_float("binary32") == 1 + 2**-23
    assert (Fraction(1, 2**150) + TINY).to_float("binary32") == 2**-149
    assert Real(Fraction(1, 2**150)).to_float("binary32") == 0


def test_overflow_and_underflow_follow_ieee():
    most = sys.float_info.max
    threshold = Real(2**1024 - 2**970)
    assert (float(threshold - TINY), float(threshold), float(threshold + TINY)) == (
        most,
        math.inf,
        math.inf,
    )
    huge, small = exp(10**30), exp(-(10**30))
    assert [huge.to_float(rounding=r) for r in ("nearest", "down")] == [math.inf, most]
    assert (-huge).to_float("binary32", "up") == -(2**128 - 2**104)
    assert small.to_float(rounding="up") == 5e-324
    assert [str(float(x)) for x in (small, -small, HIDDEN_ZERO)] == ["0.0", "-0.0", "0.0"]


def test_integer_parts_are_exact():
    assert math.ceil(code_length(Fraction(1, 2**400 + 1)).bits) == 401
    assert math.floor(code_length(Fraction(1, 2**400 - 1)).bits) == 399
    assert math.ceil(laplace([0, 2**200 - 1]).bits) == 200
    assert math.floor(sqrt(2) * 10**3000) == math.isqrt(2 * 10**6000)
    assert [round(HIDDEN_ZERO + Fraction(k, 2)) for k in (-3, 1, 3, 5)] == [-2, 0, 2, 2]
    assert (int(-sqrt(2)), round(sqrt(2), 2), round(sqrt(2) * 1000, -2)) == (
        -1,
        Fraction(141, 100),
        1400,
    )


def test_values_that_other_libraries_miss():
    assert log(1 + Fraction(1, 2**35)).to_decimal(30) == Decimal(
        "2.91038304563101871396623171316e-11"
    )
    assert float(log(2**1000 + 1) / LN2 - 1000) == float(
        second_opinion(lambda mp: mp.log1p(mp.mpf(2) ** -1000) / mp.ln2)
    )


def test_ten_thousand_digits():
    expected = second_opinion(lambda mp: mp.log(1320, 2), 10_000, 10_050)
    assert laplace([3, 7]).bits.to_decimal(10_000) == expected
