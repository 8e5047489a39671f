import decimal
import math
import sys
from decimal import Decimal
from fractions import Fraction

import flint
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from exactmdl import InvalidInput, Real, TooLarge, code_length, laplace
from exactmdl.exact import INFINITY, LN2, exp, gamma, log, log_gamma, sqrt
from exactmdl.exact.precision import at_precision
from tests.oracle import second_opinion

HIDDEN_ZERO = log(15) - log(3) - log(5)
TINY = log(1 + Fraction(1, 2**3000))
DOUBLES = st.floats(allow_nan=False, allow_infinity=False)


@given(
    DOUBLES,
    st.sampled_from(["", "+", " ", "z", "#", "*^", "<", "0", "+0"]),
    st.sampled_from(["", "14"]),
    st.integers(0, 30),
    st.sampled_from("efgEFG"),
)
@example(0.125, "", "", 2, "f")
@example(0.375, "", "", 2, "f")
@example(9.5, "", "", 0, "e")
@example(999999.5, "", "", 6, "g")
@example(0.0001, "#", "", 0, "g")
@example(-1e-9, "z", "", 3, "f")
@example(-1e-9, "", "", 3, "f")
@example(0.0, "#", "", 5, "g")
def test_a_double_formats_as_python_formats_it(x, flags, width, precision, style):
    x += 0.0  # There is no exact −0.
    spec = f"{flags}{width}.{precision}{style}"
    assert format(Real(x), spec) == format(x, spec)
    assert format(Real(x) + HIDDEN_ZERO, spec) == format(x, spec)


def test_grouping_percent_and_infinity():
    assert f"{Real('1234567.125'):,.2f} {Real('1/8'):.0%}" == "1,234,567.12 12%"
    assert f"{-INFINITY:>6.2f}|{INFINITY:E}" == "  -inf|INF"
    with pytest.raises(InvalidInput, match="not a format"):
        format(Real(1), "d")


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


def test_the_logarithm_of_nearly_one():
    tiny = exp(-50000)
    assert (-log(1 - tiny)).to_decimal(30) == (1 - exp(-tiny)).to_decimal(30) == tiny.to_decimal(30)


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


@given(st.integers(1, 300), st.integers(1, 2**40), st.integers(1, 9), st.integers(1, 70))
def test_log_gamma_on_both_sides_of_its_own_series(magnitude, low, q, digits):
    p = 2**magnitude + low
    expected = second_opinion(lambda mp: mp.loggamma(mp.mpf(p) / q), digits)
    assert log_gamma(Fraction(p, q)).to_decimal(digits) == expected


def test_ten_thousand_digits():
    expected = second_opinion(lambda mp: mp.log(1320, 2), 10_000, 10_050)
    assert laplace([3, 7]).bits.to_decimal(10_000) == expected


@pytest.mark.parametrize(
    "value", [log(3), 1 + exp(-3000), -exp(-500), exp(500), laplace([10**18, 10**18]).bits]
)
@pytest.mark.parametrize("bits", [0, 53, 1000])
def test_an_enclosure_holds_the_value_and_is_narrow(value, bits):
    lower, upper = value.enclosure(bits)
    assert lower < value < upper
    assert (upper - lower) * 2**bits <= min(1, abs(lower), abs(upper))


def test_an_enclosure_ignores_a_term_too_small_to_write():
    lower, upper = (1 + exp(-(10**100))).enclosure(53)
    assert lower <= 1 < upper <= lower + Fraction(1, 2**53)


@given(st.fractions().filter(bool), st.integers(-1100, 1000), DOUBLES)
@example(Fraction(2**60 - 1, 2**60), 0, 1.0)
def test_an_ulp_error_is_its_definition(q, shift, value):
    q *= Fraction(2) ** shift
    binade = q.numerator.bit_length() - q.denominator.bit_length()
    binade -= abs(q) < Fraction(2) ** binade
    expected = abs(Fraction(value) - q) / Fraction(2) ** (max(binade, -1022) - 52)
    error = (q + HIDDEN_ZERO).ulp_error(value)
    assert float(error) == float(Real(expected))
    assert error.as_fraction() == expected


def test_ulp_errors():
    assert Real(1).ulp_error(1 + 2**-52) == 1
    assert (1 - TINY).ulp_error(1.0) == TINY * 2**53
    assert (1 + HIDDEN_ZERO).ulp_error(1 - 2**-53) == Fraction(1, 2)
    assert HIDDEN_ZERO.ulp_error(2**-23, "binary32") == 1
    assert Real(Fraction(1, 2**1080)).ulp_error(0.0) == Fraction(1, 64)
    assert Real(1).ulp_error(math.nan) == Real(1).ulp_error(math.inf) == math.inf
    assert INFINITY.ulp_error(math.inf) == 0


@pytest.mark.parametrize(
    "question",
    [
        lambda: format(log(3), ".1000000000f"),
        lambda: log(3).to_decimal(10**9),
        lambda: log(3).enclosure(10**12),
        lambda: exp(-(10**18)).enclosure(10),
        lambda: format(exp(10**18), "f"),
        lambda: math.floor(exp(10**1000)),
        lambda: exp(-(10**30)).to_decimal(5),
        lambda: exp(10**18).ulp_error(1.0),
        lambda: round(log(3), -(10**12)),
        lambda: (Real(3) ** 10**12).as_fraction(),
        lambda: (Real(2) ** -(10**12)).as_fraction(),
        lambda: (sqrt(2) ** 10**12).as_fraction(),
    ],
)
def test_oversize_questions_are_refused(question):
    with pytest.raises(TooLarge):
        question()


@pytest.mark.parametrize("magnitude", [8, 20, 64])
def test_the_cut_stirling_series_holds_its_remainder(magnitude):
    def true_tail(z):
        return z.lgamma() - (z - 0.5) * z.log() + z

    z = flint.arb(2**magnitude)
    tail = at_precision(128, lambda: gamma._stirling_tail(128, magnitude)(1 / z))
    assert tail.contains(at_precision(1000, true_tail, z))
